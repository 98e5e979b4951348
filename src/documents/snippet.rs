//! What a doc's snippets define for themselves, and what they import.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::languages::lexer::{self, Context, Syntax, Word};
use crate::text::Span;
use crate::text::word::{is_among, is_identifier};

/// The names that a doc's snippets bind. They carry from one snippet to the next.
#[derive(Default)]
pub struct Bindings<'a> {
    pub defined: FxHashSet<&'a str>,
    /// Each imported name, and the module that it comes from.
    pub imported: FxHashMap<&'a str, &'a str>,
}

/// One import statement: its module, and the names that it takes from there.
pub struct Import {
    pub statement: Span,
    pub module: Span,
    pub names: Vec<Span>,
}

/// A fenced block in a programming language.
pub struct Snippet<'a> {
    /// Its words outside strings, comments and imports, at their places in the doc.
    pub words: Vec<Word<'a>>,
    pub imports: Vec<Import>,
}

impl<'a> Snippet<'a> {
    pub fn read(body: &'a str, span: &Span, syntax: Syntax, bindings: &mut Bindings<'a>) -> Self {
        let mut words = Vec::new();
        lexer::words(&body[span.clone()], syntax, |word| {
            if word.context == Context::Code && is_identifier(word.text) {
                words.push(Word { at: word.at + span.start, ..word });
            }
        });
        let body = &body[..span.end];
        let mut imports: Vec<Import> = Vec::new();
        let mut used = Vec::new();
        let mut bindings_end = 0;
        for (position, word) in words.iter().enumerate() {
            if imports.last().is_some_and(|import| word.at < import.statement.end) {
                continue;
            }
            if let Some(import) = import(body, &words[position..], syntax, bindings) {
                imports.push(import);
                continue;
            }
            let rest = &body[word.at + word.text.len()..];
            if word.at < bindings_end && !is_type_or_value(&body[..word.at])
                || is_assigned(&body[..word.at], rest)
                || syntax == Syntax::CLike && follows_its_type(&body[..word.at], rest)
            {
                bindings.defined.insert(word.text);
            } else {
                used.push(*word);
                bindings_end = bindings_end.max(body.len() - rest.len() + bound_length(word.text, rest));
            }
        }
        Self { words: used, imports }
    }
}

/// How much of `rest` holds the names that `keyword` introduces.
fn bound_length(keyword: &str, rest: &str) -> usize {
    let line = &rest[..rest.floor_char_boundary(400)];
    let until = |ends: &[char]| line.find(ends).unwrap_or(line.len());
    match keyword {
        _ if !rest.starts_with([' ', '*']) => 0,
        "def" | "fn" | "function" | "func" | "fun" => {
            until(&['{', ')']).max(line.find(") ").map_or(0, |_| until(&['\n']).min(until(&['{']))))
        }
        "const" | "let" | "var" | "val" => {
            until(&['=', ';']).min(if line.trim_start().starts_with('{') { 400 } else { until(&['\n']) })
        }
        "for" => line.find(" in ").or_else(|| line.find(" of ")).unwrap_or(0).min(until(&['\n'])),
        "class" | "struct" | "enum" | "interface" | "type" | "trait" | "as" | "mod" | "object" | "namespace" => 2,
        _ => 0,
    }
}

/// `size_t write(` and `char *name,`, as C and Java declare things.
fn follows_its_type(before: &str, rest: &str) -> bool {
    let Some(before) = before.trim_end_matches('*').strip_suffix(' ') else { return false };
    let last = before.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
    let is_keyword = is_among(
        last,
        "return new await else throw throws typeof in of go defer yield default case extends implements",
    );
    is_identifier(last) && !is_keyword && rest.starts_with(['(', ')', ',', ';'])
}

/// What is being called with the argument that starts after `before`.
pub fn callee(before: &str) -> Option<&str> {
    let mut depth = 0;
    let opens = |&(_, c): &(usize, char)| {
        depth += i32::from(c == ')') - i32::from(c == '(');
        depth < 0
    };
    let (at, _) = before.char_indices().rev().take(600).find(opens)?;
    before[..at].rsplit(|c: char| !c.is_alphanumeric() && !"_.".contains(c)).next()?.split('.').next()
}

/// In a list of bindings, what follows `:` or `=` is not itself bound.
fn is_type_or_value(before: &str) -> bool {
    before.trim_end_matches([' ', '&', '*']).ends_with([':', '=', '.', '<', '>'])
}

/// `name = …`, `name := …`, `name => …` and `name: Type = …`, but not a keyword argument.
fn is_assigned(before: &str, rest: &str) -> bool {
    let is_member = before.ends_with('.') && !before.ends_with("self.") && !before.ends_with("this.");
    let is_annotated = rest.starts_with(": ")
        && before.trim_end_matches([' ', '\t']).ends_with('\n')
        && rest[..rest.floor_char_boundary(120)]
            .lines()
            .next()
            .is_some_and(|line| line.contains(" = ") || !line.contains([',', '{', '(', '[', '\'', '"']));
    is_annotated || !is_member && [" = ", " := ", " =>", ") =>"].iter().any(|sign| rest.starts_with(sign))
}

/// The import statement that starts at the first of `words`, if one does.
fn import<'a>(body: &'a str, words: &[Word<'a>], syntax: Syntax, bindings: &mut Bindings<'a>) -> Option<Import> {
    let keyword = words[0];
    if !matches!((keyword.text, syntax), ("import", _) | ("from", Syntax::Python) | ("use", Syntax::Rust)) {
        return None;
    }
    let start = keyword.at + keyword.text.len() + 1;
    let starts_line = body[..keyword.at].trim_end_matches([' ', '\t', '>']).ends_with('\n');
    let rest = body.get(start..).filter(|_| starts_line && body.as_bytes()[start - 1] == b' ')?;
    let rest = &rest[..rest.floor_char_boundary(2000)];
    let line_end = rest.find('\n').unwrap_or(rest.len());
    let list_end = rest[..line_end].find(['(', '{']).and_then(|_| rest.find([')', '}'])).unwrap_or(0);
    let statement = &rest[..list_end + rest[list_end..].find('\n').unwrap_or(rest.len() - list_end)];
    let dotted = statement.find(|c: char| !c.is_alphanumeric() && !"_.".contains(c)).unwrap_or(statement.len());
    let quoted =
        statement.find(['"', '\'']).and_then(|at| Some(at + 1..at + 1 + statement[at + 1..].find(['"', '\''])?));
    let (module, listed) = match (keyword.text, quoted) {
        ("from", _) => (0..dotted, statement.find(" import ")? + 8..statement.len()),
        ("use", _) => {
            let path = statement.split(['{', ';', ' ']).next()?;
            path.rfind("::").map_or((0..dotted, 0..0), |last| (0..last, last..statement.len()))
        }
        (_, Some(quoted)) => (quoted.clone(), statement.find('{').unwrap_or(0)..statement.find('}').unwrap_or(0)),
        (_, None) if syntax == Syntax::Python => (0..dotted, 0..0),
        (_, None) => statement[..dotted].rfind('.').map(|dot| (0..dot, dot..dotted))?,
    };
    let [module, listed, statement] = [module, listed, 0..statement.len()].map(|at| at.start + start..at.end + start);
    let mut names = Vec::new();
    let mut is_alias = false;
    for word in words[1..].iter().take_while(|word| word.at < statement.end) {
        if is_alias {
            bindings.defined.insert(word.text);
        } else if !matches!(word.text, "as" | "type" | "from" | "import" | "self" | "static") {
            bindings.imported.insert(word.text, &body[module.clone()]);
            // In `use a::{b::C}`, `C` is not the module's own.
            let is_nested = body[listed.start..word.at.max(listed.start)].matches("::").count() > 1;
            names.extend((listed.contains(&word.at) && !is_nested).then(|| word.at..word.at + word.text.len()));
        }
        is_alias = word.text == "as";
    }
    Some(Import { statement, module, names })
}
