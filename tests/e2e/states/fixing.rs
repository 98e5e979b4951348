//! `--fix` finishes its job, tried on seeded random renames in a small site. `PROPTEST_CASES` asks for more.

use proptest::prelude::*;
use proptest::sample::subsequence;
use serde_json::Value;

use super::garble::seeded;
use crate::sandbox::Sandbox;

const FILES: &[(&str, &str)] = &[
    ("pyproject.toml", "[project]\nname = \"shop\"\n"),
    ("src/shop/__init__.py", ""),
    (
        "src/shop/pay.py",
        "import os\n\nTOKEN = os.environ[\"SHOP_TOKEN\"]\n\n\nclass CashTill:\n    def __init__(self, float_cents=0):\n        \
         pass\n\n    def open_drawer(self):\n        return 1\n\n\ndef issue_refund(\n    order_id,\n    max_tries=3,\n):\n    \
         return order_id\n",
    ),
    (
        "mkdocs.yml",
        "site_name: Shop\nmarkdown_extensions: [pymdownx.snippets]\nnav:\n  - index.md\n  - api.md\n  - guide.md\n",
    ),
    (
        "docs/api.md",
        "# API\n\n## `issue_refund()`\n\nSee `src/shop/pay.py`.\n\n## `CashTill`\n\nIt holds the day's takings.\n",
    ),
    (
        "docs/guide.md",
        "# Guide\n\n## Opening up\n\nCount the float first.\n\n## Closing down\n\nLock the drawer last.\n",
    ),
    ("docs/notes.md", "# Notes\n\nThese are in no order.\n"),
    ("parts/safety.md", "Never leave the drawer open.\n"),
];

/// What the front page may say.
const CITATIONS: &[&str] = &[
    "Call `issue_refund()`, or `issue_refund(7, max_tries=2)`.",
    "`CashTill.open_drawer()` opens it.",
    "Until 2.0, `issue_refund()` returned cents.",
    "Set `SHOP_TOKEN` first.",
    "Voilà `src/shop/pay.py`, or `pay.py:3`.\r",
    "```python\nfrom shop.pay import issue_refund\n\nissue_refund(7, max_tries=2)\n```",
    "```python\nfrom shop.pay import CashTill\n\ntill = CashTill(float_cents=5)\ntill.open_drawer()\n```",
    "See [refunds](api.md#issue_refund) and [`CashTill`](api.md#cashtill).",
    "Read [guide.md](guide.md#opening-up), then [the end](./guide.md#closing-down).",
    "Read [the guide](guide/).",
    "Use [`CashTill`].\n\n[`CashTill`]: api.md#cashtill",
    "--8<-- \"parts/safety.md\"",
];

#[derive(Clone, Debug)]
enum Edit {
    /// In one file.
    Replace(&'static str, &'static str, &'static str),
    Move(&'static str, &'static str),
    Delete(&'static str),
}

const CLOSING: &str = "\n## Closing down\n\nLock the drawer last.\n";

/// Those that move a file come last, so that the others find it.
const EDITS: &[&[Edit]] = &[
    &[Edit::Replace("src/shop/pay.py", "issue_refund", "send_refund")],
    &[Edit::Replace("src/shop/pay.py", "max_tries", "max_attempts")],
    &[Edit::Replace("src/shop/pay.py", "CashTill", "CashRegister")],
    &[Edit::Replace("src/shop/pay.py", "float_cents", "opening_cents")],
    &[Edit::Replace("src/shop/pay.py", "open_drawer", "pop_drawer")],
    &[Edit::Replace("src/shop/pay.py", "SHOP_TOKEN", "SHOP_API_TOKEN")],
    &[Edit::Replace("docs/guide.md", "Opening up", "The morning")],
    &[
        Edit::Replace("docs/guide.md", CLOSING, ""),
        Edit::Replace("docs/notes.md", "\n\n", "\n\n## Closing down\n\nLock the drawer last.\n\n## More\n\n"),
    ],
    &[Edit::Move("src/shop/pay.py", "src/shop/billing.py")],
    &[Edit::Move("docs/guide.md", "docs/howto/guide.md")],
    &[Edit::Move("docs/api.md", "docs/reference.md")],
    &[Edit::Move("parts/safety.md", "parts/care.md")],
];

/// These have no successor, so some findings stay.
const LOSSES: &[&[Edit]] = &[
    &[Edit::Replace("src/shop/pay.py", "TOKEN = os.environ[\"SHOP_TOKEN\"]\n", "")],
    &[Edit::Replace("src/shop/pay.py", "    max_tries=3,\n", "")],
    &[Edit::Delete("parts/safety.md")],
];

fn apply(repo: &Sandbox, edit: &Edit) {
    let (Edit::Replace(path, ..) | Edit::Move(path, _) | Edit::Delete(path)) = *edit;
    let Ok(text) = std::fs::read_to_string(repo.root.join(path)) else { return };
    std::fs::remove_file(repo.root.join(path)).unwrap();
    match *edit {
        Edit::Replace(_, old, new) => repo.write(path, text.replace(old, new)),
        Edit::Move(_, new) => repo.write(new, text),
        Edit::Delete(_) => {}
    }
}

fn findings(repo: &Sandbox, args: &[&str]) -> Vec<Value> {
    repo.json(&[&["verify"], args].concat())["findings"].as_array().unwrap().clone()
}

fn changed(citations: &[&str], edits: impl Iterator<Item = &'static [Edit]>) -> Sandbox {
    let page = format!("# Shop\n\n{}\n", citations.join("\n\n"));
    // Git only follows a file of which half is as it was.
    let source = FILES[2].1.to_owned() + &"# A line that no edit touches.\n".repeat(20);
    let repo = Sandbox::with(&[FILES, &[("docs/index.md", &page), (FILES[2].0, &source)]].concat());
    edits.flatten().for_each(|edit| apply(&repo, edit));
    repo.stage(&[]);
    repo
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn no_fixable_finding_remains_and_no_new_one_appears(
        citations in subsequence(CITATIONS, 1..=CITATIONS.len()),
        losses in subsequence(LOSSES, 0..=1),
        edits in subsequence(EDITS, 1..=6),
        mode in prop::sample::select(&["--staged", "--worktree", "--all"][..]),
    ) {
        let repo = changed(&citations, losses.into_iter().chain(edits));
        let before = findings(&repo, &[mode, "--fix"]);
        repo.stage(&[]);
        for left in findings(&repo, &[mode]) {
            let is_same = |known: &Value| ["path", "line"].iter().all(|&field| known[field] == left[field]);
            prop_assert!(left["fixable"] == false && before.iter().any(is_same), "{left:#}");
        }
    }

    #[test]
    fn after_renames_alone_the_commit_passes_and_an_audit_finds_no_error(edits in subsequence(EDITS, 1..=6)) {
        let repo = changed(CITATIONS, edits.into_iter());
        prop_assert!(!findings(&repo, &["--staged", "--fix"]).is_empty());
        repo.stage(&[]);
        for mode in ["--staged", "--all"] {
            let mut left = findings(&repo, &[mode]);
            left.retain(|finding| !finding["excerpt"].as_str().unwrap().starts_with("Until 2.0"));
            prop_assert_eq!(left, [Value::Null; 0]);
        }
        prop_assert!(repo.read("docs/index.md").contains(CITATIONS[2]));
    }
}
