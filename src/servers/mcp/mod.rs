//! `skillweave mcp`: the tools, served by the official SDK.

mod tools;
mod transport;

use std::path::PathBuf;

use anyhow::Result;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use self::tools::TOOLS;
use crate::text::spelling::did_you_mean;
use crate::text::{clipped, printable};

const INSTRUCTIONS: &str = "skillweave holds what is written about this repository against its code. Ask for the \
    cards before you edit files, and for cited_by before you rename or remove something. Call verify_change before you commit.";

/// An error may repeat a long argument.
const ERROR_BYTES: usize = 1000;

/// It keeps nothing between calls, so each sees the repository as it is then.
struct Server {
    folder: PathBuf,
}

/// Serves the repository that holds `folder` until the input ends.
pub fn serve(folder: PathBuf) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let served = runtime.block_on(async {
        match (Server { folder }).serve(transport::Lines::of_stdio()).await {
            Ok(running) => Ok(running.waiting().await.map(drop)?),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(cause) => Err(cause.into()),
        }
    });
    runtime.shutdown_background();
    served
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("skillweave", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(TOOLS.iter().map(tools::Tool::described).collect()))
    }

    /// What a model can put right, such as a wrong argument, is the tool's result and no error of the protocol.
    async fn call_tool(
        &self,
        CallToolRequestParams { name, arguments, .. }: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = TOOLS.iter().find(|tool| tool.name == name) else {
            let meant = did_you_mean(&name, TOOLS.iter().map(|tool| tool.name));
            return Err(ErrorData::invalid_params(format!("there is no tool `{name}`{meant}"), None));
        };
        let folder = self.folder.clone();
        let called =
            tokio::task::spawn_blocking(move || tool.call(&folder, arguments.unwrap_or_default().into())).await;
        let content = |text: &str| vec![ContentBlock::text(printable(text.trim_end()))];
        Ok(match called.map_err(|cause| ErrorData::internal_error(cause.to_string(), None))? {
            Ok(reply) => CallToolResult::success(content(&reply)),
            Err(cause) => CallToolResult::error(content(&clipped(&format!("{cause:#}"), ERROR_BYTES))),
        }
        .into())
    }
}
