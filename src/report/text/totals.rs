//! The tables at the end of a long report.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::verdict::tally;
use crate::model::finding::Finding;
use crate::model::verdict::SkippedDoc;
use crate::report::table::table;
use crate::text::{count, printable};

const DOCS_SHOWN: usize = 10;

/// How the findings fall by rule and by doc, the most errors first.
pub fn of(findings: &[&Finding]) -> String {
    let (by_rule, mut by_doc) = (rows(findings, |it| &it.rule), rows(findings, |it| &it.path));
    let more = by_doc.drain(DOCS_SHOWN.min(by_doc.len())..).count();
    let more = if more > 0 { format!("\n  and {}", count(more, "more doc")) } else { String::new() };
    printable(&format!("By rule\n{}\n\nBy doc\n{}{more}\n\n", table(&by_rule), table(&by_doc)))
}

fn rows(findings: &[&Finding], key: fn(&Finding) -> &str) -> Vec<Vec<String>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    findings.iter().for_each(|&finding| groups.entry(key(finding)).or_default().push(finding));
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, group)| Reverse((group.iter().filter(|it| it.is_error()).count(), group.len())));
    groups.into_iter().map(|(name, group)| vec![tally(group).unwrap_or_default(), name.to_owned()]).collect()
}

pub fn skipped(docs: &[SkippedDoc]) -> String {
    let rows: Vec<_> = docs.iter().map(|doc| vec![doc.reason.clone(), doc.path.clone()]).collect();
    if rows.is_empty() { String::new() } else { printable(&format!("Skipped\n{}\n\n", table(&rows))) }
}
