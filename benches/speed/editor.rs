//! The language server: from an edit to its diagnostics, and its memory while the edits go on.

use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use gen_lsp_types::Uri;
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use super::measure::{Job, Timing, git, percentile};
use super::{Subject, edited, print_row};

const EDITS_PER_DOC: usize = 5;
const LONG_SESSION: usize = 10_000;

pub fn compare(subject: &Subject) -> Result<()> {
    let (root, grep) = (subject.root, Job::new(&["git", "grep", "--count", subject.name]));
    subject.verify("--all").run(root)?;
    let listed = git(root, &["ls-files", "*.md"])?;
    let (mut server, mut docs, mut greps) = (Server::start(subject)?, Vec::new(), Vec::new());
    // With one file that stays open, the server keeps what it has read.
    server.open(subject.file)?;
    for path in listed.lines().filter(|path| !root.join(path).is_symlink()) {
        let text = server.open(path)?.0;
        let timings = (0..EDITS_PER_DOC).map(|_| server.edit(path, &text)).collect::<Result<Vec<_>>>()?;
        // A record or a fixture is not checked, and its time would flatter.
        docs.extend(timings.iter().copied().collect::<Option<Vec<_>>>().map(|all| (percentile(all, 50), path)));
        server.notify("didClose", path, json!({}))?;
        greps.push(grep.run(root)?);
    }
    docs.sort_by(|a, b| a.0.milliseconds.total_cmp(&b.0.milliseconds));
    let (slowest, grepped) = (*docs.last().context("no doc is checked")?, percentile(greps, 50));
    println!("\nAn edit in each of {} docs; the slowest is {}", docs.len(), slowest.1);
    for (label, percent) in [("median doc", 50), ("95th percentile", 95)] {
        print_row(label, percentile(docs.iter().map(|it| it.0).collect(), percent), grepped, &grep);
    }
    print_row("slowest doc", slowest.0, grepped, &grep);

    let (mut server, path) = (Server::start(subject)?, docs[docs.len() * 95 / 100].1);
    let (text, opened) = server.open(path)?;
    print_row("opening the first doc", opened, grepped, &grep);
    let saves = (0..EDITS_PER_DOC).map(|_| server.save(subject.file, path)).collect::<Result<_>>()?;
    print_row("saving a source", percentile(saves, 50), grepped, &grep);
    let session = (0..LONG_SESSION).map(|_| server.edit(path, &text)?.context("the fault was missed"));
    let session = session.collect::<Result<Vec<_>>>()?;
    let peaks = session.chunks(LONG_SESSION / 10).map(|part| part.iter().map(|it| it.megabytes).fold(0.0, f64::max));
    println!("{LONG_SESSION} edits to {path}; the most MB in each tenth: {:.0?}", Vec::from_iter(peaks));
    print_row("99th percentile", percentile(session, 99), grepped, &grep);
    let pauses = (0..EDITS_PER_DOC).map(|_| server.edit(path, &text).and_then(|_| server.ask_for_fixes(path)));
    print_row("a pause after an edit", percentile(pauses.collect::<Result<_>>()?, 50), grepped, &grep);
    Ok(())
}

struct Server<'a> {
    root: &'a Path,
    process: Child,
    output: BufReader<ChildStdout>,
    version: usize,
}

impl<'a> Server<'a> {
    fn start(subject: &Subject<'a>) -> Result<Self> {
        let mut process =
            Command::new(subject.binary).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(process.stdout.take().context("it has no output")?);
        let mut server = Self { root: subject.root, process, output, version: 0 };
        server.send(Request::new(0.into(), "initialize".to_owned(), json!({"capabilities": {}})))?;
        Ok(server)
    }

    fn send(&mut self, message: impl Into<Message>) -> Result<()> {
        Ok(message.into().write(self.process.stdin.as_mut().context("it has no input")?)?)
    }

    fn uri(&self, path: &str) -> Value {
        json!(Uri::from_file_path(self.root.join(path)).expect("the root is absolute"))
    }

    fn notify(&mut self, method: &str, path: &str, mut params: Value) -> Result<()> {
        params["textDocument"]["uri"] = self.uri(path);
        params["textDocument"]["version"] = json!(self.version);
        self.send(Notification::new(format!("textDocument/{method}"), params))
    }

    /// The diagnostics of a file's latest version, and how long they took.
    fn published(&mut self, path: &str, start: Instant) -> Result<(Value, Timing)> {
        loop {
            let message = Message::read(&mut self.output)?.context("the server has ended")?;
            let Message::Notification(Notification { mut params, .. }) = message else { continue };
            ensure!(params.get("message").is_none(), "{params}");
            if params["uri"] == self.uri(path) && params["version"] == self.version {
                return Ok((params["diagnostics"].take(), self.since(start)?));
            }
        }
    }

    /// With the memory that is resident now, as Linux tells it.
    fn since(&self, start: Instant) -> Result<Timing> {
        let milliseconds = start.elapsed().as_secs_f64() * 1e3;
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id()))?;
        let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB"));
        let megabytes = resident.context("its memory is not listed")?.trim().parse::<f64>()? / 1e3;
        Ok(Timing { milliseconds, megabytes })
    }

    fn open(&mut self, path: &str) -> Result<(String, Timing)> {
        let (text, start) = (std::fs::read_to_string(self.root.join(path))?, Instant::now());
        self.version += 1;
        self.notify("didOpen", path, json!({"textDocument": {"languageId": "", "text": text}}))?;
        Ok((text, self.published(path, start)?.1))
    }

    /// Puts a name and a broken link that were never seen before the middle heading. `None` if the link is not reported.
    fn edit(&mut self, path: &str, text: &str) -> Result<Option<Timing>> {
        self.version += 1;
        let headings: Vec<_> = text.match_indices("\n## ").collect();
        let (before, after) = text.split_at(headings.get(headings.len() / 2).map_or(text.len(), |it| it.0));
        let (name, start) = (format!("never{}", self.version), Instant::now());
        let typed = format!("{before}\n\nCall `{name}Seen()`, as [this page](./{name}.md) says.\n{after}");
        self.notify("didChange", path, json!({"contentChanges": [{"text": typed}]}))?;
        let (diagnostics, timing) = self.published(path, start)?;
        Ok(diagnostics.to_string().contains(&format!("{name}.md")).then_some(timing))
    }

    /// The server first verifies the whole change again, as it does at a pause in the typing, which has no reply to time.
    fn ask_for_fixes(&mut self, path: &str) -> Result<Timing> {
        let (top, start) = (json!({"line": 0, "character": 0}), Instant::now());
        let (document, range) = (json!({"uri": self.uri(path)}), json!({"start": top, "end": top}));
        let params = json!({"textDocument": document, "range": range, "context": {"diagnostics": []}});
        self.send(Request::new(1.into(), "textDocument/codeAction".to_owned(), params))?;
        loop {
            if let Message::Response(reply) = Message::read(&mut self.output)?.context("the server has ended")? {
                ensure!(reply.response_result.is_ok(), "{reply:?}");
                return self.since(start);
            }
        }
    }

    /// Until an open doc is checked again.
    fn save(&mut self, source: &str, doc: &str) -> Result<Timing> {
        std::fs::write(self.root.join(source), edited(&std::fs::read_to_string(self.root.join(source))?))?;
        let start = Instant::now();
        self.notify("didSave", source, json!({}))?;
        Ok(self.published(doc, start)?.1)
    }
}

impl Drop for Server<'_> {
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        let _ = self.process.wait();
    }
}
