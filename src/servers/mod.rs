//! The servers on standard input and output. They translate a protocol, and decide nothing.

pub mod lsp;
pub mod mcp;
mod rpc;
