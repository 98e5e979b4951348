//! Pipelines and skills as `list`, `validate` and `trust` show them.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use super::graph;
use super::table::{section, table};
use crate::runtime::trust::Standing;
use crate::runtime::{Capability, Contract, Pipeline, WEBHOOK_VARIABLE, scripts};

pub fn listed<'a>(pipelines: &[Pipeline], skills: impl Iterator<Item = &'a Contract>) -> String {
    let pipelines = pipelines.iter().map(|pipeline| {
        vec![pipeline.name.clone(), pipeline.trigger.kind.to_string(), pipeline.description.trim().to_owned()]
    });
    let skills = skills.map(|skill| vec![skill.name.to_string(), skill.class.to_string(), skill.does.to_string()]);
    (section("Pipelines", pipelines) + &section("Skills", skills)).trim_start().to_owned()
}

pub fn validated(pipeline: &Pipeline, standing: &Standing) -> String {
    let row = |label: &str, text: String| vec![label.to_owned(), text];
    let mut rows = vec![row("needs", joined(pipeline.capabilities()))];
    rows.extend(commands(pipeline));
    if pipeline.posts_events() {
        rows.push(row("posts", format!("events to the address in {WEBHOOK_VARIABLE}")));
    }
    if !pipeline.privileges().is_empty() {
        let grant = format!(
            "`skillweave trust {}` or --allow {}",
            pipeline.argument(),
            joined(pipeline.privileges()).replace(' ', "")
        );
        rows.push(match standing {
            Standing::Granted(_) => row("trust", "granted".to_owned()),
            Standing::Lapsed => row("trust", format!("lapsed when its files changed; it needs {grant}")),
            Standing::Unknown => row("trust", format!("not granted; it needs {grant}")),
        });
    }
    rows.extend(pipeline.warnings.iter().map(|warning| row("warning", warning.to_string())));
    format!("valid: {}\n{}", graph::heading(pipeline), table(&rows))
}

pub fn trusted(pipeline: &Pipeline, scripts: &BTreeSet<String>) -> String {
    let files = pipeline.files().map(|source| source.origin.as_str()).chain(scripts.iter().map(String::as_str));
    let files = files.map(|file| vec!["lapses with".to_owned(), file.to_owned()]);
    let computed = pipeline.nodes.iter().map(|node| &node.skill).filter(|skill| scripts::is_computed(&skill.command));
    let computed = computed.map(|skill| {
        format!("whatever a variable, a glob or a substitution names in the command of `{}`", skill.contract.name)
    });
    let runs_programs = pipeline.nodes.iter().any(|node| !node.skill.command.is_empty());
    let further = runs_programs.then(|| "what these programs import or go on to run, such as a Makefile".to_owned());
    let unseen = computed.chain(further).map(|what| vec!["cannot see".to_owned(), what]);
    format!(
        "`{}` may now use {} in this repository. Its programs run with your rights, in no sandbox.\n{}",
        pipeline.name,
        joined(pipeline.privileges()),
        table(&commands(pipeline).chain(files).chain(unseen).collect::<Vec<_>>())
    )
}

/// A row for each program that the pipeline runs, with the variables that it gets.
fn commands(pipeline: &Pipeline) -> impl Iterator<Item = Vec<String>> {
    pipeline.nodes.iter().map(|node| &node.skill).filter(|skill| !skill.command.is_empty()).map(|skill| {
        let command = shlex::try_join(skill.command.iter().map(String::as_str)).unwrap_or_default();
        let variables = if skill.env.is_empty() { String::new() } else { format!(" (with {})", skill.env.join(", ")) };
        vec!["runs".to_owned(), command + &variables]
    })
}

fn joined(capabilities: impl IntoIterator<Item = Capability>) -> String {
    let names: Vec<_> = capabilities.into_iter().map(|capability| capability.to_string()).collect();
    if names.is_empty() { "nothing".to_owned() } else { names.join(", ") }
}

pub fn pipeline_json(pipeline: &Pipeline) -> Json {
    json!({
        "name": pipeline.name, "version": pipeline.version, "domain": pipeline.domain,
        "description": pipeline.description, "trigger": pipeline.trigger.kind,
        "steps": pipeline.skills().map(|skill| &*skill.name).collect::<Json>(),
        "capabilities": pipeline.capabilities(),
    })
}

pub fn skill_json(skill: &Contract) -> Json {
    json!({
        "name": skill.name, "execution_class": skill.class, "does": skill.does, "does_not": skill.does_not,
        "reads": skill.required, "may_read": skill.optional, "writes": skill.written,
        "asserts": skill.assertions.iter().map(|assertion| &*assertion.sentence).collect::<Json>(),
        "capabilities": skill.capabilities, "golden_anchors": skill.anchors.len(),
    })
}
