use predicates::str::contains;
use serde_json::json;

use super::{card, select, selected, stdout};
use crate::sandbox::Sandbox;

const CONFIG: &str = ".skillweave/config.yaml";

fn shop() -> Sandbox {
    let money = "kind: policy\ntags: billing\nscope: {paths: src/billing/**, team: payments}";
    Sandbox::with(&[
        ("cards/money.card.md", &card("money", money, "Amounts are integer cents.")),
        (".skillweave/cards/web.card.md", &card("web", "scope: {module: web}", "Escape every template value.")),
        ("cards/draft.card.md", "---\nid: draft\n---\nNot agreed yet.\n"),
        ("src/billing/pay.rs", "fn pay() {}\n"),
        ("src/web/page.rs", "fn page() {}\n"),
    ])
}

#[test]
fn a_change_gets_the_cards_of_its_paths_and_every_other_has_a_reason() {
    let repo = shop();
    repo.stage(&[("src/billing/pay.rs", "fn pay() { charge() }\n")]);
    let selection = select(&repo, &["--staged"]);
    assert_eq!(selection["selected"][0]["id"], "money");
    assert_eq!(
        selection["dropped"],
        json!([{"id": "draft", "reason": "unreviewed"}, {"id": "web", "reason": "scope"}])
    );
}

#[test]
fn both_sides_of_a_rename_and_a_deleted_file_are_in_scope() {
    let repo = shop();
    repo.git(&["mv", "src/billing/pay.rs", "src/web/pay.rs"]);
    assert_eq!(selected(&repo, &["--staged"]), ["money", "web"]);
    repo.git(&["rm", "--quiet", "--force", "src/web/pay.rs"]);
    assert_eq!(selected(&repo, &["--staged"]), ["money"]);
    repo.git(&["reset", "--quiet"]);
    assert_eq!(selected(&repo, &["--staged"]), [""; 0]);
    assert_eq!(selected(&repo, &["--worktree"]), ["money"]);
}

#[test]
fn a_branch_gets_the_cards_of_its_base() {
    let repo = shop();
    repo.git(&["switch", "--quiet", "--create", "topic"]);
    repo.git(&["rm", "--quiet", "cards/money.card.md"]);
    repo.stage(&[("src/billing/tax.rs", "fn tax() {}\n")]);
    repo.commit("Add tax");
    assert_eq!(selected(&repo, &["--base", "main"]), ["money"]);
}

#[test]
fn paths_are_taken_from_the_current_folder_and_a_folder_stands_for_its_files() {
    let repo = shop();
    let mut from_src = repo.skillweave(&["cards", "select", "--path", "billing/new.rs", "--format", "prompt"]);
    from_src.current_dir(repo.root.join("src")).assert().stdout("## money\n\nAmounts are integer cents.\n");
    assert_eq!(selected(&repo, &["--path", "src"]), ["money", "web"]);
}

#[test]
fn paths_get_the_cards_as_they_are_on_disk() {
    let repo = shop();
    repo.stage(&[(".gitignore", "CLAUDE.local.md\nold/\n"), ("src/AGENTS.md", "One."), ("GEMINI.md", "Two.")]);
    repo.git(&["update-index", "--skip-worktree", "GEMINI.md"]);
    for gone in ["src/AGENTS.md", "GEMINI.md"] {
        std::fs::remove_file(repo.root.join(gone)).unwrap();
    }
    repo.write("cards/money.card.md", repo.read("cards/money.card.md").replace("src/billing", "src/web"));
    repo.write("cards/new/tax.card.md", card("tax", "", "Three."));
    repo.write("cards/old/tax.card.md", card("ignored", "", "Four."));
    repo.write("src/web/.cursor/rules/a.mdc", "---\nglobs: *.rs\n---\nFive.");
    repo.write("CLAUDE.local.md", "Six.");
    let expected = ["GEMINI.md", "money", "src/web/.cursor/rules/a.mdc", "tax", "web"];
    assert_eq!(selected(&repo, &["--path", "src/web/page.rs"]), expected);
    assert_eq!(selected(&repo, &["--path", "."]), expected);
}

#[cfg(unix)]
#[test]
fn cards_behind_a_link_that_leaves_the_repository_are_not_read() {
    let repo = shop();
    for folder in ["cards", ".skillweave"] {
        std::fs::rename(repo.root.join(folder), repo.outside(folder)).unwrap();
        std::os::unix::fs::symlink(repo.outside(folder), repo.root.join(folder)).unwrap();
    }
    assert_eq!(selected(&repo, &["--path", "src"]), [""; 0]);
}

#[test]
fn context_items_have_the_eight_keys() {
    let items = stdout(&shop(), &["cards", "select", "--tag", "Billing", "--format", "context-items"]);
    let expected = json!([{
        "id": "money", "kind": "policy", "text": "Amounts are integer cents.", "token_estimate": 10,
        "sensitivity": "public", "parent_id": null, "artifact_ref": null,
        "metadata": {
            "path": "cards/money.card.md", "tags": ["billing"],
            "scope": {"paths": ["src/billing/**"], "team": "payments"}, "provenance": {"reviewed_by": "maintainers"},
        },
    }]);
    assert_eq!(serde_json::from_str::<serde_json::Value>(&items).unwrap(), expected);
}

#[test]
fn a_recent_edit_breaks_a_tie_but_never_outranks_relevance() {
    let repo = Sandbox::with(&[("cards/a.card.md", &card("a", "", "Round amounts."))]);
    repo.stage(&[("cards/b.card.md", &card("b", "", "Round corners."))]);
    repo.commit("Add a card");
    assert_eq!(select(&repo, &["--query", "round"])["selected"][0]["id"], "b");
    assert_eq!(select(&repo, &["--query", "round amounts"])["selected"][0]["id"], "a");
}

#[test]
fn a_template_of_ones_own_gets_the_header_and_the_footer_and_keeps_to_the_budget() {
    let repo = shop();
    repo.write(CONFIG, "cards: {header: Rules, footer: End, template: prompt.j2}");
    repo.write("prompt.j2", "{{ header }}|{% for card in cards %}{{ card.id }}{{ '.' * 80 }}|{% endfor %}{{ footer }}");
    let prompt =
        |budget| stdout(&repo, &["cards", "select", "--path", "src", "--format", "prompt", "--budget", budget]);
    assert_eq!(prompt("100").replace('.', ""), "Rules|money|web|End\n");
    assert_eq!(prompt("30").replace('.', ""), "Rules|money|End\n");
}

#[test]
fn a_card_is_never_taken_for_a_template() {
    let repo = Sandbox::with(&[("cards/a.card.md", &card("a", "", "Write {{ 6 * 7 }} <b>"))]);
    assert_eq!(
        stdout(&repo, &["cards", "select", "--path", "x", "--format", "prompt"]),
        "## a\n\nWrite {{ 6 * 7 }} <b>\n"
    );
}

#[test]
fn a_template_can_neither_read_files_nor_run_without_end() {
    let repo = shop();
    repo.write(CONFIG, "cards: {template: prompt.j2}");
    let refuses = |cause| {
        repo.skillweave(&["cards", "select", "--path", "src", "--format", "prompt"])
            .assert()
            .code(2)
            .stderr(contains(cause));
    };
    repo.write("prompt.j2", "{% include 'src/web/page.rs' %}");
    refuses("unknown statement include");
    repo.write("prompt.j2", "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}");
    refuses("does too much work");
    std::fs::write(repo.outside("outside.j2"), "text").unwrap();
    repo.write(CONFIG, "cards: {template: ../outside.j2}");
    refuses("is not a template in this repository");
}

#[test]
fn always_cards_that_overflow_the_budget_are_an_error() {
    let repo = Sandbox::with(&[("cards/a.card.md", &card("a", "always: true", "Be careful with money."))]);
    repo.skillweave(&["cards", "select", "--query", "x", "--budget", "5"])
        .assert()
        .code(2)
        .stderr(contains("need 8 tokens"));
}

#[test]
fn a_card_means_the_same_however_it_was_saved() {
    let repo = shop();
    let typed = card("typed", "kind: Policy\nsensitivity: Confidential\nscope:\n  paths: a/**, b/**", "Hidden.");
    repo.write("cards/typed.card.md", format!("\u{feff}{}", typed.replace('\n', "\r\n")));
    let dropped = &select(&repo, &["--path", "b/x", "--phase", "route"])["dropped"];
    assert_eq!(dropped[2], json!({"id": "typed", "reason": "sensitivity"}));
}

#[test]
fn a_broken_card_is_named_and_the_others_still_load() {
    let repo = shop();
    repo.write("cards/bad.card.md", card("bad", "sensitivity: secret", "Hidden."));
    let mut command = repo.skillweave(&["cards", "select", "--path", "src/web", "--format", "prompt"]);
    command
        .assert()
        .success()
        .stdout("## web\n\nEscape every template value.\n")
        .stderr(contains("cards/bad.card.md:3"));
}
