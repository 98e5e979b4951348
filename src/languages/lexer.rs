//! Splits source into words, and tells code from strings and comments. It is rough, and far faster than a parser.

use crate::text::Span;

/// Past these, an opening sign is taken to have been misread, so that no text costs quadratic time.
const MAX_TEMPLATE_BYTES: usize = 8 << 10;
const MAX_PATTERN_BYTES: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Context {
    Code,
    String,
    Comment,
}

#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    pub text: &'a str,
    pub at: usize,
    pub context: Context,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// `//` and `/* */` comments; strings in `"`, `'` and backticks.
    CLike,
    /// The same, but that backticks know no escapes.
    Go,
    /// The same, but that `'` also starts a lifetime and a string may span lines.
    Rust,
    /// `#` comments, and docstrings.
    Python,
    /// `#` comments; a bare word may hold a hyphen. Shell, Ruby, Make, YAML and TOML.
    Script,
    /// `--` and `/* */` comments. SQL, Lua and Haskell.
    Dashes,
    /// No comments that we know of.
    Plain,
}

/// Visits each word in order. Where hyphens or colons can join words, the joined whole follows its parts, with
/// the `--` of a flag.
pub fn words<'a>(source: &'a str, syntax: Syntax, mut visit: impl FnMut(Word<'a>)) {
    let joins_in_code = matches!(syntax, Syntax::Script | Syntax::Dashes | Syntax::Plain);
    let mut code_start = 0;
    enclosures(source, syntax, |span, context| {
        split(source, code_start, span.start, Context::Code, joins_in_code, &mut visit);
        split(source, span.start, span.end, context, true, &mut visit);
        code_start = span.end;
    });
    split(source, code_start, source.len(), Context::Code, joins_in_code, &mut visit);
}

/// Visits each string and comment in order.
pub fn enclosures(source: &str, syntax: Syntax, mut visit: impl FnMut(Span, Context)) {
    let bytes = source.as_bytes();
    let mut at = 0;
    while let Some(skipped) = bytes[at..].iter().position(|&byte| MAY_OPEN[usize::from(byte)]) {
        at += skipped;
        let found = enclosure(bytes, at, syntax);
        found.into_iter().for_each(|(length, context)| visit(at..at + length, context));
        at += found.map_or(1, |(length, _)| length);
    }
}

#[inline]
pub fn is_word_byte(byte: u8) -> bool {
    IN_WORDS[usize::from(byte)]
}

/// Whether `word` stands in `source` by itself, and not as a part of a longer one.
pub fn has_word(source: &str, word: &str) -> bool {
    let is_hyphenated = word.contains('-');
    let is_joined =
        |at: usize| source.as_bytes().get(at).is_some_and(|&byte| is_word_byte(byte) || is_hyphenated && byte == b'-');
    memchr::memmem::find_iter(source.as_bytes(), word)
        .any(|at| !is_joined(at.wrapping_sub(1)) && !is_joined(at + word.len()))
}

static IN_WORDS: [bool; 256] = table(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_", true);
/// What a string or a comment can start with.
static MAY_OPEN: [bool; 256] = table(b"/#-\"'`", false);

const fn table(listed: &[u8], beyond_ascii: bool) -> [bool; 256] {
    let mut table = [false; 256];
    let mut at = 0;
    while at < 128 {
        table[128 + at] = beyond_ascii;
        if at < listed.len() {
            table[listed[at] as usize] = true;
        }
        at += 1;
    }
    table
}

/// The length of the string or comment that starts at `at`, if one does.
#[inline]
fn enclosure(bytes: &[u8], at: usize, syntax: Syntax) -> Option<(usize, Context)> {
    use Syntax::{CLike, Dashes, Go, Plain, Python, Rust, Script};

    let rest = &bytes[at..];
    let previous = at.checked_sub(1).map_or(b'\n', |before| bytes[before]);
    let to_line_end = || Some((memchr::memchr(b'\n', rest).unwrap_or(rest.len()), Context::Comment));
    let through = |opening: usize, closing: &[u8]| {
        memchr::memmem::find(&rest[opening..], closing).map(|found| opening + found + closing.len())
    };
    match (rest, syntax) {
        // An escaped slash is part of a regular expression.
        (_, _) if previous == b'\\' => None,
        ([b'/', b'/', ..], CLike | Go | Rust) if previous != b':' => to_line_end(),
        ([b'-', b'-', ..], Dashes) => to_line_end(),
        ([b'/', b'*', ..], CLike | Dashes | Go | Rust) => Some((through(2, b"*/")?, Context::Comment)),
        ([b'#', ..], Python) => to_line_end(),
        ([b'#', ..], Script) if previous.is_ascii_whitespace() => to_line_end(),
        ([b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..], Python | CLike) => {
            let is_docstring = syntax == Python && opens_a_body(&bytes[..at]);
            Some((through(3, &rest[..3])?, if is_docstring { Context::Comment } else { Context::String }))
        }
        ([b'\'', b'"', b'\'', ..], Rust) => Some((3, Context::String)),
        ([b'#' | b'"', ..], Rust) if previous == b'r' => {
            let hashes = rest.iter().position(|&byte| byte != b'#').filter(|&quote| rest[quote] == b'"')?;
            Some((through(hashes + 1, &[b"\"", &rest[..hashes]].concat())?, Context::String))
        }
        ([b'"', ..], Rust) => quoted(rest, true),
        ([b'`', ..], Go) => Some((through(1, b"`")?, Context::String)),
        ([b'`', ..], CLike) => template(rest),
        ([b'/', ..], CLike)
            if matches!(
                bytes[..at].trim_ascii_end().last(),
                Some(b'(' | b',' | b'=' | b':' | b'[' | b'!' | b'&' | b'|' | b'?')
            ) =>
        {
            pattern(rest)
        }
        ([b'"', ..], _) | ([b'\'', ..], CLike | Go | Python) => quoted(rest, false),
        ([b'\'', ..], Script | Dashes | Plain) if !is_word_byte(previous) => quoted(rest, false),
        _ => None,
    }
}

/// Whether a string here would stand alone as a statement, as a docstring does.
fn opens_a_body(before: &[u8]) -> bool {
    let before = before.strip_suffix(b"r").unwrap_or(before);
    let starts_line = before.iter().rev().find(|byte| !matches!(byte, b' ' | b'\t')).is_none_or(|&byte| byte == b'\n');
    starts_line && !matches!(before.trim_ascii_end().last(), Some(b'(' | b',' | b'[' | b'\\'))
}

fn quoted(rest: &[u8], spans_lines: bool) -> Option<(usize, Context)> {
    let mut at = 1;
    loop {
        at += memchr::memchr3(rest[0], b'\\', b'\n', rest.get(at..)?)?;
        match rest[at] {
            b'\\' => at += 2,
            b'\n' if spans_lines => at += 1,
            b'\n' => return None,
            _ => return Some((at + 1, Context::String)),
        }
    }
}

/// A JavaScript template, with those nested in its `${…}`.
fn template(rest: &[u8]) -> Option<(usize, Context)> {
    // The open templates, each with the braces that are open in it.
    let mut open = vec![0_usize];
    let mut at = 1;
    while let Some(braces) = open.last_mut() {
        match (&rest[at.min(rest.len())..], *braces) {
            ([], _) => return quoted(rest, true),
            ([b'\\', ..], _) => at += 1,
            ([b'`', ..], 0) => drop(open.pop()),
            ([b'`', ..], _) => open.push(0),
            ([b'$', b'{', ..], 0) => (*braces, at) = (1, at + 1),
            ([b'"' | b'\'', ..], 1..) => at += quoted(&rest[at..], false).map_or(0, |(length, _)| length - 1),
            ([b'{', ..], 1..) => *braces += 1,
            ([b'}', ..], 1..) => *braces -= 1,
            _ if at > MAX_TEMPLATE_BYTES => return quoted(rest, true),
            _ => {}
        }
        at += 1;
    }
    Some((at, Context::String))
}

/// A JavaScript regular expression, whose quotes open no string.
fn pattern(rest: &[u8]) -> Option<(usize, Context)> {
    let (mut at, mut in_class) = (1, false);
    while at < MAX_PATTERN_BYTES {
        match rest.get(at)? {
            b'\n' => return None,
            b'\\' => at += 1,
            b'[' | b']' => in_class = rest[at] == b'[',
            b'/' if !in_class => return Some((at + 1, Context::String)),
            _ => {}
        }
        at += 1;
    }
    None
}

fn split<'a>(source: &'a str, from: usize, to: usize, context: Context, joins: bool, visit: &mut impl FnMut(Word<'a>)) {
    let bytes = &source.as_bytes()[..to];
    let mut at = from;
    while let Some(skipped) = bytes[at..].iter().position(|&byte| is_word_byte(byte)) {
        at += skipped;
        // The letter of `\n` is no part of the word that follows.
        if context == Context::String && skipped > 0 && matches!(bytes[at - 1..], [b'\\', b'n' | b't', ..]) {
            at += 1;
            continue;
        }
        let first = at;
        // A macro may declare `--a-flag` in bare code.
        let joins = joins || bytes[from..first].ends_with(b" --");
        let start = loop {
            let start = at;
            at += bytes[at..].iter().position(|&byte| !is_word_byte(byte)).unwrap_or(to - at);
            visit(Word { text: &source[start..at], at: start, context });
            if !(joins && matches!(bytes[at..], [b'-' | b':', next, ..] if is_word_byte(next))) {
                break start;
            }
            at += 1;
        };
        let whole = if joins && bytes[from..first].ends_with(b"--") { first - 2 } else { first };
        if whole != start {
            visit(Word { text: &source[whole..at], at: whole, context });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_context(source: &str, language: &str, context: Context) -> Vec<String> {
        let mut found = Vec::new();
        words(source, super::super::Language::of_extension(language).unwrap().syntax, |word| {
            found.extend((word.context == context).then(|| word.text.to_owned()));
        });
        found
    }

    #[test]
    fn a_comment_marker_in_a_string_starts_no_comment() {
        let source = "glob('src/*'); live // dead\n/* gone */";
        assert_eq!(in_context(source, "ts", Context::Code), ["glob", "live"]);
        assert_eq!(in_context(source, "ts", Context::Comment), ["dead", "gone"]);
    }

    #[test]
    fn a_quote_in_a_pattern_a_nested_template_or_a_raw_string_hides_no_code() {
        for (language, source) in [
            ("ts", "(/[/`]/, a / b); live; `x`"),
            ("ts", "`${a ? `**/*` : '`'}`; live; /* c */ `x`"),
            ("go", "`\\`; live; `x`"),
            ("rs", "(r\"\\\", r##\"\"#\"##); live; \"x\""),
        ] {
            assert_eq!(in_context(source, language, Context::Code).last().unwrap(), "live", "{source}");
        }
    }

    #[test]
    fn a_lifetime_starts_no_string() {
        assert_eq!(in_context("fn f<'a>(x: &'a T) { '\"' } // c", "rs", Context::Comment), ["c"]);
    }

    #[test]
    fn a_docstring_is_a_comment_and_an_argument_is_not() {
        let source = "def f():\n    \"\"\"about\"\"\"\n    run(\n\"\"\"query\"\"\")";
        assert_eq!(in_context(source, "py", Context::Comment), ["about"]);
        assert_eq!(in_context(source, "py", Context::String), ["query"]);
    }

    #[test]
    fn a_flag_is_a_word_with_its_dashes() {
        assert_eq!(in_context("f('--dry-run', a-b)", "py", Context::String), ["dry", "run", "--dry-run"]);
    }
}
