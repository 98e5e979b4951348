//! The files of a section, and the options in their headers.

use std::collections::BTreeSet;
use std::path::{Component, Path};

use anyhow::{Context, Result, bail, ensure};

use super::case::Part;

/// Stands for the number of a copy or of a repetition.
const NUMBER: &str = "{n}";

pub struct Edit {
    pub path: String,
    pub action: Action,
}

pub enum Action {
    Write(Vec<u8>),
    Delete,
    MoveFrom(String),
}

pub fn edits(files: &[Part]) -> Result<Vec<Edit>> {
    let mut edits = Vec::new();
    for (header, body) in files {
        edits.extend(edits_of(header, body).with_context(|| format!("in `-- {header} --`"))?);
    }
    let mut seen = BTreeSet::new();
    for Edit { path, .. } in &edits {
        ensure!(seen.insert(path), "`{path}` is given twice");
    }
    Ok(edits)
}

fn edits_of(header: &str, body: &[&str]) -> Result<Vec<Edit>> {
    let (path, options) = with_options(header);
    let edit = |path: &str, action| Ok(Edit { path: inside(path)?, action });
    let textless = |action| {
        ensure!(body.is_empty() && options.len() == 1, "it takes no text and no other option");
        Ok(vec![edit(path, action)?])
    };
    let first = options.first().copied().unwrap_or_default();
    if first == "deleted" {
        textless(Action::Delete)
    } else if let Some(old) = first.strip_prefix("moved from ") {
        textless(Action::MoveFrom(inside(old)?))
    } else if let Some(copies) = first.strip_prefix("copies ") {
        let copy = |n: usize| {
            let text = numbered(&body.join("\n"), n);
            edit(&numbered(path, n), Action::Write(contents(&Vec::from_iter(text.lines()), &options[1..])?))
        };
        (1..=copies.parse()?).map(copy).collect()
    } else {
        Ok(vec![edit(path, Action::Write(contents(body, &options)?))?])
    }
}

/// Splits `name (one, two)`.
pub fn with_options(header: &str) -> (&str, Vec<&str>) {
    let split = header.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
    split.map_or((header, Vec::new()), |(name, options)| (name, options.split(", ").collect()))
}

pub fn contents(body: &[&str], options: &[&str]) -> Result<Vec<u8>> {
    let mut text: String = body.iter().flat_map(|line| [line, "\n"]).collect();
    for option in options.iter().filter(|option| **option != "escaped") {
        let times = option.strip_prefix("repeated ").with_context(|| format!("unknown option `{option}`"))?;
        text = (1..=times.parse()?).map(|n| numbered(&text, n)).collect();
    }
    if options.contains(&"escaped") { unescaped(&text) } else { Ok(text.into_bytes()) }
}

fn numbered(text: &str, n: usize) -> String {
    text.replace(NUMBER, &n.to_string())
}

fn inside(path: &str) -> Result<String> {
    let is_inside = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    ensure!(is_inside, "`{path}` leaves the repository");
    Ok(path.to_owned())
}

fn unescaped(mut text: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    while let Some((plain, escape)) = text.split_once('\\') {
        let (byte, length) = match escape.chars().next() {
            Some('\n') => (None, 1),
            Some('0') => (Some(0), 1),
            Some('n') => (Some(b'\n'), 1),
            Some('r') => (Some(b'\r'), 1),
            Some('t') => (Some(b'\t'), 1),
            Some('\\') => (Some(b'\\'), 1),
            Some('x') => (Some(u8::from_str_radix(escape.get(1..3).unwrap_or_default(), 16)?), 3),
            other => bail!("unknown escape `\\{}`", other.unwrap_or_default()),
        };
        bytes.extend(plain.bytes().chain(byte));
        text = &escape[length..];
    }
    bytes.extend(text.bytes());
    Ok(bytes)
}

#[test]
fn any_bytes_can_be_written() {
    assert_eq!(contents(&[r"a\0\xff\r", r"\\b\t\n\"], &["escaped"]).unwrap(), b"a\0\xff\r\n\\b\t\n");
    assert_eq!(contents(&[r"\0{n}"], &["repeated 2"]).unwrap(), b"\\01\n\\02\n");
    assert_eq!(contents(&[], &[]).unwrap(), b"");
}
