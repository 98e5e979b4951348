//! What a call takes and gives, and which keys a value may have.

use super::members::Lineage;
use super::types::is_alias;
use super::{Api, Body, Found, Lookup, Open, Origin, Value};
use crate::index::Declared;
use crate::languages::example::Step;
use crate::languages::{Declaration, Ecosystem, Expr, Kind, Mark};
use crate::text::path::extension;
use crate::text::word::is_listed;

/// Decorators that leave a function's parameters as they are.
const PLAIN_DECORATORS: &str = "overload classmethod staticmethod abstractmethod override final deprecated cache lru_cache \
    contextmanager asynccontextmanager no_type_check";

/// One way to call something.
pub struct Signature {
    pub parameters: Vec<Declared>,
    pub open: Option<Open>,
    /// Whether its parameters are the fields of a class.
    is_of_fields: bool,
    /// False where a parameter with no default may be left out all the same.
    is_total: bool,
}

impl Signature {
    /// The first required parameter that a call leaves out.
    pub fn unfilled(&self, positional: usize, keywords: &[String]) -> Option<&Declared> {
        let is_given = |it: &Declared| {
            usize::from(it.position) < positional && !it.is(Mark::KeywordOnly) || keywords.contains(&it.name)
        };
        // Plain JavaScript lets any argument be left out.
        let is_checked = |it: &Declared| !extension(&it.path).contains("js") && it.ecosystem() != Ecosystem::Other;
        let fields = || self.parameters.iter().filter(|it| it.written_type != Expr::Unknown);
        match self.is_of_fields {
            _ if self.open > Some(Open::Dynamic) || !self.is_total => None,
            // Which field an argument by position goes to depends on the order of the bases.
            true => {
                fields().filter(|_| positional == 0).find(|it| is_required_field(it) && !keywords.contains(&it.name))
            }
            false => self.parameters.iter().find(|it| it.is_required() && is_checked(it) && !is_given(it)),
        }
    }
}

fn is_required_field(field: &Declared) -> bool {
    field.is_required()
        && !field.name.starts_with('_')
        && !field.written_type.words().any(|word| matches!(word, "ClassVar" | "NotRequired" | "Annotated"))
}

impl Api<'_> {
    pub(super) fn result(&self, callee: &Value) -> Value {
        match callee {
            Value::Type(alias) if is_alias(alias) => Value::Unknown,
            Value::Type(of) if of.kind == Kind::Variant => Value::Unknown,
            Value::Type(of) => {
                Value::Instance { of: of.clone(), is_exact: Body::of(of).named("__new__", |_| true).is_empty() }
            }
            Value::Function { overloads, receiver } => {
                // Overloads mostly agree, and each copy would multiply along a chain of calls.
                let mut distinct: Vec<&Declared> = Vec::new();
                for overload in overloads {
                    if !distinct
                        .iter()
                        .any(|known| known.written_type == overload.written_type && known.path == overload.path)
                    {
                        distinct.push(overload);
                    }
                }
                Value::any_of(distinct.into_iter().map(|function| self.result_of(function, receiver.as_deref())))
            }
            Value::Returning(result) => Value::clone(result),
            Value::AnyOf(options) => {
                let mut results: Vec<_> = options.iter().flat_map(|it| self.result(it).into_options()).collect();
                results.dedup_by(|one, other| {
                    one.declaration().zip(other.declaration()).is_some_and(|(a, b)| a.is_same(b))
                });
                Value::any_of(results)
            }
            _ => Value::Unknown,
        }
    }

    fn result_of(&self, function: &Declared, receiver: Option<&Value>) -> Value {
        let own = || match receiver {
            Some(Value::Type(of)) => Value::Instance { of: of.clone(), is_exact: false },
            receiver => receiver.cloned().unwrap_or(Value::Unknown),
        };
        let is_own = |written: &Expr| {
            // A context manager that says it gives its own class gives itself, whichever subclass that is.
            let enters = function.name.ends_with("enter__") && function.owner.as_deref() == Some(written.last_name());
            matches!(written, Expr::Name(_) | Expr::Member(..))
                && (enters || matches!(written.last_name(), "Self" | "this"))
        };
        match &function.written_type {
            _ if !self.keeps_signature(function)
                || function.attributes.iter().any(|it| it.ends_with("contextmanager")) =>
            {
                Value::Unknown
            }
            written if is_own(written) => own(),
            Expr::Generic(_, arguments) if arguments.first().is_some_and(is_own) => Value::Wrapped(Box::new(own())),
            written => self.instance(written, Origin::Source(function)),
        }
    }

    /// Whether every decorator of a function gives back one that is called in the same way.
    fn keeps_signature(&self, function: &Declared) -> bool {
        let keeps = |decorator: &String| {
            let path = decorator.split('(').next().unwrap_or_default();
            let is_plain = is_listed(path.rsplit('.').next().unwrap_or_default(), PLAIN_DECORATORS);
            let own = || self.evaluate(&Expr::chain(path.split('.')), Origin::Source(function));
            is_plain || own().declaration().is_some_and(|own| returns_what_it_takes(own, decorator.contains('(')))
        };
        function.ecosystem() != Ecosystem::Python || function.attributes.iter().all(keeps)
    }

    /// `None` where the callee, or one thing that it may be, is not known.
    pub fn signatures(&self, callee: &Value) -> Option<Vec<Signature>> {
        match callee {
            Value::Function { overloads, .. } => Some(overloads.iter().map(|it| self.signature(it)).collect()),
            Value::Type(declared) if !is_alias(declared) => self.constructors(&self.lineage(callee), declared),
            Value::AnyOf(options) => {
                let callable = options.iter().filter(|option| !matches!(option, Value::Scalar));
                callable
                    .map(|option| self.signatures(option))
                    .collect::<Option<Vec<_>>>()
                    .map(|all| all.into_iter().flatten().collect())
            }
            _ => None,
        }
    }

    fn signature(&self, function: &Declared) -> Signature {
        let parameters = Body::of(function).all(|it| it.kind == Kind::Parameter);
        Signature {
            parameters,
            open: (!self.keeps_signature(function)).then_some(Open::Unread),
            is_of_fields: false,
            is_total: true,
        }
    }

    fn constructors(&self, lineage: &Lineage, declared: &Declared) -> Option<Vec<Signature>> {
        let is_python = declared.ecosystem() == Ecosystem::Python;
        let constructors = |owner: &Declared| {
            let is_constructor = |name: &str| matches!(name, "__init__" | "__new__" | "constructor");
            Body::of(owner)
                .all(|it| it.kind == Kind::Constructor || it.kind == Kind::Method && is_constructor(&it.name))
        };
        // A dataclass gets a constructor of its own, but a model inherits the nearest that is written out.
        let is_plain_model = lineage.model.is_some() && lineage.types.iter().all(|it| constructors(it).is_empty());
        for owner in &lineage.types {
            let own = constructors(owner);
            if !own.is_empty() {
                // A base from outside that comes first would have given the constructor.
                let open = lineage.open.filter(|&open| open > Open::Dynamic && !owner.is_same(declared));
                let signature = |it: &Declared| {
                    let own = self.signature(it);
                    Signature { open: own.open.max(open), ..own }
                };
                return Some(own.iter().map(signature).collect());
            }
            let is_of_fields = is_plain_model || owner.attributes.iter().any(|it| it.contains("dataclass"));
            if is_python && (is_of_fields || !owner.attributes.is_empty()) {
                let is_plain = is_of_fields && lineage.model.as_deref() != Some("BaseSettings");
                let is_aliased = lineage.types.iter().any(|it| it.is(Mark::OtherKeys)) && lineage.model.is_some();
                let open = lineage.open.max((!is_plain || is_aliased).then_some(Open::Unread));
                // A property is a field with a decorator.
                let is_field = |it: &Declaration| it.kind == Kind::Field && it.attributes.is_empty();
                let parameters = lineage.bodies.iter().flat_map(|body| body.all(is_field)).collect();
                let is_total = lineage.model.as_deref() != Some("TypedDict");
                return Some(vec![Signature { parameters, open, is_of_fields: true, is_total }]);
            }
            if !is_python && declared.ecosystem() != Ecosystem::JavaScript {
                break;
            }
        }
        None
    }

    /// What may be given at one step from a callee, or from a value that is being built.
    pub fn slot(&self, of: &Value, step: &Step) -> Lookup {
        match step {
            Step::Position(_) | Step::Keyword(_) => match self.signatures(of) {
                Some(signatures) => Lookup::merged(signatures.iter().filter_map(|it| self.parameter(it, step))),
                None => Lookup::Unknown,
            },
            Step::Key(name) => self.key(of, name),
            Step::Item => {
                let options = of.clone().unwrapped().into_options().into_iter();
                let items = options.filter_map(|option| match option {
                    Value::ListOf(item) => Some(*item),
                    Value::Unknown | Value::Foreign => Some(Value::Unknown),
                    _ => None,
                });
                Lookup::Found(Found { declared: None, value: Value::any_of(items) })
            }
        }
    }

    /// `None` for an overload that takes too few arguments to be the one that is meant.
    fn parameter(&self, signature: &Signature, step: &Step) -> Option<Lookup> {
        let is_it = |it: &&Declared| match step {
            Step::Position(position) => {
                !signature.is_of_fields && usize::from(it.position) == *position && !it.is(Mark::KeywordOnly)
            }
            _ => Some(it.name.as_str()) == step.name(),
        };
        let is_rest = |it: &&Declared| it.is(Mark::Rest) || it.is(Mark::AnyKeyword);
        let written = |it: &Declared| self.instance(&it.written_type, Origin::Source(it));
        if let Some(found) = signature.parameters.iter().filter(|it| !is_rest(it)).find(is_it) {
            let value = if signature.open > Some(Open::Dynamic) && !signature.is_of_fields {
                Value::Unknown
            } else {
                written(found)
            };
            return Some(Lookup::Found(Found { declared: Some(found.clone()), value }));
        }
        let Step::Keyword(name) = step else {
            return (signature.is_of_fields || signature.parameters.iter().any(|it| is_rest(&it)))
                .then_some(Lookup::Unknown);
        };
        Some(match signature.parameters.iter().find(|it| it.is(Mark::AnyKeyword)) {
            Some(rest) if rest.written_type.last_name() == "Unpack" => match self.key(&written(rest), name) {
                Lookup::Unknown => Lookup::Absent(Some(Open::Dynamic)),
                lookup => lookup,
            },
            Some(_) => Lookup::Absent(Some(Open::Dynamic)),
            None => Lookup::Absent(signature.open.filter(|&open| !signature.is_of_fields || open > Open::Dynamic)),
        })
    }

    /// A key of an object literal, a dictionary or a struct's literal.
    fn key(&self, of: &Value, name: &str) -> Lookup {
        match of {
            Value::AnyOf(all) | Value::AllOf(all) => {
                let has_keys = |one: &&Value| {
                    !matches!(
                        one,
                        Value::Scalar | Value::Plain | Value::Text(_) | Value::ListOf(_) | Value::Returning(_)
                    )
                };
                // Beside a type that lists its keys, a map only says that there may be others.
                let is_mixed = matches!(of, Value::AllOf(_));
                let key = |one: &Value| {
                    if is_mixed && matches!(one, Value::MapOf(_)) {
                        Lookup::Absent(Some(Open::Dynamic))
                    } else {
                        self.key(one, name)
                    }
                };
                Lookup::merged(all.iter().filter(has_keys).map(key))
            }
            Value::Wrapped(inner) => self.key(inner, name),
            Value::MapOf(item) => Lookup::Found(Found { declared: None, value: Value::clone(item) }),
            Value::Instance { of: declared, .. } if declared.ecosystem() == Ecosystem::Python => {
                let model = self.lineage(of).model;
                match self.slot(&Value::Type(declared.clone()), &Step::Keyword(name.to_owned())) {
                    _ if model.is_none() => Lookup::Unknown,
                    // A dictionary may as well be of a type that adds keys.
                    Lookup::Absent(_) if let Some(added) = self.of_subtype(declared, name) => {
                        Lookup::Found(Found { declared: Some(added), value: Value::Unknown })
                    }
                    lookup => lookup,
                }
            }
            Value::Instance { .. } | Value::Object { .. } => self.field(of, name),
            _ => Lookup::Unknown,
        }
    }

    fn field(&self, of: &Value, name: &str) -> Lookup {
        let lineage = self.lineage(of);
        let Some(ecosystem) = lineage.bodies.first().map(|body| Ecosystem::of(&body.path)) else {
            return Lookup::Unknown;
        };
        let is_script = ecosystem == Ecosystem::JavaScript;
        // Go's embedded type is a field of its own name.
        let is_key = |kind: Kind| match kind {
            Kind::Field | Kind::Key => true,
            Kind::Method => is_script,
            kind => kind == Kind::Base && ecosystem == Ecosystem::Go,
        };
        let declared: Vec<_> = lineage.bodies.iter().flat_map(|body| body.named(name, |it| is_key(it.kind))).collect();
        let value = |it: &Declared| match it.kind {
            Kind::Method => Value::Unknown,
            _ => self.instance(if it.kind == Kind::Base { &it.value } else { &it.written_type }, Origin::Source(it)),
        };
        match declared.first() {
            Some(first) => {
                let value = Value::any_of(declared.iter().map(value));
                Lookup::Found(Found { declared: Some(first.clone()), value })
            }
            // A trait or an embedded type adds methods, and never a key of the literal.
            None if matches!(ecosystem, Ecosystem::Rust | Ecosystem::Go) => {
                let is_no_struct = lineage.bodies[0].all(|it| is_key(it.kind)).is_empty();
                Lookup::Absent(is_no_struct.then_some(Open::Dynamic))
            }
            None => Lookup::Absent(lineage.open),
        }
    }

    /// The keywords or keys that `of` takes at such a step, for a suggestion.
    pub fn slots(&self, of: &Value, step: &Step) -> Vec<Declared> {
        match step {
            Step::Keyword(_) => self.signatures(of).into_iter().flatten().flat_map(|it| it.parameters).collect(),
            _ => self.members(&of.clone().unwrapped()),
        }
    }
}

/// Whether a decorator's annotations say that it gives back what it is given: `F -> F`, or `Callable[[F], F]` for one that
/// takes arguments first. `F` may be spelt out as `Callable[P, R]`.
fn returns_what_it_takes(decorator: &Declared, takes_arguments: bool) -> bool {
    let is_type_variable =
        |it: &Expr| matches!(it, Expr::Name(name) if name.trim_start_matches('_').len() <= 2 || name.ends_with('T'));
    let result = &decorator.written_type;
    let first = Body::of(decorator).all(|it| it.kind == Kind::Parameter).into_iter().next();
    match result {
        Expr::Generic(_, arguments) if takes_arguments => match arguments.last() {
            Some(Expr::Generic(inner, parts)) => {
                inner.last_name() == "Callable" && parts.first().is_some_and(is_type_variable)
            }
            last => last.is_some_and(is_type_variable),
        },
        _ => {
            *result != Expr::Unknown
                && !result.words().any(|word| word == "Any")
                && first.is_some_and(|it| it.written_type == *result)
        }
    }
}
