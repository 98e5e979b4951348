//! How closely a part of a card concerns one file.

use rustc_hash::FxHashSet;

use super::parts::{Part, stems};
use crate::git::Snapshot;
use crate::index::classify::Area;
use crate::languages::{self, Language};
use crate::text::glob::{Anchor, Glob};
use crate::text::path;
use crate::text::word::{is_compound, is_in_word};

/// A name that more files end in, such as `index.ts`, means none of them.
const MOST_NAMESAKES: usize = 3;

/// A word that more parts have tells none of them apart.
const MOST_WITH_A_WORD: usize = 4;
/// A folder that holds more files than this, and over an eighth of all, is the project and no part of it.
const SMALL_FOLDER: usize = 50;

/// From the loosest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Concern {
    /// A heading above it has a word of the file's path, or its language.
    Topic,
    /// It names a folder or a glob that holds the file, so many levels deep.
    Folder(usize),
    /// It is one of few parts that have the name of the file's folder, or its own, as a word.
    Word,
    /// It names the file, or something that the file declares.
    File,
}

pub struct Subject<'a> {
    snapshot: &'a Snapshot,
    path: &'a str,
    /// The folder that the card speaks from.
    folder: &'a str,
    declared: FxHashSet<String>,
    topics: FxHashSet<String>,
    rare_words: Vec<String>,
}

impl<'a> Subject<'a> {
    pub fn of(path: &'a str, folder: &'a str, snapshot: &'a Snapshot, parts: &[Part]) -> Self {
        let source = snapshot.get(path).and_then(|file| snapshot.repo.text(file.id).ok()).unwrap_or_default();
        let declared = languages::parse(path, &source).into_iter().flatten();
        let is_telling = |name: &str| is_compound(name) || name.starts_with(char::is_uppercase);
        let declared = declared.filter(|it| it.kind.is_item() && is_telling(&it.name)).map(|it| it.name).collect();
        let language = Language::of_path(path).filter(|language| language.is_code()).map(|language| language.name);
        let folders = path::ancestors(path).take_while(|&it| it != folder);
        let names: Vec<_> = folders.filter(|it| !is_broad(it, snapshot)).map(path::file_name).collect();
        let topics = names.iter().copied().chain([path::stem(path)]).chain(language).flat_map(stems).collect();
        let is_rare = |word: &String| parts.iter().filter(|part| part.stems.contains(word)).count() <= MOST_WITH_A_WORD;
        let nearest = names.first().copied().into_iter().chain([path::stem(path)]).filter(|name| !is_compound(name));
        Self { snapshot, path, folder, declared, topics, rare_words: nearest.flat_map(stems).filter(is_rare).collect() }
    }

    pub fn concern(&self, part: &Part) -> Option<Concern> {
        let texts = || part.headings.iter().copied().chain([part.text]);
        let words = texts().flat_map(|text| text.split(|c: char| c.is_whitespace() || "`\"'()[]<>,;:|#".contains(c)));
        let by_path = words.filter_map(|word| self.of_path(word.trim_end_matches(['.', '!', '?']))).max();
        let code = texts().flat_map(|text| text.split('`').skip(1).step_by(2));
        let by_name = code.flat_map(|code| code.split(|c| !is_in_word(c))).any(|name| self.declared.contains(name));
        let by_topic = part.headings.iter().flat_map(|heading| stems(heading)).any(|stem| self.topics.contains(&stem));
        let by_word = self.rare_words.iter().any(|word| part.stems.contains(word));
        let others = [(by_name, Concern::File), (by_word, Concern::Word), (by_topic, Concern::Topic)];
        others.into_iter().filter_map(|(applies, concern)| applies.then_some(concern)).chain(by_path).max()
    }

    fn of_path(&self, word: &str) -> Option<Concern> {
        // Stars around the whole are emphasis.
        let word = word
            .strip_prefix("**")
            .and_then(|it| it.strip_suffix("**"))
            .filter(|it| !it.starts_with('/'))
            .unwrap_or(word);
        let word = Some(word).filter(|word| word.contains(['.', '/']) && word.contains(char::is_alphabetic))?;
        let written = word.trim_start_matches("./").trim_matches('/');
        let depth = Concern::Folder(written.split('/').filter(|name| !name.contains('*')).count());
        if written.contains('*') {
            let glob = Glob::new(written, Anchor { folder: self.folder, floats: true }).ok()?;
            return glob.matches(self.path).then_some(depth);
        }
        // What exists from the card's folder or from the root is meant, and no other path that ends alike.
        let exists = |path: &String| self.snapshot.get(path).is_some() || self.snapshot.is_folder(path);
        let exact = [self.folder, ""].into_iter().filter_map(|folder| path::join(folder, written)).find(exists);
        let is_meant = |path: &str| exact.as_ref().map_or(path::ends_with(path, written), |exact| exact == path);
        if is_meant(self.path) {
            let namesakes = self.snapshot.files().filter(|file| is_meant(file.path)).count();
            return (namesakes <= MOST_NAMESAKES).then_some(Concern::File);
        }
        let folder = path::ancestors(self.path).find(|&folder| folder != self.folder && is_meant(folder))?;
        (!is_broad(folder, self.snapshot)).then_some(depth)
    }
}

fn is_broad(folder: &str, snapshot: &Snapshot) -> bool {
    Area::of_folder(folder) == Area::Product
        && snapshot.under(folder).len() > SMALL_FOLDER.max(snapshot.files().len() / 8)
}
