//! Where a provider is, and the key to it. Only the user's environment and config have a say.

use std::net::IpAddr;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use reqwest::Url;
use reqwest::header::HeaderValue;
use serde_json::Value as Json;

use super::{Dialect, Reply, Request, dialect, ollama, transport};
use crate::judge::options::ProviderOptions;
use crate::model::settings::models::Provider;
use crate::runtime::{Prompt, http};

/// Thinking counts as output, so even a short reply needs room.
const MAX_OUTPUT_TOKENS: usize = 8192;
const MIN_CONTEXT_TOKENS: usize = 4096;
/// Local servers are given placeholders such as `none` for a key. Hiding those would garble ordinary words.
const SHORTEST_SECRET: usize = 8;

/// It holds a key, so it has no `Debug`.
pub struct Endpoint {
    dialect: &'static Dialect,
    address: Url,
    /// The variable's name and its value.
    key: Option<(&'static str, String)>,
    pub context_tokens: usize,
}

impl Endpoint {
    pub fn new(
        provider: Provider,
        options: Option<&ProviderOptions>,
        variable: impl Fn(&str) -> Option<String>,
    ) -> Result<Self> {
        let dialect = dialect(provider);
        let chosen = variable(dialect.address_variable).or_else(|| options?.address.clone());
        let key = dialect.key_variables.iter().find_map(|&name| Some((name, variable(name)?)));
        let address = match (provider, chosen) {
            (Provider::Ollama, chosen) => ollama::full_address(chosen.as_deref().unwrap_or(dialect.address)),
            (_, Some(chosen)) => chosen,
            (_, None) if key.is_some() => dialect.address.to_owned(),
            (_, None) => bail!("there is no key; set {}", dialect.key_variables.join(" or ")),
        };
        // The address is not repeated, since it may hold a password.
        let address = Url::parse(&address).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let address = address.with_context(|| {
            format!("the address in {} or your config is not an http:// or https:// URL", dialect.address_variable)
        })?;
        if let Some((name, key)) = &key {
            let is_plain = key.bytes().all(|byte| byte.is_ascii_graphic() && !b"\"\\".contains(&byte));
            ensure!(is_plain, "{name} holds a space, a quotation mark or another character that no key has");
        }
        let context_tokens = options.and_then(|options| options.context_tokens).unwrap_or(dialect.context_tokens);
        ensure!(context_tokens >= MIN_CONTEXT_TOKENS, "`context_tokens` must be at least {MIN_CONTEXT_TOKENS}");
        Ok(Self { dialect, address, key, context_tokens })
    }

    pub fn output_tokens(&self) -> usize {
        MAX_OUTPUT_TOKENS.min(self.context_tokens / 4)
    }

    /// It may hold a password, so it is for keying the cache and not for showing.
    pub fn address(&self) -> &str {
        self.address.as_str()
    }

    pub fn is_on_this_machine(&self) -> bool {
        let host = self.address.host_str().unwrap_or_default().trim_matches(['[', ']']);
        host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
    }

    pub fn send(&self, model: &str, prompt: &Prompt, timeout: Duration) -> Result<Reply> {
        let (path, body) = (self.dialect.write)(&Request {
            model,
            system: &prompt.system,
            user: &prompt.user,
            schema: &prompt.schema,
            context_tokens: self.context_tokens,
            output_tokens: self.output_tokens(),
        });
        let mut url = self.address.clone();
        url.set_path(&format!("{}/{path}", self.address.path().trim_end_matches('/')));
        // Through a proxy, what is meant for a server on this machine would leave it.
        let client = if self.is_on_this_machine() { &http::builder().no_proxy().build()? } else { http::client()? };
        let mut request = client.post(url).timeout(timeout).json(&body);
        for (name, value) in self.dialect.headers {
            request = request.header(*name, *value);
        }
        if let Some((_, key)) = &self.key {
            let (name, prefix) = self.dialect.key_header;
            let mut value = HeaderValue::from_str(&format!("{prefix}{key}"))?;
            value.set_sensitive(true);
            request = request.header(name, value);
        }
        let answer =
            transport::exchange(&request, self).with_context(|| self.address.origin().ascii_serialization())?;
        Ok((self.dialect.read)(&answer))
    }

    /// What to do about a refused key.
    pub(super) fn key_hint(&self) -> String {
        match &self.key {
            Some((name, _)) => format!("the key in {name} was refused"),
            None => format!("the server wants a key in {}", self.dialect.key_variables.join(" or ")),
        }
    }

    /// Parses what the server sent. Its escapes are undone before the key is looked for, so that none can hide it.
    pub fn parse(&self, text: &str) -> serde_json::Result<Json> {
        serde_json::from_str(&self.without_key(&serde_json::from_str::<Json>(text)?.to_string()))
    }

    pub(super) fn without_key(&self, text: &str) -> String {
        match &self.key {
            Some((_, key)) if key.len() >= SHORTEST_SECRET => text.replace(key, "[redacted]"),
            _ => text.to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Only resolves the settings; nothing is sent.
    fn address(provider: Provider, variables: &[(&str, &str)]) -> Result<String, String> {
        let variable = |name: &str| variables.iter().find(|(known, _)| *known == name).map(|(_, v)| (*v).to_owned());
        Endpoint::new(provider, None, variable).map(|found| found.address().to_owned()).map_err(|e| e.to_string())
    }

    #[test]
    fn a_hosted_service_needs_a_key_and_a_server_of_ones_own_does_not() {
        assert_eq!(address(Provider::Openai, &[]).unwrap_err(), "there is no key; set OPENAI_API_KEY");
        let own = [("OPENAI_BASE_URL", "http://localhost:8080/v1")];
        assert_eq!(address(Provider::Openai, &own).unwrap(), "http://localhost:8080/v1");
    }

    #[test]
    fn a_bad_key_or_address_is_named_and_not_shown() {
        let error = address(Provider::Anthropic, &[("ANTHROPIC_API_KEY", "\"hunter22\"")]).unwrap_err();
        assert!(error.starts_with("ANTHROPIC_API_KEY holds") && !error.contains("hunter22"), "{error}");
        let error = address(Provider::Openai, &[("OPENAI_BASE_URL", "me:hunter22@host")]).unwrap_err();
        assert!(error.contains("OPENAI_BASE_URL") && !error.contains("hunter22"), "{error}");
    }

    #[test]
    fn ollama_host_is_read_as_ollama_reads_it() {
        for (host, expected) in [
            ("box", "http://box:11434/"),
            ("box:80/llm", "http://box/llm"),
            (":9000", "http://127.0.0.1:9000/"),
            ("0.0.0.0", "http://127.0.0.1:11434/"),
            ("[::1]", "http://[::1]:11434/"),
            ("https://box", "https://box/"),
        ] {
            assert_eq!(address(Provider::Ollama, &[("OLLAMA_HOST", host)]).unwrap(), expected);
        }
    }
}
