//! The project's API: what a module exports, what members a type has and what a function takes. An expression is followed
//! through declarations alone, and nothing is run.

mod answers;
mod calls;
mod entry_points;
mod members;
mod modules;
mod names;
mod public;
mod types;

use std::cell::Cell;
use std::sync::Arc;

pub(super) use self::answers::Answers;
pub use self::entry_points::is_build_config;
pub use self::modules::Module;
use super::{Declared, Facts, Index};
use crate::languages::{Declaration, Ecosystem, Expr, Kind};
use crate::text::word::Key;

/// How deep one question may lead, and how many steps it may take. Types may be defined by each other.
const MAX_DEPTH: usize = 128;
const MAX_STEPS: usize = 20_000;

/// What an expression stands for.
#[derive(Clone)]
pub enum Value {
    Unknown,
    /// It comes from a dependency, or from the language.
    Foreign,
    /// A number, a truth value or a null.
    Scalar,
    /// Any string, or another of the language's own types that has no keys.
    Plain,
    Text(String),
    Module(Module),
    /// A type itself, rather than a value of it.
    Type(Declared),
    /// Unless it `is_exact`, it may as well be of a type that inherits from this one.
    Instance {
        of: Declared,
        is_exact: bool,
    },
    /// A value whose type has no name.
    Object {
        body: Body,
        is_closed: bool,
    },
    /// With each of its overloads, and what it is a method of.
    Function {
        overloads: Vec<Declared>,
        receiver: Option<Box<Value>>,
    },
    /// A function of which only the result is known.
    Returning(Box<Value>),
    /// A promise, a result or an option.
    Wrapped(Box<Value>),
    ListOf(Box<Value>),
    MapOf(Box<Value>),
    AnyOf(Vec<Value>),
    AllOf(Vec<Value>),
}

/// The declarations of one file that have one parent.
#[derive(Clone)]
pub struct Body {
    pub path: String,
    pub facts: Arc<Facts>,
    pub parent: Option<usize>,
}

/// Why not all that a scope has can be listed, from the least doubt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Open {
    /// All that is written out is known, but the language lets other files add more.
    Unlisted,
    /// It takes any name, or makes names while it runs.
    Dynamic,
    ForeignBase,
    Unread,
}

/// What a scope has under one name.
#[derive(Clone)]
pub enum Lookup {
    Found(Found),
    /// It is not there, as far as the scope is closed.
    Absent(Option<Open>),
    /// The scope itself is not known.
    Unknown,
}

#[derive(Clone)]
pub struct Found {
    /// `None` for a module that is a file or a folder, and for a member that is only likely to be there.
    pub declared: Option<Declared>,
    pub value: Value,
}

/// One question about the API.
pub struct Api<'a> {
    index: &'a Index,
    depth: Cell<usize>,
    steps: Cell<usize>,
}

/// Where an expression is written.
#[derive(Clone, Copy)]
pub enum Origin<'a> {
    /// In an example of this language, if that is known.
    Doc(Option<Ecosystem>),
    Source(&'a Declared),
}

impl Index {
    pub fn api(&self) -> Api<'_> {
        Api { index: self, depth: Cell::new(0), steps: Cell::new(0) }
    }

    /// Whether the product imports this name from one of its dependencies.
    pub fn borrows(&self, name: &str) -> bool {
        let is_foreign = |import: &Declared| match (import.ecosystem(), import.value.root()) {
            // Their own libraries have many names that a project uses again.
            (Ecosystem::Java | Ecosystem::DotNet, Expr::Module(module)) => {
                !self.is_own_module(module, Some(import.ecosystem()))
            }
            _ => import.owner.as_ref().is_some_and(|it| self.project().depends_on(it) && !self.is_own_module(it, None)),
        };
        let is_wanted = |found: &super::Use| found.is_exact && found.seen.area == super::classify::Area::Product;
        *self.answers.borrowed.get(name.to_owned(), || {
            self.declarations(name, is_wanted).any(|it| it.kind == Kind::Import && is_foreign(&it))
        })
    }
}

impl Api<'_> {
    pub fn evaluate(&self, expr: &Expr, origin: Origin) -> Value {
        self.step(|| match expr {
            Expr::Name(name) => self.name(name, origin),
            Expr::Module(name) => self.import(name, origin),
            Expr::Member(of, name) => match self.evaluate(of, origin) {
                Value::Foreign => Value::Foreign,
                of => self.member(&of, name).value(),
            },
            Expr::Call(callee) => self.result(&self.evaluate(callee, origin)),
            Expr::Unwrapped(inner) => self.evaluate(inner, origin).unwrapped(),
            Expr::Instance(written) => self.instance(written, origin),
            Expr::Generic(inner, _) => self.evaluate(inner, origin),
            Expr::AnyOf(options) if matches!(origin, Origin::Doc(_)) => {
                Value::any_of(options.iter().map(|it| self.evaluate(it, origin)))
            }
            Expr::Table(at) => origin.object(*at, false),
            _ => Value::Unknown,
        })
        .unwrap_or(Value::Unknown)
    }

    /// Does `work` unless the question has gone too far.
    fn step<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let (depth, steps) = (self.depth.get(), self.steps.get());
        (depth < MAX_DEPTH && steps < MAX_STEPS).then(|| {
            self.depth.set(depth + 1);
            self.steps.set(steps + 1);
            let done = work();
            self.depth.set(depth);
            done
        })
    }

    /// What the declarations of one name in one scope stand for.
    fn found(&self, mut declared: Vec<Declared>, receiver: Option<&Value>) -> Option<Found> {
        // An export may stand beside what it exports, and TypeScript lets a type and a value share a name.
        declared.sort_by_key(|it| (matches!(it.kind, Kind::Import | Kind::Alias), it.kind == Kind::Module, it.at));
        let first = declared.first()?.clone();
        let is_function = |it: &Declared| matches!(it.kind, Kind::Function | Kind::Method);
        if declared.iter().any(is_function) {
            declared.retain(is_function);
            let value = Value::Function { overloads: declared.clone(), receiver: receiver.cloned().map(Box::new) };
            return Some(Found { declared: declared.into_iter().next(), value });
        }
        declared.retain(|it| {
            matches!(it.kind, Kind::Import | Kind::Alias) == matches!(first.kind, Kind::Import | Kind::Alias)
        });
        declared.retain(|it| it.kind != Kind::Import || it.value != Expr::Unknown || it.at == first.at);
        // A field that several methods assign has the type that one of them declares.
        if first.kind == Kind::Field && declared.iter().any(|it| it.written_type != Expr::Unknown) {
            declared.retain(|it| it.written_type != Expr::Unknown);
        }
        declared.dedup_by(|one, other| one.kind == Kind::Type && other.kind == Kind::Type && one.path == other.path);
        let value = Value::any_of(declared.iter().map(|it| self.value_of(it)));
        let original = value.declaration().filter(|it| first.kind == Kind::Import && it.name == first.name).cloned();
        Some(Found { declared: original.or_else(|| self.original(first)), value })
    }

    /// The declaration that an import leads to, where that is the project's and has the same name.
    fn original(&self, declared: Declared) -> Option<Declared> {
        let (Kind::Import, Expr::Member(of, name)) = (declared.kind, &declared.value) else { return Some(declared) };
        let original = self.step(|| self.member(&self.evaluate(of, Origin::Source(&declared)), name));
        match original {
            Some(Lookup::Found(Found { declared: Some(original), .. })) if original.name == declared.name => {
                Some(original)
            }
            _ => Some(declared),
        }
    }

    fn value_of(&self, declared: &Declared) -> Value {
        let origin = Origin::Source(declared);
        match declared.kind {
            Kind::Type => Value::Type(declared.clone()),
            Kind::Module => self.inner_module(declared).map_or(Value::Unknown, Value::Module),
            // Rust's variant with fields is built as a struct is.
            Kind::Variant if declared.ecosystem() == Ecosystem::Rust => Value::Type(declared.clone()),
            Kind::Variant => Value::Unknown,
            _ if declared.written_type != Expr::Unknown && declared.written_type.last_name() != "TypeAlias" => {
                self.instance(&declared.written_type, origin)
            }
            // Python's `x = Descriptor()` in a class says nothing of `x` on an object.
            Kind::Field if declared.ecosystem() == Ecosystem::Python => Value::Unknown,
            _ => self.evaluate(&declared.value, origin),
        }
    }
}

impl Value {
    fn any_of(values: impl IntoIterator<Item = Self>) -> Self {
        let mut all: Vec<_> = values.into_iter().flat_map(Self::into_options).collect();
        if all.len() > 1 { Self::AnyOf(all) } else { all.pop().unwrap_or(Self::Unknown) }
    }

    fn into_options(self) -> Vec<Self> {
        if let Self::AnyOf(options) = self { options } else { vec![self] }
    }

    /// Each thing that it may be.
    pub fn options(&self) -> &[Self] {
        if let Self::AnyOf(options) = self { options } else { std::slice::from_ref(self) }
    }

    pub fn unwrapped(self) -> Self {
        let unwrap = |one| if let Self::Wrapped(inner) = one { inner.unwrapped() } else { one };
        Self::any_of(self.into_options().into_iter().map(unwrap))
    }

    /// That of its type, or of the function that it is.
    pub fn declaration(&self) -> Option<&Declared> {
        match self {
            Self::Type(declared) | Self::Instance { of: declared, .. } => Some(declared),
            Self::Function { overloads, .. } => overloads.first(),
            Self::AnyOf(all) | Self::AllOf(all) => all.iter().find_map(Self::declaration),
            _ => None,
        }
    }

    /// What a message calls it.
    pub fn name(&self) -> Option<&str> {
        if let Self::Module(module) = self { Some(&module.name) } else { self.declaration().map(|it| it.name.as_str()) }
    }
}

impl Lookup {
    pub fn value(self) -> Value {
        if let Self::Found(found) = self { found.value } else { Value::Unknown }
    }

    /// What several scopes have between them. One that is not known leaves them open.
    fn merged(all: impl IntoIterator<Item = Self>) -> Self {
        let (mut found, mut open, mut has_unknown) = (Vec::new(), None, false);
        for one in all {
            match one {
                Self::Found(one) => found.push(one),
                Self::Absent(why) => open = open.max(Some(why)),
                Self::Unknown => has_unknown = true,
            }
        }
        let declared = found.first().map(|first| first.declared.clone());
        let values = found.into_iter().map(|one| one.value).chain(has_unknown.then_some(Value::Unknown));
        match (declared, open) {
            (Some(declared), _) => Self::Found(Found { declared, value: Value::any_of(values) }),
            (None, Some(open)) => Self::Absent(open.max(has_unknown.then_some(Open::ForeignBase))),
            (None, None) => Self::Unknown,
        }
    }
}

impl Body {
    /// What is declared inside `owner`.
    fn of(owner: &Declared) -> Self {
        Self { parent: Some(owner.at), ..Self::around(owner) }
    }

    /// The scope that `declared` is in.
    fn around(declared: &Declared) -> Self {
        Self { path: declared.path.clone(), facts: Arc::clone(&declared.facts), parent: declared.parent }
    }

    fn select(
        &self,
        positions: impl Iterator<Item = usize>,
        is_wanted: impl Fn(&Declaration) -> bool,
    ) -> Vec<Declared> {
        let is_here = |&at: &usize| self.facts.all()[at].parent == self.parent && is_wanted(&self.facts.all()[at]);
        let mut found: Vec<_> =
            positions.filter(is_here).map(|at| Declared::new(&self.path, &self.facts, at)).collect();
        found.sort_by_key(|it| it.at);
        found
    }

    /// In the order of the source.
    pub fn all(&self, is_wanted: impl Fn(&Declaration) -> bool) -> Vec<Declared> {
        self.select(0..self.facts.all().len(), is_wanted)
    }

    fn named(&self, name: &str, is_wanted: impl Fn(&Declaration) -> bool) -> Vec<Declared> {
        self.select(self.facts.positions(Key::of(name)), |it| it.name == name && is_wanted(it))
    }
}

impl Origin<'_> {
    fn ecosystem(self) -> Option<Ecosystem> {
        match self {
            Self::Doc(ecosystem) => ecosystem,
            Self::Source(declared) => Some(declared.ecosystem()),
        }
    }

    fn object(self, at: usize, is_closed: bool) -> Value {
        let Self::Source(declared) = self else { return Value::Unknown };
        Value::Object { body: Body { parent: Some(at), ..Body::around(declared) }, is_closed }
    }
}
