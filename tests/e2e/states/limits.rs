//! What people really bring is read, and what lies past a limit is refused quickly, under a cap on memory and time.

use serde_json::Value;

use crate::sandbox::{Sandbox, findings, json_of};
use crate::shop::{AGENTS, BROKEN, printed, shop, shop_with};

/// 2 GiB of address space, and seconds of processor time, which a busy machine does not stretch.
const CAPS: &str = if cfg!(target_os = "linux") { "-v 2097152 -t 60" } else { "-t 60" };
const MIB: usize = 1 << 20;

fn verify(repo: &Sandbox) -> Value {
    repo.stage(&[]);
    json_of(&repo.limited(CAPS, &["verify", "--staged", "--format", "json"]))
}

/// Each level names the one before it ten times.
fn alias_bomb(key: &str) -> String {
    let level = |n: usize| format!("  l{n}: &l{n} [{}]\n", format!("*l{}, ", n - 1).repeat(10));
    format!("{key}:\n  l0: &l0 [x]\n{}", (1..12).map(level).collect::<String>())
}

fn card(front_matter: &str) -> String {
    format!("---\nid: big\nprovenance: {{reviewed_by: tests}}\n{front_matter}---\nA rule.\n")
}

#[test]
fn a_doc_of_4_mib_and_a_rule_of_230_kb_are_read_to_their_ends() {
    let filler = |bytes: usize| {
        "A plain paragraph about `src/lib.rs`, as long as such paragraphs tend to be.\n\n".repeat(bytes / 78 + 1)
    };
    let rule = format!("---\nalwaysApply: true\n---\n{}{AGENTS}", filler(230_000));
    let repo = shop_with(&[("docs/big.md", &(filler(4 * MIB) + AGENTS)), (".cursor/rules/big.mdc", &rule)]);
    repo.rename_function();
    assert_eq!(findings(&verify(&repo), "error").len(), 3);
}

#[test]
fn a_doc_past_16_mib_is_named_and_a_data_file_of_that_size_is_no_fault() {
    let repo = shop();
    repo.write("data.csv", "1,2\n".repeat(4 * MIB + 1));
    assert_eq!(verify(&repo)["grounded"], true);
    repo.write("dump.md", repo.read("data.csv"));
    let result = verify(&repo);
    assert_eq!(result["findings"][0]["message"], "`dump.md` was not checked: it is larger than 16 MiB");
    assert_eq!(result["halted_at"], "validate-coverage");

    let refused = repo.limited(CAPS, &["verify", "--input", "dump.md"]);
    assert!(refused.status.code() == Some(2) && printed(&refused).contains("larger than 16 MiB"));
}

#[test]
fn deep_nesting_and_endless_lines_hide_no_finding() {
    let repo = shop();
    let shapes =
        ["> ", "- ", "[", "![a](", "*a ", "`` `", "<div>", "{", "`src/lib.rs` ", "../", "<!-- sigmap-a:start -->\n"];
    for (number, shape) in shapes.iter().enumerate() {
        repo.write(&format!("docs/{number}.md"), format!("{}x\n", shape.repeat(10_000)));
    }
    repo.write("docs/glob.md", format!("See `src/{}z`.\n", "**/*a{b,c}".repeat(40)));
    repo.write("src/deep.js", format!("const deep = {}{};\n", "[".repeat(50_000), "]".repeat(50_000)));
    repo.rename_function();
    assert_eq!(findings(&verify(&repo), "error"), [BROKEN]);
}

#[test]
fn markup_that_is_never_closed_costs_linear_time_in_every_format() {
    let repo = shop();
    let shapes = [
        ("md", &["{#a", "{{ ", "{% a ", "!!! a\n", "```{note}\n", "<a href=", "{{#include 0.md}}\n"][..]),
        ("mdx", &["<A\n", "<A b={\n", "<A>"]),
        ("rst", &["`a ", ":a:`", "a_b", "- ", ".. note::\n\n "]),
        ("adoc", &["[", "<<", "xref:a[", ":a: {a}{a}\n"]),
        ("rs", &["/// [a", "/** @param { */\n"]),
    ];
    let files = shapes.iter().flat_map(|(extension, shapes)| shapes.iter().map(move |shape| (extension, shape)));
    for (number, (extension, shape)) in files.enumerate() {
        repo.write(&format!("docs/{number}.{extension}"), format!("{}x\n", shape.repeat(30_000)));
    }
    repo.rename_function();
    assert_eq!(findings(&verify(&repo), "error"), [BROKEN]);
}

#[test]
fn thousands_of_cited_names_that_one_commit_removed_are_all_traced_to_it() {
    const NAMES: usize = 5000;
    let lines = |line: fn(usize) -> String| (0..NAMES).map(line).collect::<String>();
    let repo = Sandbox::with(&[
        ("src/rates.py", &lines(|n| format!("def rate_in_zone{n}(amount):\n    return amount\n"))),
        ("README.md", &lines(|n| format!("- `rate_in_zone{n}()`\n"))),
    ]);
    repo.stage(&[("src/rates.py", "RATE = 1\n")]);
    repo.commit("Use one rate");
    let result = json_of(&repo.limited(CAPS, &["verify", "--all", "--format", "json"]));
    assert_eq!(findings(&result, "error").len(), NAMES);
}

#[test]
fn a_config_past_a_limit_is_refused() {
    let deep = format!("ignore: {}{}\n", "[".repeat(5_000), "]".repeat(5_000));
    let nested_glob = format!("ignore: '{}{}'\n", "{a,".repeat(5_000), "}".repeat(5_000));
    let long_glob = format!("ignore: '{}'\n", "*a?".repeat(200_000));
    for config in [alias_bomb("models"), deep, nested_glob, long_glob, "# padding\n".repeat(MIB / 8)] {
        let refused = shop_with(&[(".skillweave/config.yaml", &config)]).limited(CAPS, &["verify", "--staged"]);
        let said = printed(&refused);
        assert!(refused.status.code() == Some(2) && said.contains("config.yaml:") && said.len() < 1000, "{said:.2000}");
    }
}

#[test]
fn a_card_with_an_alias_bomb_or_a_huge_expression_fails_the_change_that_adds_it() {
    let wide = format!("scope:\n  a: &a {}\n  b: [{}]\n", "x".repeat(400_000), "*a,".repeat(100_000));
    let deep = format!("scope: {}\n", "[".repeat(200_000));
    for front_matter in [alias_bomb("scope"), wide, deep, "checks:\n  - forbid: '((a{1000}){1000}){1000}'\n".to_owned()]
    {
        let repo = shop();
        repo.write("cards/big.card.md", card(&front_matter));
        repo.edit_harmlessly();
        let errors = findings(&verify(&repo), "error");
        assert!(errors.len() == 1 && errors[0].contains("cards/big.card.md"), "{errors:?}");
    }
}

#[test]
fn an_expression_up_to_its_limit_runs_and_a_longer_one_is_refused() {
    let repo = shop();
    let run = |when: &str| {
        let pipeline = format!("name: long\npipeline:\n  - skill: load-change\n    when: '{when}'\n");
        repo.stage(&[(".skillweave/pipelines/long.pipeline.yaml", &pipeline)]);
        repo.limited(CAPS, &["run", "long", "--staged"])
    };
    for link in ["1+", "not ", "-"] {
        let chain = |length: usize| link.repeat(length / link.len()) + "1";
        let (within, past) = (run(&chain(999)), run(&chain(100_000)));
        assert!(within.status.success(), "{link}: {}", printed(&within));
        assert!(past.status.code() == Some(2) && printed(&past).contains("at most 1000 characters"), "{link}");
    }
}

#[test]
fn folders_are_read_to_git_s_own_depth() {
    for (depth, code) in [(2_000, 0), (2_100, 2)] {
        let repo = shop();
        let entry = format!("100644,{},{}x.md", repo.git(&["rev-parse", "HEAD:AGENTS.md"]), "a/".repeat(depth));
        repo.git(&["config", "core.maxTreeDepth", "4096"]);
        repo.git(&["update-index", "--add", "--cacheinfo", &entry]);
        repo.commit("Work");
        let output = repo.limited(CAPS, &["verify", "--all", "--head", "HEAD"]);
        assert_eq!(output.status.code(), Some(code), "{}", printed(&output));
    }
}

#[test]
fn a_loop_of_links_is_not_followed() {
    let repo = shop();
    for (link, target) in [("one", "other"), ("other", "one")] {
        std::os::unix::fs::symlink(target, repo.root.join(link)).unwrap();
    }
    repo.write("README.md", "See [the notes](one/notes.md).\n");
    assert_eq!(verify(&repo)["claims"]["unverifiable"], 1);
}

#[test]
fn a_chain_of_links_is_followed_as_far_as_linux_follows_it() {
    for (links, verdict) in [(40, "grounded"), (41, "unverifiable")] {
        let repo = shop();
        for number in 1..=links {
            let target = if number == links { "src".to_owned() } else { format!("link{}", number + 1) };
            std::os::unix::fs::symlink(target, repo.root.join(format!("link{number}"))).unwrap();
        }
        repo.write("README.md", "See [the code](link1/pay.rs).\n");
        assert_eq!(verify(&repo)["claims"][verdict], 1, "{links}");
    }
}

#[test]
fn a_search_of_history_that_ends_early_says_so() {
    let repo = shop_with(&[("cards/big.card.md", &card("scope: {paths: [src/**, lib/**]}\n"))]);
    let cut_short = "the search for where the cards' files went stopped early: it reads at most 2000 commits";
    let commits = |count: usize| {
        let commit = "commit refs/heads/main\ncommitter A <a@example.invalid> 0 +0000\ndata 0\n";
        let stream = format!("{commit}from refs/heads/main^0\n{}", commit.repeat(count - 1));
        assert_cmd::Command::from_std(repo.command("git")).arg("fast-import").write_stdin(stream).assert().success();
    };
    commits(2000);
    assert_eq!(repo.json(&["verify", "--all"])["notices"], serde_json::json!([]));
    commits(1);
    assert_eq!(repo.json(&["verify", "--all"])["notices"], serde_json::json!([cut_short]));
    repo.skillweave(&["cards", "lint"]).assert().stderr(predicates::str::contains(cut_short));
}
