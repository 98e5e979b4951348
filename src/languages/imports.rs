//! What an import statement takes from where, in source files and in examples alike.

use tree_sitter::Node;

use super::expression::{Expr, is_name, string_contents};
use super::syntax::{child, children, fields};
use crate::text::{Span, span_in};

/// The name under which a JavaScript module offers its default export.
pub const DEFAULT: &str = "default";

/// One thing that a statement imports.
#[derive(Clone, Debug, Default)]
pub struct Import {
    pub module: Span,
    /// The way from the module to the thing. It is empty for the module itself.
    pub names: Vec<Span>,
    /// The name that it gets here.
    pub local: Option<Span>,
    /// Whether all that is in it is taken in.
    pub is_wildcard: bool,
    is_default: bool,
}

impl Import {
    /// What its local name stands for.
    pub fn target(&self, source: &str) -> Expr {
        // Python's `import a.b` gives the name `a` to the package `a`.
        let module = self.local.as_ref().filter(|local| local.start == self.module.start).unwrap_or(&self.module);
        let names = self.names.iter().map(|name| &source[name.clone()]).chain(self.is_default.then_some(DEFAULT));
        names.fold(Expr::Module(source[module.clone()].to_owned()), Expr::member)
    }

    pub fn is_renamed(&self, source: &str) -> bool {
        let own = self.names.last().unwrap_or(&self.module);
        self.local.as_ref().is_some_and(|local| {
            !own.contains(&local.start) && !self.is_default && source[local.clone()] != source[own.clone()]
        })
    }

    fn of(module: Span) -> Self {
        Self { module, ..Self::default() }
    }

    fn taking(module: Span, name: Node, alias: Option<Node>) -> Self {
        Self { names: vec![name.byte_range()], local: Some(alias.unwrap_or(name).byte_range()), ..Self::of(module) }
    }
}

/// `None` for a node that is no import.
pub fn read(node: Node, source: &str) -> Option<Vec<Import>> {
    let from = node.child_by_field_name("source").and_then(string_contents);
    Some(match (node.kind(), from) {
        ("import_statement" | "export_statement", Some(from)) => javascript(node, from.byte_range()),
        ("import_statement" | "import_from_statement", None) => python(node, source),
        ("import_spec", _) => Vec::from_iter(go(node, source)),
        ("use_declaration", _) => rust(node, source),
        ("import_declaration" | "import", _) if node.is_named() => vec![java(node, source)?],
        ("using_directive", _) => Vec::from_iter(csharp(node)),
        _ => return None,
    })
}

fn python(node: Node, source: &str) -> Vec<Import> {
    let from = node.child_by_field_name("module_name").map(|module| module.byte_range());
    let one = |imported: Node| {
        let (name, alias) = (imported.child_by_field_name("name"), imported.child_by_field_name("alias"));
        let name = name.unwrap_or(imported);
        let top = || span_in(source, source[name.byte_range()].split('.').next().unwrap_or_default());
        match &from {
            Some(from) => Import::taking(from.clone(), name, alias),
            None => {
                Import { local: Some(alias.map_or_else(top, |it| it.byte_range())), ..Import::of(name.byte_range()) }
            }
        }
    };
    let wildcard = child(node, "wildcard_import").and(from.clone());
    let wildcard = wildcard.map(|from| Import { is_wildcard: true, ..Import::of(from) });
    fields(node, "name").into_iter().map(one).chain(wildcard).collect()
}

fn javascript(node: Node, from: Span) -> Vec<Import> {
    let whole = |local: Option<Node>| Import { local: local.map(|it| it.byte_range()), ..Import::of(from.clone()) };
    let (mut found, mut pending) = (Vec::new(), children(node));
    while let Some(part) = pending.pop() {
        match part.kind() {
            "import_clause" | "named_imports" | "export_clause" => pending.extend(children(part)),
            "identifier" => found.push(Import { is_default: true, ..whole(Some(part)) }),
            "namespace_import" | "namespace_export" => found.push(whole(part.named_child(0))),
            "import_specifier" | "export_specifier" => {
                let name = part.child_by_field_name("name").filter(|name| !name.is_missing());
                found.extend(name.map(|name| Import::taking(from.clone(), name, part.child_by_field_name("alias"))));
            }
            _ => {}
        }
    }
    found.reverse();
    found.extend(found.is_empty().then(|| Import { is_wildcard: child(node, "*").is_some(), ..whole(None) }));
    found
}

fn go(node: Node, source: &str) -> Option<Import> {
    let module = string_contents(node.child_by_field_name("path")?)?.byte_range();
    let is_version = |part: &&str| part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    let folder = source[module.clone()].rsplit('/').find(|part| !is_version(part))?;
    let usual = span_in(source, folder.trim_start_matches("go-").trim_end_matches("-go"));
    let alias = node.child_by_field_name("name");
    let local = alias
        .map_or(Some(usual).filter(|usual| usual.start > module.start || usual.end == module.end), |alias| {
            is_name(alias).then(|| alias.byte_range())
        });
    Some(Import { local, is_wildcard: alias.is_some_and(|alias| alias.kind() == "dot"), ..Import::of(module) })
}

/// The names in a path such as `a::b::c`.
fn segments(path: Option<Node>, source: &str) -> Vec<Span> {
    let text = path.map_or(&source[..0], |path| &source[path.byte_range()]);
    let parts = text.split([':', '.']).map(str::trim).filter(|part| !part.is_empty());
    parts.map(|part| span_in(source, part)).collect()
}

fn rust(node: Node, source: &str) -> Vec<Import> {
    let mut pending = Vec::from_iter(node.child_by_field_name("argument").map(|argument| (argument, Vec::new())));
    let mut found = Vec::new();
    while let Some((part, mut path)) = pending.pop() {
        let written = match part.kind() {
            "scoped_use_list" | "use_as_clause" => part.child_by_field_name("path"),
            "use_wildcard" => part.named_child(0),
            "use_list" => None,
            _ if part.is_extra() || part.is_error() => continue,
            _ => Some(part),
        };
        let is_own_list = |name: &Span| !path.is_empty() && &source[name.clone()] == "self";
        let more: Vec<_> = segments(written, source).into_iter().filter(|name| !is_own_list(name)).collect();
        path.extend(more);
        if let Some(list) = part.child_by_field_name("list").or(Some(part).filter(|_| part.kind() == "use_list")) {
            pending.extend(children(list).into_iter().rev().map(|item| (item, path.clone())));
        } else if let Some((module, names)) = path.split_first() {
            let is_wildcard = part.kind() == "use_wildcard";
            let alias = part.child_by_field_name("alias").map(|alias| alias.byte_range());
            let local = alias.or(path.last().cloned()).filter(|_| !is_wildcard);
            found.push(Import { names: names.to_vec(), local, is_wildcard, ..Import::of(module.clone()) });
        }
    }
    found
}

/// Java's and Kotlin's. The package ends where a name has a capital, or else before the last name.
fn java(node: Node, source: &str) -> Option<Import> {
    let mut path = segments(node.named_child(0).filter(|path| path.kind().ends_with("identifier")), source);
    let is_wildcard = source[node.byte_range()].contains('*');
    let first_type = path.iter().position(|name| source[name.clone()].starts_with(char::is_uppercase));
    let names = path.split_off(first_type.unwrap_or(path.len().checked_sub(usize::from(!is_wildcard))?));
    let alias = node.named_child(1).filter(|&alias| is_name(alias)).map(|alias| alias.byte_range());
    let local = alias.or(names.last().cloned()).filter(|_| !is_wildcard);
    Some(Import { names, local, is_wildcard, ..Import::of(path.first()?.start..path.last()?.end) })
}

fn csharp(node: Node) -> Option<Import> {
    let (path, alias) = (children(node).pop()?, node.child_by_field_name("name"));
    if alias.is_none() && child(node, "static").is_none() {
        return Some(Import { is_wildcard: true, ..Import::of(path.byte_range()) });
    }
    let (namespace, name) = (path.child_by_field_name("qualifier")?, path.child_by_field_name("name")?);
    is_name(name).then(|| Import::taking(namespace.byte_range(), name, alias))
}
