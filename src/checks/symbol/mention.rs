//! A name in passing: in a type, a template, a log, a comment of an example, or a declaration that the doc copies out.
//! It could be anyone's, so only a change that takes it away from the project is a fault.

use super::Symbol;
use super::extract::by_name;
use crate::checks::variable::Variable;
use crate::checks::{
    Binding, Claims, Context, Fit, Passage, Problem, Reason, Reference, Resolution, Successor, Supplier, Target,
};
use crate::documents::{Label, TokenKind};
use crate::index::classify::Area;
use crate::index::{Earlier, Fact};
use crate::languages::lexer::{self, Syntax};
use crate::languages::{Kind, is_code};
use crate::text::path;
use crate::text::word::{is_among, is_compound, is_identifier, is_screaming};

#[derive(Debug)]
struct Mention {
    of: Box<dyn Reference>,
    /// Where it leads, if it is the label of a link to another site.
    address: Option<String>,
    /// The file that a declaration is copied from, by the comment above it.
    file: Option<String>,
}

pub fn extract(passage: &Passage, claims: &mut Claims) {
    if !matches!(passage.kind, TokenKind::Code | TokenKind::Fence(_)) {
        return;
    }
    let (text, source) = (passage.text, stated_source(passage));
    lexer::words(text, Syntax::Plain, |word| {
        if !is_compound(word.text) || !is_identifier(word.text) {
            return;
        }
        let span = passage.span_of(word.text);
        let line = passage.document.text.line_span(passage.document.text.line_of(span.start));
        let line = &passage.document.text.body[line.start.max(passage.span.start)..line.end.min(passage.span.end)];
        let is_in_path =
            text[..word.at].ends_with(['/', '-']) || text[word.at + word.text.len()..].starts_with(['/', '-']);
        let is_old_line = matches!(passage.kind, TokenKind::Fence(Label::Unknown)) && line.starts_with('-');
        let is_readers = passage.names.defined.contains(word.text) && !describes(line, word.text);
        if is_in_path || is_old_line || is_readers && source.is_none() {
            return;
        }
        let of: Box<dyn Reference> = match by_name(passage, &span) {
            Some(symbol) if symbol.qualifiers.is_empty() && is_screaming(word.text) => Box::new(Variable(symbol.name)),
            Some(symbol) => Box::new(Symbol { is_defined_in_doc: false, ..symbol }),
            None => return,
        };
        let address = passage.document.address_at(span.start).map(str::to_owned);
        let mention = Mention { of, address, file: source.filter(|_| is_readers).map(str::to_owned) };
        // The claim about `shop_config.get()` is about the method alone, and that about `A.b.c` leaves `A` out.
        let rest = &text[word.at + word.text.len()..];
        let is_receiver = passage.is_code_span()
            && word.at == 0
            && rest.starts_with('.')
            && (text.starts_with(char::is_lowercase) && text.contains('(')
                || text.starts_with(char::is_uppercase)
                    && rest[1..].split('(').next().is_some_and(|it| it.contains('.')));
        if is_receiver { claims.add_over(span, mention) } else { claims.add(span, mention) }
    });
}

/// The source file that the comment on a block's first line names.
fn stated_source<'a>(passage: &Passage<'a>) -> Option<&'a str> {
    let first = passage.text.lines().next().filter(|_| !passage.is_code_span())?.trim();
    let path = first.strip_prefix("// ").or(first.strip_prefix("# "))?.split([' ', ':']).next()?;
    (path.contains('/') && is_code(path)).then_some(path)
}

/// Whether a line declares `name` as a reference page does: as a type, or as a function with no body. Whatever else an
/// example declares is the reader's own.
fn describes(line: &str, name: &str) -> bool {
    let line = &line[..line.floor_char_boundary(400)];
    let before = line.split(name).next().unwrap_or_default();
    let has_body = line.trim_end().ends_with([':', '{', '(', '}']) || line.contains(" = ");
    // Go puts a receiver between the keyword and the name.
    let keyword = before
        .split_whitespace()
        .rfind(|word| is_among(word, "interface type struct enum trait func fn def function fun"));
    match keyword {
        Some("func") => !has_body && (before.ends_with("func ") || before.ends_with(") ")),
        Some(keyword) if !before.trim_end().ends_with(keyword) => false,
        Some("fn" | "def" | "function" | "fun") => !has_body,
        keyword => keyword.is_some(),
    }
}

impl Reference for Mention {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        self.of.depends_on()
    }

    fn is_in_passing(&self) -> bool {
        true
    }

    fn resolve(&self, context: &Context) -> Resolution {
        let is_ours =
            |address: &String| address.split(['/', '.', '#']).any(|part| context.index.project().is_named(part));
        if !self.address.as_ref().is_none_or(is_ours) {
            return Resolution::Unknown(Reason::Foreign);
        }
        let is_sure = |target: &Target| {
            let is_variable = |kind: Kind| kind == Kind::Literal && is_screaming(context.text());
            Area::of(&target.path) == Area::Product
                && self.file.as_ref().is_none_or(|file| path::ends_with(&target.path, file))
                && target
                    .declared
                    .as_ref()
                    .is_some_and(|it| it.kind.is_item() && target.fit == Fit::Exact || is_variable(it.kind))
        };
        match self.of.resolve(context) {
            Resolution::Found(target) if is_sure(&target) => Resolution::Found(target),
            Resolution::Absent(problem) => {
                Resolution::Absent(Problem { binding: Binding::Loose, open: Some(Reason::NoReference), ..problem })
            }
            _ => Resolution::Unknown(Reason::NoReference),
        }
    }

    fn suppliers(&self, context: &Context) -> Vec<Supplier> {
        self.of.suppliers(context)
    }

    fn successor(&self, context: &Context, target: &Target, earlier: &Earlier) -> Option<Successor> {
        self.of.successor(context, target, earlier)
    }
}
