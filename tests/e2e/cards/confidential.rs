//! A confidential card binds, and its words reach no output, trace or checkpoint.

use proptest::prelude::*;

use super::card;
use crate::sandbox::{Sandbox, findings};

const PATH: &str = "cards/deal.card.md";
/// Stands for the card's secret word in the texts below.
const MARK: &str = "WORD";

const KEYS: &str = "sensitivity: Confidential\ntags: [WORD]\nscope: {paths: [src/**, WORD/**], team: WORD}\n\
                    checks: [forbid: 'f64|WORD', keep: WORD, require_change: WORD/**]";
const BODY: &str = "# WORD\n\nThe WORD deal is priced in `src/WORD.rs` by `WORD_price()`; see [it](WORD.md#WORD).";

/// What may happen to the card in a change, as a text and its replacement.
const EDITS: &[(&str, &str)] = &[
    ("priced", "costed"),
    ("tags:", "WORD:"),
    ("tags: [WORD]", "kind: WORD"),
    ("tags: [WORD]", "always: WORD"),
    ("tags: [WORD]", "tags: [WORD"),
    ("'f64|WORD'", "'(WORD'"),
    ("src/**", "'src/[WORD'"),
    ("sensitivity:", "sensitivty:"),
    ("Confidential", "secret"),
    ("reviewed_by: maintainers", "source: src/WORD.md"),
    ("---\nid", "id"),
];

const FINDING_FORMATS: [&str; 5] = ["text", "json", "sarif", "github", "markdown"];

/// Everything that the commands print, and every file that their runs leave.
fn all_that_is_shown(repo: &Sandbox, format: &str) -> String {
    let mut commands =
        vec![vec!["cards", "list"], vec!["cards", "list", "--format", "json"], vec!["cards", "review", PATH]];
    for checking in [&["cards", "lint"][..], &["verify", "--staged"], &["verify", "--all"]] {
        commands.push([checking, &["--format", format]].concat());
    }
    commands.extend([vec!["explain", PATH], vec!["explain", PATH, "--staged", "--format", "json"]]);
    for format in ["text", "json", "prompt", "context-items"] {
        commands.push(vec!["cards", "select", "--staged", "--query", "deal", "--format", format]);
    }
    let printed = commands.iter().flat_map(|args| {
        let output = repo.skillweave(args).output().unwrap();
        assert!(matches!(output.status.code(), Some(0 | 1)) || args[1] == "review", "{args:?}: {output:?}");
        [output.stdout, output.stderr]
    });
    let mut shown: Vec<Vec<u8>> = printed.collect();
    let left = walkdir::WalkDir::new(repo.root.join(".skillweave/runs")).into_iter().map(Result::unwrap);
    shown.extend(left.filter(|entry| entry.file_type().is_file()).map(|entry| std::fs::read(entry.path()).unwrap()));
    String::from_utf8_lossy(&shown.concat()).into_owned()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2, max_shrink_iters: 0, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_word_of_it_is_shown_whatever_is_wrong_with_it(
        word in "zq[a-z]{6,12}",
        action in "drop|redact",
        first_format in 0..FINDING_FORMATS.len(),
    ) {
        let text = card("deal", KEYS, BODY);
        let config = format!("cards: {{sensitivity_action: {action}}}");
        let repo = Sandbox::with(&[(PATH, &text.replace(MARK, &word)), (".skillweave/config.yaml", &config), ("src/a.rs", "")]);
        let formats = FINDING_FORMATS.iter().cycle().skip(first_format);
        for ((old, new), format) in EDITS.iter().zip(formats) {
            prop_assert!(text.contains(old));
            repo.stage(&[(PATH, &text.replacen(old, new, 1).replace(MARK, &word)), ("src/a.rs", "f64")]);
            let shown = all_that_is_shown(&repo, format);
            prop_assert!(shown.contains("check-cards") && shown.contains(PATH));
            prop_assert_eq!(shown.lines().find(|line| line.contains(&word)), None, "after `{}`", new);
        }
    }
}

#[test]
fn its_checks_still_run_and_the_finding_says_where_to_read_it() {
    let repo = Sandbox::with(&[(PATH, &card("deal", "sensitivity: restricted\nchecks: [forbid: zebra]", "Hidden."))]);
    repo.stage(&[("a.txt", "one\na zebra\n")]);
    let result = repo.json(&["verify", "--staged"]);
    assert_eq!(findings(&result, "error"), ["card-forbid a.txt:2 "]);
    assert!(result["findings"][0]["note"].as_str().unwrap().contains(PATH) && !result.to_string().contains("zebra"));
}
