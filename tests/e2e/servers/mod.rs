//! The language server and the MCP server, spoken to over their pipes. `.ci/steps/` has the real clients.

mod diagnostics;
pub mod editor;
mod fixes;
pub mod mcp;
mod messages;
mod navigation;
mod protocol;
