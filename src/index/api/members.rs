//! The members of a type, with those that it inherits, and whether they are all of them.

use super::types::is_alias;
use super::{Api, Body, Found, Lookup, Open, Origin, Value};
use crate::index::classify::Area;
use crate::index::{Declared, Use};
use crate::languages::{Declaration, Ecosystem, Expr, Kind, Mark};
use crate::text::path::{extension, parent};
use crate::text::word::is_listed;

/// Bases from outside that add no member.
const EMPTY_BASES: &str = "object Object Generic Protocol ABC ABCMeta Serializable Cloneable Send Sync Sized";
/// Bases from outside that make a class's fields its keywords.
const MODEL_BASES: &str = "BaseModel BaseSettings TypedDict NamedTuple";
/// Decorators and derived traits that leave the members as they are written, or add only those that every type has.
const PLAIN_ATTRIBUTES: &str = "dataclass define frozen attrs s final runtime_checkable total_ordering deprecated derive \
    Clone Copy Debug Default PartialEq Eq PartialOrd Ord Hash Serialize Deserialize";
/// What the languages, and pydantic, give to every type.
const UNIVERSAL: &str = "toString equals hashCode getClass class this super values valueOf name ordinal compareTo clone \
    copy entries Companion INSTANCE ToString Equals GetHashCode GetType constructor prototype hasOwnProperty length call \
    apply bind default into from try_from try_into to_string to_owned fmt eq ne cmp partial_cmp hash serialize \
    deserialize new mro dict json schema parse_obj construct validate";

/// A type and all that it inherits from.
#[derive(Default)]
pub struct Lineage {
    /// The nearest first.
    pub types: Vec<Declared>,
    pub bodies: Vec<Body>,
    pub open: Option<Open>,
    /// The one of `MODEL_BASES` that it comes from.
    pub model: Option<String>,
}

impl Api<'_> {
    pub fn member(&self, of: &Value, name: &str) -> Lookup {
        match of {
            Value::Module(module) => self.step(|| self.export(module, name)).unwrap_or(Lookup::Unknown),
            Value::Type(alias) if is_alias(alias) => self
                .step(|| self.member(&self.instance(&alias.value, Origin::Source(alias)), name))
                .unwrap_or(Lookup::Unknown),
            Value::Type(_) | Value::Instance { .. } | Value::Object { .. } => self.member_of_type(of, name),
            Value::AnyOf(all) | Value::AllOf(all) => {
                let may_have_it = |one: &&Value| !matches!(one, Value::Scalar);
                Lookup::merged(all.iter().filter(may_have_it).map(|one| self.member(one, name)))
            }
            _ => Lookup::Unknown,
        }
    }

    /// All that a value is known to have, for a suggestion.
    pub fn members(&self, of: &Value) -> Vec<Declared> {
        match of {
            Value::Module(module) => self.exports(module),
            Value::AnyOf(all) | Value::AllOf(all) => all.iter().flat_map(|one| self.members(one)).collect(),
            _ => self.lineage(of).bodies.iter().flat_map(|body| body.all(is_member)).collect(),
        }
    }

    fn member_of_type(&self, of: &Value, name: &str) -> Lookup {
        let mut lineage = self.lineage(of);
        let mut declared: Vec<_> = lineage.bodies.iter().flat_map(|body| body.named(name, is_member)).collect();
        // Where there are no overloads, the nearest hides the others.
        let ecosystem = lineage.bodies.first().map_or(Ecosystem::Other, |body| Ecosystem::of(&body.path));
        if let Some(first) =
            declared.first().cloned().filter(|_| !matches!(ecosystem, Ecosystem::Java | Ecosystem::DotNet))
        {
            declared.retain(|it| it.path == first.path && it.parent == first.parent);
        }
        // Rust lets a method have the name of a field.
        if declared.is_empty() || ecosystem == Ecosystem::Rust {
            declared.extend(self.declared_apart(&lineage, name));
        }
        // Its traits are the costliest to find, and give it no field.
        if let Some(own) =
            lineage.types.first().cloned().filter(|_| declared.is_empty() && ecosystem == Ecosystem::Rust)
        {
            self.traits_of(&own).iter().for_each(|base| self.add_base(&mut lineage, base));
            declared.extend(lineage.bodies.iter().flat_map(|body| body.named(name, is_member)));
        }
        if declared.iter().any(|it| !it.is(Mark::Private)) {
            declared.retain(|it| !it.is(Mark::Private));
        }
        let named = if ecosystem == Ecosystem::Go { usize::MAX } else { 1 };
        match self.found(declared, Some(of)) {
            Some(found) => Lookup::Found(found),
            None if lineage.bodies.is_empty() => Lookup::Unknown,
            // A constructor goes by its type's name, and so does the field of a type that Go embeds.
            None if let Some(own) = lineage.types.iter().take(named).find(|own| own.name == name) => {
                Lookup::Found(Found { declared: Some(own.clone()), value: Value::Unknown })
            }
            None => self.absence(of, &lineage, ecosystem, name),
        }
    }

    fn absence(&self, of: &Value, lineage: &Lineage, ecosystem: Ecosystem, name: &str) -> Lookup {
        let comes_from_model =
            lineage.model.as_ref().is_some_and(|model| name.starts_with("model_") || !model.starts_with("Base"));
        if name.starts_with('_') && ecosystem == Ecosystem::Python || comes_from_model || is_listed(name, UNIVERSAL) {
            return Lookup::Absent(Some(Open::ForeignBase));
        }
        if let Value::Instance { of, is_exact: false } = of
            && matches!(ecosystem, Ecosystem::Python | Ecosystem::JavaScript)
            && let Some(declared) = self.of_subtype(of, name)
        {
            return Lookup::Found(Found { declared: Some(declared), value: Value::Unknown });
        }
        // A macro or a blanket `impl` may give the type that trait.
        if ecosystem == Ecosystem::Rust && self.is_method_of_trait(name) {
            return Lookup::Found(Found { declared: None, value: Value::Unknown });
        }
        let is_instance = matches!(of, Value::Instance { .. });
        let written_in = |ending: &str| lineage.bodies.iter().any(|body| extension(&body.path).ends_with(ending));
        let is_proxied = |body: &Body| {
            let read = || self.index.text(&body.path).is_some_and(|source| source.contains("new Proxy("));
            *self.index.answers.proxies.get(body.path.clone(), read)
        };
        let by_language = match ecosystem {
            // Anyone may write an extension method, and Java sees Kotlin's properties as getters.
            Ecosystem::DotNet if is_instance => Some(Open::Dynamic),
            Ecosystem::Java if written_in("kt") => Some(if is_instance { Open::Dynamic } else { Open::Unlisted }),
            Ecosystem::JavaScript if lineage.bodies.iter().any(is_proxied) => Some(Open::Dynamic),
            Ecosystem::JavaScript if written_in("js") || written_in("jsx") => Some(Open::Unlisted),
            Ecosystem::Rust | Ecosystem::Other => Some(Open::Unlisted),
            _ => None,
        };
        Lookup::Absent(lineage.open.max(by_language))
    }

    /// The members that are declared outside their type: methods of Go and Rust, extensions, and parts of a partial class.
    fn declared_apart(&self, lineage: &Lineage, name: &str) -> Vec<Declared> {
        let Some(first) = lineage.types.first().filter(|it| it.ecosystem() != Ecosystem::Python) else {
            return Vec::new();
        };
        let is_of = |owner: &Declared, path: &str| match owner.ecosystem() {
            Ecosystem::Go => parent(path) == parent(&owner.path),
            Ecosystem::Java => extension(path) == "kt",
            Ecosystem::Rust => self.index.project().root_of(path) == self.index.project().root_of(&owner.path),
            ecosystem => Ecosystem::of(path) == ecosystem,
        };
        let is_wanted = |found: &Use| {
            let is_own = found.seen.area.is_own() || found.seen.area == Area::of(&first.path);
            found.is_exact && is_own && lineage.types.iter().any(|owner| is_of(owner, found.file.path))
        };
        let is_theirs = |it: &Declared| {
            let is_owner = |owner: &Declared| it.owner.as_ref() == Some(&owner.name) && is_of(owner, &it.path);
            // A type of the same name in the member's own file is another one, unless types come in parts.
            let has_own_type = || {
                let namesakes = it.facts.named(it.owner.as_deref().unwrap_or_default()).iter();
                let is_other =
                    |other: &Declaration| !lineage.types.iter().any(|own| own.path == it.path && own.at == other.at);
                namesakes.filter(|other| other.kind == Kind::Type).any(is_other)
            };
            let comes_in_parts = matches!(it.ecosystem(), Ecosystem::DotNet | Ecosystem::Other);
            it.name == name
                && is_member(it)
                && lineage.types.iter().any(is_owner)
                && (comes_in_parts || !has_own_type())
        };
        self.index.declarations(name, is_wanted).filter(is_theirs).collect()
    }

    /// A member of a type that inherits from `base`.
    pub(super) fn of_subtype(&self, base: &Declared, name: &str) -> Option<Declared> {
        let mut declared = self.index.declarations(name, |found| found.is_exact && found.seen.area.is_own());
        declared.find(|it| {
            let is_owner = |owner: &Declaration| owner.kind == Kind::Type && Some(owner.at) == it.parent;
            let Some(owner) = it.owner.as_deref().filter(|_| it.name == name && is_member(it)) else { return false };
            let mut owners = self.index.types(owner).filter(|owner| owner.path == it.path && is_owner(owner));
            owners.any(|owner| self.lineage(&Value::Type(owner)).types.iter().any(|it| it.is_same(base)))
        })
    }

    pub fn lineage(&self, of: &Value) -> Lineage {
        let mut lineage = Lineage::default();
        self.add_to(&mut lineage, of);
        lineage
    }

    fn add_to(&self, lineage: &mut Lineage, value: &Value) {
        let added = self.step(|| match value {
            Value::Type(declared) | Value::Instance { of: declared, .. } => self.add_type(lineage, declared),
            Value::Object { body, is_closed } => {
                lineage.doubt((!is_closed || body.all(|_| true).is_empty()).then_some(Open::Dynamic));
                self.add_body(lineage, body.clone());
            }
            Value::AnyOf(all) | Value::AllOf(all) => all.iter().for_each(|one| self.add_to(lineage, one)),
            _ => lineage.doubt(Some(Open::ForeignBase)),
        });
        lineage.doubt(added.is_none().then_some(Open::Unread));
    }

    fn add_type(&self, lineage: &mut Lineage, declared: &Declared) {
        if lineage.types.iter().any(|known| known.is_same(declared)) {
            return;
        }
        lineage.types.push(declared.clone());
        lineage.doubt((declared.is(Mark::Dynamic) || !has_plain_attributes(declared)).then_some(Open::Dynamic));
        lineage.doubt((!declared.facts.is_complete).then_some(Open::Unread));
        if declared.ecosystem() == Ecosystem::Go {
            // `type A B` has B's fields, and a struct's are under its brace.
            let written = self.instance(&declared.written_type, Origin::Source(declared));
            match written {
                Value::Object { body, .. } => self.add_body(lineage, body),
                Value::Instance { .. } => self.add_to(lineage, &written),
                _ => self.add_body(lineage, Body::of(declared)),
            }
            return;
        }
        let body = Body::of(declared);
        let is_script = declared.ecosystem() == Ecosystem::JavaScript;
        // An empty interface is there for others to add to.
        lineage.doubt((is_script && body.all(|_| true).is_empty()).then_some(Open::Dynamic));
        self.add_body(lineage, body);
        for part in self.parts_of(declared) {
            // What one module adds to, others may too.
            lineage.doubt((is_script && (part.path != declared.path || part.owner.is_some())).then_some(Open::Dynamic));
            self.add_type(lineage, &part);
        }
    }

    fn add_body(&self, lineage: &mut Lineage, body: Body) {
        let others = body.all(|it| matches!(it.kind, Kind::Base | Kind::Wildcard));
        lineage.bodies.push(body);
        others.iter().for_each(|base| self.add_base(lineage, base));
    }

    fn add_base(&self, lineage: &mut Lineage, base: &Declared) {
        let written = if base.value == Expr::Unknown { &Expr::Name(base.name.clone()) } else { &base.value };
        match self.instance(written, Origin::Source(base)) {
            _ if base.kind == Kind::Wildcard => lineage.doubt(Some(Open::Dynamic)),
            Value::Unknown if is_listed(&base.name, EMPTY_BASES) => {}
            Value::Unknown if is_listed(&base.name, MODEL_BASES) => lineage.model = Some(base.name.clone()),
            value => self.add_to(lineage, &value),
        }
    }

    /// The other declarations that make up the same type: an interface that is merged or augmented, or a partial class.
    fn parts_of(&self, declared: &Declared) -> Vec<Declared> {
        let ecosystem = declared.ecosystem();
        if !matches!(ecosystem, Ecosystem::JavaScript | Ecosystem::DotNet) {
            return Vec::new();
        }
        let is_part = |it: &Declared| match ecosystem {
            Ecosystem::DotNet => it.owner == declared.owner,
            _ => it.path == declared.path || it.owner.is_some() || declared.owner.is_some(),
        };
        self.index
            .types(&declared.name)
            .filter(|it| it.ecosystem() == ecosystem && !is_alias(it) && is_part(it))
            .collect()
    }

    /// In Rust, only a trait has methods inside its own braces.
    fn is_method_of_trait(&self, name: &str) -> bool {
        let is_wanted = |found: &Use| found.is_exact && found.seen.after_keyword && found.seen.area == Area::Product;
        self.index.declarations(name, is_wanted).any(|method| {
            let owners = method.facts.named(method.owner.as_deref().unwrap_or_default());
            method.kind == Kind::Method
                && method.ecosystem() == Ecosystem::Rust
                && owners.iter().any(|owner| owner.kind == Kind::Type && owner.span.contains(&method.at))
        })
    }

    /// The traits that a Rust type implements, in any file.
    fn traits_of(&self, declared: &Declared) -> Vec<Declared> {
        let files = self.index.uses(&declared.name).into_iter();
        let root = self.index.project().root_of(&declared.path);
        let files =
            files.filter(|it| it.is_exact && it.is_in_code() && self.index.project().root_of(it.file.path) == root);
        let is_its = |it: &Declaration| it.kind == Kind::Base && it.owner.as_ref() == Some(&declared.name);
        files.flat_map(|it| Declared::all(it.file.path, &self.index.facts(it.file), is_its)).collect()
    }
}

impl Lineage {
    fn doubt(&mut self, open: Option<Open>) {
        self.open = self.open.max(open);
    }
}

pub fn is_member(declaration: &Declaration) -> bool {
    declaration.kind.is_item() || matches!(declaration.kind, Kind::Field | Kind::Key)
}

/// Whether nothing that is attached to a type could give it more members.
fn has_plain_attributes(declared: &Declared) -> bool {
    let is_plain = |name: &str| {
        let name = name.trim().rsplit(['.', ':']).next().unwrap_or_default();
        name.is_empty() || is_listed(name, PLAIN_ATTRIBUTES)
    };
    let mut attributes = declared.attributes.iter();
    match declared.ecosystem() {
        Ecosystem::Python => attributes.all(|it| is_plain(it.split('(').next().unwrap_or_default())),
        Ecosystem::Rust => {
            attributes.filter(|it| it.starts_with("derive")).all(|it| it.split(['(', ',', ')']).all(is_plain))
        }
        // Lombok writes getters and builders, for an annotation on the class or on any member.
        Ecosystem::Java => !declared.facts.all().iter().any(|it| {
            matches!(it.kind, Kind::Import | Kind::Wildcard) && it.value.words().any(|word| word.starts_with("lombok"))
        }),
        _ => true,
    }
}
