//! The part of JSON Schema that all four providers accept.

use serde_json::{Map, Value as Json, json};

use crate::text::word::is_listed;

/// Any other keyword is refused by one provider or another. What it says is checked after the reply is parsed.
const KEPT: &str = "type enum const description properties required additionalProperties items anyOf $ref $defs";
/// These say nothing of the value.
const DROPPED: &str = "$schema $id $comment title";

/// Puts the limits in words, and closes every object with all its properties required. One that lists no properties can
/// then only be empty, so it is closed only where the provider `needs_closed` objects.
pub fn plain(mut schema: Json, needs_closed: bool) -> Json {
    simplify(&mut schema, needs_closed);
    schema
}

fn simplify(schema: &mut Json, needs_closed: bool) {
    let Some(keywords) = schema.as_object_mut() else { return };
    while let Some(Json::Array(parts)) = keywords.shift_remove("allOf") {
        parts.into_iter().for_each(|part| merge(keywords, part));
    }
    if !keywords.contains_key("anyOf") {
        let choices = keywords.shift_remove("oneOf");
        keywords.extend(choices.map(|choices| ("anyOf".to_owned(), choices)));
    }
    describe_limits(keywords);
    let types = keywords.get("type").map(|types| types.as_array().map_or(vec![types], |all| all.iter().collect()));
    if needs_closed && types.is_some_and(|types| types.contains(&&json!("object"))) {
        keywords.entry("properties").or_insert(json!({}));
    }
    if let Some(properties) = keywords.get("properties").and_then(Json::as_object) {
        let names: Json = properties.keys().cloned().collect();
        keywords.insert("required".to_owned(), names);
        keywords.insert("additionalProperties".to_owned(), false.into());
    }
    // OpenAI takes nothing beside a reference.
    if keywords.len() > 1
        && let Some(reference) = keywords.shift_remove("$ref")
    {
        keywords.entry("anyOf").or_insert(json!([{"$ref": reference}]));
    }
    for (keyword, value) in keywords {
        let inner: Vec<&mut Json> = match (keyword.as_str(), value) {
            ("properties" | "$defs", Json::Object(schemas)) => schemas.values_mut().collect(),
            ("anyOf", Json::Array(schemas)) => schemas.iter_mut().collect(),
            ("items" | "additionalProperties", schema) => vec![schema],
            _ => Vec::new(),
        };
        inner.into_iter().for_each(|schema| simplify(schema, needs_closed));
    }
}

/// Properties add up. Of any other keyword, the first stays.
fn merge(keywords: &mut Map<String, Json>, part: Json) {
    let Json::Object(part) = part else { return };
    for (keyword, value) in part {
        match (keywords.get_mut(&keyword), value) {
            (Some(Json::Object(own)), Json::Object(more)) if keyword == "properties" => own.extend(more),
            (Some(_), _) => {}
            (None, value) => _ = keywords.insert(keyword, value),
        }
    }
}

/// So that the model may keep to them all the same.
fn describe_limits(keywords: &mut Map<String, Json>) {
    let limits = keywords.iter().filter(|(keyword, _)| !is_listed(keyword, KEPT) && !is_listed(keyword, DROPPED));
    let limits = Vec::from_iter(limits.map(|(keyword, value)| format!("{keyword}: {value}"))).join(", ");
    keywords.retain(|keyword, _| is_listed(keyword, KEPT));
    if !limits.is_empty() {
        let own = keywords.get("description").and_then(Json::as_str).map(|own| format!("{own}\n\n"));
        keywords.insert("description".to_owned(), format!("{}{{{limits}}}", own.unwrap_or_default()).into());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_moves_into_the_description_and_a_property_that_is_named_like_a_keyword_stays() {
        let title = json!({"type": "string", "description": "Short.", "maxLength": 50});
        let expected = json!({
            "type": "object",
            "properties": {"title": {"type": "string", "description": "Short.\n\n{maxLength: 50}"}},
            "required": ["title"],
            "additionalProperties": false,
        });
        let schema = json!({"items": {"type": "object", "properties": {"title": title}}, "minItems": 2});
        assert_eq!(plain(schema, true), json!({"items": expected, "description": "{minItems: 2}"}));
    }

    #[test]
    fn a_bare_object_is_closed_only_where_it_must_be() {
        let schema = json!({"oneOf": [{"type": ["object", "null"]}]});
        let closed =
            json!({"type": ["object", "null"], "properties": {}, "required": [], "additionalProperties": false});
        assert_eq!(plain(schema.clone(), true), json!({"anyOf": [closed]}));
        assert_eq!(plain(schema, false), json!({"anyOf": [{"type": ["object", "null"]}]}));
    }

    #[test]
    fn parts_are_merged_and_a_reference_stands_alone() {
        let part =
            |name: &str| json!({"type": "object", "properties": {name: {"$ref": "#/$defs/a", "description": name}}});
        let merged = plain(json!({"allOf": [part("x"), part("y")]}), true);
        assert_eq!(merged["required"], json!(["x", "y"]));
        assert_eq!(merged["properties"]["y"], json!({"description": "y", "anyOf": [{"$ref": "#/$defs/a"}]}));
    }
}
