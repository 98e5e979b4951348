//! `test`.

use anyhow::{Result, ensure};
use serde_json::json;

use super::{Format, open};
use crate::cli::judge::JudgeArgs;
use crate::cli::{Exit, output};
use crate::runtime::{Anchor, Capability, Contract, Outcome, Pipeline, golden};
use crate::skills::INPUT;
use crate::text::{Text, count};
use crate::verify::{Request, Session};

#[derive(clap::Args)]
#[group(skip)]
pub struct Command {
    /// A skill's name
    skill: String,
    /// Grant exec, net or env:read; may be repeated
    #[arg(long, value_name = "CAP", value_delimiter = ',')]
    allow: Vec<Capability>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    judge: JudgeArgs,
}

pub fn run(command: &Command) -> Result<Exit> {
    let session = open(Request { judge: command.judge.options()?, ..Request::default() })?;
    let (name, skill) = (&command.skill, session.registry.skill(&command.skill)?);
    let anchors = &skill.contract.anchors;
    ensure!(!anchors.is_empty(), "`{name}` has no golden anchors, so there is nothing to test it against");
    let is_built_in = skill.source.is_none();
    // A built-in skill reads typed fields, so its anchors give a text, which is parsed for it.
    let pipeline = match is_built_in {
        true => session
            .registry
            .parse_pipeline(name, &format!("{{name: test, pipeline: [{{skill: parse-input}}, {{skill: {name}}}]}}"))?,
        false => Pipeline::of_skill(skill.clone()),
    };
    let lacking = pipeline.privileges().into_iter().filter(|needed| !command.allow.contains(needed));
    let lacking: Vec<_> = lacking.map(|needed| needed.to_string()).collect();
    ensure!(lacking.is_empty(), "`{name}` needs a grant; test it with --allow {}", lacking.join(","));

    let mut faults = Vec::new();
    for anchor in anchors {
        let outcome = attempt(&session, &pipeline, anchor, is_built_in, &command.allow)?;
        outcome.notices.iter().for_each(output::notice);
        faults.push(fault(&outcome, &skill.contract, anchor));
    }
    let passed = faults.iter().filter(|fault| fault.is_none()).count();
    let lines =
        faults.iter().zip(1..).filter_map(|(fault, number)| Some(format!("anchor {number}: {}\n", fault.as_ref()?)));
    let text = format!("{}{name}: {passed} of {} passed", lines.collect::<String>(), count(faults.len(), "anchor"));
    let each: Vec<_> = faults.iter().map(|fault| json!({"passed": fault.is_none(), "reason": fault})).collect();
    command.format.show(text, json!({"skill": name, "passed": passed == faults.len(), "anchors": each}))?;
    Ok(Exit::passed_if(passed == faults.len()))
}

fn attempt(
    session: &Session,
    pipeline: &Pipeline,
    anchor: &Anchor,
    is_built_in: bool,
    allowed: &[Capability],
) -> Result<Outcome> {
    let run = session.prepare(pipeline).unrecorded().granting(allowed.iter().copied());
    match anchor.input["input"].as_str().filter(|_| is_built_in) {
        Some(text) => run.input(INPUT, Text::new("anchor", text)).start(),
        None => run.inputs(&anchor.input).start(),
    }
}

/// An anchor may expect error findings, which halt a run although the skill did its job.
fn fault(outcome: &Outcome, skill: &Contract, anchor: &Anchor) -> Option<String> {
    match &outcome.halt {
        Some(halt) if !outcome.steps.iter().any(|step| *step == skill.name) => Some(halt.reason.clone()),
        _ => golden::departure(&anchor.output, &outcome.output_of(skill), skill.class),
    }
}
