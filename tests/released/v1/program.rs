//! A program that uses every public item of the library as version 0.1.0 has it. It must go on compiling unedited.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{Debug, Display};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};
use skillweave::sigmap::{self, Context, CostTotals, Spent};
use skillweave::{
    Anchor, Capability, Checked, ClaimCounts, Class, Contract, Field, Finding, Health, Pipeline, Policy, Registry,
    Rejection, Severity, Skill, Status, Step, Value, VerifyOptions, VerifyResult, halt, reject, run_pipeline,
    run_sigmap_verify, sigmap_verify_pipeline, skill_registry,
};

/// `root` is a folder with `terms.txt`, which says that refunds expire after 30 days, and with no runs yet.
/// `stored` is the JSON verdict on a change that renames a cited function and breaks a card.
pub fn main(root: &Path, stored: &str) -> Result<()> {
    traits();
    reads_a_stored_verdict(stored)?;
    verifies_a_text(root)?;
    runs_skills_of_its_own(root)?;
    reads_a_context(root)
}

fn traits() {
    fn data<T: Clone + Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync>() {}
    fn small<T: Copy + Eq + Debug + Serialize + DeserializeOwned + Send + Sync>() {}
    fn ordered<T: Ord>() {}
    fn described<T: JsonSchema>() {}
    fn shown<T: Display>() {}
    fn output<T: Clone + Debug + Serialize + Send + Sync>() {}
    fn shared<T: Send + Sync>() {}
    fn debugged<T: Debug>() {}
    fn copied<T: Copy>() {}
    fn state<T: Value>() {}
    let _ = [data::<VerifyResult>, data::<Finding>];
    let _ = [small::<Severity>, small::<Status>, small::<Checked>, small::<ClaimCounts>, small::<Health>];
    let _ = [small::<Class>, small::<Capability>, shown::<Class>, shown::<Capability>];
    let _ = [ordered::<Severity>, ordered::<Checked>, ordered::<Capability>];
    let _ = [described::<Class>, described::<Capability>, described::<Anchor>];
    let _ = [output::<Anchor>, output::<Rejection>, output::<Spent>, output::<CostTotals>];
    let _ = [shared::<Pipeline>, shared::<Registry>, shared::<Contract>, shared::<VerifyOptions>, shared::<Policy>];
    let _ = [debugged::<Policy>, debugged::<Context>, copied::<Spent>, copied::<Field<String>>];
    let _ = [state::<Json>, state::<String>, state::<f64>, state::<usize>, state::<bool>];
    let _ = [state::<Vec<String>>, state::<Vec<Finding>>];
    let _: fn() -> std::process::ExitCode = skillweave::cli::main;
}

fn reads_a_stored_verdict(stored: &str) -> Result<()> {
    let result: VerifyResult = serde_json::from_str(stored)?;
    assert_eq!(serde_json::from_str::<VerifyResult>(&serde_json::to_string(&result)?)?, result);
    let VerifyResult { schema, status, grounded, judge_score, coverage, highlights, halted_at, reason, .. } = &result;
    assert_eq!((*schema, *status, *grounded, *highlights), (1_u32, Status::Halted, false, 3_usize));
    assert_eq!((*judge_score, *coverage, halted_at.as_deref()), (Some(0_f64), Some(1_f64), Some("gate")));
    assert_eq!(reason.as_deref(), Some("2 claims did not hold, at a threshold of 0.95"));

    let VerifyResult { health, run_id, checked, not_judged, mut claims, cards, findings, notices, .. } = result;
    let Health { grade, score, .. } = health;
    assert_eq!((grade, score, run_id.len()), ('B', 88_u8, 26));
    assert_eq!((checked, not_judged), (vec![Checked::References, Checked::Message, Checked::Cards], vec![]));
    claims += ClaimCounts::default();
    assert_eq!((claims.grounded, claims.ungrounded, claims.unverifiable), (0_usize, 2_usize, 1_usize));
    assert_eq!((cards[0].as_str(), notices.len(), findings[0].severity), ("skill:cents", 1, Severity::Warning));

    let Finding { rule, severity, path, line, column, text, message, .. } = &findings[1];
    assert_eq!((rule.as_str(), *severity, path.as_str()), ("missing-symbol", Severity::Error, "AGENTS.md"));
    assert_eq!((*line, *column, text.as_str()), (3_u32, 21_u32, "issue_refund()"));
    let Finding { suggestion, note, excerpt, fixable, .. } = &findings[1];
    assert_eq!((message.as_str(), suggestion.as_deref()), ("this change renames it", Some("send_refund()")));
    assert_eq!((note.as_deref(), *fixable), (Some("it was in src/pay.rs"), false));
    assert_eq!(excerpt.as_deref(), Some("Refunds go through `issue_refund()`."));
    assert_eq!(findings[4].card.as_deref(), Some("skill:cents"));
    Ok(())
}

fn options(root: &Path, input: &str) -> VerifyOptions {
    let mut options = VerifyOptions::default();
    options.root = Some(root.to_owned());
    options.input = Some(input.to_owned());
    options.sources = vec![PathBuf::from("terms.txt")];
    options
}

fn verifies_a_text(root: &Path) -> Result<()> {
    let mut quiet = options(root, "Refunds expire after 30 days.");
    quiet.quiet = true;
    let passed = run_sigmap_verify(quiet.clone())?;
    assert_eq!((passed.status, passed.checked, passed.notices), (Status::Success, vec![Checked::Prose], vec![]));

    let failed = run_pipeline(&sigmap_verify_pipeline(), options(root, "Refunds expire after 60 days."))?;
    assert_eq!((failed.grounded, failed.findings[0].rule.as_str()), (false, "unsupported-sentence"));
    assert_eq!(sigmap::health(root)?, failed.health);

    let policy = Policy::new(root).reading(root.join("more")).granting(Capability::Exec).denying(Capability::FsRead);
    let all = [Capability::FsRead, Capability::FsWrite, Capability::Net, Capability::EnvRead, "exec".parse()?];
    assert_eq!(all.map(|capability| policy.allows(capability)), [false, true, false, false, true]);
    quiet.policy = Some(policy.clone());
    assert_eq!(run_sigmap_verify(quiet)?.halted_at.as_deref(), Some("load-context"));
    Ok(())
}

struct Words(usize);

impl Value for Words {
    fn to_json(&self) -> Json {
        json!(self.0)
    }

    fn checkpoint(&self) -> Json {
        json!({"words": self.0})
    }
}

const WORDS: Field<Words> = Field::new("words");
const TITLE: Field<String> = Field::new("title");
const REMARKS: Field<Vec<Finding>> = Field::new("remarks");

/// Counts the words of a file, at its second attempt.
struct Count(PathBuf);

impl Skill for Count {
    fn contract(&self) -> Contract {
        let mut contract = Contract::new("count", Class::Probabilistic)
            .does("counts words")
            .does_not(String::from("read them"))
            .may_read(TITLE)
            .writes(WORDS)
            .writes_findings(REMARKS)
            .needs(Capability::FsRead)
            .anchor(Anchor { input: json!({}), output: json!({"words": 5}) })
            .asserts("there are words", |step: &Step| {
                ensure!(step.get(WORDS)?.0 > 0, "there are none");
                Ok(())
            });
        (contract.confidence_threshold, contract.retries) = (0_f64, 1_u32);
        contract
    }

    fn run(&self, step: &mut Step) -> Result<()> {
        let Some(Rejection { output, reason, .. }) = step.rejection() else { return Err(reject("try again")) };
        assert_eq!((output, reason.as_str()), (&json!({}), "try again"));
        assert_eq!((&*step.contract().name, step.find(TITLE)?), ("count", None::<Arc<String>>));
        assert!(step.service::<Words>().is_err() && step.require(Capability::Net).is_err());

        step.afford(0.5)?;
        step.charge(serde_json::from_value(
            json!({"model": "own", "input_tokens": 3, "output_tokens": 4, "usd": 0.5}),
        )?);
        step.progress("counting", 1, 1);
        let words = String::from_utf8(step.read_file(&self.0)?)?.split_whitespace().count();
        let remark = json!({
            "rule": "short", "severity": "warning", "path": "terms.txt", "line": 1, "column": 1, "text": "",
            "message": "it is short", "suggestion": null,
        });
        step.set(WORDS, Words(words))?;
        step.set(REMARKS, Arc::new(vec![serde_json::from_value(remark)?]))?;
        assert_eq!(step.output_json()["words"], 5);
        step.confidence(1.0);
        step.summary("counted");
        step.notice("the words are counted");
        Ok(())
    }
}

/// Concludes the run with the findings so far, and halts it.
struct Decide;

impl Skill for Decide {
    fn contract(&self) -> Contract {
        Contract::new("decide", Class::default()).reads(WORDS).merges_findings().needs(Capability::FsWrite)
    }

    fn run(&self, step: &mut Step) -> Result<()> {
        assert_eq!(step.input_json()["words"], 5);
        let mut conclusion = step.conclusion().cloned().unwrap_or_default();
        conclusion.findings = step.findings()?;
        (conclusion.score, conclusion.cards) = (Some(0.25), Some(vec!["own".to_owned()]));
        step.conclude(conclusion);
        step.remember()?;
        Err(halt(format!("{} words are too few", step.get(WORDS)?.0)))
    }
}

fn runs_skills_of_its_own(root: &Path) -> Result<()> {
    assert!(Registry::new().skill_names()?.is_empty() && Registry::default().pipeline_names()?.is_empty());
    let mut registry: Registry = skill_registry();
    assert!(registry.pipeline_names()?.contains(&registry.pipeline("repo-verify")?.name().to_owned()));
    registry.input(TITLE);
    registry.add(Count(root.join("terms.txt")));
    registry.add(Decide);
    assert!(registry.skill_names()?.contains(&"count".to_owned()));

    let pipeline: Pipeline =
        registry.parse_pipeline("own", "name: own\npipeline: [{skill: count}, {skill: decide}]")?;
    assert_eq!(pipeline.capabilities(), BTreeSet::from([Capability::FsRead, Capability::FsWrite]));
    let contracts: Vec<&Contract> = pipeline.skills().collect();
    let Contract { name, class, does, does_not, anchors, .. } = contracts[0];
    let words: [&Cow<str>; 3] = [name, does, does_not];
    assert_eq!(words, ["count", "counts words", "read them"]);
    assert_eq!((*class, contracts[1].class), (Class::Probabilistic, Class::Deterministic));
    assert_eq!((&anchors[0].output, Class::Tool.to_string()), (&json!({"words": 5}), "tool".to_owned()));

    let result = run_pipeline(&pipeline, options(root, "Refunds expire."))?;
    assert_eq!((result.halted_at.as_deref(), result.reason.as_deref()), (Some("decide"), Some("5 words are too few")));
    assert_eq!((result.findings[0].rule.as_str(), result.cards), ("short", vec!["own".to_owned()]));
    assert_eq!(result.notices, ["the words are counted"]);

    let CostTotals { total, by_run, by_skill, by_model, .. } = sigmap::cost(root)?;
    let Spent { calls, tokens, usd, .. } = total;
    assert_eq!((calls, tokens, usd), (1_u64, 7_u64, 0.5_f64));
    let all_for = |name: &str| BTreeMap::from([(name.to_owned(), total)]);
    assert_eq!([by_run, by_skill, by_model], [all_for(&result.run_id), all_for("count"), all_for("own")]);
    assert_eq!(CostTotals::default().total, Spent::default());
    Ok(())
}

fn reads_a_context(root: &Path) -> Result<()> {
    const QUERY: &str = "# SigMap Query Context\n\n## pay.py\n```\ndef issue_refund(cents)\n```\n";
    std::fs::create_dir(root.join("signatures"))?;
    std::fs::write(root.join("signatures/query-context.md"), QUERY)?;
    std::fs::write(root.join("pay.py"), "def issue_refund(cents):\n    return cents\n")?;
    let context = Context::read(root.join("signatures"))?;
    assert_eq!((context.query(), Context::default().query()), (Some(QUERY), None));
    assert_eq!(context.files().collect::<Vec<&str>>(), ["pay.py"]);
    assert_eq!(context.signatures("pay.py"), ["def issue_refund(cents)"]);

    let mut options = VerifyOptions::default();
    (options.root, options.context) = (Some(root.to_owned()), Some(PathBuf::from("signatures")));
    assert!(run_sigmap_verify(options)?.grounded);
    Ok(())
}
