//! What SigMap's files say of a project. They are cut short without a mark, so an absence from them proves nothing.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::git::Change;
use crate::text::{Span, Text, decode};

pub const QUERY_FILE: &str = "query-context.md";
const INDEX_FILE: &str = "sig-index.json";
const INDEX_SCHEMA: u32 = 1;

/// The files that SigMap wrote into its CONTEXT folder, usually `.context/`.
#[derive(Debug, Default)]
pub struct SigMapContext {
    /// `query-context.md`.
    pub(crate) query: Option<Text>,
    signatures: BTreeMap<String, Vec<String>>,
}

impl SigMapContext {
    /// Reads `query-context.md` and `sig-index.json`. Either may be absent.
    pub fn read(folder: impl AsRef<Path>) -> Result<Self> {
        Self::read_with(folder.as_ref(), |path| Ok(std::fs::read(path)?))
    }

    pub(crate) fn read_with(folder: &Path, read: impl Fn(&Path) -> Result<Vec<u8>>) -> Result<Self> {
        let text = |name: &str| {
            let path = folder.join(name);
            match read(&path) {
                Ok(bytes) => Ok(Some(Text::new(path.to_string_lossy(), decode(&bytes)))),
                Err(cause) if is_absence(&cause) => Ok(None),
                Err(cause) => Err(cause.context(format!("cannot read {}", path.display()))),
            }
        };
        let mut signatures = text(INDEX_FILE)?.as_ref().map(parse_index).transpose()?.unwrap_or_default();
        let query = text(QUERY_FILE)?;
        if let Some(query) = &query {
            for listing in listings(&query.body) {
                let lines = listing.lines.into_iter().map(|line| query.body[line].to_owned());
                signatures.entry(query.body[listing.path].to_owned()).or_insert_with(|| lines.collect());
            }
        }
        Ok(Self { query, signatures })
    }

    /// The text of `query-context.md`, which holds the answer to the latest `sigmap ask`.
    pub fn query(&self) -> Option<&str> {
        self.query.as_ref().map(|query| query.body.as_str())
    }

    /// The paths that are listed, relative to the project's root and sorted.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.signatures.keys().map(String::as_str)
    }

    /// A file's signature lines, as SigMap wrote them.
    pub fn signatures(&self, path: &str) -> &[String] {
        self.signatures.get(path).map_or(&[], Vec::as_slice)
    }

    /// The lines for the files that `change` touches.
    pub(crate) fn signatures_of(&self, change: &Change) -> Vec<String> {
        let listed = change.files.iter().filter_map(|file| file.versions().find(|version| self.lists(&version.path)));
        listed.flat_map(|version| self.signatures(&version.path)).cloned().collect()
    }

    pub(crate) fn lists(&self, path: &str) -> bool {
        self.signatures.contains_key(path)
    }

    /// The names that a file is said to define.
    pub(crate) fn names(&self, path: &str) -> impl Iterator<Item = &str> {
        self.signatures(path).iter().filter_map(|line| Some(&line[name_in(line)?]))
    }
}

/// Whether reading a file failed because there is none.
pub fn is_absence(cause: &anyhow::Error) -> bool {
    let kind = cause.downcast_ref::<std::io::Error>().map(std::io::Error::kind);
    matches!(kind, Some(ErrorKind::NotFound | ErrorKind::NotADirectory))
}

fn parse_index(text: &Text) -> Result<BTreeMap<String, Vec<String>>> {
    #[derive(Deserialize)]
    struct Index {
        schema: u32,
        #[serde(default)]
        files: BTreeMap<String, Vec<String>>,
    }

    let Index { schema, files } =
        serde_json::from_str(&text.body).with_context(|| format!("{} is not SigMap's index", text.name))?;
    ensure!(schema == INDEX_SCHEMA, "{} has schema {schema}, and this skillweave reads {INDEX_SCHEMA}", text.name);
    Ok(files)
}

/// A `## PATH` heading of `query-context.md`, and the lines of the fence below it.
#[derive(Clone, Debug, PartialEq)]
pub struct Listing {
    pub path: Span,
    pub lines: Vec<Span>,
}

/// SigMap escapes neither paths nor signatures, so its file is read by lines and not as Markdown.
pub fn listings(body: &str) -> Vec<Listing> {
    let mut listings = Vec::new();
    let (mut heading, mut open, mut in_fence) = (None, None::<Listing>, false);
    let mut next = 0;
    for whole in body.split_inclusive('\n') {
        let line = whole.trim_end();
        let span = next..next + line.len();
        next += whole.len();
        if line.starts_with("```") {
            in_fence = !in_fence;
            listings.extend(open.take());
            open = heading.take().map(|path| Listing { path, lines: Vec::new() });
        } else if let Some(listing) = &mut open {
            listing.lines.push(span);
        } else if !in_fence && !line.is_empty() {
            let path = line.strip_prefix("## ").filter(|path| path.contains(['/', '.']));
            heading = path.map(|path| span.end - path.trim_start().len()..span.end);
        }
    }
    listings.extend(open);
    listings
}

/// Whether this is what SigMap writes when it has no file to list.
pub fn is_only_header(body: &str) -> bool {
    let is_header = |line: &str| ["# SigMap Query Context", "Generated: ", "> "].iter().any(|s| line.starts_with(s));
    body.starts_with("# SigMap") && body.lines().all(|line| line.trim().is_empty() || is_header(line))
}

/// Where a signature line, `TEXT[  :START-END][  # HINT]`, has the name that it defines.
pub fn name_in(line: &str) -> Option<Span> {
    const INTRODUCERS: &[&str] = &["class", "enum", "impl", "interface", "module", "object", "struct", "trait", "type"];
    let signature = line.split("  # ").next()?;
    let is_code = signature.contains("  :") || signature.contains('(');
    if !is_code || signature.trim_start().starts_with(['#', '…']) || is_heading(signature) {
        return None;
    }
    // A Go method has its receiver before its name.
    let start = if signature.trim_start().starts_with("func (") { signature.find(')')? + 1 } else { 0 };
    let head = signature[start..].split(['(', '{', '=', ':', '→']).next()?;
    let words = words(head);
    let introducer = words.iter().position(|word| INTRODUCERS.contains(&&head[word.clone()]));
    let name = match introducer {
        Some(at) => words.get(at + 1)?,
        None => words.last()?,
    };
    Some(start + name.start..start + name.end)
}

/// SigMap lists a Markdown file's headings as `h2 Title`.
fn is_heading(signature: &str) -> bool {
    matches!(signature.as_bytes(), [b'h', b'1'..=b'6', b' ', ..])
}

/// The identifiers outside brackets, which hold type parameters.
fn words(head: &str) -> Vec<Span> {
    let mut words: Vec<Span> = Vec::new();
    let mut depth = 0_usize;
    for (at, c) in head.char_indices() {
        match (c, words.last_mut()) {
            ('<' | '[', _) => depth += 1,
            ('>' | ']', _) => depth = depth.saturating_sub(1),
            _ if depth > 0 || !is_word_character(c) => {}
            (_, Some(word)) if word.end == at => word.end += c.len_utf8(),
            _ => words.push(at..at + c.len_utf8()),
        }
    }
    words
}

pub fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_signature_gives_its_name_in_every_language_and_mode() {
        for (line, name) in [
            ("pub fn settle(book: &mut Book,) → Result<Cents, Fault>  :5-10  # Pay (all)", Some("settle")),
            ("pub fn settle  :5-10", Some("settle")),
            ("  async fetchAll<T>(id)→Promise<T>  :12-14", Some("fetchAll")),
            ("export const parse = (text) =>  :6-6", Some("parse")),
            ("export class Till extends Base  :9-19", Some("Till")),
            ("impl<T> Store for Book<T>  :19-37", Some("Store")),
            ("  total: number  :5-5", Some("total")),
            ("  def compare(ours: dict) → list[Gap]", Some("compare")),
            ("@dataclass Gap(id, delta)  :6-8", Some("Gap")),
            ("func (b *Book) Close() error  :3-9", Some("Close")),
            ("  public List<Entry> entries(int from)  :4-6", Some("entries")),
            ("# module: Settles books (nightly).", None),
            ("h2 Setting up (quickly)", None),
            ("… +3 more methods", None),
        ] {
            assert_eq!(name_in(line).map(|span| &line[span]), name, "{line}");
        }
    }

    #[test]
    fn a_heading_inside_a_fence_is_a_signature_line() {
        let body = "# SigMap Query Context\r\n\r\n## src/a b.py\r\n```\r\n## not/a.path\r\ndef f()\r\n```\r\n## Notes\r\n```\r\nx\r\n```";
        let [listing] = &listings(body)[..] else { panic!("one listing expected") };
        assert_eq!(&body[listing.path.clone()], "src/a b.py");
        assert_eq!(
            listing.lines.iter().map(|line| &body[line.clone()]).collect::<Vec<_>>(),
            ["## not/a.path", "def f()"]
        );
    }
}
