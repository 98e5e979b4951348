//! The names that a doc comment links to, and the paths that any comment gives.

use super::Mention;
use crate::documents::Pointer;
use crate::text::path::extension;
use crate::text::word::{is_among, is_identifier};

/// A longer link is prose.
const MAX_LINK_BYTES: usize = 200;

/// `{@link a.B#c}` in Javadoc and JSDoc, `cref="A.B"` in C#, and Sphinx's roles.
pub fn tagged<'a>(line: &'a str, found: &mut Vec<Mention<'a>>) {
    for at in memchr::memchr3_iter(b'@', b'=', b'`', line.as_bytes()) {
        let (before, rest) = (&line[..at], &line[at + 1..line.floor_char_boundary(at + MAX_LINK_BYTES)]);
        let name = match line.as_bytes()[at] {
            b'@' => match rest.split_once(' ') {
                Some(("link" | "linkplain" | "linkcode", name)) if before.ends_with('{') => name,
                Some(("see", name)) if name.contains('#') && !name.contains('/') => name,
                _ => continue,
            },
            b'=' if before.ends_with("cref") => {
                let name = rest.trim_start_matches('"');
                // As in `T:Shop.Order`.
                name.get(1..).and_then(|rest| rest.strip_prefix(':')).unwrap_or(name)
            }
            b'`' if before.ends_with(':') => {
                let role = before[..at - 1].rsplit([':', ' ']).next().unwrap_or_default();
                found.extend(rest.split_once('`').map(|(content, _)| Mention::Role(role, content)));
                continue;
            }
            _ => continue,
        };
        let name = name.trim_start().split([' ', '}', '|', '(', '<', '{', '"']).next().unwrap_or_default();
        found.extend(object(name.trim_start_matches('#')));
    }
}

/// ``[`a::B`]`` and `[text](a::B)` in rustdoc, `[B]` in Go and Kotlin, and `[text][a.B]` for mkdocstrings. A label
/// that the comment defines is an ordinary link.
pub fn bracketed<'a>(line: &'a str, language: &str, is_defined: impl Fn(&str) -> bool, found: &mut Vec<Mention<'a>>) {
    for at in memchr::memchr_iter(b'[', line.as_bytes()) {
        let (before, rest) = (&line[..at], &line[at + 1..line.floor_char_boundary(at + MAX_LINK_BYTES)]);
        let Some((label, after)) = rest.split_once(']') else { continue };
        let is_label = before.ends_with(']');
        let name = match after.as_bytes().first() {
            _ if before.ends_with(|c: char| c.is_alphanumeric() || "#!&`_)".contains(c)) => continue,
            _ if language == "python" && !(label.contains('.') && (is_label || after.starts_with("[]"))) => continue,
            Some(b'(') if language == "rust" => after[1..].split(')').next().unwrap_or_default(),
            Some(b':') if before.trim_matches(['/', '!', '*', ' ']).is_empty() => after[1..].trim(),
            Some(b'(' | b'[') if !after.starts_with("[]") => continue,
            _ if is_defined(label) => continue,
            _ if label.starts_with('`') || label.contains(char::is_uppercase) || label.contains([':', '.']) => label,
            _ => continue,
        };
        let name = name.trim_matches(['`', '*', '&']).rsplit('@').next().unwrap_or_default();
        let is_file = language == "rust" && name.contains(['.', '#']);
        found.extend(object(name.split(['(', '!', '<']).next().unwrap_or_default()).filter(|_| !is_file));
    }
}

fn object(name: &str) -> Option<Mention<'_>> {
    let is_name = name.len() > 1 && name.split("::").flat_map(|part| part.split(['.', '#'])).all(is_identifier);
    is_name.then_some(Mention::Target(Pointer::Object { is_needed: false }, name, name))
}

/// Words with a folder and a file's name. One in quotes is a value in an example, or in code that is commented out.
pub fn paths<'a>(line: &'a str, found: &mut Vec<Mention<'a>>) {
    if line.trim_start_matches(['/', '*', ' ', '\t']).contains('/') {
        let words = line.split_whitespace().map(|word| word.trim_start_matches(['(', '`']));
        let words = words.map(|word| word.trim_end_matches(['.', ',', ':', ';', ')', '`']));
        let is_path = |word: &&str| {
            let path = word.split([':', '#']).next().unwrap_or_default();
            path.contains('/')
                && !path.starts_with('/')
                && extension(path).starts_with(char::is_alphabetic)
                && !is_among(extension(path), "com org")
                && path.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c))
        };
        found.extend(words.filter(is_path).map(|path| Mention::Target(Pointer::Path, path, path)));
    }
}
