//! One conversation in one working tree: what the agent has done in it, and how often it was sent back.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::touched::Touched;
use super::{Call, records};
use crate::cards::Agent;
use crate::git::{Repo, Since, Snapshot};
use crate::model::finding::Finding;
use crate::setup::files;

/// How often an agent is sent back in a row, and in all for the same errors.
/// Some agents' versions never set their own loop guard, and some errors are the user's and not the agent's to mend.
const MAX_REMINDERS: usize = 3;

pub struct Conversation<'a> {
    call: &'a Call,
    file: PathBuf,
    record: Record,
}

#[derive(Serialize, Deserialize)]
struct Record {
    work: Since,
    /// A digest of the errors, for each time that the agent was sent back.
    reminders: Vec<String>,
    /// How many of them it has had since it was last let stop.
    in_a_row: usize,
    reply: String,
    /// A digest of each line that the user was shown.
    told: BTreeSet<String>,
}

impl<'a> Conversation<'a> {
    /// At a prompt. What is in the working tree by then is not the agent's doing.
    pub fn start_turn(repo: &Arc<Repo>, call: &'a Call) -> Result<()> {
        let mut conversation = Self::open(repo, call, || Since::now(repo, &[]))?;
        conversation.record.work.resume(repo)?;
        let _ = std::fs::remove_dir_all(trees(repo, call));
        conversation.save();
        Ok(())
    }

    /// At a tool's use, which is the first call where no hook runs at the prompt.
    pub fn note_tool(repo: &Arc<Repo>, call: &'a Call, touched: &Touched) -> Result<()> {
        if !file(repo, call).exists() {
            let edited = if call.only_reads() { Vec::new() } else { touched.paths.iter().cloned().collect() };
            Self::open(repo, call, || Since::now(repo, &edited))?.save();
        }
        if !call.only_reads() {
            let trees = trees(repo, call);
            records::create(&trees);
            let names = [Some(records::file_name([&*root(repo)])), touched.has_strayed.then(|| "other".to_owned())];
            names.into_iter().flatten().for_each(|name| _ = std::fs::write(trees.join(name), ""));
        }
        Ok(())
    }

    /// One whose start was not seen covers all that is uncommitted.
    pub fn of(repo: &Repo, call: &'a Call) -> Result<Self> {
        Self::open(repo, call, || Since::head(repo))
    }

    /// Whether the user has yet to be told this, which then counts as told.
    pub fn is_news(&mut self, text: &str) -> bool {
        self.record.told.insert(records::file_name([text]))
    }

    fn open(repo: &Repo, call: &'a Call, start: impl FnOnce() -> Result<Since>) -> Result<Self> {
        let file = file(repo, call);
        let record = match std::fs::read(&file).ok().and_then(|bytes| postcard::from_bytes(&bytes).ok()) {
            Some(record) => record,
            None => Record {
                work: start()?,
                reminders: Vec::new(),
                in_a_row: 0,
                reply: String::new(),
                told: BTreeSet::new(),
            },
        };
        Ok(Self { call, file, record })
    }

    pub fn work(&self) -> &Since {
        &self.record.work
    }

    /// Keeps what the agent said, for a stop whose payload lacks it.
    pub fn keep_reply(mut self) {
        self.record.reply = self.call.reply().unwrap_or_default().to_owned();
        self.save();
    }

    /// What the agent said before this stop, with paths from the root. `None` if it may tell of work that is not here.
    pub fn reply(&self, repo: &Repo) -> Result<Option<String>> {
        let own = records::file_name([&*root(repo)]);
        let mut edited = std::fs::read_dir(trees(repo, self.call)).into_iter().flatten().flatten();
        let is_elsewhere =
            edited.any(|tree| tree.file_name() != *own) || self.record.work.has_left_its_commits(repo)?;
        Ok((!is_elsewhere).then(|| self.said().replace(&format!("{}/", root(repo)), "")))
    }

    fn said(&self) -> &str {
        match self.call.reply() {
            // It sends all that it has said in the turn, and so would repeat what it was sent back for.
            Some(all) if self.call.agent == Agent::Gemini && self.record.in_a_row > 0 => {
                all.strip_prefix(&self.record.reply).unwrap_or(all)
            }
            reply => reply.unwrap_or(&self.record.reply),
        }
    }

    /// Ends a turn that leaves the working tree as `left`, with the errors if it fails. Returns whether to send it back.
    pub fn end_turn(&mut self, left: &Snapshot, errors: Option<&[&Finding]>) -> Result<bool> {
        let Record { work, reminders, in_a_row, reply, .. } = &mut self.record;
        let digest = records::file_name(errors.into_iter().flatten().flat_map(|it| [&*it.rule, &it.path, &it.text]));
        let is_unmoved = self.call.was_sent_back() && *in_a_row > 0 && reminders.last() == Some(&digest);
        let times = reminders.iter().filter(|&earlier| *earlier == digest).count();
        let is_due = errors.is_some() && !is_unmoved && times.max(*in_a_row) < MAX_REMINDERS;
        reminders.extend(is_due.then_some(digest));
        *in_a_row = if is_due { *in_a_row + 1 } else { 0 };
        *reply = self.call.reply().unwrap_or_default().to_owned();
        work.pause(left)?;
        // Where nothing can be counted, only the agent's own guard ends the loop.
        Ok((self.save() || !self.call.was_sent_back()) && is_due)
    }

    pub fn save(&self) -> bool {
        self.file.parent().into_iter().for_each(records::create);
        postcard::to_allocvec(&self.record).is_ok_and(|bytes| files::write(&self.file, &bytes, 0o600).is_ok())
    }
}

fn file(repo: &Repo, call: &Call) -> PathBuf {
    records::folder(repo, [call.conversation(), &root(repo)]).join("work")
}

/// Holds an empty file for each working tree that the agent may have edited in this turn. Linked worktrees share it.
fn trees(repo: &Repo, call: &Call) -> PathBuf {
    records::folder(repo, [call.conversation(), "", "trees"])
}

fn root(repo: &Repo) -> String {
    repo.root().unwrap_or(repo.git_dir()).display().to_string()
}
