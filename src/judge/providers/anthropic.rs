//! Anthropic's Messages API.

use serde_json::{Value as Json, json};

use super::{BEARER, Dialect, HOSTED_CONTEXT_TOKENS, Reply, Request, Stop, joined_text, tokens};

pub(super) const DIALECT: Dialect = Dialect {
    address: "https://api.anthropic.com",
    address_variable: "ANTHROPIC_BASE_URL",
    key_variables: &["ANTHROPIC_API_KEY"],
    key_header: BEARER,
    headers: &[("anthropic-version", "2026-10-21")],
    model: "claude-haiku-5-5",
    context_tokens: HOSTED_CONTEXT_TOKENS,
    write,
    read,
};

fn write(request: &Request) -> (String, Json) {
    let body = json!({
        "model": request.model,
        "max_tokens": request.output_tokens,
        "system": request.system,
        "messages": [{"role": "user", "content": request.user}],
        "output_config": {"format": {"type": "json_schema", "schema": request.schema}},
    });
    ("v1/messages".to_owned(), body)
}

fn read(body: &Json) -> Reply {
    let text = match body["stop_reason"].as_str() {
        Some("end_turn") => Ok(joined_text(&body["content"], |block| block["type"] == "text")),
        Some("max_tokens" | "model_context_window_exceeded") => Err(Stop::Truncated),
        Some("refusal") => {
            let why = ["explanation", "category"].iter().find_map(|name| body["stop_details"][name].as_str());
            Err(Stop::Refused(why.unwrap_or("it gave no reason").to_owned()))
        }
        other => Err(Stop::other(other)),
    };
    let usage = &body["usage"];
    Reply {
        input_tokens: tokens(usage, &["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"]),
        cache_write_tokens: tokens(usage, &["cache_creation_input_tokens"]),
        output_tokens: tokens(usage, &["output_tokens"]),
        text,
    }
}
