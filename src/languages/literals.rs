//! The names that a file spells out without declaring them to its compiler: tools, flags, variables and keys.

use rustc_hash::FxHashSet;

use super::lexer::{self, Context, Word};
use super::{Declaration, Family, Kind, Language};
use crate::text::word::{is_among, is_screaming};

/// How far before a word its surroundings are read.
const REACH: usize = 48;
/// Calls that ask for a name, rather than give one.
const QUERIES: &str = "get has includes contains indexof startswith endswith match test replace split push append log \
    print equals pop getattr hasattr delete remove";
const NAMING_KEYS: &str = "name use id json yaml toml mapstructure env long rename alias";
pub fn introduces_a_name(word: &str) -> bool {
    matches!(
        word,
        "fn" | "def"
            | "func"
            | "fun"
            | "function"
            | "class"
            | "struct"
            | "enum"
            | "trait"
            | "interface"
            | "type"
            | "record"
    )
}

/// Each name once for each kind, at its first place. With `guesses`, also the words that follow a keyword such as `fn`.
pub fn of(source: &str, language: &Language, guesses: bool) -> Vec<Declaration> {
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    let (mut line, mut counted_to, mut declares_at) = (1, 0, usize::MAX);
    lexer::words(source, language.syntax, |word| {
        let kind = match language.family {
            _ if word.context == Context::Comment || word.text.as_bytes()[0].is_ascii_digit() => None,
            Family::Data => setting(source, &word),
            _ if guesses && word.at == declares_at => Some(Kind::Guess),
            family => literal(source, &word, family),
        };
        if word.context == Context::Code && introduces_a_name(word.text) {
            declares_at = word.at + word.text.len() + 1;
        }
        if let Some(kind) = kind.filter(|&kind| seen.insert((word.text, kind))) {
            line += memchr::memchr_iter(b'\n', &source.as_bytes()[counted_to.min(word.at)..word.at]).count() as u32;
            counted_to = counted_to.max(word.at);
            found.push(Declaration::new(kind, word.text, line, word.at));
        }
    });
    found
}

fn around<'a>(source: &'a str, word: &Word) -> (&'a str, &'a str) {
    let end = word.at + word.text.len();
    let from = source.floor_char_boundary(word.at.saturating_sub(REACH));
    (&source[from..word.at], &source[end..source.floor_char_boundary(end + REACH)])
}

fn setting(source: &str, word: &Word) -> Option<Kind> {
    let (before, after) = around(source, word);
    let before = before.strip_suffix(['"', '\'']).unwrap_or(before).trim_end_matches([' ', '\t']);
    let starts_entry = before.is_empty() || before.ends_with(['\n', '{', ',', '.']) || before.ends_with(" -");
    (starts_entry && after.trim_start_matches(['"', '\'', ' ']).starts_with([':', '='])).then_some(Kind::Setting)
}

fn literal(source: &str, word: &Word, family: Family) -> Option<Kind> {
    const QUOTES: [char; 3] = ['"', '\'', '`'];
    let is_flag = word.text.starts_with("--");
    if word.context == Context::Code && !is_flag && !word.text.as_bytes()[0].is_ascii_uppercase() {
        return None;
    }
    let (before, after) = around(source, word);
    if is_screaming(word.text) && (before.ends_with("env.") || before.trim_end_matches('{').ends_with('$')) {
        return Some(Kind::Literal);
    }
    if word.context == Context::Code {
        // A `case` of a script, or a macro's argument.
        let is_declared = family == Family::Program || after.starts_with([')', '|']) || after.starts_with("=*");
        return (is_flag && is_declared).then_some(Kind::Literal);
    }
    // A flag may follow its short form, as in `"-n, --dry-run <x>"`.
    let opening = match before.rfind(QUOTES) {
        Some(quote) if is_flag && before[quote + 1..].starts_with('-') => &before[..quote],
        _ => before.strip_suffix(QUOTES)?,
    };
    let is_whole = after.starts_with(QUOTES) || after.starts_with(',') && !after.starts_with(", ");
    let takes_arguments =
        after.starts_with(" <") || after.starts_with(" [") || is_flag && after.starts_with([',', '=', '/']);
    (is_whole || takes_arguments).then(|| if is_naming(opening, word) { Kind::Literal } else { Kind::String })
}

/// Whether the string that opens after `before` gives something its name.
fn is_naming(before: &str, word: &Word) -> bool {
    let mut before = before.trim_end();
    // `add_argument("-n", "--dry-run")`
    if let Some((call, short)) = before.rsplit_once('(').filter(|_| word.text.starts_with("--"))
        && short.trim_start().trim_start_matches(['"', '\'']).starts_with('-')
    {
        before = &before[..=call.len()];
    }
    let lead = before.trim_end_matches(['(', '[', ':', '=', ' ']).rsplit(|c: char| !c.is_alphanumeric()).next();
    let lead = lead.unwrap_or_default();
    match before.chars().next_back() {
        _ if is_screaming(word.text) => true,
        Some('(') => !is_among(lead, QUERIES),
        Some(':' | '=') => is_among(lead, NAMING_KEYS),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(path: &str, source: &str) -> String {
        let found = of(source, Language::of_path(path).unwrap(), false).into_iter();
        found.map(|found| format!("{:?} {}", found.kind, found.name)).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn a_string_names_something_or_only_asks_for_it_and_a_sentence_does_neither() {
        let source = "tool('list_all'); has('other_key'); log('list_some failed'); env.SHOP_TOKEN; // 'dead_one'";
        assert_eq!(listed("a.js", source), "Literal list_all, String other_key, Literal SHOP_TOKEN");
    }

    #[test]
    fn a_flag_is_declared_with_its_short_form_but_not_in_a_message() {
        let source = "option('-n, --dry-run <x>'); add('-w', '--wait'); fail('try --force now')";
        assert_eq!(listed("a.js", source), "Literal --dry-run, Literal --wait");
    }

    #[test]
    fn a_file_of_data_offers_its_keys_and_not_its_values() {
        assert_eq!(
            listed("a.json", r#"{"max_size": "other_name", "note": "see also: it"}"#),
            "Setting max_size, Setting note"
        );
    }
}
