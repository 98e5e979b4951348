//! The language server's life, and messages that are not what they should be.

use serde_json::{Value, json};

use super::editor::Editor;
use crate::shop::shop;

#[test]
fn a_malformed_message_gets_an_error_and_the_server_goes_on() {
    let repo = shop();
    let mut editor = Editor::start(&repo);
    let framed = |body: &[u8]| [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat();
    for (bytes, id, code) in [
        (framed(b"{not json"), Value::Null, -32700),
        (framed(b"\"\xff\""), Value::Null, -32700),
        (framed(b""), Value::Null, -32700),
        (framed(b"[1, \"shutdown\"]"), Value::Null, -32600),
        (framed(br#"{"id": "a", "method": 5}"#), json!("a"), -32600),
        (framed(br#"{"id": 1.5, "method": "shutdown"}"#), json!(1.5), -32600),
        (framed(br#"{"id": "b", "method": "textDocument/hover", "params": 1}"#), json!("b"), -32602),
        (framed(br#"{"id": "c", "method": "textDocument/dance"}"#), json!("c"), -32601),
        (b"Content-Length: 2\r\n\r\n{\"id\": 1}".to_vec(), Value::Null, -32700),
        (b"Content-Length: 99999999999999\r\n\r\n{}".to_vec(), Value::Null, -32700),
        (b"Content-Type: text\r\n\r\n{}".to_vec(), Value::Null, -32700),
    ] {
        editor.write(&bytes);
        let reply = editor.wait_for(|it| it.get("error").is_some());
        assert_eq!((reply.get("id"), &reply["error"]["code"]), (Some(&id), &json!(code)), "{}", bytes.escape_ascii());
        assert_eq!(editor.open_with("AGENTS.md", "[a](b.md)"), ["broken-link 0:4-8"]);
    }
    editor.notify("textDocument/didOpen", json!({}));
    assert_eq!(editor.ask("hover", "never-opened.md", (u32::MAX, u32::MAX)), Value::Null);
    assert!(matches!(editor.messages()[..], [only] if only.contains("cannot read `textDocument/didOpen`")));
}

#[test]
fn a_buffer_that_is_no_file_is_left_in_peace() {
    let repo = shop();
    let mut editor = Editor::start(&repo);
    let document = json!({"uri": "untitled:Untitled-1", "languageId": "markdown", "version": 1, "text": "[a](b.md)"});
    editor.notify("textDocument/didOpen", json!({"textDocument": document}));
    assert_eq!(editor.wait_for(|_| true)["params"]["diagnostics"], json!([]));
}

#[test]
fn it_serves_between_initialize_and_shutdown_and_its_exit_code_tells_of_an_orderly_end() {
    let repo = shop();
    for (shuts_down, code) in [(true, 0), (false, 1)] {
        let mut editor = Editor::uninitialized(&repo);
        assert_eq!(editor.request("shutdown", Value::Null)["error"]["code"], -32002);
        assert_eq!(editor.request("initialize", json!({}))["result"]["capabilities"]["hoverProvider"], true);
        if shuts_down {
            assert_eq!(editor.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
            assert_eq!(editor.request("textDocument/hover", Value::Null)["error"]["code"], -32600);
        }
        editor.notify("exit", Value::Null);
        assert_eq!(editor.server.wait().unwrap().code(), Some(code));
    }
}
