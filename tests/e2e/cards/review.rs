use predicates::str::contains;

use super::{review, selected};
use crate::sandbox::{Sandbox, findings};

const PATH: &str = "cards/money-is-cents.card.md";
const ID: &str = "skill:money-is-cents";

fn with_new_card() -> Sandbox {
    let repo = Sandbox::with(&[("src/pay.rs", "fn pay() {}\n")]);
    let args = ["cards", "new", ID, "--path", "src/**", "--kind", "policy", "--text", "Use cents."];
    repo.skillweave(&args).assert().success().stdout(format!("{PATH}\n"));
    repo
}

#[test]
fn a_new_card_comes_into_force_with_its_review() {
    let repo = with_new_card();
    assert!(selected(&repo, &["--path", "src/pay.rs"]).is_empty());
    assert_eq!(findings(&repo.json(&["cards", "lint"]), "warning"), [format!("card-unreviewed {PATH}:2 {ID}")]);

    review(&repo, ID);
    assert_eq!(selected(&repo, &["--path", "src/pay.rs"]), [ID]);
    assert_eq!(repo.json(&["cards", "lint"])["findings"], serde_json::json!([]));
    let stamped = repo.read(PATH);
    assert!(stamped.contains("reviewed_by: maintainers") && stamped.contains(&repo.git(&["rev-parse", "HEAD"])));
}

#[test]
fn an_edit_voids_the_review_and_line_endings_do_not() {
    let repo = with_new_card();
    review(&repo, PATH);
    let reviewed = repo.read(PATH);
    for ending in ["\r", "\r\n"] {
        repo.write(PATH, reviewed.replace('\n', ending));
        assert_eq!(selected(&repo, &["--path", "src/pay.rs"]), [ID]);
    }

    repo.write(PATH, repo.read(PATH).replace("Use cents", "Use floats"));
    assert!(selected(&repo, &["--path", "src/pay.rs"]).is_empty());
    let mut prompt = repo.skillweave(&["cards", "select", "--path", "src", "--format", "prompt"]);
    prompt.assert().success().stderr(contains("its review has lapsed"));
    repo.skillweave(&["cards", "lint"]).assert().code(1).stdout(contains("card-review-lapsed"));

    review(&repo, ID);
    assert_eq!(selected(&repo, &["--path", "src/pay.rs"]), [ID]);
    assert!(!repo.read(PATH).replace("\r\n", "").contains('\n'));
}

#[test]
fn a_reviewer_is_told_of_a_scope_that_will_not_work() {
    let repo = with_new_card();
    repo.git(&["config", "user.name", "maintainers"]);
    let written = repo.read(PATH);
    for (old, new, told) in
        [("src/**", "scr/**", "no file matches `scr/**`"), ("paths:", "path:", "did you mean `paths`?")]
    {
        repo.write(PATH, written.replace(old, new));
        repo.skillweave(&["cards", "review", ID]).assert().success().stderr(contains(told));
    }
}

#[test]
fn a_review_that_cannot_be_made_writes_nothing() {
    let repo = with_new_card();
    let before = repo.read(PATH);
    repo.skillweave(&["cards", "review", ID]).assert().code(2).stderr(contains("git config user.name"));
    repo.git(&["config", "user.name", "maintainers"]);
    let mut mistyped = repo.skillweave(&["cards", "review", ID, "skill:money-is-cent"]);
    mistyped.assert().code(2).stderr(contains(format!("did you mean `{ID}`?")));
    assert_eq!(repo.read(PATH), before);
}

#[test]
fn a_new_card_overwrites_nothing_and_stays_in_its_folder() {
    let repo = with_new_card();
    repo.skillweave(&["cards", "new", ID]).assert().code(2).stderr(contains("already has the id"));
    repo.skillweave(&["cards", "new", "money-is-cents"]).assert().code(2).stderr(contains("already exists"));
    repo.skillweave(&["cards", "new", "a", "--path", "src/[a"]).assert().code(2).stderr(contains("glob is not valid"));
    repo.skillweave(&["cards", "new", "../../x # y"]).assert().success().stdout("cards/x-y.card.md\n");
    assert_eq!(repo.json(&["cards", "list"])["cards"][1]["id"], "../../x # y");
}
