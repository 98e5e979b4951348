//! Where and when a card applies.

use serde::{Deserialize, Serialize};

use crate::text::glob::{Glob, Globs};
use crate::text::path;

/// Every part that is given must hold. With none, the scope is the whole repository.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scope {
    /// The folder that a nested rule file governs.
    pub folder: String,
    pub paths: Option<Globs>,
    /// Files or folders, matched as path suffixes.
    pub modules: Vec<String>,
    pub tasks: Vec<String>,
    pub phases: Vec<String>,
    /// Whether only a query can call it up, as with a skill that an agent picks by its description.
    pub on_request: bool,
}

impl Scope {
    pub fn covers(&self, path: &str) -> bool {
        path::is_within(path, &self.folder)
            && self.paths.as_ref().is_none_or(|globs| globs.matches(path))
            && (self.modules.is_empty() || self.modules.iter().any(|module| is_in_module(path, module)))
    }

    /// Folders that together hold all that it covers.
    pub fn folders(&self) -> impl Iterator<Item = &str> {
        let mut of_globs = self.paths.iter().flat_map(Globs::plain).map(Glob::folder).peekable();
        let own = of_globs.peek().is_none().then_some(self.folder.as_str());
        of_globs.chain(own)
    }

    /// Whether it allows the task and the phase, where the caller names them.
    pub fn suits(&self, task: Option<&str>, phase: Option<&str>) -> bool {
        let allows = |listed: &[String], named: Option<&str>| {
            named.is_none_or(|named| listed.is_empty() || listed.contains(&named.to_lowercase()))
        };
        allows(&self.tasks, task) && allows(&self.phases, phase)
    }
}

impl std::fmt::Display for Scope {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let paths = self.paths.as_ref().map(|globs| match globs.written().join(", ") {
            none if none.is_empty() => "nothing".to_owned(),
            listed => listed,
        });
        let parts = [
            self.on_request.then(|| "on request".to_owned()),
            paths,
            (!self.modules.is_empty()).then(|| format!("module {}", self.modules.join(", "))),
            (!self.folder.is_empty()).then(|| format!("in {}/", self.folder)),
        ];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        formatter.write_str(&if parts.is_empty() { "everywhere".to_owned() } else { parts.join("; ") })
    }
}

pub fn is_in_module(path: &str, module: &str) -> bool {
    let module = module.trim_start_matches("./").trim_matches('/');
    path::with_ancestors(path).any(|part| path::ends_with(part, module))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_is_a_file_or_a_folder_matched_by_whole_components() {
        assert!(is_in_module("src/billing/pay.rs", "billing/pay.rs") && is_in_module("src/billing/pay.rs", "billing/"));
        assert!(!is_in_module("src/rebilling/pay.rs", "billing/pay.rs") && !is_in_module("src/billing.rs", "billing"));
    }

    #[test]
    fn a_task_filters_only_when_the_caller_names_one() {
        let scope = Scope { tasks: vec!["edit".to_owned()], ..Scope::default() };
        assert!(scope.suits(None, Some("call")) && scope.suits(Some("Edit"), None));
        assert!(!scope.suits(Some("review"), None));
    }
}
