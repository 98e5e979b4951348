//! One request for structured output, in the dialect of each provider.

mod anthropic;
mod endpoint;
mod gemini;
mod ollama;
mod openai;
mod prices;
mod schema;
mod transport;

pub use endpoint::Endpoint;
pub use prices::Price;
pub use schema::plain;
use serde_json::Value as Json;

use crate::model::settings::models::Provider;

/// All that sets one provider apart.
struct Dialect {
    address: &'static str,
    address_variable: &'static str,
    /// The first that is set holds the key.
    key_variables: &'static [&'static str],
    /// The header that carries the key, and what stands before the key in it.
    key_header: (&'static str, &'static str),
    headers: &'static [(&'static str, &'static str)],
    model: &'static str,
    context_tokens: usize,
    /// The path below the address, and the body.
    write: fn(&Request) -> (String, Json),
    read: fn(&Json) -> Reply,
}

fn dialect(provider: Provider) -> &'static Dialect {
    match provider {
        Provider::Anthropic => &anthropic::DIALECT,
        Provider::Openai => &openai::DIALECT,
        Provider::Gemini => &gemini::DIALECT,
        Provider::Ollama => &ollama::DIALECT,
    }
}

pub fn default_model(provider: Provider) -> &'static str {
    dialect(provider).model
}

struct Request<'a> {
    model: &'a str,
    system: &'a str,
    user: &'a str,
    schema: &'a Json,
    context_tokens: usize,
    output_tokens: usize,
}

/// What came with HTTP 200. It may still be no answer, and is paid for either way.
pub struct Reply {
    pub input_tokens: u64,
    /// Those of them that were written to the provider's cache.
    pub cache_write_tokens: u64,
    pub output_tokens: u64,
    pub text: Result<String, Stop>,
}

/// Every way to end but the normal one.
#[derive(Debug, thiserror::Error)]
pub enum Stop {
    #[error("the reply was truncated at the limit for output")]
    Truncated,
    #[error("the model refused: {0}")]
    Refused(String),
    #[error("the reply ended abnormally, with the reason `{0}`")]
    Abnormal(String),
    #[error("the reply is malformed: it lacks the fields of this provider's API")]
    Foreign,
}

impl Stop {
    fn other(reason: Option<&str>) -> Self {
        reason.map_or(Self::Foreign, |reason| Self::Abnormal(reason.to_owned()))
    }
}

/// The sum of those counts that are present.
fn tokens(usage: &Json, names: &[&str]) -> u64 {
    names.iter().filter_map(|name| usage[name].as_u64()).fold(0, u64::saturating_add)
}

/// The `text` of the wanted members of a list, joined.
fn joined_text(parts: &Json, is_wanted: fn(&Json) -> bool) -> String {
    parts.as_array().into_iter().flatten().filter(|part| is_wanted(part)).filter_map(|p| p["text"].as_str()).collect()
}

const BEARER: (&str, &str) = ("authorization", "Bearer ");
/// Far below what the hosted models take, since evidence is paid for by the token.
const HOSTED_CONTEXT_TOKENS: usize = 100_000;
