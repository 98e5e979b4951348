//! The files that some instructions are about, told from what their references resolve to.
//!
//! A scope that is too narrow hides a rule, and one that is too wide only costs tokens, so a doubt widens it.

use std::collections::BTreeSet;

use crate::cards::excerpts::stems;
use crate::cards::load::Cards;
use crate::documents::{BlockKind, Document, is_readable};
use crate::git::File;
use crate::index::classify::Area;
use crate::languages::{Language, is_code};
use crate::text::glob::{Anchor, Glob};
use crate::text::word::{identifiers, is_compound};
use crate::text::{Span, Text, path};
use crate::workspace::Explained;

/// Text that names more places than this is a map of the repository, and about all of it.
const MAX_PLACES: usize = 5;
/// With more text than this for each reference, what it names is only mentioned.
const BYTES_PER_REFERENCE: usize = 1200;
/// The same for a file at the root, which is mostly named as the place where something is set.
const BYTES_PER_ROOT_FILE: usize = 150;

pub struct Subjects<'a> {
    cards: &'a Cards,
    document: &'a Document,
    text: &'a Text,
    references: &'a [Explained],
    /// Those beside the text's own file that are not hidden.
    folders: BTreeSet<&'a str>,
}

impl<'a> Subjects<'a> {
    pub fn new(cards: &'a Cards, document: &'a Document, references: &'a [Explained]) -> Self {
        let text = &document.text;
        let base = path::parent(&text.name);
        let folder_of = |file: File<'a>| path::ancestors(file.path).find(|it| *it != base && path::parent(it) == base);
        let folders =
            cards.snapshot.under(base).filter_map(folder_of).filter(|it| !path::file_name(it).starts_with('.'));
        Self { cards, document, text, references, folders: folders.collect() }
    }

    /// The globs for a part of the text under `title`, or none where it is about no place in particular.
    pub fn globs(&self, span: &Span, title: &str) -> Vec<String> {
        let named = self.named(span);
        if self.is_general(span) || self.are_only_mentioned(&named, span) {
            return Vec::new();
        }
        // A rule on what to call is for the callers too, whom a heading such as "Testing" may name.
        let words = BTreeSet::from_iter(stems(title));
        let is_named = |folder: &&&str| stems(path::file_name(folder)).next().is_some_and(|stem| words.contains(&stem));
        outermost(self.folders.iter().filter(is_named).map(|folder| everything_in(folder)).chain(named).collect())
    }

    /// Whether it is a map of the repository, or mostly says which commands to run.
    pub fn is_general(&self, span: &Span) -> bool {
        let commands = self.within(span).filter(|reference| self.is_command(reference));
        let named = self.named(span);
        commands.count() > named.len() || outermost(named).len() > MAX_PLACES
    }

    /// A task, a program or a script, or a path in a listing: something to run, and not to keep a rule in.
    fn is_command(&self, reference: &Explained) -> bool {
        let is_script = |path: &str| {
            Language::of_path(path).is_some_and(Language::has_commands)
                || path::extension(path).is_empty() && Area::of(path) == Area::Tooling
        };
        let line = self.text.line_span(reference.line as usize);
        let is_listed = || {
            self.document
                .blocks
                .iter()
                .any(|it| it.kind == BlockKind::Code && it.span.start < line.end && line.start < it.span.end)
        };
        reference.target.as_ref().is_some_and(|target| match reference.kind {
            "script" | "command" => true,
            "path" => !self.cards.snapshot.is_folder(&target.path) && is_script(&target.path) || is_listed(),
            _ => false,
        })
    }

    /// Whether the places are few for so much text, or come up late and in few of its statements.
    fn are_only_mentioned(&self, named: &[String], span: &Span) -> bool {
        let weight: usize =
            named.iter().map(|glob| if glob.contains('/') { BYTES_PER_REFERENCE } else { BYTES_PER_ROOT_FILE }).sum();
        let blocks: Vec<_> = self.document.blocks.iter().filter(|block| span.contains(&block.span.start)).collect();
        let naming: Vec<bool> = blocks.iter().map(|block| !self.named(&block.span).is_empty()).collect();
        let opening = 1 + blocks
            .iter()
            .take(2)
            .take_while(|it| matches!(it.kind, BlockKind::Heading | BlockKind::Paragraph))
            .count();
        let is_early = naming.iter().take(opening).any(|&names| names);
        weight < span.len() || !is_early && 3 * naming.iter().filter(|&&names| names).count() < naming.len()
    }

    fn named(&self, span: &Span) -> Vec<String> {
        self.within(span).filter(|it| !self.is_command(it)).filter_map(|reference| self.glob_of(reference)).collect()
    }

    fn within(&self, span: &Span) -> impl Iterator<Item = &'a Explained> + use<'a> {
        let lines = self.text.lines_of(span);
        self.references.iter().filter(move |reference| lines.contains(&(reference.line as usize)))
    }

    fn glob_of(&self, reference: &Explained) -> Option<String> {
        let (snapshot, written) = (&self.cards.snapshot, reference.text.trim_start_matches("./"));
        if reference.kind == "path" && written.contains('*') {
            // In prose, `ui/*` means all that is below.
            let written = &written.strip_suffix("/*").map_or(written.to_owned(), |folder| format!("{folder}/**"));
            let folder = path::parent(&self.text.name);
            let readings = [path::join(folder, written), Some(written.to_owned()), Some(format!("**/{written}"))];
            let matches = |glob: Glob| snapshot.under(glob.folder()).any(|file| glob.matches(file.path));
            return readings.into_iter().flatten().find(|glob| Glob::new(glob, Anchor::default()).is_ok_and(matches));
        }
        let target = &reference
            .target
            .as_ref()
            .filter(|_| matches!(reference.kind, "path" | "link" | "symbol" | "module"))?
            .path;
        // A short name such as `expect` is as likely another library's, whatever declares it here.
        let is_telling = || identifiers(written).last().is_some_and(is_compound) && Area::of(target) == Area::Product;
        if reference.kind == "symbol" && !is_telling() {
            return None;
        }
        // One of several files of that name, such as a `Cargo.toml`, stands for all. An `__init__.py` says nothing.
        let namesakes = || snapshot.files().filter(|file| path::file_name(file.path) == written).count();
        if reference.kind == "path" && !is_readable(target) && namesakes() > 1 {
            return (!is_code(target)).then(|| format!("**/{}", literal(written)));
        }
        if snapshot.is_folder(target) {
            let is_guess = reference.kind == "path" && self.is_ambiguous(written.trim_matches('/'), target);
            return (!is_guess && !self.holds_guidance(target)).then(|| everything_in(target));
        }
        // A doc is there to be read. Code stands for its package, where that is less than a whole top folder.
        let folder = path::parent(target);
        (!is_readable(target))
            .then(|| if is_code(target) && folder.contains('/') { everything_in(folder) } else { literal(target) })
    }

    /// Whether only the end of a folder's path is written, and another ends alike.
    fn is_ambiguous(&self, written: &str, folder: &str) -> bool {
        let is_whole =
            written == folder || path::join(path::parent(&self.text.name), written).as_deref() == Some(folder);
        let mut folders = self.cards.snapshot.files().flat_map(|file| path::ancestors(file.path));
        !is_whole && folders.any(|other| other != folder && path::ends_with(other, written))
    }

    /// An agent's own folders are there for it to read.
    fn holds_guidance(&self, folder: &str) -> bool {
        let top = folder.split('/').next().filter(|top| top.starts_with('.') && *top != ".github");
        top.is_some_and(|top| self.cards.all().iter().any(|card| path::is_within(&card.path, top)))
    }
}

pub fn everything_in(folder: &str) -> String {
    literal(folder) + "/**"
}

fn literal(path: &str) -> String {
    path.chars().flat_map(|c| "*?{},!\\".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

/// Sorted, without those that another covers.
fn outermost(mut globs: Vec<String>) -> Vec<String> {
    globs.sort();
    globs.dedup();
    let covers = |outer: &String, glob: &String| {
        outer != glob && outer.strip_suffix("**").is_some_and(|it| glob.starts_with(it))
    };
    globs.iter().filter(|glob| !globs.iter().any(|outer| covers(outer, glob))).cloned().collect()
}
