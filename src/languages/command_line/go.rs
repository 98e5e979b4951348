//! cobra, pflag and Go's own `flag`.

use tree_sitter::Node;

use super::calls::{Call, Family, Walk};
use super::{Note, Ref};
use crate::languages::syntax::children;

pub const FAMILY: Family = Family {
    enter: |_, _| None,
    call,
    leave: |walk, node| command(walk, node).or_else(|| definer_as_value(walk, node)),
};

/// The methods that define a flag start with one of these.
const TYPES: &[&str] =
    &["Bool", "Int", "Uint", "String", "Float", "Duration", "Count", "IP", "Var", "Func", "Text", "Bytes", "Time"];
/// The id of the flags that the package itself holds.
const PACKAGE: usize = 0;

fn command(walk: &mut Walk, node: Node) -> Option<Ref> {
    node.child_by_field_name("type")
        .filter(|&it| node.kind() == "composite_literal" && walk.text(it) == "cobra.Command")?;
    let fields = children(node.child_by_field_name("body")?);
    let command = walk.out.command(node.start_byte(), false);
    // In `"add " + usage`, the name is still the first word.
    let usage = walk
        .keyed(&fields, "Use")
        .and_then(|usage| walk.strings(usage).into_iter().find(|(_, at)| *at == usage.start_byte() + 1));
    let Some((usage, at)) = usage else {
        walk.out.note(&Ref::Unknown, Note::OtherCommands);
        return Some(command);
    };
    let name = usage.split(' ').next().unwrap_or_default();
    let aliases = walk.keyed(&fields, "Aliases").map(|aliases| walk.strings(aliases)).unwrap_or_default();
    [(name, at)].into_iter().chain(aliases).for_each(|name| walk.out.name(&command, name));
    if walk.keyed(&fields, "Args").is_some_and(|check| !walk.text(check).ends_with("NoArgs")) {
        walk.out.note(&command, Note::Positional);
    }
    if let Some(version) = walk.keyed(&fields, "Version") {
        walk.out.flag(&command, vec!["--version".into(), "-v".into()], ("Version", version.start_byte()), false);
    }
    if ["DisableFlagParsing", "FParseErrWhitelist"].iter().any(|field| walk.keyed(&fields, field).is_some()) {
        walk.out.open(&command);
    }
    Some(command)
}

fn call(walk: &mut Walk, call: &Call) -> Option<Ref> {
    match call.method {
        "Flags" | "LocalFlags" => Some(call.receiver.clone()),
        // They go to a set of their own, which says that they are global.
        "PersistentFlags" => {
            let set = walk.out.command(call.node.end_byte() - 1, false);
            walk.out.link(&call.receiver, set.clone(), true);
            Some(set)
        }
        "NewFlagSet" => Some(walk.out.command(call.node.start_byte(), false)),
        "AddCommand" | "AddFlagSet" | "AddGoFlagSet" | "AddFlag" => {
            call.arguments
                .iter()
                .for_each(|&child| walk.out.link(&call.receiver, walk.meaning(child), call.method != "AddCommand"));
            Some(Ref::Unknown)
        }
        "SetNormalizeFunc" | "SetGlobalNormalizationFunc" => {
            walk.out.note(&Ref::Unknown, Note::OtherFlags);
            Some(Ref::Unknown)
        }
        method if defines_flag(method) => flag(walk, call),
        _ => None,
    }
}

fn defines_flag(method: &str) -> bool {
    TYPES.iter().any(|start| method.starts_with(start))
}

fn is_package(qualifier: &str) -> bool {
    matches!(qualifier, "flag" | "pflag" | "flag.CommandLine" | "pflag.CommandLine")
}

fn package_flags(walk: &mut Walk) -> Ref {
    let is_known = walk.out.line.commands.iter().any(|it| it.id == PACKAGE);
    if is_known { Ref::Here(PACKAGE) } else { walk.out.command(PACKAGE, true) }
}

/// `flag.BoolVar` as an argument: the function that gets it defines flags by any name.
fn definer_as_value(walk: &mut Walk, node: Node) -> Option<Ref> {
    let (qualifier, method) = walk.text(node).rsplit_once('.').filter(|_| node.kind() == "selector_expression")?;
    if is_package(qualifier) && defines_flag(method) && node.parent()?.kind() == "argument_list" {
        let flags = package_flags(walk);
        walk.out.note(&flags, Note::OtherFlags);
    }
    None
}

fn flag(walk: &mut Walk, call: &Call) -> Option<Ref> {
    let is_package = is_package(call.qualifier);
    let is_set = is_package || matches!(call.receiver, Ref::Here(_)) || call.qualifier.ends_with("Flags()");
    if call.arguments.len() < if is_set { 2 } else { 3 } {
        return None;
    }
    let position = usize::from(call.method.contains("Var"));
    let of = if is_package { package_flags(walk) } else { call.receiver.clone() };
    let Some(name) = walk.string(call.arguments[position]) else {
        let may_be_set = is_set || call.qualifier.to_lowercase().contains("flag") || call.qualifier == "fs";
        return may_be_set.then(|| walk.out.note(&of, Note::OtherFlags)).map(|()| Ref::Unknown);
    };
    let short =
        call.arguments.get(position + 1).filter(|_| call.method.ends_with('P')).and_then(|&short| walk.string(short));
    // Go's own package takes one dash as well as two.
    let is_pflag = ["pflag", "cobra"].iter().any(|package| walk.out.source.contains(package));
    let single = short.or((!is_pflag).then_some(name)).map(|(name, _)| format!("-{name}"));
    let is_global =
        matches!(of, Ref::Here(id) if walk.out.source.get(..=id).is_some_and(|it| it.ends_with("PersistentFlags()")));
    walk.out.flag(&of, [format!("--{}", name.0)].into_iter().chain(single).collect(), name, is_global || is_package);
    // It stands between the names and the usage.
    walk.default(call.arguments[position + 1 + usize::from(short.is_some())..].iter().rev().nth(1).copied());
    Some(Ref::Unknown)
}
