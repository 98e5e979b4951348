//! `--all` with history as evidence.

use crate::sandbox::Sandbox;

#[test]
fn an_audit_names_the_commit_of_each_loss_with_a_cold_cache_and_a_warm_one() {
    let guide = ("docs/guide.md", "Call `issue_refund`.\n\nSee `src/pay.rs`.\n");
    let repo = Sandbox::with(&[guide, ("src/pay.rs", "pub fn issue_refund() {}\n")]);
    repo.stage(&[("src/pay.rs", "pub fn send_refund() {}\n")]);
    let renamed = repo.commit("Rename");
    let [moved, _] = [["src/pay.rs", "src/billing.rs"], ["src/billing.rs", "src/money.rs"]].map(|[old, new]| {
        repo.git(&["mv", old, new]);
        repo.commit("Move")
    });
    let [cold, warm] = [(); 2].map(|()| repo.json(&["verify", "--all"])["findings"].take());
    assert_eq!(cold, warm);
    for (at, commit) in [renamed, moved].iter().enumerate() {
        assert!(cold[at]["message"].as_str().unwrap().contains(&commit[..7]), "{cold}");
    }
}
