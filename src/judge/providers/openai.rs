//! OpenAI's Chat Completions API, which many other servers speak too.

use serde_json::{Value as Json, json};

use super::{BEARER, Dialect, HOSTED_CONTEXT_TOKENS, Reply, Request, Stop, tokens};

pub(super) const DIALECT: Dialect = Dialect {
    address: "https://api.openai.com/v1",
    address_variable: "OPENAI_BASE_URL",
    key_variables: &["OPENAI_API_KEY"],
    key_header: BEARER,
    headers: &[],
    model: "gpt-6-luna",
    context_tokens: HOSTED_CONTEXT_TOKENS,
    write,
    read,
};

fn write(request: &Request) -> (String, Json) {
    let body = json!({
        "model": request.model,
        "max_completion_tokens": request.output_tokens,
        "messages": [{"role": "system", "content": request.system}, {"role": "user", "content": request.user}],
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "answer", "strict": true, "schema": request.schema},
        },
    });
    ("chat/completions".to_owned(), body)
}

fn read(body: &Json) -> Reply {
    let choice = &body["choices"][0];
    let refusal = choice["message"]["refusal"].as_str().filter(|why| !why.is_empty());
    let text = match (refusal, choice["finish_reason"].as_str()) {
        (Some(why), _) | (_, Some(why @ "content_filter")) => Err(Stop::Refused(why.to_owned())),
        (_, Some("stop")) => Ok(choice["message"]["content"].as_str().unwrap_or_default().to_owned()),
        (_, Some("length")) => Err(Stop::Truncated),
        (_, other) => Err(Stop::other(other)),
    };
    let usage = &body["usage"];
    Reply {
        input_tokens: tokens(usage, &["prompt_tokens"]),
        cache_write_tokens: tokens(&usage["prompt_tokens_details"], &["cache_write_tokens"]),
        output_tokens: tokens(usage, &["completion_tokens"]),
        text,
    }
}
