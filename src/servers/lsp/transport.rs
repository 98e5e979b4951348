//! Messages with a `Content-Length` header. After a broken one, reading goes on at the next header.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{self, Receiver};

use lsp_server::Message;
use serde_json::Value as Json;

use crate::servers::rpc::{self, MAX_MESSAGE_BYTES};

const LENGTH: &str = "content-length:";

/// Each message, or the reply to one that cannot be read. It ends with the input.
pub fn incoming() -> Receiver<Result<Message, Json>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        std::iter::from_fn(|| read(&mut input)).try_for_each(|message| sender.send(message).ok())
    });
    receiver
}

fn read(input: &mut impl BufRead) -> Option<Result<Message, Json>> {
    let (mut length, mut has_header) = (None, false);
    loop {
        let mut line = Vec::new();
        input.take(MAX_MESSAGE_BYTES as u64).read_until(b'\n', &mut line).ok().filter(|&bytes| bytes > 0)?;
        // The rest of a body that was longer than it said has no line ending of its own.
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        match line.rsplit_once(LENGTH) {
            Some((_, value)) => length = value.trim().parse().ok().filter(|&length| length <= MAX_MESSAGE_BYTES),
            None if has_header && line.trim().is_empty() => break,
            None => {}
        }
        has_header |= !line.trim().is_empty();
    }
    let Some(length) = length else { return Some(Err(rpc::unreadable("it has no usable Content-Length"))) };
    let mut body = vec![0; length];
    input.read_exact(&mut body).ok()?;
    Some(rpc::parse(&body, |it| matches!(it, Message::Notification(_))))
}

/// A client that has gone closes the input too, which ends the server.
pub fn send(message: impl Into<Message>) {
    let _ = message.into().write(&mut io::stdout().lock());
}

/// `lsp-server` has no type for a reply whose id is null.
pub fn send_json(reply: &Json) {
    let (body, mut output) = (reply.to_string(), io::stdout().lock());
    let _ = write!(output, "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| output.flush());
}

pub fn notify<N: gen_lsp_types::Notification>(params: N::Params) {
    send(lsp_server::Notification::new(N::METHOD.as_str().to_owned(), params));
}
