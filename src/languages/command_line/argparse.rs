//! Python's argparse. Any other call goes on to `click.rs`, so one walk reads click and typer too.

use tree_sitter::Node;

use super::calls::{Call, Family, Walk};
use super::{Note, Ref, click};
use crate::languages::syntax::children;

pub const FAMILY: Family = Family { enter: |_, _| None, call, leave: click::decorated };

fn call(walk: &mut Walk, call: &Call) -> Option<Ref> {
    let id = call.arguments.first().map_or(call.node.end_byte(), Node::start_byte);
    match call.method {
        "ArgumentParser" => {
            let program = walk.out.command(id, true);
            parser(walk, call, &program);
            Some(program)
        }
        "add_parser" => {
            let command = walk.out.command(id, false);
            let aliases =
                walk.keyed(&call.arguments, "aliases").map(|aliases| walk.strings(aliases)).unwrap_or_default();
            let first = walk.keyed(&call.arguments, "name").or(call.arguments.first().copied());
            match first.and_then(|first| walk.string(first)) {
                Some(name) => {
                    [name].into_iter().chain(aliases).for_each(|name| walk.out.name(&command, name));
                    walk.out.link(&call.receiver, command.clone(), false);
                }
                None => walk.out.note(&call.receiver, Note::OtherCommands),
            }
            parser(walk, call, &command);
            Some(command)
        }
        "add_subparsers" | "add_argument_group" | "add_mutually_exclusive_group" => Some(call.receiver.clone()),
        "add_argument" => {
            argument(walk, call);
            Some(Ref::Unknown)
        }
        "parse_known_args" | "parse_known_intermixed_args" => {
            walk.out.open(&call.receiver);
            Some(Ref::Unknown)
        }
        _ => click::call(walk, call),
    }
}

fn parser(walk: &mut Walk, call: &Call, parser: &Ref) {
    walk.out.note(parser, Note::Abbreviations);
    if let Some(parents) = walk.keyed(&call.arguments, "parents") {
        let parents = if parents.kind() == "list" { children(parents) } else { vec![parents] };
        parents.into_iter().for_each(|parent| walk.out.link(parser, walk.meaning(parent), true));
    }
    if call.arguments.iter().any(|argument| argument.kind() == "dictionary_splat") {
        walk.out.note(parser, Note::OtherFlags);
    }
}

fn argument(walk: &mut Walk, call: &Call) {
    let listed = call.arguments.iter().take_while(|it| !matches!(it.kind(), "keyword_argument" | "dictionary_splat"));
    let Some(names) = listed.map(|&name| walk.string(name)).collect::<Option<Vec<_>>>() else {
        return walk.out.note(&call.receiver, Note::OtherFlags);
    };
    let says = |key, word| walk.keyed(&call.arguments, key).is_some_and(|value| walk.text(value).contains(word));
    let (is_negatable, takes_the_rest) = (says("action", "BooleanOptional"), says("nargs", "REMAINDER"));
    match names.iter().filter(|(name, _)| name.starts_with('-')).max_by_key(|(name, _)| name.starts_with("--")) {
        Some(&declared) => {
            let negations = names
                .iter()
                .filter_map(|(name, _)| Some(format!("--no-{}", name.strip_prefix("--").filter(|_| is_negatable)?)));
            walk.out.flag(
                &call.receiver,
                names.iter().map(|&(name, _)| name.to_owned()).chain(negations).collect(),
                declared,
                false,
            );
            walk.default(walk.keyed(&call.arguments, "default"));
        }
        None if takes_the_rest => walk.out.open(&call.receiver),
        None => walk.out.note(&call.receiver, Note::Positional),
    }
}
