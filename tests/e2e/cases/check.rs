//! Holds a case's expectations against the binary, or writes them anew from it.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::case::{Case, EXPECT};
use super::expectation::{self, Expectation};
use super::run::Run;
use super::{fixing, output};

pub fn check(text: &str) -> Result<()> {
    let case = Case::parse(text)?;
    let expected = case.expected.as_deref().unwrap_or_default();
    ensure!(!expected.is_empty(), "the case expects nothing; under `{EXPECT}`, give its findings or why it has none");
    if expected.contains(&Expectation::Passes) {
        ensure!(!is_explained(&case), "`passes` is for what `explain` does not cover; say why there is no finding");
        ensure!(!expected.iter().any(|it| matches!(it, Expectation::Reported(_))), "`passes` stands beside a finding");
    }
    let run = Run::set_up(&case)?;
    all([
        same_findings(&run, expected),
        explain_agrees(&run, expected),
        filter_hides_nothing(&run),
        output::check(&run),
        fixing::check(&run),
    ])
}

/// Fails with every fault, since the first often does not tell the cause.
pub fn all(results: impl IntoIterator<Item = Result<()>>) -> Result<()> {
    let faults: Vec<_> = results.into_iter().filter_map(Result::err).map(|error| format!("{error:#}")).collect();
    ensure!(faults.is_empty(), faults.join("\n"));
    Ok(())
}

fn is_explained(case: &Case) -> bool {
    case.message.is_none() && case.run.is_none()
}

fn same_findings(run: &Run, expected: &[Expectation]) -> Result<()> {
    let listed = expected.iter().filter(|it| matches!(it, Expectation::Reported(_))).map(Expectation::to_string);
    let diff = diff(listed.collect(), expectation::reported(&run.verdict()?));
    ensure!(diff.is_empty(), "the findings differ (- expected, + given):{diff}");
    Ok(())
}

fn explain_agrees(run: &Run, expected: &[Expectation]) -> Result<()> {
    let mut results = Vec::new();
    for doc in expected.iter().filter_map(Expectation::doc).collect::<BTreeSet<_>>() {
        let explanation = run.explain(doc)?;
        let lines = expected.iter().filter(|line| line.doc() == Some(doc));
        results.extend(lines.map(|line| explanation.check(line).with_context(|| format!("`{line}` does not hold"))));
    }
    all(results)
}

/// The hook checks only the claims that a change may affect, and `explain` checks them all.
pub fn filter_hides_nothing(run: &Run) -> Result<()> {
    if !run.case.has_change() {
        return Ok(());
    }
    let (docs, verdict) = (run.docs()?, run.skillweave(&["verify", "--staged"])?);
    let mut explained = Vec::new();
    for doc in &docs {
        explained.extend(run.explain(doc)?.findings());
    }
    let in_docs = expectation::findings(&verdict).filter(|finding| docs.iter().any(|doc| finding["path"] == *doc));
    let diff = diff(explained, in_docs.filter(is_about_a_reference).map(expectation::brief).collect());
    ensure!(diff.is_empty(), "the hook and `explain --staged` differ (- explain, + the hook):{diff}");
    Ok(())
}

/// These rules also point into Markdown files, but at the file as a whole or at a card's keys.
fn is_about_a_reference(finding: &&Value) -> bool {
    finding["rule"].as_str().is_some_and(|rule| !rule.starts_with("card-") && rule != "unreadable-doc")
}

/// The lines that only one side has, in any order but as often as they occur.
fn diff(left: Vec<String>, mut right: Vec<String>) -> String {
    let mut diff = String::new();
    for line in left {
        match right.iter().position(|other| *other == line) {
            Some(at) => drop(right.remove(at)),
            None => diff += &format!("\n- {line}"),
        }
    }
    right.iter().fold(diff, |diff, line| format!("{diff}\n+ {line}"))
}

/// The case file, expecting what the binary gives.
pub fn updated(text: &str) -> Result<String> {
    let case = Case::parse(text)?;
    let run = Run::set_up(&case)?;
    let old = case.expected.as_deref().unwrap_or_default();
    let mut lines: Vec<_> = expectation::reported(&run.verdict()?).into_iter().map(Expectation::Reported).collect();

    let mut docs: BTreeSet<String> = old.iter().filter_map(Expectation::doc).map(str::to_owned).collect();
    if is_explained(&case) {
        docs.extend(run.docs()?);
    }
    let explanations = docs.iter().map(|doc| run.explain(doc)).collect::<Result<Vec<_>>>()?;
    let mut more = Vec::new();
    for explanation in &explanations {
        more.extend(explanation.excuses());
        let named = old.iter().filter(|line| line.doc() == Some(&explanation.path)).flat_map(other_readings);
        more.extend(named.filter(|line| explanation.check(line).is_ok()));
    }
    if lines.is_empty() && more.is_empty() {
        more.extend(explanations.iter().flat_map(|explanation| explanation.grounded()));
    }
    if lines.is_empty() && !is_explained(&case) {
        lines.push(Expectation::Passes);
    }
    for line in more {
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
    ensure!(!lines.is_empty(), "there is nothing to expect; name the text that is no reference with `ignored`");

    let text = &*output::updated(text, &run)?;
    let before = text.rsplit_once(EXPECT).filter(|_| case.expected.is_some()).map_or(text, |(before, _)| before);
    let lines: String = lines.iter().map(|line| format!("{line}\n")).collect();
    Ok(format!("{}\n\n{EXPECT}\n{lines}", before.trim_end_matches(['\r', '\n'])))
}

/// Only its author knows which text a case is about, so a text that it names keeps a line.
fn other_readings(line: &Expectation) -> Vec<Expectation> {
    match line {
        Expectation::Excused(_, place) | Expectation::Grounded(place) | Expectation::Ignored(place) => {
            vec![Expectation::Grounded(place.clone()), Expectation::Ignored(place.clone())]
        }
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const AUDIT: &str =
        "Why.\n\n== commit ==\n-- README.md --\nSee [a](a.txt) and [b](docs/absent.md) for more.\n-- a.txt --\n";
    const FINDING: &str = "error broken-link README.md:1 docs/absent.md";

    fn expecting(lines: &str) -> String {
        format!("{AUDIT}\n{EXPECT}\n{lines}\n")
    }

    #[track_caller]
    fn assert_fails(lines: &str, cause: &str) {
        let error = format!("{:#}", check(&expecting(lines)).unwrap_err());
        assert!(error.contains(cause), "{lines}: {error}");
    }

    #[test]
    fn a_case_must_list_exactly_its_findings() {
        check(&expecting(FINDING)).unwrap();
        assert_fails("", "expects nothing");
        assert_fails("passes", "say why there is no finding");
        assert_fails(&FINDING.replace("error", "warning"), &format!("\n+ {FINDING}"));
        assert_fails(&format!("{FINDING}\n{FINDING}"), &format!("\n- {FINDING}"));
    }

    #[test]
    fn a_line_that_explain_contradicts_fails() {
        check(&expecting(&format!("{FINDING}\ngrounded README.md:1 a.txt\nignored README.md:1 for more"))).unwrap();
        for (line, cause) in [
            ("grounded README.md:1 docs/absent.md", "explain gives"),
            ("excused past README.md:1 a.txt", "explain gives"),
            ("ignored README.md:1 absent", "explain gives"),
            ("ignored README.md:1 for less", "not on that line"),
            ("skipped record README.md", "the doc is read"),
        ] {
            assert_fails(&format!("{FINDING}\n{line}"), cause);
        }
    }

    #[test]
    fn an_update_writes_the_findings_and_keeps_the_text_that_the_case_names() {
        assert_eq!(updated(AUDIT).unwrap(), expecting(FINDING));
        let stale =
            expecting("error missing-path README.md:9 x\nexcused ? README.md:1 a.txt\nexcused ? README.md:1 for more");
        assert_eq!(
            updated(&stale).unwrap(),
            expecting(&format!("{FINDING}\ngrounded README.md:1 a.txt\nignored README.md:1 for more"))
        );
    }
}
