//! Names of functions, types and members.

use super::{Found, MarkKind, Passage, Stance, Subject, path};
use crate::claims::{Symbol, code};
use crate::text::word::{is_among, is_compound, is_identifier};

const NOUNS: &str = "function fn func method class struct trait interface enum macro decorator protocol helper";

pub fn find(passage: &Passage, found: &mut Found) {
    if passage.is_code_span() {
        in_code_span(passage, found);
    }
    for word in passage.prose_words('(').filter(|word| word.ends_with("()")) {
        add(passage, word.trim_end_matches("()"), true, found);
    }
    // A list of tools or fields often sets each name in bold.
    let is_bold =
        passage.body[..passage.span.start].ends_with("**") && passage.body[passage.span.end..].starts_with("**");
    if *passage.kind == MarkKind::Prose && is_bold && is_compound(passage.text) {
        add(passage, passage.text, false, found);
    }
    for word in passage.snippet.iter().flat_map(|snippet| &snippet.words) {
        let end = word.at + word.text.len();
        let before = &passage.body[passage.span.start..word.at];
        let is_member = before.ends_with('.') || before.ends_with("::");
        if is_compound(word.text) || is_member && passage.body[end..].starts_with('(') {
            let in_chain = |c: char| c.is_alphanumeric() || "_.:".contains(c);
            let qualifiers =
                if is_member { &before[before.floor_char_boundary(before.len().saturating_sub(120))..] } else { "" };
            let length = qualifiers.len() - qualifiers.trim_end_matches(in_chain).len();
            let chain = passage.body[word.at - length..end].trim_start_matches(['.', ':']);
            if let Some(mut symbol) = symbol(passage, chain, false) {
                // A keyword argument belongs to whoever is called.
                let is_keyword = passage.body[end..].starts_with(['=', ':']) && !is_member;
                let imported = is_keyword.then(|| passage.scope.imported.get(code::callee(before)?)).flatten();
                if let Some(&module) = imported {
                    symbol.qualifiers.extend(code::callee(before).map(str::to_owned));
                    symbol.origin = Some(module.to_owned());
                }
                let is_own = passage.scope.defined.contains(word.text);
                let stance = if is_own { Stance::Elsewhen } else { Stance::Supposed };
                found.add_as(stance, word.at..end, Subject::Symbol(symbol));
            }
        }
    }
}

fn in_code_span(passage: &Passage, found: &mut Found) {
    let keywords = ["await ", "new ", "fn ", "def ", "class ", "struct ", "func ", "function "];
    let text = keywords.iter().find_map(|keyword| passage.text.strip_prefix(keyword)).unwrap_or(passage.text);
    let text = text.trim_start_matches(['@', '.', '&']);
    let (chain, rest) = text.split_at(text.find(['(', '<', '[', '!', '=']).unwrap_or(text.len()));
    let is_call = rest.trim_start_matches('!').starts_with('(');
    add(passage, chain, is_call || passage.neighbours().iter().any(|word| is_among(word, NOUNS)), found);
    // `src/pay.rs::refund` names a file and something in it.
    if let Some((file, name)) = chain.split_once([':', '#']).filter(|(file, _)| path::names_a_file(file)) {
        let name = name.trim_start_matches(':');
        if let Some(symbol) = symbol(passage, name, true) {
            found.add(passage.span_of(name), Subject::Symbol(Symbol { file: Some(file.to_owned()), ..symbol }));
        }
    }
}

fn add(passage: &Passage, chain: &str, is_explicit: bool, found: &mut Found) {
    let Some(mut symbol) = symbol(passage, chain, is_explicit) else { return };
    let is_capitalised = symbol.name.starts_with(char::is_uppercase) && symbol.name.contains(char::is_lowercase);
    symbol.file = stated_file(passage);
    if !(is_explicit
        || is_capitalised
        || is_compound(&symbol.name)
        || !symbol.qualifiers.is_empty()
        || symbol.file.is_some())
    {
        return;
    }
    // The doc's own snippet may define the name, or may be showing the real definition.
    let first = symbol.qualifiers.first().unwrap_or(&symbol.name).as_str();
    let stance = match [symbol.name.as_str(), first].map(|name| passage.scope.defined.contains(name)) {
        [true, _] => Stance::Negated,
        [_, true] => Stance::Supposed,
        // A whole signature is as often one that the reader might write.
        _ if passage.text.contains(": ") && ["fn ", "def "].iter().any(|keyword| passage.text.starts_with(keyword)) => {
            Stance::Supposed
        }
        _ => Stance::Asserted,
    };
    let mut span = passage.span_of(chain);
    span.end += if passage.body[span.end..].starts_with("()") { 2 } else { 0 };
    found.add_as(stance, span, Subject::Symbol(symbol));
}

fn symbol(passage: &Passage, chain: &str, is_explicit: bool) -> Option<Symbol> {
    let mut names = Vec::new();
    let mut rest = chain;
    while let Some(at) = rest.find(['.', '#', ':']) {
        names.push(Some(&rest[..at]).filter(|name| is_identifier(name))?.to_owned());
        rest = rest[at..].strip_prefix("::").or_else(|| rest[at..].strip_prefix(['.', '#']))?;
    }
    if !is_identifier(rest) || !names.is_empty() && path::names_a_file(chain) {
        return None;
    }
    names.push(rest.to_owned());
    let origin = passage.scope.imported.get(names[0].as_str()).map(|&module| module.to_owned());
    let name = names.pop().filter(|name| name.len() > 1 && !name.starts_with("__"))?;
    Some(Symbol { name, qualifiers: names, is_explicit, origin, file: None })
}

/// The file in "`name` in `file`", "`name` (`file`)" and the like.
fn stated_file(passage: &Passage) -> Option<String> {
    let rest = passage.body[passage.span.end..].strip_prefix('`')?;
    let mut parts = rest[..rest.floor_char_boundary(200)].split('`');
    let (between, file) = (parts.next()?, parts.next()?);
    let file = file.split(':').next().filter(|file| path::names_a_file(file))?;
    let words: Vec<_> =
        between.split(|c: char| c.is_whitespace() || "([*".contains(c)).filter(|w| !w.is_empty()).collect();
    let places = words.split_last().is_some_and(|(last, others)| {
        is_among(last, "in from")
            && others.iter().all(|word| is_among(word, NOUNS) || is_among(word, "is defined lives declared"))
    });
    (places && crate::model::role::is_code_extension(crate::text::path::extension(file))).then(|| file.to_owned())
}
