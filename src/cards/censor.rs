//! The lines that confidential cards forbid. Whatever quotes the repository asks here first, since to show such a line
//! is to show what the card is about.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use super::card::Card;
use super::check::{Ban, Check, Finder, Test};
use super::export;
use super::load::Cards;
use crate::git::{Change, Repo, Snapshot};
use crate::index::Memo;
use crate::languages::structure::Source;
use crate::model::finding::Finding;
use crate::model::settings::cards::CardSettings;
use crate::runtime::Screen;
use crate::text::{Span, Text, path, without_lines};

pub const WITHHELD: &str = "this line is not quoted, as a confidential card forbids something on it";

/// It reads nothing until it is asked, which most runs never do.
pub struct Censor {
    subject: Subject,
    settings: CardSettings,
    /// The snapshots whose cards count, the one that is verified first.
    snapshots: OnceLock<Vec<Arc<Snapshot>>>,
    secrets: OnceLock<Arc<Secrets>>,
    /// By path, and by whether the version before the change counts too.
    lines: Memo<(String, bool), BTreeSet<usize>>,
}

struct Secrets {
    /// Each with nothing skipped: a word is as secret in a comment or a test.
    bans: Vec<(Card, Check, Finder)>,
    /// The cards' files, and those to which they were exported while they were public.
    paths: BTreeSet<String>,
}

impl Secrets {
    fn of<'a>(confidential: impl Iterator<Item = &'a Card>) -> Self {
        let (mut bans, mut paths) = (Vec::new(), BTreeSet::new());
        for card in confidential {
            paths.insert(card.path.clone());
            for check in &card.checks {
                if let Test::Forbid(ban) = &check.test {
                    bans.push((card.clone(), check.clone(), Finder::new(&Ban { skip: Vec::new(), ..ban.clone() })));
                }
            }
        }
        Self { bans, paths }
    }

    /// A text that is no file of the repository, such as a message, has no `path` to put it outside a scope.
    fn lines_in(&self, path: Option<&str>, body: &str) -> BTreeSet<usize> {
        let applies = |(card, check, finder): &&(Card, Check, Finder)| {
            path.is_none_or(|path| check.covers(card, path) && finder.reads(path))
        };
        let mut bans = self.bans.iter().filter(applies).peekable();
        let Some(source) = bans.peek().map(|_| Source::new(Text::new(path.unwrap_or_default(), body))) else {
            return BTreeSet::new();
        };
        let found = bans.flat_map(|(.., finder)| finder.find(&source).unwrap_or_default());
        found.flat_map(|it| source.text.lines_of(&it.span)).collect()
    }
}

/// Takes such lines out of other tools' rule files, whose text is handed on.
pub(super) fn withhold_lines(cards: &mut [Card], settings: &CardSettings) {
    let rule_files = Vec::from_iter(cards.iter().filter(|card| !card.is_native()).map(|card| card.path.as_str()));
    let is_near =
        |card: &&Card| card.is_confidential(settings) && rule_files.iter().any(|path| card.scope.covers(path));
    let secrets = Secrets::of(cards.iter().filter(is_near));
    for card in cards.iter_mut().filter(|card| !secrets.bans.is_empty() && !card.is_native()) {
        card.body = without_lines(&card.body, &secrets.lines_in(Some(&card.path), &card.body));
    }
}

pub enum Subject {
    /// With the snapshot whose cards bind, where that is another.
    Change(Arc<Change>, Option<Arc<Snapshot>>),
    Snapshot(Arc<Snapshot>),
    /// A repository as it is now, if there is one.
    Repository(Option<Arc<Repo>>),
}

impl Cards {
    pub fn censor(&self) -> Censor {
        Censor::new(Subject::Snapshot(Arc::clone(&self.snapshot)), &self.settings)
    }
}

impl Censor {
    pub fn new(subject: Subject, settings: &CardSettings) -> Self {
        let (snapshots, secrets, lines) = Default::default();
        Self { subject, settings: settings.clone(), snapshots, secrets, lines }
    }

    /// With the same cards, for a snapshot that has unsaved texts.
    pub fn for_unsaved(&self, snapshot: &Arc<Snapshot>) -> Self {
        let secrets = OnceLock::from(Arc::clone(self.secrets()));
        Self { secrets, ..Self::new(Subject::Snapshot(Arc::clone(snapshot)), &self.settings) }
    }

    fn snapshots(&self) -> &[Arc<Snapshot>] {
        self.snapshots.get_or_init(|| match &self.subject {
            Subject::Change(change, policy) => {
                let other = policy.clone().filter(|policy| !Arc::ptr_eq(policy, &change.head));
                let edits_cards = change.files.iter().flat_map(|file| &file.old).any(|old| super::is_card(&old.path));
                let base = edits_cards.then(|| Arc::clone(change.base()));
                [Some(Arc::clone(&change.head)), other, base].into_iter().flatten().collect()
            }
            Subject::Snapshot(snapshot) => vec![Arc::clone(snapshot)],
            Subject::Repository(repo) => {
                repo.iter().filter_map(|repo| Snapshot::current(repo).ok()).map(Arc::new).collect()
            }
        })
    }

    fn secrets(&self) -> &Arc<Secrets> {
        self.secrets.get_or_init(|| {
            let load = |snapshot: &Arc<Snapshot>| Cards::load_confidential(snapshot, &self.settings);
            let mut loaded: Vec<_> = self.snapshots().iter().map(load).collect();
            // A slip in an edit must not give away what the card forbade a moment ago.
            let broken =
                loaded.first().filter(|cards| cards.broken.iter().any(|it| it.is_confidential(&self.settings)));
            loaded.extend(broken.and_then(Cards::committed).map(load));
            let cards: Vec<_> =
                loaded.iter().flat_map(Cards::all).filter(|card| card.is_confidential(&self.settings)).collect();
            let mut secrets = Secrets::of(cards.iter().copied());
            let copies = loaded.first().into_iter().flat_map(|now| export::copies(now, &cards));
            secrets.paths.extend(copies.map(|file| file.path.to_owned()));
            Arc::new(secrets)
        })
    }

    /// The path of the repository's file that a text of this name is, if it is one.
    fn file(&self, name: &str) -> Option<String> {
        path::join("", name)
            .filter(|path| !name.starts_with('/') && self.snapshots().iter().any(|it| it.get(path).is_some()))
    }

    /// Those of one version of a text, counted from 1.
    pub fn lines_in(&self, name: &str, body: &str) -> BTreeSet<usize> {
        self.secrets().lines_in(self.file(name).as_deref(), body)
    }

    /// Tells which spans of a file's text may be shown.
    pub fn test_for<'a>(&self, text: &'a Text) -> impl Fn(&Span) -> bool + use<'a> {
        let lines = self.lines_in(&text.name, &text.body);
        move |span| lines.range(text.lines_of(span)).next().is_none()
    }

    /// The lines of a file that must not be shown, which for a confidential card is all of them.
    pub fn withheld_in(&self, text: &Text) -> BTreeSet<usize> {
        if self.secrets().paths.contains(&text.name) || super::is_sensitive(text, &self.settings) {
            return (1..=text.line_of(text.body.len())).collect();
        }
        self.lines_in(&text.name, &text.body)
    }

    /// Whether a finding may quote a forbidden line. A card's may be about the file as it was before the change.
    fn is_on_a_line(&self, finding: &Finding) -> bool {
        let is_deleted =
            matches!(&self.subject, Subject::Change(change, _) if change.base().get(&finding.path).is_some());
        let Some(path) = self.file(&finding.path).or(is_deleted.then(|| finding.path.clone())) else {
            return finding.excerpt.iter().chain([&finding.text]).any(|quoted| self.is_forbidden(quoted));
        };
        let of_each_version = || {
            let base = if let Subject::Change(change, _) = &self.subject { Some(change.base()) } else { None };
            let texts = self.snapshots().first().into_iter().chain(base.filter(|_| finding.card.is_some()));
            let texts = texts.filter_map(|snapshot| snapshot.repo.source(snapshot.get(&path)?.id).ok());
            texts.flat_map(|body| self.lines_in(&path, &body)).collect()
        };
        let lines = self.lines.get((path.clone(), finding.card.is_some()), of_each_version);
        lines.range(finding.line as usize..=finding.line.max(finding.end_line) as usize).next().is_some()
    }

    /// Whether words that were taken from some other file hold a forbidden one.
    fn is_forbidden(&self, words: &str) -> bool {
        !self.secrets().lines_in(None, words).is_empty()
    }

    /// A message without the forbidden words that it quotes, other than those of the line that is `shown` with it.
    pub fn message(&self, message: &str, shown: &str) -> String {
        let is_hidden = |at: usize, part: &str| at % 2 == 1 && !shown.contains(part) && self.is_forbidden(part);
        Vec::from_iter(message.split('`').enumerate().map(|(at, part)| if is_hidden(at, part) { "…" } else { part }))
            .join("`")
    }

    /// Keeps each finding's rule, level and place, and a public card's own words.
    pub fn apply(&self, findings: &mut [Finding]) {
        if findings.is_empty() || self.secrets().paths.is_empty() {
            return;
        }
        for finding in findings {
            let quotes_its_line = finding.excerpt.is_some() || !finding.text.is_empty() && finding.text != finding.path;
            // A tool may quote the line in its message alone.
            let may_quote = quotes_its_line || finding.card.is_none() && self.is_forbidden(&finding.message);
            if quotes_its_line && finding.card.is_none() && self.secrets().paths.contains(&finding.path) {
                conceal(finding);
            } else if may_quote && self.is_on_a_line(finding) {
                self.withhold_line(finding);
            } else {
                self.withhold_words(finding);
            }
        }
    }

    fn withhold_line(&self, finding: &mut Finding) {
        let (card, note) = (finding.card.clone(), finding.note.take());
        let objection = card.as_ref().map(|card| format!("the card `{card}` objects; "));
        finding.conceal(objection.unwrap_or_default() + WITHHELD);
        finding.note = note.filter(|note| card.is_some() && !self.is_forbidden(note));
    }

    /// For those that a finding takes from another file, such as a name that it suggests.
    fn withhold_words(&self, finding: &mut Finding) {
        let Finding { path, text, excerpt, card, .. } = &*finding;
        let shown = [Some(path), Some(text), excerpt.as_ref(), card.as_ref()].into_iter().flatten();
        finding.message = self.message(&finding.message, &Vec::from_iter(shown.map(String::as_str)).join("\n"));
        if finding.suggestion.take_if(|suggestion| self.is_forbidden(suggestion)).is_some() {
            (finding.cause, finding.fixable) = (None, false);
        }
        finding.note.take_if(|note| finding.card.is_none() && self.is_forbidden(note));
    }
}

impl Screen for Censor {
    fn screen(&self, findings: &mut [Finding]) {
        self.apply(findings);
    }
}

/// For a finding about the text of a confidential card.
pub fn conceal(finding: &mut Finding) {
    finding.conceal("something in this confidential card does not hold, and is not quoted");
}
