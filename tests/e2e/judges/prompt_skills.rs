//! Skills that users write as a contract and a prompt.

use serde_json::{Value, json};

use super::provider::{Provider, Request, Task};
use super::{NOTES, answering, assert_says, failure, rows};
use crate::sandbox::Sandbox;

const RUN: &[&str] = &["run", "digest", "--input", "answer.md"];
const TRUE_GIST: &str = "Refunds expire after 30 days.";
const FALSE_GIST: &str = "Refunds expire after 60 days.";

/// The skill as `new` makes it, in a pipeline that ends with `more`.
fn scaffolded(more: &str) -> Sandbox {
    let sandbox = answering(NOTES);
    sandbox.skillweave(&["new", "skill", "gist", "--class", "probabilistic"]).assert().success();
    let pipeline = format!("name: digest\npipeline:\n  - skill: gist\n{more}");
    sandbox.write(".skillweave/pipelines/digest.pipeline.yaml", pipeline);
    sandbox
}

/// Its grades are right, and quote `quote`.
fn model(gist: fn(&Request) -> Value, quote: &'static str) -> Provider {
    Provider::start(move |request| match request.task() {
        Task::Grade => {
            let score = if request.input()["output"]["gist"] == FALSE_GIST { 0.1 } else { 0.95 };
            request.answer(&json!({"reason": "The text says 30 days.", "quotes": [quote], "score": score}))
        }
        _ => request.answer(&json!({"gist": gist(request), "confidence": 0.9})),
    })
}

#[test]
fn a_rejected_output_goes_back_to_the_model_with_the_judges_reason() {
    let provider = model(|request| json!(if request.number == 0 { FALSE_GIST } else { TRUE_GIST }), TRUE_GIST);
    let sandbox = scaffolded("");
    let result = provider.judge(&sandbox, RUN, "anthropic");
    assert_eq!(result["status"], "success");
    let scores: Vec<_> = rows(&sandbox, &result, "gist").iter().map(|row| row["judge_score"].clone()).collect();
    assert_eq!(scores, [0.1, 0.95]);
    let retry = provider.asked(Task::UserSkill).remove(1);
    assert_says(retry.prompt().1, FALSE_GIST);
    assert_says(retry.prompt().1, "The text says 30 days.");
    assert_says(&provider.asked(Task::Grade)[0].input()["skill"]["golden_anchors"], "Write to us before then.");
}

#[test]
fn a_good_grade_needs_a_real_quote_and_an_output_must_fit_its_schema() {
    for (provider, fault) in [
        (model(|_| json!(TRUE_GIST), "Refunds last a month"), "is not in the evidence"),
        (model(|_| json!(30), TRUE_GIST), "`gist` does not fit its schema"),
    ] {
        let result = provider.judge(&scaffolded(""), RUN, "gemini");
        assert_eq!(result["halted_at"], "gist");
        assert_says(&result["reason"], fault);
    }
}

#[test]
fn test_holds_the_model_to_the_golden_anchors() {
    let sandbox = scaffolded("");
    let passed = |gist| model(gist, TRUE_GIST).judge(&sandbox, &["test", "gist"], "ollama")["passed"].clone();
    assert_eq!([passed(|_| json!(TRUE_GIST)), passed(|_| json!("Write soon."))], [true, false]);
}

#[test]
fn an_executor_chooses_only_among_the_providers_that_the_user_turned_on() {
    let sandbox = scaffolded("executor: {primary: anthropic/large, fallback: google/wished-for}\n");
    let provider = model(|_| json!(TRUE_GIST), TRUE_GIST);
    assert_says(failure(&provider.run(&sandbox, RUN, &[])), "turn one on with --judge");
    assert!(provider.requests().is_empty());
    assert_eq!(provider.judge(&sandbox, RUN, "openai,gemini")["status"], "success");
    assert!(provider.requests().iter().all(|request| request.path == "/v1/models/wished-for:generateContent"));
}

#[test]
fn a_tier_takes_its_model_from_the_config() {
    let (sandbox, provider) = (scaffolded("executor: {tier: powerful}\n"), model(|_| json!(TRUE_GIST), TRUE_GIST));
    sandbox.write(".skillweave/config.yaml", "models: {tiers: {powerful: {ollama: large}}}");
    provider.judge(&sandbox, RUN, "ollama");
    assert_eq!(provider.requests()[0].body["model"], "large");
}

#[test]
fn a_users_schema_reaches_the_model_with_its_definitions_its_choices_and_its_limits() {
    let sandbox = scaffolded("");
    let path = ".skillweave/skills/gist.skill.yaml";
    let mut skill: Value = serde_yaml::from_str(&sandbox.read(path)).unwrap();
    let short = json!({"type": "string", "maxLength": 80});
    skill["writes"]["gist"] =
        json!({"oneOf": [{"$ref": "#/$defs/short"}, {"type": "object"}], "$defs": {"short": short}});
    sandbox.write(path, skill.to_string());
    let provider = model(|_| json!(TRUE_GIST), TRUE_GIST);
    assert_eq!(provider.judge(&sandbox, RUN, "openai")["status"], "success");
    let request = provider.asked(Task::UserSkill).remove(0);
    let (schema, choices) = (request.prompt().2, &request.prompt().2["properties"]["gist"]["anyOf"]);
    let defined = schema.pointer(&choices[0]["$ref"].as_str().unwrap()[1..]);
    assert_eq!(defined, Some(&json!({"type": "string", "description": "{maxLength: 80}"})));
    assert_eq!(choices[1]["additionalProperties"], false);
}
