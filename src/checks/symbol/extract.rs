//! The names in code spans, snippets and running text.

use super::Symbol;
use super::object::Object;
use crate::checks::{Claims, Passage, path};
use crate::documents::snippet::{self, Snippet};
use crate::documents::{Pointer, Style, TokenKind};
use crate::languages::is_code;
use crate::languages::lexer::{self, Context, Syntax};
use crate::text::word::{is_among, is_compound, is_identifier};

const NOUNS: &str = "function fn func method class struct trait interface enum macro decorator protocol helper";
/// How far back a chain of qualifiers is read.
const CHAIN_REACH: usize = 120;

pub fn extract(passage: &Passage, claims: &mut Claims) {
    if let TokenKind::Target(Pointer::Object { is_needed }) = passage.kind {
        Object::of(passage.value(), is_needed).into_iter().for_each(|object| claims.add(passage.span.clone(), object));
    }
    if passage.is_code_span() {
        in_code_span(passage, claims);
    }
    for call in passage.words.iter().filter_map(|word| word.strip_suffix("()")) {
        add(passage, call, true, claims);
    }
    // A list of tools or fields often sets each name in bold.
    let is_bold = matches!(passage.kind, TokenKind::Text) && passage.style == Style::Bold;
    if is_bold && is_compound(passage.text) {
        add(passage, passage.text, false, claims);
    }
    passage.snippet.into_iter().for_each(|snippet| in_snippet(passage, snippet, claims));
}

fn in_snippet(passage: &Passage, snippet: &Snippet, claims: &mut Claims) {
    let body = &passage.document.text.body;
    for import in &snippet.imports {
        let module = &body[import.module.clone()];
        for name in import.names.iter().filter(|_| !module.starts_with(['.', '/', '~', '#'])) {
            let (name, span, origin) = (body[name.clone()].to_owned(), name.clone(), Some(module.to_owned()));
            claims.add(span, Symbol { name, origin, is_import: true, ..Symbol::default() });
        }
    }
    for word in &snippet.words {
        let end = word.at + word.text.len();
        let before =
            &body[body.floor_char_boundary(word.at.saturating_sub(CHAIN_REACH)).max(passage.span.start)..word.at];
        let is_member = before.ends_with('.') || before.ends_with("::");
        let in_chain = |c: char| is_member && (c.is_alphanumeric() || "_.:".contains(c));
        let chain = body[word.at - (before.len() - before.trim_end_matches(in_chain).len())..end]
            .trim_start_matches(['.', ':']);
        let is_types_method = is_member && body[end..].starts_with('(') && chain.starts_with(char::is_uppercase);
        let Some(mut symbol) =
            (is_compound(word.text) || is_types_method).then(|| symbol(passage, chain, false)).flatten()
        else {
            continue;
        };
        // A keyword argument belongs to whoever is called.
        let is_keyword = body[end..].starts_with(['=', ':']) && !is_member;
        let callee = is_keyword.then(|| snippet::callee(&body[passage.span.start..word.at])).flatten();
        if let Some(&module) = callee.and_then(|callee| passage.bindings.imported.get(callee)) {
            symbol.origin = Some(module.to_owned());
        }
        claims.add(word.at..end, symbol);
    }
}

fn in_code_span(passage: &Passage, claims: &mut Claims) {
    let keywords = ["await ", "new ", "fn ", "def ", "class ", "struct ", "func ", "function "];
    let text = keywords.iter().find_map(|keyword| passage.text.strip_prefix(keyword)).unwrap_or(passage.text);
    let text = text.trim_start_matches(['@', '.', '&']);
    let (chain, rest) = text.split_at(text.find(['(', '<', '[', '!', '=']).unwrap_or(text.len()));
    let is_call = rest.trim_start_matches('!').starts_with('(');
    add(passage, chain, is_call || passage.neighbours().iter().any(|word| is_among(word, NOUNS)), claims);
    // `src/pay.rs::refund` names a file and something in it.
    if let Some((file, name)) = chain.split_once([':', '#']).filter(|(file, _)| path::names_a_file(file)) {
        let name = name.trim_start_matches(':');
        if let Some(symbol) = symbol(passage, name, true) {
            claims.add(passage.span_of(name), Symbol { file: Some(file.to_owned()), ..symbol });
        }
    }
    lexer::words(if is_call { rest } else { "" }, Syntax::Python, |word| {
        let after = &rest[word.at + word.text.len()..];
        let is_keyword = word.context == Context::Code && after.starts_with('=') && !after.starts_with("==");
        if let Some(symbol) =
            (is_keyword && is_compound(word.text)).then(|| symbol(passage, word.text, false)).flatten()
        {
            claims.add(passage.span_of(word.text), Symbol { is_argument: true, ..symbol });
        }
    });
}

fn add(passage: &Passage, chain: &str, is_explicit: bool, claims: &mut Claims) {
    let Some(mut symbol) = symbol(passage, chain, is_explicit) else { return };
    symbol.file = stated_file(passage);
    let is_capitalised = symbol.name.starts_with(char::is_uppercase) && symbol.name.contains(char::is_lowercase);
    if is_explicit
        || is_capitalised
        || is_compound(&symbol.name)
        || !symbol.qualifiers.is_empty()
        || symbol.file.is_some()
    {
        // A whole signature is as often one that the reader might write.
        symbol.is_defined_in_doc |=
            passage.text.contains(": ") && ["fn ", "def "].iter().any(|keyword| passage.text.starts_with(keyword));
        let mut span = passage.span_of(chain);
        span.end += if passage.document.text.body[span.end..].starts_with("()") { 2 } else { 0 };
        claims.add(span, symbol);
    }
}

fn symbol(passage: &Passage, chain: &str, is_explicit: bool) -> Option<Symbol> {
    let mut names = Vec::new();
    let mut rest = chain;
    while let Some(at) = rest.find(['.', '#', ':']) {
        names.push(Some(&rest[..at]).filter(|name| is_identifier(name))?.to_owned());
        rest = rest[at..].strip_prefix("::").or_else(|| rest[at..].strip_prefix(['.', '#']))?;
    }
    if !is_identifier(rest)
        || rest.len() < 2
        || rest.starts_with("__")
        || !names.is_empty() && path::names_a_file(chain)
    {
        return None;
    }
    let first = names.first().map_or(rest, String::as_str);
    let origin = passage.bindings.imported.get(first).map(|&module| module.to_owned());
    let defined = &passage.bindings.defined;
    let is_defined_in_doc = defined.contains(rest) || first.starts_with(char::is_uppercase) && defined.contains(first);
    Some(Symbol {
        name: rest.to_owned(),
        qualifiers: names,
        is_explicit,
        origin,
        is_defined_in_doc,
        ..Symbol::default()
    })
}

/// The file in "`name` in `file`" and the like.
fn stated_file(passage: &Passage) -> Option<String> {
    let between = Some(passage.prose_at(1)).filter(|between| between.len() < 40)?;
    let mut tokens = (2..=3).filter_map(|steps| passage.document.beside(passage.position, steps));
    let token = tokens
        .find(|token| !matches!(token.kind, TokenKind::Target(_)))
        .filter(|token| matches!(token.kind, TokenKind::Code))?;
    let file = passage
        .document
        .slice(&token.span)
        .split(':')
        .next()
        .filter(|file| path::names_a_file(file) && is_code(file))?;
    let words: Vec<_> =
        between.split(|c: char| c.is_whitespace() || c == '(').filter(|word| !word.is_empty()).collect();
    let (last, others) = words.split_last()?;
    let places_it = is_among(last, "in from")
        && others.iter().all(|word| is_among(word, NOUNS) || is_among(word, "is defined lives declared"));
    places_it.then(|| file.to_owned())
}
