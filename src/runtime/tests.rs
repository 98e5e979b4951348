//! The runtime's promises, with skills that do nothing else.

use std::sync::{Arc, Barrier, Mutex};
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::json;

use super::store::Store;
use super::store::trace::{Row, RowStatus};
use super::*;
use crate::model::settings::runtime::RunSettings;
use crate::model::verdict::Status;

const DRAFT: Field<String> = Field::new("draft");
const OTHER: Field<String> = Field::new("other");

struct Scripted<C, R>(C, R);

impl<C, R> Skill for Scripted<C, R>
where
    C: Fn() -> Contract + Send + Sync,
    R: Fn(&mut Step) -> Result<()> + Send + Sync,
{
    fn contract(&self) -> Contract {
        self.0()
    }

    fn run(&self, step: &mut Step) -> Result<()> {
        self.1(step)
    }
}

/// Passes a draft that equals the output of the skill's first golden anchor.
struct AnchorJudge;

impl Judge for AnchorJudge {
    fn judge(&self, step: &Step) -> Result<Judgement> {
        let is_golden = step.output_json() == step.contract().anchors[0].output;
        Ok(Judgement { score: if is_golden { 1.0 } else { 0.25 }, reason: "it is made up".to_owned() })
    }
}

struct Bench {
    registry: Registry,
    root: tempfile::TempDir,
}

impl Bench {
    fn new() -> Self {
        Self { registry: Registry::new(), root: tempfile::tempdir().unwrap() }
    }

    fn skill(
        mut self,
        contract: impl Fn() -> Contract + Send + Sync + 'static,
        run: impl Fn(&mut Step) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        self.registry.add(Scripted(contract, run));
        self
    }

    fn try_run(&self, yaml: &str, policy: Policy) -> Result<Outcome> {
        let pipeline = self.registry.parse_pipeline("test.yaml", &format!("name: test\n{yaml}"))?;
        Run::new(&pipeline, policy)
            .judge(Arc::new(AnchorJudge))
            .store(self.root.path(), &RunSettings::default())
            .start()
    }

    fn run(&self, yaml: &str) -> Outcome {
        self.try_run(yaml, Policy::new(self.root.path())).unwrap()
    }

    fn rows(&self, outcome: &Outcome) -> Vec<Row> {
        Store::at(self.root.path()).trace(outcome.run_id.clone()).unwrap().rows
    }

    fn statuses(&self, outcome: &Outcome) -> Vec<RowStatus> {
        self.rows(outcome).iter().map(|row| row.status).collect()
    }
}

const ONE_STEP: &str = "pipeline: [{skill: write}]";

fn writer() -> Contract {
    Contract::new("write", Class::Deterministic).writes(DRAFT)
}

fn guesser() -> Contract {
    let anchor = Anchor { input: json!({}), output: json!({"draft": "true"}) };
    Contract::new("write", Class::Probabilistic).writes(DRAFT).anchor(anchor)
}

fn reason(outcome: &Outcome) -> &str {
    &outcome.halt.as_ref().unwrap().reason
}

#[test]
fn a_write_outside_the_contract_is_refused_and_the_attempt_leaves_nothing() {
    let bench = Bench::new().skill(writer, |step| {
        step.set(DRAFT, "mine".to_owned())?;
        step.set(OTHER, "not mine".to_owned())
    });
    let outcome = bench.run(ONE_STEP);
    assert_eq!(reason(&outcome), "`write` may not write `other`: it is outside its contract");
    assert_eq!((outcome.get(DRAFT), outcome.get(OTHER)), (None, None));
}

#[test]
fn a_read_outside_the_contract_is_refused() {
    let outcome = Bench::new().skill(writer, |step| step.find(OTHER).map(drop)).run(ONE_STEP);
    assert_eq!(reason(&outcome), "`write` may not read `other`: it is outside its contract");
}

#[test]
fn a_denied_capability_halts_before_the_skill_runs() {
    let bench = Bench::new().skill(|| writer().needs(Capability::Net), |_| panic!("it must not start"));
    assert!(reason(&bench.run(ONE_STEP)).contains("needs the capability `net`"));
    let overruled = Policy::new(bench.root.path()).denying(Capability::Net).granting(Capability::Net);
    assert!(reason(&bench.try_run(ONE_STEP, overruled).unwrap()).ends_with("which the policy denies"));
}

#[test]
fn reading_a_file_needs_the_capability_and_a_path_that_it_reaches() {
    let outside = tempfile::NamedTempFile::new().unwrap();
    let read = |path: std::path::PathBuf| move |step: &mut Step| step.read_file(&path).map(drop);
    let undeclared = Bench::new().skill(writer, read(outside.path().into()));
    assert_eq!(reason(&undeclared.run(ONE_STEP)), "`write` may not use `fs:read`: it is outside its contract");

    let bench = Bench::new().skill(|| writer().needs(Capability::FsRead), read(outside.path().into()));
    assert!(reason(&bench.run(ONE_STEP)).starts_with("`fs:read` does not reach"));
    let named = Policy::new(bench.root.path()).reading(outside.path());
    assert_eq!(bench.try_run(ONE_STEP, named).unwrap().status, Status::Success);
}

#[test]
fn a_retry_gets_the_rejected_output_and_the_reason_and_recovers() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = seen.clone();
    let bench = Bench::new().skill(guesser, move |step| {
        log.lock().unwrap().extend(step.rejection().map(|last| (last.output.clone(), last.reason.clone())));
        step.set(DRAFT, step.rejection().is_some().to_string())
    });
    let outcome = bench.run(ONE_STEP);
    assert_eq!(*outcome.get(DRAFT).unwrap(), "true");
    let why = "the judge gave 0.25, below 0.80: it is made up".to_owned();
    assert_eq!(*seen.lock().unwrap(), [(json!({"draft": "false"}), why)]);
    assert_eq!(bench.statuses(&outcome), [RowStatus::Retry, RowStatus::Success]);
    // One of two judged attempts passed and one of two was retried: 50 + 15 + 10.
    assert_eq!((outcome.health.score, outcome.health.grade, outcome.judge_score), (75, 'B', Some(1.0)));

    let blind = bench.run(&format!("reliability: {{retry_with_negative_context: false}}\n{ONE_STEP}"));
    assert_eq!(blind.status, Status::Halted);
}

#[test]
fn when_retries_run_out_the_run_halts_with_the_reason() {
    let bench = Bench::new().skill(guesser, |step| step.set(DRAFT, "invented".to_owned()));
    let outcome = bench.run(ONE_STEP);
    assert_eq!(reason(&outcome), "gave up after 3 attempts: the judge gave 0.25, below 0.80: it is made up");
    assert_eq!(bench.statuses(&outcome), [RowStatus::Retry, RowStatus::Retry, RowStatus::Halted]);
    assert_eq!((outcome.get(DRAFT), outcome.attempted(DRAFT).is_some()), (None, true));

    assert_eq!(bench.rows(&bench.run("pipeline: [{skill: write, retries: 0}]")).len(), 1);
    assert_eq!(bench.run("pipeline: [{skill: write, confidence_threshold: 0.2}]").judge_score, Some(0.25));
}

#[test]
fn a_failed_assertion_retries_a_probabilistic_skill_and_never_a_deterministic_one() {
    let never = |_: &Step| -> Result<()> { anyhow::bail!("it is too short") };
    let yaml = "pipeline: [{skill: write, retries: 4}]";
    let bench = Bench::new().skill(move || writer().asserts("is long", never), |_| Ok(()));
    let outcome = bench.run(yaml);
    assert_eq!((reason(&outcome), bench.statuses(&outcome)), ("it is too short", vec![RowStatus::Halted]));
    assert_eq!(bench.rows(&outcome)[0].judge_score, None);

    let bench = Bench::new().skill(move || guesser().asserts("is long", never), |_| Ok(()));
    assert_eq!(bench.rows(&bench.run(yaml)).len(), 5);
}

#[test]
fn confidence_routes_an_attempt() {
    let routed = |confidence: f64| {
        let bench = Bench::new().skill(guesser, move |step| {
            step.confidence(confidence);
            step.set(DRAFT, "true".to_owned())
        });
        let first = bench.rows(&bench.run(ONE_STEP)).remove(0);
        (json!(first.confidence_band), first.status)
    };
    assert_eq!(routed(0.85), (json!("high"), RowStatus::Success));
    assert_eq!(routed(0.84), (json!("review"), RowStatus::Success));
    assert_eq!(routed(0.65), (json!("review"), RowStatus::Success));
    assert_eq!(routed(0.64), (json!("low"), RowStatus::Retry));
}

#[test]
fn an_error_that_is_no_halt_means_that_the_run_could_not_be_made() {
    let bench = Bench::new().skill(guesser, |_| anyhow::bail!("the server is away"));
    let error = bench.try_run(ONE_STEP, Policy::new(bench.root.path())).err().unwrap();
    assert_eq!(error.to_string(), "the server is away");
    assert_eq!(Store::at(bench.root.path()).traces().unwrap()[0].rows.len(), 1);
}

#[test]
fn only_a_step_marked_always_runs_after_a_halt() {
    let bench = Bench::new()
        .skill(writer, |_| Err(halt("no")))
        .skill(|| Contract::new("next", Class::Deterministic), |_| panic!("it must not start"))
        .skill(|| Contract::new("last", Class::Deterministic).writes(OTHER), |step| step.set(OTHER, String::new()));
    let outcome = bench.run("pipeline: [{skill: write}, {skill: next}, {skill: last, always: true}]");
    assert_eq!((reason(&outcome), outcome.get(OTHER).is_some()), ("no", true));
}

#[test]
fn of_two_parallel_halts_the_one_written_first_counts_however_slow_it_is() {
    let together = Arc::new(Barrier::new(3));
    let [one, two] = [together.clone(), together.clone()];
    let bench = Bench::new()
        .skill(
            || Contract::new("slow", Class::Tool),
            move |_| {
                one.wait();
                std::thread::sleep(Duration::from_millis(50));
                Err(halt("slow"))
            },
        )
        .skill(writer, move |step| {
            two.wait();
            step.set(DRAFT, String::new())
        })
        .skill(
            || Contract::new("quick", Class::Tool),
            move |_| {
                together.wait();
                Err(halt("quick"))
            },
        );
    let outcome =
        bench.run("pipeline: [{skill: slow}, {skill: write, depends_on: []}, {skill: quick, depends_on: []}]");
    assert_eq!((reason(&outcome), outcome.get(DRAFT)), ("slow", None));
}

#[test]
fn a_reader_waits_for_the_writer_of_its_field_without_being_told() {
    let reader = || Contract::new("read", Class::Deterministic).may_read(DRAFT);
    let bench = Bench::new()
        .skill(writer, |step| {
            std::thread::sleep(Duration::from_millis(20));
            step.set(DRAFT, String::new())
        })
        .skill(reader, |step| {
            ensure!(step.find(DRAFT)?.is_some(), "it ran too early");
            Ok(())
        });
    assert_eq!(bench.run("pipeline: [{skill: write}, {skill: read, depends_on: []}]").status, Status::Success);
}

#[test]
fn health_forgets_all_but_the_last_twenty_runs() {
    let bench =
        Bench::new().skill(writer, |_| Ok(())).skill(|| Contract::new("fail", Class::Tool), |_| Err(halt("no")));
    assert_eq!(bench.run("pipeline: [{skill: fail}]").health.grade, 'D');
    let scores: Vec<_> = (0..20).map(|_| bench.run(ONE_STEP).health.score).collect();
    assert_eq!((scores[0], scores[18], scores[19]), (75, 98, 100));
}
