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

#[derive(Default)]
pub struct Sentence<'a> {
    pub tokens: Vec<Token>,
    /// Where each token is written, with its backticks or quotes.
    pub spans: Vec<Span>,
    pub body: &'a str,
}

impl<'a> Sentence<'a> {
    /// The word at a position, or the empty one.
    pub fn word(&self, at: usize) -> &str {
        self.tokens.get(at).and_then(Token::word).unwrap_or_default()
    }

    pub fn word_before(&self, at: usize) -> &str {
        at.checked_sub(1).map_or("", |before| self.word(before))
    }

    /// The token at a position as it is written, without backticks.
    pub fn written(&self, at: usize) -> &'a str {
        self.spans.get(at).map_or("", |span| self.body[span.clone()].trim_matches('`'))
    }

    pub fn is_in_backticks(&self, at: usize) -> bool {
        self.spans.get(at).is_some_and(|span| self.body[span.clone()].starts_with('`'))
    }

    pub fn is_mark(&self, at: usize, marks: &str) -> bool {
        matches!(self.tokens.get(at), Some(Token::Mark(mark)) if marks.contains(*mark))
    }

    /// From the token at `first` to that at `last`.
    pub fn span(&self, first: usize, last: usize) -> Span {
        self.spans[first].start..self.spans[last].end
    }

    /// Skips `feat(scope):`, `area:` and `[area]`.
    pub fn after_prefix(&self) -> usize {
        match self.tokens[..] {
            [Token::Word(_), Token::Mark('('), _, Token::Mark(')'), Token::Mark(':'), ..] => 5,
            [Token::Mark('['), _, Token::Mark(']'), ..] => 3,
            [Token::Word(_), Token::Mark(':'), ..] => 2,
            _ => 0,
        }
    }
}

/// A semicolon opens a new statement, so it ends a sentence too. One without a word is left out.
pub fn sentences(body: &str, passage: Span) -> Vec<Sentence<'_>> {
    let endings = endings(body, passage.clone());
    let is_ending = |at: usize| {
        let next = endings.partition_point(|ending| ending.end <= at);
        endings.get(next).is_some_and(|ending| ending.contains(&at))
    };
    let empty = || Sentence { body, ..Sentence::default() };
    let (mut sentences, mut open) = (Vec::new(), empty());
    let mut at = passage.start;
    while let Some(first) = body[at..passage.end].chars().next() {
        let (length, token) = next_token(body, at..passage.end, first);
        // The mark of a breaking change, as in `feat(api)!:`, is none of the sentence.
        if let Some(token) = token.filter(|token| *token != Token::Mark('!') || !body[at + length..].starts_with(':')) {
            let ends = matches!(token, Token::Mark(mark) if mark == ';' || ".!?".contains(mark) && is_ending(at));
            open.tokens.push(token);
            open.spans.push(at..at + length);
            if ends {
                sentences.push(std::mem::replace(&mut open, empty()));
            }
        }
        at += length;
    }
    sentences.push(open);
    sentences.retain(|sentence| sentence.tokens.iter().any(|token| !matches!(token, Token::Mark(_))));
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
        '&' | '+' if text[1..].starts_with(' ') => (1, Some(Token::Word("and".to_owned()))),
        '→' => (first.len_utf8(), Some(Token::Word("to".to_owned()))),
        '-' if !text.starts_with("--") || !text[2..].starts_with(char::is_alphabetic) => (1, Some(Token::Mark('-'))),
        '—' | '–' => (first.len_utf8(), Some(Token::Mark('-'))),
        '.' if !text[1..].starts_with(|c: char| c.is_alphabetic() || c == '/' || c == '.') => {
            (1, Some(Token::Mark('.')))
        }
        // A link to a file reads as its label.
        '[' if text.split_once(']').is_some_and(|(_, rest)| link_to_a_file(rest).is_some()) => (1, None),
        ']' if let Some(length) = link_to_a_file(&text[1..]) => (length + 1, None),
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

/// The length of the `(src/a.rs)` that starts `text`.
fn link_to_a_file(text: &str) -> Option<usize> {
    let (target, _) = text.strip_prefix('(')?.split_once(')')?;
    (!target.contains("://")).then_some(target.len() + 2)
}

/// A run without spaces, less the punctuation around it. A call keeps its parentheses.
fn word_at(text: &str) -> Option<&str> {
    let end = text.find(|c: char| c.is_whitespace() || "`\"()[],;|—–→".contains(c)).unwrap_or(text.len());
    if text[end..].starts_with("()") {
        return Some(&text[..end + 2]);
    }
    Some(text[..end].trim_end_matches(['.', ':', '!', '?', '\'', '*'])).filter(|word| !word.is_empty())
}

pub fn is_pointer(word: &str) -> bool {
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
        sentences.iter().filter_map(|words| words.tokens.iter().find_map(Token::word)).map(str::to_owned).collect()
    }

    #[test]
    fn only_a_real_stop_or_a_semicolon_ends_a_sentence() {
        let passage = "Fix \"Oops. Add it\" in\nREADME, e.g. Dr. Doe's. It took 5 ms. Why (really?) Drop `a. b`; move";
        assert_eq!(openings(passage), ["fix", "it", "why", "drop", "move"]);
    }
}
