//! From a reference to what it means, and from a file or a declaration to the docs that cite it.

use anyhow::{Context as _, Result, bail, ensure};
use serde::Serialize;

use super::Workspace;
use super::citations::Citations;
use super::docs::is_doc;
use super::reading::Reading;
use crate::checks::{Claim, Context, Page, Resolution, Target};
use crate::documents::TokenKind;
use crate::git::{File, Kind};
use crate::index::Fact;
use crate::languages::{Declaration, split_owner};
use crate::model::parallel;
use crate::text::path::is_within;
use crate::text::spelling::did_you_mean;
use crate::text::word::identifiers;
use crate::text::{Span, Text};

/// Below this many docs, starting threads costs more than it saves.
const PARALLEL_FROM: usize = 4;

/// A file or a folder with all that is in it, or one part of a file.
pub struct Cited {
    pub path: String,
    pub part: Part,
}

pub enum Part {
    Whole,
    /// Those of one name, such as a function's overloads.
    Declarations(Vec<Declaration>),
    /// The line of a doc's heading.
    Heading(u32),
}

#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Citation {
    pub path: String,
    pub line: u32,
    pub column: u32,
    pub text: String,
}

impl Citation {
    pub fn at(text: &Text, span: Span) -> Self {
        let (line, column) = text.position_of(span.start);
        Self { path: text.name.clone(), line, column, text: text.body[span].to_owned() }
    }
}

impl Cited {
    /// Whether it is or holds what a card names as `PATH` or `PATH#NAME`.
    pub fn covers(&self, path: &str, name: Option<&str>) -> bool {
        is_within(path, &self.path)
            && match (&self.part, name.map(split_owner)) {
                (Part::Whole, _) => true,
                (Part::Declarations(all), Some((owner, name))) => {
                    let is_it = |it: &Declaration| {
                        it.name == name && owner.is_none_or(|owner| it.owner.as_deref() == Some(owner))
                    };
                    all.iter().any(|it| is_it(it) || owner == Some(&it.name))
                }
                _ => false,
            }
    }

    /// A member's reference cites its type too, if it spells that out.
    fn is_meant(&self, target: &Target, written: &str) -> bool {
        let is_it = |own: &Declaration, found: &Declaration| {
            (&own.name, &own.owner) == (&found.name, &found.owner)
                || found.owner.as_ref() == Some(&own.name) && identifiers(written).any(|word| word == own.name)
        };
        !target.path.is_empty()
            && is_within(&target.path, &self.path)
            && match (&self.part, &target.declared) {
                (Part::Whole, _) => true,
                (Part::Declarations(all), Some(found)) => all.iter().any(|own| is_it(own, found)),
                (Part::Declarations(_), None) => false,
                (Part::Heading(line), _) => target.line == Some(*line),
            }
    }
}

impl Workspace {
    /// `name` is `NAME`, `Owner.NAME` or `Owner::NAME`, or the anchor of a doc's heading. It may also follow the path
    /// and a `#`, as in a card's `watch` or a link.
    pub fn cited(&self, given: &str, name: Option<&str>) -> Result<Cited> {
        let joined = given.split_once('#').filter(|_| name.is_none() && self.index.has_path(given) != Some(true));
        let (given, name) = joined.map_or((given, name), |(path, name)| (path, Some(name)));
        let path = self.index.follow(given).with_context(|| format!("`{given}` leads out of the repository"))?;
        let file = self.index.file(&path);
        ensure!(file.is_some() || self.index.is_folder(&path), "`{given}` does not exist, or git ignores it");
        let part = match (name, file) {
            (None, _) => Part::Whole,
            (Some(_), None) => bail!("`{given}` is a folder; name the file that has the declaration"),
            (Some(name), _) if super::doc_status(&path, &self.settings.docs).is_some() => {
                let anchors = self.index.anchors(&path);
                let line = anchors.as_ref().as_ref().and_then(|it| it.line_of(name.trim_start_matches('#')));
                Part::Heading(line.with_context(|| format!("`{given}` has no heading with the anchor `{name}`"))?)
            }
            (Some(name), Some(file)) => Part::Declarations(self.declarations(file, name)?),
        };
        Ok(Cited { path, part })
    }

    /// A bare name means a member only where no function, type or constant has it. Where nothing is spelt so, any
    /// convention will do, as `--dry-run` does for `dry_run`.
    fn declarations(&self, file: File, given: &str) -> Result<Vec<Declaration>> {
        let (facts, given) = (self.index.facts(file), given.trim_end_matches("()"));
        let (owner, name) = split_owner(given);
        let is_owned = |it: &&Declaration| owner.is_none_or(|owner| it.owner.as_deref() == Some(owner));
        let mut found: Vec<_> = facts.all().iter().filter(|it| it.is_written(given)).collect();
        found.extend(facts.named(name).iter().filter(is_owned).filter(|it| owner.is_some() && it.name == name));
        if found.is_empty() {
            found.extend(facts.named(name.trim_start_matches('-')).iter().filter(is_owned));
        }
        if found.iter().any(|it| it.kind.is_item() && it.owner.is_none()) {
            found.retain(|it| it.owner.is_none() || it.is_on_the_command_line());
        }
        let meant = || did_you_mean(name, facts.all().iter().filter(is_owned).map(|it| it.name.as_str()));
        ensure!(!found.is_empty(), "`{}` declares no `{given}`{}", file.path, meant());
        Ok(found.into_iter().cloned().collect())
    }

    /// The references that resolve to `cited`, in the docs and cards that are checked. Of nested ones, the outer is given.
    pub fn citing(&self, cited: &Cited) -> Vec<Citation> {
        let is_read = |file: &File| file.kind == Kind::File && is_doc(file.path, &self.settings.docs);
        let mut docs: Vec<_> = self.snapshot().files().filter(is_read).collect();
        if let Part::Declarations(all) = &cited.part {
            let names = all.iter().flat_map(|it| it.attributes.iter().chain([&it.name]));
            let wanted: Vec<_> = names.flat_map(|name| [Fact::Name(name), Fact::Task(name)]).map(Fact::key).collect();
            let mut keys = Citations::open(&self.index, None).of(&docs).into_iter();
            docs.retain(|_| keys.next().flatten().into_iter().flatten().any(|key| wanted.contains(&Fact::key_of(key))));
        }
        let read = |file: &File| Some(Page::of_file(self.snapshot().text(*file).ok()?));
        let pages: Vec<_> = parallel::map(&docs, PARALLEL_FROM, read).into_iter().flatten().collect();
        let is_parallel = self.prepare(pages.iter().flat_map(|page| &page.claims));
        let found = parallel::map(&pages, if is_parallel { PARALLEL_FROM } else { usize::MAX }, |page| {
            self.citing_in(page, cited)
        });
        found.into_iter().flatten().collect()
    }

    fn citing_in(&self, page: &Page, cited: &Cited) -> Vec<Citation> {
        let reading = Reading::of(self, page);
        let cites = |claim: &&Claim| {
            let is_meant = |target: &Target| cited.is_meant(target, reading.text(claim));
            // Only what passes here is worth a look into history.
            let found = claim.reference.resolve(&Context::new(&self.index, page, claim));
            matches!(&found, Resolution::Found(target) if is_meant(target))
                && self.assess(&reading, claim).target.as_ref().is_some_and(is_meant)
        };
        let claims = page.authored_claims().filter(|claim| !reading.skips(claim));
        let mut spans: Vec<_> = claims.filter(cites).map(|claim| claim.span.clone()).collect();
        spans.sort_by_key(|span| (span.start, std::cmp::Reverse(span.end)));
        spans.dedup_by(|inner, outer| inner.end <= outer.end);
        spans.into_iter().map(|span| Citation::at(&page.document.text, span)).collect()
    }

    /// The innermost reference at an offset that resolves to something in a file. A link's label stands for the link.
    pub fn target_at(&self, page: &Page, at: usize) -> Option<(Span, Target)> {
        let (reading, document) = (Reading::of(self, page), &page.document);
        let place = |claim: &Claim| {
            let is_link = matches!(document.tokens[claim.token].kind, TokenKind::Target(_));
            let label = is_link.then(|| document.label_of(&claim.span)).flatten();
            label.into_iter().chain([claim.span.clone()]).find(|span| span.start <= at && at <= span.end)
        };
        let mut around: Vec<_> = page.claims.iter().filter_map(|claim| Some((place(claim)?, claim))).collect();
        around.sort_by_key(|(span, claim)| (span.len(), *span == claim.span));
        around.into_iter().find_map(|(span, claim)| {
            Some((span, self.assess(&reading, claim).target.filter(|target| self.index.file(&target.path).is_some())?))
        })
    }
}
