//! A pipeline's steps and their order, as text or as a Mermaid flowchart.

use std::collections::BTreeSet;

use super::table::table;
use crate::runtime::Pipeline;
use crate::runtime::pipeline::{Node, Shape};
use crate::text::count;

pub fn text(pipeline: &Pipeline) -> String {
    let mut rows = Vec::new();
    for (at, (node, after)) in pipeline.nodes.iter().zip(direct_dependencies(pipeline)).enumerate() {
        let numbers: Vec<_> = after.iter().map(|on| (on + 1).to_string()).collect();
        let after = if after.is_empty() { "at the start".to_owned() } else { format!("after {}", numbers.join(", ")) };
        let class = node.contract().class.to_string();
        rows.push(vec![(at + 1).to_string(), node.name().to_owned(), class, after, traits(node).join("; ")]);
        if node.is_judged {
            rows.push(vec![String::new(), "└ judge".to_owned(), "inserted".to_owned(), String::new(), judged(node)]);
        }
    }
    format!("{}\n{}", heading(pipeline), table(&rows))
}

pub fn heading(pipeline: &Pipeline) -> String {
    let named = format!("{} {}", pipeline.name, pipeline.version);
    let domain = if pipeline.domain.is_empty() { String::new() } else { format!(" ({})", pipeline.domain) };
    format!("{}{domain}: {}, {}", named.trim_end(), count(pipeline.nodes.len(), "step"), trigger(pipeline))
}

pub fn trigger(pipeline: &Pipeline) -> String {
    let trigger = &pipeline.trigger;
    let schedule = trigger.cron.iter().map(|line| format!(" `{line}`"));
    let condition = trigger.condition.iter().map(|condition| format!(" if `{condition}`"));
    let approval = trigger.human_checkpoint.iter().map(|_| " with approval".to_owned());
    format!("trigger {}{}", trigger.kind, schedule.chain(condition).chain(approval).collect::<String>())
}

pub fn mermaid(pipeline: &Pipeline) -> String {
    let mut lines = vec!["flowchart TD".to_owned()];
    for (at, (node, after)) in pipeline.nodes.iter().zip(direct_dependencies(pipeline)).enumerate() {
        let parts = [node.name().to_owned()].into_iter().chain(traits(node));
        lines.push(format!("  step{at}[\"{}\"]", parts.map(|part| label(&part)).collect::<Vec<_>>().join("<br>")));
        for on in after {
            lines.push(format!("  {}{on} --> step{at}", if pipeline.nodes[on].is_judged { "judge" } else { "step" }));
        }
        if node.is_judged {
            lines.push(format!("  step{at} --> judge{at}{{{{\"judge<br>{}\"}}}}", label(&judged(node))));
            lines.extend((node.retries > 0).then(|| format!("  judge{at} -. retry .-> step{at}")));
        }
    }
    lines.join("\n")
}

/// Mermaid reads quotes, tags and backticks in a label, and takes `#NUMBER;` for any character.
fn label(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || " -_.,".contains(c);
    text.chars().map(|c| if is_plain(c) { c.to_string() } else { format!("#{};", u32::from(c)) }).collect()
}

fn judged(node: &Node) -> String {
    format!("passes from {:.2}, in up to {}", node.confidence_threshold, count(node.retries as usize + 1, "attempt"))
}

fn traits(node: &Node) -> Vec<String> {
    let shape = match &node.shape {
        Shape::Once => None,
        Shape::Map(list) => Some(format!("map over {list}")),
        Shape::Reduce(reduce) => Some(format!("reduce over {}", reduce.over)),
        Shape::Repeat(repeat) => {
            Some(format!("until {}, at most {}", repeat.until, count(repeat.max as usize, "round")))
        }
    };
    let conditions = node.when.iter().map(|condition| format!("when {condition}"));
    conditions.chain(shape).chain(node.always.then(|| "always".to_owned())).collect()
}

/// Each step's dependencies, without those that another of them implies.
fn direct_dependencies(pipeline: &Pipeline) -> Vec<Vec<usize>> {
    let (mut ancestors, mut direct) = (Vec::<BTreeSet<usize>>::new(), Vec::new());
    for node in &pipeline.nodes {
        let mut implied: BTreeSet<_> = node.after.iter().flat_map(|&on| &ancestors[on]).copied().collect();
        direct.push(node.after.iter().copied().filter(|on| !implied.contains(on)).collect());
        implied.extend(&node.after);
        ancestors.push(implied);
    }
    direct
}
