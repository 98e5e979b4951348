//! How closely a part of a card concerns one file.

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashSet;

use super::parts::Part;
use crate::git::Snapshot;
use crate::languages::{self, Language};
use crate::text::glob::{Anchor, Glob};
use crate::text::path;
use crate::text::word::{is_compound, is_in_word, pieces};

/// A name that more files end in, such as `index.ts`, means none of them.
const MOST_NAMESAKES: usize = 3;

/// From the loosest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Concern {
    /// A heading above it has a word of the file's path, or its language.
    Topic,
    /// It names a folder or a glob that holds the file, so many levels deep.
    Folder(usize),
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
}

impl<'a> Subject<'a> {
    pub fn of(path: &'a str, folder: &'a str, snapshot: &'a Snapshot) -> Self {
        let source = snapshot.get(path).and_then(|file| snapshot.repo.text(file.id).ok()).unwrap_or_default();
        let declared = languages::parse(path, &source).into_iter().flatten();
        let is_telling = |name: &str| is_compound(name) || name.starts_with(char::is_uppercase);
        let declared = declared.filter(|it| it.kind.is_item() && is_telling(&it.name)).map(|it| it.name).collect();
        let language = Language::of_path(path).filter(|language| language.is_code()).map(|language| language.name);
        let names = path::relative_to(folder, path::parent(path));
        let topics = stems(&names).chain(stems(path::stem(path))).chain(language.into_iter().flat_map(stems)).collect();
        Self { snapshot, path, folder, declared, topics }
    }

    pub fn concern(&self, part: &Part) -> Option<Concern> {
        let texts = || part.headings.iter().copied().chain([part.text]);
        let words = texts().flat_map(|text| text.split(|c: char| c.is_whitespace() || "`\"'()[]<>,;:|#".contains(c)));
        let by_path = words.filter_map(|word| self.of_path(word.trim_end_matches(['.', '!', '?']))).max();
        let code = texts().flat_map(|text| text.split('`').skip(1).step_by(2));
        let by_name = code.flat_map(|code| code.split(|c| !is_in_word(c))).any(|name| self.declared.contains(name));
        let by_topic = part.headings.iter().flat_map(|heading| stems(heading)).any(|stem| self.topics.contains(&stem));
        by_path.max(by_name.then_some(Concern::File)).max(by_topic.then_some(Concern::Topic))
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
        path::ancestors(self.path).any(|folder| folder != self.folder && is_meant(folder)).then_some(depth)
    }
}

/// So that "Testing" meets `tests/`.
fn stems(text: &str) -> impl Iterator<Item = String> {
    let stemmer = Stemmer::create(Algorithm::English);
    let words = pieces(text).into_iter().filter(|word| word.len() > 1);
    words.map(move |word| stemmer.stem(&word.to_lowercase()).into_owned())
}
