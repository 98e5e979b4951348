//! What a run, `init` and `doctor` say of the docs and configs that they cannot read.

use predicates::str::contains;
use serde_json::json;

use crate::shop::shop_with;

#[test]
fn init_and_doctor_count_the_docs_in_a_format_that_is_not_read() {
    let repo = shop_with(&[("guide.org", "* Refunds\n"), ("guide.rst", "Refunds\n=======\n")]);
    repo.skillweave(&["init"])
        .assert()
        .success()
        .stdout(contains("not read:\n  1 doc in an unsupported format: guide.org"));
    repo.skillweave(&["doctor"]).assert().stdout(contains("1 skipped in a format that is not read, such as guide.org"));
}

#[test]
fn a_config_that_cannot_be_read_is_named() {
    let repo = shop_with(&[("mkdocs.yml", "nav: [\n"), ("docs/index.md", "# Shop\n")]);
    let result = repo.json(&["verify", "--all"]);
    assert_eq!(result["findings"], json!([]));
    assert!(result["notices"].to_string().contains("mkdocs.yml could not be read as MkDocs's config"), "{result}");
}

#[test]
fn released_docs_without_a_tag_are_named() {
    let repo = shop_with(&[(".skillweave/config.yaml", "docs: {released: AGENTS.md}\n")]);
    assert!(repo.json(&["verify", "--all"])["notices"].to_string().contains("no tag was found"));
    repo.git(&["tag", "v1"]);
    assert!(!repo.json(&["verify", "--all"])["notices"].to_string().contains("no tag"));
}

#[test]
fn an_ordinary_edit_reads_no_comment_as_a_doc() {
    let source =
        |body: &str| format!("// See docs/guide.md.\n/// Like [`issue_refund`].\npub fn charge() {{ {body} }}\n");
    let repo = shop_with(&[("src/charge.rs", &source("1")), ("docs/guide.md", "# Guide\n")]);
    repo.stage(&[("src/charge.rs", &source("2"))]);
    assert_eq!(repo.json(&["verify", "--staged"])["docs"]["checked"], 0);
    repo.stage(&[("src/charge.rs", &source("2").replace("guide.md", "lost.md"))]);
    let result = repo.json(&["verify", "--staged"]);
    assert_eq!((&result["docs"]["checked"], &result["findings"][0]["text"]), (&json!(1), &json!("docs/lost.md")));
}
