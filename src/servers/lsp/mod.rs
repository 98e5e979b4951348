//! `skillweave lsp`: the life of the server, and which message leads where.

mod answers;
mod files;
mod place;
mod positions;
mod publisher;
mod transport;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use anyhow::{Result, anyhow};
use gen_lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, DidSaveTextDocumentParams,
    TextDocumentContentChangeEvent, TextDocumentItem, Uri,
};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value as Json, from_value, json};

use self::files::{Buffer, Files};
use self::positions::Shown;
use self::publisher::Publisher;

/// After this long without a message, the other open files catch up, and git's directory is looked at.
const PAUSE: Duration = Duration::from_millis(300);

#[derive(Default)]
struct Server {
    stage: Stage,
    files: Files,
    publisher: Publisher,
    /// Whether a file was edited since the last pause.
    was_edited: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    Starting,
    Running,
    ShutDown,
}

/// Serves until the editor leaves, and says whether it did so in good order.
pub fn serve() -> bool {
    let (incoming, mut server) = (transport::incoming(), Server::default());
    loop {
        // Every message that waits is taken first, so that only the last of several quick edits is checked.
        let has_work = server.publisher.has_due();
        match incoming.recv_timeout(if has_work { Duration::ZERO } else { PAUSE }) {
            Ok(Ok(Message::Notification(it))) if it.method == "exit" => return server.stage == Stage::ShutDown,
            Ok(Ok(Message::Notification(it))) => server.warn_if_failed(|server| server.take(it)),
            Ok(Ok(Message::Request(request))) => transport::send(server.reply(request)),
            Ok(Ok(Message::Response(_))) => {}
            Ok(Err(reply)) => transport::send_json(&reply),
            Err(RecvTimeoutError::Timeout) => server.warn_if_failed(|server| {
                if has_work {
                    server.publish_next()
                } else {
                    server.catch_up()
                }
                Ok(())
            }),
            Err(RecvTimeoutError::Disconnected) => return true,
        }
    }
}

impl Server {
    /// A panic, as gix raises on some corrupt packs, has printed its cause and fails this message alone.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        catch_unwind(AssertUnwindSafe(|| work(self))).unwrap_or_else(|_| Err(anyhow!("an internal error; see the log")))
    }

    fn warn_if_failed(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) {
        if let Err(cause) = self.guarded(work) {
            publisher::warn(&format!("{cause:#}"));
        }
    }

    fn reply(&mut self, Request { id, method, params }: Request) -> Response {
        let (code, message) = match (self.stage, method.as_str()) {
            (Stage::Starting, "initialize") => {
                self.stage = Stage::Running;
                return Response::new_ok(id, capabilities());
            }
            (Stage::Starting, _) => (ErrorCode::ServerNotInitialized, "`initialize` must come first".to_owned()),
            (Stage::ShutDown, _) => (ErrorCode::InvalidRequest, "the server has shut down".to_owned()),
            (Stage::Running, "initialize") => (ErrorCode::InvalidRequest, "the server is running already".to_owned()),
            (Stage::Running, _) => match self.guarded(|server| server.answer(&method, params)) {
                Ok(Some(result)) => return Response::new_ok(id, result),
                Ok(None) => (ErrorCode::MethodNotFound, format!("there is no method `{method}`")),
                Err(cause) if cause.is::<serde_json::Error>() => (ErrorCode::InvalidParams, cause.to_string()),
                Err(cause) => (ErrorCode::RequestFailed, format!("{cause:#}")),
            },
        };
        Response::new_err(id, code as i32, message)
    }

    /// `None` for a method that is not known.
    fn answer(&mut self, method: &str, params: Json) -> Result<Option<Json>> {
        self.publisher.add(self.files.refresh(method != "shutdown"));
        if method == "textDocument/codeAction" {
            self.publisher.add_quietly(self.files.settle());
        }
        while self.publisher.has_due() {
            self.publish_next();
        }
        Ok(Some(match method {
            "textDocument/codeAction" => json!(answers::fixes(&self.files, from_value(params)?)?),
            "textDocument/definition" => json!(answers::definition(&self.files, &from_value(params)?)),
            "textDocument/hover" => json!(answers::hover(&self.files, &from_value(params)?)),
            "textDocument/references" => json!(answers::references(&self.files, &from_value(params)?)),
            "shutdown" => {
                (self.stage, self.files) = (Stage::ShutDown, Files::default());
                Json::Null
            }
            _ => return Ok(None),
        }))
    }

    fn take(&mut self, Notification { method, params }: Notification) -> Result<()> {
        let unreadable = |cause| anyhow!("cannot read `{method}`: {cause}");
        let due = match method.as_str() {
            _ if self.stage != Stage::Running => return Ok(()),
            "textDocument/didOpen" => {
                let DidOpenTextDocumentParams { text_document } = from_value(params).map_err(unreadable)?;
                let TextDocumentItem { uri, version, text, .. } = text_document;
                self.files.open.insert(uri.clone(), Buffer::new(&text, version));
                self.files.place(&uri)
            }
            "textDocument/didChange" => self.change(from_value(params).map_err(unreadable)?),
            "textDocument/didSave" => {
                let DidSaveTextDocumentParams { text_document, .. } = from_value(params).map_err(unreadable)?;
                self.files.place(&text_document.uri)
            }
            "textDocument/didClose" => {
                let DidCloseTextDocumentParams { text_document } = from_value(params).map_err(unreadable)?;
                self.publisher.close(&text_document.uri);
                self.files.close(&text_document.uri)
            }
            "workspace/didChangeWatchedFiles" => self.files.reread(),
            _ => return Ok(()),
        };
        self.publisher.add(due);
        Ok(())
    }

    fn change(
        &mut self,
        DidChangeTextDocumentParams { text_document, content_changes }: DidChangeTextDocumentParams,
    ) -> Vec<Uri> {
        let uri = text_document.text_document_identifier.uri;
        let Some(buffer) = self.files.open.get_mut(&uri) else { return Vec::new() };
        for change in content_changes {
            buffer.shown = match change {
                TextDocumentContentChangeEvent::TextDocumentContentChangePartial(it) => {
                    buffer.shown.edited(it.range, &it.text)
                }
                TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(it) => {
                    Shown::new(&buffer.shown.text.name, &it.text)
                }
            };
        }
        (buffer.version, self.was_edited) = (text_document.version, true);
        self.files.edit(&uri);
        [self.files.refresh(false), vec![uri]].concat()
    }

    fn publish_next(&mut self) {
        self.publisher.publish_next(&mut self.files);
        self.publisher.add_quietly(self.files.tidy());
    }

    /// An edit to one doc can break or mend a link in another.
    fn catch_up(&mut self) {
        self.publisher.add(self.files.refresh(std::mem::take(&mut self.was_edited)));
        self.publisher.add_quietly(self.files.settle());
    }
}

fn capabilities() -> Json {
    const WHOLE_TEXT: u8 = 1;
    json!({
        "serverInfo": {"name": "skillweave", "version": env!("CARGO_PKG_VERSION")},
        "capabilities": {
            "positionEncoding": "utf-16",
            "textDocumentSync": {"openClose": true, "change": WHOLE_TEXT, "save": true},
            "codeActionProvider": {"codeActionKinds": ["quickfix", "source.fixAll"]},
            "definitionProvider": true,
            "hoverProvider": true,
            "referencesProvider": true,
        },
    })
}
