//! Globs, as people write them in cards, in rule files and in the config.
//!
//! Each becomes a list of patterns for git's matcher. Nothing is compiled, since a repository may hold thousands and a
//! commit tries each on a few paths.

use gix_glob::wildmatch::Mode;
use serde::{Deserialize, Serialize};

use super::path;

const MAX_ALTERNATIVES: usize = 1000;
/// A config has few globs, and each may have 16 braces.
const MAX_ALTERNATIVES_IN_CONFIG: usize = 1 << 16;
/// Stands for `*` while braces are expanded, which must not join two into `**`. No path holds it.
const ONE_STAR: char = '\0';
const WILDCARDS: [char; 4] = ['*', '?', '[', '\\'];

/// A path matches when some plain glob matches it, if there is one, and no `!` glob does. An empty list matches none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Globs(pub Vec<Glob>);

impl Globs {
    pub fn matches(&self, path: &str) -> bool {
        let mut plain = self.plain().peekable();
        let included = if plain.peek().is_none() { !self.0.is_empty() } else { plain.any(|glob| glob.matches(path)) };
        included && !self.0.iter().any(|glob| glob.excludes() && glob.matches(path))
    }

    pub fn plain(&self) -> impl Iterator<Item = &Glob> {
        self.0.iter().filter(|glob| !glob.excludes())
    }

    pub fn written(&self) -> Vec<&str> {
        self.0.iter().map(|glob| glob.written.as_str()).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Glob {
    pub written: String,
    /// Patterns for git's matcher, relative to the root.
    alternatives: Vec<String>,
}

/// Where a glob is read from.
#[derive(Clone, Copy, Default)]
pub struct Anchor<'a> {
    pub folder: &'a str,
    /// Whether a glob without a `/`, such as `*.ts`, matches in every folder below.
    pub floats: bool,
}

impl Glob {
    /// A glob of a card or a rule file, read as leniently as their tools read it.
    pub fn new(written: &str, anchor: Anchor) -> Result<Self, String> {
        let pattern = written.strip_prefix('!').unwrap_or(written);
        if pattern.is_empty() {
            return Err("the glob is empty".to_owned());
        }
        check_syntax(pattern)?;
        let expanded = expand_braces(pattern, MAX_ALTERNATIVES, |_| true)?;
        let alternatives = expanded.iter().flat_map(|pattern| readings(pattern, anchor)).collect();
        Ok(Self { written: written.to_owned(), alternatives })
    }

    /// A glob of the config, which starts at the root and in which `!` means nothing.
    pub fn strict(written: &str) -> Result<Self, String> {
        check_syntax(written)?;
        let is_choice = |choice: &str| choice.contains(|c| !"{,}".contains(c));
        let expanded = expand_braces(&in_gits_syntax(written), MAX_ALTERNATIVES_IN_CONFIG, is_choice)?;
        let with_stars = |pattern: &String| {
            let mut characters: Vec<char> = pattern.chars().collect();
            characters.dedup_by(|next, last| *next == ONE_STAR && *last == ONE_STAR);
            String::from_iter(characters).replace(ONE_STAR, "*")
        };
        Ok(Self { written: written.to_owned(), alternatives: expanded.iter().map(with_stars).collect() })
    }

    /// What it stands for, from the root and without braces.
    pub fn patterns(&self) -> &[String] {
        &self.alternatives
    }

    pub fn excludes(&self) -> bool {
        self.written.starts_with('!')
    }

    pub fn matches(&self, path: &str) -> bool {
        // Most globs end in an extension, which turns most paths away sooner than the matcher would.
        let ends_alike =
            |pattern: &str| path.ends_with(pattern.rsplit(['*', '?', ']', '/', '\\']).next().unwrap_or(""));
        let is_match = |pattern: &str| gix_glob::wildmatch(pattern.into(), path.into(), Mode::NO_MATCH_SLASH_LITERAL);
        self.alternatives.iter().any(|pattern| ends_alike(pattern) && is_match(pattern))
    }

    /// The deepest folder that holds everything this can match.
    pub fn folder(&self) -> &str {
        let mut folders =
            self.alternatives.iter().map(|pattern| path::parent(pattern.split(WILDCARDS).next().unwrap_or_default()));
        let first = folders.next().unwrap_or_default();
        folders.fold(first, |shared, folder| {
            let mut above = path::with_ancestors(shared);
            above.find(|above| path::is_within(folder, above)).unwrap_or_default()
        })
    }
}

/// Git's matcher takes a faulty glob for one that matches nothing, so the faults are named by another parser.
fn check_syntax(glob: &str) -> Result<(), String> {
    // Only these can be left open, and most globs hold none.
    if glob.contains(['[', '{', '}', '\\']) {
        globset::Glob::new(glob).map_err(|cause| format!("the glob is not valid: {}", cause.kind()))?;
    }
    Ok(())
}

/// In the config, all that a class holds is literal, and stars cross folders only as a `**` between slashes.
fn in_gits_syntax(glob: &str) -> String {
    let mut pattern = String::new();
    let mut rest = glob;
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '\\' => rest.ceil_char_boundary(2),
            '*' => rest.len() - rest.trim_start_matches('*').len(),
            '[' => class_length(rest),
            _ => first.len_utf8(),
        };
        let part;
        (part, rest) = rest.split_at(length);
        let is_between_slashes = match pattern.chars().next_back() {
            Some('/') => rest.is_empty() || rest.starts_with(['/', ',', '}']),
            None | Some('{' | ',') => rest.is_empty() || rest.starts_with('/'),
            _ => false,
        };
        match first {
            '*' if length != 2 || !is_between_slashes => pattern.push(ONE_STAR),
            // What follows the braces continues the last name.
            '*' if rest.starts_with([',', '}']) => pattern.extend(['*', '*', '/', ONE_STAR]),
            '[' => {
                pattern.extend(part.chars().flat_map(|c| "\\{,}".contains(c).then_some('\\').into_iter().chain([c])))
            }
            _ => pattern += part,
        }
    }
    pattern
}

/// The length of the `[…]` that opens `glob`. A `]` that comes first in it, or ends a `[:name:]`, is a member.
fn class_length(glob: &str) -> usize {
    let first_member = if glob[1..].starts_with(['!', '^']) { 2 } else { 1 };
    let ends_name = |at: usize| {
        let before = glob[1..at].strip_suffix(':').map(|rest| rest.trim_end_matches(|c: char| c.is_ascii_lowercase()));
        before.is_some_and(|before| before.ends_with("[:"))
    };
    let mut ends = glob.match_indices(']').map(|(at, _)| at);
    ends.find(|&at| at > first_member && !ends_name(at)).map_or(glob.len(), |at| at + 1)
}

/// The patterns that one glob without braces stands for.
fn readings(glob: &str, anchor: Anchor) -> Vec<String> {
    let relative = glob.trim_start_matches("./").trim_start_matches('/');
    let mut pattern = match relative.trim_end_matches('/') {
        "" | "." => "**".to_owned(),
        named if relative.ends_with('/') => format!("{named}/**"),
        named => named.to_owned(),
    };
    // Git reads the two stars of `**.cs` as one.
    let name = path::file_name(&pattern);
    if name.starts_with("**") && name != "**" {
        pattern.insert_str(pattern.len() - name.len() + 1, "*/");
    } else if anchor.floats && !glob.contains('/') {
        pattern.insert_str(0, "**/");
    }
    let mut patterns = vec![pattern.clone()];
    // Web frameworks have folders called `[id]`.
    if pattern.contains('[') {
        patterns.push(pattern.replace('[', "\\["));
    }
    if !path::file_name(&pattern).contains(['*', '?']) {
        patterns.extend(patterns.clone().into_iter().map(|folder| folder + "/**"));
    }
    // A nested rule's globs start at its folder, unless they spell that folder out.
    if !path::is_within(&pattern, anchor.folder) {
        let folder = anchor.folder.replace('[', "\\[");
        patterns.iter_mut().for_each(|pattern| *pattern = format!("{folder}/{pattern}"));
    }
    patterns
}

/// Choices that fail `is_choice` are dropped. Braces with none left expand to the empty string.
fn expand_braces(pattern: &str, most: usize, is_choice: fn(&str) -> bool) -> Result<Vec<String>, String> {
    let (mut done, mut pending) = (Vec::new(), vec![pattern.to_owned()]);
    while let Some(pattern) = pending.pop() {
        let open = depths(&pattern).find(|&(_, c, _)| c == '{');
        let close = depths(&pattern).find(|&(_, c, depth)| c == '}' && depth == 0);
        match (open, close) {
            (Some((open, ..)), Some((close, ..))) if open < close => {
                let (before, after) = (&pattern[..open], &pattern[close + 1..]);
                let mut choices = at_commas(&pattern[open + 1..close]).filter(|choice| is_choice(choice));
                let first = choices.next().unwrap_or_default();
                pending.extend([first].into_iter().chain(choices).map(|choice| format!("{before}{choice}{after}")));
            }
            _ => done.push(pattern),
        }
        if done.len() + pending.len() > most {
            return Err(format!("the glob's braces give more than {most} patterns"));
        }
    }
    Ok(done)
}

/// The items of `a/**, "b/*.{c,h}"`.
pub fn split_list(list: &str) -> impl Iterator<Item = &str> {
    at_commas(list).map(|item| item.trim().trim_matches(['"', '\''])).filter(|item| !item.is_empty())
}

/// Splits at the commas that are outside braces.
fn at_commas(list: &str) -> impl Iterator<Item = &str> {
    let ends = depths(list).filter(|&(_, c, depth)| c == ',' && depth == 0).map(|(at, ..)| at).chain([list.len()]);
    ends.scan(0, |start, end| Some(&list[std::mem::replace(start, end + 1)..end]))
}

/// Each character that is not escaped, with its offset and the number of braces that are open after it.
fn depths(text: &str) -> impl Iterator<Item = (usize, char, usize)> {
    let (mut depth, mut escaped) = (0_usize, false);
    text.char_indices().filter_map(move |(at, c)| {
        if std::mem::take(&mut escaped) {
            return None;
        }
        match c {
            '\\' => escaped = true,
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        Some((at, c, depth))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(list: &str, anchor: Anchor, path: &str) -> bool {
        Globs(split_list(list).map(|glob| Glob::new(glob, anchor).unwrap()).collect()).matches(path)
    }

    #[test]
    fn globs_match_from_the_root() {
        let cases = [
            ("src/billing/**", "src/billing/a/b.rs", true),
            ("src/billing/**", "src/billing2/b.rs", false),
            ("src/*", "src/a/b.rs", false),
            ("src/billing", "src/billing/a/b.rs", true),
            ("./src/", "src/a.rs", true),
            ("*.ts", "src/a.ts", false),
            ("**/*.ts", "a.ts", true),
            ("**.cs", "src/a.cs", true),
            ("src/**.cs", "src/a/b.cs", true),
            ("**/*.{c,h}, docs/**", "docs/a.md", true),
            ("{src,lib/{a,b}}/*.rs", "lib/b/x.rs", true),
            ("src/**, !**/*_test.rs", "src/a_test.rs", false),
            ("!docs/**", "src/a.rs", true),
            ("app/[id]/**", "app/[id]/page.tsx", true),
            ("v[12].md", "v2.md", true),
            ("", "a", false),
        ];
        for (list, path, expected) in cases {
            assert_eq!(matches(list, Anchor::default(), path), expected, "{list} on {path}");
        }
    }

    #[test]
    fn a_nested_rule_stays_in_its_folder() {
        let anchor = Anchor { folder: "web", floats: true };
        assert!(matches("*.ts", anchor, "web/src/a.ts") && !matches("*.ts", anchor, "api/a.ts"));
        assert!(matches("src/**", anchor, "web/src/a.ts") && matches("web/src/**", anchor, "web/src/a.ts"));
    }

    #[test]
    fn open_brackets_and_endless_braces_are_refused() {
        for glob in ["src/[a", "src/{a,b", "!", &"{a,b}".repeat(40)] {
            assert!(Glob::new(glob, Anchor::default()).is_err(), "{glob}");
        }
    }

    #[test]
    fn the_folder_holds_every_alternative() {
        assert_eq!(Glob::new("src/{a/x,b/y}/*.rs", Anchor::default()).unwrap().folder(), "src");
    }
}
