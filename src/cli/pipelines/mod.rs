//! The commands that run, check and observe pipelines.

mod approval;
mod hook;
mod launch;
mod list;
mod new;
mod observe;
mod resume;
mod run;
mod test;
mod trust;
mod validate;
mod watch;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde_json::Value as Json;

pub(super) use self::hook::fire_hook;
pub(super) use self::launch::follow;
use super::output::Format;
use super::{Exit, open, output};
use crate::git::Repo;
use crate::report::graph;
use crate::runtime::{Pipeline, Shelf};
use crate::text::path;
use crate::verify::{Request, Session, read_text};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Run a pipeline now, on a schedule, for an event or on each edit
    Run(Box<run::Command>),
    /// Check a pipeline and its skills, and show what it needs
    Validate(validate::Command),
    /// Draw a pipeline's steps
    #[command(alias = "visualize")]
    Visualise {
        /// A pipeline's name, or its file
        pipeline: String,
        #[arg(long, value_enum, default_value_t)]
        format: Drawing,
    },
    /// Grant a pipeline what it needs, until it changes
    Trust(trust::Command),
    /// List the pipelines and the skills
    List {
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Run a skill against its examples, the golden anchors
    Test(test::Command),
    /// Write a pipeline or a skill to start from
    #[command(subcommand)]
    New(new::Command),
    #[command(flatten)]
    Observe(observe::Command),
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Drawing {
    /// For a terminal
    #[default]
    Text,
    /// A flowchart, which GitHub draws in Markdown
    Mermaid,
}

impl Format {
    fn show(self, text: String, json: Json) -> Result<()> {
        match self {
            Self::Text => output::print(text),
            Self::Json => output::json(&versioned(json)),
        }
    }
}

pub(super) fn run(command: Command) -> Result<Exit> {
    match command {
        Command::Run(command) => run::run(*command),
        Command::Validate(command) => validate::run(&command),
        Command::Visualise { pipeline, format } => {
            let pipeline = load(&survey()?, &pipeline)?;
            let drawing = match format {
                Drawing::Text => graph::text(&pipeline),
                Drawing::Mermaid => graph::mermaid(&pipeline),
            };
            output::print(drawing).map(|()| Exit::Passed)
        }
        Command::Trust(command) => trust::run(&command),
        Command::List { format } => list::run(format),
        Command::Test(command) => test::run(&command),
        Command::New(command) => new::run(&command),
        Command::Observe(command) => observe::run(command),
    }
}

/// A JSON object with the version of its format first.
fn versioned(object: Json) -> Json {
    let fields = object.as_object().cloned().unwrap_or_default();
    [("schema".to_owned(), 1.into())].into_iter().chain(fields).collect::<serde_json::Map<_, _>>().into()
}

/// The settings, pipelines and skills on disk, with nothing to verify.
fn survey() -> Result<Session> {
    open(Request::default())
}

/// The top of the repository, or the current folder outside one. It reads no config, which may be what is broken.
fn root() -> Result<PathBuf> {
    match Repo::from_environment()? {
        Some(repo) => Ok(repo.root().unwrap_or(repo.git_dir()).to_owned()),
        None => Ok(Path::new(".").canonicalize()?),
    }
}

/// The pipeline that the user names, by its name or its file.
fn load(session: &Session, given: &str) -> Result<Pipeline> {
    if given.contains(std::path::is_separator) || matches!(path::extension(given), "yaml" | "yml") {
        return session.registry.parse_pipeline(given, &read_text(Path::new(given))?.body);
    }
    let file = Shelf::PIPELINES.path(given);
    let is_only_on_disk = |snapshot: &std::sync::Arc<crate::git::Snapshot>| {
        snapshot.get(&file).is_none() && session.host.root.join(&file).is_file()
    };
    session.registry.pipeline(given).map_err(|cause| match session.host.policy.as_ref().is_some_and(is_only_on_disk) {
        true => anyhow!("{file} is on disk, but this mode reads pipelines from git; stage or commit it"),
        false => cause,
    })
}
