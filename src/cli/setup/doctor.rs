//! `doctor`.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;

use super::hooks::shown;
use super::survey;
use crate::cards::{Agent, Cards};
use crate::cli::{Exit, output, repo};
use crate::git::{Kind, Repo};
use crate::judge;
use crate::model::settings::CONFIG_PATH;
use crate::model::settings::cards::name_of;
use crate::setup::agents::{AgentSettings, Wired, since_last_call, wiring};
use crate::setup::hooks::{Hook, Hooks, Occupant, on_path};
use crate::text::count;
use crate::verify::Session;
use crate::workspace::{is_doc, is_unread};

/// A check that finds no problem; one that does returns it as an error.
enum State {
    Sound(String),
    /// It works, but less well than it could.
    Impaired(String),
}

pub(super) fn run() -> Result<Exit> {
    let repo = repo()?;
    let hooks = Hooks::of(&repo)?;
    let mut checks: Vec<_> = Hook::ALL.map(|hook| (hook.name().to_owned(), git_hook(&repo, &hooks, hook))).into();
    checks.push(("binary".to_owned(), binary(&hooks)));
    for &agent in Agent::value_variants() {
        checks.extend(agent_hooks(&repo, agent).transpose().map(|state| (name_of(agent), state)));
    }
    let settings = match survey(&repo) {
        Ok(session) => {
            vec![
                ("config", config(&session)),
                ("docs", docs(&session)),
                ("cards", cards(&session)),
                ("pipelines", pipelines(&session)),
            ]
        }
        Err(cause) => vec![("config", Err(cause))],
    };
    let rest = settings.into_iter().chain([("clone", Ok(clone(&repo))), ("judge", judge())]);
    checks.extend(rest.map(|(subject, state)| (subject.to_owned(), state)));

    for (subject, state) in &checks {
        let (word, detail) = match state {
            Ok(State::Sound(detail)) => ("ok", detail.clone()),
            Ok(State::Impaired(detail)) => ("warning", detail.clone()),
            Err(cause) => ("problem", format!("{cause:#}")),
        };
        output::print(format_args!("{word:9}{subject:18}{detail}"))?;
    }
    Ok(Exit::passed_if(checks.iter().all(|(_, state)| state.is_ok())))
}

fn git_hook(repo: &Repo, hooks: &Hooks, hook: Hook) -> Result<State> {
    const MEND: &str = "run `skillweave hooks install`";
    hooks.ensure_enabled()?;
    let (path, occupant) = (shown(repo, &hooks.path(hook)), hooks.occupant(hook)?);
    if let Some(manager) = hooks.manager()?.filter(|_| occupant != Occupant::Ours) {
        let name = manager.name();
        ensure!(hooks.is_called_by(manager, hook), "left to {name}, which does not run skillweave; {MEND}");
        return Ok(State::Sound(format!("through {name}")));
    }
    match occupant {
        Occupant::Nothing => bail!("not installed; {MEND}"),
        Occupant::Other => bail!("{path} does not call skillweave; {MEND}"),
        _ if !hooks.is_executable(hook) => bail!("{path} is not executable, so git skips it"),
        Occupant::Ours | Occupant::Caller => Ok(State::Sound(path)),
    }
}

fn binary(hooks: &Hooks) -> Result<State> {
    let found = hooks.binary().context("the hooks cannot find `skillweave`; put it on PATH")?;
    let is_this_one = found.canonicalize()? == std::env::current_exe()?.canonicalize()?;
    let found = found.display();
    Ok(if is_this_one {
        State::Sound(format!("{found}, version {}", env!("CARGO_PKG_VERSION")))
    } else {
        State::Impaired(format!("the hooks run {found}, which is not this program"))
    })
}

/// `None` for an agent that has no hook of ours.
fn agent_hooks(repo: &Repo, agent: Agent) -> Result<Option<State>> {
    let settings = match AgentSettings::open(repo, agent) {
        Ok(settings) if settings.wired() != Wired::Not => settings,
        Ok(_) => return Ok(None),
        Err(cause) => return Ok(Some(State::Impaired(format!("{cause:#}")))),
    };
    let (name, condition) = (settings.name, wiring(agent).condition);
    let called = since_last_call(repo, agent).map(|age| format!("last called {}", ago(age)));
    let outdated = (settings.wired() == Wired::Partly)
        .then(|| format!("its hooks are outdated; run `skillweave hooks install --agent {}`", name_of(agent)));
    let upgrade = outdated.as_ref().map(|outdated| format!(", and {outdated}")).unwrap_or_default();
    ensure!(on_path().is_some(), "{name} calls `skillweave`, which is not on PATH{upgrade}");
    Ok(Some(match (called, outdated) {
        (Some(called), None) => State::Sound(format!("{name}, {called}")),
        (None, None) => State::Impaired(format!("{name}, never called in this clone; {condition}")),
        (called, Some(outdated)) => {
            State::Impaired(format!("{name}, {}; {outdated}", called.as_deref().unwrap_or("no call noted")))
        }
    }))
}

fn ago(age: Duration) -> String {
    let units = [(24 * 60 * 60, "day"), (60 * 60, "hour"), (60, "minute")];
    match units.into_iter().find(|&(seconds, _)| age.as_secs() >= seconds) {
        Some((seconds, unit)) => format!("{} ago", count((age.as_secs() / seconds) as usize, unit)),
        None => "just now".to_owned(),
    }
}

fn config(session: &Session) -> Result<State> {
    let snapshot = session.host.head().context("there is no working tree")?;
    let misnamed = [".skillweave.yaml", ".skillweave.yml"];
    Ok(match misnamed.into_iter().find(|path| snapshot.get(path).is_some()) {
        _ if snapshot.get(CONFIG_PATH).is_some() => State::Sound(CONFIG_PATH.to_owned()),
        Some(path) => State::Impaired(format!("{path} is not read; rename it to {CONFIG_PATH}")),
        None if session.host.root.join(CONFIG_PATH).exists() => {
            State::Impaired(format!("git ignores {CONFIG_PATH}, so no hook reads it"))
        }
        None => State::Sound("none, so the defaults apply".to_owned()),
    })
}

fn docs(session: &Session) -> Result<State> {
    let (snapshot, settings) = (session.host.head().context("there is no working tree")?, &session.host.settings.docs);
    let paths = snapshot.files().filter(|file| file.kind == Kind::File).map(|file| file.path);
    let read = paths.clone().filter(|path| is_doc(path, settings)).count();
    let unread: Vec<_> = paths.filter(|path| is_unread(path, settings)).collect();
    Ok(match unread.first() {
        None => State::Sound(format!("{read} read")),
        Some(first) => State::Impaired(format!(
            "{read} read, {} skipped in a format that is not read, such as {first}",
            unread.len()
        )),
    })
}

fn cards(session: &Session) -> Result<State> {
    let cards = Cards::load(session.host.head().context("there is no working tree")?, &session.host.settings.cards);
    let in_force = cards.all().iter().filter(|card| card.is_in_force()).count();
    Ok(match cards.all().len() - in_force + cards.faults().count() {
        0 => State::Sound(format!("{in_force} in force")),
        idle => State::Impaired(format!("{in_force} in force, {idle} not; `skillweave cards lint` says why")),
    })
}

fn pipelines(session: &Session) -> Result<State> {
    let names = session.registry.pipeline_names()?;
    names.iter().try_for_each(|name| session.registry.pipeline(name).map(drop))?;
    Ok(State::Sound(count(names.len(), "valid pipeline")))
}

fn clone(repo: &Repo) -> State {
    if repo.is_shallow() {
        State::Impaired("shallow, so older removals are unknown; run `git fetch --unshallow`".to_owned())
    } else if repo.promisor().is_some() {
        State::Sound("partial; files are fetched as they are needed".to_owned())
    } else {
        State::Sound("complete".to_owned())
    }
}

fn judge() -> Result<State> {
    let options = judge::Options::of_user()?;
    let problems = options.problems();
    ensure!(problems.is_empty(), "{}: {}", options.describe(), problems.join("; "));
    Ok(State::Sound(options.describe()))
}
