//! Orders a pipeline's nodes, and checks that every field has one owner and is written before it is read.

use super::{Invalid, Node, Source};
use crate::model::yaml::YamlError;
use crate::runtime::state::{GUIDANCE, ITEM, MEMORY};
use crate::text::spelling::did_you_mean;

/// `inputs` are the fields that the caller owns.
pub fn connect(nodes: Vec<Node>, sources: &[Source], inputs: &[&str]) -> Result<Vec<Node>, Invalid> {
    let mut nodes = sorted(nodes, sources)?;
    let problems: Vec<_> = (0..nodes.len()).flat_map(|at| field_problems(&nodes, at, sources, inputs)).collect();
    if !problems.is_empty() {
        return Err(Invalid(problems));
    }
    for at in 0..nodes.len() {
        let (earlier, [node, ..]) = nodes.split_at_mut(at) else { break };
        // Steps that share a field keep their order, which is why a parallel run gives the result of a serial one.
        let must_wait = |other: &Node| node.always || node.reads_from(other) || other.reads_from(node);
        node.after = (0..at).filter(|other| node.after.contains(other) || must_wait(&earlier[*other])).collect();
        if node.contract().is_gate {
            node.merges = earlier.iter().filter_map(|other| other.contract().findings.clone()).collect();
        }
    }
    Ok(nodes)
}

/// The order written, but with each node after those that it depends on.
fn sorted(nodes: Vec<Node>, sources: &[Source]) -> Result<Vec<Node>, YamlError> {
    let mut positions = vec![None; nodes.len()];
    for next in 0..nodes.len() {
        let is_ready =
            |&at: &usize| positions[at].is_none() && nodes[at].after.iter().all(|&on| positions[on].is_some());
        let ready = (0..nodes.len()).find(is_ready).ok_or_else(|| cycle(&nodes, &positions, sources))?;
        positions[ready] = Some(next);
    }
    let mut placed: Vec<_> = positions.iter().zip(nodes).collect();
    placed.sort_by_key(|(position, _)| **position);
    let renumbered = |node: Node| Node { after: node.after.iter().filter_map(|&on| positions[on]).collect(), ..node };
    Ok(placed.into_iter().map(|(_, node)| renumbered(node)).collect())
}

/// Every node without a position waits for another such node, so following those leads round a cycle.
fn cycle(nodes: &[Node], positions: &[Option<usize>], sources: &[Source]) -> YamlError {
    let mut walked = Vec::new();
    let mut at = positions.iter().position(Option::is_none).unwrap_or_default();
    while !walked.contains(&at) {
        walked.push(at);
        at = nodes[at].after.iter().copied().find(|&on| positions[on].is_none()).unwrap_or(at);
    }
    let names: Vec<_> =
        walked.iter().skip_while(|&&seen| seen != at).chain([&at]).map(|&on| nodes[on].name()).collect();
    nodes[at].place.error(sources, "depends_on", format!("a cycle: {}", names.join(" waits for ")))
}

fn field_problems(nodes: &[Node], at: usize, sources: &[Source], inputs: &[&str]) -> Vec<YamlError> {
    let (earlier, node, name) = (&nodes[..at], &nodes[at], nodes[at].name());
    let owner = |among: &[Node], field: &str| {
        among.iter().find(|other| other.contract().owns(field)).map(|other| other.name().to_owned())
    };
    let mut problems = Vec::new();
    let mut problem = |key, message| problems.push(node.place.error(sources, key, message));

    if earlier.iter().any(|other| other.name() == name) && node.contract().written.is_empty() {
        problem("skill", format!("`{name}` is a step twice"));
    }
    for field in node.contract().outputs() {
        if let Some(other) = owner(earlier, field) {
            problem("skill", format!("`{field}` has two owners: `{other}` and `{name}` both write it"));
        } else if inputs.contains(&field) {
            problem("skill", format!("`{field}` has two owners: the caller gives it, and `{name}` writes it"));
        }
    }

    let required = node.contract().required.iter().map(|field| ("skill", field.as_ref()));
    let required = required.filter(|(_, field)| ![ITEM, GUIDANCE, MEMORY].contains(field));
    let named = node.expressions().flat_map(|(key, expression)| expression.variables.iter().map(move |v| (key, &**v)));
    for (key, field) in required.chain(named) {
        let is_own_round = key == "repeat" && node.contract().owns(field);
        if is_own_round || inputs.contains(&field) || earlier.iter().any(|other| other.contract().owns(field)) {
            continue;
        }
        let known = earlier.iter().flat_map(|other| other.contract().outputs()).chain(inputs.iter().copied());
        problem(
            key,
            match owner(&nodes[at..], field) {
                Some(later) => format!("`{name}` reads `{field}` before `{later}` writes it"),
                None => format!("`{name}` reads `{field}`, which nothing writes{}", did_you_mean(field, known)),
            },
        );
    }
    problems
}
