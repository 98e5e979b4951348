//! What Sphinx's roles and directives mean, in reStructuredText, in MyST and in docstrings.

use super::builder::Builder;
use super::slug::sphinx_id;
use super::{AnchorKind, Include, Label, Pointer, Style};
use crate::text::word::{is_among, is_identifier};

const OBJECT_ROLES: &str = "func meth class mod attr data const exc obj deco";
const CODE_ROLES: &str = "code literal file command program option envvar confval";
const DESCRIPTIONS: &str = "function method class exception attribute data property decorator classmethod staticmethod";
const CODE: &str = "code code-block sourcecode code-cell";
const PYTHON: &str = "doctest testcode testsetup ipython";
/// Their contents are neither prose nor code that can be checked.
const OPAQUE: &str = "math graphviz digraph mermaid uml testoutput productionlist meta plot todo";
/// They have no contents, and bring no heading.
const PLAIN: &str = "highlight index role default-role versionadded versionchanged deprecated replace unicode rubric \
    sectionauthor moduleauthor tabularcolumns rst-class cssclass note warning seealso tip important default-domain";

/// What a directive holds.
pub enum Contents {
    Prose,
    Code(Label),
    /// Each line names a page.
    Pages,
    /// Each line names an object.
    Objects,
    /// Terms, each with its definition indented below it.
    Glossary,
    Html,
    ReStructuredText,
    Opaque,
}

/// What the directives so far have made current.
#[derive(Default)]
pub struct Scope {
    module: String,
    program: String,
    /// The classes that are being described, each with its indentation.
    classes: Vec<(usize, String)>,
}

pub struct Directive<'a> {
    pub name: &'a str,
    /// A slice of the doc.
    pub argument: &'a str,
    pub options: Vec<(&'a str, &'a str)>,
    pub indentation: usize,
    pub has_contents: bool,
}

/// What `text <target>` or `target` points to, and its text.
pub fn titled(content: &str) -> (&str, &str) {
    let parts = content.strip_suffix('>').and_then(|rest| rest.rsplit_once('<'));
    parts.map_or((content, content), |(text, target)| (target.trim(), text.trim()))
}

pub fn role(builder: &mut Builder, name: &str, content: &str) {
    let (name, (target, _)) = (name.strip_prefix("py:").or(name.strip_prefix("std:")).unwrap_or(name), titled(content));
    match name {
        // A colon leads into another project's inventory, and `!` makes no link.
        _ if target.starts_with('!') => {}
        "ref" | "numref" | "doc" if target.contains(':') => {}
        "ref" | "numref" => builder.target(Pointer::Label, target),
        "doc" | "download" => builder.target(Pointer::Source, target),
        _ if is_among(name, OBJECT_ROLES) => object(builder, target.trim_start_matches(['~', '.']), "", false),
        _ if is_among(name, CODE_ROLES) => builder.code(target, Style::Plain),
        _ => {}
    }
}

fn object(builder: &mut Builder, signature: &str, module: &str, is_needed: bool) {
    let name = signature.split(['(', '[']).next().unwrap_or_default().trim();
    if name.split('.').all(is_identifier) {
        let package = module.split('.').next().unwrap_or_default();
        let is_whole = module.is_empty() || name.split('.').next() == Some(package);
        let value = if is_whole { name.to_owned() } else { format!("{module}.{name}") };
        builder.target_as(Pointer::Object { is_needed }, name, &value);
    }
}

impl Scope {
    /// Adds what a directive's first lines refer to or define.
    pub fn directive(&mut self, builder: &mut Builder, directive: &Directive) -> Contents {
        let (name, argument) = (directive.name.strip_prefix("py:").unwrap_or(directive.name), directive.argument);
        let at = builder.span_of(argument).start;
        let option = |name: &str| directive.options.iter().find(|(own, _)| *own == name).map(|&(_, value)| value);
        option("name").into_iter().for_each(|label| builder.anchor(AnchorKind::Label, label, at));
        while self.classes.pop_if(|(indentation, _)| *indentation >= directive.indentation).is_some() {}
        let id = |builder: &mut Builder, id: &str| builder.anchor(AnchorKind::Id, &sphinx_id(id), at);
        if !argument.is_empty() && !is_among(name, CODE) {
            builder.aside(argument);
        }
        match name {
            "toctree" => return Contents::Pages,
            "glossary" => return Contents::Glossary,
            "eval-rst" => return Contents::ReStructuredText,
            "raw" => return if argument == "html" { Contents::Html } else { Contents::Opaque },
            _ if is_among(name, CODE) => return Contents::Code(Label::of(argument)),
            _ if is_among(name, PYTHON) => return Contents::Code(Label::of("python")),
            _ if is_among(name, OPAQUE) => return Contents::Opaque,
            // Angle brackets name one of Docutils' own files.
            "include" | "literalinclude" if argument.starts_with('<') => {}
            "include" | "literalinclude" => {
                builder.target(Pointer::Include(Include::Sphinx), argument);
                if name == "include" && option("literal").or(option("code")).is_none() {
                    builder.anchor(AnchorKind::Include(Include::Sphinx), argument, at);
                }
            }
            "image" | "figure" if argument.contains("://") => builder.target(Pointer::Url, argument),
            "image" | "figure" => builder.target(Pointer::Source, argument),
            "contents" => builder.anchor(AnchorKind::Named, if argument.is_empty() { name } else { argument }, at),
            "currentmodule" => self.module = if argument == "None" { "" } else { argument }.to_owned(),
            "module" => {
                self.module = argument.to_owned();
                id(builder, &format!("module-{argument}"));
            }
            "program" => self.program = argument.to_owned(),
            "option" | "cmdoption" => {
                for form in argument.split(", ").filter_map(|form| form.split([' ', '=']).next()) {
                    let kind = if form.starts_with('-') { "" } else { "arg" };
                    id(builder, &format!("cmdoption {} {kind} {form}", self.program));
                }
            }
            "autosummary" => {
                builder.document.has_hidden_anchors = true;
                return Contents::Objects;
            }
            _ if name.strip_prefix("auto").is_some_and(|rest| rest == "module" || is_among(rest, DESCRIPTIONS)) => {
                builder.document.has_hidden_anchors = true;
                self.describe(builder, directive, &name[4..], true);
            }
            _ if is_among(name, DESCRIPTIONS) => {
                let whole = self.describe(builder, directive, name, false);
                id(builder, &whole);
            }
            "envvar" | "confval" => id(builder, &format!("{name}-{argument}")),
            _ => {
                builder.document.has_hidden_anchors |=
                    name.contains(':') || !directive.has_contents && !is_among(name, PLAIN)
            }
        }
        Contents::Prose
    }

    /// Refers to the object that a directive describes, and gives its whole name.
    fn describe(&mut self, builder: &mut Builder, directive: &Directive, kind: &str, is_needed: bool) -> String {
        let name = directive.argument.split('(').next().unwrap_or_default().trim();
        let is_member = !self.classes.is_empty() && !name.contains('.');
        let owner = self.classes.last().filter(|_| is_member).map_or(&self.module, |(_, class)| class).clone();
        let whole = if owner.is_empty() { name.to_owned() } else { format!("{owner}.{name}") };
        // A dotted name that autodoc imports starts at a package, unless it starts at a class.
        let is_whole =
            kind == "module" || is_needed && name.contains('.') && name.starts_with(|c: char| !c.is_uppercase());
        object(builder, name, if is_whole || !is_needed { "" } else { &owner }, is_needed);
        match kind {
            "module" => self.module = name.to_owned(),
            "class" | "exception" => {
                self.classes.push((directive.indentation, if is_whole { name.to_owned() } else { whole.clone() }));
            }
            _ => {}
        }
        whole
    }

    /// Adds one line of a `toctree` or an `autosummary`.
    pub fn entry(&self, builder: &mut Builder, contents: &Contents, line: &str) {
        let (target, _) = titled(line.trim());
        if target.is_empty() || target.starts_with([':', '#', '%']) || target.starts_with(".. ") || target == "---" {
            return;
        }
        builder.aside(target);
        match contents {
            Contents::Objects => {
                let name = target.trim_start_matches('~');
                object(builder, name, if name.contains('.') { "" } else { &self.module }, true);
            }
            _ if target.contains("://") => builder.target(Pointer::Url, target),
            // MyST may give the options as YAML.
            _ if target.contains(": ") || target.ends_with(':') => {}
            _ => builder.target(Pointer::Source, target),
        }
    }
}
