//! A provider on loopback whose model objects to the words under `== model ==`, and to nothing else.

use serde_json::{Value, json};

use crate::judges::provider::{Provider, Request, Task};

pub fn objecting_to(words: String) -> Provider {
    Provider::start(move |request| match request.task() {
        Task::GiveVerdicts => request.answer(&verdicts(request, &words)),
        Task::FindBreaches => request.answer(&breaches(request, &words)),
        _ => request.honest_reply(),
    })
}

fn verdicts(request: &Request, words: &str) -> Value {
    // A verdict of support counts only with a quote from the evidence.
    let input = request.input();
    let quote = text(&input["evidence"][0]["text"]).lines().last().unwrap_or_default();
    request.verdicts(|claim| match claim.contains(words) {
        true => ("unsupported", String::new(), 0.1),
        false => ("supported", quote.to_owned(), 0.95),
    })
}

fn breaches(request: &Request, words: &str) -> Value {
    let input = request.input();
    let rule = text(&input["guidance"]).lines().next();
    let files = input["diff"].as_array().into_iter().flatten().filter(|file| text(&file["text"]).contains(words));
    let breach =
        |file: &Value| json!({"rule": rule, "source": file["source"], "quote": words, "reason": "So it reads."});
    json!({"breaches": files.map(breach).collect::<Value>()})
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
