//! Rust's clap, derived from types or built by calls.

use tree_sitter::Node;

use super::calls::{Call, Family, Walk};
use super::{Note, Ref, Writer};
use crate::languages::attributes::{renamed, strings};
use crate::languages::syntax::children;
use crate::languages::{Declaration, Expr, Kind};
use crate::text::span_in;

pub const BUILDER: Family = Family { enter: |_, _| None, call, leave: usage_macro };

const ATTRIBUTES: &str = "arg command clap structopt";
/// Settings with which a command takes what it does not list.
const OPENING: &[&str] = &[
    "external_subcommand",
    "allow_external_subcommands",
    "infer_subcommands",
    "infer_long_args",
    "ignore_errors",
    "trailing_var_arg",
    "multicall",
    "long_flag",
    "short_flag",
];

pub fn derived(out: &mut Writer, declarations: &[Declaration]) {
    let derives = |item: &Declaration, traits: &[&str]| {
        item.settings("derive").any(|(name, _)| traits.contains(&name.rsplit(':').next().unwrap_or_default()))
    };
    for item in declarations
        .iter()
        .filter(|it| it.kind == Kind::Type && derives(it, &["Parser", "Args", "Subcommand", "StructOpt"]))
    {
        let command = out.command(item.at, derives(item, &["Parser", "StructOpt"]));
        out.line.names.push((item.name.clone(), command.clone()));
        let name = item.setting(ATTRIBUTES, "name").and_then(|name| strings(name).pop());
        name.into_iter()
            .filter(|_| derives(item, &["Parser"]))
            .for_each(|name| out.name_as(&command, name, (&item.name, item.at)));
        members(out, declarations, item, &command, item.setting(ATTRIBUTES, "rename_all").unwrap_or("kebab-case"));
    }
}

fn members(out: &mut Writer, declarations: &[Declaration], item: &Declaration, command: &Ref, rule: &str) {
    if item.settings(ATTRIBUTES).any(|(key, _)| OPENING.contains(&key)) {
        out.open(command);
    }
    let inside = &declarations[declarations.partition_point(|it| it.at <= item.at)..];
    for member in inside.iter().take_while(|it| it.at < item.span.end).filter(|it| it.parent == Some(item.at)) {
        let has = |key: &str| member.setting(ATTRIBUTES, key).is_some();
        if member.settings(ATTRIBUTES).any(|(key, _)| OPENING.contains(&key)) {
            out.open(command);
        }
        match member.kind {
            _ if has("skip") || has("external_subcommand") || has("from_global") => {}
            _ if has("flatten") => out.link(command, type_of(member), true),
            Kind::Field if has("subcommand") => out.link(command, type_of(member), true),
            Kind::Field => field(out, member, command, rule),
            Kind::Variant => {
                let subcommand = out.command(member.at, false);
                let name = given(member, &["name"]).pop().unwrap_or_else(|| renamed(&member.name, rule));
                for name in
                    [name].into_iter().chain(given(member, &["alias", "aliases", "visible_alias", "visible_aliases"]))
                {
                    out.name_as(&subcommand, &name, (&member.name, member.at));
                }
                out.link(command, subcommand.clone(), false);
                if member.written_type != Expr::Unknown {
                    out.link(&subcommand, type_of(member), true);
                }
                members(
                    out,
                    declarations,
                    member,
                    &subcommand,
                    member.setting(ATTRIBUTES, "rename_all").unwrap_or(rule),
                );
            }
            _ => {}
        }
    }
}

/// The strings that these settings have.
fn given(member: &Declaration, keys: &[&str]) -> Vec<String> {
    member
        .settings(ATTRIBUTES)
        .filter(|(key, _)| keys.contains(key))
        .flat_map(|(_, value)| strings(value))
        .map(str::to_owned)
        .collect()
}

fn field(out: &mut Writer, field: &Declaration, command: &Ref, rule: &str) {
    let id = given(field, &["id", "name"]).pop().unwrap_or_else(|| renamed(&field.name, rule));
    let mut names = Vec::new();
    for (key, value) in field.settings(ATTRIBUTES) {
        let dashes = match key {
            "long" | "alias" | "aliases" | "visible_alias" | "visible_aliases" => "--",
            "short" | "short_alias" | "short_aliases" | "visible_short_alias" | "visible_short_aliases" => "-",
            _ => continue,
        };
        match strings(value) {
            _ if value.is_empty() => {
                names.push(format!("{dashes}{}", if key == "short" { &id[..id.ceil_char_boundary(1)] } else { &id }))
            }
            spelt if spelt.is_empty() => out.note(command, Note::OtherFlags),
            spelt => names.extend(spelt.iter().map(|name| format!("{dashes}{name}"))),
        }
    }
    // A truth value cannot be positional.
    names.extend((names.is_empty() && field.written_type.last_name() == "bool").then(|| format!("--{id}")));
    if names.is_empty() {
        let takes_flags = field.setting(ATTRIBUTES, "allow_hyphen_values").is_some();
        return if takes_flags { out.open(command) } else { out.note(command, Note::Positional) };
    }
    // It is declared by its string, where that is not its field's name.
    let long = given(field, &["long"]).pop();
    let spelt =
        long.as_ref().and_then(|long| Some((long.as_str(), out.source[..field.at].rfind(&format!("\"{long}\""))? + 1)));
    let is_global = field.setting(ATTRIBUTES, "global").is_some_and(|value| value != "false");
    out.flag(command, names, spelt.unwrap_or((&field.name, field.at)), is_global);
    let default = field.setting(ATTRIBUTES, "default_value").or(field.setting(ATTRIBUTES, "default_value_t"));
    let is_literal = |default: &&str| !default.contains(['(', ':']) && !default.starts_with(char::is_uppercase);
    out.default(default.filter(is_literal).map(|default| Expr::Text(default.trim_matches('"').to_owned())));
}

/// The type of a member, without `Option` or `Box`.
fn type_of(member: &Declaration) -> Ref {
    let mut written = &member.written_type;
    while let Expr::Generic(outer, inner) = written
        && let ("Option" | "Box", [inner]) = (outer.last_name(), &inner[..])
    {
        written = inner;
    }
    let mut path: Vec<_> = written.words().collect();
    path.reverse();
    if path.is_empty() || matches!(written, Expr::Generic(..)) {
        Ref::Named(written.last_name().to_owned())
    } else {
        Ref::Named(path.join("::"))
    }
}

fn call(walk: &mut Walk, call: &Call) -> Option<Ref> {
    let first = call.arguments.first().copied();
    let (of, text) = (&call.receiver, first.and_then(|first| walk.string(first)));
    let kind = call.qualifier.rsplit("::").next().filter(|_| !call.qualifier.contains("process"));
    match (call.method, kind) {
        ("new" | "with_name", Some("Command" | "App" | "SubCommand")) => {
            let command = walk.out.command(call.node.start_byte(), true);
            text.into_iter().for_each(|name| walk.out.name(&command, name));
            return Some(command);
        }
        // Each argument is a set of one flag. Until it gets a name, it is positional.
        ("new" | "with_name", Some("Arg")) => {
            let argument = walk.out.command(call.node.start_byte(), false);
            walk.out.note(&argument, Note::Positional);
            return Some(argument);
        }
        ("long" | "short" | "visible_alias" | "alias" | "aliases" | "visible_aliases", _)
            if matches!(of, Ref::Here(_)) =>
        {
            spell(walk, call, first?);
        }
        ("global", _) => {
            walk.out.line.flags.iter_mut().filter(|flag| flag.of == *of).for_each(|flag| flag.is_global = true)
        }
        ("arg" | "args" | "subcommand" | "subcommands", _) if text.is_none() => {
            let list = first?
                .named_child(0)
                .filter(|_| first.is_some_and(|it| it.kind() == "reference_expression"))
                .or(first)?;
            let all = if list.kind() == "array_expression" { children(list) } else { vec![list] };
            all.into_iter().for_each(|child| walk.out.link(of, walk.meaning(child), call.method.starts_with("arg")));
        }
        (method, _) if OPENING.contains(&method) => walk.out.open(of),
        (method, _) if !matches!(of, Ref::Here(_)) || method.contains("get_matches") => return None,
        _ => {}
    }
    Some(of.clone())
}

fn spell(walk: &mut Walk, call: &Call, value: Node) {
    let (of, names) = (&call.receiver, strings(walk.text(value)));
    let is_command = walk.out.line.commands.iter().any(|it| *of == Ref::Here(it.id) && it.is_program);
    if names.is_empty() {
        walk.out.note(of, Note::OtherFlags);
    }
    for name in names {
        let declared = (name, span_in(walk.out.source, name).start);
        if is_command {
            walk.out.name_as(of, name, declared);
        } else {
            walk.out.line.notes.retain(|note| *note != (of.clone(), Note::Positional));
            walk.out.flag(
                of,
                vec![format!("{}{name}", if call.method == "short" { "-" } else { "--" })],
                declared,
                false,
            );
        }
    }
}

/// `arg!(-n --dry-run "…")` and `command!()`.
fn usage_macro(walk: &mut Walk, node: Node) -> Option<Ref> {
    let name = walk.text(node.child_by_field_name("macro").filter(|_| node.kind() == "macro_invocation")?);
    let made = match name.trim_start_matches("clap::") {
        "command" => return Some(walk.out.command(node.start_byte(), true)),
        "arg" => walk.out.command(node.start_byte(), false),
        _ => return None,
    };
    let words = walk.text(node)[name.len() + 1..].trim_start_matches('(').split([' ', ')', '\n']);
    let flags: Vec<_> = words.take_while(|word| !word.starts_with('"')).filter(|word| word.starts_with('-')).collect();
    match flags.last() {
        Some(&last) => {
            let declared =
                (last.trim_matches(['-', '"']), span_in(walk.out.source, last.trim_matches(['-', '"'])).start);
            walk.out.flag(&made, flags.iter().map(|flag| flag.replace(['"', '\''], "")).collect(), declared, false);
        }
        None => walk.out.note(&made, Note::Positional),
    }
    Some(made)
}
