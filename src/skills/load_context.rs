//! `load-context`: SigMap's files, as evidence or as the text under test.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value as Json, json};

use super::host::{Host, Subject};
use super::state::INPUT;
use crate::index::sigmap::{QUERY_FILE, SigMapContext};
use crate::model::verdict::VerifyResult;
use crate::runtime::{Capability, Class, Contract, Field, Skill, Step, Value, halt};
use crate::text::{Text, count};

pub const CONTEXT: Field<Context> = Field::new("context");

const DEFAULT_FOLDER: &str = ".context";
const NAME_A_MODE: &str = "name what to verify with --staged, --worktree, --all, --base REV or --input FILE; ";

pub struct Context {
    /// As findings name it.
    pub folder: String,
    pub files: SigMapContext,
    /// Whether `query-context.md` is itself the text under test.
    pub is_input: bool,
}

impl Context {
    pub fn input(&self) -> Option<&Text> {
        self.files.query.as_ref().filter(|_| self.is_input)
    }
}

impl Value for Context {
    fn to_json(&self) -> Json {
        let files = self.files.files().map(|path| (path.to_owned(), json!(self.files.signatures(path))));
        json!({ "folder": self.folder, "files": files.collect::<Json>() })
    }

    fn checkpoint(&self) -> Json {
        let query = self.files.query.as_ref().map(Value::checkpoint);
        json!({ "folder": self.folder, "files": self.files.files().count(), "query": query })
    }
}

pub struct LoadContext;

impl Skill for LoadContext {
    fn contract(&self) -> Contract {
        Contract::new("load-context", Class::Deterministic)
            .does("reads SigMap's CONTEXT, which is the input where no other is given")
            .does_not("run SigMap, or alter a given input")
            .may_read(INPUT)
            .writes(CONTEXT)
            .needs(Capability::FsRead)
    }

    fn run(&self, step: &mut Step) -> Result<()> {
        let host = step.service::<Host>()?;
        let is_input = matches!(host.subject, Subject::Text) && step.find(INPUT)?.is_none();
        let folder = context_folder(host);
        let mut files = match read(step, host) {
            Ok(files) => files,
            Err(cause) if is_input => return Err(cause),
            Err(cause) => {
                step.notice(format!("SigMap's CONTEXT was left out: {cause:#}"));
                SigMapContext::default()
            }
        };
        let shown = |path: &Path| path.strip_prefix(&host.root).unwrap_or(path).to_string_lossy().into_owned();
        let query_name = shown(&folder.join(QUERY_FILE));
        match &mut files.query {
            Some(query) => query.name = query_name,
            None if is_input => {
                return Err(halt(format!("{NAME_A_MODE}there is no {query_name}, which `sigmap ask` writes")));
            }
            None => {}
        }
        let context = Context { folder: shown(&folder), files, is_input };
        step.summary(format!("{} listed", count(context.files.files().count(), "file")));
        step.set(CONTEXT, context)
    }
}

/// What is missing, if a run halted because it names nothing to verify and has no CONTEXT either.
pub fn lacks_a_subject(result: &VerifyResult) -> Option<&str> {
    result.reason.as_ref()?.strip_prefix(NAME_A_MODE)
}

/// SigMap's lines for the changed files. `load-context` reports a CONTEXT that cannot be read.
pub fn signatures(step: &Step) -> Result<Vec<String>> {
    let host = step.service::<Host>()?;
    let Some(change) = host.change() else { return Ok(Vec::new()) };
    Ok(read(step, host).unwrap_or_default().signatures_of(change))
}

pub fn context_folder(host: &Host) -> PathBuf {
    host.context.clone().unwrap_or_else(|| host.root.join(DEFAULT_FOLDER))
}

fn read(step: &Step, host: &Host) -> Result<SigMapContext> {
    let folder = context_folder(host);
    if folder.try_exists().is_ok_and(|exists| !exists) {
        return Ok(SigMapContext::default());
    }
    SigMapContext::read_with(&folder, |path| step.read_file(path))
}
