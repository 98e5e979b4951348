//! A field's schema inside that of a whole answer, where its references would otherwise start at the wrong root.

use serde_json::Map;

use crate::runtime::Json;
use crate::text::word::slug;

/// `schema` with each reference pointing into `shared`, to which what it refers to is added.
pub fn embed(field: &str, schema: &Json, shared: &mut Map<String, Json>) -> Json {
    let mut embedding = Embedding { field, root: schema, first: shared.len(), pointers: Vec::new() };
    let embedded = embedding.rewritten(schema);
    // Each definition may bring more.
    let mut done = 0;
    while let Some(target) = embedding.pointers.get(done).and_then(|pointer| schema.pointer(pointer)) {
        shared.insert(embedding.name(done), embedding.rewritten(target));
        done += 1;
    }
    embedded
}

struct Embedding<'a> {
    field: &'a str,
    root: &'a Json,
    /// How many definitions the other fields have.
    first: usize,
    /// The places that are referred to.
    pointers: Vec<String>,
}

impl Embedding<'_> {
    fn name(&self, position: usize) -> String {
        format!("{}-{}", slug(self.field), self.first + position + 1)
    }

    fn rewritten(&mut self, schema: &Json) -> Json {
        let Some(keywords) = schema.as_object() else {
            return schema
                .as_array()
                .map_or_else(|| schema.clone(), |all| all.iter().map(|it| self.rewritten(it)).collect());
        };
        let mut entry = |(keyword, value): (&String, &Json)| {
            let value = match (keyword.as_str(), value) {
                ("$defs" | "definitions", _) => return None,
                ("$ref", Json::String(target)) => self.reference(target)?.into(),
                ("properties", Json::Object(all)) => all.iter().map(|(name, it)| (name, self.rewritten(it))).collect(),
                ("enum" | "const" | "default" | "examples", data) => data.clone(),
                (_, inner) => self.rewritten(inner),
            };
            Some((keyword.clone(), value))
        };
        keywords.iter().filter_map(&mut entry).collect()
    }

    /// `None` for one by anchor or by id, which no provider follows.
    fn reference(&mut self, target: &str) -> Option<String> {
        let pointer = percent_encoding::percent_decode_str(target.strip_prefix('#')?).decode_utf8().ok()?;
        self.root.pointer(&pointer)?;
        if !self.pointers.iter().any(|known| *known == pointer) {
            self.pointers.push(pointer.to_string());
        }
        Some(format!("#/$defs/{}", self.name(self.pointers.iter().position(|known| *known == pointer)?)))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn two_fields_may_define_one_name_and_a_definition_may_use_another() {
        let schema = |leaf: &str| {
            let outer = json!({"properties": {"definitions": {"$ref": "#/$defs/b"}}});
            json!({"items": {"$ref": "#/$defs/a"}, "$defs": {"a": outer, "b": {"type": leaf}}})
        };
        let mut shared = Map::new();
        assert_eq!(embed("x", &schema("string"), &mut shared), json!({"items": {"$ref": "#/$defs/x-1"}}));
        assert_eq!(embed("y", &schema("integer"), &mut shared), json!({"items": {"$ref": "#/$defs/y-3"}}));
        assert_eq!(shared["y-3"], json!({"properties": {"definitions": {"$ref": "#/$defs/y-4"}}}));
        assert_eq!([&shared["x-2"]["type"], &shared["y-4"]["type"]], ["string", "integer"]);
    }
}
