//! `hooks install --agent`, `hooks uninstall --agent` and `hooks agent`.

use std::ffi::OsString;
use std::io::Read;
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::ValueEnum;
use serde_json::{Value, json};

use super::{open, request};
use crate::cards::Agent;
use crate::cli::{Exit, output, repo};
use crate::git::Repo;
use crate::model::verdict::VerifyResult;
use crate::report::{Layout, text};
use crate::setup::agents::{self, AgentSettings, Call, Conversation, MAX_ANSWER_BYTES, Moment};
use crate::setup::hooks::on_path;
use crate::text::decode;
use crate::verify::Mode;

const UNTOUCHED: &str = "the settings were left as they are";

pub(super) fn install(agent: Agent) -> Result<()> {
    let settings = AgentSettings::open(&*repo()?, agent).context(UNTOUCHED)?;
    let name = settings.name;
    if !settings.install().context(UNTOUCHED)? {
        return output::print(format_args!("{name} already has skillweave's hooks."));
    }
    output::print(format_args!("Added skillweave's hooks to {name}. Commit it to share them."))?;
    if agent == Agent::Codex {
        output::notice("Codex leaves new hooks off until you trust them, with /hooks");
    }
    if on_path().is_none() {
        output::notice("the hooks call `skillweave`, which is not on PATH");
    }
    Ok(())
}

pub(super) fn uninstall(agent: Agent) -> Result<()> {
    let settings = AgentSettings::open(&*repo()?, agent).context(UNTOUCHED)?;
    let name = settings.name;
    output::print(if settings.uninstall()? {
        format!("Removed skillweave's hooks from {name}.")
    } else {
        format!("{name} has no hook of skillweave's.")
    })
}

/// An error exits with 1, which every agent shows and goes on from; 2 would block it.
pub(super) fn answer(words: &[OsString]) -> Exit {
    let answer = || {
        let named = named(words).context("`hooks agent` takes one name: claude, codex, cursor or gemini")?;
        let mut input = Vec::new();
        std::io::stdin().read_to_end(&mut input).context("cannot read the standard input")?;
        output::json(&answer_to(&Call::parse(named, &decode(&input))?, named)?.unwrap_or(json!({})))
    };
    Exit::passed_if(answer().inspect_err(|cause| output::error(format_args!("skillweave: {cause:#}"))).is_ok())
}

fn named(words: &[OsString]) -> Option<Agent> {
    let [name] = words else { return None };
    Agent::from_str(name.to_str()?, true).ok()
}

fn answer_to(call: &Call, named: Agent) -> Result<Option<Value>> {
    let Some(repo) = Repo::containing(call.folder())? else { return Ok(None) };
    let has_its_own_hook = || AgentSettings::open(&repo, call.agent).is_ok_and(|own| own.wired().all(|is| is));
    if call.agent != named && has_its_own_hook() {
        return Ok(None);
    }
    Ok(match call.moment() {
        Moment::Touching(files) => cards(&repo, call, agents::paths_in(&repo, &files))?.map(|it| call.add_context(&it)),
        Moment::Stopping => {
            let result = open(&repo, request(Mode::Worktree)?)?.verify()?;
            let is_sent_back = !result.grounded && Conversation::of(&repo, call).add_reminder(&result.findings);
            is_sent_back.then(|| call.send_back(&reason(&result)))
        }
        Moment::Compacting => {
            Conversation::of(&repo, call).forget();
            None
        }
        Moment::Other => None,
    })
}

fn cards(repo: &Arc<Repo>, call: &Call, paths: Vec<String>) -> Result<Option<String>> {
    if paths.is_empty() {
        return Ok(None);
    }
    let (snapshot, settings) = crate::verify::cards_near(repo, &paths)?;
    let prompt = agents::new_cards(call, paths, &snapshot, &settings)?;
    Ok(Some(prompt).filter(|prompt| !prompt.is_empty()))
}

/// The errors, as many as the agent will be shown.
fn reason(result: &VerifyResult) -> String {
    let mut reason = format!("skillweave does not pass the uncommitted changes: {}.\n\n", text::summary(result));
    let (errors, layout): (Vec<_>, _) =
        (result.findings.iter().filter(|it| it.is_error()).collect(), Layout::default());
    for diagnostic in text::diagnostics(&errors, layout) {
        let shown = anstream::adapter::strip_str(diagnostic.render(layout).as_str()).to_string();
        if reason.len() + shown.len() > MAX_ANSWER_BYTES {
            break;
        }
        reason += &shown;
    }
    if errors.iter().any(|error| error.fixable) {
        reason += "`skillweave verify --worktree --fix` applies the renames. ";
    }
    reason + "Make the text and the code agree. `skillweave verify --worktree --format short` lists every finding."
}
