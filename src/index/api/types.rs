//! What a value of a written type is.

use super::{Api, Origin, Value};
use crate::index::Declared;
use crate::languages::{Ecosystem, Expr, Kind, Mark};
use crate::text::word::is_listed;

/// The languages' own types that hold no keys.
const SCALARS: &str = "None null undefined void never int float bool boolean number bigint";
const PLAIN: &str = "str string String bytes symbol RegExp Function Callable Date";

impl Api<'_> {
    pub fn instance(&self, written: &Expr, origin: Origin) -> Value {
        let of = |written: &Expr| self.instance(written, origin);
        let is_python = origin.ecosystem() == Some(Ecosystem::Python);
        let instance = self.step(|| match written {
            Expr::Scalar(_) => Value::Scalar,
            Expr::Name(name) if is_listed(name, SCALARS) => Value::Scalar,
            Expr::Name(name) if is_listed(name, PLAIN) => Value::Plain,
            // In Python, a string is a type that is not yet defined.
            Expr::Text(text) if is_python => {
                let options = text.split('|').map(|option| option.split('[').next().unwrap_or_default().trim());
                Value::any_of(options.map(|option| of(&Expr::chain(option.split('.')))))
            }
            Expr::Text(text) => Value::Text(text.clone()),
            Expr::AnyOf(options) => Value::any_of(options.iter().map(of)),
            Expr::AllOf(parts) => Value::AllOf(parts.iter().map(of).collect()),
            Expr::ListOf(item) => Value::ListOf(Box::new(of(item))),
            Expr::MapOf(item) => Value::MapOf(Box::new(of(item))),
            Expr::Returning(result) => Value::Returning(Box::new(of(result))),
            Expr::Object(at) => origin.object(*at, true),
            Expr::TypeOf(value) => self.evaluate(value, origin),
            Expr::Generic(generic, arguments) => {
                self.built_in(generic.last_name(), arguments, origin).unwrap_or_else(|| of(generic))
            }
            Expr::Name(_) | Expr::Member(..) => self.named_instance(written, origin),
            _ => Value::Unknown,
        });
        instance.unwrap_or(Value::Unknown)
    }

    /// The generic types of the languages' own libraries that only hold or qualify another.
    fn built_in(&self, name: &str, arguments: &[Expr], origin: Origin) -> Option<Value> {
        let all = || arguments.iter().map(|argument| self.instance(argument, origin));
        let is_python = origin.ecosystem() == Some(Ecosystem::Python);
        let literal = |argument: &Expr| match argument {
            Expr::Text(text) => Value::Text(text.clone()),
            other => self.instance(other, origin),
        };
        Some(match name {
            "Literal" if is_python => Value::any_of(arguments.iter().map(literal)),
            "Union" | "Optional" if is_python => Value::any_of(all()),
            "Annotated" | "Final" | "ClassVar" | "NotRequired" | "ReadOnly" | "Unpack" if is_python => all().next()?,
            // To leave keys out never adds one.
            "Partial" | "Required" | "Readonly" | "NonNullable" | "Omit" | "Pick" => all().next()?,
            "Awaited" => all().next()?.unwrapped(),
            "ReturnType" => self.result(&all().next()?),
            "Promise" | "Awaitable" => Value::Wrapped(Box::new(all().next()?)),
            "Task" | "ValueTask" if origin.ecosystem() == Some(Ecosystem::DotNet) => {
                Value::Wrapped(Box::new(all().next()?))
            }
            "Result" | "Option" | "Box" | "Arc" | "Rc" if origin.ecosystem() == Some(Ecosystem::Rust) => {
                Value::Wrapped(Box::new(all().next()?))
            }
            "Array" | "ReadonlyArray" | "list" | "List" | "Sequence" | "Vec" => Value::ListOf(Box::new(all().next()?)),
            "Record" | "dict" | "Dict" | "Mapping" | "HashMap" | "BTreeMap" | "IndexMap" => {
                Value::MapOf(Box::new(all().nth(1)?))
            }
            _ => return None,
        })
    }

    pub fn instance_of(&self, of: Declared) -> Value {
        if is_alias(&of) {
            self.instance(&of.value, Origin::Source(&of))
        } else {
            Value::Instance { of, is_exact: false }
        }
    }

    fn named_instance(&self, written: &Expr, origin: Origin) -> Value {
        if let Origin::Source(from) = origin
            && let Some(alias) = self.python_alias(written, from)
        {
            return self.instance(&alias.value, Origin::Source(&alias));
        }
        let instance = |named: &Value| match named {
            Value::Type(of) => self.instance_of(of.clone()),
            _ => Value::Unknown,
        };
        let named = self.evaluate(written, origin);
        if let (Value::Foreign, Origin::Source(from)) = (&named, origin) {
            return self.augmented(written, from);
        }
        // Of a type and a value that share a name, this is the type.
        let is_type = |option: &&Value| matches!(option, Value::Type(_));
        let has_type =
            origin.ecosystem() == Some(Ecosystem::JavaScript) && named.options().iter().any(|it| is_type(&it));
        Value::any_of(named.options().iter().filter(|option| !has_type || is_type(option)).map(instance))
    }

    /// A dependency's interface, with what the project adds to it by `declare module`.
    fn augmented(&self, written: &Expr, from: &Declared) -> Value {
        let imports = from.facts.named(written.last_name()).iter().filter(|it| it.kind == Kind::Import);
        let import = imports.map(|import| &import.value).next().filter(|_| from.ecosystem() == Ecosystem::JavaScript);
        let Some(Expr::Member(module, name)) = import else { return Value::Unknown };
        let is_added =
            |it: &Declared| it.owner.as_ref().is_some_and(|owner| module.words().any(|it| it.ends_with(owner)));
        let added = self.index.types(name).find(is_added);
        added.map_or(Value::Unknown, |of| Value::AllOf(vec![Value::Instance { of, is_exact: false }, Value::Unknown]))
    }

    /// Python's `Mode = Literal["a", "b"]` is a variable by its looks.
    fn python_alias(&self, written: &Expr, from: &Declared) -> Option<Declared> {
        let Expr::Name(name) = written else { return None };
        let body = super::Body { parent: None, ..super::Body::around(from) };
        let candidates = body.named(name, |it| matches!(it.kind, Kind::Variable | Kind::Import));
        let declared =
            self.original(candidates.into_iter().next().filter(|_| from.ecosystem() == Ecosystem::Python)?)?;
        (declared.kind == Kind::Variable && matches!(declared.value, Expr::Generic(..) | Expr::AnyOf(_)))
            .then_some(declared)
    }
}

/// Whether a type is only another name for one.
pub fn is_alias(declared: &Declared) -> bool {
    declared.kind == Kind::Type && declared.is(Mark::Alias)
}
