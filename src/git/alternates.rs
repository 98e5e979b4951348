//! Object folders that the environment names, as it does for a server's `pre-receive` hook.

use std::sync::Arc;

use anyhow::Result;
use gix::odb::Store;
use tempfile::TempDir;

use super::command::printed;
use super::repo::Repo;

const VARIABLES: [&str; 2] = ["GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES"];

impl Repo {
    /// The objects that git sees, where the environment changes that. gix takes further folders only from a file, so
    /// they are listed in a temporary folder, which must outlive the store.
    pub(super) fn objects_from_environment(&self) -> Result<Option<(Arc<Store>, TempDir)>> {
        if VARIABLES.into_iter().all(|name| std::env::var_os(name).is_none_or(|value| value.is_empty())) {
            return Ok(None);
        }
        let own = printed(&self.ask(&["rev-parse", "--path-format=absolute", "--git-path", "objects"])?)?;
        // Git lists each alternate as an absolute path, quoted as that file wants it.
        let counted = printed(&self.ask(&["count-objects", "--verbose"])?)?;
        let alternates = counted.lines().filter_map(|line| line.strip_prefix("alternate: "));
        let listed: Vec<_> = std::iter::once(own.as_str()).chain(alternates).collect();

        let folder = tempfile::tempdir()?;
        std::fs::create_dir(folder.path().join("info"))?;
        std::fs::write(folder.path().join("info/alternates"), listed.join("\n"))?;
        let store = self.with(|git| {
            let mut replacements = git.objects.store_ref().replacements();
            Store::at_opts(folder.path().to_owned(), git.object_hash(), &mut replacements, Default::default())
        })?;
        Ok(Some((Arc::new(store), folder)))
    }
}
