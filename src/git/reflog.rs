//! Which commits were made in this working tree. Only the reflog tells them from those that were pulled.

use serde::{Deserialize, Serialize};

use super::command::printed;
use super::repo::{ObjectId, Repo};

/// Far more moves of `HEAD` than one turn of an agent makes.
const MOST_ENTRIES: usize = 2000;

/// A place in the reflog of `HEAD`. It is the entry itself and not its number, since old entries expire.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Mark(String);

impl Mark {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Repo {
    pub(super) fn reflog_mark(&self) -> Mark {
        Mark(self.reflog(1))
    }

    /// `None` where no move of `HEAD` was logged after `mark`.
    pub(super) fn commits_made_after(&self, mark: &Mark) -> Option<Vec<ObjectId>> {
        let log = self.reflog(MOST_ENTRIES);
        let entries: Vec<_> = log.lines().take_while(|&entry| entry != mark.0).collect();
        let made = entries.iter().filter_map(|entry| match entry.splitn(3, ' ').collect::<Vec<_>>()[..] {
            [id, _, subject] if makes_a_commit(subject) => id.to_owned().try_into().ok(),
            _ => None,
        });
        (!entries.is_empty()).then(|| made.collect())
    }

    /// The latest entries first, a line each; none before the first commit. gix cannot read a log in a reftable.
    fn reflog(&self, entries: usize) -> String {
        let (most, format) = (format!("-{entries}"), "--format=%H %gd %gs");
        let args = ["log", "--walk-reflogs", &most, "--no-show-signature", "--date=unix", format, "HEAD", "--"];
        self.ask(&args).and_then(|output| printed(&output)).unwrap_or_default()
    }
}

/// Git writes these in English, whatever the user's language.
fn makes_a_commit(subject: &str) -> bool {
    const STEPS: [&str; 7] = ["(pick)", "(reword)", "(edit)", "(squash)", "(fixup)", "(continue)", "(merge)"];
    let (action, detail) = subject.split_once(": ").unwrap_or((subject, ""));
    let is_command = matches!(action.split(' ').next(), Some("commit" | "cherry-pick" | "revert" | "am"));
    is_command && detail != "fast-forward"
        || STEPS.iter().any(|step| action.ends_with(step))
        || detail.starts_with("Merge made by")
}
