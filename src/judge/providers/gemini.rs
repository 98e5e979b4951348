//! The Gemini API's `generateContent`.

use serde_json::{Value as Json, json};

use super::{Dialect, HOSTED_CONTEXT_TOKENS, Reply, Request, Stop, joined_text, tokens};

pub(super) const DIALECT: Dialect = Dialect {
    address: "https://generativelanguage.googleapis.com",
    address_variable: "GOOGLE_GEMINI_BASE_URL",
    key_variables: &["GOOGLE_API_KEY", "GEMINI_API_KEY"],
    key_header: ("x-goog-api-key", ""),
    headers: &[],
    model: "gemini-3.5-flash-lite",
    context_tokens: HOSTED_CONTEXT_TOKENS,
    write,
    read,
};

fn write(request: &Request) -> (String, Json) {
    let body = json!({
        "systemInstruction": {"parts": [{"text": request.system}]},
        "contents": [{"role": "user", "parts": [{"text": request.user}]}],
        "generationConfig": {
            "maxOutputTokens": request.output_tokens,
            "responseMimeType": "application/json",
            "responseJsonSchema": request.schema,
        },
    });
    let model = request.model.trim_start_matches("models/");
    // The aliases exist only in the beta API.
    let version = if model.ends_with("-latest") { "v1beta" } else { "v1" };
    (format!("{version}/models/{model}:generateContent"), body)
}

fn read(body: &Json) -> Reply {
    let candidate = &body["candidates"][0];
    let text = match (body["promptFeedback"]["blockReason"].as_str(), candidate["finishReason"].as_str()) {
        (Some(why), _) | (_, Some(why @ ("SAFETY" | "RECITATION" | "BLOCKLIST" | "PROHIBITED_CONTENT" | "SPII"))) => {
            Err(Stop::Refused(why.to_owned()))
        }
        (_, Some("STOP")) => Ok(joined_text(&candidate["content"]["parts"], |part| part["thought"] != true)),
        (_, Some("MAX_TOKENS" | "CONTINUATION")) => Err(Stop::Truncated),
        (_, other) => Err(Stop::other(other)),
    };
    let usage = &body["usageMetadata"];
    Reply {
        input_tokens: tokens(usage, &["promptTokenCount"]),
        cache_write_tokens: 0,
        output_tokens: tokens(usage, &["candidatesTokenCount", "thoughtsTokenCount"]),
        text,
    }
}
