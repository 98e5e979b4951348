//! One file that `--fix` rewrites: first as it was verified, then as it is on disk.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use crate::cards;
use crate::git::Snapshot;
use crate::model::finding::{Edit, Finding};
use crate::setup::files;
use crate::text::{Text, decode, edit};

/// The text that was verified, and the edits made to it so far.
pub(super) struct Draft {
    verified: Text,
    edited: String,
    rounds: Vec<Vec<Edit>>,
}

/// A file on disk, and what it is to hold.
pub struct Rewritten {
    /// From the root.
    pub path: String,
    place: PathBuf,
    pub before: Vec<u8>,
    pub after: Vec<u8>,
}

impl Draft {
    pub fn of(verified: Text) -> Self {
        Self { edited: verified.body.clone(), verified, rounds: Vec::new() }
    }

    pub fn text(&self) -> &str {
        &self.edited
    }

    pub fn into_texts(self) -> (Text, String) {
        (self.verified, self.edited)
    }

    /// Makes the edits of `findings`, which point into its present text, and gives those that it could.
    pub fn fix<'a>(&mut self, findings: &'a [Finding]) -> Vec<&'a Finding> {
        let suggested = findings.iter().filter_map(|finding| Some((finding, Edit::suggested_by(finding)?)));
        let (findings, own): (Vec<_>, Vec<_>) = suggested.unzip();
        // A link's label may have a finding of its own, but is better written as its link's new target is.
        let related = findings.iter().flat_map(|finding| &finding.related_edits).cloned();
        let edits: Vec<_> = related.chain(own).collect();
        let (edited, places) = edit::apply(self.edited.as_bytes(), &edits);
        self.edited = String::from_utf8_lossy(&self.with_digest(self.edited.as_bytes(), edited)).into_owned();
        // The edit of a label may have been made for its link already.
        let made: BTreeSet<_> = edits.iter().zip(places).filter_map(|(edit, place)| place.map(|_| edit)).collect();
        let own = &edits[edits.len() - findings.len()..];
        let fixed: Vec<_> =
            findings.into_iter().zip(own).filter(|(_, edit)| made.contains(edit)).map(|it| it.0).collect();
        self.rounds.push(edits);
        fixed
    }

    /// The same edits to the file's own bytes. It must still be exactly what was verified, or else already be fixed.
    pub fn on_disk(self, snapshot: &Snapshot) -> Result<Rewritten> {
        let (repo, path) = (&snapshot.repo, self.verified.name.clone());
        ensure!(snapshot.is_checked_out()?, "the commit that was verified is not checked out");
        let place = repo.root().context("there is no working tree")?.join(&path);
        ensure!(place.canonicalize().context("it is not checked out")? == place, "it lies behind a symbolic link");
        let before = std::fs::read(&place)?;
        // Git may convert line endings on checkout, which is no edit.
        let disk_is = |text: &str| decode(&before).lines().eq(text.lines());
        if disk_is(&self.edited) {
            return Ok(Rewritten { path, place, after: before.clone(), before });
        }
        ensure!(disk_is(&self.verified.body), "it has edits that were not verified; stage or stash them first");
        ensure!(!place.metadata()?.permissions().readonly(), "it is read-only");
        let (mark, body) = match encoding_rs::Encoding::for_bom(&before) {
            Some((encoding, _)) if encoding != encoding_rs::UTF_8 => {
                bail!("it is {}, and only UTF-8 is rewritten", encoding.name())
            }
            found => before.split_at(found.map_or(0, |(_, length)| length)),
        };
        let edited = self.rounds.iter().fold(body.to_vec(), |bytes, edits| edit::apply(&bytes, edits).0);
        Ok(Rewritten { path, place, after: [mark, &self.with_digest(body, edited)].concat(), before })
    }

    /// A card's digest follows its text, if it held before.
    fn with_digest(&self, before: &[u8], after: Vec<u8>) -> Vec<u8> {
        let renewed = || cards::renew_digest(str::from_utf8(before).ok()?, str::from_utf8(&after).ok()?);
        cards::is_card(&self.verified.name).then(renewed).flatten().map_or(after, String::into_bytes)
    }
}

impl Rewritten {
    pub fn is_fixed_already(&self) -> bool {
        self.before == self.after
    }

    pub(super) fn write(&self) -> Result<()> {
        if self.is_fixed_already() { Ok(()) } else { files::write(&self.place, &self.after, 0o666) }
    }
}
