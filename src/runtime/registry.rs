//! Skills and pipelines by name: those built in, and those that a repository defines.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, bail, ensure};

use super::pipeline::Source;
use super::trigger::Trigger;
use super::{Contract, EVENT, Field, Pipeline, Skill, user};
use crate::model::yaml::YamlError;
use crate::text::spelling::did_you_mean;
use crate::text::{self, path};

/// Where a repository keeps one kind of definition.
pub struct Shelf {
    pub folder: &'static str,
    suffix: &'static str,
}

impl Shelf {
    pub const PIPELINES: Self = Self { folder: ".skillweave/pipelines", suffix: ".pipeline" };
    pub const SKILLS: Self = Self { folder: ".skillweave/skills", suffix: ".skill" };

    pub fn path(&self, name: &str) -> String {
        format!("{}/{name}{}.yaml", self.folder, self.suffix)
    }

    pub(super) fn name_of<'a>(&self, file: &'a str) -> Option<&'a str> {
        path::stem(file).strip_suffix(self.suffix).filter(|_| path::parent(file) == self.folder && is_yaml(file))
    }
}

fn is_yaml(file: &str) -> bool {
    matches!(path::extension(file), "yaml" | "yml")
}

/// A repository's files, on disk or in a snapshot. Paths are relative to its root.
pub trait Definitions: Send + Sync {
    /// The files in `folder`, which need not exist.
    fn list(&self, folder: &str) -> Result<Vec<String>>;

    /// `None` where there is no such file.
    fn read(&self, path: &str) -> Result<Option<String>>;
}

/// The definitions on disk below a root.
pub struct Folder(pub PathBuf);

impl Folder {
    fn locate(&self, path: &str) -> Result<Option<PathBuf>> {
        let named = self.0.join(path);
        if !named.exists() {
            return Ok(None);
        }
        let real = named.canonicalize()?;
        ensure!(real.starts_with(self.0.canonicalize()?), "{path} leads outside the repository");
        Ok(Some(real))
    }
}

impl Definitions for Folder {
    fn list(&self, folder: &str) -> Result<Vec<String>> {
        let Some(real) = self.locate(folder)? else { return Ok(Vec::new()) };
        let entries = real.read_dir().with_context(|| format!("cannot read {folder}"))?;
        entries.map(|entry| Ok(format!("{folder}/{}", entry?.file_name().to_string_lossy()))).collect()
    }

    fn read(&self, path: &str) -> Result<Option<String>> {
        let bytes = self.locate(path)?.map(std::fs::read).transpose().with_context(|| format!("cannot read {path}"))?;
        Ok(bytes.map(|bytes| text::decode(&bytes)))
    }
}

/// A skill with its contract.
pub(crate) struct Registered {
    pub skill: Box<dyn Skill>,
    pub contract: Contract,
    /// The file of a skill that a user wrote.
    pub source: Option<Source>,
    /// The program and arguments of a tool.
    pub command: Vec<String>,
    /// The variables that a tool gets.
    pub env: Vec<String>,
}

/// The skills and pipelines that can be named.
pub struct Registry {
    skills: Vec<Arc<Registered>>,
    pipelines: Vec<(&'static str, &'static str)>,
    pub(super) inputs: Vec<&'static str>,
    definitions: Option<Arc<dyn Definitions>>,
    triggers: OnceLock<Vec<(String, Trigger)>>,
}

impl Default for Registry {
    fn default() -> Self {
        Self::new()
    }
}

impl Registry {
    /// A registry with nothing in it.
    pub fn new() -> Self {
        let (skills, pipelines, definitions, triggers) = Default::default();
        Self { skills, pipelines, inputs: vec![EVENT.name], definitions, triggers }
    }

    /// Adds a skill, in place of any other of its name.
    pub fn add(&mut self, skill: impl Skill + 'static) {
        let contract = skill.contract();
        self.skills.retain(|known| known.contract.name != contract.name);
        let (source, command, env) = Default::default();
        self.skills.push(Arc::new(Registered { skill: Box::new(skill), contract, source, command, env }));
    }

    /// Declares a field that the caller of a run owns.
    pub fn input<T>(&mut self, field: Field<T>) {
        self.inputs.push(field.name);
    }

    pub(crate) fn add_pipeline(&mut self, name: &'static str, yaml: &'static str) {
        self.pipelines.push((name, yaml));
    }

    /// Also looks in a repository's `.skillweave/`, but only once a name is asked for.
    pub(crate) fn read_from(&mut self, definitions: Arc<dyn Definitions>) {
        self.definitions = Some(definitions);
    }

    /// Loads and validates a pipeline by name.
    pub fn pipeline(&self, name: &str) -> Result<Pipeline> {
        Ok(Pipeline::load(self.pipeline_source(name)?, self)?)
    }

    /// Loads and validates a pipeline from its YAML, which errors call `origin`.
    pub fn parse_pipeline(&self, origin: &str, yaml: &str) -> Result<Pipeline> {
        Ok(Pipeline::load(Source { origin: origin.to_owned(), yaml: yaml.to_owned().into() }, self)?)
    }

    /// The repository's pipelines whose trigger is `wanted`, each with its name. No other is resolved.
    pub(crate) fn triggered(&self, wanted: impl Fn(&Trigger) -> bool) -> Result<Vec<(String, Pipeline)>> {
        let waiting = self.triggers()?.iter().filter(|(_, trigger)| wanted(trigger));
        waiting.map(|(name, _)| Ok((name.clone(), self.pipeline(name)?))).collect()
    }

    /// Read once, since a hook asks twice: for itself, and for what follows its run.
    fn triggers(&self) -> Result<&[(String, Trigger)]> {
        if let Some(triggers) = self.triggers.get() {
            return Ok(triggers);
        }
        let read =
            |name: String| self.pipeline_source(&name)?.trigger().map(|trigger| (name, trigger)).map_err(Into::into);
        let triggers = self.defined_names(&Shelf::PIPELINES)?.into_iter().map(read).collect::<Result<_>>()?;
        Ok(self.triggers.get_or_init(|| triggers))
    }

    /// A repository's pipeline takes the place of a shipped one of the same name.
    pub(crate) fn pipeline_source(&self, name: &str) -> Result<Source> {
        if let Some(source) = self.defined(&Shelf::PIPELINES, name)? {
            return Ok(source);
        }
        match self.pipelines.iter().find(|(shipped, _)| *shipped == name) {
            Some((_, yaml)) => Ok(Source { origin: format!("{name}.pipeline.yaml"), yaml: Cow::Borrowed(yaml) }),
            None => bail!("unknown pipeline `{name}`{}", suggestion(name, &self.pipeline_names()?)),
        }
    }

    /// A built-in skill keeps its name, so that no repository can stand in for `gate`.
    pub(crate) fn skill(&self, name: &str) -> Result<Arc<Registered>> {
        if let Some(built_in) = self.skills.iter().find(|known| known.contract.name == name) {
            return Ok(built_in.clone());
        }
        match self.defined(&Shelf::SKILLS, name)? {
            Some(source) => Ok(Arc::new(user::load(name, source)?)),
            None => bail!("unknown skill `{name}`{}", suggestion(name, &self.skill_names()?)),
        }
    }

    /// Fails where the repository's skill `name` is invalid, or would never be used.
    pub(crate) fn check_skill(&self, name: &str) -> Result<()> {
        match (self.skill(name)?.source.is_some(), self.defined(&Shelf::SKILLS, name)?) {
            (false, Some(source)) => {
                Err(source.error_at("name", format!("`{name}` is a built-in skill's name")).into())
            }
            _ => Ok(()),
        }
    }

    /// YAML files that lie among the pipelines but are not read as any, so that a gate is not left off unnoticed.
    pub(crate) fn misnamed_files(&self) -> Result<Vec<YamlError>> {
        let shelf = &Shelf::PIPELINES;
        let files = self.files(shelf)?.into_iter().filter(|file| is_yaml(file) && shelf.name_of(file).is_none());
        let message = |file: &str| format!("it is not read; rename it to {}", shelf.path(path::stem(file)));
        Ok(files.map(|name| YamlError { message: message(&name), name, line: 1, column: 1 }).collect())
    }

    /// A folder that cannot be read counts as having some, so that its error is met.
    pub(crate) fn has_own_pipelines(&self) -> bool {
        !self.files(&Shelf::PIPELINES).is_ok_and(|files| files.is_empty())
    }

    /// The built-in skills, then the repository's.
    pub fn skill_names(&self) -> Result<Vec<String>> {
        self.names(self.skills.iter().map(|known| known.contract.name.as_ref()), &Shelf::SKILLS)
    }

    /// The shipped pipelines, then the repository's.
    pub fn pipeline_names(&self) -> Result<Vec<String>> {
        self.names(self.pipelines.iter().map(|(name, _)| *name), &Shelf::PIPELINES)
    }

    fn names<'a>(&self, built_in: impl Iterator<Item = &'a str>, shelf: &Shelf) -> Result<Vec<String>> {
        let mut names: Vec<String> = built_in.map(str::to_owned).collect();
        for name in self.defined_names(shelf)? {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        Ok(names)
    }

    pub(crate) fn defined_names(&self, shelf: &Shelf) -> Result<Vec<String>> {
        Ok(self.files(shelf)?.iter().filter_map(|file| shelf.name_of(file)).map(str::to_owned).collect())
    }

    fn files(&self, shelf: &Shelf) -> Result<Vec<String>> {
        let mut files = self.definitions.as_ref().map_or(Ok(Vec::new()), |found| found.list(shelf.folder))?;
        files.sort();
        Ok(files)
    }

    fn defined(&self, shelf: &Shelf, name: &str) -> Result<Option<Source>> {
        let origin = self.files(shelf)?.into_iter().find(|file| shelf.name_of(file) == Some(name));
        let (Some(origin), Some(definitions)) = (origin, &self.definitions) else { return Ok(None) };
        Ok(definitions.read(&origin)?.map(|yaml| Source { origin, yaml: yaml.into() }))
    }
}

fn suggestion(typed: &str, known: &[String]) -> String {
    match did_you_mean(typed, known.iter().map(String::as_str)) {
        hint if hint.is_empty() => "; `skillweave list` shows what there is".to_owned(),
        hint => hint,
    }
}
