//! Lays out MDX's components and MkDocs' admonitions so that a CommonMark parser reads what is in them.
//!
//! Every byte of text keeps its offset, so that positions in the result are those in the file.

use crate::text::Span;
use crate::text::word::is_among;

/// A longer tag is taken for text, so that no doc costs quadratic time.
const MAX_TAG_BYTES: usize = 4096;

/// Makes a list item of each admonition and tab, since an item too holds what is indented by four below it.
pub fn admonitions_as_items(body: &str) -> String {
    let mut source = String::with_capacity(body.len());
    for line in body.split_inclusive('\n') {
        let (margin, text) = line.split_at(line.len() - line.trim_start_matches([' ', '\t']).len());
        let title = ["!!!", "???", "==="].iter().find_map(|mark| text.strip_prefix(mark));
        let title = title.and_then(|title| title.trim_start_matches(['+', '!']).strip_prefix(' '));
        match title.filter(|title| title.starts_with(|c: char| c.is_alphabetic() && !text.starts_with('=') || c == '"'))
        {
            Some(title) => source.extend([margin, "+   ", &".".repeat(text.len() - title.len() - 4), title]),
            None => source.push_str(line),
        }
    }
    source
}

/// MDX has neither HTML blocks nor indented code. So the tags that start a line are blanked, and given apart, and the
/// indentation goes to the end of the line above.
pub fn without_components(body: &str, from: usize) -> (String, Vec<Span>) {
    let (mut source, mut tags) = (body.as_bytes().to_vec(), Vec::new());
    // The open fence with the indentation that it keeps, and the indentation of the outermost list.
    let (mut fence, mut list) = (None::<(&str, usize)>, None::<usize>);
    let mut at = from;
    while at < body.len() {
        let line = &body[at..memchr::memchr(b'\n', &body.as_bytes()[at..]).map_or(body.len(), |end| at + end + 1)];
        let text = line.trim_start_matches([' ', '\t']);
        let indentation = line.len() - text.len();
        let marks = &text[..text.len() - text.trim_start_matches(['`', '~']).len()];
        let kept = match fence {
            _ if text.trim().is_empty() => indentation,
            Some((opening, kept)) => {
                let closes = marks.starts_with(opening) && text.trim_end() == marks;
                fence = fence.filter(|_| !closes);
                kept
            }
            None if tag_length(&body[at + indentation..]).is_some() => {
                let (mut end, start) = (at + indentation, at);
                while let Some(length) = tag_length(&body[end..]) {
                    tags.push(end..end + length);
                    end = body.len() - body[end + length..].trim_start_matches([' ', '\t']).len();
                }
                source[start..end].fill(b' ');
                source[end - 1] = b'\n';
                (at, list) = (end, None);
                continue;
            }
            None => {
                list = list.filter(|&outer| outer < indentation).or(is_item(text).then_some(indentation));
                let kept = indentation - list.unwrap_or(indentation);
                let is_inline = marks.starts_with('`') && text[marks.len()..].contains('`');
                fence = (marks.len() >= 3 && !is_inline).then_some((marks, kept));
                kept
            }
        };
        if let Some(moved) = indentation.checked_sub(kept).filter(|&moved| moved > 0 && at > from) {
            source[at - 1 - usize::from(body[..at].ends_with("\r\n"))..at + moved].fill(b' ');
            source[at + moved - 1] = b'\n';
        }
        at += line.len();
    }
    (String::from_utf8(source).expect("only whole characters are blanked"), tags)
}

fn is_item(text: &str) -> bool {
    let after_number = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[char] = if after_number.len() < text.len() { &['.', ')'] } else { &['-', '*', '+'] };
    after_number.strip_prefix(marks).is_some_and(|rest| rest.starts_with(' '))
}

/// The length of the tag that `text` starts with, unless its element is one whose text is needed whole.
fn tag_length(text: &str) -> Option<usize> {
    let name = text.strip_prefix('<')?.trim_start_matches('/');
    let (name, rest) = name.split_at(name.find(|c: char| !c.is_ascii_alphanumeric() && !".-".contains(c))?);
    let is_tag = name.starts_with(char::is_alphabetic) && rest.starts_with([' ', '\t', '\r', '\n', '>', '/']);
    let is_needed_whole = name.starts_with(char::is_lowercase) && is_among(name, "code pre h1 h2 h3 h4 h5 h6");
    let (mut depth, mut quote) = (0_usize, None);
    let closes = |byte: u8| {
        match (byte, quote) {
            (_, Some(open)) => quote = quote.filter(|_| byte != open),
            (b'"' | b'\'', _) if depth == 0 => quote = Some(byte),
            (b'{', _) => depth += 1,
            (b'}', _) => depth = depth.saturating_sub(1),
            _ => return byte == b'>' && depth == 0,
        }
        false
    };
    (is_tag && !is_needed_whole).then(|| text.bytes().take(MAX_TAG_BYTES).position(closes))?.map(|end| end + 1)
}
