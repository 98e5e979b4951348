//! What a bare name means where it is written.

use std::sync::Arc;

use super::{Api, Body, Lookup, Origin, Value};
use crate::index::classify::Area;
use crate::index::{Declared, Index, Use};
use crate::languages::{Declaration, Ecosystem, Expr, Kind};
use crate::text::path::parent;

impl Index {
    /// The project's own types and free functions of this name.
    fn items(&self, name: &str) -> Arc<Vec<Declared>> {
        self.answers.items.get(name.to_owned(), || {
            let is_it = |it: &Declared| it.name == name && matches!(it.kind, Kind::Type | Kind::Function);
            let find = |is_likely: fn(&Use) -> bool| -> Vec<_> {
                let is_wanted = |found: &Use| found.is_exact && found.seen.area.is_own() && is_likely(found);
                self.declarations(name, is_wanted).filter(is_it).collect()
            };
            // Most files that hold a type's name only use it.
            let found = find(|found| found.seen.after_keyword);
            if found.is_empty() && name.starts_with(char::is_uppercase) {
                find(|found| found.is_in_code())
            } else {
                found
            }
        })
    }

    /// The project's own types of this name.
    pub fn types(&self, name: &str) -> impl Iterator<Item = Declared> + use<> {
        Vec::clone(&self.items(name)).into_iter().filter(|found| found.kind == Kind::Type)
    }
}

impl Api<'_> {
    pub(super) fn name(&self, name: &str, origin: Origin) -> Value {
        match origin {
            Origin::Doc(ecosystem) => self.unimported(name, ecosystem),
            Origin::Source(from) => self.in_source(name, from),
        }
    }

    /// An example may leave its imports out. The name is then that of one of the project's packages, types or functions.
    fn unimported(&self, name: &str, ecosystem: Option<Ecosystem>) -> Value {
        if let Some(module) = self.package_called(name, ecosystem) {
            return Value::Module(module);
        }
        let mut items = Vec::clone(&self.index.items(name));
        let is_of_language = |it: &Declared| ecosystem.is_none_or(|ecosystem| it.ecosystem() == ecosystem);
        items.retain(|it| is_of_language(it) && (it.kind == Kind::Type || it.owner.is_none()));
        // A type in lower case is private to Go's package, and its name is as likely a variable's.
        items.retain(|it| it.kind != Kind::Type || !it.is_private || !name.starts_with(char::is_lowercase));
        let rank = |it: &Declared| (Area::of(&it.path), it.is_private, it.kind != Kind::Type);
        let best = items.iter().map(rank).min();
        items.retain(|it| Some(rank(it)) == best);
        let by_file = items.chunk_by(|one, other| one.path == other.path && one.parent == other.parent);
        Value::any_of(by_file.filter_map(|same| self.found(same.to_vec(), None)).map(|found| found.value))
    }

    fn in_source(&self, name: &str, from: &Declared) -> Value {
        if from
            .facts
            .named(name)
            .iter()
            .any(|it| it.kind == Kind::TypeParameter && it.name == name && it.span.contains(&from.at))
        {
            return Value::Unknown;
        }
        let ecosystem = from.ecosystem();
        let is_visible = |it: &Declaration| {
            let is_name = it.kind.is_item() && it.kind != Kind::Method || it.kind == Kind::Import;
            // An export by name, or an entry of `__all__`, is not where the name comes from.
            let is_export = it.kind == Kind::Import && matches!(it.value, Expr::Name(_) | Expr::Unknown);
            is_name && !is_export && it.at != from.at || it.kind == Kind::Type
        };
        for body in scopes_around(from) {
            if let Some(found) = self.found(body.named(name, is_visible), None) {
                return found.value;
            }
        }
        let is_beside = |it: &Declared| match ecosystem {
            Ecosystem::Go => parent(&it.path) == parent(&from.path),
            Ecosystem::Java => it.parent.is_none() && packages(it).next() == packages(from).next(),
            _ => it.ecosystem() == ecosystem,
        };
        let may_be_beside = !matches!(ecosystem, Ecosystem::Python | Ecosystem::JavaScript | Ecosystem::Rust);
        let beside: Vec<_> =
            if may_be_beside { self.index.types(name).filter(is_beside).collect() } else { Vec::new() };
        if !beside.is_empty() {
            return Value::any_of(beside.into_iter().map(Value::Type));
        }
        let taken_in = scopes_around(from).flat_map(|body| body.all(|it| it.kind == Kind::Wildcard));
        let mut offers = taken_in.map(|it| self.member(&self.evaluate(&it.value, Origin::Source(&it)), name));
        offers.find(|offer| matches!(offer, Lookup::Found(_))).map_or(Value::Foreign, Lookup::value)
    }
}

/// The packages or namespaces that the file of `declared` says it is in.
pub fn packages(declared: &Declared) -> impl Iterator<Item = &str> {
    declared.facts.of_kind(Kind::Package).map(|package| package.name.as_str())
}

/// The types and namespaces whose names `from` sees, from the innermost to its file.
fn scopes_around(from: &Declared) -> impl Iterator<Item = Body> {
    let sees_members =
        !matches!(from.ecosystem(), Ecosystem::Python | Ecosystem::JavaScript | Ecosystem::Go | Ecosystem::Rust);
    let is_around = |it: &&Declaration| {
        (it.kind == Kind::Module || it.kind == Kind::Type && sees_members) && it.span.contains(&from.at)
    };
    let mut around: Vec<_> = from.facts.all().iter().filter(is_around).map(|it| Some(it.at)).collect();
    around.sort_unstable_by(|one, other| other.cmp(one));
    around.into_iter().chain([None]).map(|parent| Body { parent, ..Body::around(from) })
}
