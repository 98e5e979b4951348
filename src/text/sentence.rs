//! Cutting text into sentences.

use super::Span;

/// Longer runs, such as minified code or a log without full stops, are cut at a space.
const MAX_SENTENCE_BYTES: usize = 1200;
/// A line this short that has no full stop was ended on purpose, not wrapped.
const SHORT_LINE_BYTES: usize = 50;

const ABBREVIATIONS: &[&str] = &[
    "al", "approx", "cf", "corp", "dr", "e.g", "eg", "fig", "i.e", "ie", "inc", "jr", "ltd", "mr", "mrs", "ms", "mt",
    "prof", "sr", "st", "u.k", "u.s", "vol", "vs",
];

/// The sentences of `body[within]`, as spans of `body`. A list item, a table row or a line of code is one too.
pub fn sentences(body: &str, within: Span) -> Vec<Span> {
    let text = &body[within.clone()];
    let mut found = Vec::new();
    let (mut start, mut line_start, mut in_code) = (0, 0, false);
    for (at, character) in text.char_indices() {
        let next = at + character.len_utf8();
        let end = match character {
            _ if at < start => None,
            '`' => {
                in_code = !in_code;
                None
            }
            '\n' => {
                let line = &text[std::mem::replace(&mut line_start, next)..at];
                line_ends_sentence(line.trim(), &text[next..]).then_some(at)
            }
            '。' | '！' | '？' => Some(next),
            '.' | '!' | '?' if !in_code => end_after_stop(text, start, at),
            ' ' if at - start > MAX_SENTENCE_BYTES => Some(at),
            _ => (at - start > 2 * MAX_SENTENCE_BYTES).then_some(next),
        };
        if let Some(end) = end {
            found.extend(trimmed(text, start..end));
            (start, in_code) = (end, false);
        }
    }
    found.extend(trimmed(text, start..text.len()));
    found.iter_mut().for_each(|span| *span = span.start + within.start..span.end + within.start);
    found
}

/// Where the sentence ends, closing quotes included, if the mark at `at` ends it.
fn end_after_stop(text: &str, start: usize, at: usize) -> Option<usize> {
    let rest = text[at + 1..].trim_start_matches(['"', '\'', '”', '’', ')', ']', '*', '_']);
    if !rest.is_empty() && !rest.starts_with(char::is_whitespace) {
        return None;
    }
    let before = text[start..at].trim_start();
    let mut words = before.rsplit(|c: char| c.is_whitespace() || c == '(');
    let word = words.next().unwrap_or_default();
    let is_unit = matches!(word, "s" | "ms") && words.next().is_some_and(|number| number.parse::<f64>().is_ok());
    let is_initial = word.len() == 1 && word.starts_with(char::is_alphabetic);
    let is_list_number = word.len() == before.len() && word.bytes().all(|byte| byte.is_ascii_digit());
    let runs_on = word.eq_ignore_ascii_case("etc") && !rest.trim_start().starts_with(char::is_uppercase);
    let is_abbreviation = ABBREVIATIONS.iter().any(|known| word.eq_ignore_ascii_case(known));
    let is_no_stop =
        text[at..].starts_with('.') && !is_unit && (is_initial || is_list_number || runs_on || is_abbreviation);
    (!is_no_stop).then_some(text.len() - rest.len())
}

fn line_ends_sentence(line: &str, rest: &str) -> bool {
    let next = rest.trim_start_matches([' ', '\t', '\r']);
    next.starts_with(['\n', '#', '|'])
        || next.starts_with("```")
        || list_marker(next).is_some()
        || line.starts_with('#')
        || line.starts_with("```")
        || line.ends_with([';', '{', '}', '|'])
        || (line.len() < SHORT_LINE_BYTES && !line.ends_with(',') && next.starts_with(char::is_uppercase))
}

/// The length of the `- ` or `12. ` that opens a list item.
fn list_marker(text: &str) -> Option<usize> {
    let digits = text.bytes().take(3).take_while(u8::is_ascii_digit).count();
    let marks: &[&str] = if digits == 0 { &["- ", "* ", "+ "] } else { &[". ", ") "] };
    marks.iter().any(|mark| text[digits..].starts_with(mark)).then_some(digits + 2)
}

fn trimmed(text: &str, span: Span) -> Option<Span> {
    let piece = text[span.clone()].trim_start();
    let piece = piece[list_marker(piece).unwrap_or(0)..].trim_start();
    let start = span.end - piece.len();
    piece.contains(char::is_alphanumeric).then(|| start..start + piece.trim_end().len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(text: &str) -> Vec<&str> {
        sentences(text, 0..text.len()).into_iter().map(|span| &text[span]).collect()
    }

    #[test]
    fn abbreviations_initials_versions_and_code_do_not_end_a_sentence() {
        let text = "Dr. J. Doe shipped v1.2, e.g. `a. b`. It said \"done.\" then it\r\nstopped! 完成了。好";
        let expected =
            ["Dr. J. Doe shipped v1.2, e.g. `a. b`.", "It said \"done.\"", "then it\r\nstopped!", "完成了。", "好"];
        assert_eq!(split(text), expected);
    }

    #[test]
    fn a_unit_of_time_is_no_abbreviation() {
        assert_eq!(split("It took 5 ms. Ms. Doe waits 1.5 s. Done"), ["It took 5 ms.", "Ms. Doe waits 1.5 s.", "Done"]);
    }

    #[test]
    fn headings_items_and_rows_stand_alone() {
        let text = "# Title\nintro\n- one\n2. two\n\n| a | b |\n| c | d |\n";
        assert_eq!(split(text), ["# Title", "intro", "one", "two", "| a | b |", "| c | d |"]);
    }

    proptest::proptest! {
        #[test]
        fn sentences_are_ordered_and_lose_no_letter(text in "[a-cé完A1 .!?`\"\\n\\r*|-]{0,80}") {
            let spans = sentences(&text, 0..text.len());
            assert!(spans.windows(2).all(|pair| pair[0].end <= pair[1].start));
            let letters = |text: &str| text.chars().filter(|c| c.is_alphabetic()).count();
            assert_eq!(spans.into_iter().map(|span| letters(&text[span])).sum::<usize>(), letters(&text));
        }
    }
}
