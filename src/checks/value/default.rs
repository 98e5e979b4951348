//! "`timeout` defaults to 30", and a table's column of defaults.

use std::sync::LazyLock;

use regex::Regex;

use super::Prose;
use crate::checks::{
    Binding, Claims, Context, Fit, Passage, Problem, Reason, Reference, Resolution, Successor, Target,
};
use crate::documents::{BlockKind, Token, TokenKind};
use crate::index::classify::Area;
use crate::index::{Certainty, Declared, Earlier, Fact, Use};
use crate::languages::{Expr, Kind};
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::text::Span;
use crate::text::word::{is_among, is_compound, is_identifier, is_in_word};

pub const WRONG_DEFAULT: Rule = Rule {
    id: "wrong-default",
    severity: Severity::Warning,
    summary: "A sentence or a table gives a default that is not the one which the parameter, the field or the flag has.",
    before: "The `timeout` of `Till` defaults to 30.",
    after: "The `timeout` of `Till` defaults to 60.",
};

/// A value that ends its clause, but for a unit. One that goes on, as in "`a` if …", is only one of several defaults.
const VALUE: &str = r#"(?:`(?<code>[^`\s]+)`|(?<plain>-?\d+(?:[._]\d+)*|(?i:true|false)|"[^"\s]+"))(?<unit> ?[a-zA-Z%]+)?\s*(?:[.,;](?:\s|$)|[()\]]|$)"#;
static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
    let cue = r"\b[Dd]efault(?:(?:s|ing)\s+to|(?:\s+value)?(?:\s+`[^`]+`)?\s+is|(?:\s+value)?\s*[:=]?)\s*";
    Regex::new(&format!("{cue}{VALUE}")).expect("it is a valid expression")
});
static CELL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^(?:-?\d+(?:[._]\d+)*|(?i:true|false)|"[^"\s]+")$"#).expect("it is a valid expression")
});

#[derive(Debug)]
struct Stated {
    value: String,
    /// The source may count in another.
    has_unit: bool,
    /// What it may be the default of, and the names in the headings above, which may say whose that is.
    names: Vec<String>,
    owners: Vec<String>,
}

/// The names in a code span or a heading: `Till` and `timeout` of `Till(timeout=…)`.
fn names_in(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(['<', '=']).next().unwrap_or_default().split(|c| !is_in_word(c));
    words.filter(|word| word.len() > 2 || is_identifier(word) && word.len() > 1).map(str::to_owned)
}

fn add(passage: &Passage, span: Span, has_unit: bool, mut names: Vec<String>, claims: &mut Claims) {
    let document = passage.document;
    let words = |heading: usize| -> Vec<_> {
        let tokens = document.tokens[document.blocks[heading].tokens.clone()].iter();
        let texts =
            tokens.filter(|token| !matches!(token.kind, TokenKind::Target(_))).map(|token| document.slice(&token.span));
        texts.flat_map(names_in).collect()
    };
    let headings: Vec<_> = document.headings_of(document.tokens[passage.position].block).map(words).collect();
    // Under a heading that is one name, a default that names nothing is that one's.
    if names.is_empty() {
        names = headings.first().filter(|words| words.len() <= 2).cloned().unwrap_or_default();
    }
    let value = document.slice(&span).to_owned();
    if !names.is_empty() && !value.contains(['(', '[', '{', '<', '$']) {
        claims.add_over(span, Stated { value, has_unit, names, owners: headings.concat() });
    }
}

pub fn in_prose(passage: &Passage, prose: &Prose, claims: &mut Claims) {
    for found in STATEMENT.captures_iter(&prose.text).take(8) {
        let Some(value) = found.name("code").or(found.name("plain")) else { continue };
        let spans = |text: &str| -> Vec<_> { text.split('`').skip(1).step_by(2).flat_map(names_in).collect() };
        // An entry of a list or a table is about the name that it starts with.
        let is_entry = matches!(passage.block().kind, BlockKind::Item | BlockKind::Row);
        let before = prose.text[..value.start()].trim_end_matches('`');
        let leading =
            before.trim_start().strip_prefix('`').and_then(|rest| rest.split('`').next()).filter(|_| is_entry);
        let names = match leading {
            Some(leading) => names_in(leading).collect(),
            None => spans(before.get(prose.sentence(found.get_match().start()).start..).unwrap_or_default()),
        };
        let next = found
            .name("unit")
            .map(|unit| unit.as_str())
            .or(prose.text[found.get_match().end()..].split_whitespace().next());
        if !next.is_some_and(|word| is_among(word.trim(), "if when unless or but except")) {
            add(passage, prose.place(value.range()), found.name("unit").is_some(), names, claims);
        }
    }
}

pub fn in_row(passage: &Passage, claims: &mut Claims) {
    let (document, row) = (passage.document, passage.block());
    if row.kind != BlockKind::Row || row.group == document.tokens[passage.position].block {
        return;
    }
    let says_default = |token: &&Token| {
        is_among(document.slice(&token.span).trim().trim_end_matches(" value").trim_end_matches(" Value"), "default")
    };
    let Some(header) = document.tokens[document.blocks[row.group].tokens.clone()].iter().find(says_default) else {
        return;
    };
    let tokens = document.tokens[row.tokens.clone()].iter().filter(|token| !matches!(token.kind, TokenKind::Target(_)));
    let [value] = tokens.clone().filter(|token| token.column == header.column).collect::<Vec<_>>()[..] else { return };
    let text = document.slice(&value.span);
    // The name is in the first column or, after a short flag, in the second.
    let named = tokens
        .filter(|token| token.column < header.column && token.column <= 2)
        .map(|token| document.slice(&token.span).trim());
    let names = named
        .filter(|name| !name.contains(' ') || name.starts_with('-'))
        .map(|name| names_in(name).collect::<Vec<_>>())
        .find(|it| !it.is_empty());
    if let Some(names) =
        names.filter(|_| if matches!(value.kind, TokenKind::Code) { !text.contains(' ') } else { CELL.is_match(text) })
    {
        add(passage, value.span.clone(), false, names, claims);
    }
}

/// The default of a declaration, if that is a literal or a constant of its own file. `None` and the like mostly stand for
/// a value that is worked out later.
fn default_of(declared: &Declared) -> Option<&str> {
    let value = match &declared.value {
        Expr::Name(constant) => {
            &declared.facts.named(constant).iter().find(|it| it.kind == Kind::Constant && it.name == *constant)?.value
        }
        value => value,
    };
    let (Expr::Text(text) | Expr::Scalar(text)) = value else { return None };
    let is_unset = declared.kind == Kind::Flag && is_among(text, "0 0s -1");
    Some(text.as_str()).filter(|text| !text.is_empty() && !is_among(text, "none null nil undefined") && !is_unset)
}

fn number(text: &str) -> Option<f64> {
    text.replace('_', "").trim_end_matches(['f', 'F', 'L']).parse().ok()
}

impl Stated {
    fn text(&self) -> &str {
        self.value.trim_matches(['"', '\''])
    }

    fn is(&self, actual: &str) -> bool {
        self.text().eq_ignore_ascii_case(actual)
            || number(actual).is_some_and(|actual| number(self.text()) == Some(actual))
    }

    fn is_default_of(&self, declared: &Declared) -> bool {
        default_of(declared).is_some_and(|actual| self.is(actual))
    }

    /// The declarations that it may be about, and whether it can be about no other.
    fn candidates(&self, context: &Context) -> (Vec<Declared>, bool) {
        let takes_a_value = |it: &Declared, name: &str| match it.kind {
            Kind::Flag => it.attributes.iter().any(|own| own == name),
            Kind::Parameter | Kind::Field => it.name == name || it.attributes.iter().any(|it| it.contains("serde")),
            // A constant may be the default, or only the setting's name.
            Kind::Constant => it.name == name && self.is_default_of(it),
            Kind::Key => {
                it.name == name && it.owner.as_ref().is_some_and(|owner| owner.to_lowercase().contains("default"))
            }
            _ => false,
        };
        let of = |name: &String| -> Vec<_> {
            let is_wanted = |it: &Use| it.seen.area == Area::Product;
            context.index.declarations(name, is_wanted).filter(|it| takes_a_value(it, name)).collect()
        };
        // Of `a.b`, it is the default of `b`.
        let mut named = self
            .names
            .iter()
            .rev()
            .filter(|name| !name.starts_with(char::is_uppercase) || self.names.len() == 1)
            .map(of)
            .filter(|all| !all.is_empty());
        let (all, is_alone) = (named.next().unwrap_or_default(), named.next().is_none());
        let with_owner = |is_named: &dyn Fn(&String) -> bool| -> Vec<_> {
            all.iter().filter(|it| it.owner.as_ref().is_some_and(is_named)).cloned().collect()
        };
        let near = with_owner(&|owner| self.names.contains(owner) || self.owners.contains(owner));
        if !near.is_empty() {
            // The text may name one command or type, and go on about another.
            let may_fit = |it: &Declared| default_of(it).map_or(it.kind == Kind::Flag, |actual| self.is(actual));
            let fits_another = all.iter().any(may_fit);
            let fits_near = near.iter().any(|it| self.is_default_of(it));
            return (near, is_alone && (fits_near || !fits_another));
        }
        let mut on_page = with_owner(&|owner| is_compound(owner) && context.page.names(owner));
        // A type that the page names may inherit the default from one that it does not.
        let is_base = |it: &&Declared| it.kind == Kind::Field && self.is_default_of(it);
        if !on_page.is_empty() {
            on_page.extend(all.iter().filter(is_base).cloned());
        }
        let is_unique = matches!(&all[..], [only] if only.kind == Kind::Flag || is_compound(&only.name));
        (if on_page.is_empty() { all } else { on_page }, is_unique && is_alone)
    }
}

impl Reference for Stated {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        self.names.iter().map(|name| Fact::Name(name)).chain([Fact::literal(self.text())]).collect()
    }

    fn subjects(&self) -> Vec<Fact<'_>> {
        Vec::new()
    }

    fn resolve(&self, context: &Context) -> Resolution {
        let (candidates, is_telling) = self.candidates(context);
        if let Some(declared) = candidates.iter().find(|it| self.is_default_of(it)) {
            let is_sure = is_telling || is_compound(&declared.name) || candidates.len() == 1;
            return Resolution::Found(Target::declaration(
                &WRONG_DEFAULT,
                declared.clone(),
                if is_sure { Fit::Exact } else { Fit::Chance },
            ));
        }
        // A word, or `Mode.FAST`, may be a name for the number or the string in the source.
        let is_alike = |actual: &&str| match (number(actual), number(self.text())) {
            (None, None) => actual.contains('.') || !self.text().contains('.'),
            (actual, stated) => actual.is_some() == stated.is_some(),
        };
        let mut actual = candidates.iter().filter_map(|it| Some((it, default_of(it).filter(is_alike)?)));
        let Some((declared, actual)) = actual.next() else { return Resolution::Unknown(Reason::NoReference) };
        let is_known = candidates.iter().all(|it| default_of(it).is_some());
        Resolution::Mismatch(Problem {
            rule: &WRONG_DEFAULT,
            subject: declared.name.clone(),
            message: format!("the default of `{}` is `{actual}`, not `{}`", declared.name, self.text()),
            binding: if is_telling && is_known && !self.has_unit { Binding::Bound } else { Binding::Loose },
            open: None,
        })
    }

    fn scope(&self, context: &Context) -> Option<Declared> {
        self.candidates(context).0.into_iter().find(|it| default_of(it).is_some())
    }

    fn successor(&self, context: &Context, target: &Target, _: &Earlier) -> Option<Successor> {
        let (old, candidates) = (target.declared.as_ref()?, self.candidates(context).0);
        let now = candidates.iter().find(|it| it.path == old.path && it.owner == old.owner)?;
        // The sentence around it may explain the old value.
        Some(Successor { text: context.rewritten(self.text(), default_of(now)?)?, certainty: Certainty::Guess })
    }
}
