//! A passage as sentences of words, marks and the files and names among them.

use super::subject::Subject;
use crate::text::{Span, sentence};

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// In lower case. Quoted text and code that names nothing are the empty word.
    Word(String),
    Mark(char),
    Subject(Subject),
    /// A link, an issue's number or a commit's id.
    Pointer,
}

impl Token {
    pub fn subject(&self) -> Option<&Subject> {
        match self {
            Self::Subject(subject) => Some(subject),
            _ => None,
        }
    }

    pub fn word(&self) -> Option<&str> {
        match self {
            Self::Word(word) => Some(word),
            _ => None,
        }
    }
}

/// The tokens of each sentence. A semicolon opens a new statement, so it ends one too.
pub fn sentences(body: &str, passage: Span) -> Vec<Vec<Token>> {
    let endings = endings(body, passage.clone());
    let is_ending = |at: usize| {
        let next = endings.partition_point(|ending| ending.end <= at);
        endings.get(next).is_some_and(|ending| ending.contains(&at))
    };
    let (mut sentences, mut open) = (Vec::new(), Vec::new());
    let mut at = passage.start;
    while let Some(first) = body[at..passage.end].chars().next() {
        let (length, token) = next_token(body, at..passage.end, first);
        match token {
            // The mark of a breaking change, as in `feat(api)!:`.
            Some(Token::Mark('!')) if body[at + length..].starts_with(':') => {}
            Some(Token::Mark(mark)) if mark == ';' || ".!?".contains(mark) && is_ending(at) => {
                open.push(Token::Mark(mark));
                sentences.push(std::mem::take(&mut open));
            }
            token => open.extend(token),
        }
        at += length;
    }
    sentences.push(open);
    sentences
}

/// The punctuation that closes each sentence. A stop inside a quotation is part of its token, and so ends nothing.
fn endings(body: &str, passage: Span) -> Vec<Span> {
    // A passage's lines were only wrapped.
    let text = body[passage.clone()].replace('\n', " ");
    let ending = |span: Span| {
        let words = text[span.clone()].trim_end_matches(|c: char| !c.is_alphanumeric() && c != '`');
        passage.start + span.start + words.len()..passage.start + span.end
    };
    sentence::sentences(&text, 0..text.len()).into_iter().map(ending).collect()
}

/// The token that starts `rest`, and its length.
fn next_token(body: &str, rest: Span, first: char) -> (usize, Option<Token>) {
    let text = &body[rest.clone()];
    let subject_or_blank = |inner: Span, in_backticks| {
        Subject::read(body, rest.start + inner.start..rest.start + inner.end, in_backticks)
            .map_or(Token::Word(String::new()), Token::Subject)
    };
    match first {
        '`' => {
            let ticks = text.len() - text.trim_start_matches('`').len();
            match text[ticks..].find(&text[..ticks]) {
                Some(length) => (length + 2 * ticks, Some(subject_or_blank(ticks..ticks + length, true))),
                None => (ticks, None),
            }
        }
        // What is quoted is somebody else's words, or the program's.
        '"' => text[1..].find('"').map_or((1, None), |length| (length + 2, Some(Token::Word(String::new())))),
        '-' | '=' if text[1..].starts_with('>') => (2, Some(Token::Word("to".to_owned()))),
        '→' => (first.len_utf8(), Some(Token::Word("to".to_owned()))),
        '-' if !text.starts_with("--") || !text[2..].starts_with(char::is_alphabetic) => (1, Some(Token::Mark('-'))),
        '—' | '–' => (first.len_utf8(), Some(Token::Mark('-'))),
        '.' if !text[1..].starts_with(|c: char| c.is_alphabetic() || c == '/' || c == '.') => {
            (1, Some(Token::Mark('.')))
        }
        ',' | ':' | ';' | '!' | '?' | '(' | ')' | '[' | ']' | '|' => (1, Some(Token::Mark(first))),
        _ if first.is_alphanumeric() || "_./#@~$<{-".contains(first) => {
            let word = word_at(text).unwrap_or(&text[..first.len_utf8()]);
            let token = match subject_or_blank(0..word.len(), false) {
                _ if is_pointer(word) => Token::Pointer,
                Token::Word(_) => Token::Word(word.to_lowercase().replace('’', "'")),
                subject => subject,
            };
            (word.len(), Some(token))
        }
        _ => (first.len_utf8(), None),
    }
}

/// A run without spaces, less the punctuation around it. A call keeps its parentheses.
fn word_at(text: &str) -> Option<&str> {
    let end = text.find(|c: char| c.is_whitespace() || "`\"()[],;|—–→".contains(c)).unwrap_or(text.len());
    if text[end..].starts_with("()") {
        return Some(&text[..end + 2]);
    }
    Some(text[..end].trim_end_matches(['.', ':', '!', '?', '\'', '*'])).filter(|word| !word.is_empty())
}

fn is_pointer(word: &str) -> bool {
    let is_issue = word.rsplit_once('#').is_some_and(|(_, number)| number.parse::<u32>().is_ok());
    let is_commit =
        word.len() >= 7 && word.bytes().all(|b| b.is_ascii_hexdigit()) && word.contains(|c: char| c.is_ascii_digit());
    is_issue || is_commit || word.contains("://")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first word of each sentence.
    fn openings(passage: &str) -> Vec<String> {
        let sentences = sentences(passage, 0..passage.len());
        sentences.iter().filter_map(|tokens| tokens.iter().find_map(Token::word)).map(str::to_owned).collect()
    }

    #[test]
    fn only_a_real_stop_or_a_semicolon_ends_a_sentence() {
        let passage = "Fix \"Oops. Add it\" in\nREADME, e.g. Dr. Doe's. It took 5 ms. Why (really?) Drop `a. b`; move";
        assert_eq!(openings(passage), ["fix", "it", "why", "drop", "move"]);
    }
}
