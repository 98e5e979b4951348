//! The few questions that gix cannot answer, put to `git` itself.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, ensure};
use gix::bstr::BString;

use super::repo::{ObjectId, Repo, Unreadable};

impl Repo {
    fn git(&self) -> Command {
        let mut command = Command::new("git");
        command.arg("--git-dir").arg(self.git_dir()).current_dir(self.root().unwrap_or(self.git_dir()));
        command
    }

    pub(super) fn ask(&self, args: &[&str]) -> Result<Output> {
        self.git().args(args).stdin(Stdio::null()).output().context("cannot run `git`")
    }

    /// gix cannot read references kept in a reftable.
    pub(super) fn rev_parse(&self, revision: &str) -> Result<Option<ObjectId>> {
        let output =
            self.ask(&["rev-parse", "--quiet", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")])?;
        if output.status.code() == Some(1) {
            return Ok(None);
        }
        ObjectId::try_from(printed(&output)?).map(Some).map_err(anyhow::Error::msg)
    }

    /// Each path that differs from the index, and whether it is gone. gix's own status needs to read `HEAD`.
    pub(super) fn status(&self) -> Result<Vec<(BString, bool)>> {
        let options = ["--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=all"];
        let output = self.ask(&[&["--no-optional-locks", "status"][..], &options].concat())?;
        printed(&output)?;
        let entries = output.stdout.split(|&byte| byte == 0).filter_map(|entry| match entry {
            [_, b' ', ..] => None,
            // In a conflict, `D` tells what one side did, and the file may still be there.
            [staged, on_disk, b' ', path @ ..] => Some((path.into(), *on_disk == b'D' && *staged != b'U')),
            _ => None,
        });
        Ok(entries.collect())
    }

    /// The nearest tag that `HEAD` descends from.
    pub fn latest_tag(&self) -> Option<String> {
        printed(&self.ask(&["describe", "--tags", "--abbrev=0"]).ok()?).ok()
    }

    /// The folder that git runs hooks from, `core.hooksPath` included.
    pub fn hooks_dir(&self) -> Result<PathBuf> {
        printed(&self.ask(&["rev-parse", "--path-format=absolute", "--git-path", "hooks"])?).map(PathBuf::from)
    }

    /// The remote that promises the objects which a partial clone left out.
    pub fn promisor(&self) -> Option<String> {
        let promises =
            |name: &String| self.config(&format!("remote.{name}.promisor")).is_some_and(|value| value == "true");
        self.config("extensions.partialClone").or_else(|| self.remote_names().into_iter().find(promises))
    }

    /// In a partial clone, fetches those of `objects` that are absent in one request, as `git diff` would.
    /// A tree comes with the trees below it.
    /// A failure is not reported here: each blob then reads as missing, and is named and counted as such.
    pub fn fetch_absent(&self, objects: impl IntoIterator<Item = ObjectId>) {
        let Some(remote) = self.promisor() else { return };
        let absent = objects.into_iter().filter(|&id| self.probe(id) == Err(Unreadable::Missing));
        let wanted: String = absent.map(|id| format!("{id}\n")).collect();
        if wanted.is_empty() || std::env::var_os("GIT_NO_LAZY_FETCH").is_some_and(|value| value != "0") {
            return;
        }
        let mut fetch = self.git();
        fetch.args(["-c", "fetch.negotiationAlgorithm=noop", "fetch", "--no-tags", "--no-write-fetch-head"]);
        fetch.args(["--recurse-submodules=no", "--filter=blob:none", "--stdin", "--end-of-options", &remote]);
        if let Ok(mut child) = fetch.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn() {
            let _ = child.stdin.take().map(|mut stdin| stdin.write_all(wanted.as_bytes()));
            let _ = child.wait();
        }
    }
}

pub(super) fn printed(output: &Output) -> Result<String> {
    ensure!(output.status.success(), "git failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8_lossy(&output.stdout).trim_end().to_owned())
}
