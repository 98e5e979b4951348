//! `new`.

use anyhow::{Result, ensure};

use super::survey;
use crate::cli::{Exit, output};
use crate::runtime::Shelf;
use crate::setup::files;

const PLACEHOLDER: &str = "my-name";
const LONGEST_NAME: usize = 64;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// A pipeline, in .skillweave/pipelines
    Pipeline {
        /// Such as api-gate
        name: String,
    },
    /// A skill, in .skillweave/skills
    Skill {
        /// Such as check-schemas
        name: String,
        #[arg(long, value_enum, default_value_t)]
        class: Class,
    },
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Class {
    /// It runs a program
    #[default]
    Tool,
    /// It asks a model
    Probabilistic,
}

pub fn run(command: &Command) -> Result<Exit> {
    let session = survey()?;
    let (name, taken, scaffolds, next) = match command {
        Command::Pipeline { name } => (
            name,
            session.registry.defined_names(&Shelf::PIPELINES)?,
            vec![(Shelf::PIPELINES.path(name), include_str!("scaffolds/pipeline.yaml"))],
            format!("run {name} --worktree"),
        ),
        Command::Skill { name, class: Class::Tool } => (
            name,
            session.registry.skill_names()?,
            vec![
                (Shelf::SKILLS.path(name), include_str!("scaffolds/tool.yaml")),
                (format!("{}/{name}.py", Shelf::SKILLS.folder), include_str!("scaffolds/tool.py")),
            ],
            format!("test {name} --allow exec,env:read"),
        ),
        Command::Skill { name, class: Class::Probabilistic } => (
            name,
            session.registry.skill_names()?,
            vec![(Shelf::SKILLS.path(name), include_str!("scaffolds/probabilistic.yaml"))],
            format!("test {name} --judge PROVIDER"),
        ),
    };
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    ensure!(
        is_plain && name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.len() <= LONGEST_NAME,
        "a name is a letter, then letters, digits, `-` and `_`, {LONGEST_NAME} at most"
    );
    ensure!(!taken.contains(name), "`{name}` exists already");
    for (path, _) in &scaffolds {
        ensure!(!files::unlinked(&session.host.root, path)?.exists(), "{path} exists already");
    }
    for (path, scaffold) in &scaffolds {
        files::write(&session.host.root.join(path), scaffold.replace(PLACEHOLDER, name).as_bytes(), 0o666)?;
        output::print(path)?;
    }
    output::notice(format_args!("try it with `skillweave {next}`"));
    Ok(Exit::Passed)
}
