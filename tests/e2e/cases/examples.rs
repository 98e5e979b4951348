//! Runs the examples of `docs/rules.md`, each in its rule's case under `rules/`.

use anyhow::{Context, Result, ensure};

use super::case::{Case, EXPECT, OUTPUT};
use super::check::{all, filter_hides_nothing};
use super::expectation::{findings, reported};
use super::output;
use super::run::Run;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/rules.md");
const PLACEHOLDER: &str = "{example}";

#[test]
fn every_rule_has_a_case_for_its_example() {
    let page = page();
    let rules: Vec<&str> = page.lines().filter_map(|row| Some(row.strip_prefix("| [`")?.split_once('`')?.0)).collect();
    assert!(!rules.is_empty(), "docs/rules.md has no table of rules");
    let lacking: Vec<_> = rules.iter().filter(|rule| !super::path_of(&format!("rules/{rule}.case")).exists()).collect();
    assert!(lacking.is_empty(), "tests/cases/rules/ has no case for {lacking:?}");
}

pub fn rule_of(name: &str) -> Option<&str> {
    name.strip_prefix("rules/")?.strip_suffix(".case")
}

/// The case file with the output of its Before text.
pub fn updated(rule: &str, template: &str) -> Result<String> {
    output::updated(template, &Run::set_up(&case_of(rule, template, "Before")?)?)
}

fn case_of(rule: &str, template: &str, label: &str) -> Result<Case> {
    let page = page();
    let example = example(&page, rule, label).with_context(|| format!("docs/rules.md has none for `{rule}`"))?;
    Case::parse(&template.replace(PLACEHOLDER, example))
}

/// Before must raise the rule and print the case's output, and After raise nothing at all.
pub fn check(rule: &str, template: &str) -> Result<()> {
    ensure!(template.contains(PLACEHOLDER), "it has no `{PLACEHOLDER}`");
    let try_example = |label: &str, raises: bool| {
        let case = case_of(rule, template, label)?;
        ensure!(case.output.is_some(), "every rule has a snapshot, under `{OUTPUT}`");
        ensure!(case.expected.is_none(), "the page says what to expect, so there can be no `{EXPECT}`");
        let run = Run::set_up(&case)?;
        let verdict = run.verdict()?;
        let given = reported(&verdict);
        let holds = if raises { findings(&verdict).any(|finding| finding["rule"] == rule) } else { given.is_empty() };
        ensure!(holds, "expected {}, and the findings are {given:#?}", if raises { rule } else { "no finding" });
        filter_hides_nothing(&run)?;
        if raises { output::check(&run) } else { Ok(()) }
    };
    all([("Before", true), ("After", false)].map(|(label, raises)| try_example(label, raises).context(label)))
}

fn page() -> String {
    std::fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n")
}

fn example<'a>(page: &'a str, rule: &str, label: &str) -> Option<&'a str> {
    let (_, section) = page.split_once(&format!("\n## {rule}\n"))?;
    let (_, block) = section.split_once(&format!("\n{label}:\n\n"))?;
    let (opening, rest) = block.split_once('\n')?;
    let fence = opening.trim_end_matches(char::is_alphabetic);
    Some(rest.split_once(&format!("\n{fence}\n"))?.0)
}
