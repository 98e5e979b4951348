//! The parameters that a comment documents, and the signature that it stands at.

use super::Mention;
use crate::documents::Pointer;
use crate::documents::lines::{self, Line};
use crate::languages::lexer::has_word;
use crate::text::word::is_identifier;
use crate::text::{Span, span_in};

/// No signature is sought further from its comment.
const REACH: usize = 4096;

struct Signature<'a> {
    function: &'a str,
    text: &'a str,
    /// Whether it may take parameters that it does not name.
    takes_others: bool,
}

pub fn documented<'a>(source: &'a str, comment: Span, language: &str, found: &mut Vec<Mention<'a>>) {
    let text = &source[comment.clone()];
    let names = names(text, language);
    // These describe a function that is not the one below.
    if names.is_empty()
        || ["@callback", "@typedef", "@overload", "@event", "@function", "@fn"].iter().any(|tag| text.contains(tag))
    {
        return;
    }
    let signature = if language == "python" { above(source, comment) } else { below(&source[comment.end..]) };
    let Some(Signature { function, text, takes_others }) = signature else { return };
    let text = &text[..text.floor_char_boundary(REACH)];
    // Without braces, a capital marks a type that stands before the name.
    for name in names.into_iter().filter(|name| is_identifier(name) && !name.starts_with(char::is_uppercase)) {
        // An underscore only tells the compiler that it is unused.
        let is_in_signature = has_word(text, name) || has_word(text, &format!("_{name}"));
        let pointer = Pointer::Parameter { is_in_signature, takes_others };
        found.push(Mention::Target(pointer, name, function));
    }
}

fn names<'a>(comment: &'a str, language: &str) -> Vec<&'a str> {
    if !["aram", "Arg"].iter().any(|sign| comment.contains(sign)) {
        return Vec::new();
    }
    let lines = lines::of(comment);
    let mut is_fenced = false;
    let prose = lines.iter().filter(|line| {
        is_fenced ^= line.text.contains("```");
        !is_fenced
    });
    let mut names: Vec<_> = prose.filter_map(|line| tagged(line.text)).collect();
    let mut at = 0;
    while let Some(line) = lines.get(at) {
        at += 1;
        let is_underlined = lines.get(at).is_some_and(|next| next.text.starts_with("---"));
        let (listed, length) = match (language, line.text.trim_start_matches(['/', ' '])) {
            ("python", "Args:" | "Arguments:" | "Parameters:") => indented(&lines[at..], line.indentation),
            ("python", "Parameters") if is_underlined => underlined(&lines[at + 1..], line.indentation),
            ("rust", "# Arguments" | "# Parameters") => bulleted(&lines[at..]),
            _ => continue,
        };
        names.extend(listed);
        at += length;
    }
    names
}

/// The name after `@param`, `\param`, `:param` or `<param name=`.
fn tagged(line: &str) -> Option<&str> {
    let line = line.trim_start_matches(['/', '*', '#', '!', ' ', '\t']);
    if let Some(field) = line.strip_prefix(":param ") {
        return field.split_once(':')?.0.split_whitespace().last();
    }
    if let Some(element) = line.strip_prefix("<param name=\"") {
        return element.split('"').next();
    }
    let rest = line.strip_prefix(['@', '\\'])?.strip_prefix("param")?;
    let rest = rest.strip_prefix('[').map_or(Some(rest), |direction| Some(direction.split_once(']')?.1))?;
    let rest = rest.strip_prefix([' ', '\t'])?.trim_start();
    // A type comes first in braces in JSDoc, in brackets in YARD, and bare in PHP.
    let rest = match rest.as_bytes().first()? {
        b'{' => rest[closing(rest, b'{', b'}')?..].strip_prefix('}')?,
        b'[' if rest[1..].starts_with(char::is_uppercase) => rest[closing(rest, b'[', b']')?..].strip_prefix(']')?,
        _ => rest
            .split_once('$')
            .filter(|(before, _)| before.split_whitespace().count() <= 1)
            .map_or(rest, |(_, name)| name),
    };
    rest.trim_start().trim_start_matches('[').split([' ', '\t', '=', ']', ':', ',']).next()
}

/// Google's style. Gives the names, and how many lines the section has.
fn indented<'a>(lines: &[Line<'a>], heading: usize) -> (Vec<&'a str>, usize) {
    let section = &lines[..lines.iter().take_while(|line| line.text.is_empty() || line.indentation > heading).count()];
    let indentation = section.iter().find(|line| !line.text.is_empty()).map(|line| line.indentation);
    let entries = section.iter().filter(|line| Some(line.indentation) == indentation);
    let name = |line: &Line<'a>| Some(line.text.split_once(':')?.0.split('(').next()?.trim_end());
    // A description that goes on without its indentation may hold a colon.
    let is_name = |name: &&str| !name.starts_with("http");
    (entries.filter_map(name).filter(is_name).collect(), section.len())
}

/// NumPy's style.
fn underlined<'a>(lines: &[Line<'a>], heading: usize) -> (Vec<&'a str>, usize) {
    let length = lines.iter().skip(1).take_while(|next| !next.text.starts_with("---")).count();
    let entries = lines[..length].iter().filter(|line| line.indentation == heading);
    (entries.filter_map(|line| line.text.split_once(" :")).flat_map(|(names, _)| names.split(", ")).collect(), length)
}

/// A list in rustdoc, with each name as code.
fn bulleted<'a>(lines: &[Line<'a>]) -> (Vec<&'a str>, usize) {
    let texts = lines.iter().map(|line| line.text.trim_start_matches('/')).take_while(|text| !text.starts_with(" #"));
    let name = |text: &'a str| text.strip_prefix(" * `").or(text.strip_prefix(" - `"))?.split('`').next();
    (texts.clone().filter_map(name).collect(), texts.count())
}

/// Where the bracket that `text` starts with is closed.
fn closing(text: &str, opening: u8, closing: u8) -> Option<usize> {
    let mut depth = 0;
    text.bytes().take(REACH).position(|byte| {
        depth += i32::from(byte == opening) - i32::from(byte == closing);
        depth == 0
    })
}

/// The function or the class that a docstring opens.
fn above(source: &str, docstring: Span) -> Option<Signature<'_>> {
    let before = &source[source.ceil_char_boundary(docstring.start.saturating_sub(REACH))..docstring.start];
    let before = before.trim_end_matches('r').trim_end().strip_suffix(':')?;
    let opens = |line: &&str| ["def ", "async def ", "class "].iter().any(|word| line.trim_start().starts_with(word));
    let first = before.rsplit('\n').find(opens)?.trim_start().trim_start_matches("async ");
    let (keyword, rest) = before[span_in(before, first).start..].split_once(' ')?;
    let (function, text) = rest.split_at(rest.find(['(', '[']).unwrap_or(rest.len()));
    let after = &source[docstring.end..source.floor_char_boundary(docstring.end + REACH)];
    let is_variadic = |list: &str| list.split('*').skip(1).any(|rest| rest.starts_with(char::is_alphabetic));
    if keyword == "def" {
        // A function that hands back another is often documented with that one's parameters.
        let indentation = docstring.start - source[..docstring.start].trim_end_matches([' ', '\t', 'r']).len();
        let body = lines::of(after).into_iter().skip(1).filter(|line| !line.text.is_empty());
        let is_factory =
            body.take_while(|line| line.indentation + 1 >= indentation).any(|line| line.text.contains("def "));
        return Some(Signature { function, text, takes_others: is_variadic(text) || is_factory });
    }
    // A class takes its fields, or what its constructor does.
    let after = after.split("\nclass ").next()?;
    let constructor = after.find("def __init__(").map(|at| at + "def __init__".len());
    let list = constructor.and_then(|at| Some(&after[at..at + closing(&after[at..], b'(', b')')?]));
    let text = list.unwrap_or_else(|| after.split("def ").next().unwrap_or(after));
    Some(Signature { function, text, takes_others: list.is_none_or(is_variadic) || after.contains("@overload") })
}

/// The function that is declared first in `code`, after any annotations.
fn below(code: &str) -> Option<Signature<'_>> {
    let mut code = code[..code.floor_char_boundary(REACH)].trim_start();
    while code.starts_with(['@', '[']) || code.starts_with("#[") || code.starts_with("template") {
        code = code.split_once('\n')?.1.trim_start();
    }
    let code = code.strip_prefix("pub(crate)").or(code.strip_prefix("pub(super)")).unwrap_or(code);
    let opening = code.find(['(', '{', ';', '\n']).filter(|&at| code[at..].starts_with('('))?;
    let head = code[..opening].trim_end().trim_end_matches("function").trim_end().trim_end_matches("async");
    let head = head.trim_end_matches(['=', ':', ' ', '?']);
    let head = if head.ends_with('>') { &head[..head.find('<')?] } else { head };
    let function = head.trim_end_matches(['=', ' ']).rsplit(|c: char| !c.is_alphanumeric() && c != '_').next()?;
    let text = &code[opening..opening + closing(&code[opening..], b'(', b')')?];
    // A function that hands back another is often documented with that one's parameters.
    let is_wrapped = code[..opening].contains('=') && !code[opening + text.len()..].lines().next()?.contains("=>");
    let takes_others =
        ["...", "**", "({", ", {", "\n  {", "(props"].iter().any(|sign| text.contains(sign)) || is_wrapped;
    // The parameters of its type come before its name.
    Some(Signature { function, text: &code[..opening + text.len()], takes_others })
}
