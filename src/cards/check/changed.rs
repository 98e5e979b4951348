//! The files of a change, each read, compared and parsed once for all the checks.

use std::sync::OnceLock;

use crate::cards::card::Card;
use crate::cards::formats::is_card;
use crate::cards::touched::Touched;
use crate::git::{Change, File, FileChange, Kind, Repo, TextDiff, Unreadable, Version};
use crate::index::classify::Content;
use crate::languages::structure::Source;
use crate::text::Text;

pub struct Changed<'a> {
    pub file: &'a FileChange,
    repo: &'a Repo,
    diff: OnceLock<Result<TextDiff, Unreadable>>,
    sources: OnceLock<[Source; 2]>,
}

impl<'a> Changed<'a> {
    /// Those files of `change` that the author of `own` changed. A card spells out what it forbids and keeps, so cards
    /// are left out.
    pub fn all(change: &'a Change, own: &Change) -> Vec<Self> {
        let is_own = |file: &&FileChange| own.is_own(file.path());
        let files = change.files.iter().filter(is_own).filter(|file| !file.versions().all(|side| is_card(&side.path)));
        files
            .map(|file| Self { file, repo: &change.head.repo, diff: OnceLock::new(), sources: OnceLock::new() })
            .collect()
    }

    /// Each side is named by its path, and one that is absent is empty.
    pub fn diff(&self) -> Result<&TextDiff, &Unreadable> {
        let FileChange { old, new } = self.file;
        let name = |side: &Option<Version>| side.as_ref().map(|side| side.path.clone()).unwrap_or_default();
        let text =
            |side: &Option<Version>| side.as_ref().map_or(Ok(String::new()), |side| read(self.repo, side.file()));
        let compute = || {
            // Where only the old side is binary, the new one is still checked.
            let before =
                text(old).or_else(|cause| if cause == Unreadable::Binary { Ok(String::new()) } else { Err(cause) });
            let mut diff = TextDiff::new(before?, text(new)?);
            (diff.old.name, diff.new.name) = (name(old), name(new));
            Ok(diff)
        };
        self.diff.get_or_init(compute).as_ref()
    }

    /// The old and the new.
    pub fn sources(&self) -> Result<&[Source; 2], &Unreadable> {
        let diff = self.diff()?;
        Ok(self.sources.get_or_init(|| [&diff.old, &diff.new].map(|text| Source::new(Text::clone(text)))))
    }
}

/// Changed files, by both their paths.
pub struct ByPath<'a>(Touched<'a, &'a Changed<'a>>);

impl<'a> ByPath<'a> {
    pub fn of(files: &'a [Changed<'a>]) -> Self {
        Self(
            files
                .iter()
                .flat_map(|changed| changed.file.versions().map(move |side| (side.path.as_str(), changed)))
                .collect(),
        )
    }

    /// Those with a side in the card's scope, each once and in order.
    pub fn in_scope(&self, card: &Card) -> Vec<&'a Changed<'a>> {
        let mut files: Vec<&Changed> = self.0.in_scope(&card.scope).map(|&(_, changed)| changed).collect();
        files.sort_by_key(|changed| changed.file.path());
        files.dedup_by_key(|changed| changed.file.path());
        files
    }
}

/// A link, a submodule and a picture have no lines to check, and are empty.
pub fn read(repo: &Repo, file: File) -> Result<String, Unreadable> {
    // UTF-16 without its byte-order mark would pass for text in which nothing matches.
    let is_text = |text: &String| 4 * memchr::memchr_iter(0, text.as_bytes()).count() <= text.len();
    match (file.kind == Kind::File).then(|| repo.source(file.id)) {
        Some(Ok(text)) if is_text(&text) => Ok(text),
        Some(Ok(_) | Err(Unreadable::Binary)) if !matches!(Content::of(file.path), Content::Output) => {
            Err(Unreadable::Binary)
        }
        Some(Ok(_) | Err(Unreadable::Binary)) | None => Ok(String::new()),
        Some(Err(cause)) => Err(cause),
    }
}
