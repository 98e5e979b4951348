//! A passage as sentences of words, marks and the files and names among them.

use super::subject::Subject;
use crate::text::Span;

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

pub fn sentences(body: &str, passage: Span) -> Vec<Vec<Token>> {
    let mut sentences = vec![Vec::new()];
    let mut at = passage.start;
    while let Some(first) = body[at..passage.end].chars().next() {
        let (length, token) = next_token(body, at..passage.end, first);
        at += length;
        let Some(sentence) = sentences.last_mut() else { break };
        let is_abbreviation =
            || sentence.last().and_then(Token::word).is_some_and(|word| matches!(word, "e.g" | "i.e" | "cf" | "vs"));
        match token {
            Some(Token::Mark('.')) if is_abbreviation() => {}
            // The mark of a breaking change, as in `feat(api)!:`.
            Some(Token::Mark('!')) if body[at..].starts_with(':') => {}
            Some(Token::Mark(mark @ ('.' | '!' | '?' | ';'))) => {
                sentence.push(Token::Mark(mark));
                sentences.push(Vec::new());
            }
            token => sentence.extend(token),
        }
    }
    sentences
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
