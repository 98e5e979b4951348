//! Python. Tree-sitter's grammar takes any indentation, so that is checked here, with strings and brackets.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use super::{Fault, PLACEHOLDER, is_elision, overwrite, with_lines_blanked};
use crate::languages::Language;
use crate::languages::syntax::children;
use crate::text::{span_in, start_of_line};

/// A line that is there to be read, or is typed into a shell or a notebook.
static NOT_CODE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^(?:[!%$]\s?\w|(?:pip3?|uv|python3?|export|cd|poetry|conda) +[\w-]|//|[A-Z][\w.]*:? [A-Za-z]+ |Traceback|[A-Z]\w*(?:Error|Exception)\b:)";
    Regex::new(pattern).expect("it is a valid expression")
});
/// What only code starts a line with, as against a signature, a fragment or output.
static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?m)^(?:from [\w.]+ import |import \w|(?:async )?def \w.*:$|class \w.*:$|@\w|\w[\w.]*(?:: [^=\n]+)? = \S)",
    )
    .expect("it is a valid expression")
});
static ELISION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?:\.\.\.?|…)[^,)\]}\n]*,?").expect("it is a valid expression"));

const UNEXPLAINED: &str = "invalid syntax";
/// How many lines, and how many gaps in one, are tried for a missing sign.
const SLIP_REACH: usize = 16;

pub fn fault(python: &Language, example: &str) -> Option<Fault> {
    let parse = |text: &str| {
        let tree = python.tree(text)?;
        let grammar = first_error(tree.root_node(), text);
        // Where the grammar is content, an odd quote or bracket is in an f-string.
        let layout = layout(text).filter(|(is_indentation, _)| *is_indentation || grammar.is_some());
        layout.map(|(_, fault)| fault).or(grammar)
    };
    STATEMENT.find(example).and_then(|_| parse(example))?;
    let mut text = with_lines_blanked(example, |line| {
        NOT_CODE.is_match(line) && !line.contains(['"', '\'']) || line.contains("[!code --]")
    });
    for found in PLACEHOLDER
        .find_iter(&text.clone())
        .filter(|it| it.as_str().starts_with(['<', '$']) || it.as_str().starts_with("{{"))
    {
        overwrite(&mut text, found.range(), "", '_');
    }
    let fault = parse(&text)?;
    let mut elided = text.clone();
    for found in ELISION.find_iter(&text).filter(|found| !found.as_str().contains(['"', '\''])) {
        overwrite(&mut elided, found.range(), "", ' ');
    }
    let is_signature =
        |line: &str| line.contains(") ->") || line.trim_start().trim_start_matches("async ").starts_with("def ");
    let own_line = text[start_of_line(&text, fault.at)..].lines().next().unwrap_or_default();
    let is_excused = own_line.contains("...")
        // The grammar knows no default for a type's parameter.
        || own_line.trim_start().starts_with("class ") && own_line.contains('[')
        || is_signature(own_line) && !own_line.trim_end().ends_with(':')
        || [elided, format!("f({text})"), format!("{{{text}}}")].iter().any(|repaired| parse(repaired).is_none());
    match fault {
        _ if is_excused => None,
        fault if fault.message == UNEXPLAINED => slip(&text, fault.at, |mended| parse(mended).map(|fault| fault.at)),
        fault => Some(fault),
    }
}

/// The sign that is missing near `at`, if adding one mends the code there. A slip is one sign away from code, and
/// pseudocode, a signature or output is not.
fn slip(text: &str, at: usize, first_fault: impl Fn(&str) -> Option<usize>) -> Option<Fault> {
    let start = text[..at].rmatch_indices('\n').nth(1).map_or(0, |(end, _)| end + 1);
    let lines = text[start..].lines().take(SLIP_REACH).filter(|line| !line.trim_start().starts_with('#'));
    let ends = lines.map(|line| span_in(text, line.split(" #").next().unwrap_or(line).trim_end()).end);
    let own = span_in(text, text[start_of_line(text, at)..].lines().next()?);
    let gaps = text[own.clone()].match_indices(' ').take(SLIP_REACH).map(|(gap, _)| own.start + gap);
    let at_ends = ends.flat_map(|end| [(end, ','), (end, ':')]);
    let mends = |&(place, sign): &(usize, char)| {
        let next_line = text[place.max(at)..].find('\n').map_or(text.len(), |end| place.max(at) + end + 1);
        let after = text[next_line..].find('\n').map_or(text.len(), |end| next_line + end + 1);
        first_fault(&format!("{}{sign}{}", &text[..place], &text[place..])).is_none_or(|fault| fault > after)
    };
    // A signature is shown without its colon.
    let is_signature =
        |&(place, sign): &(usize, char)| sign == ':' && !text[place..].trim_start_matches(' ').starts_with("\n ");
    let (place, sign) =
        at_ends.chain(gaps.flat_map(|gap| [(gap, ','), (gap, '=')])).filter(|it| !is_signature(it)).find(mends)?;
    Some(Fault { at: text.floor_char_boundary(place.saturating_sub(1)), message: format!("`{sign}` is missing") })
}

fn first_error<'a>(root: Node<'a>, text: &str) -> Option<Fault> {
    // The grammar lets this pass.
    let has_comma = |it: &Node| it.kind() == "import_from_statement" && text[it.byte_range()].ends_with(',');
    if let Some(import) = children(root).into_iter().find(has_comma) {
        return Some(Fault { at: import.end_byte() - 1, message: "an import ends in a comma".to_owned() });
    }
    let faulty = |node: &Node<'a>| node.children(&mut node.walk()).find(Node::has_error);
    let node = std::iter::successors(Some(root).filter(Node::has_error), faulty).last()?;
    let message = if node.is_missing() { format!("`{}` is missing", node.kind()) } else { UNEXPLAINED.to_owned() };
    Some(Fault { at: node.start_byte(), message })
}

/// The first fault of a string, a bracket or the indentation, and whether it is of the last.
fn layout(text: &str) -> Option<(bool, Fault)> {
    let fault = |is_indentation, at, message: &str| Some((is_indentation, Fault { at, message: message.to_owned() }));
    let (bytes, mut at) = (text.as_bytes(), 0);
    let (mut brackets, mut levels, mut last, mut starts_line) = (Vec::new(), Vec::new(), b'\n', true);
    while at < bytes.len() {
        if std::mem::take(&mut starts_line) {
            let line = text[at..].lines().next().unwrap_or_default();
            let (code, level) =
                (line.trim_start(), line.replace('\t', "        ").bytes().take_while(|&it| it == b' ').count());
            if is_elision(code) && last != b':' {
                // What is left out may have opened or closed any block.
                levels.clear();
                at += line.len();
                continue;
            }
            if !code.is_empty() && !code.starts_with('#') {
                match levels.last() {
                    Some(&above) if level > above && last != b':' => return fault(true, at, "unexpected indentation"),
                    Some(&above) if level < above && level > levels[0] && !levels.contains(&level) => {
                        return fault(true, at, "the indentation matches no outer level");
                    }
                    _ => levels.retain(|&outer| outer < level),
                }
                levels.push(level);
            }
        }
        let (byte, rest) = (bytes[at], &bytes[at..]);
        let length = match byte {
            b'#' => memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
            b'\\' => 2,
            b'"' | b'\'' => match string_length(rest) {
                Some(length) => length,
                None => return fault(false, at, "a string is not closed"),
            },
            _ => 1,
        };
        match byte {
            b'(' | b'[' | b'{' => brackets.push(at),
            b')' | b']' | b'}' if brackets.pop().is_none() => return fault(false, at, "a bracket closes nothing"),
            b'\n' => starts_line = brackets.is_empty(),
            _ => {}
        }
        last = if byte.is_ascii_whitespace() || byte == b'#' { last } else { byte };
        at += length;
    }
    fault(false, *brackets.first()?, "a bracket is not closed")
}

fn string_length(rest: &[u8]) -> Option<usize> {
    let quote = if rest.starts_with(&[rest[0]; 3]) { &rest[..3] } else { &rest[..1] };
    let mut at = quote.len();
    loop {
        match rest.get(at..)? {
            [] => return None,
            [b'\\', ..] => at += 2,
            [b'\n', ..] if quote.len() == 1 => return None,
            here if here.starts_with(quote) => return Some(at + quote.len()),
            _ => at += 1,
        }
    }
}
