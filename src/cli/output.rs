//! Results go to stdout; notices, errors and progress to stderr. No control character of a user's text reaches either.

use std::fmt::Display;
use std::io::{ErrorKind, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::builder::styling::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde::Serialize;

use crate::report::{self, Rendered};
use crate::text::printable;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For people
    #[default]
    Text,
    /// For scripts
    Json,
}

/// Prints a result, and ends its line if it does not.
pub fn print(text: impl Display) -> Result<()> {
    rendered(&Rendered::plain(&text.to_string()))
}

pub fn json(value: &impl Serialize) -> Result<()> {
    rendered(&report::json::render(value)?)
}

/// Prints a report, in colour where stdout shows it.
pub fn rendered(report: &Rendered) -> Result<()> {
    let text = report.as_str();
    let ending = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    let mut stdout = anstream::stdout().lock();
    match write!(stdout, "{text}{ending}").and_then(|()| stdout.flush()) {
        // A reader that has seen enough, such as `head`, does not change the verdict.
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the result"),
    }
}

/// Prints for a person, on stderr, where stdout is for a program.
pub fn aside(report: &Rendered) {
    let _ = write!(anstream::stderr(), "{}", report.as_str());
}

/// What something is for, and how to do it.
pub type Step = (String, String);

pub fn steps(steps: &[Step]) -> Result<()> {
    let width = steps.iter().map(|(purpose, _)| purpose.len() + 2).max().unwrap_or_default();
    let line = |(purpose, how): &Step| {
        format!("  {:width$}{}\n", format!("{purpose}:"), how.replace('\n', &format!("\n  {:width$}", "")))
    };
    print(steps.iter().map(line).collect::<String>())
}

/// How many columns the terminal has, if there is one or `COLUMNS` says.
pub fn width() -> Option<usize> {
    let of_terminal = || terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| usize::from(width.0));
    std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok()).or_else(of_terminal).map(|it| it.max(40))
}

/// Says what could not be read, known or stored, or what to do next.
pub fn notice(message: impl Display) {
    labelled("note", AnsiColor::Cyan.on_default().bold(), message);
}

pub fn error(message: impl Display) {
    labelled("error", AnsiColor::Red.on_default().bold(), message);
}

fn labelled(label: &str, style: Style, message: impl Display) {
    // With stderr gone there is nowhere left to complain.
    let _ = writeln!(anstream::stderr(), "{style}{label}{style:#}: {}", printable(&message.to_string()));
}

/// A bar that appears once work has lasted a second, on a terminal only, and is wiped when dropped.
pub struct Progress(Option<Ticker>);

struct Ticker {
    bar: ProgressBar,
    stop: mpsc::Sender<()>,
    thread: JoinHandle<()>,
}

impl Progress {
    const DELAY: Duration = Duration::from_secs(1);
    const TICK: Duration = Duration::from_millis(100);

    pub fn start(quiet: bool) -> Self {
        Self((!quiet && std::io::stderr().is_terminal()).then(|| {
            let bar = ProgressBar::hidden();
            let (stop, stopped) = mpsc::channel();
            let shown = bar.clone();
            let thread = std::thread::spawn(move || {
                if stopped.recv_timeout(Self::DELAY) != Err(RecvTimeoutError::Timeout) {
                    return;
                }
                let style = ProgressStyle::with_template("{spinner} [{bar:24}] {pos}/{len} {msg} ({elapsed})");
                shown.set_style(style.expect("the template is valid").progress_chars("=> "));
                shown.set_draw_target(ProgressDrawTarget::stderr());
                while stopped.recv_timeout(Self::TICK) == Err(RecvTimeoutError::Timeout) {
                    shown.tick();
                }
            });
            Ticker { bar, stop, thread }
        }))
    }

    /// A function to tell what is under way, how much is done, and of how much.
    pub fn reporter(&self) -> impl Fn(&str, usize, usize) + Send + Sync + use<> {
        let bar = self.0.as_ref().map(|ticker| ticker.bar.clone());
        move |label, done, total| {
            if let Some(bar) = &bar {
                bar.set_length(total as u64);
                bar.set_position(done as u64);
                bar.set_message(printable(label));
            }
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(Ticker { bar, stop, thread }) = self.0.take() {
            drop(stop);
            let _ = thread.join();
            bar.finish_and_clear();
        }
    }
}
