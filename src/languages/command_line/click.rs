//! Python's click and typer, whose commands are decorated functions.

use tree_sitter::Node;

use super::calls::{Call, Walk};
use super::{Note, Ref};
use crate::languages::expression::Shape;
use crate::languages::syntax::{bound_names, children};
use crate::text::span_in;
use crate::text::word::pieces;

/// Decorators that add no flag but `--help` and `--version`.
const PLAIN: &[&str] = &["pass_context", "pass_obj", "version_option", "help_option", "option", "argument", "wraps"];
/// Settings with which a command takes what it does not list.
const OPENING: &[&str] = &["cls=", "ignore_unknown_options", "context_settings=C", "token_normalize_func", "**"];

pub fn call(walk: &mut Walk, call: &Call) -> Option<Ref> {
    let first = call.arguments.first().copied();
    let is_decorator = || call.node.parent().is_some_and(|parent| parent.kind() == "decorator");
    match call.method {
        "Typer" | "Group" => {
            let program = walk.out.command(call.node.start_byte(), true);
            let name = walk.keyed(&call.arguments, "name").or(first).and_then(|name| walk.string(name));
            name.into_iter().for_each(|name| walk.out.name(&program, name));
            open_if_set(walk, call.node, &program);
            Some(program)
        }
        "add_command" | "add_typer" => {
            let child = walk.meaning(first?);
            let name = walk.keyed(&call.arguments, "name").or(call
                .arguments
                .get(1)
                .copied()
                .filter(|it| it.kind() != "keyword_argument"));
            match name.map(|name| walk.string(name)) {
                Some(Some(name)) => {
                    let command = walk.out.command(name.1, false);
                    walk.out.name(&command, name);
                    walk.out.link(&command, child, true);
                    walk.out.link(&call.receiver, command, false);
                }
                Some(None) => walk.out.note(&call.receiver, Note::OtherCommands),
                None => walk.out.link(&call.receiver, child, false),
            }
            Some(Ref::Unknown)
        }
        // Elsewhere than on a function, it is not known whose option or command it makes.
        "option" if call.qualifier.ends_with("click") && !is_decorator() => {
            option(walk, &Ref::Unknown, &call.arguments);
            Some(Ref::Unknown)
        }
        "Option" if first?.kind() == "list" => {
            option(walk, &Ref::Unknown, &children(first?));
            Some(Ref::Unknown)
        }
        "command" | "group"
            if !is_decorator() && !call.qualifier.ends_with("click") && matches!(call.receiver, Ref::Here(_)) =>
        {
            walk.out.note(&call.receiver, Note::OtherCommands);
            Some(Ref::Unknown)
        }
        _ => None,
    }
}

struct Decorator<'a> {
    node: Node<'a>,
    object: Option<Node<'a>>,
    name: Node<'a>,
    arguments: Vec<Node<'a>>,
}

impl<'a> Decorator<'a> {
    fn of(node: Node<'a>) -> Option<Self> {
        let inner = node.named_child(0).filter(|_| node.kind() == "decorator")?;
        let (callee, arguments) = match Shape::of(inner) {
            Shape::Call { callee, arguments, .. } => (callee, arguments.map(children).unwrap_or_default()),
            _ => (inner, Vec::new()),
        };
        let (object, name) =
            if let Shape::Member { object, name } = Shape::of(callee) { (Some(object), name) } else { (None, callee) };
        Some(Self { node, object, name, arguments })
    }
}

pub fn decorated(walk: &mut Walk, node: Node) -> Option<Ref> {
    let function = node.child_by_field_name("definition").filter(|_| node.kind() == "decorated_definition")?;
    let decorators: Vec<_> = children(node).into_iter().filter_map(Decorator::of).collect();
    let is_maker = |name: &str| {
        name == "callback"
            || pieces(name).into_iter().any(|word| matches!(word, "command" | "group")) && !name.contains("option")
    };
    let (makers, others): (Vec<_>, Vec<_>) = decorators.iter().partition(|it| is_maker(walk.text(it.name)));
    let name = function.child_by_field_name("name")?;
    let mut command = Ref::Unknown;
    for maker in &makers {
        let own = make(walk, maker, name);
        // A second decorator gives the same function another name.
        if command == Ref::Unknown { command = own } else { walk.out.link(&own, command.clone(), true) }
    }
    for decorator in others {
        match walk.text(decorator.name) {
            "option" => option(walk, &command, &decorator.arguments),
            "argument" => walk.out.note(&command, Note::Positional),
            name if command != Ref::Unknown && !PLAIN.contains(&name) => {
                walk.out.note(&command, Note::GivenTo(name.to_owned()))
            }
            _ => {}
        }
    }
    if command != Ref::Unknown {
        let is_typer = walk.out.source.contains("typer") && !walk.text(makers[0].node).contains("click.");
        let parameters = function.child_by_field_name("parameters").filter(|_| is_typer).map(children);
        parameters.into_iter().flatten().for_each(|parameter| typed_parameter(walk, &command, parameter));
        walk.bind(walk.text(name), command);
    }
    None
}

fn make(walk: &mut Walk, maker: &Decorator, function: Node) -> Ref {
    let parent =
        maker.object.filter(|&object| !walk.text(object).ends_with("click")).map(|object| walk.meaning(object));
    if walk.text(maker.name) == "callback" {
        return parent.unwrap_or_default();
    }
    let command = walk.out.command(maker.node.start_byte(), parent.is_none());
    let given = walk.keyed(&maker.arguments, "name").or(maker
        .arguments
        .first()
        .copied()
        .filter(|it| it.kind() != "keyword_argument"));
    match given.map(|name| walk.string(name)) {
        Some(Some(name)) => walk.out.name(&command, name),
        Some(None) => parent.iter().for_each(|parent| walk.out.note(parent, Note::OtherCommands)),
        None => {
            let (written, at) = (walk.text(function), function.start_byte());
            let name = written.to_lowercase().replace('_', "-");
            walk.out.name_as(&command, &name, (written, at));
            // Newer versions of click drop such an ending.
            let short = ["-command", "-cmd", "-group", "-grp"].iter().find_map(|ending| name.strip_suffix(ending));
            short.into_iter().for_each(|short| walk.out.name_as(&command, short, (written, at)));
        }
    }
    open_if_set(walk, maker.node, &command);
    // It is a decorator of the project's own, which may add anything.
    if !matches!(walk.text(maker.name), "command" | "group") {
        walk.out.open(&command);
    }
    parent.iter().for_each(|parent| walk.out.link(parent, command.clone(), false));
    command
}

fn open_if_set(walk: &mut Walk, settings: Node, command: &Ref) {
    if OPENING.iter().any(|setting| walk.text(settings).contains(setting)) {
        walk.out.open(command);
    }
}

/// The flags among the strings of `option("-s", "--shout/--no-shout", "shout")`.
fn spelt<'a>(walk: &Walk<'a, '_>, arguments: &[Node]) -> Vec<(&'a str, usize)> {
    let strings = arguments.iter().filter_map(|&argument| walk.string(argument));
    let parts = strings.flat_map(|(text, _)| text.split('/').map(str::trim)).filter(|part| part.starts_with('-'));
    parts.map(|part| (part, span_in(walk.out.source, part).start)).collect()
}

fn add(walk: &mut Walk, command: &Ref, names: &[(&str, usize)], default: Option<Node>) {
    if let Some(&declared) = names.iter().find(|(name, _)| name.starts_with("--")).or(names.first()) {
        walk.out.flag(command, names.iter().map(|&(name, _)| name.to_owned()).collect(), declared, false);
        walk.default(default);
    }
}

fn option(walk: &mut Walk, command: &Ref, arguments: &[Node]) {
    if arguments
        .iter()
        .any(|&it| !matches!(it.kind(), "keyword_argument" | "dictionary_splat") && walk.string(it).is_none())
    {
        walk.out.note(command, Note::OtherFlags);
    }
    add(walk, command, &spelt(walk, arguments), walk.keyed(arguments, "default"));
}

/// typer makes a flag of a parameter that has a default or is called an option.
fn typed_parameter(walk: &mut Walk, command: &Ref, parameter: Node) {
    let (text, Some(&name)) = (walk.text(parameter), bound_names(parameter).first()) else { return };
    let annotation = parameter.child_by_field_name("type").map_or("", |written| walk.text(written));
    let mut pending = vec![parameter];
    let mut options =
        std::iter::from_fn(|| pending.pop().inspect(|&node| pending.extend(children(node)))).filter_map(|node| {
            let Shape::Call { callee, arguments, .. } = Shape::of(node) else { return None };
            walk.text(callee).ends_with("Option").then(|| arguments.map(children).unwrap_or_default())
        });
    let option = options.next();
    let names = option.as_ref().map(|arguments| spelt(walk, arguments)).unwrap_or_default();
    // A name for `Annotated[…]` hides what it says.
    let is_hidden = option.is_none()
        && annotation.starts_with(char::is_uppercase)
        && !annotation.contains('[')
        && annotation != "Path";
    if annotation.ends_with("Context") {
        return;
    }
    if is_hidden {
        walk.out.note(command, Note::OtherFlags);
    }
    let written = parameter.child_by_field_name("value");
    let default = if written.is_some_and(|it| it.kind() == "call") {
        option.as_ref().and_then(|it| it.first().copied())
    } else {
        written
    };
    let default = default.filter(|&default| walk.string(default).is_none_or(|(text, _)| !text.starts_with('-')));
    if !names.is_empty() {
        add(walk, command, &names, default);
    } else if option.is_some() || parameter.child_by_field_name("value").is_some() && !text.contains("Argument(") {
        let long = walk.text(name).to_lowercase().replace('_', "-");
        let negation = (annotation.contains("bool") || text.ends_with("True") || text.ends_with("False"))
            .then(|| format!("--no-{long}"));
        walk.out.flag(
            command,
            [format!("--{long}")].into_iter().chain(negation).collect(),
            (walk.text(name), name.start_byte()),
            false,
        );
        walk.default(default);
    } else {
        walk.out.note(command, Note::Positional);
    }
}
