//! The scripts, targets and recipes that a task file offers. A wildcard says that it may offer more.

use serde_json::Value;

use super::{Declaration, Kind};
use crate::text::Text;

pub fn npm(source: &str) -> Vec<Declaration> {
    section(source, serde_json::from_str(source).ok(), "scripts")
}

pub fn task(source: &str) -> Vec<Declaration> {
    let document: Option<Value> = crate::model::yaml::parse("", source).ok();
    let includes = document.as_ref().and_then(|document| document.get("includes")).map(|_| wildcard("includes"));
    section(source, document, "tasks").into_iter().chain(includes).collect()
}

pub fn make(source: &str) -> Vec<Declaration> {
    by_lines(source, |line| {
        if line.trim_start_matches(['-', 's', ' ']).starts_with("include ") {
            return vec![(Kind::Wildcard, line)];
        }
        let rule = line.split_once(':').filter(|(targets, rest)| {
            !line.starts_with(['\t', '#']) && !targets.contains('=') && !rest.trim_start_matches(':').starts_with('=')
        });
        let is_pattern = |target: &str| target.contains('$') || target.contains('%') && !target.contains('.');
        let targets = rule.into_iter().flat_map(|(targets, _)| targets.split_whitespace());
        targets.map(|target| (if is_pattern(target) { Kind::Wildcard } else { Kind::Task }, target)).collect()
    })
}

pub fn just(source: &str) -> Vec<Declaration> {
    by_lines(source, |line| {
        let mut words = line.trim_start_matches('@').split([' ', ':']);
        let is_recipe = line.contains(':') && !line.contains(":=");
        Vec::from_iter(match words.next().unwrap_or_default() {
            "import" | "import?" | "mod" | "mod?" if !line.ends_with(':') => Some((Kind::Wildcard, line)),
            "alias" => words.next().map(|name| (Kind::Task, name)),
            name if is_recipe && name.starts_with(|c: char| c.is_alphabetic() || c == '_') => Some((Kind::Task, name)),
            _ => None,
        })
    })
}

fn by_lines<'a>(source: &'a str, read: impl Fn(&'a str) -> Vec<(Kind, &'a str)>) -> Vec<Declaration> {
    let declare = |(line, number): (&'a str, u32)| {
        let offset = |name: &str| name.as_ptr().addr() - source.as_ptr().addr();
        read(line).into_iter().map(move |(kind, name)| Declaration::new(kind, name, number, offset(name)))
    };
    source.lines().zip(1..).flat_map(declare).collect()
}

/// The keys under `name`, with their aliases. The parsers give no positions, so each is looked for after the last.
fn section(source: &str, document: Option<Value>, name: &str) -> Vec<Declaration> {
    let Some(document) = document else { return vec![wildcard("a syntax error")] };
    let text = Text::new("", source);
    let is_key = |at: usize, key: &str| {
        !source[..at].ends_with(|c: char| c.is_alphanumeric() || "-_:".contains(c))
            && source[at + key.len()..].trim_start_matches(['"', '\'', ' ']).starts_with(':')
    };
    let find =
        |from: usize, key: &str| source[from..].match_indices(key).map(|(at, _)| from + at).find(|&at| is_key(at, key));
    let mut at = find(0, name).unwrap_or(0);
    let mut found = Vec::new();
    for (key, entry) in document[name].as_object().into_iter().flatten() {
        at = find(at, key).unwrap_or(at);
        let aliases = entry["aliases"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let names = std::iter::once(key.as_str()).chain(aliases);
        found.extend(names.map(|name| Declaration {
            span: at..at,
            ..Declaration::new(Kind::Task, name, text.line_of(at) as u32, at)
        }));
    }
    found
}

fn wildcard(cause: &str) -> Declaration {
    Declaration { span: 0..0, ..Declaration::new(Kind::Wildcard, cause, 1, 0) }
}

#[cfg(test)]
mod tests {
    use super::super::outline;

    #[test]
    fn variables_and_commands_are_no_targets() {
        assert_eq!(
            outline("Makefile", "CC := gcc\r\nURL = a:b\r\nlint test: x\r\n\techo a:b\r\n"),
            "Task lint, Task test"
        );
        assert_eq!(
            outline("justfile", "v := '1'\nalias t := test\n@test arg='x': dep\n  echo a:b\n"),
            "Task t, Task test"
        );
    }

    #[test]
    fn a_pattern_rule_leaves_the_list_open() {
        assert_eq!(outline("Makefile", "test-%:\n%.o: %.c\n"), "Wildcard test-%, Task %.o");
    }
}
