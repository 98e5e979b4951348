//! commander, cac, which is called in the same way, yargs, and Node's own `parseArgs`.

use tree_sitter::Node;

use super::calls::{Call, Family, Walk};
use super::{Note, Ref};
use crate::languages::attributes::renamed;
use crate::languages::expression::Shape;
use crate::languages::syntax::children;
use crate::text::span_in;

pub const COMMANDER: Family = Family { enter: |_, _| None, call: commander, leave: |_, _| None };
pub const YARGS: Family = Family { enter: builder, call: yargs, leave: module };

/// The id of the parser that the library itself holds.
const LIBRARY: usize = 0;

/// What a call is made on, where `name` is the library's own parser.
fn receiver(walk: &mut Walk, call: &Call, name: &str) -> Ref {
    match &call.receiver {
        Ref::Named(own) if own != name || name == "program" && !walk.out.source.contains("commander") => {
            call.receiver.clone()
        }
        Ref::Named(_) if walk.out.line.commands.iter().any(|it| it.id == LIBRARY) => Ref::Here(LIBRARY),
        Ref::Named(_) => walk.out.command(LIBRARY, true),
        receiver => receiver.clone(),
    }
}

/// Names a command by its usage, as in `add <file>`.
fn name_by_usage(walk: &mut Walk, command: &Ref, (usage, at): (&str, usize)) {
    let name = usage.split(' ').next().unwrap_or_default();
    if name.starts_with(char::is_alphanumeric) {
        walk.out.name(command, (name, at));
    }
    if usage.contains(['<', '[']) {
        walk.out.note(command, Note::Positional);
    }
}

fn commander(walk: &mut Walk, call: &Call) -> Option<Ref> {
    let first = call.arguments.first().copied();
    let text = first.and_then(|first| walk.string(first));
    if let Some(made) = parse_args(walk, call) {
        return Some(made);
    }
    if matches!(call.method, "Command" | "createCommand" | "cac") {
        let program = walk.out.command(call.node.start_byte() + 1, true);
        text.into_iter().for_each(|name| walk.out.name(&program, name));
        return Some(program);
    }
    let of = receiver(walk, call, "program");
    match (call.method, text) {
        ("command", Some(usage)) => {
            let command = walk.out.command(usage.1, false);
            name_by_usage(walk, &command, usage);
            walk.out.link(&of, command.clone(), false);
            let is_default = call.arguments.iter().skip(1).any(|&options| walk.text(options).contains("isDefault"));
            is_default.then(|| walk.out.open(&of));
            // With a description, commander runs another program for it.
            let is_apart =
                !walk.out.source.contains("cac") && call.arguments.get(1).is_some_and(|&it| walk.string(it).is_some());
            is_apart.then(|| walk.out.open(&command));
            return Some(if is_apart { of } else { command });
        }
        ("command", None) => {
            walk.out.note(&of, Note::OtherCommands);
            return Some(Ref::Unknown);
        }
        ("addCommand", _) => walk.out.link(&of, walk.meaning(first?), false),
        ("option" | "requiredOption" | "addOption", _) => {
            let usage = text.or(walk.strings(first?).first().copied().filter(|_| call.method == "addOption"));
            let names: Vec<_> = usage
                .iter()
                .flat_map(|(usage, _)| usage.split([' ', ',', '|']))
                .filter(|it| it.starts_with('-'))
                .collect();
            match names.last().map(|&name| (name, span_in(walk.out.source, name).start)) {
                // cac takes the negation of any flag.
                Some(declared) => {
                    let negation = walk.out.source.contains("cac").then(|| declared.0.replacen("--", "--no-", 1));
                    walk.out.flag(&of, names.iter().map(|&it| it.to_owned()).chain(negation).collect(), declared, true);
                    walk.default(call.arguments.get(2).copied());
                }
                None => walk.out.note(&of, Note::OtherFlags),
            }
        }
        ("name" | "alias" | "aliases", _) => walk.strings(first?).into_iter().for_each(|name| walk.out.name(&of, name)),
        ("argument" | "arguments" | "addArgument", _) => walk.out.note(&of, Note::Positional),
        ("allowUnknownOption" | "allowUnknownOptions" | "passThroughOptions", _) => walk.out.open(&of),
        ("opts" | "optsWithGlobals" | "parse" | "parseAsync", _) => return Some(Ref::Unknown),
        _ if !matches!(of, Ref::Here(_)) && !matches!(call.method, "description" | "action" | "version") => {
            return None;
        }
        _ => {}
    }
    Some(of)
}

fn parse_args(walk: &mut Walk, call: &Call) -> Option<Ref> {
    let config = children(*call.arguments.first().filter(|it| call.method == "parseArgs" && it.kind() == "object")?);
    let program = walk.out.command(call.node.start_byte(), true);
    walk.out.note(&program, Note::Positional);
    if walk.keyed(&config, "strict").is_some_and(|strict| walk.text(strict) != "true") {
        walk.out.note(&program, Note::OtherFlags);
    }
    let is_negatable = walk.keyed(&config, "allowNegative").is_some();
    options(walk, &program, walk.keyed(&config, "options"), |name| {
        [format!("--{name}")].into_iter().chain(is_negatable.then(|| format!("--no-{name}"))).collect()
    });
    Some(program)
}

/// A table of options by name. `spellings` gives the ways to write a long name.
fn options(walk: &mut Walk, of: &Ref, table: Option<Node>, spellings: impl Fn(&str) -> Vec<String> + Copy) {
    let is_object = |table: &Node| table.kind() == "object";
    let in_place = table.filter(is_object);
    // A table that a variable holds may be added to.
    if in_place.is_none() {
        walk.out.note(of, Note::OtherFlags);
    }
    let Some(table) = in_place.or_else(|| walk.value_of(table?).filter(is_object)) else { return };
    for entry in children(table).into_iter().filter(|entry| !entry.is_extra()) {
        let key = entry.child_by_field_name("key").filter(|key| key.kind() != "computed_property_name");
        match key.map(|key| walk.string(key).unwrap_or((walk.text(key), key.start_byte()))) {
            Some(name) => option(walk, of, name, entry.child_by_field_name("value"), spellings),
            None => walk.out.note(of, Note::OtherFlags),
        }
    }
}

fn option(
    walk: &mut Walk,
    of: &Ref,
    name: (&str, usize),
    settings: Option<Node>,
    spellings: impl Fn(&str) -> Vec<String>,
) {
    let settings = settings.map(children).unwrap_or_default();
    let others =
        ["alias", "short"].into_iter().filter_map(|key| walk.keyed(&settings, key)).flat_map(|it| walk.strings(it));
    let spell = |(name, _): (&str, usize)| {
        if name.len() == 1 { vec![format!("-{name}"), format!("--{name}")] } else { spellings(name) }
    };
    let names = [name].into_iter().chain(others).flat_map(spell).collect();
    walk.out.flag(of, names, name, true);
    walk.default(walk.keyed(&settings, "default"));
}

/// yargs takes a name in either convention, and its negation.
fn yargs_spellings(name: &str) -> Vec<String> {
    let names = [name.to_owned(), renamed(name, "kebab-case"), renamed(name, "camelCase")];
    names.iter().flat_map(|name| [format!("--{name}"), format!("--no-{name}")]).collect()
}

fn yargs(walk: &mut Walk, call: &Call) -> Option<Ref> {
    let (first, second) = (call.arguments.first().copied(), call.arguments.get(1).copied());
    if call.method == "yargs" {
        let program = walk.out.command(call.node.start_byte() + 1, true);
        // Unless it is strict, the program may read any flag that it is given.
        (!walk.out.source.contains(".strict")).then(|| walk.out.open(&program));
        return Some(program);
    }
    let of = receiver(walk, call, "yargs");
    match (call.method, first.and_then(|first| walk.string(first))) {
        ("command", _) if matches!(first?.kind(), "string" | "array") => {
            let command = Ref::Here(first?.start_byte());
            let table = call.arguments.get(2).copied().filter(|builder| !builder.kind().contains("function"));
            described(walk, &command, first?, table);
            walk.out.link(&of, command, false);
        }
        ("command", _) => walk.out.link(&of, walk.meaning(first?), false),
        ("commandDir", _) => walk.out.note(&of, Note::OtherCommands),
        (
            "option" | "options" | "boolean" | "string" | "number" | "array" | "count" | "default" | "describe"
            | "choices",
            Some(name),
        ) => {
            option(walk, &of, name, second, yargs_spellings);
        }
        ("alias", Some(_)) => walk
            .strings(call.node.child_by_field_name("arguments")?)
            .into_iter()
            .for_each(|it| option(walk, &of, it, None, yargs_spellings)),
        ("option" | "options", None) => options(walk, &of, first, yargs_spellings),
        ("positional", _) => walk.out.note(&of, Note::Positional),
        ("parse" | "parseAsync" | "parseSync", _) => return Some(Ref::Unknown),
        _ if !matches!(of, Ref::Here(_)) => return parse_args(walk, call),
        _ => {}
    }
    Some(of)
}

/// Makes the command that `usage` names, with the options of `table`. `$0` is its parent itself.
fn described(walk: &mut Walk, command: &Ref, usage: Node, table: Option<Node>) {
    walk.out.command(usage.start_byte(), false);
    walk.strings(usage).into_iter().for_each(|usage| name_by_usage(walk, command, usage));
    if table.is_some() {
        options(walk, command, table, yargs_spellings);
    }
}

/// `{ command: "add", builder, handler }`
fn module(walk: &mut Walk, node: Node) -> Option<Ref> {
    let entries = children(Some(node).filter(|node| node.kind() == "object")?);
    let usage = walk
        .keyed(&entries, "command")
        .filter(|_| walk.text(node).contains("handler") || walk.text(node).contains("builder"))?;
    let command = Ref::Here(usage.start_byte());
    let table = walk.keyed(&entries, "builder").filter(|builder| !builder.kind().contains("function"));
    described(walk, &command, usage, table);
    let aliases = walk.keyed(&entries, "aliases").map(|aliases| walk.strings(aliases)).unwrap_or_default();
    aliases.into_iter().for_each(|alias| walk.out.name(&command, alias));
    Some(command)
}

/// The command that a function builds, if it is one's builder.
fn builder(walk: &mut Walk, node: Node) -> Option<Ref> {
    let above = (node.kind().contains("function") || node.kind() == "method_definition").then(|| node.parent())??;
    let entry = if node.kind() == "method_definition" { node } else { above };
    let usage = if above.kind() == "arguments" {
        let Shape::Call { callee, .. } = Shape::of(above.parent()?) else { return None };
        above
            .named_child(0)
            .filter(|_| walk.text(callee).ends_with(".command") && above.named_child(2) == Some(node))?
    } else {
        entry.named_child(0).filter(|&key| walk.text(key) == "builder")?;
        walk.keyed(&children(entry.parent()?), "command")?
    };
    Some(Ref::Here(usage.start_byte()))
}
