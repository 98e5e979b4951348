//! The task files that are data: Task's, mise's and tox's.

use super::{Tasks, keys_under};
use crate::languages::{Expr, Kind, Values};
use crate::text::span_in;

pub fn task(tasks: &mut Tasks) {
    let values = tasks.values("yaml");
    named_tasks(tasks, &values, "aliases");
    for (name, at) in keys_under(&values, &["includes"]) {
        let own = |key: &'static str| {
            values.iter().filter(move |it| it.keys.len() == 3 && it.keys[..2] == ["includes", name] && it.key() == key)
        };
        let short = values.iter().filter(|it| it.keys == ["includes", name]);
        let path = short.chain(own("taskfile")).find_map(|value| value.text.as_deref()).unwrap_or_default();
        let is_flat = own("flatten").any(|value| value.text.as_deref() == Some("true"));
        for namespace in own("aliases").filter_map(|alias| alias.text.as_deref()).chain([name]) {
            tasks.add_at(Kind::Include, path, at).owner = (!is_flat).then(|| namespace.to_owned());
        }
        // By itself, a namespace runs its default task.
        tasks.add_at(Kind::Task, name, at);
    }
}

pub fn mise(tasks: &mut Tasks) {
    let values = tasks.values("toml");
    named_tasks(tasks, &values, "alias");
    if values.find("task_config.includes").is_some() {
        tasks.open();
    }
}

fn named_tasks(tasks: &mut Tasks, values: &Values, alias_key: &str) {
    keys_under(values, &["tasks"]).into_iter().for_each(|(name, at)| tasks.add_task(name, at, '*'));
    for alias in values.iter().filter(|it| it.keys.len() == 3 && it.keys[0] == "tasks" && it.key() == alias_key) {
        let at = alias.span.as_ref().map_or(0, |span| span.start);
        alias.text.iter().for_each(|name| tasks.add_task(name, at, '*'));
    }
}

/// tox runs any environment whose factors it has seen, so the factors of a list or a condition are patterns.
pub fn tox(tasks: &mut Tasks) {
    let source = tasks.source;
    let mut is_in_list = false;
    for line in source.lines().filter(|line| !line.trim_start().starts_with(['#', ';'])) {
        let section = ["[testenv:", "[env.", "[tool.tox.env."].iter().find_map(|start| line.strip_prefix(start));
        let is_list_start = ["envlist", "env_list"].iter().any(|key| line.starts_with(key));
        is_in_list = is_list_start || is_in_list && (line.starts_with([' ', '\t']) || line.is_empty());
        let condition = line
            .split_once(": ")
            .map(|(factors, _)| factors.trim())
            .filter(|it| line.starts_with([' ', '\t']) && !it.contains(' '));
        match section.map(|name| name.trim_end().trim_end_matches(']').trim_matches('"')) {
            Some(name) if !name.contains('{') => _ = tasks.add(Kind::Task, name),
            Some(names) => factors(tasks, names),
            None if is_in_list => factors(tasks, line.split_once('=').map_or(line, |(_, list)| list)),
            None => condition.into_iter().for_each(|condition| factors(tasks, condition)),
        }
    }
}

fn factors(tasks: &mut Tasks, list: &str) {
    for factor in list.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c)).filter(|it| !it.is_empty()) {
        let at = span_in(tasks.source, factor).start;
        tasks.add_at(Kind::Wildcard, factor, at).value = Expr::Text(format!("*{factor}*"));
    }
}
