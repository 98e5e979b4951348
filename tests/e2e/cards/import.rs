//! `cards import`.

use predicates::str::contains;
use serde_json::json;

use super::{all_findings, selected, stdout};
use crate::sandbox::Sandbox;

const GUIDE: &str = "\
# Guide

## Contents

- [Money](#money)
- [Layout](#layout)

## Money

Amounts are integer cents. Refund with `issue_refund()`, as [the notes][notes] and [Commands](#commands) say.

```sh
# Not a heading
echo cents
```

## Layout

- Keep functions short.
- Pages in `web/` use no jQuery.
- Never edit `db/schema.sql` by hand.
- Files in `web/` are TypeScript.

## Commands

Run `make test` and `make lint` before you touch `web/`.

[notes]: docs/notes.md
";

fn project(guide: &str, text: &str) -> Sandbox {
    Sandbox::with(&[
        (guide, text),
        ("src/billing/pay.py", "def issue_refund(): pass\n"),
        ("web/page.ts", ""),
        ("web/forms/login.ts", ""),
        ("db/schema.sql", ""),
        ("docs/notes.md", "Notes.\n"),
        ("Makefile", "test:\n\ttrue\nlint:\n\ttrue\n"),
    ])
}

#[test]
fn each_section_or_rule_becomes_a_draft_scoped_by_its_references() {
    let expected = "cards/money.card.md: src/billing/**\n\
                    cards/layout.card.md: everywhere\n\
                    cards/layout-schema.card.md: db/schema.sql\n\
                    cards/layout-web.card.md: web/**\n\
                    cards/commands.card.md: everywhere\n";
    for text in [GUIDE.to_owned(), format!("\u{feff}{}", GUIDE.replace('\n', "\r\n"))] {
        let repo = project("CONTRIBUTING.md", &text);
        assert_eq!(stdout(&repo, &["cards", "import", "CONTRIBUTING.md"]), expected);
        assert_eq!(
            repo.read("cards/layout-web.card.md"),
            "---\nid: contributing:layout-web\nkind: policy\nscope:\n  paths: [\"web/**\"]\nprovenance:\n  \
             source: CONTRIBUTING.md#layout\n---\n## Layout\n\n- Pages in `web/` use no jQuery.\n- Files in `web/` are TypeScript.\n"
        );
        let money = repo.read("cards/money.card.md");
        assert!(
            money.contains("(../CONTRIBUTING.md#commands)") && money.ends_with("```\n\n[notes]: ../docs/notes.md\n"),
            "{money}"
        );
        assert_eq!(selected(&repo, &["--path", "db/schema.sql"]), [""; 0]);

        repo.git(&["config", "user.name", "maintainers"]);
        assert_eq!(stdout(&repo, &["cards", "review", "--all"]).matches("it has no reviewer").count(), 5);
        assert_eq!(all_findings(&repo.json(&["cards", "lint"])), [""; 0]);
        let ids = ["contributing:commands", "contributing:layout", "contributing:layout-schema"];
        assert_eq!(selected(&repo, &["--path", "db/schema.sql"]), ids);
    }
}

#[test]
fn it_overwrites_nothing_and_imports_no_section_twice() {
    let repo = project("AGENTS.md", GUIDE);
    repo.write("cards/money.card.md", "Mine.");
    assert!(stdout(&repo, &["cards", "import", "AGENTS.md"]).starts_with("cards/money-2.card.md:"));
    let edited = repo.read("cards/commands.card.md") + "Be patient.\n";
    repo.write("cards/commands.card.md", &edited);
    repo.write("AGENTS.md", format!("{GUIDE}\n## Tone\n\nBe kind.\n"));
    assert_eq!(stdout(&repo, &["cards", "import", "AGENTS.md"]), "cards/tone.card.md: everywhere\n");
    assert_eq!([repo.read("cards/money.card.md"), repo.read("cards/commands.card.md")], ["Mine.".to_owned(), edited]);
}

#[test]
fn a_file_with_a_scope_of_its_own_keeps_its_drafts_inside_that() {
    let repo = project("web/AGENTS.md", "# Forms\n\nValidate in `forms/`.\n\n# Data\n\nMatch `db/schema.sql`.\n");
    let expected = "cards/forms.card.md: web/forms/**\ncards/data.card.md: web/**\n";
    assert_eq!(stdout(&repo, &["cards", "import", "web/AGENTS.md"]), expected);
    repo.write(".cursor/rules/types.mdc", "---\nglobs: *.ts\n---\nNever use `any`, as in `db/schema.sql`.\n");
    assert_eq!(stdout(&repo, &["cards", "import", ".cursor/rules/types.mdc"]), "cards/types.card.md: **/*.ts\n");
}

#[test]
fn a_guide_in_another_format_is_cut_at_its_own_headings() {
    let repo = project(
        "CONTRIBUTING.rst",
        "Money\n=====\n\nUse cents in ``src/billing/``.\n\n.. _tone:\n\nTone\n====\n\nBe kind.\n",
    );
    let expected = "cards/money.card.md: src/billing/**\ncards/tone.card.md: everywhere\n";
    assert_eq!(stdout(&repo, &["cards", "import", "CONTRIBUTING.rst"]), expected);
    assert!(repo.read("cards/money.card.md").ends_with("``src/billing/``.\n"));
    assert_eq!(
        repo.json(&["cards", "lint"])["findings"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it["severity"] == json!("error"))
            .count(),
        0
    );
}

#[test]
fn what_cannot_be_imported_is_refused_with_its_cause() {
    let repo = project("CLAUDE.md", "@docs/notes.md\n");
    repo.write("AGENTS.md", "---\nsensitivity: confidential\n---\n# Zebra\n\nHidden.\n");
    for (file, cause) in [
        ("CLAUDE.md", "no text of its own"),
        ("AGENTS.md", "confidential"),
        ("web", "a folder"),
        ("x.md", "does not exist"),
    ] {
        repo.skillweave(&["cards", "import", file]).assert().code(2).stderr(contains(cause));
    }
    assert!(!repo.root.join("cards").exists());
}

#[test]
fn a_passing_mention_gives_no_scope_and_a_heading_above_gives_its_own() {
    let text = "# Guide\n\n## Errors\n\nNever call `charge()`.\n\n## Versions\n\nPin them in `package.json`.\n\n\
                ## Habits\n\n1. Be brief.\n2. Be kind.\n3. Be exact.\n4. Call `issue_refund()` once.\n\n\
                ## Checks\n\nRun `scripts/lint` first.\n\n## Never commit secrets\n\n## In `web/`\n\n### Style\n\nUse tabs.\n";
    let repo = project("AGENTS.md", text);
    repo.stage(&[
        ("src/billing/tax.py", "def charge(): pass\n"),
        ("scripts/lint", ""),
        ("package.json", "{}"),
        ("web/package.json", "{}"),
    ]);
    let expected = "cards/errors.card.md: everywhere\ncards/versions.card.md: **/package.json\ncards/habits.card.md: everywhere\n\
                    cards/checks.card.md: everywhere\ncards/never-commit-secrets.card.md: everywhere\ncards/style.card.md: web/**\n";
    assert_eq!(stdout(&repo, &["cards", "import", "AGENTS.md"]), expected);
    assert!(repo.read("cards/style.card.md").ends_with("---\n# In web/\n\n### Style\n\nUse tabs.\n"));
}
