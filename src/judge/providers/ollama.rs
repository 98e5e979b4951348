//! Ollama's own chat API. Unlike its OpenAI one, this can be told not to cut a long prompt in silence.

use serde_json::{Value as Json, json};

use super::{BEARER, Dialect, Reply, Request, Stop, tokens};

pub(super) const DIALECT: Dialect = Dialect {
    address: "http://127.0.0.1:11434",
    address_variable: "OLLAMA_HOST",
    key_variables: &["OLLAMA_API_KEY"],
    key_header: BEARER,
    headers: &[],
    model: "qwen3.5",
    context_tokens: 16_384,
    write,
    read,
};

/// `OLLAMA_HOST` may lack a scheme, and then a host or a port as well.
pub(super) fn full_address(address: &str) -> String {
    if address.contains("://") {
        return address.to_owned();
    }
    let (authority, path) = address.split_once('/').unwrap_or((address, ""));
    let (host, port) = authority.rsplit_once(':').filter(|_| !authority.ends_with(']')).unwrap_or((authority, "11434"));
    // The variable also tells the server where to listen, so it often names every interface.
    let host = if matches!(host, "" | "0.0.0.0") { "127.0.0.1" } else { host };
    format!("http://{host}:{port}/{path}")
}

fn write(request: &Request) -> (String, Json) {
    let body = json!({
        "model": request.model,
        "stream": false,
        "truncate": false,
        "think": false,
        "format": request.schema,
        "messages": [{"role": "system", "content": request.system}, {"role": "user", "content": request.user}],
        "options": {"temperature": 0, "num_predict": request.output_tokens, "num_ctx": request.context_tokens},
    });
    ("api/chat".to_owned(), body)
}

fn read(body: &Json) -> Reply {
    let text = match body["done_reason"].as_str() {
        Some("stop") => Ok(body["message"]["content"].as_str().unwrap_or_default().to_owned()),
        Some("length") => Err(Stop::Truncated),
        other => Err(Stop::other(other)),
    };
    Reply {
        input_tokens: tokens(body, &["prompt_eval_count"]),
        cache_write_tokens: 0,
        output_tokens: tokens(body, &["eval_count"]),
        text,
    }
}
