//! What a doc's snippets use, and what they define for themselves.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Listing;
use crate::languages::example::{Bindings, RecentExamples, Usage};
use crate::languages::lexer::{self, Context, Syntax, Word};
use crate::languages::{Ecosystem, Expr, Language};
use crate::model::iter::only;
use crate::text::word::{is_among, is_identifier};
use crate::text::{Span, covers};

/// The names of all of a doc's snippets.
#[derive(Default)]
pub struct Names<'a> {
    pub defined: FxHashSet<&'a str>,
    /// Those that they give to members of other people's types.
    pub members: FxHashSet<&'a str>,
    /// Each imported name, the module that it comes from, and what it is there.
    pub imported: FxHashMap<&'a str, (&'a str, Ecosystem, Expr)>,
    /// They carry from one snippet to the next of the same language.
    bindings: FxHashMap<Ecosystem, Bindings>,
}

/// Code in a programming language. Every span is in the doc.
#[derive(Default)]
pub struct Snippet<'a> {
    /// `None` for a code span whose language nothing tells.
    pub ecosystem: Option<Ecosystem>,
    /// Its words outside strings, comments and imports, in any language and whether or not it parses.
    pub words: Vec<Word<'a>>,
    pub usages: Vec<(Span, Usage)>,
    /// For a code span, what the snippets above have bound its first name to.
    pub receiver: Option<Expr>,
}

impl<'a> Snippet<'a> {
    pub fn of_fence(
        body: &'a str,
        span: &Span,
        language: &'static Language,
        names: &mut Names<'a>,
        recent: Option<&mut RecentExamples>,
    ) -> Self {
        let listing = Listing::of(body, span, Some(language));
        let bindings = names.bindings.entry(language.ecosystem).or_default();
        let example = match recent {
            Some(recent) => recent.read(language, &listing.text, bindings),
            None => language.example(&listing.text, bindings),
        };
        let text = |span: &Span| &body[listing.place(span)];
        names.members.extend(example.added_members.iter().map(text));
        for import in example.imports.iter().flat_map(|(_, imports)| imports) {
            match &import.local {
                Some(local) if import.is_renamed(&listing.text) => _ = names.defined.insert(text(local)),
                Some(local) => {
                    let imported = (text(&import.module), language.ecosystem, import.target(&listing.text));
                    names.imported.insert(text(local), imported);
                }
                None => {}
            }
        }
        let imports: Vec<_> = example.imports.iter().map(|(statement, _)| listing.place(statement)).collect();
        Self {
            ecosystem: Some(language.ecosystem),
            words: used_words(body, span, language.syntax, &imports, &mut names.defined),
            usages: example.usages.into_iter().map(|(span, usage)| (listing.place(&span), usage)).collect(),
            receiver: None,
        }
    }

    /// A code span does not say its language. One with options is written as JavaScript, and any other call as Python.
    pub fn of_span(body: &'a str, span: &Span, names: &Names) -> Self {
        let text = &body[span.clone()];
        let call = text.trim_start_matches("await ").trim_start_matches('@');
        let first = call.trim_start_matches("new ").split(['.', '(', ':']).next().unwrap_or_default();
        let known = names.bindings.iter().filter_map(|(&ecosystem, it)| Some((ecosystem, it.get(first)?.clone())));
        let (ecosystem, receiver) = only(known).unzip();
        let receiver = receiver.filter(|meaning| *meaning != Expr::Unknown);
        // It may be assigned, or stand inside a type.
        let start = first.split(" = ").next().unwrap_or_default().split('[').next().unwrap_or_default();
        let is_call = is_identifier(start) && call.contains(')') && call.contains(['=', '{', '"', '\'', '.']);
        let language =
            Language::of_fence(if call.contains("({") || call.contains(", {") { "typescript" } else { "python" });
        let mut bindings = Bindings::default();
        receiver.iter().for_each(|meaning| bindings.bind(first, meaning.clone()));
        let example = language.filter(|_| is_call).map(|language| language.example(call, &mut bindings));
        let start = span.end - call.len();
        let usages = example.into_iter().flat_map(|example| example.usages);
        let usages = usages.map(|(span, usage)| (span.start + start..span.end + start, usage)).collect();
        Self { ecosystem: ecosystem.filter(|_| receiver.is_some()), words: Vec::new(), usages, receiver }
    }
}

/// The words that a snippet uses. Those that it defines go to `defined`.
fn used_words<'a>(
    body: &'a str,
    span: &Span,
    syntax: Syntax,
    imports: &[Span],
    defined: &mut FxHashSet<&'a str>,
) -> Vec<Word<'a>> {
    let (body, mut used, mut bindings_end) = (&body[..span.end], Vec::new(), 0);
    lexer::words(&body[span.start..], syntax, |word| {
        let word = Word { at: word.at + span.start, ..word };
        if word.context != Context::Code || !is_identifier(word.text) || covers(imports, word.at) {
            return;
        }
        let rest = &body[word.at + word.text.len()..];
        if word.at < bindings_end && !is_type_or_value(&body[..word.at])
            || is_assigned(&body[..word.at], rest)
            || syntax == Syntax::CLike && follows_its_type(&body[..word.at], rest)
        {
            defined.insert(word.text);
        } else {
            used.push(word);
            bindings_end = bindings_end.max(body.len() - rest.len() + bound_length(word.text, rest));
        }
    });
    used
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
    // As in `(source: Source) => …` and `till: Till = …`, but not `if open: till = …`.
    let head = before.strip_suffix(": ").map(|head| head.rsplit(['\n', '(', ',']).next().unwrap_or(head).trim());
    let is_type = head.is_some_and(|head| {
        rest.starts_with(") =>") || !head.contains(' ') && !is_among(head, "else try except finally default")
    });
    is_annotated || !is_member && !is_type && [" = ", " := ", " =>", ") =>"].iter().any(|sign| rest.starts_with(sign))
}
