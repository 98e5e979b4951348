//! `hooks agent`: the answer to one call of a coding agent.

use std::ffi::OsString;
use std::io::Read;
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::ValueEnum;
use serde_json::Value;

use super::{open, request};
use crate::cards::{Agent, is_card};
use crate::cli::{Exit, output};
use crate::git::{FileChange, Repo};
use crate::model::settings::CONFIG_PATH;
use crate::report::{REPLY, agent};
use crate::setup::agents::{self, AgentSettings, Call, Conversation, Handover, MAX_ANSWER_BYTES, Moment, Wired};
use crate::text::{Text, decode};
use crate::verify::{Mode, Request};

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
    let touched = call.touched(repo);
    Conversation::note_tool(repo, call, &touched)?;
    let paths = Vec::from_iter(touched.paths);
    if paths.is_empty() {
        return Ok(None);
    }
    let (snapshot, settings) = crate::verify::cards_near(repo, &paths)?;
    let prompt = Handover::of(repo, call).prompt(paths, &snapshot, &settings)?;
    Ok((!prompt.is_empty()).then(|| call.add_context(&prompt)))
}

fn verdict(repo: &Arc<Repo>, call: &Call) -> Result<Option<Value>> {
    let mut conversation = Conversation::of(repo, call)?;
    let message = conversation.reply(repo)?.map(|reply| Text::new(REPLY, reply));
    let session = open(repo, Request { message, ..request(Mode::Conversation(conversation.work().clone().into()))? })?;
    let (result, change) = (session.verify()?, session.host.change().context("there is no working tree")?);
    let errors: Vec<_> = result.findings.iter().filter(|finding| finding.is_error()).collect();
    if conversation.end_turn(&change.head, (!result.grounded).then_some(&errors))? {
        let start = conversation.work().start.filter(|_| !session.host.commits().is_empty());
        return Ok(Some(call.send_back(&agent::reason(&result, start.map(|start| start.short()), MAX_ANSWER_BYTES))));
    }
    // The agent can edit its own gate, but not unseen.
    let is_gate = |path: &&str| is_card(path) || *path == CONFIG_PATH;
    let edited =
        change.own_files().map(FileChange::path).filter(is_gate).map(|path| format!("the agent has changed {path}"));
    let news: Vec<_> =
        edited.chain(result.findings.iter().map(agent::line)).filter(|line| conversation.is_news(line)).collect();
    if news.is_empty() {
        return Ok(None);
    }
    conversation.save();
    Ok(Some(call.tell_user(&agent::for_the_user(&news))))
}
