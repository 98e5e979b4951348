//! `hooks agent`: the answer to one call of a coding agent.

use std::ffi::OsString;
use std::io::Read;
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::ValueEnum;
use serde_json::Value;

use super::{open, request};
use crate::cards::Agent;
use crate::cli::{Exit, output};
use crate::git::Repo;
use crate::model::finding::Finding;
use crate::report::{Layout, REPLY, text};
use crate::setup::agents::{self, AgentSettings, Call, Conversation, Handover, MAX_ANSWER_BYTES, Moment, Wired};
use crate::text::{Text, decode, printable};
use crate::verify::{Mode, Request};

/// How many warnings about a final message the user is shown.
const DOUBTS_SHOWN: usize = 5;

/// An error exits with 1, which every agent shows and goes on from; 2 would block it.
pub(super) fn answer(words: &[OsString]) -> Exit {
    let answer = || {
        let named = named(words).context("`hooks agent` takes one name: claude, codex, cursor or gemini")?;
        let mut input = Vec::new();
        std::io::stdin().read_to_end(&mut input).context("cannot read the standard input")?;
        let call = Call::parse(named, &decode(&input))?;
        output::json(&answer_to(&call, named)?.unwrap_or_else(|| call.carry_on()))
    };
    Exit::passed_if(answer().inspect_err(|cause| output::error(format_args!("skillweave: {cause:#}"))).is_ok())
}

fn named(words: &[OsString]) -> Option<Agent> {
    let [name] = words else { return None };
    Agent::from_str(name.to_str()?, true).ok()
}

fn answer_to(call: &Call, named: Agent) -> Result<Option<Value>> {
    let Some(repo) = Repo::containing(call.folder())?.filter(|repo| repo.root().is_some()) else { return Ok(None) };
    let has_its_own_hook = || AgentSettings::open(&repo, call.agent).is_ok_and(|own| own.wired() != Wired::Not);
    if call.agent != named && has_its_own_hook() {
        return Ok(None);
    }
    agents::note_call(&repo, call.agent);
    match call.moment() {
        Moment::Touching => return cards(&repo, call),
        Moment::Stopping => return verdict(&repo, call),
        Moment::Starting => Conversation::start_turn(&repo, call)?,
        Moment::Replying => Conversation::of(&repo, call)?.keep_reply(),
        Moment::Compacting => Handover::of(&repo, call).forget(),
        Moment::Other => {}
    }
    Ok(None)
}

fn cards(repo: &Arc<Repo>, call: &Call) -> Result<Option<Value>> {
    let paths = call.paths(repo);
    Conversation::ensure_started(repo, call, if call.only_reads() { &[] } else { &paths })?;
    if paths.is_empty() {
        return Ok(None);
    }
    let (snapshot, settings) = crate::verify::cards_near(repo, &paths)?;
    let prompt = Handover::of(repo, call).prompt(paths, &snapshot, &settings)?;
    Ok((!prompt.is_empty()).then(|| call.add_context(&prompt)))
}

fn verdict(repo: &Arc<Repo>, call: &Call) -> Result<Option<Value>> {
    let conversation = Conversation::of(repo, call)?;
    let message = Some(Text::new(REPLY, conversation.reply()));
    let session = open(repo, Request { message, ..request(Mode::Conversation(conversation.work().clone()))? })?;
    let result = session.verify()?;
    let (errors, warnings): (Vec<_>, Vec<_>) = result.findings.iter().partition(|finding| finding.is_error());
    let start = conversation.work().start.filter(|_| !session.host.commits().is_empty()).map(|start| start.short());
    let left = session.host.head().context("there is no working tree")?;
    if conversation.end_turn(left, (!result.grounded).then_some(&errors))? {
        return Ok(Some(call.send_back(&reason(&text::summary(&result), &errors, start))));
    }
    let doubts = warnings.into_iter().filter(|warning| warning.path == REPLY).take(DOUBTS_SHOWN);
    let doubts: Vec<_> =
        doubts.map(|it| printable(&format!("skillweave doubts \"{}\": {}.", it.text, it.message))).collect();
    Ok((!doubts.is_empty()).then(|| call.tell_user(&doubts.join("\n"))))
}

/// The errors, as many as the agent will be shown. `start` is the commit that it began at, if it has committed since.
fn reason(summary: &str, errors: &[&Finding], start: Option<String>) -> String {
    let is_in_files = errors.is_empty() || errors.iter().any(|error| error.path != REPLY);
    let (subject, flag) = match start {
        Some(start) => (format!("the changes since {start}"), format!("--base {start}")),
        None => ("the uncommitted changes".to_owned(), "--worktree".to_owned()),
    };
    let subject = if is_in_files { &subject } else { "your final message" };
    let (mut reason, layout) = (format!("skillweave does not pass {subject}: {summary}.\n\n"), Layout::default());
    for diagnostic in text::diagnostics(errors, layout) {
        let shown = anstream::adapter::strip_str(diagnostic.render(layout).as_str()).to_string();
        if reason.len() + shown.len() > MAX_ANSWER_BYTES {
            break;
        }
        reason += &shown;
    }
    let advice = [
        (errors.iter().any(|error| error.fixable), format!("`skillweave verify {flag} --fix` applies the renames.")),
        (is_in_files, "Make the text and the code agree.".to_owned()),
        (is_in_files, format!("`skillweave verify {flag} --format short` lists every finding.")),
        (
            errors.iter().any(|error| error.path == REPLY),
            "Do what your final message says, or tell the user what you did instead.".to_owned(),
        ),
    ];
    reason + &Vec::from_iter(advice.into_iter().filter_map(|(applies, advice)| applies.then_some(advice))).join(" ")
}
