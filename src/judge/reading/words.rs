//! A sentence as words that can be compared: stemmed, with numbers, names and negation marked.

use unicode_segmentation::UnicodeSegmentation;

use super::lexicon::{self, LEXICON};
use crate::text::{Span, span_in};

#[derive(Clone, Debug)]
pub struct Word<'a> {
    pub written: &'a str,
    /// Equal for the forms of a word, for known synonyms and for the spellings of a number.
    pub key: String,
    pub kind: Kind,
    /// Shared by words that exclude each other when their keys differ.
    pub subject: Option<usize>,
    /// Counts the punctuation and conjunctions before it, which end a negation's reach.
    pub clause: usize,
    /// A negator, or a word such as `prevent` that can restate one.
    pub is_negative: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Function,
    Negator,
    /// Frames or connects, as `mentions` or `approach`.
    Light,
    Content,
    Number,
    /// A proper noun, an identifier, or anything in backticks.
    Name,
    /// A piece of the identifier before it, so that `issue_refund` bears out "issues a refund".
    Part,
}

impl Word<'_> {
    /// Whether it helps to find the passage that a sentence restates.
    pub fn is_telling(&self) -> bool {
        !matches!(self.kind, Kind::Function | Kind::Negator)
    }
}

pub fn words(sentence: &str) -> Vec<Word<'_>> {
    let mut reader = Reader { sentence, words: Vec::new(), clause: 0, last_number: None, is_opening: true };
    let (mut in_code, mut skip_to) = (false, 0);
    // A short label before a colon is capitalised for looks: "**Error Handling**: …".
    let label_end = sentence.find(':').filter(|&at| sentence[..at].split(' ').count() <= 4).unwrap_or(0);
    for (at, token) in sentence.split_word_bound_indices() {
        match token {
            _ if at < skip_to => {}
            "`" => in_code = !in_code,
            "[" | "]" if !in_code => skip_to = at + markup_length(&sentence[at..]),
            "%" | "$" | "€" => reader.push_sign(token),
            "," | ";" | "(" | ")" | "—" | "|" => reader.end_clause(),
            ":" | "\"" | "“" => reader.is_opening = true,
            _ if token.contains(char::is_alphanumeric) => {
                reader.is_opening |= at < label_end;
                // Underscores at either end are emphasis, as in `_5_`.
                let bare = token.trim_matches('_');
                reader.read(at + span_in(token, bare).start, bare, in_code);
            }
            _ => {}
        }
    }
    reader.words
}

/// The words of each of `sentences`, which are spans of `body`.
pub fn words_of_each<'a>(body: &'a str, sentences: &[Span]) -> Vec<Vec<Word<'a>>> {
    sentences.iter().map(|span| words(&body[span.clone()])).collect()
}

/// The length of a link's address or a citation mark such as `[2]`, which say nothing themselves.
fn markup_length(text: &str) -> usize {
    if text.starts_with("](") {
        return text.find(')').unwrap_or(0);
    }
    let inside = text[1..].trim_start_matches(|c: char| c.is_ascii_digit() || c == '^');
    if text.starts_with('[') && inside.starts_with(']') { text.len() - inside.len() } else { 0 }
}

struct Reader<'a> {
    sentence: &'a str,
    words: Vec<Word<'a>>,
    clause: usize,
    /// The last word, if it is a number that the next may continue: "twenty five", "2 million".
    last_number: Option<(Span, f64)>,
    /// Whether a capital letter here is no sign of a name.
    is_opening: bool,
}

impl<'a> Reader<'a> {
    fn read(&mut self, at: usize, token: &'a str, in_code: bool) {
        let is_version = token.starts_with(['v', 'V']) && token[1..].starts_with(|c: char| c.is_ascii_digit());
        if is_version {
            self.read_digits(at + 1, &token[1..]);
        } else if token.starts_with(|c: char| c.is_ascii_digit()) {
            self.read_digits(at, token);
        } else if token.split('.').all(|piece| piece.len() == 1) {
            self.read_word(at, token, in_code);
        } else {
            let mut offset = at;
            for piece in token.split(['.', ':']) {
                self.read_word(offset, piece, in_code);
                offset += piece.len() + 1;
            }
        }
        self.is_opening = false;
    }

    fn read_digits(&mut self, at: usize, token: &'a str) {
        let end = token.find(|c: char| !c.is_ascii_digit() && !".,_".contains(c)).unwrap_or(token.len());
        let (digits, unit) = token.split_at(end);
        let plain = digits.replace([',', '_'], "");
        let scale = match unit {
            "k" | "K" => 1e3,
            "M" => 1e6,
            "bn" => 1e9,
            _ => 1.0,
        };
        self.last_number = None;
        match plain.parse::<f64>() {
            // Longer ones are ids, whose last digits a float would lose.
            Ok(value) if plain.len() < 16 => self.push_number(at..at + end, value * scale),
            _ => self.push(digits, plain, Kind::Number),
        }
        if unit == "s" && digits.len() < 4 {
            self.push_stem(unit, "second", Kind::Light);
        } else if scale == 1.0 && !matches!(unit, "" | "s" | "st" | "nd" | "rd" | "th") {
            self.read_word(at + end, unit, false);
        }
    }

    fn read_word(&mut self, at: usize, written: &'a str, in_code: bool) {
        let lowercase = written.to_lowercase().replace('’', "'").replace(['_', '.'], "");
        let base = lowercase.rsplit_once('\'').filter(|(_, ending)| ending.len() <= 2).map_or(&*lowercase, |cut| cut.0);
        if let Some(value) = lexicon::number(base) {
            return self.push_number(at..at + written.len(), value);
        }
        let parts = identifier_parts(written);
        let is_capitalised = written.starts_with(char::is_uppercase) && !self.is_opening;
        if LEXICON.negators.contains(base) || lowercase.ends_with("n't") {
            self.push(written, "not".to_owned(), Kind::Negator);
        } else if matches!(base, "i" | "me" | "my" | "mine" | "myself") {
            self.push(written, "i".to_owned(), Kind::Content);
        } else if written == "May" && is_capitalised {
            self.push(written, base.to_owned(), Kind::Name);
        } else if LEXICON.function.contains(base) || base.is_empty() {
            self.clause += usize::from(matches!(base, "and" | "because" | "but" | "if" | "so" | "when" | "which"));
            self.push_stem(written, base, Kind::Function);
        } else if in_code || parts.len() > 1 {
            self.push_stem(written, base, Kind::Name);
            if parts.len() > 1 {
                parts.into_iter().for_each(|part| self.push_stem(part, &part.to_lowercase(), Kind::Part));
            }
        } else {
            let is_acronym = written.len() > 1 && !written.contains(char::is_lowercase) && written.is_ascii();
            let kind = match LEXICON.light.contains(&lexicon::stem(base)) {
                true => Kind::Light,
                false if is_capitalised || is_acronym => Kind::Name,
                false => Kind::Content,
            };
            self.push_stem(written, base, kind);
        }
    }

    fn push_number(&mut self, mut span: Span, mut value: f64) {
        if let Some((before, first)) = self.last_number.take()
            && matches!(self.sentence.get(before.end..span.start), Some(" " | "-"))
        {
            let adds = (20.0..100.0).contains(&first) && first % 10.0 == 0.0 && value < 10.0;
            if adds || value >= 100.0 {
                self.words.pop();
                (span, value) = (before.start..span.end, if adds { first + value } else { first * value });
            }
        }
        let written = self.sentence.get(span.clone()).unwrap_or_default();
        // "One" is as often a pronoun as a count.
        let kind = if written.eq_ignore_ascii_case("one") { Kind::Light } else { Kind::Number };
        self.push(written, ((value * 1e6).round() / 1e6).to_string(), kind);
        self.last_number = Some((span, value));
    }

    fn push_sign(&mut self, sign: &'a str) {
        let word = match sign {
            "%" => "percent",
            "$" => "dollar",
            _ => "euro",
        };
        self.push_stem(sign, word, Kind::Light);
    }

    fn push_stem(&mut self, written: &'a str, lowercase: &str, kind: Kind) {
        let stem = lexicon::stem(lowercase);
        let is_negative = LEXICON.negative.contains(&stem) || lowercase.starts_with("non");
        let sense = LEXICON.senses.get(&stem);
        let key = sense.map_or(stem, |sense| sense.key.clone());
        let subject = sense.map(|sense| sense.subject);
        self.words.push(Word { written, key, kind, subject, clause: self.clause, is_negative });
        self.last_number = None;
    }

    fn push(&mut self, written: &'a str, key: String, kind: Kind) {
        let is_negative = kind == Kind::Negator;
        self.words.push(Word { written, key, kind, subject: None, clause: self.clause, is_negative });
        self.last_number = None;
    }

    fn end_clause(&mut self) {
        self.clause += 1;
        self.last_number = None;
    }
}

/// `parse_HTTPHeader` is `parse`, `HTTP` and `Header`; a plain word is itself.
/// Unlike `text::word::pieces`, it keeps a plural such as `IDs` whole, and does not cut after a digit.
fn identifier_parts(word: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for piece in word.split('_').filter(|piece| !piece.is_empty()) {
        let bytes = piece.as_bytes();
        let mut start = 0;
        for at in (1..bytes.len()).filter(|&at| bytes[at].is_ascii_uppercase()) {
            let opens_word = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase) && &piece[at + 1..] != "s";
            if bytes[at - 1].is_ascii_lowercase() || (bytes[at - 1].is_ascii_uppercase() && opens_word) {
                parts.push(&piece[std::mem::replace(&mut start, at)..at]);
            }
        }
        parts.push(&piece[start..]);
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(sentence: &str, kind: Kind) -> Vec<String> {
        words(sentence).into_iter().filter(|word| word.kind == kind).map(|word| word.key).collect()
    }

    #[test]
    fn a_number_has_one_key_however_it_is_written() {
        assert_eq!(keys("_5_ or _six_, but _one_", Kind::Number), ["5", "6"]);
        let sentence = "twenty-five, 1,500, 1.5k, 2.50 million, 3rd, 30ms, v1.2.3, 2024-03-05, see [7]";
        assert_eq!(
            keys(sentence, Kind::Number),
            ["25", "1500", "1500", "2500000", "3", "30", "1.2.3", "2024", "3", "5"]
        );
    }

    #[test]
    fn names_are_told_by_capitals_shape_and_backticks() {
        let sentence = "Workers in Oslo call `flush` and parse_HTTPHeader, see [it](https://Example.org).";
        assert_eq!(keys(sentence, Kind::Name), ["oslo", "flush", "parsehttphead"]);
        assert_eq!(keys(sentence, Kind::Part), ["pars", "http", "header"]);
    }

    proptest::proptest! {
        #[test]
        fn every_word_is_a_piece_of_its_sentence(sentence in "(one|ten|[a-cvVé完İ_'’0-9 .,:`%\\[\\]()-]){0,40}") {
            assert!(words(&sentence).iter().all(|word| sentence.contains(word.written)));
        }
    }
}
