//! `--fix`: the renames that are certain, applied to the files on disk.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::session::Session;
use crate::cards;
use crate::model::finding::Finding;
use crate::setup::files;
use crate::text::{bare_returns, decode};

/// What became of one file's fixable findings.
pub struct Fix<'a> {
    /// As the findings name it.
    pub path: &'a str,
    /// How many references were rewritten, or why the file was left alone. None were, where it was mended already.
    pub rewritten: Result<usize>,
}

/// Rewrites each file that is still exactly what was verified. `findings` are in reading order.
pub fn apply<'a>(session: &Session, findings: &'a [Finding]) -> Vec<Fix<'a>> {
    let fixable: Vec<_> = findings.iter().filter(|finding| finding.fixable && finding.suggestion.is_some()).collect();
    let files = fixable.chunk_by(|a, b| a.path == b.path);
    files.map(|findings| Fix { path: &findings[0].path, rewritten: rewrite(session, findings) }).collect()
}

fn rewrite(session: &Session, findings: &[&Finding]) -> Result<usize> {
    let (path, verified) = locate(session, &findings[0].path)?;
    let on_disk = std::fs::read(&path)?;
    let (mended, rewritten) = mend(verified.as_bytes(), findings)?;
    ensure!(rewritten > 0, "its references are not where they were found");
    // Git may convert line endings on checkout, which is no edit.
    let disk_is = |text: &str| decode(&on_disk).lines().eq(text.lines());
    if disk_is(&decode(&mended)) {
        return Ok(0);
    }
    ensure!(disk_is(&verified), "it has edits that were not verified; stage or stash them first");
    ensure!(!path.metadata()?.permissions().readonly(), "it is read-only");
    files::write(&path, &mend(&on_disk, findings)?.0, 0o666)?;
    Ok(rewritten)
}

/// Where a file that findings name lies, and the text of it that was verified.
fn locate(session: &Session, name: &str) -> Result<(PathBuf, String)> {
    let Some(snapshot) = session.host.head() else {
        let input = session.input.as_ref().filter(|input| Path::new(&input.name).is_file());
        let input = input.filter(|input| input.name == name).context("it is no file")?;
        return Ok((Path::new(name).canonicalize()?, input.body.clone()));
    };
    ensure!(
        snapshot.commit.is_none() || snapshot.commit == snapshot.repo.head()?,
        "the commit that was verified is not checked out"
    );
    let file = snapshot.get(name).context("it is no file of the repository")?;
    let path = snapshot.repo.root().context("there is no working tree")?.join(name);
    ensure!(path.canonicalize().context("it is not checked out")? == path, "it lies behind a symbolic link");
    Ok((path, snapshot.repo.text(file.id)?))
}

/// The bytes with each finding's text replaced, and how many were. A card's digest follows, if it held before.
fn mend(bytes: &[u8], findings: &[&Finding]) -> Result<(Vec<u8>, usize)> {
    let (bom, body) = match encoding_rs::Encoding::for_bom(bytes) {
        Some((encoding, _)) if encoding != encoding_rs::UTF_8 => {
            bail!("it is {}, and only UTF-8 is rewritten", encoding.name())
        }
        found => bytes.split_at(found.map_or(0, |(_, length)| length)),
    };
    // Findings point into the text as it was read, and the bytes that are kept come from the file.
    let mut read = body.to_vec();
    bare_returns(body).for_each(|at| read[at] = b'\n');
    let line_starts: Vec<_> = std::iter::once(0).chain(memchr::memchr_iter(b'\n', &read).map(|at| at + 1)).collect();
    let (mut mended, mut copied, mut rewritten) = (Vec::new(), 0, 0);
    for finding in findings {
        let line = *line_starts.get(finding.line as usize - 1).context("it is shorter than what was verified")?;
        let start = line + character_widths(&read[line..]).take(finding.column as usize - 1).sum::<usize>();
        // Two findings can share their text, as a link's path and its anchor do.
        if start >= copied && read[start..].starts_with(finding.text.as_bytes()) {
            let end = start + finding.text.len();
            let line_end = if body[start..end] == read[start..end] { "\n" } else { "\r" };
            mended.extend(&body[copied..start]);
            mended.extend(finding.suggestion.as_deref().unwrap_or_default().replace('\n', line_end).bytes());
            (copied, rewritten) = (end, rewritten + 1);
        }
    }
    mended.extend(&body[copied..]);
    if let (true, Ok(before), Ok(after)) =
        (cards::is_card(&findings[0].path), str::from_utf8(body), str::from_utf8(&mended))
        && let Some(renewed) = cards::renew_digest(before, after)
    {
        mended = renewed.into_bytes();
    }
    Ok(([bom, &mended].concat(), rewritten))
}

/// The bytes behind each character that a `Text` has for them, where an invalid sequence is one character.
fn character_widths(bytes: &[u8]) -> impl Iterator<Item = usize> {
    let line = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
    line.utf8_chunks().flat_map(|chunk| {
        let invalid = Some(chunk.invalid().len()).filter(|&length| length > 0);
        chunk.valid().chars().map(char::len_utf8).chain(invalid)
    })
}
