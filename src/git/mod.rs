//! Snapshots and changes. Nothing outside this folder uses gix or runs `git`.

mod address;
mod alternates;
mod amend;
mod cache;
mod change;
mod command;
mod comments;
mod diff;
mod ignore;
mod index;
mod lineage;
mod local;
mod log;
mod partial;
mod pending;
mod reflog;
mod renames;
mod repo;
mod saved;
mod since;
mod snapshot;
mod tree;
mod unsaved;
mod worktree;

pub use address::address;
pub use change::{Change, FileChange, Version};
pub use diff::{Hunk, TextDiff};
pub use ignore::Ignores;
pub use log::{Commit, Edit};
pub use pending::{MESSAGE_FILES, Stamp};
pub use renames::pair_renames;
pub use repo::{ObjectId, Repo, Unreadable, only_text};
pub use since::Since;
pub use snapshot::{File, Kind, Snapshot, follow_links};
