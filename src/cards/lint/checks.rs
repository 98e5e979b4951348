//! Checks that cannot work: a pattern that does not parse or never matches, or an example that belies it.

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::history::History;
use crate::cards::card::Card;
use crate::cards::check::{Ban, Check, Finder, Pattern, Test, watch, why_never_matched};
use crate::cards::formats::INVALID;
use crate::cards::load::Cards;
use crate::decide::{Excuse, excused};
use crate::languages::Language;
use crate::languages::structure::{CodeRule, Fault, Source};
use crate::model::finding::{Finding, Severity};
use crate::model::rule::Rule;
use crate::text::glob::Glob;
use crate::text::{Text, path, quoted};

pub const FAILED_EXAMPLE: Rule = Rule {
    id: "card-example",
    severity: Severity::Error,
    summary: "A check passes one of its `bad` examples, or fails one of its `good` ones.",
    before: "forbid: 'f64'",
    after: "forbid: 'f(32|64)'",
};

pub struct Checks<'a> {
    cards: &'a Cards,
    pub(super) history: History<'a>,
    /// The expressions that are known to be sound, since many cards may share one.
    sound: FxHashSet<&'a str>,
}

/// One check, and the file that it is written in.
struct Linted<'a> {
    card: &'a Card,
    check: &'a Check,
    cards: &'a Cards,
}

impl<'a> Checks<'a> {
    pub fn of(cards: &'a Cards) -> Self {
        Self { cards, history: History::new(&cards.snapshot), sound: FxHashSet::default() }
    }

    pub fn faults(&mut self, card: &'a Card, check: &'a Check) -> Vec<Finding> {
        let (cards, linted) = (self.cards, Linted { card, check, cards: self.cards });
        let faults = match &check.test {
            Test::Forbid(ban @ Ban { pattern: Pattern::Text(expression), .. }) => self
                .expression(&linted, expression)
                .map_or_else(|| linted.expression_examples(ban), |fault| vec![fault]),
            Test::Forbid(ban @ Ban { pattern: Pattern::Code(rule), .. }) => linted.rule(ban, rule),
            Test::ForbidPath(paths) => paths.plain().filter_map(|glob| linted.path(glob)).collect(),
            Test::RequireChange { when, .. } => when.iter().filter_map(|when| self.expression(&linted, when)).collect(),
            Test::Watch(watched) => {
                let moved = |path: &str| self.history.departure(&|other| other == path)?.to;
                Vec::from_iter(watch::dead(cards, card, check, watched, moved))
            }
            Test::Keep(_) => Vec::new(),
        };
        faults.into_iter().map(|fault| card.own(fault, &cards.settings)).collect()
    }

    fn expression(&mut self, linted: &Linted, expression: &'a str) -> Option<Finding> {
        if self.sound.contains(expression) {
            return None;
        }
        let never = why_never_matched(expression).map(|why| format!("the expression can never match: {why}"));
        let compiled = Regex::new(expression);
        if let Some(fault) = never.or_else(|| compiled.is_err().then(|| TOO_LARGE.to_owned())) {
            return Some(linted.finding(&INVALID, expression, fault));
        }
        if compiled.is_ok_and(|it| it.find("\u{1}").is_some_and(|found| found.is_empty()) && it.is_match("")) {
            let fault = "the expression matches every line, as all of it is optional".to_owned();
            return Some(excused(linted.finding(&INVALID, expression, fault), Some(Excuse::Advisory)));
        }
        self.sound.insert(expression);
        None
    }
}

/// The syntax was checked when the card was read, so only the size can be at fault.
const TOO_LARGE: &str = "the expression is too large to compile";

const NO_FILE: &str = "`forbid_code` reads no file in the card's scope";

pub fn too_large_to_compile(cards: &Cards, card: &Card, check: &Check) -> Finding {
    Linted { card, check, cards }.finding(&INVALID, &check.value(), TOO_LARGE.to_owned())
}

impl Linted<'_> {
    /// Points at `value`. The message must not quote it, since the card may be confidential.
    fn finding(&self, rule: &Rule, value: &str, message: String) -> Finding {
        self.check.finding(self.cards, self.card, rule, value.trim().lines().next().unwrap_or_default(), message)
    }

    /// Those of the files that the check reads, the commonest first.
    fn languages(&self, finder: &Finder) -> Vec<&'static Language> {
        let files = self.card.scope.folders().flat_map(|folder| self.cards.snapshot.under(folder));
        let read = files.map(|file| file.path).filter(|path| self.check.covers(self.card, path) && finder.reads(path));
        let mut counted = FxHashMap::default();
        read.filter_map(Language::of_path).for_each(|it| counted.entry(it.name).or_insert((0, it)).0 += 1);
        let mut counted: Vec<(usize, &Language)> = counted.into_values().collect();
        counted.sort_by_key(|&(files, language)| (!language.is_parsed(), std::cmp::Reverse(files), language.name));
        counted.into_iter().map(|(_, language)| language).collect()
    }

    fn rule(&self, ban: &Ban, rule: &CodeRule) -> Vec<Finding> {
        let finder = Finder::new(ban);
        let mut languages = self.languages(&finder);
        languages.retain(|language| language.is_parsed());
        // A scope that is empty has a finding of its own.
        let is_idle = languages.is_empty() && self.cards.snapshot.files().any(|file| self.card.scope.covers(file.path));
        let idle = is_idle.then(|| match rule.language().is_some() || self.check.files.is_some() {
            true => excused(self.finding(&INVALID, "", NO_FILE.to_owned()), Some(Excuse::Advisory)),
            false => self.finding(&INVALID, "", format!("{NO_FILE}, as none is in a language with a grammar")),
        });
        languages.extend(rule.language().filter(|_| languages.is_empty()));
        idle.into_iter().chain(self.rule_in(&languages, ban, rule, &finder)).collect()
    }

    fn rule_in(&self, languages: &[&'static Language], ban: &Ban, rule: &CodeRule, finder: &Finder) -> Vec<Finding> {
        let (valid, invalid): (Vec<_>, Vec<_>) = languages.iter().partition(|it| finder.matcher(rule, it).is_ok());
        let Some(&first) = invalid.first() else {
            return self.examples(ban, finder, valid.into_iter().map(Some));
        };
        let names = Vec::from_iter(invalid.iter().map(|language| language.name)).join(" or ");
        let matcher = finder.matcher(rule, first);
        let (value, what, advice) = match &*matcher {
            _ if !valid.is_empty() => {
                ("", "pattern", "such files are not checked; narrow the scope, or give a whole rule its `language`")
            }
            Err(Fault::Pattern(pattern)) => (
                pattern.as_str(),
                "pattern",
                "a pattern is one whole piece of code; for a part of one, give `context` and `selector`",
            ),
            Err(Fault::Other(cause)) => ("", "rule", cause.as_str()),
            Ok(_) => return Vec::new(),
        };
        let fault = self.finding(&INVALID, value, format!("the {what} is not valid {names}")).with_note(advice);
        if valid.is_empty() {
            return vec![fault];
        }
        [vec![excused(fault, Some(Excuse::Advisory))], self.examples(ban, finder, valid.into_iter().map(Some))].concat()
    }

    fn expression_examples(&self, ban: &Ban) -> Vec<Finding> {
        if ban.bad.is_empty() && ban.good.is_empty() {
            return Vec::new();
        }
        let finder = Finder::new(ban);
        let languages = self.languages(&finder);
        let plain = languages.is_empty().then_some(None);
        self.examples(ban, &finder, languages.into_iter().map(Some).chain(plain))
    }

    /// Those that fail in the language in which the fewest do, since an example does not say which it is in.
    fn examples(
        &self,
        ban: &Ban,
        finder: &Finder,
        languages: impl Iterator<Item = Option<&'static Language>>,
    ) -> Vec<Finding> {
        let all = ban.bad.iter().map(|bad| (bad, true)).chain(ban.good.iter().map(|good| (good, false)));
        let failing = |language| {
            let matches = |example| {
                finder.find(&Source::written_in(language, Text::new("", example))).is_ok_and(|it| !it.is_empty())
            };
            Vec::from_iter(all.clone().filter(|&(example, is_bad)| matches(example) != is_bad))
        };
        let fault = |(example, is_bad): (&String, bool)| {
            let message =
                if is_bad { "the check lets a `bad` example pass" } else { "the check refuses a `good` example" };
            let finding = self.finding(&FAILED_EXAMPLE, example, message.to_owned());
            if finding.text == example.trim() {
                finding
            } else {
                finding.with_note(format!("the example is {}", quoted(example)))
            }
        };
        languages.map(failing).min_by_key(Vec::len).into_iter().flatten().map(fault).collect()
    }

    /// A glob of `forbid_path` is from the root, and counts only in the scope.
    fn path(&self, glob: &Glob) -> Option<Finding> {
        let reaches_below =
            glob.written.contains('/') || glob.written.contains("**") || !glob.written.contains(['*', '?']);
        let meets = |folder: &str| {
            path::is_within(glob.folder(), folder)
                || glob.matches(&format!("{folder}/a"))
                || reaches_below && path::is_within(folder, glob.folder()) && glob.written.contains(['*', '{'])
        };
        let message = "the glob starts at the root, and can match no file in the card's scope".to_owned();
        let anywhere = (!glob.written.contains('/')).then(|| format!("**/{}", glob.written));
        (!self.card.scope.folders().any(meets))
            .then(|| self.finding(&INVALID, &glob.written, message).with_suggestion(anywhere))
    }
}
