//! A pattern or a rule of ast-grep, and its matches in a source.

use std::error::Error;

use ast_grep_config::{GlobalRules, RuleConfig, RuleConfigError, SerializableRuleConfig};
use ast_grep_core::replacer::Replacer;
use ast_grep_core::{Language as _, NodeMatch, PatternError};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::Source;
use super::grammar::{Grammar, Tree};
use crate::languages::Language;
use crate::text::spelling::did_you_mean;
use crate::text::word::identifiers;
use crate::text::{Span, one_line, path};

/// As it is kept between runs. It has been checked for all that needs no grammar.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CodeRule {
    /// A whole rule, in JSON.
    whole: String,
    /// The pattern, if that is all that was written.
    pattern: Option<String>,
    /// Our name for the language that it names.
    language: Option<String>,
    /// Words that every match holds, in lower case.
    needed: Vec<String>,
}

/// Why a rule does not work in a language.
pub enum Fault {
    /// This pattern is not one piece of its code.
    Pattern(String),
    Other(String),
}

pub struct Matcher {
    readings: Vec<RuleConfig<Grammar>>,
    /// A whole rule means what it does to ast-grep, which leaves macros unread.
    reads_macros: bool,
}

pub struct Match {
    pub span: Span,
    /// The rule's own `message` and `fix`, filled in.
    pub message: Option<String>,
    pub fix: Option<String>,
}

impl CodeRule {
    /// From a pattern, from a rule object such as `{kind: …, inside: …}`, or from a whole rule, which has that under
    /// `rule`.
    pub fn new(written: &Json) -> Result<Self, String> {
        let pattern = written.as_str().map(|pattern| pattern.trim().to_owned());
        let whole = match (written, &pattern) {
            (_, Some(pattern)) if pattern.is_empty() => return Err("the pattern is empty".to_owned()),
            (_, Some(pattern)) => json!({"rule": {"pattern": pattern}}),
            (Json::Object(keys), _) if keys.contains_key("rule") => written.clone(),
            (Json::Object(_), _) => json!({"rule": written}),
            _ => return Err("it takes a rule, or a pattern, which needs quotes if YAML reads it otherwise".to_owned()),
        };
        let named = whole.get("language").cloned();
        let rule = read(whole.clone(), named.clone().unwrap_or(json!("rust"))).map_err(|it| it.to_string())?;
        let taken = json!(rule.core);
        if let Some(key) =
            ["rule", "constraints", "utils"].iter().find_map(|part| ignored_key(&whole[part], &taken[part]))
        {
            return Err(format!(
                "unknown key `{key}`{}",
                did_you_mean(key, ["stopBy", "field", "pattern", "kind", "regex"])
            ));
        }
        let words = identifiers(whole["rule"]["pattern"].as_str().unwrap_or_default());
        let is_matched_by_text = |word: &&str| word.contains(char::is_lowercase) && !word.starts_with('_');
        Ok(Self {
            needed: words.filter(is_matched_by_text).map(str::to_ascii_lowercase).collect(),
            language: named.map(|_| rule.language.language.name.to_owned()),
            whole: whole.to_string(),
            pattern,
        })
    }

    fn json(&self) -> Json {
        serde_json::from_str(&self.whole).unwrap_or_default()
    }

    /// Its pattern or its id, on one line.
    pub fn name(&self) -> String {
        let whole = self.json();
        one_line(whole["id"].as_str().or(whole["rule"]["pattern"].as_str()).unwrap_or("a rule"))
    }

    pub fn language(&self) -> Option<&'static Language> {
        Language::of_fence(self.language.as_deref()?)
    }

    /// Whether a file is of a kind that it speaks of, with a grammar or without.
    pub fn is_about(&self, path: &str) -> bool {
        let Some(language) = Language::of_path(path) else { return false };
        match self.language.as_deref() {
            None => language.is_code(),
            Some("typescript") if language.name == "tsx" => true,
            Some("c") if path::extension(path) == "h" => true,
            Some(named) => named == language.name,
        }
    }

    /// Whether [`Self::may_match`] can turn a text away.
    pub fn has_words(&self) -> bool {
        !self.needed.is_empty()
    }

    /// A quick test that spares parsing most texts. Some languages take keywords in any case.
    pub fn may_match(&self, text: &str) -> bool {
        let lower = if self.needed.is_empty() { String::new() } else { text.to_ascii_lowercase() };
        self.needed.iter().all(|word| lower.contains(word))
    }

    /// The code and the expressions in it.
    pub fn texts(&self) -> Vec<String> {
        let (whole, mut texts) = (self.json(), Vec::new());
        let mut pending = vec![&whole];
        while let Some(value) = pending.pop() {
            texts.extend(
                ["pattern", "regex", "context"].iter().filter_map(|key| value[key].as_str()).map(str::to_owned),
            );
            pending.extend(value.as_array().into_iter().flatten());
            pending.extend(value.as_object().into_iter().flat_map(|keys| keys.values()));
        }
        texts
    }

    /// A pattern with syntax errors may still match, as ast-grep reads it. It is taken only if `is_proven` by a match.
    pub fn compile(&self, language: &'static Language, is_proven: impl Fn(&Matcher) -> bool) -> Result<Matcher, Fault> {
        let build = |whole, is_lenient| {
            let mut rule = read(whole, json!(language.name)).map_err(|it| Fault::Other(it.to_string()))?;
            rule.language.is_lenient = is_lenient;
            RuleConfig::try_from(rule, &GlobalRules::default()).map_err(|cause| Fault::of(&cause))
        };
        let matcher = |readings| Matcher { readings, reads_macros: self.pattern.is_some() };
        let inner = self.pattern.iter().flat_map(|pattern| readings_inside(pattern, language));
        let inner: Vec<_> = inner.filter_map(|whole| build(whole, false).ok()).collect();
        match build(self.json(), false) {
            Ok(rule) => Ok(matcher([rule].into_iter().chain(inner).collect())),
            Err(_) if !inner.is_empty() => Ok(matcher(inner)),
            Err(fault) => build(self.json(), true).ok().map(|rule| matcher(vec![rule])).filter(is_proven).ok_or(fault),
        }
    }
}

/// A bare pattern as an expression and as a member. At the top of a file, these languages read `f(x)` or `a.b` as a
/// type.
fn readings_inside(pattern: &str, language: &'static Language) -> Vec<Json> {
    let places: &[(&str, &str)] = match language.name {
        "c" | "c++" => &[("int f() { return ", "; }")],
        "go" => &[("func f() { return ", " }")],
        "csharp" | "java" => &[("class A { int f() { return ", "; } }"), ("class A { ", " }")],
        _ => &[],
    };
    let reading = |&(before, after): &(&str, &str)| {
        let context = format!("{before}{pattern}{after}");
        let text = Grammar::of(language)?.pre_process_pattern(&context).into_owned();
        let (tree, span) = (Tree::of(language, &text)?, before.len()..text.len() - after.len());
        let kind = tree.nodes_around(&span).pop().filter(|node| node.byte_range() == span)?.kind();
        // The selector takes the first node of its kind, which must not be one of ours.
        let first = tree.code.root().dfs().find(|node| node.kind() == kind)?.range();
        (first == span).then(|| json!({"rule": {"pattern": {"context": context, "selector": kind}}}))
    };
    places.iter().filter_map(reading).collect()
}

/// A key that ast-grep passes over without a word, as it does in `inside` and `has`.
fn ignored_key<'a>(written: &'a Json, taken: &Json) -> Option<&'a str> {
    match (written, taken) {
        (Json::Object(written), Json::Object(taken)) => {
            written.iter().find_map(|(key, value)| taken.get(key).map_or(Some(&**key), |it| ignored_key(value, it)))
        }
        (Json::Array(written), Json::Array(taken)) => {
            written.iter().zip(taken).find_map(|(it, other)| ignored_key(it, other))
        }
        _ => None,
    }
}

fn read(mut whole: Json, language: Json) -> serde_json::Result<SerializableRuleConfig<Grammar>> {
    whole["language"] = language;
    serde_json::from_value(whole)
}

impl Fault {
    fn of(error: &RuleConfigError) -> Self {
        let causes: Vec<_> = std::iter::successors(Some(error as &dyn Error), |&cause| cause.source()).collect();
        match causes.iter().find_map(|cause| cause.downcast_ref()) {
            Some(PatternError::Parse(pattern)) => Self::Pattern(pattern.clone()),
            _ => Self::Other(causes.last().map(ToString::to_string).unwrap_or_default()),
        }
    }
}

impl Matcher {
    /// In order, and the outer of two that start together. `None` where the source cannot be parsed.
    pub fn find(&self, source: &Source) -> Option<Vec<Match>> {
        let mut found = self.find_in(source.tree()?);
        if let Some(tree) = self.reads_macros.then(|| source.tree_of_macros()).flatten() {
            found.extend(self.find_in(tree).into_iter().filter(|it| source.is_in_macro_call(&it.span)));
        }
        found.sort_by_key(|it| (it.span.start, std::cmp::Reverse(it.span.end)));
        found.dedup_by_key(|it| it.span.clone());
        Some(found)
    }

    fn find_in(&self, tree: &Tree) -> Vec<Match> {
        let root = tree.code.root();
        let matches =
            self.readings.iter().flat_map(|rule| root.find_all(&rule.matcher).map(move |found| (rule, found)));
        let describe = |(rule, found): (&RuleConfig<Grammar>, NodeMatch<_>)| {
            let fixer = rule.fixer.first().filter(|_| rule.fixer.len() == 1);
            Match {
                span: found.range(),
                message: (!rule.message.is_empty()).then(|| rule.get_message(&found)),
                fix: fixer.and_then(|fixer| String::from_utf8(fixer.generate_replacement(&found)).ok()),
            }
        };
        matches.map(describe).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Text;

    fn matches(rule: Json, path: &str, text: &str) -> Result<Vec<String>, String> {
        let (rule, source) = (CodeRule::new(&rule)?, Source::new(Text::new(path, text)));
        let matcher = rule.compile(source.language.unwrap(), |_| false);
        let matcher = matcher.map_err(|(Fault::Pattern(cause) | Fault::Other(cause))| cause)?;
        assert!(rule.may_match(text) || matcher.find(&source).unwrap().is_empty());
        Ok(matcher.find(&source).unwrap().into_iter().map(|found| text[found.span].to_owned()).collect())
    }

    #[test]
    fn an_expression_is_found_in_every_language() {
        let files = [
            ("a.rs", "fn f() { CALL; }"),
            ("a.py", "def f():\n    CALL"),
            ("a.ts", "function f() { CALL }"),
            ("a.tsx", "const a = <p>{CALL}</p>"),
            ("a.js", "CALL"),
            ("a.go", "package a\nfunc f() { CALL }"),
            ("A.java", "class A { void f() { CALL; } }"),
            ("a.kt", "fun f() { CALL }"),
            ("a.c", "void f() { CALL; }"),
            ("a.cpp", "void f() { CALL; }"),
            ("A.cs", "class A { void F() { CALL; } }"),
            ("a.rb", "CALL"),
        ];
        let calls = [
            ("drop($A)", "drop(a)"),
            ("drop($$$)", "drop(a, b)"),
            ("log.say($A)", "log.say(a)"),
            ("$X.get()", "a.get()"),
            ("os.out", "os.out"),
        ];
        let mut missed = Vec::new();
        for ((path, text), (pattern, call)) in files.into_iter().flat_map(|file| calls.map(|call| (file, call))) {
            let found = matches(json!(pattern), path, &text.replace("CALL", &format!("use_it({call})")));
            missed.extend((found != Ok(vec![call.to_owned()])).then(|| format!("{pattern} in {path}: {found:?}")));
        }
        assert_eq!(missed, [""; 0]);
        assert_eq!(matches(json!("var_dump($$$)"), "a.php", "<?php var_dump($a);").unwrap(), ["var_dump($a)"]);
        let method = "async void f() { g(); }";
        assert_eq!(
            matches(json!("async void $M($$$) { $$$ }"), "A.cs", &format!("class A {{ {method} }}")).unwrap(),
            [method]
        );
        assert_eq!(matches(json!("rm -rf $A"), "a.sh", "rm -rf build\nrm a").unwrap(), ["rm -rf build"]);
    }

    #[test]
    fn a_bare_pattern_sees_into_the_arguments_of_macros() {
        let text = "fn f() { assert!(a.unwrap(), \"{:?}\", vec![1, b.unwrap()]); format!(\"c.unwrap()\"); select! { x = d() => { x.unwrap(); } } }";
        assert_eq!(matches(json!("$X.unwrap()"), "a.rs", text).unwrap(), ["a.unwrap()", "b.unwrap()", "x.unwrap()"]);
        assert_eq!(matches(json!("format($$$)"), "a.rs", text).unwrap(), [""; 0]);
        assert_eq!(matches(json!("dbg!($$$)"), "a.rs", "fn f() { g(dbg!(a)); }").unwrap(), ["dbg!(a)"]);
    }

    #[test]
    fn a_rule_has_relations_constraints_and_utilities() {
        let rule = json!({
            "id": "a",
            "language": "TypeScript",
            "rule": {"pattern": "console.$M($$$)", "not": {"matches": "caught"}},
            "constraints": {"M": {"regex": "log|debug"}},
            "utils": {"caught": {"inside": {"kind": "catch_clause", "stopBy": "end"}}},
        });
        let text = "console.log(1); console.error(2); try {} catch { console.log(3) }";
        assert_eq!(matches(rule, "a.ts", text).unwrap(), ["console.log(1)"]);
        assert_eq!(matches(json!({"kind": "comment", "regex": "XXX"}), "a.py", "a = 'XXX' # XXX").unwrap(), ["# XXX"]);
    }

    #[test]
    fn a_misspelt_key_of_a_relation_is_refused() {
        let fault = CodeRule::new(&json!({"kind": "call", "inside": {"kind": "block", "stopby": "end"}})).unwrap_err();
        assert_eq!(fault, "unknown key `stopby`; did you mean `stopBy`?");
        let inside = json!({"kind": "block", "stopBy": {"kind": "module"}, "field": "body"});
        let pattern = json!({"context": "f(a)", "selector": "call", "strictness": "ast"});
        CodeRule::new(&json!({"pattern": pattern, "inside": inside, "nthChild": {"position": 1, "reverse": false}}))
            .unwrap();
    }

    #[test]
    fn a_pattern_that_does_not_parse_is_given_back() {
        for pattern in ["$X.unwrap(", "fn (((", "a(); b();", "let = = $A", "foo($A"] {
            assert_eq!(matches(json!({"any": [{"pattern": pattern}]}), "a.rs", ""), Err(pattern.to_owned()));
        }
        let deep = format!("{}a{}", "(".repeat(5000), ")".repeat(5000));
        assert_eq!(matches(json!(deep), "a.rs", ""), Err(deep));
    }
}
