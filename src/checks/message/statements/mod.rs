//! What a commit message or a pull request's description says about its change.

mod grammar;
mod labels;
mod lines;
mod passages;
mod stock;
mod subject;
mod trailers;
mod vocabulary;
mod words;

pub use stock::{Said, Stock, Writing};
pub use subject::{Shape, Subject};
pub use trailers::trailers;

use self::passages::{Form, Passage};
use self::vocabulary::Section;
use crate::text::word::is_among;
use crate::text::{Span, Text, span_in, start_of_line};

/// A paragraph of more bytes than this is pasted data.
pub const LONGEST_PASSAGE: usize = 8000;

/// One thing that a message says of one file or name.
#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub action: Action,
    pub subject: Subject,
    pub force: Force,
    /// A title is about the change itself, while a body also tells of its background.
    pub in_title: bool,
    pub wording: Wording,
}

/// What in the message makes the statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wording {
    /// A verb, or a heading such as "Files changed".
    Plain,
    /// "New `format_version()` helper"
    New,
    /// A ticked box, or an entry in a list of changes.
    Listed,
    /// "fix(gateway.ts): …"
    Scope,
}

/// Whose words a message is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Voice {
    /// A commit's or a pull request's, which are about the change in any tense.
    Description,
    /// An agent's to its user. It also advises, plans and explains, so only the past tense tells what it did.
    Reply,
}

/// One sentence of the author's, with what can be checked of it.
#[derive(Default)]
pub struct Sentence {
    pub span: Span,
    pub statements: Vec<Statement>,
    pub stock: Vec<Stock>,
}

/// A message, read.
#[derive(Default)]
pub struct Reading {
    pub sentences: Vec<Sentence>,
    /// The commands in its fenced notes on testing, which are no sentences.
    pub commands: Vec<Stock>,
    /// The passages that tell of the change itself, and not of a step that a later one may have undone.
    pub prose: Vec<Span>,
    /// Those that are not read, for their length.
    pub too_long: Vec<Span>,
}

/// How surely the words mean what the statement says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Force {
    /// Negated, supposed, or said of another time. It is never a fault.
    Aside,
    /// Open to another reading, so at most a warning.
    Loose,
    Firm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Add,
    Remove,
    Edit,
    /// Where something was mended: "fix the crash in `a.rs`".
    Locate,
    /// Used or handled, which other people's things can be too.
    Affect,
    /// Nothing is said but that it exists.
    Cite,
}

impl Reading {
    /// `comment` starts the lines that git is yet to strip, if any.
    pub fn of(message: &Text, comment: Option<&str>, voice: Voice) -> Self {
        let (body, mut reading) = (&message.body, Self::default());
        let passages = passages::of(body, comment);
        let title = passages.first().map_or("", |first| &body[first.span.clone()]);
        let is_about_others =
            voice == Voice::Description && (is_about_other_commits(title) || is_from_dependency_bot(body));
        for passage in &passages {
            let is_read = !is_about_others && passage.section != Section::Elsewhere;
            match passage.form {
                Form::Commands if is_read && passage.span.len() <= LONGEST_PASSAGE => {
                    reading.commands.extend(stock::of_fence(body, passage));
                }
                Form::Commands => {}
                _ if passage.span.len() > LONGEST_PASSAGE => {
                    reading.too_long.extend(is_read.then(|| passage.span.clone()));
                    reading.sentences.push(Sentence { span: passage.span.clone(), ..Sentence::default() });
                }
                _ => reading.add(body, passage, is_read.then_some(voice)),
            }
        }
        reading
    }

    /// Without a voice, its sentences are only counted.
    fn add(&mut self, body: &str, passage: &Passage, voice: Option<Voice>) {
        let sentences = words::sentences(body, passage.span.clone());
        for (position, words) in sentences.iter().enumerate() {
            let earlier = position.checked_sub(1).map(|before| &sentences[before]);
            let read = |voice| (grammar::statements(words, earlier, passage, voice), stock::of(words, passage, voice));
            let (statements, stock) = voice.map(read).unwrap_or_default();
            self.sentences.push(Sentence { span: words.span(0, words.tokens.len() - 1), statements, stock });
        }
        let is_prose = voice.is_some() && !passage.is_step && passage.form != Form::Ticked;
        self.prose.extend(is_prose.then(|| passage.span.clone()));
    }

    /// With nothing but where its sentences are.
    pub fn unread(self) -> Self {
        let bare = |sentence: Sentence| Sentence { span: sentence.span, ..Sentence::default() };
        Self { sentences: self.sentences.into_iter().map(bare).collect(), ..Self::default() }
    }

    /// Of a reply that turns to other work, as in "The last commit:", only what is then said in the first person is kept.
    pub fn without_reports(mut self, body: &str) -> Self {
        const TOPICS: &str = "commit commits history pr pull branch review plan proposal changelog draft diff release";
        let words = |span: Span| body[span].split(|c: char| !c.is_alphanumeric());
        let topic =
            words(0..body.len()).find(|word| is_among(word, TOPICS)).map_or(body.len(), |it| span_in(body, it).start);
        for sentence in &mut self.sentences {
            let is_of_a_commit = words(sentence.span.clone()).any(words::is_pointer);
            if (topic < sentence.span.end || is_of_a_commit) && !words(sentence.span.clone()).any(|word| word == "I") {
                *sentence = Sentence { span: sentence.span.clone(), ..Sentence::default() };
            }
        }
        self
    }

    pub fn statements(&self) -> impl Iterator<Item = &Statement> + Clone {
        self.sentences.iter().flat_map(|sentence| &sentence.statements)
    }

    /// Whether it is worth the making of a diff.
    pub fn says_anything(&self) -> bool {
        let says = |sentence: &Sentence| !sentence.statements.is_empty() || !sentence.stock.is_empty();
        self.sentences.iter().any(says) || !self.commands.is_empty() || !self.too_long.is_empty()
    }
}

/// The message with only its author's own lines and fences, and blanks in place of the rest.
pub fn own_text(message: &Text, comment: Option<&str>) -> Text {
    let body = &message.body;
    let (mut own, mut end) = (String::new(), 0);
    let is_comment = |line: &str| comment.is_some_and(|prefix| line.starts_with(prefix) && !line.starts_with("##"));
    for line in lines::lines(body) {
        // A fence keeps the lines that open and close it.
        let span = match line.is_fence {
            true => {
                let start = start_of_line(body, body[..line.span.start].trim_end().len());
                start..line.span.end + body[line.span.end..].find('\n').unwrap_or(body.len() - line.span.end)
            }
            false if is_comment(&body[line.span.clone()]) => continue,
            false => line.span,
        };
        own.extend(body[end..span.start].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        own += &body[span.clone()];
        end = span.end;
    }
    Text::new(&message.name, own)
}

/// The first line that git would keep.
pub fn title<'a>(body: &'a str, comment: Option<&str>) -> Option<&'a str> {
    passages::of(body, comment).first().map(|first| &body[first.span.clone()])
}

/// Merges, reverts and fixups repeat the words of commits whose changes are not theirs.
fn is_about_other_commits(title: &str) -> bool {
    const OPENINGS: [&str; 12] = [
        "merge branch",
        "merge pull request",
        "merge remote-tracking",
        "merge tag",
        "merge commit",
        "merged pr",
        "revert",
        "reapply",
        "fixup!",
        "squash!",
        "amend!",
        "squashed ",
    ];
    let title = title.to_lowercase();
    OPENINGS.iter().any(|opening| title.starts_with(opening)) || title.contains("revert \"")
}

/// Their messages quote the release notes of other projects.
fn is_from_dependency_bot(body: &str) -> bool {
    const MARKS: [&str; 5] = [
        "updated-dependencies:",
        "Bumps [",
        "@dependabot rebase",
        "This PR contains the following updates",
        "<!--renovate",
    ];
    MARKS.iter().any(|mark| body.contains(mark))
}
