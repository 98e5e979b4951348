//! A confidential card binds, and its words reach no output, trace or checkpoint.

use proptest::prelude::*;
use serde_json::json;

use super::card;
use crate::judges::provider::Provider;
use crate::sandbox::{Sandbox, findings};
use crate::servers::editor::Editor;
use crate::servers::mcp;

const PATH: &str = "cards/deal.card.md";
/// Stands for the card's secret word in the texts below.
const MARK: &str = "WORD";

const KEYS: &str = "sensitivity: Confidential\ntags: [WORD]\nscope: {paths: [src/**, docs/**, WORD/**], team: WORD}\nchecks:\n\
                    - {forbid: 'f64|WORD', message: No WORD, examples: {bad: [not_WORD_], good: [WORD]}}\n\
                    - {forbid_code: {id: WORD, message: $A is WORD, fix: WORD, rule: {pattern: price($A)}}}\n\
                    - {forbid_code: 'WORD((', forbid_path: '*.WORD', keep: WORD}\n\
                    - {require_change: WORD/**, when: f64|WORD}\n- watch: src/b.rs#b\n- watch: src/b.rs#WORD";
const BODY: &str = "# WORD plan\n\nThe WORD deal is priced in `src/WORD.rs` by `WORD_price()`; see [it](WORD.md#WORD).\n\n\
                    ## Terms of WORD\n\nThe price is due within thirty days of signing.";

/// What leads other findings to the card, or to a line that it forbids.
const AROUND: &[(&str, &str)] = &[
    ("README.md", "See [the plan](cards/deal.card.md#plan) and `old_name()`.\n"),
    ("answer.md", "See [the plan](cards/deal.card.md#plan). The deal is priced in London by a clerk.\n"),
    ("docs/a.md", "Text.\n\nCall `kept_name()`.\n"),
    ("src/b.rs", "pub fn b() {}\npub fn old_name() {}\npub fn kept_name() {}\nconst KEPT: u8 = 1;\n"),
    (
        ".skillweave/pipelines/show.pipeline.yaml",
        "name: show\npipeline:\n- skill: load-change\n- skill: select-cards\n- skill: parse-input\n- skill: extract-highlights\n- skill: echo\n- skill: gate\n",
    ),
    (
        ".skillweave/skills/echo.skill.yaml",
        "name: echo\nexecution_class: tool\ndoes: echoes\nreads: [cards, parsed, highlights]\nfindings: true\ntool: {command: [/bin/sh, -c, '/bin/cat >.skillweave/runs/given; /bin/cat ../found']}\n",
    ),
];
const PUBLIC: &str = "scope: {paths: src/**}\nchecks: [forbid: 'let \\w+', forbid_code: {message: Not $A, rule: {pattern: g($A)}}, keep: KEPT]";

/// Each line that holds the word is one that the card forbids, and that something else finds fault with.
const FORBIDDEN: &[(&str, &str)] = &[
    (
        "src/a.rs",
        "fn a() {\n    let WORD: f64 = 1.0;\n    g(\n        WORD,\n    );\n    price(zq_hidden); let a = 1;\n    let b = WORD; // skillweave: allow deal for WORD\n}\n",
    ),
    ("src/b.rs", "pub fn b() { 1 }\npub fn WORD_name() {}\npub fn kept_name_too() {}\n"),
    ("docs/a.md", "For WORD, see [this](WORD.md) and `src/WORD.rs`.\n\nCall `kept_name()`.\n"),
];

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

const FINDING_FORMATS: [&str; 6] = ["text", "short", "json", "sarif", "github", "markdown"];

fn commands(format: &str) -> Vec<Vec<&str>> {
    let with_findings: [&[&str]; 11] = [
        &["cards", "lint"],
        &["cards", "check"],
        &["verify", "--staged"],
        &["verify", "--staged", "--message", "../message"],
        &["verify", "--staged", "--message", "../named"],
        &["verify", "--input", "../named"],
        &["verify", "--all"],
        &["verify", "--input", PATH, "--source", "README.md"],
        &["verify", "--input", "../copy"],
        &["verify", "--input", "answer.md", "--source", PATH],
        &["verify", "--staged", "--judge", "anthropic"],
    ];
    let others: [&[&str]; 18] = [
        &["cited-by", "."],
        &["cited-by", ".", "--format", "json"],
        &["verify", "--staged", "--diff"],
        &["run", "show", "--staged", "--allow", "exec"],
        &["cards", "list"],
        &["cards", "list", "--format", "json"],
        &["cards", "import", PATH],
        &["cards", "import", "src/AGENTS.md"],
        &["explain", "--input", "../named"],
        &["cards", "export", "--to", "claude"],
        &["explain", PATH],
        &["explain", PATH, "--staged", "--format", "json"],
        &["explain", "--input", PATH],
        &["explain", "README.md", "--staged"],
        &["explain", "docs/a.md", "--staged", "--format", "json"],
        &["doctor"],
        &["report"],
        &["cards", "review", PATH],
    ];
    let selections = ["text", "json", "prompt", "context-items"];
    let selections =
        selections.map(|format| vec!["cards", "select", "--staged", "--query", "deal", "--format", format]);
    let with_findings = with_findings.map(|command| [command, &["--format", format]].concat());
    with_findings.into_iter().chain(selections).chain(others.map(<[_]>::to_vec)).collect()
}

/// Everything that the commands and an agent's hooks print, that a model is sent, and that is left in a file.
fn all_that_is_shown(repo: &Sandbox, format: &str) -> String {
    let (provider, mut shown) = (Provider::honest(), Vec::new());
    for args in commands(format) {
        let output = provider.skillweave(repo, &args).output().unwrap();
        let may_refuse = matches!(args[..], [_, "review" | "import" | "export", ..]);
        assert!(matches!(output.status.code(), Some(0 | 1)) || may_refuse, "{args:?}: {output:?}");
        shown.extend([format!("\n$ {args:?}\n").into_bytes(), output.stdout, output.stderr]);
    }
    for event in ["PostToolUse", "Stop"] {
        let input = json!({"session_id": format!("{event}{}", repo.git(&["write-tree"])), "cwd": repo.root, "hook_event_name": event, "tool_name": "Read",
                           "tool_input": {"file_path": repo.root.join("src/a.rs")}});
        let output = repo.skillweave(&["hooks", "agent", "claude"]).write_stdin(input.to_string()).output().unwrap();
        shown.extend([output.stdout, output.stderr]);
    }
    shown.push(all_that_is_served(repo).into_bytes());
    assert!(!provider.requests().is_empty());
    shown.extend(provider.requests().iter().map(|request| request.prompt().1.as_bytes().to_vec()));
    let left = [".skillweave", ".claude"]
        .into_iter()
        .flat_map(|folder| walkdir::WalkDir::new(repo.root.join(folder)))
        .flatten();
    shown.extend(left.filter(|entry| entry.file_type().is_file()).map(|entry| std::fs::read(entry.path()).unwrap()));
    String::from_utf8_lossy(&shown.concat()).into_owned()
}

/// Agents read what an editor's server says, too.
fn all_that_is_served(repo: &Sandbox) -> String {
    let (mut editor, named) = (Editor::start(repo), repo.read("../named"));
    for path in [PATH, "README.md", "docs/a.md", "src/a.rs", "src/b.rs"] {
        editor.open(path);
        editor.type_in(path, &format!("{}\n`b()`\n", repo.read(path)));
        for method in ["hover", "codeAction"] {
            [(0, 8), (0, 30), (0, 48)].iter().for_each(|&position| drop(editor.ask(method, path, position)));
        }
    }
    editor.open_with(".git/COMMIT_EDITMSG", &named);
    let calls = [
        ("cards", json!({"paths": ["src"], "query": "deal"})),
        ("verify_change", json!({"description": named})),
        ("verify_text", json!({"text": named})),
        ("cited_by", json!({"path": "."})),
    ];
    let replies = calls.map(|(tool, arguments)| mcp::call(repo, tool, arguments).unwrap());
    format!("\n$ lsp\n{:#}\n$ mcp\n{}", json!(editor.received), replies.join("\n"))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1, max_shrink_iters: 0, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_word_of_it_is_shown_whatever_is_wrong_with_it(
        word in "zq[a-z]{6,12}",
        action in "drop|redact",
        first_format in 0..FINDING_FORMATS.len(),
    ) {
        let text = card("deal", KEYS, BODY);
        let config = format!("cards: {{sensitivity_action: {action}}}");
        let own = [(PATH, &*text.replace(MARK, &word)), (".skillweave/config.yaml", &config)];
        let repo = Sandbox::with(&[&own, AROUND, &[("cards/open.card.md", &card("open", PUBLIC, "Be plain."))]].concat());
        repo.git(&["config", "user.name", "maintainers"]);
        // One letter short of a name that only the card has.
        repo.write("../message", format!("Add `{}_price()`\n", &word[1..]));
        let found = json!({"path": "src/a.rs", "line": 2, "message": format!("{word} is too long"), "excerpt": word});
        repo.write("../found", json!({"findings": [found]}).to_string());
        repo.write("../named", format!("Add `{word}_tax()` in `src/{word}.rs`\n"));
        FORBIDDEN.iter().for_each(|(path, text)| repo.write(path, text.replace(MARK, &word)));
        let formats = FINDING_FORMATS.iter().cycle().skip(first_format);
        for (number, ((old, new), format)) in EDITS.iter().zip(formats).enumerate() {
            prop_assert!(text.contains(old));
            let edited = text.replacen(old, new, 1).replace(MARK, &word);
            // Only a card that can be read tells that these are secret.
            let rules = format!("# The {word} deal\n\nKeep it quiet.\n");
            for (path, text) in [("../copy", &edited), ("src/AGENTS.md", &rules)] {
                repo.write(path, if number == 0 { text } else { "" });
            }
            repo.stage(&[(PATH, &edited)]);
            let shown = all_that_is_shown(&repo, format);
            let expected = ["check-cards", PATH, "Be plain.", "[withheld]", "does not pass"];
            prop_assert_eq!(expected.iter().find(|it| !shown.contains(*it)), None, "after `{}`", new);
            let leaks = |line: &&str| line.contains(&word) || line.contains("zq_hidden");
            let command = shown.split("\n$ ").find(|output| output.lines().any(|line| leaks(&line))).and_then(|it| it.lines().next());
            prop_assert_eq!(shown.lines().find(leaks), None, "after `{}`, in {:?}", new, command);
        }
    }
}

#[test]
fn a_link_to_its_heading_is_checked_and_only_a_public_cards_headings_are_offered() {
    let readme = ("README.md", "[a](cards/deal.card.md#zebra-plan) [b](cards/deal.card.md#plan)\n");
    for (level, suggestion) in [("public", json!("cards/deal.card.md#zebra-plan")), ("confidential", json!(null))] {
        let repo = Sandbox::with(&[(PATH, &card("deal", &format!("sensitivity: {level}"), "# Zebra plan\n\nText."))]);
        repo.stage(&[readme]);
        let result = repo.json(&["verify", "--staged"]);
        assert_eq!(findings(&result, "error"), ["broken-anchor README.md:1 cards/deal.card.md#plan"]);
        assert_eq!(result["findings"][0]["suggestion"], suggestion);
    }
}

#[test]
fn a_heading_that_is_renamed_is_not_told() {
    let text = card("deal", "sensitivity: confidential", "# Plan\n\nThe price is due within thirty days of signing.");
    let repo = Sandbox::with(&[(PATH, &text), ("README.md", "[a](cards/deal.card.md#plan)\n")]);
    repo.stage(&[(PATH, &text.replace("Plan", "Zebra plan"))]);
    let result = repo.json(&["verify", "--staged"]);
    assert!(findings(&result, "error").len() == 1 && !result.to_string().to_lowercase().contains("zebra"), "{result}");
}

#[test]
fn its_checks_still_run_and_the_finding_says_where_to_read_it() {
    let repo = Sandbox::with(&[(PATH, &card("deal", "sensitivity: restricted\nchecks: [forbid: zebra]", "Hidden."))]);
    repo.stage(&[("a.txt", "one\na zebra\n")]);
    let result = repo.json(&["verify", "--staged"]);
    assert_eq!(findings(&result, "error"), ["card-forbid a.txt:2 "]);
    assert!(result["findings"][0]["note"].as_str().unwrap().contains(PATH) && !result.to_string().contains("zebra"));
}
