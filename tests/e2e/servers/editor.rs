//! As much of an editor as the tests need.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use crate::sandbox::{BINARY, Sandbox};

pub struct Editor<'a> {
    repo: &'a Sandbox,
    pub server: Child,
    incoming: Receiver<Value>,
    /// All that the server has sent.
    pub received: Vec<Value>,
    serial: i64,
}

impl<'a> Editor<'a> {
    pub fn start(repo: &'a Sandbox) -> Self {
        let mut editor = Self::uninitialized(repo);
        editor.request("initialize", json!({"capabilities": {}}));
        editor.notify("initialized", json!({}));
        editor
    }

    /// The server runs elsewhere, so that only a file's address can lead it to the repository.
    pub fn uninitialized(repo: &'a Sandbox) -> Self {
        let mut command = repo.command(BINARY);
        command.arg("lsp").current_dir(repo.outside("home")).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let (mut output, (sender, incoming)) = (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).unwrap() > 0 && output.read_line(&mut header).unwrap() > 0 {
                let mut body = vec![0; header.strip_prefix("Content-Length:").unwrap().trim().parse().unwrap()];
                output.read_exact(&mut body).unwrap();
                let _ = sender.send(serde_json::from_slice(&body).unwrap());
                header.clear();
            }
        });
        Self { repo, server, incoming, received: Vec::new(), serial: 0 }
    }

    pub fn uri(&self, path: &str) -> String {
        gen_lsp_types::Uri::from_file_path(self.repo.root.join(path)).unwrap().into()
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send(&mut self, body: &str) {
        self.write(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    #[track_caller]
    pub fn wait_for(&mut self, is_it: impl Fn(&Value) -> bool) -> Value {
        loop {
            let Ok(message) = self.incoming.recv_timeout(Duration::from_secs(60)) else {
                panic!("it did not come, after {:#?}", self.received)
            };
            self.received.push(message.clone());
            if is_it(&message) {
                return message;
            }
        }
    }

    /// The whole response.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.serial += 1;
        let id = self.serial;
        self.send(&json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string());
        self.wait_for(|message| message["id"] == id)
    }

    /// The result of `textDocument/METHOD` at a line and a character.
    pub fn ask(&mut self, method: &str, path: &str, (line, character): (u32, u32)) -> Value {
        let position = json!({"line": line, "character": character});
        let params = json!({"textDocument": {"uri": self.uri(path)}, "position": position,
                            "range": {"start": position, "end": position}, "context": {"diagnostics": []}});
        let mut response = self.request(&format!("textDocument/{method}"), params);
        assert!(response.get("error").is_none(), "{response}");
        response["result"].take()
    }

    pub fn open(&mut self, path: &str) -> Vec<String> {
        self.open_with(path, &self.repo.read(path))
    }

    pub fn open_with(&mut self, path: &str, text: &str) -> Vec<String> {
        self.serial += 1;
        let document = json!({"uri": self.uri(path), "languageId": "", "version": self.serial, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
        self.published(path)
    }

    pub fn type_in(&mut self, path: &str, text: &str) -> Vec<String> {
        self.change(path, json!([{"text": text}]))
    }

    pub fn change(&mut self, path: &str, changes: Value) -> Vec<String> {
        self.serial += 1;
        let document = json!({"uri": self.uri(path), "version": self.serial});
        self.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": changes}));
        self.published(path)
    }

    /// Sends `didSave` or `didClose`.
    pub fn did(&mut self, what: &str, path: &str) {
        self.notify(&format!("textDocument/did{what}"), json!({"textDocument": {"uri": self.uri(path)}}));
    }

    fn published(&mut self, path: &str) -> Vec<String> {
        let (uri, version) = (self.uri(path), self.serial);
        listed(&self.wait_for(|it| it["params"]["uri"] == uri && it["params"]["version"] == version))
    }

    /// Waits, without a word to the server, until it publishes these diagnostics.
    #[track_caller]
    pub fn comes_to_show(&mut self, path: &str, expected: &[&str]) {
        let uri = self.uri(path);
        self.wait_for(|it| it["params"]["uri"] == uri && listed(it) == expected);
    }

    /// The diagnostics that were last published.
    pub fn last_diagnostics(&self) -> &Value {
        self.received.iter().rev().find_map(|it| it["params"].get("diagnostics")).unwrap()
    }

    /// What the user has been shown.
    pub fn messages(&self) -> Vec<&str> {
        let shown = self.received.iter().filter(|it| it["method"] == "window/showMessage");
        shown.map(|it| it["params"]["message"].as_str().unwrap()).collect()
    }

    /// As `path range`.
    pub fn place(&self, location: &Value) -> String {
        format!("{} {}", self.path(location["uri"].as_str().unwrap()), range(&location["range"]))
    }

    pub fn path<'u>(&self, uri: &'u str) -> &'u str {
        uri.strip_prefix(&self.uri(".")).unwrap().trim_start_matches('/')
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        let _ = self.server.wait();
    }
}

/// Each as `rule range`.
fn listed(published: &Value) -> Vec<String> {
    let all = published["params"]["diagnostics"].as_array().unwrap().iter();
    all.map(|it| format!("{} {}", it["code"].as_str().unwrap(), range(&it["range"]))).collect()
}

/// As `line:character-character`.
pub fn range(range: &Value) -> String {
    format!("{}:{}-{}", range["start"]["line"], range["start"]["character"], range["end"]["character"])
}
