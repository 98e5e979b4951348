//! Sending a request until it is answered, waiting as long as the server asks.

use std::io::Read;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use jiff::Timestamp;
use reqwest::StatusCode;
use reqwest::blocking::RequestBuilder;
use reqwest::header::HeaderMap;
use serde_json::Value as Json;

use super::Endpoint;
use crate::text::one_line;

const RETRIES: u32 = 2;
const FIRST_BACKOFF: Duration = Duration::from_millis(500);
const LONGEST_WAIT: Duration = Duration::from_secs(120);
const MAX_BODY_BYTES: u64 = 4 << 20;
const TIMED_OUT: &str = "the request timed out; --judge-timeout allows more time";

struct Response {
    status: StatusCode,
    headers: HeaderMap,
    body: String,
}

/// The body of a successful response, without the key.
pub fn exchange(request: &RequestBuilder, endpoint: &Endpoint) -> Result<Json> {
    let mut retries = 0;
    loop {
        let response = receive(request.try_clone().context("the request cannot be built")?)?;
        let body = endpoint.parse(&response.body);
        if response.status.is_success() {
            return body.context("the reply is malformed: it is not JSON");
        }
        let complaint = complaint(&response, body.as_ref().ok(), endpoint);
        if retries == RETRIES || !response.is_transient() {
            bail!("{complaint}{}", if retries > 0 { format!(" (after {} tries)", retries + 1) } else { String::new() });
        }
        let wait = asked_wait(&response.headers, &body.unwrap_or_default(), Timestamp::now());
        let wait = wait.unwrap_or(FIRST_BACKOFF * 2_u32.pow(retries));
        ensure!(wait <= LONGEST_WAIT, "{complaint} (it asks to wait {} s, which is too long)", wait.as_secs());
        std::thread::sleep(wait);
        retries += 1;
    }
}

/// A request that got no response is not repeated: the server may have worked on it, and will charge for that.
fn receive(request: RequestBuilder) -> Result<Response> {
    let response = request.send().map_err(|cause| match cause.is_timeout() {
        true => anyhow!(TIMED_OUT),
        false => anyhow!("the server cannot be reached: {}", anyhow!(cause.without_url()).root_cause()),
    })?;
    let (status, headers) = (response.status(), response.headers().clone());
    let mut body = Vec::new();
    response.take(MAX_BODY_BYTES + 1).read_to_end(&mut body).map_err(|cause| {
        let inner = cause.get_ref().and_then(|inner| inner.downcast_ref::<reqwest::Error>());
        if inner.is_some_and(reqwest::Error::is_timeout) { anyhow!(TIMED_OUT) } else { anyhow!("the reply broke off") }
    })?;
    ensure!(body.len() as u64 <= MAX_BODY_BYTES, "the reply is larger than {} MiB", MAX_BODY_BYTES >> 20);
    Ok(Response { status, headers, body: String::from_utf8_lossy(&body).into_owned() })
}

impl Response {
    fn is_transient(&self) -> bool {
        match header(&self.headers, "x-should-retry") {
            Some(advice @ ("true" | "false")) => advice == "true",
            _ => matches!(self.status.as_u16(), 408 | 409 | 429 | 500..),
        }
    }
}

fn complaint(response: &Response, body: Option<&Json>, endpoint: &Endpoint) -> String {
    let said = match body {
        Some(body) => {
            body["error"]["message"].as_str().or(body["error"].as_str()).map_or_else(|| body.to_string(), str::to_owned)
        }
        None => endpoint.without_key(&response.body),
    };
    let hint = match response.status.as_u16() {
        401 | 403 => format!(", {}", endpoint.key_hint()),
        300..=399 => ", a redirect, which is not followed with a key and your text".to_owned(),
        _ => String::new(),
    };
    let said: String = one_line(&said).chars().take(300).collect();
    format!("HTTP {}{hint}{}{said}", response.status.as_u16(), if said.is_empty() { "" } else { ": " })
}

fn asked_wait(headers: &HeaderMap, body: &Json, now: Timestamp) -> Option<Duration> {
    let number = |text: &str| text.trim().parse::<f64>().ok();
    let until = |date: &str| {
        let then = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(date).ok()?;
        Some(then.duration_since(now).as_secs_f64().max(0.0))
    };
    // Gemini gives the wait in the body, as `"53s"`.
    let in_body = || {
        let delay = body["error"]["details"].as_array()?.iter().find_map(|detail| detail["retryDelay"].as_str())?;
        number(delay.trim_end_matches('s'))
    };
    let seconds = (header(headers, "retry-after-ms").and_then(number).map(|milliseconds| milliseconds / 1000.0))
        .or_else(|| header(headers, "retry-after").and_then(|text| number(text).or_else(|| until(text))))
        .or_else(in_body)?;
    Duration::try_from_secs_f64(seconds).ok()
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn wait(headers: &[(&'static str, &str)], body: &Json) -> Option<f64> {
        let headers = headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
        asked_wait(&headers, body, "2026-12-01T10:00:00Z".parse().unwrap()).map(|wait| wait.as_secs_f64())
    }

    #[test]
    fn every_way_of_asking_for_a_wait_is_understood() {
        let none = Json::Null;
        assert_eq!(wait(&[("retry-after", "3"), ("retry-after-ms", "250")], &none), Some(0.25));
        assert_eq!(wait(&[("retry-after", "3")], &none), Some(3.0));
        assert_eq!(wait(&[("retry-after", "Tue, 01 Dec 2026 10:00:07 GMT")], &none), Some(7.0));
        assert_eq!(wait(&[], &json!({"error": {"details": [{}, {"retryDelay": "53s"}]}})), Some(53.0));
        for nonsense in ["-1", "NaN", "soon"] {
            assert_eq!(wait(&[("retry-after", nonsense)], &none), None);
        }
    }
}
