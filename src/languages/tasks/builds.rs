//! The task files that are programs: rake's, nox's, Gradle's, CMake's and Bazel's.

use std::sync::LazyLock;

use regex::Regex;

use super::Tasks;
use crate::languages::attributes::strings;
use crate::languages::lexer::{self, Context, Syntax};
use crate::languages::syntax::children;
use crate::languages::{Expr, Kind, Language};
use crate::text::covers;

pub fn rake(tasks: &mut Tasks) {
    let source = tasks.source;
    let Some(tree) = Language::of_fence("ruby").and_then(|ruby| ruby.tree(source)) else { return tasks.open() };
    let mut pending = vec![(tree.root_node(), String::new())];
    while let Some((node, namespace)) = pending.pop() {
        let text = |field: &str| node.child_by_field_name(field).map_or("", |it| &source[it.byte_range()]);
        let first = text("arguments").trim_start_matches(['(', ':', '"', '\'', ' ']);
        let name = first.split(['"', '\'', ' ', ',', ')', '=']).next().unwrap_or_default().trim_end_matches(':');
        let is_literal = text("arguments").trim_start_matches('(').starts_with([':', '"', '\''])
            || first[name.len()..].starts_with(':');
        match text("method") {
            "namespace" if is_literal => {
                pending.extend(node.child_by_field_name("block").map(|it| (it, format!("{namespace}{name}:"))))
            }
            "task" | "multitask" | "file" if is_literal && !name.contains('#') => {
                tasks.add(Kind::Task, name).name.insert_str(0, &namespace);
            }
            // A library, a class of tasks or another file may define more.
            "task" | "multitask" | "namespace" | "require" | "require_relative" | "load" | "import" | "new"
            | "rule" | "load_tasks" | "install_tasks" => tasks.open(),
            _ => pending.extend(children(node).into_iter().rev().map(|child| (child, namespace.clone()))),
        }
    }
}

pub fn nox(tasks: &mut Tasks) {
    let source = tasks.source;
    let declared = Language::of_fence("python").and_then(|python| python.parse(source)).unwrap_or_default();
    let is_session = |decorator: &String| decorator.split('(').next().is_some_and(|name| name.ends_with("session"));
    for function in declared.iter().filter(|it| it.kind == Kind::Function && it.attributes.iter().any(is_session)) {
        let given = function.setting("session", "name").and_then(|name| strings(name).pop());
        let name = given.unwrap_or(&function.name);
        tasks.add_at(Kind::Task, name, function.at);
        // One for each Python, as in `tests-3.12`.
        tasks.add_at(Kind::Wildcard, name, function.at).value = Expr::Text(format!("{name}-*.*"));
    }
    if !source.contains("session") || declared.iter().any(|it| it.kind == Kind::Wildcard) {
        tasks.open();
    }
}

/// Every plugin adds tasks, so the list is never complete.
pub fn gradle(tasks: &mut Tasks) {
    static TASK: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"\b(?:tasks\.(?:register|create)|task)(?:<[\w.]+>)?[ (]+["']?([\w-]+)|\bval (\w+) by tasks\.(?:registering|creating)"#;
        Regex::new(pattern).expect("it is a valid expression")
    });
    matches(tasks, &TASK, Syntax::CLike);
}

/// So may every function and module.
pub fn cmake(tasks: &mut Tasks) {
    static TARGET: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)\badd_(?:custom_target|executable|library)\s*\(\s*([\w.+-]+)[\s)]")
            .expect("it is a valid expression")
    });
    matches(tasks, &TARGET, Syntax::Script);
}

fn matches(tasks: &mut Tasks, pattern: &Regex, syntax: Syntax) {
    let (source, mut enclosed) = (tasks.source, Vec::new());
    lexer::enclosures(source, syntax, |span, _: Context| enclosed.push(span));
    let found = pattern.captures_iter(source).filter(|found| !covers(&enclosed, found.get_match().start()));
    found
        .filter_map(|found| found.iter().skip(1).flatten().next())
        .for_each(|name| _ = tasks.add(Kind::Task, name.as_str()));
    tasks.open();
}

pub fn bazel(tasks: &mut Tasks) {
    let values = tasks.values("python");
    let named: Vec<_> = values.iter().filter(|value| value.key() == "name" && value.keys.len() == 2).collect();
    for (name, span) in named.iter().filter_map(|value| value.text.as_ref().zip(value.span.as_ref())) {
        tasks.add_at(Kind::Task, name, span.start);
        // A macro makes more targets, as `a_deploy.jar` of `a`.
        for separator in ['_', '.', '-'] {
            tasks.add_at(Kind::Wildcard, name, span.start).value = Expr::Text(format!("{name}{separator}*"));
        }
    }
    let calls = values.iter().filter(|value| value.keys.len() == 1 && value.text.is_none());
    let rules = calls.filter(|call| !matches!(call.key(), "load" | "package" | "licenses" | "exports_files"));
    if rules.count() != named.iter().filter(|value| value.text.is_some()).count() {
        tasks.open();
    }
}
