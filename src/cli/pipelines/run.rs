//! `run`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ArgGroup;
use jiff::ZonedDateTime;
use serde_json::{Value as Json, json};

use super::launch::{Launched, Launcher};
use super::resume::{self, Resumed};
use super::watch::Watcher;
use super::{load, versioned};
use crate::cli::verify::{Args, Display};
use crate::cli::{Exit, output};
use crate::report::Format;
use crate::runtime::store::Store;
use crate::runtime::trigger::{Kind, Occasion};
use crate::runtime::{Capability, Pipeline};
use crate::verify::{Session, read_text};

#[derive(clap::Args)]
#[group(skip)]
#[command(group(ArgGroup::new("occasion").args(["due", "event", "watch", "resume"])))]
pub struct Command {
    /// A pipeline's name, or its file. With --due, --event or --watch, the default is all that wait for that
    #[arg(required_unless_present = "occasion")]
    pipeline: Option<String>,
    /// Grant exec, net or env:read for this run; may be repeated
    #[arg(long, value_name = "CAP", value_delimiter = ',')]
    allow: Vec<Capability>,
    /// Approve a human checkpoint without being asked
    #[arg(long)]
    approve: bool,
    /// Run what a `cron` line has made due since the last call
    #[arg(long)]
    due: bool,
    /// Answer a webhook whose JSON body is in FILE; `-` is the standard input
    #[arg(long, value_name = "FILE")]
    event: Option<PathBuf>,
    /// Run whenever files change, until interrupted
    #[arg(long)]
    watch: bool,
    /// Go on from a run's checkpoint, with the inputs that it had
    #[arg(long, value_name = "RUN_ID")]
    #[arg(conflicts_with_all = ["pipeline", "mode", "message", "sources", "context", "threshold", "prose_threshold"])]
    resume: Option<String>,
    #[command(flatten)]
    flags: Args,
    #[command(flatten)]
    display: Display,
}

pub fn run(command: Command) -> Result<Exit> {
    let can_hold_several =
        matches!(command.display.format, Format::Text | Format::Short | Format::Json | Format::Github);
    let is_single = command.resume.is_some() || (command.pipeline.is_some() && !command.watch);
    ensure!(is_single || can_hold_several, "this format can show only one run; name a pipeline, without --watch");
    match (&command.resume, &command.event, &command.pipeline) {
        (Some(run), ..) => command.resume(resume::enter(run)?),
        (_, Some(file), _) => command.answer_event(file),
        _ if command.due => command.run_due(),
        _ if command.watch => command.watch(),
        (.., name) => {
            let (session, name) = (command.flags.clone().open()?, name.as_deref().unwrap_or_default());
            let launcher = command.launcher(&session, &command.flags);
            let launched = launcher.launch(name, &load(&session, name)?, &session.occasion(Kind::Manual), None)?;
            launcher.show(&launched).map(|()| Exit::passed_if(launched.passed()))
        }
    }
}

impl Command {
    fn launcher<'a>(&'a self, session: &'a Session, flags: &'a Args) -> Launcher<'a> {
        Launcher { session, allowed: &self.allow, is_approved: self.approve, display: self.display, flags: Some(flags) }
    }

    fn resume(&self, Resumed { invocation, occasion: then, checkpoint }: Resumed) -> Result<Exit> {
        let flags = invocation.flags.with_judge_of(&self.flags);
        let session = flags.clone().open()?;
        let now = session.occasion(then.kind);
        let paths = if then.kind == Kind::FileWatch { then.paths } else { now.paths };
        let occasion = Occasion { paths, branch: now.branch, change_id: now.change_id, ..then };
        let (launcher, name) = (self.launcher(&session, &flags), &invocation.pipeline);
        let launched = launcher.launch(name, &load(&session, name)?, &occasion, Some(checkpoint))?;
        launcher.show(&launched).map(|()| Exit::passed_if(launched.passed()))
    }

    fn answer_event(&self, file: &Path) -> Result<Exit> {
        let payload: Json = serde_json::from_str(&read_text(file)?.body)
            .with_context(|| format!("{} does not hold JSON", file.display()))?;
        let session = self.flags.clone().open()?;
        let waiting = self.waiting_for(&session, Kind::Webhook)?;
        self.launch_all(&session, &waiting, &Occasion { payload, ..session.occasion(Kind::Webhook) })
    }

    fn run_due(&self) -> Result<Exit> {
        let (session, now) = (self.flags.clone().open()?, ZonedDateTime::now());
        let mut due = Vec::new();
        for (name, pipeline) in self.waiting_for(&session, Kind::Cron)? {
            let schedule = pipeline.trigger.cron.as_ref().with_context(|| format!("`{name}` has no `cron` line"))?;
            let since = Store::at(&session.host.root).swap_last_asked(pipeline.name(), now.timestamp());
            if schedule.is_due(since.context("cannot record the time of this call")?, &now) {
                due.push((name, pipeline));
            }
        }
        self.launch_all(&session, &due, &session.occasion(Kind::Cron))
    }

    fn watch(&self) -> Result<Exit> {
        let names = self.waiting_for(&self.flags.clone().open()?, Kind::FileWatch)?.into_iter().map(|(name, _)| name);
        let names: Vec<_> = names.collect();
        ensure!(!names.is_empty(), "no pipeline has a `file_watch` trigger; name the one to run");
        let mut watcher = Watcher::start()?;
        if !self.display.quiet {
            output::notice(format_args!("watching for {}; Ctrl-C ends it", names.join(", ")));
        }
        loop {
            // A file saved half way, such as the pipeline's own, must not end the watch.
            if let Err(cause) = self.answer_edit(watcher.next_edit()?) {
                output::error(format_args!("{cause:#}"));
            }
        }
    }

    fn answer_edit(&self, paths: Vec<String>) -> Result<()> {
        let session = self.flags.clone().open()?;
        let mut touched = self.waiting_for(&session, Kind::FileWatch)?;
        touched.retain(|(_, pipeline)| paths.iter().any(|path| pipeline.trigger.covers(path)));
        if !touched.is_empty() {
            self.launch_all(&session, &touched, &Occasion { paths, ..session.occasion(Kind::FileWatch) })?;
        }
        Ok(())
    }

    /// The pipeline that is named, or else all with a trigger of this kind.
    fn waiting_for(&self, session: &Session, kind: Kind) -> Result<Vec<(String, Pipeline)>> {
        match &self.pipeline {
            Some(name) => Ok(vec![(name.clone(), load(session, name)?)]),
            None => session.registry.triggered(|trigger| trigger.kind == kind),
        }
    }

    /// One pipeline that cannot run does not keep the others from running.
    fn launch_all(&self, session: &Session, pipelines: &[(String, Pipeline)], occasion: &Occasion) -> Result<Exit> {
        let (launcher, is_json) = (self.launcher(session, &self.flags), self.display.format == Format::Json);
        let (mut runs, mut all_ran) = (Vec::new(), true);
        for (name, pipeline) in pipelines {
            match launcher.launch(name, pipeline, occasion, None) {
                Ok(launched) => {
                    if is_json {
                        launcher.notices(&launched);
                    } else {
                        launcher.show(&launched)?;
                    }
                    runs.push(launched);
                }
                Err(cause) => {
                    output::error(format_args!("`{name}` could not run: {cause:#}"));
                    all_ran = false;
                }
            }
        }
        if is_json {
            output::json(&versioned(json!({"runs": runs.iter().map(Launched::json).collect::<Json>()})))?;
        } else if pipelines.is_empty() && !self.display.quiet {
            output::notice(if self.due { "nothing is due" } else { "no pipeline has a `webhook` trigger" });
        }
        Ok(if all_ran { Exit::passed_if(runs.iter().all(Launched::passed)) } else { Exit::CouldNotRun })
    }
}
