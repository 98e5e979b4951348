//! The files and names that a message speaks of, in backticks or not.

use super::vocabulary::Words;
use crate::index::classify::is_file_name;
use crate::text::{Span, path};

/// These end more members, like `schema.properties`, than files.
const MEMBER_ENDINGS: Words = Words("properties conf lock example snap");

/// English words that have the shape of a name.
const PROPER_NOUNS: Words = Words(
    "TypeScript JavaScript GitHub GitLab WebSocket WebAssembly PowerShell camelCase PascalCase snake_case x86_64 iPhone iPad",
);

#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
    /// As written, without backticks.
    pub span: Span,
    /// A path without its line number, or the last part of a name without its arguments.
    pub key: String,
    pub shape: Shape,
    pub in_backticks: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Ends in a file's extension, or in a slash.
    Path,
    /// Written with parentheses, or called a function, a class or the like.
    Code,
    /// In snake or camel case, or a flag. It may as well be a protocol's or a dependency's.
    Identifier,
    /// A word in backticks, or a name like `GitHub` that only a noun beside it can turn into code.
    Word,
}

impl Subject {
    pub fn read(body: &str, span: Span, in_backticks: bool) -> Option<Self> {
        let written = &body[span.clone()];
        let (key, shape) = as_path(written, in_backticks)
            .map(|path| (path, Shape::Path))
            .or_else(|| as_name(written, in_backticks))?;
        Some(Self { span, key: key.to_owned(), shape, in_backticks })
    }
}

fn as_path(written: &str, in_backticks: bool) -> Option<&str> {
    let path = written.split([':', '#']).next()?.trim_start_matches("./");
    let is_plain = path.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
    let is_outside = path.starts_with(['/', '-']) || path.contains("..") || written.contains("://");
    let is_folder = path.ends_with('/') && (in_backticks || path.matches('/').count() > 1);
    // `Node.js` is a product, `.d.ts` a kind of file, and `a.ts/b.ts` two files.
    let is_product =
        !path.contains('/') && path.ends_with(".js") && path.starts_with(char::is_uppercase) && !in_backticks;
    let is_kind = path.starts_with(['.', '_']) && !path.contains('/') && !path.starts_with("__");
    let is_pair = path::parent(path).split('/').any(has_extension);
    let is_file = has_extension(path) && !is_product && !is_kind && !is_pair;
    (is_plain && !is_outside && (is_file || is_folder)).then(|| path.trim_end_matches('/'))
}

fn has_extension(path: &str) -> bool {
    let extension = path::extension(path);
    !extension.is_empty() && !MEMBER_ENDINGS.has(extension) && is_file_name(path)
}

fn as_name(written: &str, in_backticks: bool) -> Option<(&str, Shape)> {
    let is_name_part = |c: char| c.is_ascii_alphanumeric() || c == '_';
    if let Some(flag) = written.strip_prefix("--") {
        let is_flag = flag.starts_with(char::is_alphabetic) && flag.chars().all(|c| is_name_part(c) || c == '-');
        let name = flag.trim_start_matches("no-");
        return (is_flag && !name.is_empty()).then_some((name, Shape::Identifier));
    }
    let called = written.strip_suffix(')').and_then(|call| call.split_once('(')).map(|(name, _)| name);
    let qualified = called.unwrap_or(written);
    let name = qualified.rsplit(['.', ':', '#']).next()?;
    let is_name = qualified.chars().all(|c| is_name_part(c) || ".:#".contains(c))
        && qualified.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.trim_matches('_').len() > 2;
    let has_humps = name
        .as_bytes()
        .windows(3)
        .any(|w| w[0].is_ascii_lowercase() && w[1].is_ascii_uppercase() && w[2].is_ascii_lowercase());
    let is_snake = name.trim_matches('_').contains('_');
    let shape = match () {
        () if !is_name || !in_backticks && PROPER_NOUNS.has(name) => return None,
        () if called.is_some() => Shape::Code,
        () if is_snake || has_humps && (in_backticks || name.starts_with(char::is_lowercase)) => Shape::Identifier,
        () if in_backticks || has_humps => Shape::Word,
        () => return None,
    };
    Some((name, shape))
}
