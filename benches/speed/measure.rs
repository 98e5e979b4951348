//! Running and timing a process.

use std::fmt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use wait4::Wait4;

#[derive(Clone)]
pub struct Job {
    words: Vec<String>,
    exit_code: Option<i32>,
    is_cold: bool,
}

impl Job {
    pub fn new(words: &[impl ToString]) -> Self {
        Self { words: words.iter().map(ToString::to_string).collect(), exit_code: None, is_cold: false }
    }

    /// A run with another verdict did other work, so its time would mean nothing.
    pub fn exiting(self, code: i32) -> Self {
        Self { exit_code: Some(code), ..self }
    }

    /// Without skillweave's cache.
    pub fn cold(self) -> Self {
        Self { is_cold: true, ..self }
    }

    pub fn run(&self, root: &Path) -> Result<Timing> {
        let cache = root.join(".git/skillweave");
        if self.is_cold && cache.exists() {
            std::fs::remove_dir_all(cache)?;
        }
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).current_dir(root).stdout(Stdio::null()).stderr(Stdio::null());
        let start = Instant::now();
        let ended = command.spawn()?.wait4()?;
        let milliseconds = start.elapsed().as_secs_f64() * 1e3;
        let is_expected = |code| self.exit_code.map_or(code < 2, |expected| code == expected);
        ensure!(ended.status.code().is_some_and(is_expected), "`{self}` ended with {}", ended.status);
        Ok(Timing { milliseconds, megabytes: ended.rusage.maxrss as f64 / 1e6 })
    }
}

impl fmt::Display for Job {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.words.join(" "))
    }
}

#[derive(Clone, Copy)]
pub struct Timing {
    pub milliseconds: f64,
    pub megabytes: f64,
}

impl fmt::Display for Timing {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:8.1} ms {:5.0} MB", self.milliseconds, self.megabytes)
    }
}

/// Each job's median run. They take turns, after one round to warm up, so that the machine's mood is shared.
pub fn side_by_side<const N: usize>(root: &Path, runs: usize, jobs: [&Job; N]) -> Result<[Timing; N]> {
    let mut timings = [const { Vec::new() }; N];
    for round in 0..=runs {
        for (job, timings) in jobs.iter().zip(&mut timings) {
            timings.extend(Some(job.run(root)?).filter(|_| round > 0));
        }
    }
    Ok(timings.map(|timings| percentile(timings, 50)))
}

/// The run that so many in a hundred are quicker than.
pub fn percentile(mut timings: Vec<Timing>, percent: usize) -> Timing {
    timings.sort_by(|a, b| a.milliseconds.total_cmp(&b.milliseconds));
    timings[timings.len() * percent / 100]
}

pub fn git(root: &Path, args: &[&str]) -> Result<String> {
    let output = Command::new("git").args(args).current_dir(root).output()?;
    ensure!(output.status.success(), "git {}: {}", args[0], String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}
