//! The names in code spans, snippets and running text.

use rustc_hash::FxHashSet;

use super::Symbol;
use super::member::Member;
use super::object::Object;
use crate::checks::api::Subject;
use crate::checks::argument::Call;
use crate::checks::{Claims, Passage, path};
use crate::documents::snippet::Snippet;
use crate::documents::{Pointer, Style, TokenKind};
use crate::languages::example::{Slot, Step, Usage};
use crate::languages::lexer::{self, Context, Syntax};
use crate::languages::{Ecosystem, Expr, is_code};
use crate::text::Span;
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
    let mut placed = FxHashSet::default();
    let subject = |expr: &Expr| Subject { expr: expr.clone(), ecosystem: snippet.ecosystem };
    for (span, usage) in &snippet.usages {
        let name = passage.document.slice(span).to_owned();
        match usage {
            // A relative import is of the reader's own file.
            Usage::Import { from } if from.root().words().all(|module| !module.starts_with(['.', '/', '~', '#'])) => {
                let origin = from.root().words().next().map(str::to_owned).zip(snippet.ecosystem);
                let by_name = Some(Symbol { name: name.clone(), origin, ..Symbol::default() });
                claims.add(span.clone(), Member { is_import: true, ..Member::new(subject(from), &name, by_name) });
            }
            // In a code span, the chain up to the first call has been read as a whole.
            Usage::Member { .. }
                if passage.is_code_span()
                    && !passage.document.slice(&(passage.span.start..span.start)).contains('(') => {}
            Usage::Member { of } if !name.starts_with("__") => {
                placed.insert(span.start);
                let by_name = by_name(passage, span).filter(|_| !passage.is_code_span());
                let may_be_property =
                    passage.language().is_some_and(|it| it.ecosystem == Ecosystem::Java && it.name != "java");
                claims.add(span.clone(), Member { may_be_property, ..Member::new(subject(of), &name, by_name) });
            }
            Usage::Call { callee, positional, keywords } if !passage.is_code_span() => {
                claims.add(
                    span.clone(),
                    Call { callee: subject(callee), positional: *positional, keywords: keywords.clone() },
                );
            }
            _ => {}
        }
    }
    for span in snippet.words.iter().map(|word| word.at..word.at + word.text.len()) {
        let symbol = by_name(passage, &span).filter(|_| !placed.contains(&span.start));
        symbol.into_iter().for_each(|symbol| claims.add(span.clone(), symbol));
    }
}

/// A word of a fence, if it says enough to be looked for by itself.
pub(super) fn by_name(passage: &Passage, span: &Span) -> Option<Symbol> {
    let body = &passage.document.text.body;
    let before =
        &body[body.floor_char_boundary(span.start.saturating_sub(CHAIN_REACH)).max(passage.span.start)..span.start];
    let is_member = before.ends_with('.') || before.ends_with("::");
    let in_chain = |c: char| is_member && (c.is_alphanumeric() || "_.:".contains(c));
    let chain = &body[span.start - (before.len() - before.trim_end_matches(in_chain).len())..span.end];
    let chain = chain.trim_start_matches(['.', ':']);
    let is_types_method = is_member && body[span.end..].starts_with('(') && chain.starts_with(char::is_uppercase);
    (is_compound(&body[span.clone()]) || is_types_method).then(|| symbol(passage, chain, false)).flatten()
}

/// The same for a keyword or a key. One in quotes is data, unless its slot is known.
pub fn of_key(passage: &Passage, span: &Span, slot: &Slot) -> Option<Symbol> {
    let is_quoted = passage.document.text.body[span.end..].starts_with(['"', '\'']);
    let is_read = !is_quoted && (!passage.is_code_span() || matches!(slot.steps[..], [Step::Keyword(_)]));
    by_name(passage, span).filter(|_| is_read).map(|symbol| Symbol { is_argument: true, ..symbol })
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
        match receiver(passage, &symbol) {
            Some(of) => claims.add(span, Member::new(of, &symbol.name.clone(), Some(symbol))),
            None => claims.add(span, symbol),
        }
    }
}

/// What the qualifiers of a name in prose stand for, by the doc's snippets.
fn receiver(passage: &Passage, symbol: &Symbol) -> Option<Subject> {
    let first = symbol.qualifiers.first().filter(|_| symbol.file.is_none())?;
    let bound = passage.snippet.and_then(|snippet| Some((snippet.ecosystem, snippet.receiver.clone()?)));
    let imported =
        || passage.names.imported.get(first.as_str()).map(|(_, ecosystem, it)| (Some(*ecosystem), it.clone()));
    let (ecosystem, root) = bound.or_else(imported).unwrap_or((None, Expr::Name(first.clone())));
    Some(Subject {
        expr: symbol.qualifiers[1..].iter().take(CHAIN_REACH).fold(root, |of, name| of.member(name)),
        ecosystem,
    })
}

fn symbol(passage: &Passage, chain: &str, is_explicit: bool) -> Option<Symbol> {
    let mut names = Vec::new();
    let mut rest = chain;
    while let Some(at) = rest.find(['.', '#', ':']) {
        names.push(Some(&rest[..at]).filter(|name| is_identifier(name))?.to_owned());
        rest = rest[at..].strip_prefix("::").or_else(|| rest[at..].strip_prefix(['.', '#']))?;
    }
    if !is_identifier(rest)
        || rest.len() < 2 && names.is_empty()
        || rest.starts_with("__")
        || !names.is_empty() && path::names_a_file(chain)
    {
        return None;
    }
    let first = names.first().map_or(rest, String::as_str);
    let origin = passage.names.imported.get(first).map(|&(module, ecosystem, _)| (module.to_owned(), ecosystem));
    let defined = &passage.names.defined;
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
