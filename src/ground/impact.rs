//! Which docs and claims a change writes or may have broken.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::citations;
use crate::claims::{self, Claim, Doc, Genre, is_doc};
use crate::evidence::key_lists::KeyLists;
use crate::evidence::{Evidence, Memo, Removal, Removals};
use crate::git::{Change, File, FileChange, Kind, ObjectId, Version};
use crate::model::parallel;
use crate::model::settings::{CONFIG_PATH, Settings};
use crate::text::word::Key;
use crate::text::{Text, decode};

const CACHE: &str = "citations";
/// Below this many files, starting threads costs more than it saves.
const PARALLEL_FROM: usize = 8;

pub struct Impact {
    pub(super) evidence: Evidence,
    /// One for each parent.
    pub(super) sides: Vec<Side>,
    docs: Vec<Version>,
}

/// The change against one parent.
pub struct Side {
    whole: Arc<Change>,
    /// Which of the merged commits this is against, if not the first parent.
    merged: Option<usize>,
    /// Each key in doubt, and the positions of the changed files whose contents dropped it.
    doubts: FxHashMap<u32, Vec<usize>>,
    pub removals: Removals,
    moves: FxHashMap<String, String>,
    base: OnceLock<Evidence>,
    earlier: OnceLock<Earlier>,
    /// The changed files as they were, and whether each declared a word, since many claims ask the same.
    pub sources: Memo<ObjectId, String>,
    pub declared: Memo<(String, Key), bool>,
    /// The settings before the change, where it alters them.
    pub settings: Option<Settings>,
}

/// What the changed docs said before the change.
#[derive(Default)]
struct Earlier(FxHashMap<String, Vec<Said>>);

pub struct Said {
    /// The doc's path then.
    pub path: String,
    pub claim: Claim,
    position: usize,
}

impl Impact {
    pub fn of(change: Arc<Change>, settings: &Settings) -> Self {
        let parents = std::iter::once(None).chain((0..change.merged.len()).map(Some));
        let sides: Vec<_> = parents.map(|merged| Side::of(Arc::clone(&change), merged)).collect();
        let head = &change.head;
        let is_checked = |file: &File| file.kind == Kind::File && is_doc(file.path, &settings.docs);
        let makes_claims = |file: &File| Genre::of(file.path) != Genre::Record;
        let mut docs: Vec<Version> = Vec::new();
        if sides.iter().all(|side| side.doubts.is_empty()) {
            let written = change.own_files().flat_map(|file| &file.new);
            docs.extend(written.filter(|new| is_checked(&new.file())).cloned());
        } else {
            let all: Vec<_> = head.files().filter(is_checked).collect();
            let sources: Vec<_> = all.iter().map(|file| (file.path, file.id)).collect();
            let cited = KeyLists::load(&head.repo, CACHE, &sources, |&(path, _)| cited_keys(&change, path));
            let is_touched = |side: &Side, position: usize| {
                side.change().file(all[position].path).is_some()
                    || cited.get(position).is_none_or(|mut keys| keys.any(|key| side.doubts.contains_key(&key)))
            };
            let touched = (0..all.len()).filter(|&position| sides.iter().all(|side| is_touched(side, position)));
            docs.extend(touched.map(|position| all[position].into()));
        }
        docs.retain(|doc| makes_claims(&doc.file()));
        Self { evidence: Evidence::new(Arc::clone(head)), sides, docs }
    }

    /// The docs and cards to verify, as they are after the change.
    pub fn docs(&self) -> Vec<File<'_>> {
        self.docs.iter().map(Version::file).collect()
    }
}

fn cited_keys(change: &Change, path: &str) -> Option<Vec<u32>> {
    if Genre::of(path) == Genre::Record {
        return Some(Vec::new());
    }
    let file = change.head.get(path)?;
    let bytes = change.head.bytes_to_search(file).or_else(|_| {
        change.head.repo.fetch_absent([file.id]);
        change.head.repo.bytes(file.id)
    });
    let subjects = claims::subjects(&Doc::parse(Text::new(path, decode(&bytes.ok()?))));
    let mut keys: Vec<_> = subjects.iter().flat_map(citations::of_subject).map(Key::short).collect();
    keys.sort_unstable();
    keys.dedup();
    Some(keys)
}

impl Side {
    fn of(whole: Arc<Change>, merged: Option<usize>) -> Self {
        let change = merged.map_or(&*whole, |position| &whole.merged[position]);
        let dropped = parallel::map(&change.files, PARALLEL_FROM, |file| citations::of_contents(change, file));
        let mut doubts = FxHashMap::<u32, Vec<usize>>::default();
        for (position, (file, dropped)) in change.files.iter().zip(dropped).enumerate() {
            citations::of_vacated(change, file).into_iter().for_each(|key| _ = doubts.entry(key.short()).or_default());
            for key in dropped {
                let files = doubts.entry(key.short()).or_default();
                files.extend((files.last() != Some(&position)).then_some(position));
            }
        }
        let vacated = change.files.iter().filter_map(FileChange::vacated);
        let removals =
            Removals::new(vacated.map(|path| Removal { path: path.to_owned(), commit: None, order: 0 }).collect());
        let moves =
            change.files.iter().filter_map(|file| Some((file.vacated()?.to_owned(), file.new.clone()?.path))).collect();
        let settings = change.file(CONFIG_PATH).map(|config| {
            let body = config.old.as_ref().and_then(|old| change.head.repo.text(old.id).ok());
            body.and_then(|body| Settings::parse(&body).ok()).unwrap_or_default()
        });
        Self {
            whole,
            merged,
            doubts,
            removals,
            moves,
            base: OnceLock::new(),
            earlier: OnceLock::new(),
            sources: Memo::default(),
            declared: Memo::default(),
            settings,
        }
    }

    pub fn change(&self) -> &Change {
        self.merged.map_or(&self.whole, |position| &self.whole.merged[position])
    }

    pub fn base(&self) -> &Evidence {
        self.base.get_or_init(|| Evidence::new(Arc::clone(self.change().base())))
    }

    pub fn doubts(&self, claim: &Claim) -> bool {
        citations::of_subject(&claim.subject).into_iter().any(|key| self.doubts.contains_key(&key.short()))
    }

    pub fn moved(&self, path: &str) -> Option<&str> {
        self.moves.get(path).map(String::as_str)
    }

    /// The changed files that dropped a word.
    pub fn drops(&self, word: &str) -> impl Iterator<Item = &FileChange> {
        self.doubts.get(&Key::of(word).short()).into_iter().flatten().map(|&position| &self.change().files[position])
    }

    /// Where the base made a claim that a changed doc makes now. The doc's own earlier version comes first;
    /// any other changed doc will do, since text moves between docs.
    pub fn said(&self, doc: &str, text: &str) -> Option<&Said> {
        let all = self.earlier.get_or_init(|| Earlier::of(self.change())).0.get(text)?;
        let is_own = |said: &&Said| self.change().files[said.position].path() == doc;
        all.iter().filter(is_own).min_by_key(|said| (said.claim.exempt, said.claim.stance)).or(all.first())
    }
}

impl Earlier {
    fn of(change: &Change) -> Self {
        let mut earlier = Self::default();
        for (position, file) in change.files.iter().enumerate() {
            let is_prose = |old: &&Version| {
                old.kind == Kind::File && claims::may_be_doc(&old.path) && Genre::of(&old.path) != Genre::Record
            };
            let Some(Ok(text)) = file.old.as_ref().filter(is_prose).map(|old| change.head.text(old.file())) else {
                continue;
            };
            let doc = Doc::parse(text);
            for claim in claims::references(&doc) {
                let all = earlier.0.entry(doc.text.body[claim.span.clone()].to_owned()).or_default();
                all.push(Said { path: doc.text.name.clone(), claim, position });
            }
        }
        earlier
    }
}
