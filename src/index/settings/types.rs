//! The types that settings are read into: serde's structs, pydantic's models, Go's structs with tags, and interfaces.

use rustc_hash::FxHashMap;

use super::{Block, Entry, Scope, Table};
use crate::git::File;
use crate::index::api::{Api, Lookup, Origin, Value};
use crate::index::classify::Area;
use crate::index::{Declared, Index};
use crate::languages::attributes::{renamed, strings};
use crate::languages::{Ecosystem, Kind, Mark};
use crate::text::word::{is_among, pieces};

/// A type of settings says so in its name. Those inside it need not.
const NAMES: &str = "config configuration conf settings options";
/// Types may flatten each other.
const MAX_DEPTH: usize = 12;

impl Index {
    /// The types in the files that hold most of a table's keys, each with its name if it is one of settings.
    pub(super) fn type_scopes(&self, block: &Block) -> Vec<(Option<String>, Scope)> {
        let keys: Vec<_> = block.named().map(|(key, _)| key.as_str()).collect();
        if keys.len() < 2 {
            return Vec::new();
        }
        let mut counts = FxHashMap::<_, (File, usize)>::default();
        for key in &keys {
            let mut files: Vec<_> = self
                .uses(key)
                .into_iter()
                .filter(|it| it.seen.area == Area::Product && !it.seen.is_only_in_comments())
                .map(|it| it.file)
                .collect();
            files.sort_by_key(|file| file.path);
            files.dedup_by_key(|file| file.path);
            files.into_iter().for_each(|file| counts.entry(file.path).or_insert((file, 0)).1 += 1);
        }
        let mut files: Vec<_> = counts
            .into_values()
            .filter(|&(file, count)| {
                count >= 2
                    && 2 * count >= keys.len()
                    && !matches!(Ecosystem::of(file.path), Ecosystem::Java | Ecosystem::DotNet | Ecosystem::Other)
            })
            .collect();
        files.sort_by_key(|(file, _)| file.path);
        let has_a_key = |owner: &Declared| {
            keys.iter()
                .flat_map(|key| owner.facts.named(key))
                .any(|it| it.kind == Kind::Field && it.owner.as_ref() == Some(&owner.name))
        };
        let types = files.into_iter().flat_map(|(file, _)| self.offered(file, Kind::Type)).filter(has_a_key);
        let scope = |it: Declared| {
            let is_settings = pieces(&it.name).last().is_some_and(|word| is_among(word, NAMES));
            (is_settings.then(|| format!("`{}`", it.name)), Scope::Type(self.api().instance_of(it)))
        };
        types.map(scope).collect()
    }

    pub(super) fn add_type(&self, api: &Api, value: &Value, table: &mut Table, depth: usize) {
        match value {
            _ if depth > MAX_DEPTH => table.is_open = true,
            Value::AnyOf(all) | Value::AllOf(all) => {
                all.iter().for_each(|one| self.add_type(api, one, table, depth + 1))
            }
            Value::Wrapped(inner) | Value::ListOf(inner) => self.add_type(api, inner, table, depth + 1),
            Value::MapOf(inner) => table.others.get_or_insert_default().push(Scope::Type(Value::clone(inner))),
            Value::Scalar | Value::Plain | Value::Text(_) | Value::Returning(_) => {}
            Value::Instance { .. } | Value::Object { .. } => self.add_fields(api, value, table, depth),
            _ => table.is_open = true,
        }
    }

    fn add_fields(&self, api: &Api, value: &Value, table: &mut Table, depth: usize) {
        let lineage = api.lineage(value);
        let Some(body) = lineage.bodies.first() else { return table.is_open = true };
        let ecosystem = Ecosystem::of(&body.path);
        let fields: Vec<_> = lineage.bodies.iter().flat_map(|body| body.all(|it| it.kind == Kind::Field)).collect();
        let owner = lineage.types.first();
        let is_read_into = match ecosystem {
            Ecosystem::Rust => {
                owner.is_some_and(|it| it.settings("derive").any(|(name, _)| name.ends_with("Deserialize")))
            }
            Ecosystem::Python => {
                lineage.model.is_some()
                    || owner.is_some_and(|it| it.attributes.iter().any(|it| it.contains("dataclass")))
            }
            Ecosystem::Go => fields.iter().any(|field| !field.attributes.is_empty()),
            ecosystem => ecosystem == Ecosystem::JavaScript,
        };
        if !is_read_into || fields.is_empty() {
            return table.is_open = true;
        }
        table.is_open |= match ecosystem {
            Ecosystem::Rust => owner.is_some_and(|it| {
                ["from", "try_from", "transparent"].iter().any(|key| it.setting("serde", key).is_some())
            }),
            // It may read itself in a way of its own.
            Ecosystem::Go => {
                let decodes =
                    |format: &str| matches!(api.member(value, &format!("Unmarshal{format}")), Lookup::Found(_));
                lineage.open.is_some() || ["YAML", "JSON", "TOML"].into_iter().any(decodes)
            }
            _ => lineage.open.is_some() || lineage.types.iter().any(|it| it.is(Mark::OtherKeys)),
        };
        for field in fields {
            let inner = self.api().instance(&field.written_type, Origin::Source(&field));
            if field.setting("serde", "flatten").is_some()
                || tags(&field).any(|tag| tag.contains(",inline") || tag.contains(",squash") || tag.contains(",remain"))
            {
                self.add_type(api, &inner, table, depth + 1);
                continue;
            }
            for key in keys(&field, owner) {
                let ignores_case = ecosystem == Ecosystem::Go;
                table.entries.push(Entry {
                    declared: Some(self.spelling(&field, &key)),
                    key,
                    ignores_case,
                    scopes: vec![Scope::Type(inner.clone())],
                });
            }
        }
    }

    /// The string that gives a field this key, or else the field.
    fn spelling(&self, field: &Declared, key: &str) -> Declared {
        let is_spelt = field.attributes.iter().any(|it| it.contains(&format!("\"{key}")));
        let strings =
            self.file(&field.path).filter(|_| is_spelt).map(|file| self.declarations_in(file, key)).unwrap_or_default();
        strings.into_iter().find(|it| it.kind == Kind::Literal && it.name == key).unwrap_or_else(|| field.clone())
    }
}

fn tags(field: &Declared) -> impl Iterator<Item = &str> {
    ["json", "yaml", "toml", "mapstructure", "koanf"].into_iter().filter_map(|format| field.tag(format))
}

/// The keys that are read into a field.
fn keys(field: &Declared, owner: Option<&Declared>) -> Vec<String> {
    let given = |key: &str| -> Vec<_> {
        let values = field.settings("serde").filter(|(own, _)| *own == key);
        values.flat_map(|(_, value)| strings(value)).map(str::to_owned).collect()
    };
    let tagged = tags(field).filter_map(|tag| tag.split(',').next()).filter(|name| !name.is_empty());
    let mut keys: Vec<_> = tagged.map(str::to_owned).chain(given("rename")).collect();
    if keys.is_empty() {
        let rule = owner.and_then(|owner| strings(owner.setting("serde", "rename_all")?).pop());
        keys.push(renamed(&field.name, rule.unwrap_or_default()));
    }
    keys.extend(given("alias"));
    keys.dedup();
    keys
}
