//! Every rule that skillweave can raise, and `docs/rules.md`, which is generated from them.

use anyhow::{Result, bail};

use crate::model::rule::Rule;
use crate::model::settings::{CONFIG_PATH, Settings};
use crate::text::spelling::did_you_mean;
use crate::{cards, checks, judge, skills};

pub fn all() -> impl Iterator<Item = &'static Rule> {
    checks::rules().chain([judge::RULES, cards::RULES, skills::RULES].into_iter().flatten().copied())
}

/// A misspelt id would otherwise leave its rule as it was, in silence.
pub(super) fn refuse_unknown(settings: &Settings, config: &str) -> Result<()> {
    let ids = || all().map(|rule| rule.id);
    let Some(unknown) = settings.rules.keys().find(|&id| ids().all(|known| known != id)) else { return Ok(()) };
    let is_key = |line: &str| {
        line.split(['#', '{', ','])
            .any(|part| part.split(':').next().is_some_and(|key| key.trim_matches([' ', '"', '\'']) == unknown))
    };
    let line = config.lines().position(is_key).map_or(1, |index| index + 1);
    bail!("{CONFIG_PATH}:{line}: unknown rule `{unknown}`{}", did_you_mean(unknown, ids()))
}

#[cfg(test)]
mod tests {
    use std::fmt::Write;

    use super::*;

    const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/rules.md");
    const INTRODUCTION: &str = "\
# Rules

<!-- Generated from the code by `UPDATE_DOCS=1 cargo test --lib rules`. Its examples are false on purpose. -->
<!-- skillweave: ignore-file -->

Each finding names its rule. The severity below is for a reference that was never right; one that a change breaks is an
error under any rule. Weaker evidence or a [signal](references.md#signals) lowers it. To change one, set it to `off`, `warning` or `error` under `rules` in the
[config](configuration.md).

| Rule | Severity |
|---|---|
";

    fn page() -> String {
        let mut page = INTRODUCTION.to_owned();
        for Rule { id, severity, .. } in all() {
            writeln!(page, "| [`{id}`](#{id}) | {} |", severity.as_str()).unwrap();
        }
        for Rule { id, summary, before, after, .. } in all() {
            write!(page, "\n## {id}\n\n{summary}\n").unwrap();
            for (label, example) in [("Before", before), ("After", after)] {
                let fence = if example.contains("```") { "````" } else { "```" };
                write!(page, "\n{label}:\n\n{fence}text\n{}\n{fence}\n", example.trim_end()).unwrap();
            }
        }
        page
    }

    #[test]
    fn the_rules_page_is_fresh() {
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(PAGE, page()).unwrap();
        }
        let written = std::fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
        assert!(written == page(), "docs/rules.md is stale; run `UPDATE_DOCS=1 cargo test --lib rules`");
    }

    #[test]
    fn every_rule_has_an_id_of_its_own_and_an_example() {
        for rule in all() {
            assert_eq!(all().filter(|other| other.id == rule.id).count(), 1, "{}", rule.id);
            assert!(!rule.summary.is_empty() && rule.before != rule.after, "{}", rule.id);
        }
    }
}
