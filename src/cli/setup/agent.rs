//! `hooks install --agent` and `hooks uninstall --agent`.

use anyhow::{Context, Result};

use crate::cards::Agent;
use crate::cli::{output, repo};
use crate::setup::agents::{AgentSettings, Wired, wiring};
use crate::setup::hooks::on_path;

const UNTOUCHED: &str = "the settings were left as they are";

pub(super) fn install(agent: Agent) -> Result<()> {
    let settings = AgentSettings::open(&*repo()?, agent).context(UNTOUCHED)?;
    let name = settings.name;
    let done = match settings.wired() {
        Wired::Fully => return output::print(format_args!("{name} already has skillweave's hooks.")),
        Wired::Partly => "Upgraded skillweave's hooks in",
        Wired::Not => "Added skillweave's hooks to",
    };
    settings.install().context(UNTOUCHED)?;
    output::print(format_args!("{done} {name}. Commit it to share them."))?;
    output::notice(format_args!("for the agent to run them, {}", wiring(agent).condition));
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
