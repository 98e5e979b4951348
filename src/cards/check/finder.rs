//! The matches of `forbid` or `forbid_code` in one text.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::expression::Expression;
use super::kinds::{Ban, Pattern};
use crate::git::Snapshot;
use crate::index::Memo;
use crate::index::classify::{Area, Content, is_vendored};
use crate::languages::Language;
use crate::languages::structure::{CodeRule, Fault, Match, Matcher, Part, Source};
use crate::text::word::identifiers;
use crate::text::{Span, Text, path};

/// It compiles what a text needs, when one does.
pub struct Finder {
    ban: Ban,
    expression: Option<Expression>,
    matchers: Memo<&'static str, Result<Matcher, Fault>>,
    spelt: OnceLock<FxHashSet<String>>,
}

impl Finder {
    pub fn new(ban: &Ban) -> Self {
        let expression = if let Pattern::Text(written) = &ban.pattern { Some(Expression::new(written)) } else { None };
        Self { ban: ban.clone(), expression, matchers: Memo::default(), spelt: OnceLock::new() }
    }

    fn rule(&self) -> Option<&CodeRule> {
        if let Pattern::Code(rule) = &self.ban.pattern { Some(rule) } else { None }
    }

    /// Whether it has anything to say of a file, by its path.
    pub fn reads(&self, path: &str) -> bool {
        let is_test = || Area::of(path) >= Area::Tests && !is_vendored(path);
        let may_be_code = |rule: &CodeRule| rule.language().is_none() && matches!(Content::of(path), Content::Other);
        let is_about = |rule: &CodeRule| rule.is_about(path) || rule.has_words() && may_be_code(rule);
        self.rule().is_none_or(is_about) && !(self.ban.skip.contains(&Part::Tests) && is_test())
    }

    /// Whether it skips tests, and this is a file of Rust that only a test build takes in.
    pub fn skips_module(&self, snapshot: &Snapshot, file: &str) -> bool {
        let is_test_module = |module: &str| {
            let folder = path::parent(module);
            let parents = [
                format!("{folder}.rs"),
                format!("{folder}/mod.rs"),
                format!("{folder}/lib.rs"),
                format!("{folder}/main.rs"),
            ];
            let mut parents =
                parents.iter().filter_map(|parent| snapshot.text(snapshot.get(parent.trim_start_matches('/'))?).ok());
            parents.any(|parent| Source::new(parent).declares_test_module(path::file_name(module)))
        };
        let module = file.strip_suffix(".rs").filter(|_| self.ban.skip.contains(&Part::Tests));
        module.is_some_and(|module| path::with_ancestors(module).filter(|it| !it.is_empty()).any(is_test_module))
    }

    /// In order, less those that it skips. The error says why the text cannot be checked.
    pub fn find(&self, source: &Source) -> Result<Vec<Match>, String> {
        let mut found = match self.rule() {
            Some(rule) if source.text.body.is_empty() || !rule.may_match(&source.text.body) => Vec::new(),
            Some(rule) => {
                let language = source.language.filter(|it| it.is_parsed()).ok_or("its language has no grammar here")?;
                let matcher = self.matcher(rule, language);
                let Ok(matcher) = &*matcher else { return Err(format!("the pattern is not valid {}", language.name)) };
                matcher.find(source).ok_or("it is too deeply nested, or too slow to parse")?
            }
            None => self.find_in_lines(&source.text),
        };
        found.retain(|found| !self.ban.skip.iter().any(|&part| source.is_in(part, &found.span)));
        Ok(found)
    }

    fn find_in_lines(&self, text: &Text) -> Vec<Match> {
        let Some(expression) = self.expression.as_ref().and_then(|it| it.for_text(&text.body)) else {
            return Vec::new();
        };
        let lines = (1..=text.body.lines().count()).map(|line| text.line_span(line));
        let in_line = |line: Span| {
            let found = expression.find_iter(&text.body[line.clone()]);
            found.map(move |it| Match {
                span: line.start + it.start()..line.start + it.end(),
                message: None,
                fix: None,
            })
        };
        lines.flat_map(in_line).collect()
    }

    /// The syntax errors that may hide a match, beside those that were `found`.
    pub fn blind_spots<'s>(&self, source: &'s Source, found: &[Match]) -> Vec<&'s Span> {
        let text = &source.text;
        let Some(rule) = self.rule().filter(|rule| rule.may_match(&text.body)) else { return Vec::new() };
        let may_hide = |error: &&Span| {
            let lines = text.line_span(text.line_of(error.start)).start..text.line_span(text.line_of(error.end)).end;
            let is_found = found.iter().any(|it| it.span.start < lines.end && lines.start < it.span.end);
            !is_found && rule.may_match(&text.body[lines])
        };
        source.syntax_errors().iter().filter(may_hide).collect()
    }

    pub fn syntax_error(source: &Source, error: &Span) -> String {
        format!("its grammar cannot read line {}", source.text.line_of(error.start))
    }

    /// Matches with the same place make one finding: those of an expression on one line, or code that starts together.
    pub fn place_of(&self, source: &Source, found: &Match) -> usize {
        if self.is_structural() { found.span.start } else { source.text.line_of(found.span.start) }
    }

    /// Whether it is an expression that was needed, and is too large to compile.
    pub fn has_failed(&self) -> bool {
        self.expression.as_ref().is_some_and(Expression::has_failed)
    }

    pub fn is_structural(&self) -> bool {
        self.expression.is_none()
    }

    pub fn matcher(&self, rule: &CodeRule, language: &'static Language) -> Arc<Result<Matcher, Fault>> {
        let is_proven = |matcher: &Matcher| {
            let mut examples = self.ban.bad.iter().map(|bad| Source::written_in(Some(language), Text::new("", bad)));
            examples.any(|example| matcher.find(&example).is_some_and(|found| !found.is_empty()))
        };
        self.matchers.get(language.name, || rule.compile(language, is_proven))
    }

    /// Whether the pattern itself has this word, as opposed to matching it by a wildcard.
    pub fn spells(&self, word: &str) -> bool {
        let words = || {
            let texts = match &self.ban.pattern {
                Pattern::Text(expression) => vec![expression.clone()],
                Pattern::Code(rule) => rule.texts(),
            };
            // What follows `\` or `$` is a class or a variable.
            let plain = |text: &String| text.replace("\\b", " ").replace('\\', "\\_").replace('$', "$_");
            texts.iter().map(plain).flat_map(|text| Vec::from_iter(identifiers(&text).map(str::to_owned))).collect()
        };
        self.spelt.get_or_init(words).contains(word)
    }
}
