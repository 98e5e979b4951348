//! The tasks that a runner finds, starting from one file.

use std::collections::VecDeque;
use std::sync::Arc;

use super::classify::Area;
use super::{Declared, Index};
use crate::git::{File, Kind as FileKind, Version};
use crate::languages::{Expr, Kind, Runner};
use crate::text::path::{self, file_name, parent};

/// Includes may go round in a circle. One past this many may stand for any task.
const MAX_INCLUDES: usize = 256;

/// All that a runner reads from one starting point.
#[derive(Default)]
pub struct TaskList {
    /// Each task under its whole name, with its namespaces.
    pub tasks: Vec<(String, Declared)>,
    patterns: Vec<(String, Declared)>,
    /// What may stand for any task: a catch-all rule, or an include that cannot be followed.
    pub wildcards: Vec<Declared>,
}

impl TaskList {
    pub fn find(&self, name: &str) -> Option<&Declared> {
        let listed = self.tasks.iter().find(|(own, _)| own == name);
        listed
            .or_else(|| self.patterns.iter().find(|(pattern, _)| matches(pattern, name)))
            .map(|(_, declared)| declared)
    }
}

impl Index {
    /// The files that are written for a runner.
    pub fn task_files(&self, runner: Runner) -> impl Iterator<Item = File<'_>> {
        let listed = |file: File| {
            let runner =
                Runner::of(file.path).filter(|_| file.kind == FileKind::File && Area::of(file.path) != Area::Fixtures);
            Some((runner?, Version::from(file)))
        };
        let all = self.task_files.get_or_init(|| self.under("").filter_map(listed).collect());
        // tox may keep its settings in the package's manifest.
        let has_tox = |file: File| {
            self.text(file.path).is_some_and(|source| source.contains("[tool.tox") || source.contains("[tox:tox]"))
        };
        let is_its = move |own, file| own == runner || (runner, own) == (Runner::Tox, Runner::Pip) && has_tox(file);
        all.iter().filter(move |(own, version)| is_its(*own, version.file())).map(|(_, version)| version.file())
    }

    pub fn task_list(&self, runner: Runner, start: File) -> Arc<TaskList> {
        self.task_lists.get((runner, start.path.to_owned()), || {
            let (mut list, mut pending) = (TaskList::default(), VecDeque::from([(start, String::new())]));
            let mut followed = 0;
            while let Some((file, namespace)) = pending.pop_front() {
                let facts = self.sources.facts_for(file, Some(runner));
                for declared in Declared::all(file.path, &facts, |it| {
                    matches!(it.kind, Kind::Task | Kind::Wildcard | Kind::Include)
                }) {
                    match (declared.kind, &declared.value) {
                        (Kind::Task, _) => list.tasks.push((format!("{namespace}{}", declared.name), declared)),
                        (Kind::Wildcard, Expr::Text(pattern)) => {
                            list.patterns.push((format!("{namespace}{pattern}"), declared))
                        }
                        (Kind::Include, _)
                            if followed < MAX_INCLUDES
                                && let Some(included) = self.included_tasks(runner, start, &declared) =>
                        {
                            followed += 1;
                            let separator = if runner == Runner::Just { "::" } else { ":" };
                            let inner =
                                declared.owner.iter().fold(namespace.clone(), |outer, own| outer + own + separator);
                            pending.push_back((included, inner));
                        }
                        _ => list.wildcards.push(declared),
                    }
                }
            }
            list
        })
    }

    fn included_tasks(&self, runner: Runner, start: File, include: &Declared) -> Option<File<'_>> {
        // make reads a path from where it runs, and the others from the file that gives it.
        let place = path::join(parent(if runner == Runner::Make { start.path } else { &include.path }), &include.name)?;
        let in_folder = || {
            let is_its = |file: &File| runner.finds(file_name(file.path)) || file_name(file.path) == "mod.just";
            self.task_files(runner).find(|file| parent(file.path) == place && is_its(file))
        };
        self.file(&place).or_else(|| self.file(&format!("{place}.just"))).or_else(in_folder)
    }
}

/// Each `*` of `pattern` stands for any text.
fn matches(pattern: &str, name: &str) -> bool {
    let mut parts = pattern.split('*');
    let (first, last) = (parts.next().unwrap_or_default(), parts.next_back().unwrap_or_default());
    let middle = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    middle.is_some_and(|middle| parts.try_fold(middle, |rest, part| Some(rest.split_once(part)?.1)).is_some())
}
