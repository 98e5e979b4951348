//! One message a line. The SDK's own transport passes over a line that is not JSON, and leaves its sender waiting.

use std::io::{self, BufRead, Read, Write};

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, JsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use serde::Serialize;
use tokio::sync::mpsc::{self, Receiver};

use crate::servers::rpc::{self, MAX_MESSAGE_BYTES};

pub struct Lines(Receiver<ClientJsonRpcMessage>);

impl Lines {
    pub fn of_stdio() -> Self {
        let (sender, receiver) = mpsc::channel(1);
        std::thread::spawn(move || {
            let mut input = io::stdin().lock();
            std::iter::from_fn(|| read(&mut input)).try_for_each(|message| sender.blocking_send(message).ok())
        });
        Self(receiver)
    }
}

/// The next request or notification. This server asks nothing, so it has no use for a response.
fn read(input: &mut impl BufRead) -> Option<ClientJsonRpcMessage> {
    loop {
        let mut line = Vec::new();
        input.take(MAX_MESSAGE_BYTES as u64).read_until(b'\n', &mut line).ok().filter(|&bytes| bytes > 0)?;
        match (!line.trim_ascii().is_empty())
            .then(|| rpc::parse(&line, |it| matches!(it, JsonRpcMessage::Notification(_))))
        {
            Some(Ok(message @ (JsonRpcMessage::Request(_) | JsonRpcMessage::Notification(_)))) => return Some(message),
            Some(Err(reply)) => write(&reply).ok()?,
            _ => {}
        }
    }
}

fn write(message: &impl Serialize) -> io::Result<()> {
    writeln!(io::stdout().lock(), "{}", serde_json::to_string(message)?)
}

impl Transport<RoleServer> for Lines {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        std::future::ready(write(&message))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.0.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
