//! "Requires Python 3.10 or newer", against the manifest.

use std::sync::LazyLock;

use regex::Regex;

use super::Prose;
use crate::checks::{
    Binding, Claims, Context, Fit, Passage, Problem, Reason, Reference, Resolution, Successor, Target,
};
use crate::documents::BlockKind;
use crate::git::File;
use crate::index::classify::{Area, is_front_page};
use crate::index::{Certainty, Declared, Earlier, Fact};
use crate::languages::{Expr, Kind, Runner};
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::text::path::{is_within, parent, stem};

pub const WRONG_VERSION: Rule = Rule {
    id: "wrong-version",
    severity: Severity::Warning,
    summary: "A doc gives a minimum version of Python, Node.js, Rust or Go that is not the manifest's.",
    before: "It requires Python 3.9 or newer.",
    after: "It requires Python 3.11 or newer.",
};

#[derive(Debug)]
struct Toolchain {
    /// Its name as a doc writes it.
    written: &'static str,
    /// The name of its declaration in a manifest of `runner`.
    declared: &'static str,
    runner: Runner,
}

const TOOLCHAINS: &[Toolchain] = &[
    Toolchain { written: "Python", declared: "python", runner: Runner::Pip },
    Toolchain { written: "Node", declared: "node", runner: Runner::Npm },
    Toolchain { written: "Rust", declared: "rust", runner: Runner::Cargo },
    Toolchain { written: "MSRV", declared: "rust", runner: Runner::Cargo },
    Toolchain { written: "Go", declared: "go", runner: Runner::Go },
];

static MINIMUM: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"\b(?<name>Python|Node|Rust|MSRV|Go)(?:\.js|JS)?\)?(?:\s+version)?(?:\s+(?:is|of)|:)?[\s`(]*";
    let version = r"(?<sign>>=|≥|&gt;=)?[\s`]*v?(?<version>\d+(?:\.\d+){0,2})[\s`]*(?<open>\+|\(?(?:or|and)\s+(?:newer|later|higher|above|greater|up))?";
    Regex::new(&format!("{name}{version}")).expect("it is a valid expression")
});
/// Without one of these, the sentence is about something that a newer version adds.
static REQUIREMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)requir|\bneeds?\b|prerequisite|\bsupports\b|\binstall|minimum|at\s+least|MSRV|\bhave\b")
        .expect("it is a valid expression")
});
static LOWER_BOUND: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)minimum|at\s+least|MSRV").expect("it is a valid expression"));

#[derive(Debug)]
struct Minimum {
    toolchain: &'static Toolchain,
    version: String,
}

pub fn may_be_in(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit()) && TOOLCHAINS.iter().any(|it| text.contains(it.written))
}

pub fn in_prose(passage: &Passage, prose: &Prose, claims: &mut Claims) {
    let (document, block) = (passage.document, passage.block());
    for found in MINIMUM.captures_iter(&prose.text).take(8) {
        let sentence = &prose.text[prose.sentence(found.get_match().start())];
        // An item that says no more is explained by what stands above its list.
        let above = block
            .lead_in
            .into_iter()
            .chain(block.heading)
            .filter(|_| block.kind == BlockKind::Item && sentence.split_whitespace().count() <= 8);
        let is_required = REQUIREMENT.is_match(sentence)
            || above.into_iter().any(|it| REQUIREMENT.is_match(document.slice(&document.blocks[it].span)));
        let is_minimum = found.name("sign").or(found.name("open")).is_some() || LOWER_BOUND.is_match(sentence);
        let toolchain = TOOLCHAINS.iter().find(|it| it.written == &found["name"]).filter(|_| is_required && is_minimum);
        if let Some((toolchain, version)) = toolchain.zip(found.name("version")) {
            claims.add_over(prose.place(version.range()), Minimum { toolchain, version: version.as_str().to_owned() });
        }
    }
}

fn parts(version: &str) -> impl Iterator<Item = u32> {
    version.split('.').map(|part| part.parse().unwrap_or(0))
}

fn version_of(declared: &Declared) -> &str {
    if let Expr::Text(version) = &declared.value { version } else { "" }
}

impl Minimum {
    /// That of the nearest manifest above the doc or, where there is none, those of all the packages.
    fn declared(&self, context: &Context) -> Vec<Declared> {
        let files = context.index.task_files(self.toolchain.runner);
        let mut all: Vec<_> = files.flat_map(|file| context.index.offered(file, Kind::Toolchain)).collect();
        // A site's own manifest says what building the site needs.
        all.retain(|it| {
            Area::of(&it.path) == Area::Product
                || Area::of(&it.path) == Area::Examples && is_within(context.path, parent(&it.path))
        });
        let nearest = all.iter().filter(|it| is_within(context.path, parent(&it.path))).max_by_key(|it| it.path.len());
        match nearest {
            Some(own) if !parent(&own.path).is_empty() => vec![own.clone()],
            // The root of a workspace may say what its own tools need.
            _ => all,
        }
    }

    /// Whether the doc is about the package of this manifest.
    fn is_about(&self, context: &Context, declared: &Declared) -> bool {
        let home = parent(&declared.path);
        // An example, or a folder with a README of its own, may need less.
        let is_apart = Area::of(context.path) == Area::Examples && Area::of(&declared.path) != Area::Examples
            || stem(context.path).eq_ignore_ascii_case("readme") && parent(context.path) != home;
        // The root of an npm workspace is not published, so what it asks for binds those who work in it.
        let is_member = |it: File| it.path != declared.path && Area::of(it.path) == Area::Product;
        let is_workspace = self.toolchain.runner == Runner::Npm
            && home.is_empty()
            && context.index.task_files(Runner::Npm).any(is_member);
        !is_apart && (!is_workspace || context.is_for_insiders())
    }

    fn compared(&self, declared: &Declared) -> std::cmp::Ordering {
        let pairs = parts(&self.version).zip(parts(version_of(declared)));
        pairs
            .map(|(stated, actual)| stated.cmp(&actual))
            .find(|order| order.is_ne())
            .unwrap_or(std::cmp::Ordering::Equal)
    }
}

impl Reference for Minimum {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        vec![Fact::Task(self.toolchain.declared)]
    }

    fn subjects(&self) -> Vec<Fact<'_>> {
        Vec::new()
    }

    fn resolve(&self, context: &Context) -> Resolution {
        let mut all = self.declared(context);
        all.sort_by_key(|it| it.path.len());
        if let Some(declared) = all.iter().find(|it| self.compared(it).is_eq()) {
            return Resolution::Found(Target::declaration(&WRONG_VERSION, declared.clone(), Fit::Exact));
        }
        let Some(declared) = all.first() else { return Resolution::Unknown(Reason::NoReference) };
        // One feature, or the work on the project itself, may well need a newer version than the package does.
        let is_too_old = all.iter().all(|it| self.compared(it).is_lt());
        // A page that gives the manifest's version too means something else by this one.
        let gives_both =
            context.page.document.text.body.contains(&format!("{} {}", self.toolchain.written, version_of(declared)));
        let is_bound = !gives_both && (is_front_page(context.path) || is_too_old && self.is_about(context, declared));
        Resolution::Mismatch(Problem {
            rule: &WRONG_VERSION,
            subject: self.toolchain.declared.to_owned(),
            message: format!(
                "{} requires {} {}, not {}",
                declared.path,
                self.toolchain.written,
                version_of(declared),
                self.version
            ),
            binding: if is_bound { Binding::Bound } else { Binding::Loose },
            open: None,
        })
    }

    fn successor(&self, context: &Context, target: &Target, _: &Earlier) -> Option<Successor> {
        let now = self.declared(context).into_iter().find(|it| it.path == target.path)?;
        Some(Successor { text: version_of(&now).to_owned(), certainty: Certainty::Guess })
    }
}
