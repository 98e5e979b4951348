//! The same verdicts in process.

use skillweave::{
    Capability, Policy, Status, Subject, VerifyOptions, run_pipeline, run_repo_verify, run_sigmap_verify, sigmap,
    sigmap_verify_pipeline,
};

use crate::sandbox::{Sandbox, findings};
use crate::shop::{BROKEN, shop, shop_with};

fn options(repo: &Sandbox, input: &str) -> VerifyOptions {
    let mut options = VerifyOptions::default();
    (options.root, options.input) = (Some(repo.root.join("src")), Some(input.to_owned()));
    options
}

#[test]
fn a_text_is_held_against_the_repository_around_the_root() {
    let repo = shop();
    assert!(run_sigmap_verify(options(&repo, "Refunds are in `src/pay.rs`.")).unwrap().grounded);
    let result = run_pipeline(&sigmap_verify_pipeline(), options(&repo, "Refunds are in `src/refunds.rs`.")).unwrap();
    assert_eq!((result.status, result.findings[0].path.as_str()), (Status::Halted, "input"));
    assert_eq!(sigmap::health(&repo.root).unwrap(), result.health);
    assert_eq!(sigmap::cost(&repo.root).unwrap().total.calls, 0);
}

#[test]
fn a_denied_capability_halts_the_skill_that_needs_it() {
    let repo = shop();
    let mut options = options(&repo, "Refunds are in `src/pay.rs`.");
    options.policy = Some(Policy::new(&repo.root).denying(Capability::FsRead));
    assert_eq!(run_sigmap_verify(options).unwrap().halted_at.as_deref(), Some("load-context"));
}

#[test]
fn the_context_adapter_reads_signatures_by_path() {
    let folder = Sandbox::folder();
    folder.write("sig-index.json", r#"{"schema":1,"files":{"a.py":["def one()"]}}"#);
    folder.write("query-context.md", "## b.py\n```\ndef two()\n```\n");
    let context = sigmap::Context::read(&folder.root).unwrap();
    assert_eq!(context.files().collect::<Vec<_>>(), ["a.py", "b.py"]);
    assert_eq!(context.signatures("b.py"), ["def two()"]);
}

fn errors(repo: &Sandbox, subject: Subject, description: Option<&str>) -> Vec<String> {
    let mut options = options(repo, "");
    options.input = description.map(str::to_owned);
    findings(&serde_json::json!(run_repo_verify(subject, options).unwrap()), "error")
}

#[test]
fn a_change_is_verified_wherever_it_stands() {
    let repo = shop();
    repo.rename_function();
    assert_eq!(errors(&repo, Subject::Worktree, None), [BROKEN]);
    assert_eq!(errors(&repo, Subject::Staged, None), [""; 0]);
    repo.stage(&[]);
    assert_eq!(errors(&repo, Subject::Staged, Some("Add `fee_for()`")), [BROKEN, "not-added input:1 fee_for()"]);
    repo.commit("Tidy");
    assert_eq!(errors(&repo, Subject::Range { base: "HEAD^".into(), head: "HEAD".into() }, None), [BROKEN]);
}

#[test]
fn an_audit_covers_every_doc_or_those_named_from_the_root_option() {
    let repo = shop_with(&[("src/README.md", "See [the notes](notes.md).\n")]);
    repo.rename_function();
    let link = "broken-link src/README.md:1 notes.md";
    assert_eq!(errors(&repo, Subject::Audit(Vec::new()), None), [BROKEN, link]);
    assert_eq!(errors(&repo, Subject::Audit(vec!["README.md".into()]), None), [link]);
}

#[test]
fn what_cannot_be_verified_is_an_error_that_says_why() {
    let (repo, folder) = (shop(), Sandbox::folder());
    folder.write("src/a.md", "");
    let mut with_source = options(&repo, "");
    with_source.sources = vec!["pay.rs".into()];
    for (subject, options, cause) in [
        (Subject::Staged, options(&folder, ""), "not inside a git repository"),
        (Subject::Staged, with_source, "`sources` are for a text"),
        (Subject::Audit(Vec::new()), options(&repo, "Text."), "no change for `input`"),
    ] {
        let error = run_repo_verify(subject, options).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
