//! Keeps secrets out of traces, checkpoints, events and messages.

use std::borrow::Cow;
use std::sync::{LazyLock, PoisonError, RwLock};

use serde::Serialize;

use super::Json;
use crate::model::finding::Finding;

/// Takes out of a tool's or a model's findings what the caller knows to be secret, before they are stored.
pub trait Screen: Send + Sync {
    fn screen(&self, findings: &mut [Finding]);
}

const MASK: &str = "[redacted]";

/// A shorter value would be found by chance in ordinary text.
const SHORTEST_SECRET: usize = 8;

/// Words in the name of a variable that holds a secret.
const SECRET_WORDS: [&str; 9] =
    ["KEY", "APIKEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD", "CREDENTIAL", "CREDENTIALS", "WEBHOOK"];

/// Variables that a tool may declare without their values being treated as secrets.
const ORDINARY_VARIABLES: [&str; 10] =
    ["PATH", "HOME", "USER", "LANG", "LC_ALL", "TMPDIR", "TERM", "TZ", "SYSTEMROOT", "GIT_INDEX_FILE"];

/// How the keys of well-known services begin.
const TOKEN_PREFIXES: [&str; 12] =
    ["sk-", "sk_live_", "ghp_", "gho_", "ghs_", "ghu_", "github_pat_", "glpat-", "xoxb-", "xoxp-", "AKIA", "AIza"];
const SHORTEST_TOKEN: usize = 20;

/// Longest first, so that a secret that holds another is masked whole.
static SECRETS: LazyLock<RwLock<Vec<String>>> = LazyLock::new(|| {
    let mut secrets = Vec::new();
    for (name, value) in std::env::vars_os() {
        if name.to_string_lossy().split('_').any(|word| SECRET_WORDS.iter().any(|w| w.eq_ignore_ascii_case(word))) {
            insert(&mut secrets, &value.to_string_lossy());
        }
    }
    RwLock::new(secrets)
});

fn insert(secrets: &mut Vec<String>, secret: &str) {
    let secret = secret.trim();
    if secret.len() >= SHORTEST_SECRET && !secrets.iter().any(|known| known == secret) {
        secrets.insert(secrets.partition_point(|known| known.len() > secret.len()), secret.to_owned());
    }
}

/// Treats the value of a variable that a tool declares as a secret from now on.
pub(super) fn conceal_variable(name: &str) {
    if let Some(value) = std::env::var_os(name).filter(|_| !ORDINARY_VARIABLES.contains(&name)) {
        conceal(&value.to_string_lossy());
    }
}

fn conceal(value: &str) {
    insert(&mut SECRETS.write().unwrap_or_else(PoisonError::into_inner), value);
}

/// `text` without the values of secret variables, and without anything shaped like a well-known key.
pub fn redact(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    for secret in SECRETS.read().unwrap_or_else(PoisonError::into_inner).iter() {
        if text.contains(secret) {
            text = text.replace(secret, MASK).into();
        }
    }
    let tokens: Vec<String> = tokens(&text).map(str::to_owned).collect();
    tokens.iter().fold(text, |text, token| text.replace(token, MASK).into())
}

/// Whether something was taken out of a stored value.
pub fn was_redacted(stored: &Json) -> bool {
    stored.to_string().contains(MASK)
}

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_').filter(|word| {
        word.len() >= SHORTEST_TOKEN
            && TOKEN_PREFIXES.iter().any(|prefix| word.starts_with(prefix))
            && word.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
    })
}

/// One line of JSON with every string redacted.
pub(super) fn redacted_line(value: &impl Serialize) -> String {
    let line = serde_json::to_string(value).unwrap_or_default();
    // An escape could hide a secret from a search of the line.
    if !line.contains('\\') && matches!(redact(&line), Cow::Borrowed(_)) {
        return line;
    }
    redacted(serde_json::to_value(value).unwrap_or_default()).to_string()
}

pub(super) fn redacted(json: Json) -> Json {
    match json {
        Json::String(text) => redact(&text).into(),
        Json::Array(items) => items.into_iter().map(redacted).collect(),
        Json::Object(fields) => {
            fields.into_iter().map(|(key, value)| (redact(&key).into_owned(), redacted(value))).collect()
        }
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_key_is_known_by_its_shape_and_a_long_name_is_left_alone() {
        let key = format!("ghp_{}", "a1".repeat(18));
        assert_eq!(redact(&format!("Bearer {key}.")), "Bearer [redacted].");
        assert_eq!(redact("sk-learn-compatible-estimators"), "sk-learn-compatible-estimators");
    }

    #[test]
    fn a_secret_is_found_behind_escapes_and_numbers_stay_numbers() {
        conceal("pass\"word\\one");
        conceal("9876543210");
        let line = redacted_line(&json!({"a": ["x pass\"word\\one"], "n": 9876543210_u64, "s": "9876543210"}));
        assert_eq!(line, r#"{"a":["x [redacted]"],"n":9876543210,"s":"[redacted]"}"#);
    }
}
