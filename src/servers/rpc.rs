//! What both protocols share: JSON-RPC's answer to a message that cannot be read.

use lsp_server::ErrorCode;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

/// No longer message is read. A doc of the largest size fits, with its escapes.
pub const MAX_MESSAGE_BYTES: usize = 4 * crate::text::MAX_TEXT_BYTES;

/// A message, or else the reply that it is owed. Both crates' own readers stop or say nothing in that case.
pub fn parse<T: DeserializeOwned>(bytes: &[u8], is_notification: fn(&T) -> bool) -> Result<T, Json> {
    let json: Json = serde_json::from_slice(bytes).map_err(|cause| unreadable(&format!("it is not JSON: {cause}")))?;
    let id = json.get("id").filter(|id| id.is_string() || id.is_number()).cloned().unwrap_or_default();
    let invalid = || error(id.clone(), ErrorCode::InvalidRequest, "it is not a JSON-RPC request or notification");
    let message = json.is_object().then(|| T::deserialize(&json).ok()).flatten();
    // A request whose id does not fit its type is read as a notification.
    message.filter(|message| id.is_null() || !is_notification(message)).ok_or_else(invalid)
}

/// The reply to a message whose id cannot be known.
pub fn unreadable(why: &str) -> Json {
    error(Json::Null, ErrorCode::ParseError, why)
}

fn error(id: Json, code: ErrorCode, why: &str) -> Json {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code as i32, "message": format!("cannot read the message: {why}")}})
}
