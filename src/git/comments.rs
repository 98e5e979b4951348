//! Which lines git will strip from a commit message.

use super::change::Change;

impl Change {
    /// What starts the lines that git is yet to strip from this change's message, which may be `auto`.
    /// `None` where every line stays, as in a message that is committed or a pull request's description.
    pub fn comment_prefix(&self) -> Option<String> {
        let repo = &self.head.repo;
        let strips = match repo.config("commit.cleanup").as_deref() {
            _ if self.head.commit.is_some() => false,
            Some("strip") => true,
            Some("whitespace" | "verbatim" | "scissors") => false,
            // By default git strips only an edited message, and it tells its hooks in this way that there is no editor.
            _ => std::env::var_os("GIT_EDITOR").is_none_or(|editor| editor != ":"),
        };
        let configured = || repo.config("core.commentString").or_else(|| repo.config("core.commentChar"));
        strips.then(|| configured().filter(|prefix| !prefix.is_empty()).unwrap_or_else(|| "#".to_owned()))
    }
}
