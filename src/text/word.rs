//! The shape of a name, whatever the convention that it is written in.

use serde::{Deserialize, Serialize};

/// A name without its case and separators: `dry_run`, `--dry-run` and `dryRun` share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key(u64);

impl Key {
    pub fn of(name: &str) -> Self {
        Self::of_bytes(name.bytes())
    }

    /// FNV-1a over the letters and digits.
    pub fn of_bytes(name: impl Iterator<Item = u8>) -> Self {
        let kept = name.filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
        let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte.to_ascii_lowercase())).wrapping_mul(0x100_0000_01b3);
        Self(kept.fold(0xcbf2_9ce4_8422_2325, mix))
    }
}

/// The words of a name: `parseHTTPHeader` has `parse`, `HTTP` and `Header`.
pub fn pieces(name: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for run in name.split(|c: char| !c.is_alphanumeric()).filter(|run| !run.is_empty()) {
        let bytes = run.as_bytes();
        let mut start = 0;
        for at in 1..bytes.len() {
            let follows_lower = bytes[at - 1].is_ascii_lowercase() || bytes[at - 1].is_ascii_digit();
            let ends_acronym = at - start > 1 && bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
            if bytes[at].is_ascii_uppercase() && (follows_lower || ends_acronym) {
                found.push(&run[start..at]);
                start = at;
            }
        }
        found.push(&run[start..]);
    }
    found
}

/// Whether a name has several words, and so is unlikely to be plain English or someone else's by chance.
pub fn is_compound(name: &str) -> bool {
    let inner = name.trim_matches(['_', '-', '$']).as_bytes();
    inner.iter().any(|byte| matches!(byte, b'_' | b'-'))
        || inner.iter().skip(1).any(u8::is_ascii_uppercase) && inner.iter().any(u8::is_ascii_lowercase)
}

/// `MAX_RETRIES`, but not `HTTP`.
pub fn is_screaming(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_uppercase())
        && is_compound(name)
        && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
}

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_') && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// The runs of letters, digits and underscores.
pub fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The words of a title in lower case, with hyphens between them, and few enough to name a file.
pub fn slug(title: &str) -> String {
    const MAX_BYTES: usize = 120;
    let words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let slug = Vec::from_iter(words).join("-").to_lowercase();
    slug[..slug.floor_char_boundary(MAX_BYTES)].trim_end_matches('-').to_owned()
}

/// `name`, `name-2`, `name-3` and so on.
pub fn numbered(name: &str) -> impl Iterator<Item = String> {
    std::iter::once(name.to_owned()).chain((2..).map(move |number| format!("{name}-{number}")))
}

/// A hyphen is part of a word, as in a flag or a file's name.
pub fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-')
}

/// `new` in the convention of `written`, unless that is how the source spelt its predecessor too.
pub fn in_style_of(written: &str, in_source: &str, new: &str) -> String {
    let words = pieces(new).into_iter().map(str::to_lowercase);
    match written.chars().find(|c| matches!(c, '_' | '-')) {
        _ if written == in_source => new.to_owned(),
        Some(separator) => words.collect::<Vec<_>>().join(&separator.to_string()),
        None => {
            let is_raised = |position: usize| position > 0 || written.starts_with(char::is_uppercase);
            let raise = |(at, c): (usize, char)| if at == 0 { c.to_ascii_uppercase() } else { c };
            words
                .enumerate()
                .map(
                    |(position, word)| {
                        if is_raised(position) { word.char_indices().map(raise).collect() } else { word }
                    },
                )
                .collect()
        }
    }
}

/// Whether `word`, in any case, is one of the space-separated words of `list`, which is in lower case.
pub fn is_among(word: &str, list: &str) -> bool {
    let mut buffer = [0; 24];
    let Some(lower) = buffer.get_mut(..word.len()).filter(|lower| !lower.is_empty()) else { return false };
    lower.copy_from_slice(word.as_bytes());
    lower.make_ascii_lowercase();
    std::str::from_utf8(lower).is_ok_and(|word| is_listed(word, list))
}

/// Whether `word`, as it is spelt, is one of the space-separated words of `list`.
pub fn is_listed(word: &str, list: &str) -> bool {
    // Most words are in no list, and a search tells that sooner than a walk along it.
    list.contains(word) && list.split_ascii_whitespace().any(|listed| listed == word)
}

/// Whether a name, or any part of a path, stands for whatever the reader has.
pub fn is_placeholder(text: &str) -> bool {
    const ANYWHERE: &str = "foo baz qux xxx xx xyz yyyy nnn nnnn my your yourname";
    const AT_THE_START: &str = "bar some username";
    const NAMED_THINGS: &str = "module package feature class function plugin project extra option flag command";
    let is_mine = |word: &str| {
        word.strip_prefix("my")
            .is_some_and(|thing| is_among(thing, NAMED_THINGS) || is_among(thing, "app cmd lib tool"))
    };
    let is_one = |part: &str| match pieces(part)[..] {
        [thing, last] if (is_among(thing, NAMED_THINGS) || part.contains('-')) && last.eq_ignore_ascii_case("name") => {
            true
        }
        ref words => {
            // As in `version-X.Y.Z`.
            let has_variables =
                words.iter().filter(|word| matches!(**word, "X" | "Y" | "Z" | "N" | "vX" | "x" | "y")).count() > 1;
            let stem = part.trim_end_matches(|c: char| c.is_ascii_digit());
            has_variables
                || stem.len() + 1 == part.len() && is_among(stem, NAMED_THINGS)
                || words.first().is_some_and(|first| is_among(first, AT_THE_START))
                || words.iter().any(|word| is_among(word, ANYWHERE) || is_mine(word))
        }
    };
    text.contains("...") || text.contains("path/to") || text.split('/').any(is_one)
}

/// The words of running text, without the punctuation around them. Chinese and Japanese put no space before a Latin word.
pub fn prose_words(text: &str) -> impl Iterator<Item = &str> {
    let is_unspaced =
        |c: char| matches!(c, '\u{2e80}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{ff00}'..='\u{ffef}');
    let runs = text.split(move |c: char| c.is_whitespace() || !c.is_ascii() && !c.is_alphanumeric());
    let words = runs.flat_map(move |mut run| {
        std::iter::from_fn(move || {
            let mut pairs = run.chars().zip(run.char_indices().skip(1));
            let meets =
                |one: char, other: char| is_unspaced(one) && (other.is_ascii_alphanumeric() || "()@".contains(other));
            let end = if run.is_ascii() {
                None
            } else {
                pairs.find(|&(one, (_, other))| meets(one, other) || meets(other, one))
            };
            let word;
            (word, run) = run.split_at(end.map_or(run.len(), |(_, (at, _))| at));
            (!word.is_empty()).then_some(word)
        })
    });
    words.map(|word| word.trim_start_matches(['(', '"', '\'']).trim_end_matches(['.', ',', ':', ';', '"', '\'']))
}

/// Whether it is written as git writes an id, whole or abbreviated.
pub fn is_object_id(id: &str) -> bool {
    (7..=64).contains(&id.len()) && id.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conventions_share_a_key() {
        assert_eq!(Key::of("--dry-run"), Key::of("dryRun"));
        assert_ne!(Key::of("dry_run"), Key::of("dry_runs"));
    }

    #[test]
    fn a_real_word_that_looks_like_a_placeholder_is_none() {
        assert!(
            ["src/my-plugin.ts", "path/to/file", "cmd_my_action", "v-X.Y.Z", "module_name", "extra1"]
                .into_iter()
                .all(is_placeholder)
        );
        assert!(!["src/path.rs", "progress_bar", "mypy.ini", "x_offset", "host_name"].into_iter().any(is_placeholder));
    }

    #[test]
    fn a_word_ends_where_its_script_does() {
        let words: Vec<_> = prose_words("税率见src/tax.py。请调用f()和，docs/指南.md (a.md).").collect();
        assert_eq!(words, ["税率见", "src/tax.py", "请调用", "f()", "和", "docs/指南.md", "a.md)"]);
    }

    #[test]
    fn acronyms_stay_whole() {
        assert_eq!(pieces("parseHTTPHeader"), ["parse", "HTTP", "Header"]);
        assert_eq!(pieces("MAX_SIZE"), ["MAX", "SIZE"]);
        assert_eq!(pieces("OAuthClient"), ["OAuth", "Client"]);
    }

    #[test]
    fn one_word_is_no_compound() {
        assert!(["to_display", "toDisplay", "HttpClient"].into_iter().all(is_compound));
        assert!(!["Client", "HTTP", "__init__"].into_iter().any(is_compound));
    }
}
