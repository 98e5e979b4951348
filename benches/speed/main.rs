//! Times whole processes side by side: skillweave, and the git command that it is held against.
//! `docs/performance.md` has the method and the figures.

#![expect(clippy::print_stdout, reason = "the table is this program's result")]

mod cards;
mod editor;
mod generated;
mod measure;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;

use self::generated::Size;
use self::measure::{Job, Timing, git, percentile, side_by_side};

#[derive(Parser)]
struct Options {
    /// The parts to run
    #[arg(value_parser = ["real", "cards", "editor", "large", "scaling"], default_values = ["large", "scaling"])]
    parts: Vec<String>,
    /// For `real`, `cards` and `editor`: a repository, which is cloned and left as it is
    #[arg(long, requires_all = ["file", "name"])]
    repository: Option<PathBuf>,
    /// For `real`: the source file to edit
    #[arg(long)]
    file: Option<String>,
    /// For `real`: a name that the file defines and a doc cites
    #[arg(long)]
    name: Option<String>,
    /// For `real`: another tool's audit, to time beside `verify --all`
    #[arg(long)]
    peer: Option<String>,
    #[arg(long, default_value = env!("CARGO_BIN_EXE_skillweave"))]
    binary: String,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

const SMALL: Size = Size { files: 1000, docs: 100, sections: 10, cards: 100, commits: 200 };
const LARGE: Size = Size { files: 100_000, docs: 1000, sections: 10, cards: 100, commits: 200 };
const REPLAYED_COMMITS: usize = 100;

fn main() -> Result<()> {
    let options = Options::parse();
    for part in &options.parts {
        let folder = tempfile::tempdir()?;
        let subject = |file, name| Subject { root: folder.path(), binary: &options.binary, file, name };
        match (part.as_str(), &options.repository, &options.file, &options.name) {
            ("real", Some(repository), Some(file), Some(name)) => {
                println!("\n{}", repository.display());
                clone(repository, folder.path())?;
                subject(file, name).compare(options.peer.as_deref())?;
            }
            ("cards", Some(repository), Some(file), Some(name)) => {
                clone(repository, folder.path())?;
                cards::compare(&subject(file, name))?;
            }
            ("editor", Some(repository), Some(file), Some(name)) => {
                clone(repository, folder.path())?;
                editor::compare(&subject(file, name))?;
            }
            ("real" | "cards" | "editor", ..) => anyhow::bail!("`{part}` needs --repository, --file and --name"),
            ("large", ..) => {
                println!("\n{LARGE:?}");
                generated::create(folder.path(), LARGE)?;
                subject(generated::FILE, generated::NAME).compare(None)?;
            }
            _ => scaling(&options.binary)?,
        }
    }
    Ok(())
}

/// Checks out what it can, since a mirror may lack its largest files.
fn clone(repository: &Path, root: &Path) -> Result<()> {
    git(root, &["clone", "--quiet", "--shared", "--no-checkout", &repository.canonicalize()?.to_string_lossy(), "."])?;
    git(root, &["read-tree", "HEAD"])?;
    if let Err(cause) = git(root, &["checkout-index", "--all", "--index"]) {
        println!("some files were not checked out: {}", cause.to_string().lines().next().unwrap_or_default());
    }
    Ok(())
}

struct Subject<'a> {
    root: &'a Path,
    binary: &'a str,
    file: &'a str,
    name: &'a str,
}

impl Subject<'_> {
    fn compare(&self, peer: Option<&str>) -> Result<()> {
        let diff = Job::new(&["git", "diff", "--cached"]);
        let grep = Job::new(&["git", "grep", "--count", self.name]);
        let hook = self.verify("--staged");
        self.stage(edited)?;
        self.row("ordinary edit", 60, hook.clone().exiting(0), diff)?;
        self.row("the same, no cache", 15, hook.clone().exiting(0).cold(), grep.clone())?;
        self.stage(|source| source.replace(self.name, &format!("{}Again", self.name)))?;
        self.row("cited name renamed", 15, hook.clone().exiting(1), grep.clone())?;
        self.row("the same, no cache", 15, hook.exiting(1).cold(), grep.clone())?;
        self.stage(str::to_owned)?;
        self.replay(&grep)?;
        let other =
            peer.map_or(Some(grep), |peer| Some(Job::new(&shlex::split(peer)?))).context("cannot read --peer")?;
        self.row("audit", 3, self.verify("--all"), other.clone())?;
        self.row("the same, no cache", 3, self.verify("--all").cold(), other)
    }

    /// The latest commits, oldest first. The first round has the cache that the commits before left, the second its own.
    fn replay(&self, grep: &Job) -> Result<()> {
        let count = format!("--max-count={REPLAYED_COMMITS}");
        let commits = git(self.root, &["rev-list", &count, "--min-parents=1", "--no-merges", "--reverse", "HEAD"])?;
        for label in ["commits, 95th percentile", "the same, again"] {
            let (mut ours, mut theirs) = (Vec::new(), Vec::new());
            for commit in commits.lines() {
                let verify = Job::new(&[self.binary, "verify", "--base", &format!("{commit}^"), "--head", commit]);
                ours.push(verify.run(self.root)?);
                theirs.push(grep.run(self.root)?);
            }
            print_row(label, percentile(ours, 95), percentile(theirs, 50), grep);
        }
        Ok(())
    }

    fn verify(&self, mode: &str) -> Job {
        Job::new(&[self.binary, "verify", mode])
    }

    fn row(&self, label: &str, runs: usize, ours: Job, theirs: Job) -> Result<()> {
        let [a, b] = side_by_side(self.root, runs, [&ours, &theirs])?;
        print_row(label, a, b, &theirs);
        Ok(())
    }

    /// Stages the committed file, changed by `edit`.
    fn stage(&self, edit: impl Fn(&str) -> String) -> Result<()> {
        std::fs::write(self.root.join(self.file), edit(&git(self.root, &["show", &format!("HEAD:{}", self.file)])?))?;
        // Git distrusts the recorded time of a file that is as new as the index.
        std::thread::sleep(std::time::Duration::from_millis(1100));
        git(self.root, &["add", self.file])?;
        Ok(())
    }
}

fn print_row(label: &str, ours: Timing, theirs: Timing, job: &Job) {
    let ratio = ours.milliseconds / theirs.milliseconds;
    println!("  {label:24} {ours}   {ratio:.2} × `{job}` ({:.1} ms)", theirs.milliseconds);
}

/// Adds a line, and renames a local variable, which takes a word out of the file as most edits do.
fn edited(source: &str) -> String {
    let words = source.split_whitespace().collect::<Vec<_>>();
    let declared = words
        .windows(3)
        .rev()
        .find(|three| matches!(three[0], "const" | "let") && three[2] == "=" && three[1].len() > 8);
    let renamed = declared.map_or_else(|| source.to_owned(), |three| source.replace(three[1], "renamedLocal"));
    renamed + "\n// One more line.\n"
}

fn scaling(binary: &str) -> Result<()> {
    let time = |size| -> Result<[Timing; 2]> {
        let folder = tempfile::tempdir()?;
        generated::create(folder.path(), size)?;
        let subject = Subject { root: folder.path(), binary, file: generated::FILE, name: generated::NAME };
        subject.stage(edited)?;
        let [hook] = side_by_side(folder.path(), 15, [&subject.verify("--staged").exiting(0)])?;
        let [audit] = side_by_side(folder.path(), 5, [&subject.verify("--all").exiting(0).cold()])?;
        Ok([hook, audit])
    };
    println!("\nTen times {SMALL:?}: time and memory of the hook, then of an audit with no cache");
    let small = time(SMALL)?;
    for (label, size) in [
        ("files", Size { files: 10 * SMALL.files, ..SMALL }),
        ("docs", Size { docs: 10 * SMALL.docs, ..SMALL }),
        ("citations", Size { sections: 10 * SMALL.sections, ..SMALL }),
        ("cards", Size { cards: 10 * SMALL.cards, ..SMALL }),
        ("commits", Size { commits: 10 * SMALL.commits, ..SMALL }),
    ] {
        let ratio = |(large, small): (&Timing, &Timing)| {
            format!("{:5.1} × {:5.1} ×", large.milliseconds / small.milliseconds, large.megabytes / small.megabytes)
        };
        println!("  {label:9} {}", time(size)?.iter().zip(&small).map(ratio).collect::<Vec<_>>().join("   "));
    }
    Ok(())
}
