//! What must hold of any change, tried on seeded random ones. `PROPTEST_CASES` asks for more.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::Value;

use super::garble::seeded;
use crate::sandbox::Sandbox;

const CODE: &[&str] = &["src/pay.rs", "src/billing/pay.rs", "src/tax.rs", "src/ledger.rs"];
const DOCS: &[&str] = &["README.md", "AGENTS.md", "docs/guide.md"];
const NAMES: &[&str] = &["issue_refund", "send_refund", "levy_tax", "close_books", "open_books"];

#[derive(Clone, Debug)]
enum Edit {
    Define(&'static str, &'static str),
    Rename(&'static str, &'static str),
    Move(&'static str, &'static str),
    Delete(&'static str),
    Cite(&'static str, String),
}

fn edit() -> impl Strategy<Value = Edit> {
    let citation = prop_oneof![
        select(NAMES).prop_map(|name| format!("Call `{name}()`.\n\n")),
        select(CODE).prop_map(|path| format!("Voilà `{path}`, and `{path}:1`.\r\n\r\n")),
        select(CODE).prop_map(|path| format!("See [the code]({path}).\n\n")),
    ];
    prop_oneof![
        1 => (select(CODE), select(NAMES)).prop_map(|(path, name)| Edit::Define(path, name)),
        3 => (select(NAMES), select(NAMES)).prop_map(|(old, new)| Edit::Rename(old, new)),
        3 => (select(CODE), select(CODE)).prop_map(|(old, new)| Edit::Move(old, new)),
        1 => (select(DOCS), select(DOCS)).prop_map(|(old, new)| Edit::Move(old, new)),
        1 => select([CODE, DOCS].concat()).prop_map(Edit::Delete),
        3 => (select(DOCS), citation).prop_map(|(doc, text)| Edit::Cite(doc, text)),
    ]
}

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    prop::collection::vec(edit(), 1..6)
}

fn stage(repo: &Sandbox, edits: &[Edit]) {
    let text = |path: &str| std::fs::read_to_string(repo.root.join(path)).ok();
    let append = |path: &str, more: &str| repo.write(path, text(path).unwrap_or_default() + more);
    let take = |path: &str| text(path).inspect(|_| std::fs::remove_file(repo.root.join(path)).unwrap());
    for edit in edits {
        match *edit {
            Edit::Define(path, name) => append(path, &format!("pub fn {name}() -> u64 {{\n    {}\n}}\n", name.len())),
            Edit::Rename(old, new) => CODE
                .iter()
                .for_each(|path| text(path).into_iter().for_each(|code| repo.write(path, code.replace(old, new)))),
            Edit::Move(old, new) => take(old).into_iter().for_each(|text| repo.write(new, text)),
            Edit::Delete(path) => drop(take(path)),
            Edit::Cite(doc, ref text) => append(doc, text),
        }
    }
    repo.stage(&[]);
}

/// A repository with `earlier` committed and `latest` staged, whose README cited all its code at the start.
fn repository(earlier: &[Edit], latest: &[Edit]) -> Sandbox {
    let repo = Sandbox::empty();
    for (path, name) in [(CODE[0], NAMES[0]), (CODE[2], NAMES[2])] {
        stage(&repo, &[Edit::Define(path, name), Edit::Cite(DOCS[0], format!("`{name}()` is in `{path}`.\n\n"))]);
    }
    repo.commit("Start");
    stage(&repo, earlier);
    repo.commit("Work");
    stage(&repo, latest);
    repo
}

fn verdict(repo: &Sandbox, mode: &[&str]) -> [Value; 4] {
    let result = repo.json(&[&["verify"], mode].concat());
    ["grounded", "claims", "coverage", "findings"].map(|field| result[field].clone())
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_cached_run_equals_an_uncached_one(earlier in edits(), latest in edits()) {
        let repo = repository(&earlier, &latest);
        verdict(&repo, &["--all"]);
        repo.commit("More work");
        let modes = [&["--all"][..], &["--base", "HEAD^"], &["--all", "--head", "HEAD^"]];
        for (mode, cached) in modes.map(|mode| (mode, verdict(&repo, mode))) {
            let _ = std::fs::remove_dir_all(repo.root.join(".git/skillweave"));
            prop_assert_eq!(cached, verdict(&repo, mode));
        }
    }

    #[test]
    fn staged_equals_worktree_and_equals_base_after_committing(earlier in edits(), latest in edits()) {
        let repo = repository(&earlier, &latest);
        let staged = verdict(&repo, &["--staged"]);
        repo.git(&["reset", "--quiet"]);
        prop_assert_eq!(&staged, &verdict(&repo, &["--worktree"]));
        repo.stage(&[]);
        repo.commit("More work");
        prop_assert_eq!(&staged, &verdict(&repo, &["--base", "HEAD^"]));
    }
}
