//! Commits, and what each did to its files.

use std::cmp::Ordering;

use anyhow::{Context, Result};
use gix::objs::TreeRefIter;
use gix::objs::tree::EntryRef;

use super::repo::{ObjectId, Repo};
use super::tree::escaped;
use crate::text::decode;

#[derive(Clone, Debug)]
pub struct Commit {
    pub id: ObjectId,
    pub tree: ObjectId,
    pub parents: Vec<ObjectId>,
    /// When it was committed, in seconds since 1970.
    pub time: i64,
    pub message: String,
}

/// One path's blob before and after a commit.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub path: String,
    pub old: Option<ObjectId>,
    pub new: Option<ObjectId>,
}

impl Repo {
    pub fn commit(&self, id: ObjectId) -> Result<Commit> {
        let read = |git: &gix::Repository| -> Result<Commit> {
            let commit = git.find_commit(id.0)?;
            Ok(Commit {
                id,
                tree: ObjectId(commit.tree_id()?.detach()),
                parents: commit.parent_ids().map(|parent| ObjectId(parent.detach())).collect(),
                time: commit.time().map_or(0, |time| time.seconds),
                message: decode(commit.message_raw_sloppy()),
            })
        };
        self.with(read).with_context(|| format!("cannot read commit {}", id.short()))
    }

    /// The commits that `head` has and `base` lacks.
    pub fn commits_between(&self, base: ObjectId, head: ObjectId) -> Result<Vec<Commit>> {
        let ids = self.with(|git| -> Result<Vec<_>> {
            git.rev_walk([head.0]).with_hidden([base.0]).all()?.map(|info| Ok(ObjectId(info?.id))).collect()
        });
        ids?.into_iter().map(|id| self.commit(id)).collect()
    }

    /// Whether some object's id starts with `hex`.
    pub fn has_object(&self, hex: &str) -> bool {
        let Ok(prefix) = gix::hash::Prefix::from_hex(hex) else { return false };
        self.with(|git| git.objects.lookup_prefix(prefix, None).is_ok_and(|found| found.is_some()))
    }

    /// What differs between two trees, with no rename detection.
    pub fn edits(&self, old: Option<ObjectId>, new: Option<ObjectId>) -> Result<Vec<Edit>> {
        let mut edits = Vec::new();
        let mut pending = vec![(String::new(), old, new)];
        self.with(|git| {
            while let Some((prefix, old, new)) = pending.pop() {
                let read = |id: Option<ObjectId>| id.map(|id| git.find_tree(id.0)).transpose();
                let trees = [read(old)?, read(new)?];
                let [old, new] = trees.each_ref().map(|tree| {
                    TreeRefIter::from_bytes(tree.as_ref().map_or(&[], |tree| &tree.data), git.object_hash())
                });
                for (entry, old, new) in differing(old, new)? {
                    let path = format!("{prefix}{}", escaped(entry.filename));
                    if entry.mode.is_tree() {
                        pending.push((path + "/", old, new));
                    } else if !entry.mode.is_commit() {
                        edits.push(Edit { path, old, new });
                    }
                }
            }
            Ok(edits)
        })
    }
}

type Difference<'a> = (EntryRef<'a>, Option<ObjectId>, Option<ObjectId>);

fn differing<'a>(mut old: TreeRefIter<'a>, mut new: TreeRefIter<'a>) -> Result<Vec<Difference<'a>>> {
    let id = |entry: EntryRef| Some(ObjectId(entry.oid.to_owned()));
    let mut found = Vec::new();
    let (mut before, mut after) = (old.next().transpose()?, new.next().transpose()?);
    loop {
        match (before, after) {
            (None, None) => return Ok(found),
            (Some(one), Some(other)) if one.cmp(&other) == Ordering::Equal => {
                if one.oid != other.oid {
                    found.push((one, id(one), id(other)));
                }
                (before, after) = (old.next().transpose()?, new.next().transpose()?);
            }
            (Some(one), other) if other.is_none_or(|other| one < other) => {
                found.push((one, id(one), None));
                before = old.next().transpose()?;
            }
            (_, other) => {
                found.extend(other.map(|other| (other, None, id(other))));
                after = new.next().transpose()?;
            }
        }
    }
}
