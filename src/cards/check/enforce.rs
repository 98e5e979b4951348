//! The checks that a card declares: `forbid`, `keep` and `require_change`.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Report;
use super::expression::Expression;
use crate::cards::card::{Card, Check, unquoted};
use crate::cards::formats::{INVALID, is_card, locate};
use crate::cards::load::Cards;
use crate::cards::touched::Touched;
use crate::decide::{Excuse, excused};
use crate::git::{Change, File, FileChange, Kind, TextDiff, Unreadable, Version};
use crate::model::finding::{Finding, Severity};
use crate::model::rule::Rule;
use crate::text::glob::Globs;
use crate::text::{Span, clipped, quoted};

pub const FORBIDDEN: Rule = Rule {
    id: "card-forbid",
    severity: Severity::Error,
    summary: "An added line matches a card's `forbid` expression. In a file that is only moved into the card's scope, \
              it is a warning.",
    before: "let total: f64 = 12.5;",
    after: "let total_cents: i64 = 1250;",
};

pub const NOT_KEPT: Rule = Rule {
    id: "card-keep",
    severity: Severity::Error,
    summary: "The change takes the last occurrence of a card's `keep` text out of its scope. \
              The position is the one that the text had before the change.",
    before: "refund(amount)",
    after: "refund(amount.min(MAX_REFUND_CENTS))",
};

pub const CHANGE_REQUIRED: Rule = Rule {
    id: "card-require-change",
    severity: Severity::Error,
    summary: "The change touches a card's scope but none of its `require_change` paths. \
              It is a warning with `--staged` and `--worktree`, which cannot see the rest of the branch.",
    before: "git add src/billing/pay.rs",
    after: "git add src/billing/pay.rs tests/billing/pay.rs",
};

/// How much of a card a finding quotes.
const MAX_QUOTE_BYTES: usize = 600;

pub fn run(policy: &Cards, head: &Cards, change: &Change, whole_branch: bool) -> Report {
    // A card spells out what it forbids and keeps, so cards are not checked themselves.
    let files = change.own_files().filter(|file| !file.versions().all(|version| is_card(&version.path)));
    let files: Vec<_> = files.map(|file| Changed { file, diff: OnceCell::new() }).collect();
    let sides = files.iter().flat_map(|changed| changed.file.versions().map(move |side| (side.path.as_str(), changed)));
    let rewritten = head.all().iter().filter(|card| card.is_in_force() && change.file(&card.path).is_some());
    let rewritten = rewritten.map(|card| (card.id.as_str(), card)).collect();
    let checker = Checker { change, files: sides.collect(), rewritten, unread: RefCell::default() };
    let hidden: BTreeSet<&str> = policy.confidential_paths().chain(head.confidential_paths()).collect();
    let mut expressions = FxHashMap::default();

    let (mut findings, mut checked) = (Vec::new(), 0);
    let checking = policy.all().iter().filter(|card| card.is_in_force() && !card.checks.is_empty());
    for card in checking.filter(|card| checker.files.in_scope(&card.scope).next().is_some()) {
        checked += 1;
        for check in &card.checks {
            let found = match check {
                Check::Forbid(written) => {
                    let expression = expressions.entry(written).or_insert_with(|| Expression::new(written));
                    let mut found = checker.forbid(card, expression);
                    found.extend(expression.has_failed().then(|| too_large_to_compile(policy, card, written)));
                    found
                }
                Check::Keep(kept) => Vec::from_iter(checker.keep(card, kept)),
                Check::RequireChange(globs) => Vec::from_iter(checker.require_change(card, globs, whole_branch)),
            };
            findings.extend(found.into_iter().map(|finding| cite(card, check, finding, &hidden)));
        }
    }
    // An expression is compiled only where it may match, which would leave this fault to some later change.
    for card in checker.rewritten.values() {
        for check in &card.checks {
            if let Check::Forbid(written) = check
                && regex::Regex::new(written).is_err()
            {
                findings.push(cite(card, check, too_large_to_compile(head, card, written), &hidden));
            }
        }
    }
    Report { findings, notices: checker.unread.into_inner().into_iter().collect(), checked }
}

/// The syntax was checked when the card was read, so only the size can be at fault.
pub fn too_large_to_compile(cards: &Cards, card: &Card, expression: &str) -> Finding {
    let text = cards.text_of(card);
    text.finding(
        &INVALID,
        locate(&text.body, "forbid", expression),
        "the expression in `forbid` is too large to compile",
    )
}

/// Adds the card's words to a finding, unless it is confidential.
fn cite(card: &Card, check: &Check, finding: Finding, hidden: &BTreeSet<&str>) -> Finding {
    let finding = Finding { card: Some(card.id.clone()), ..finding };
    if hidden.contains(card.path.as_str()) {
        return unquoted(finding).with_note(format!("the card is confidential; read it in {}", card.path));
    }
    let finding = if hidden.contains(finding.path.as_str()) { unquoted(finding) } else { finding };
    let declared = match check {
        Check::Forbid(expression) => format!("forbid: {expression}"),
        Check::Keep(kept) => format!("keep: {}", kept.trim_end()),
        Check::RequireChange(globs) => format!("require_change: {}", globs.written().join(", ")),
    };
    finding.with_note(format!("{}\n({}, {declared})", clipped(&card.body, MAX_QUOTE_BYTES), card.path))
}

struct Changed<'a> {
    file: &'a FileChange,
    diff: OnceCell<Option<TextDiff>>,
}

struct Checker<'a> {
    change: &'a Change,
    files: Touched<'a, &'a Changed<'a>>,
    /// The cards in force that the change writes, as it leaves them, by id.
    rewritten: FxHashMap<&'a str, &'a Card>,
    unread: RefCell<BTreeSet<String>>,
}

impl Checker<'_> {
    fn in_scope(&self, card: &Card) -> impl Iterator<Item = &Changed<'_>> {
        let mut files: Vec<&Changed> = self.files.in_scope(&card.scope).map(|&(_, changed)| changed).collect();
        files.sort_by_key(|changed| changed.file.path());
        files.dedup_by_key(|changed| changed.file.path());
        files.into_iter()
    }

    /// A range is judged by its base's cards, whose scope the range may have moved along with the files.
    fn ends_in_scope(&self, card: &Card, file: &FileChange) -> bool {
        covers(card, &file.new) || self.rewritten.get(card.id.as_str()).is_some_and(|later| covers(later, &file.new))
    }

    fn forbid(&self, card: &Card, expression: &Expression) -> Vec<Finding> {
        let mut findings = Vec::new();
        for changed in self.in_scope(card).filter(|changed| self.ends_in_scope(card, changed.file)) {
            let Some(diff) = self.diff(changed) else { continue };
            let Some(expression) = expression.for_text(&diff.new.body) else { continue };
            let offence = |line: Span, aside: &str| {
                let found = expression.find(&diff.new.body[line.clone()])?;
                let message = format!("the card `{}` forbids {}{aside}", card.id, quoted(found.as_str()));
                Some(diff.new.finding(&FORBIDDEN, line.start + found.start()..line.start + found.end(), message))
            };
            let written = self.written_lines(changed.file, diff);
            findings.extend(written.iter().filter_map(|line| offence(line.clone(), "")));
            if changed.file.old.is_some() && !covers(card, &changed.file.old) {
                let lines = (1..=diff.new.body.lines().count()).map(|line| diff.new.line_span(line));
                let carried = lines.filter(|line| !holds(&written, line));
                let carried = carried.filter_map(|line| offence(line, ", which this change moves into its scope"));
                findings.extend(carried.map(|finding| excused(finding, Some(Excuse::Inherited))));
            }
        }
        findings
    }

    /// The added lines, less those that were only moved or indented, and those that a merge brings in.
    fn written_lines(&self, file: &FileChange, diff: &TextDiff) -> Vec<Span> {
        let mut lines = new_lines(diff);
        for other in self.against_others(file) {
            let also_new = new_lines(&other);
            lines.retain(|line| holds(&also_new, line));
        }
        lines
    }

    /// The same file's diff against each side that is merged in.
    fn against_others(&self, file: &FileChange) -> impl Iterator<Item = TextDiff> {
        self.change.merged.iter().filter_map(|other| other.file(file.path())?.diff(&self.change.head.repo).ok())
    }

    fn keep(&self, card: &Card, kept: &str) -> Option<Finding> {
        let kept = kept.trim_end_matches('\n');
        let spellings = [kept.to_owned(), kept.replace('\n', "\r\n")];
        let find = |text: &str| spellings.iter().find_map(|kept| text.find(kept).map(|at| at..at + kept.len()));
        let mut lost = None;
        for changed in self.in_scope(card) {
            let Some(diff) = self.diff(changed) else { continue };
            if self.ends_in_scope(card, changed.file) && find(&diff.new.body).is_some() {
                return None;
            }
            // What one of the other sides lacked already was taken out there.
            let others_had_it = || self.against_others(changed.file).all(|other| find(&other.old.body).is_some());
            if lost.is_none() && covers(card, &changed.file.old) && others_had_it() {
                lost = find(&diff.old.body).map(|span| (&diff.old, span));
            }
        }
        let (old, span) = lost?;
        let head = &self.change.head;
        let scope: Vec<File> = card
            .scope
            .folders()
            .flat_map(|folder| head.under(folder))
            .filter(|file| card.scope.covers(file.path) && !is_card(file.path))
            .collect();
        head.repo.fetch_absent(scope.iter().filter(|file| file.kind == Kind::File).map(|file| file.id));
        let is_elsewhere = scope.into_iter().any(|file| self.read(file).is_some_and(|text| find(&text).is_some()));
        let message = format!(
            "the card `{}` requires {}, which this change takes out of its scope",
            card.id,
            quoted(&old.body[span.clone()])
        );
        (!is_elsewhere).then(|| old.finding(&NOT_KEPT, span, message))
    }

    fn require_change(&self, card: &Card, globs: &Globs, whole_branch: bool) -> Option<Finding> {
        if self.change.files.iter().flat_map(FileChange::versions).any(|version| globs.matches(&version.path)) {
            return None;
        }
        // To resolve a conflict is not to change the file.
        let is_merged_in = |file: &FileChange| {
            let commits = self.change.merged.iter().filter(|other| other.base_commit != self.change.base_commit);
            commits.filter_map(|other| other.file(file.path())).any(|theirs| theirs.old != file.old)
        };
        let changed = self.in_scope(card).find(|changed| !is_merged_in(changed.file))?;
        let message =
            format!("the card `{}` requires other files to change along with `{}`", card.id, changed.file.path());
        let finding = match self.diff(changed).and_then(|diff| Some((diff, diff.added_lines().next()?))) {
            Some((diff, line)) => diff.new.finding(&CHANGE_REQUIRED, line.start..line.start, message),
            None => Finding::new(&CHANGE_REQUIRED, changed.file.path(), message),
        };
        Some(excused(finding, (!whole_branch).then_some(Excuse::Unproven)))
    }

    /// Each side is named by its path.
    fn diff<'c>(&self, changed: &'c Changed) -> Option<&'c TextDiff> {
        let FileChange { old, new } = changed.file;
        let text = |side: &Option<Version>| side.as_ref().map_or(Some(String::new()), |side| self.read(side.file()));
        let name = |side: &Option<Version>| side.as_ref().map(|side| side.path.clone()).unwrap_or_default();
        let compute = || {
            let mut diff = TextDiff::new(text(old)?, text(new)?);
            (diff.old.name, diff.new.name) = (name(old), name(new));
            Some(diff)
        };
        changed.diff.get_or_init(compute).as_ref()
    }

    /// What is not text is empty, so that the other side of its change is still checked.
    fn read(&self, file: File) -> Option<String> {
        match (file.kind == Kind::File).then(|| self.change.head.repo.text(file.id)) {
            Some(Ok(text)) => Some(text),
            None | Some(Err(Unreadable::Binary)) => Some(String::new()),
            Some(Err(cause)) => {
                self.unread.borrow_mut().insert(format!("the cards' checks could not read {}: {cause}", file.path));
                None
            }
        }
    }
}

fn covers(card: &Card, side: &Option<Version>) -> bool {
    side.as_ref().is_some_and(|version| card.scope.covers(&version.path))
}

fn holds(sorted_lines: &[Span], line: &Span) -> bool {
    sorted_lines.binary_search_by_key(&line.start, |span| span.start).is_ok()
}

/// The added lines that no removed line accounts for.
fn new_lines(diff: &TextDiff) -> Vec<Span> {
    let mut removed: FxHashMap<&str, usize> = FxHashMap::default();
    diff.removed_lines().for_each(|line| *removed.entry(diff.old.body[line].trim_start()).or_default() += 1);
    let mut is_accounted_for = |line: &Span| {
        let left = removed.get_mut(diff.new.body[line.clone()].trim_start()).filter(|left| **left > 0);
        left.map(|left| *left -= 1).is_some()
    };
    diff.added_lines().filter(|line| !is_accounted_for(line)).collect()
}
