//! JSON Schemas.

use std::sync::Arc;

use serde_json::Value;

use super::{Entry, Scope, Table};
use crate::git::File;
use crate::index::Index;
use crate::index::classify::Area;
use crate::languages::Kind;
use crate::text::path::{extension, stem};
use crate::text::word::{is_among, pieces};

/// References may go round in a circle.
const MAX_DEPTH: usize = 12;

pub struct Schema {
    path: String,
    root: Value,
}

/// One part of a schema.
#[derive(Clone)]
pub struct Node {
    schema: Arc<Schema>,
    pointer: String,
}

/// Whether a file's path says that it is a schema. A site often publishes it.
pub fn is_schema(path: &str) -> bool {
    extension(path) == "json"
        && path.contains("chema")
        && pieces(path).iter().any(|piece| is_among(piece, "schema schemas"))
        && Area::of(path) <= Area::Site
        && !stem(path).starts_with("tsconfig")
}

impl Index {
    pub(super) fn schema_scopes(&self) -> Vec<(Option<String>, Scope)> {
        let read = |file: File| {
            let root: Value = serde_json::from_str(&self.sources.text(file)?).ok()?;
            root.is_object().then(|| Arc::new(Schema { path: file.path.to_owned(), root }))
        };
        let schemas =
            self.schemas.get_or_init(|| self.under("").filter(|file| is_schema(file.path)).filter_map(read).collect());
        let scope = |schema: &Arc<Schema>| Scope::Schema(Node { schema: Arc::clone(schema), pointer: String::new() });
        schemas.iter().map(|schema| (Some(schema.path.clone()), scope(schema))).collect()
    }
}

impl Node {
    fn at(&self, steps: &[&str]) -> Self {
        let steps = steps.iter().map(|step| format!("/{}", step.replace('~', "~0").replace('/', "~1")));
        Self { schema: Arc::clone(&self.schema), pointer: self.pointer.clone() + &steps.collect::<String>() }
    }

    pub(super) fn add_to(&self, index: &Index, table: &mut Table, depth: usize) {
        let Some(node) =
            self.schema.root.pointer(&self.pointer).and_then(Value::as_object).filter(|_| depth < MAX_DEPTH)
        else {
            return table.is_open = true;
        };
        let file = index.file(&self.schema.path);
        let before = table.entries.len();
        let mut parts = Vec::new();
        for (keyword, value) in node {
            let keys = value.as_object().into_iter().flat_map(|table| table.keys());
            match keyword.as_str() {
                "properties" => table.entries.extend(keys.map(|key| {
                    let declared = file.into_iter().flat_map(|file| index.declarations_in(file, key));
                    let declared = declared.into_iter().find(|it| it.kind == Kind::Setting && it.name == *key);
                    let scopes = vec![Scope::Schema(self.at(&["properties", key]))];
                    Entry { key: key.clone(), ignores_case: false, declared, scopes }
                })),
                "patternProperties" => {
                    table.others.get_or_insert_default().extend(keys.map(|key| Scope::Schema(self.at(&[keyword, key]))))
                }
                "additionalProperties" | "unevaluatedProperties" if *value != Value::Bool(false) => {
                    table.others.get_or_insert_default().push(Scope::Schema(self.at(&[keyword])));
                }
                "$ref" => match value.as_str().and_then(|target| target.strip_prefix('#')) {
                    Some(pointer) => parts.push(Self { schema: Arc::clone(&self.schema), pointer: pointer.to_owned() }),
                    None => table.is_open = true,
                },
                "allOf" | "anyOf" | "oneOf" | "prefixItems" | "items" if let Some(all) = value.as_array() => {
                    parts.extend((0..all.len()).map(|position| self.at(&[keyword, &position.to_string()])));
                }
                "items" | "then" | "else" => parts.push(self.at(&[keyword])),
                _ => {}
            }
        }
        // An object that lists nothing takes anything.
        let is_object = node.get("type").is_none_or(|kind| kind.to_string().contains("object"));
        let is_constraint = ["required", "enum", "const", "not"].iter().any(|keyword| node.contains_key(*keyword));
        table.is_open |=
            is_object && !is_constraint && parts.is_empty() && table.entries.len() == before && table.others.is_none();
        parts.iter().for_each(|part| part.add_to(index, table, depth + 1));
    }
}
