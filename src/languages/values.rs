//! The values that a config sets, each under its keys. A config that is a program is read as data, and never run.

use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast, parse_to_ast};
use toml::de::{DeTable, DeValue};
use tree_sitter::Node;

use super::Language;
use super::data::Data;
use super::syntax::children;
use crate::model::yaml;
use crate::text::Span;

/// No setting lies deeper, and a limit keeps the walk off the end of the stack.
const MAX_DEPTH: usize = 64;
/// How far after one value the next is sought in the source. Past an alias or an escape, it is not there at all.
const REACH: usize = 4096;

/// The key of what a table or a list takes in from another.
const SPREAD: &str = "...";

#[derive(Debug, Default)]
pub struct Values(Vec<Value>);

#[derive(Debug)]
pub struct Value {
    /// From the outermost. A variable's name, and that of a function which is called, count as keys.
    pub keys: Vec<String>,
    /// Where each of them stands, as far as that is known.
    pub key_offsets: Vec<Option<usize>>,
    /// `None` where only running the config would tell.
    pub text: Option<String>,
    /// Whether it is an item of a list.
    pub is_item: bool,
    /// Where `text` stands, if the source spells it as it is.
    pub span: Option<Span>,
}

impl Value {
    pub fn key(&self) -> &str {
        self.keys.last().map_or("", String::as_str)
    }

    pub fn is_under(&self, key: &str) -> bool {
        self.keys.iter().any(|own| own == key)
    }

    /// Whether its keys end in these, which dots separate.
    pub fn is_at(&self, keys: &str) -> bool {
        let mut own = self.keys.iter().rev();
        keys.rsplit('.').all(|key| own.next().is_some_and(|own| own == key))
    }
}

impl Values {
    pub fn iter(&self) -> impl Iterator<Item = &Value> {
        self.0.iter()
    }

    /// The outermost value whose keys end in these.
    pub fn find(&self, keys: &str) -> Option<&Value> {
        self.iter().filter(|value| value.is_at(keys)).min_by_key(|value| value.keys.len())
    }

    pub fn get(&self, keys: &str) -> Option<&str> {
        self.find(keys)?.text.as_deref()
    }

    /// Whether some of its outermost settings come from elsewhere.
    pub fn is_partial(&self) -> bool {
        self.iter().any(|value| value.key() == SPREAD && !value.is_item && value.keys.len() <= 2)
    }

    /// The value of a key at the top.
    pub fn top(&self, key: &str) -> Option<&str> {
        self.find(key).filter(|value| value.keys.len() == 1)?.text.as_deref()
    }

    pub fn all<'a>(&'a self, keys: &'a str) -> impl Iterator<Item = &'a str> {
        self.iter().filter(move |value| value.is_at(keys)).filter_map(|value| value.text.as_deref())
    }

    /// The names in the list or the table at `key`, each of which may have settings of its own.
    pub fn names<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a str> {
        self.iter().filter_map(move |value| {
            let position = value.keys.iter().position(|own| own == key)?;
            Some(value.keys.get(position + 1).or(value.text.as_ref()).map_or("", String::as_str))
        })
    }
}

impl Language {
    /// `None` where the source does not parse.
    pub fn values(&self, source: &str) -> Option<Values> {
        let mut walk = Walk { source, keys: Vec::new(), key_offsets: Vec::new(), found: Vec::new(), at: 0 };
        match self.name {
            "yaml" => walk.data(&yaml::parse("", source).ok()?, false),
            "toml" => walk.toml(&DeValue::Table(DeTable::parse(source).ok()?.into_inner()), 0..0, false),
            "json" | "json5" => {
                let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
                walk.json(&parse_to_ast(source, &CollectOptions::default(), &options).ok()?.value?, false);
            }
            _ => walk.code(self.tree(source).filter(|tree| !tree.root_node().has_error())?.root_node(), false, 0),
        }
        Some(Values(walk.found))
    }
}

struct Walk<'a> {
    source: &'a str,
    keys: Vec<String>,
    key_offsets: Vec<Option<usize>>,
    found: Vec<Value>,
    /// The end of the last key or value that was found in the source.
    at: usize,
}

impl Walk<'_> {
    fn add(&mut self, text: Option<&str>, is_item: bool, span: Option<Span>) {
        self.found.push(Value {
            keys: self.keys.clone(),
            key_offsets: self.key_offsets.clone(),
            text: text.map(str::to_owned),
            is_item,
            span,
        });
    }

    /// `written` is the key with any quotes.
    fn under(&mut self, key: &str, written: Option<Span>, visit: impl FnOnce(&mut Self)) {
        self.keys.push(key.to_owned());
        self.key_offsets.push(self.spelt(key, written).map(|span| span.start));
        visit(self);
        self.keys.pop();
        self.key_offsets.pop();
    }

    /// Where `text` stands in what is written for it, unless that has escapes.
    fn spelt(&self, text: &str, written: Option<Span>) -> Option<Span> {
        let start = written.clone()?.start + self.source.get(written?)?.find(text)?;
        Some(start..start + text.len())
    }

    fn scalar(&mut self, text: &str, written: Span, is_item: bool) {
        self.add(Some(text), is_item, self.spelt(text, Some(written)));
    }

    fn json(&mut self, value: &ast::Value, is_item: bool) {
        let span = |range: jsonc_parser::common::Range| range.start..range.end;
        match value {
            ast::Value::Object(table) if table.properties.is_empty() => self.add(Some(""), is_item, None),
            ast::Value::Object(table) => table.properties.iter().for_each(|entry| {
                self.under(entry.name.as_str(), Some(span(entry.name.range())), |walk| walk.json(&entry.value, false));
            }),
            ast::Value::Array(list) if list.elements.is_empty() => self.add(Some(""), false, None),
            ast::Value::Array(list) => list.elements.iter().for_each(|item| self.json(item, true)),
            ast::Value::StringLit(string) => self.scalar(&string.value, span(string.range), is_item),
            ast::Value::NullKeyword(_) => self.add(Some(""), is_item, None),
            other => self.scalar(&self.source[span(other.range())], span(other.range()), is_item),
        }
    }

    fn toml(&mut self, value: &DeValue, written: Span, is_item: bool) {
        match value {
            DeValue::Table(table) if table.is_empty() => self.add(Some(""), is_item, None),
            DeValue::Table(table) => {
                let mut entries: Vec<_> = table.iter().collect();
                entries.sort_by_key(|(key, _)| key.span().start);
                for (key, value) in entries {
                    self.under(key.get_ref(), Some(key.span()), |walk| walk.toml(value.get_ref(), value.span(), false));
                }
            }
            DeValue::Array(items) if items.is_empty() => self.add(Some(""), false, None),
            DeValue::Array(items) => items.iter().for_each(|item| self.toml(item.get_ref(), item.span(), true)),
            DeValue::String(text) => self.scalar(text, written, is_item),
            _ => self.scalar(&self.source[written.clone()], written, is_item),
        }
    }

    fn data(&mut self, data: &Data, is_item: bool) {
        match data {
            Data::Table(table) if table.is_empty() => self.add(Some(""), is_item, None),
            Data::Table(table) => {
                for (key, value) in table {
                    let Data::Scalar(key) = key else { continue };
                    let written = self.locate(key);
                    self.under(key, written, |walk| walk.data(value, false));
                }
            }
            Data::List(items) if items.is_empty() => self.add(Some(""), false, None),
            Data::List(items) => items.iter().for_each(|item| self.data(item, true)),
            Data::Tagged => self.add(None, is_item, None),
            Data::Scalar(text) => {
                let span = self.locate(text);
                self.add(Some(text), is_item, span);
            }
        }
    }

    /// The parser of YAML keeps no positions, but it does keep the order.
    fn locate(&mut self, text: &str) -> Option<Span> {
        let near = &self.source[self.at..self.source.floor_char_boundary(self.at + REACH + text.len())];
        let is_commented = |at: usize| {
            let line = near[..at].rsplit('\n').next().unwrap_or_default();
            line.trim_start().starts_with('#') || line.contains(" # ")
        };
        let mut places = near.match_indices(text).map(|(at, _)| at).take(8);
        let start = self.at + places.find(|&at| !text.is_empty() && !is_commented(at))?;
        self.at = start + text.len();
        Some(start..self.at)
    }

    fn code(&mut self, node: Node, is_item: bool, depth: usize) {
        let source = self.source;
        let text = |node: Node| &source[node.byte_range()];
        let field = |names: &[&str]| names.iter().find_map(|name| node.child_by_field_name(name));
        let inside = |walk: &mut Self, nodes: Vec<Node>, is_item| {
            nodes.into_iter().for_each(|inner| walk.code(inner, is_item, depth + 1));
        };
        match node.kind() {
            "comment" | "import_statement" | "import_from_statement" => {}
            _ if depth > MAX_DEPTH => self.add(None, is_item, None),
            "string" | "template_string" => {
                let parts = children(node);
                let mut parts = parts.iter().filter(|part| !matches!(part.kind(), "string_start" | "string_end"));
                match (parts.next(), parts.next()) {
                    (None, _) => self.add(Some(""), is_item, None),
                    (Some(&only), None) if only.kind().starts_with("string_") => {
                        self.add(Some(text(only)), is_item, Some(only.byte_range()));
                    }
                    _ => self.add(None, is_item, None),
                }
            }
            "true" | "false" | "number" | "integer" => self.add(Some(&text(node).to_lowercase()), is_item, None),
            "pair" | "variable_declarator" | "assignment" | "augmented_assignment" | "keyword_argument" => {
                let written = field(&["key", "name", "left"]);
                let key = written.map_or("", text).trim_matches(['"', '\'']);
                self.under(key, written.map(|it| it.byte_range()), |walk| {
                    inside(walk, Vec::from_iter(field(&["value", "right"])), false)
                });
            }
            "call" | "call_expression" => self.under(field(&["function"]).map_or("", text), None, |walk| {
                walk.add(None, is_item, None);
                inside(walk, Vec::from_iter(field(&["arguments"])), false);
            }),
            "spread_element" | "dictionary_splat" => self.under(SPREAD, None, |walk| walk.add(None, is_item, None)),
            "array" | "list" | "tuple" if node.named_child_count() == 0 => self.add(Some(""), false, None),
            "array" | "list" | "tuple" => inside(self, children(node), true),
            "shorthand_property_identifier" | "method_definition" => {
                self.under(text(field(&["name"]).unwrap_or(node)), None, |walk| walk.add(None, false, None));
            }
            "identifier"
            | "member_expression"
            | "attribute"
            | "binary_expression"
            | "binary_operator"
            | "ternary_expression"
            | "conditional_expression" => self.add(None, is_item, None),
            _ => inside(self, children(node), false),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(path: &str, source: &str) -> Option<Values> {
        Language::of_path(path).unwrap().values(source)
    }

    #[test]
    fn a_value_is_found_where_it_stands_and_not_in_a_comment_or_a_key() {
        let source = "nav:\n  # - a.md\n  - a.md: a.md\nslugify: !!python/name:x.y\nurl: !ENV [URL, x]\n";
        let found = values("a.yml", source).unwrap();
        assert_eq!(found.iter().next().unwrap().span, Some(26..30));
        assert_eq!((found.get("url"), found.find("url").is_some()), (None, true));
    }

    #[test]
    fn a_program_gives_its_literals_and_says_what_it_computes() {
        let found =
            values("a.ts", "export default site({ base: `/${v}/`, docs: { path: 'guide' }, on: true })").unwrap();
        assert_eq!((found.get("docs.path"), found.get("on"), found.get("base")), (Some("guide"), Some("true"), None));
        let found = values("conf.py", "extensions = ['a']\nextensions += ['b']\n").unwrap();
        assert_eq!(found.all("extensions").collect::<Vec<_>>(), ["a", "b"]);
    }

    #[test]
    fn a_repeated_key_is_no_fault() {
        assert_eq!(values("a.yml", "a: [1]\na: [2]\n").unwrap().all("a").collect::<Vec<_>>(), ["1", "2"]);
    }

    #[test]
    fn what_does_not_parse_has_no_values() {
        for (path, source) in [("a.yml", "a: [1"), ("a.toml", "a ="), ("a.json", "{\"a\""), ("a.js", "x = {a:")] {
            assert!(values(path, source).is_none(), "{path}");
        }
    }
}
