//! What runs leave in `.skillweave/runs`: traces, checkpoints, history and memory.
//!
//! Rows are NDJSON, and a run only appends them, a whole line at a time. Pruning and `due` rewrite files under a
//! lock. Readers pass over a torn line, so a kill or a full disk costs one row at most. No path through a symbolic link
//! is ever opened.

pub mod checkpoint;
mod due;
pub mod history;
pub mod memory;
mod prune;
pub mod trace;

use std::fs::{self, File, OpenOptions};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::redact::redacted_line;
use super::step::lock;

pub const RUNS_FOLDER: &str = ".skillweave/runs";

/// The version of every row that is stored.
const FORMAT: u32 = 1;

/// The runs of one repository.
#[derive(Clone, Debug)]
pub struct Store {
    root: PathBuf,
    /// The folders that are known to be no links.
    plain: Arc<Mutex<Vec<String>>>,
}

/// A row as it is stored. Its version comes first, so that it can be read without parsing the rest.
#[derive(Serialize)]
struct Versioned<'a, T> {
    schema: u32,
    #[serde(flatten)]
    row: &'a T,
}

impl Store {
    pub fn at(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), plain: Arc::default() }
    }

    /// Where `name` lies in the runs folder.
    pub fn locate(&self, name: &str) -> io::Result<PathBuf> {
        self.entry(name)?;
        refuse_link(&self.root, &format!("{RUNS_FOLDER}/{name}"))
    }

    /// The same, for creating anew or removing, neither of which follows a link in the last place.
    fn entry(&self, name: &str) -> io::Result<PathBuf> {
        let (relative, mut plain) = (format!("{RUNS_FOLDER}/{name}"), lock(&self.plain));
        for folder in relative.match_indices('/').map(|(at, _)| &relative[..at]) {
            if !plain.iter().any(|known| known == folder) {
                refuse_link(&self.root, folder)?;
                plain.push(folder.to_owned());
            }
        }
        Ok(self.root.join(relative))
    }

    /// Makes the folder, which hides itself from git.
    pub fn prepare(&self) -> io::Result<()> {
        if self.entry(".gitignore")?.symlink_metadata().is_ok_and(|found| found.is_file() && found.len() > 0) {
            return Ok(());
        }
        let mut file = self.open(".gitignore", File::options().write(true).create(true).truncate(false))?;
        // On a full disk an empty one would be left for `git add` to find.
        file.write_all(b"*\n").inspect_err(|_| drop(self.locate(".gitignore").and_then(fs::remove_file)))
    }

    fn open(&self, name: &str, options: &OpenOptions) -> io::Result<File> {
        open_or_make_folder(&self.locate(name)?, options)
    }

    /// Starts a file that one run alone writes.
    fn create(&self, name: &str) -> io::Result<Log> {
        open_or_make_folder(&self.entry(name)?, File::options().append(true).create_new(true)).map(Log)
    }

    /// Adds a row to a file that all runs share.
    fn append(&self, name: &str, row: &impl Serialize) -> io::Result<()> {
        let lock = self.lock_file()?;
        // Appends need no lock among themselves. This one keeps them from a file that pruning is about to replace.
        let _ = lock.lock_shared();
        let mut file = self.open(name, File::options().read(true).append(true).create(true))?;
        let is_torn = tail(&mut file, 1)?.first().is_some_and(|&last| last != b'\n');
        file.write_all(format!("{}{}", if is_torn { "\n" } else { "" }, line(row)).as_bytes())
    }

    fn lock_file(&self) -> io::Result<File> {
        self.open("memory/lock", File::options().read(true).append(true).create(true))
    }

    /// The last `limit` bytes of a file, or nothing where there is none.
    fn read(&self, name: &str, limit: u64) -> io::Result<Vec<u8>> {
        match File::open(self.locate(name)?) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            opened => tail(&mut opened?, limit),
        }
    }

    fn rows<T: DeserializeOwned>(&self, name: &str) -> io::Result<Vec<T>> {
        Ok(lines(&self.read(name, u64::MAX)?).filter_map(parse).collect())
    }

    /// The runs that have a trace, oldest first.
    pub fn run_ids(&self) -> io::Result<Vec<String>> {
        let entries = match self.locate("")?.read_dir() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let id_of = |name: &str| name.strip_suffix(".ndjson").filter(|id| is_run_id(id)).map(str::to_owned);
        let mut ids: Vec<_> = entries.flatten().filter_map(|entry| id_of(entry.file_name().to_str()?)).collect();
        ids.sort_unstable();
        Ok(ids)
    }
}

fn open_or_make_folder(path: &Path, options: &OpenOptions) -> io::Result<File> {
    match (options.open(path), path.parent()) {
        (Err(error), Some(folder)) if error.kind() == ErrorKind::NotFound => {
            fs::create_dir_all(folder)?;
            options.open(path)
        }
        (opened, _) => opened,
    }
}

pub fn refuse_link(root: &Path, relative: &str) -> io::Result<PathBuf> {
    let path = root.join(relative);
    if path.is_symlink() { Err(io::Error::other(format!("{relative} is a symbolic link"))) } else { Ok(path) }
}

/// A file of one run's rows.
pub(super) struct Log(File);

impl Log {
    pub fn add(&mut self, row: &impl Serialize) -> io::Result<()> {
        self.0.write_all(line(row).as_bytes())
    }
}

fn line(row: &impl Serialize) -> String {
    redacted_line(&Versioned { schema: FORMAT, row }) + "\n"
}

fn lines(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    bytes.split(|&byte| byte == b'\n').filter(|line| !line.is_empty())
}

/// `None` for a line that is torn, or of a format that this version does not know.
fn parse<T: DeserializeOwned>(line: &[u8]) -> Option<T> {
    let version = line.strip_prefix(br#"{"schema":"#)?.split(|&byte| byte == b',').next()?;
    (str::from_utf8(version).ok()?.parse() == Ok(FORMAT)).then(|| serde_json::from_slice(line).ok())?
}

fn tail(file: &mut File, limit: u64) -> io::Result<Vec<u8>> {
    let length = file.metadata()?.len();
    let wanted = length.min(limit);
    file.seek(SeekFrom::Start(length - wanted))?;
    let mut bytes = Vec::with_capacity(wanted as usize);
    file.take(wanted).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Such as `20260301-091500-123-7f3a9c`: ids sort by time, and runs that start together still differ.
pub(super) fn new_run_id(started: Timestamp) -> String {
    // One process may start several runs within a millisecond, and these keep their order too.
    static NEXT: LazyLock<AtomicU64> =
        LazyLock::new(|| AtomicU64::new(RandomState::new().hash_one(std::process::id()) & 0x7f_ffff));
    let number = NEXT.fetch_add(1, Ordering::Relaxed) & 0xff_ffff;
    format!("{}-{:03}-{number:06x}", id_prefix(started), started.subsec_millisecond())
}

fn id_prefix(time: Timestamp) -> impl std::fmt::Display {
    time.strftime("%Y%m%d-%H%M%S")
}

fn is_run_id(name: &str) -> bool {
    name.split('-').map(str::len).eq([8, 6, 3, 6]) && name.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_that_start_together_keep_their_order() {
        let ids: Vec<_> = (0..20).map(|_| new_run_id(Timestamp::UNIX_EPOCH)).collect();
        assert!(ids.is_sorted_by(|one, next| one < next) && ids.iter().all(|id| is_run_id(id)));
    }
}
