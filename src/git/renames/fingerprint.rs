//! A file's contents as hashed pieces, by which two files are compared.

use std::hash::{BuildHasher, Hash};

use gix::bstr::ByteSlice;
use rustc_hash::FxBuildHasher;

use crate::git::{Kind, Repo, Unreadable, Version};
use crate::text::decode;

/// As in git, a chunk ends with its line or after this many bytes.
const CHUNK_BYTES: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Piece {
    pub id: u64,
    /// How many bytes of the file it stands for.
    pub bytes: u64,
}

/// Each piece of a file, once.
#[derive(Clone, Default)]
pub struct Fingerprint(pub Vec<Piece>);

impl Fingerprint {
    /// The same, but sharing nothing with a file of another `group`.
    pub fn within(&self, group: &str) -> Self {
        Self(self.0.iter().map(|piece| Piece { id: hash((group, piece.id)), ..*piece }).collect())
    }

    /// Git's own measure, in which a chunk counts as often as it occurs.
    fn of_chunks(bytes: &[u8]) -> Self {
        let chunks = bytes.lines_with_terminator().flat_map(|line| line.chunks(CHUNK_BYTES));
        let mut pieces = sorted_pieces(chunks);
        pieces.dedup_by(|repeat, first| {
            first.bytes += if repeat.id == first.id { repeat.bytes } else { 0 };
            repeat.id == first.id
        });
        Self(pieces)
    }

    /// Each distinct line, without its indentation.
    fn of_lines(text: &str) -> Self {
        let mut pieces = sorted_pieces(text.lines().map(str::trim).filter(|line| !line.is_empty()).map(str::as_bytes));
        pieces.dedup_by_key(|piece| piece.id);
        Self(pieces)
    }
}

/// Both are empty for a link, a submodule or a file that cannot be read.
#[derive(Default)]
pub struct Fingerprints {
    pub chunks: Fingerprint,
    /// Empty for a binary.
    pub lines: Fingerprint,
}

impl Fingerprints {
    /// A file that is not text is read only if its size `is_worth_reading`.
    pub fn read(repo: &Repo, version: &Version, is_worth_reading: impl Fn(u64) -> bool) -> Self {
        match (version.kind == Kind::File).then(|| repo.bytes(version.id)) {
            Some(Ok(text)) => Self {
                chunks: Fingerprint::of_chunks(&text.replace("\r\n", "\n")),
                lines: Fingerprint::of_lines(&decode(&text)),
            },
            Some(Err(Unreadable::Binary | Unreadable::TooLarge))
                if size(repo, version).is_some_and(&is_worth_reading) =>
            {
                Self { chunks: Fingerprint::of_chunks(&contents(repo, version).unwrap_or_default()), ..Self::default() }
            }
            _ => Self::default(),
        }
    }
}

/// A file of the working tree is not in the object database, so this and [`contents`] fall back on the disk.
pub fn size(repo: &Repo, version: &Version) -> Option<u64> {
    let stored = repo.with(|git| Some(git.try_find_header(version.id.0).ok()??.size()));
    stored.or_else(|| Some(repo.root()?.join(&version.path).symlink_metadata().ok()?.len()))
}

fn contents(repo: &Repo, version: &Version) -> Option<Vec<u8>> {
    let stored = repo.with(|git| Some(git.find_blob(version.id.0).ok()?.take_data()));
    stored.or_else(|| std::fs::read(repo.root()?.join(&version.path)).ok())
}

fn sorted_pieces<'a>(parts: impl Iterator<Item = &'a [u8]>) -> Vec<Piece> {
    let mut pieces: Vec<_> = parts.map(|part| Piece { id: hash(part), bytes: part.len() as u64 }).collect();
    pieces.sort_unstable();
    pieces
}

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}
