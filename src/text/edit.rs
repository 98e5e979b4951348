//! Replacing words in a text, and keeping every other byte.

use super::word::is_in_word;
use super::{Span, bare_returns};
use crate::model::finding::{Edit, Finding, position_after};

/// Where `old` and `new` differ, as whole words of each. Both spans start at the same offset.
pub fn difference(old: &str, new: &str) -> [Span; 2] {
    let same = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
        pairs.take_while(|(one, other)| one == other).map(|(one, _)| one.len_utf8()).sum()
    };
    let start = old[..same(&mut old.chars().zip(new.chars()))].trim_end_matches(is_in_word).len();
    let same_end = same(&mut old[start..].chars().rev().zip(new[start..].chars().rev()));
    let rest = old[old.len() - same_end..].trim_start_matches(is_in_word).len();
    [start..old.len() - rest, start..new.len() - rest]
}

impl Edit {
    /// It covers only the words that differ, so that a reference inside this one can be rewritten too.
    pub fn between(start: (u32, u32), old: &str, new: &str) -> Self {
        let [before, after] = difference(old, new);
        let (line, column) = position_after(start, &old[..before.start]);
        Self { line, column, old: old[before].to_owned(), new: new[after].to_owned() }
    }

    /// The one that puts a finding's suggestion in place.
    pub fn suggested_by(finding: &Finding) -> Option<Self> {
        Some(Self::between((finding.line, finding.column), &finding.text, finding.suggestion.as_ref()?))
    }
}

/// The edited bytes, and where the new text of each edit stands in them. An edit that overlaps an earlier one, or does
/// not find its old text, is not made and has no place.
pub fn apply(bytes: &[u8], edits: &[Edit]) -> (Vec<u8>, Vec<Option<Span>>) {
    // Edits point into the text as it was read, and the bytes that are kept come from the file.
    let mut read = bytes.to_vec();
    bare_returns(bytes).for_each(|at| read[at] = b'\n');
    let line_starts: Vec<_> = std::iter::once(0).chain(memchr::memchr_iter(b'\n', &read).map(|at| at + 1)).collect();
    let mut order: Vec<_> = (0..edits.len()).collect();
    order.sort_by_key(|&position| (edits[position].line, edits[position].column));
    let (mut edited, mut copied, mut places) = (Vec::new(), 0, vec![None; edits.len()]);
    let mut last_start = None;
    for position in order {
        let Edit { line, column, old, new } = &edits[position];
        let Some(&line) = line_starts.get(*line as usize - 1) else { continue };
        let start = line + character_widths(&read[line..]).take(*column as usize - 1).sum::<usize>();
        if start >= copied && last_start != Some(start) && read[start..].starts_with(old.as_bytes()) {
            let end = start + old.len();
            let line_end = if bytes[start..end] == read[start..end] { "\n" } else { "\r" };
            edited.extend(&bytes[copied..start]);
            places[position] = Some(edited.len()..edited.len() + new.len());
            edited.extend(new.replace('\n', line_end).bytes());
            (copied, last_start) = (end, Some(start));
        }
    }
    edited.extend(&bytes[copied..]);
    (edited, places)
}

/// The bytes behind each character that a `Text` has for them, where an invalid sequence is one character.
fn character_widths(bytes: &[u8]) -> impl Iterator<Item = usize> {
    let line = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
    line.utf8_chunks().flat_map(|chunk| {
        let invalid = Some(chunk.invalid().len()).filter(|&length| length > 0);
        chunk.valid().chars().map(char::len_utf8).chain(invalid)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_is_whole_words() {
        for (old, new, words) in [
            ("pay::issue_refund(5)", "pay::send_refund(5)", ["issue_refund", "send_refund"]),
            ("Run.model", "Runner.model", ["Run", "Runner"]),
            ("--dry-run", "--dry", ["--dry-run", "--dry"]),
            ("é.md#a", "docs/é.md#a", ["é", "docs/é"]),
            ("a/x.md", "a/../x.md", ["x", "../x"]),
        ] {
            let [before, after] = difference(old, new);
            assert_eq!([&old[before], &new[after]], words);
        }
    }

    #[test]
    fn edits_may_nest_and_repeat_and_are_each_made_once() {
        let call = Edit::between((2, 3), "old(key=1)", "newer(key=1)");
        let edits = [Edit::between((2, 7), "key", "k"), call.clone(), call, Edit::between((1, 1), "absent", "x")];
        let (edited, places) = apply(b"a\r\xe9 old(key=1)\r\n", &edits);
        assert_eq!(edited, b"a\r\xe9 newer(k=1)\r\n");
        assert_eq!(places, [Some(10..11), Some(4..9), None, None]);
    }
}
