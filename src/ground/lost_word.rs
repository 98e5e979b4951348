//! What a word was in the file that dropped it, and what took its place.

use super::case::Case;
use super::impact::Side;
use super::past::Moment;
use super::verdict::{Certainty, Fault};
use crate::claims::{Claim, Subject};
use crate::evidence::{Evidence, uses};
use crate::git::{File, FileChange, TextDiff};
use crate::languages::lexer::{Context, has_word, is_word_byte};
use crate::languages::{Definition, Kind};
use crate::model::role::{Role, is_code_extension, is_fixture};
use crate::model::rule::Rule;
use crate::text::path::extension;
use crate::text::word::{Key, is_among, is_compound, is_screaming, pieces};

/// Where a word is dropped from many files at once, these are enough to find its declaration.
const MAX_FILES: usize = 24;

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Defined {
        kind: Kind,
        owner: Option<String>,
    },
    /// The whole of a string, as a tool's name or a JSON field's is.
    Literal,
    /// A key in a file of data.
    Setting,
    /// After a keyword such as `func`, in a language that has no grammar here.
    Guessed,
    /// Any other use outside a comment.
    Used,
}

impl Form {
    pub fn is_callable(&self) -> bool {
        matches!(
            self,
            Self::Defined { kind: Kind::Function | Kind::Method | Kind::Type | Kind::Macro | Kind::Export, .. }
        )
    }
}

/// One way in which a file has a word.
pub struct Declaration<'a> {
    pub spelling: String,
    pub form: Form,
    pub path: &'a str,
    pub source: &'a str,
    at: usize,
}

impl Declaration<'_> {
    /// Whether a file of data holds the project's settings, rather than a manifest's or another tool's.
    pub fn is_own_setting(&self) -> bool {
        let is_telling =
            |piece: &&str| is_among(piece, "config configs configuration settings defaults options schema application");
        !self.path.starts_with('.') && pieces(self.path).iter().any(is_telling)
    }

    /// Whether a string gives something its name, as in `tool("x")` or `name: "x"`, rather than asking for one.
    pub fn is_naming(&self) -> bool {
        const QUERIES: &str = "get has includes contains indexof startswith endswith match test replace split push append log \
            print equals pop getattr hasattr delete remove";
        let before = self.source[..self.at].trim_end_matches(['"', '\'', '`']).trim_end();
        let lead = before
            .trim_end_matches(['(', ':', '=', ' '])
            .rsplit(|c: char| !c.is_alphanumeric())
            .next()
            .unwrap_or_default();
        if before.ends_with('(') {
            !is_among(lead, QUERIES)
        } else {
            before.ends_with([':', '=']) && is_among(lead, "name use id json yaml toml rename alias")
        }
    }
    pub fn is_in_product(&self) -> bool {
        Role::of(self.path) == Role::Product
    }
}

pub fn declarations<'a>(evidence: &Evidence, file: File<'a>, source: &'a str, word: &str) -> Vec<Declaration<'a>> {
    let (key, path) = (Key::of(word), file.path);
    let is_code = is_code_extension(extension(path));
    let mut found = Vec::new();
    let (mut may_be_defined, mut is_local, mut is_keyword_led) = (false, false, false);
    uses::each(path, source, |used, is_declared| {
        if used.context == Context::Comment || Key::of(used.text) != key {
            return;
        }
        let (before, after) = (&source[..used.at], &source[used.at + used.text.len()..]);
        let is_quoted = before.ends_with(['"', '\'', '`']) && after.starts_with(['"', '\'', '`', ',']);
        let form = match used.context {
            _ if !is_code && after.trim_start_matches(['"', ' ']).starts_with([':', '=']) => Form::Setting,
            Context::String if is_code && (is_quoted || used.text.starts_with("--")) => Form::Literal,
            _ if is_declared && is_code && !crate::languages::has_grammar(path) => Form::Guessed,
            _ => Form::Used,
        };
        let line = &before[before.rfind('\n').map_or(0, |at| at + 1)..];
        let is_foreign = before.ends_with('.')
            && !["self.", "this.", "exports.", "prototype."].iter().any(|own| before.ends_with(own))
            || line.starts_with("import ") && !path.ends_with(".py")
            || line.starts_with("use ");
        is_local |= line.starts_with([' ', '\t'])
            && matches!(line.trim_start(), "const " | "let " | "let mut ")
            && !after.starts_with(':')
            && !is_screaming(used.text);
        may_be_defined |=
            used.context == Context::Code && !is_foreign || form == Form::Literal && after.get(1..2) == Some(":");
        is_keyword_led |= is_declared;
        found.push(Declaration { spelling: used.text.to_owned(), form, path, source, at: used.at });
    });
    // Parsing costs more than all the rest of an ordinary commit, so a mere use or a local is not parsed for.
    if is_keyword_led || may_be_defined && !is_local {
        for Definition { name, kind, owner, line, .. } in
            evidence.definitions(file).iter().flatten().filter(|found| Key::of(&found.name) == key)
        {
            let at = source.split_inclusive('\n').take(*line as usize - 1).map(str::len).sum();
            found.push(Declaration {
                spelling: name.clone(),
                form: Form::Defined { kind: *kind, owner: owner.clone() },
                path,
                source,
                at,
            });
        }
    }
    found
}

/// Whether a change takes away anything that a doc could mean by `word`. If not, the tree need not be searched.
pub fn may_be_lost(evidence: &Evidence, side: &Side, claim: &Claim, word: &str) -> bool {
    side.drops(word).flat_map(|edit| &edit.old).filter(|old| !is_fixture(&old.path)).any(|old| {
        let source = side.sources.get(old.id, || evidence.snapshot.repo.text(old.id).unwrap_or_default());
        let is_declaration = |found: &Declaration| match found.form {
            Form::Used => found.is_in_product() && (is_screaming(&found.spelling) || found.spelling.starts_with("--")),
            Form::Defined { .. } | Form::Guessed => true,
            Form::Literal | Form::Setting => found.is_in_product(),
        };
        let look = || declarations(evidence, old.file(), &source, word).iter().any(is_declaration);
        could_be_meant(claim, word, &old.path, &source) && *side.declared.get((old.path.clone(), Key::of(word)), look)
    })
}

/// A plain word such as `result` is some file's parameter every day. A doc means it only as a function, a type
/// or a type's member.
fn could_be_meant(claim: &Claim, word: &str, path: &str, source: &str) -> bool {
    let Subject::Symbol(symbol) = &claim.subject else { return true };
    let has_owner = symbol.qualifiers.last().is_some_and(|owner| {
        (owner.starts_with(char::is_uppercase) || !is_code_extension(extension(path))) && source.contains(owner)
    });
    let is_called = || {
        ["(", "<", " = (", " = async", " = function", "\n"].iter().any(|sign| source.contains(&format!("{word}{sign}")))
    };
    is_compound(word)
        || word.starts_with(char::is_uppercase)
        || has_owner
        || word == symbol.name && (symbol.file.is_some() || symbol.is_explicit && is_called())
}

/// A declaration that some edit took away.
pub struct Lost {
    pub certainty: Certainty,
    pub spelling: String,
    pub form: Form,
    pub edit: FileChange,
    pub moment: Moment,
    at: usize,
}

pub struct Successor {
    pub name: String,
    /// The declaration is the same but for its name.
    pub is_certain: bool,
}

impl Case<'_> {
    /// The weightiest declaration of `word` that is gone, as `weigh` has it.
    pub fn lost(&self, word: &str, weigh: impl Fn(&Declaration) -> Option<Certainty>) -> Option<Lost> {
        let mut drops = self.past.drops(word, |path| !is_fixture(path));
        drops.sort_by_key(|(edit, _)| Role::of(edit.path()) != Role::Product);
        let mut best: Option<Lost> = None;
        for (edit, moment) in drops.into_iter().take(MAX_FILES) {
            let Some(old) = &edit.old else { continue };
            let source = self.evidence.snapshot.repo.text(old.id).unwrap_or_default();
            let was_cited = self.was_cited(moment);
            for declaration in declarations(self.evidence, old.file(), &source, word) {
                let Some(weight) = weigh(&declaration) else { continue };
                let is_internal = declaration.form.is_callable() && self.is_for_insiders();
                let certainty =
                    if was_cited && (is_internal || !self.has_outlived(moment)) { weight } else { weight.weaker() };
                let Declaration { spelling, form, at, .. } = declaration;
                let rank = |certainty, form: &Form| (certainty, matches!(form, Form::Defined { .. }));
                if best.as_ref().is_none_or(|best| rank(best.certainty, &best.form) < rank(certainty, &form)) {
                    best = Some(Lost { certainty, spelling, form, edit: edit.clone(), moment, at });
                }
            }
            if best.as_ref().is_some_and(|best| best.certainty == Certainty::Certain && best.form != Form::Used) {
                break;
            }
        }
        best
    }

    /// The fault of citing a lost word. `restyle` writes a successor's name as the doc would.
    pub fn lost_word(&self, rule: &'static Rule, word: &str, lost: &Lost, restyle: impl Fn(&str) -> String) -> Fault {
        let successor = lost
            .successor(self.evidence)
            .filter(|successor| self.is_in_change() || self.evidence.vocabulary.exactly(&successor.name).is_some());
        let renamed = successor.as_ref().and_then(|successor| self.rewritten(word, &restyle(&successor.name)));
        let renamed = renamed.filter(|renamed| renamed != self.text());
        let is_fixable = renamed.is_some() && successor.is_some_and(|successor| successor.is_certain);
        let note = lost.edit.old.as_ref().map(|old| format!("it was in {}", old.path));
        Fault { is_fixable, note, ..self.loss(rule, lost.certainty, lost.moment, renamed) }
    }
}

impl Lost {
    /// The new word on the line that replaced the declaration's.
    pub fn successor(&self, evidence: &Evidence) -> Option<Successor> {
        let diff = self.edit.diff(&evidence.snapshot.repo).ok()?;
        let line = diff.old.line_of(self.at);
        let hunk = diff.hunks.iter().find(|hunk| hunk.old.contains(&line))?;
        let old = tokens(&diff.old.body[diff.old.line_span(line)]);
        let place = old.iter().position(|token| *token == self.spelling)?;
        let mut candidates: Vec<_> =
            hunk.new.clone().take(400).filter_map(|new| candidate(&diff, &old, place, new)).collect();
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (likeness, name) = *candidates.first()?;
        // Lines as alike as `X = 1` or `fn x() {` are told apart only by standing alone, or by a like name.
        let is_alone = candidates.iter().all(|&(other, other_name)| other_name == name || other < likeness);
        let is_in_place = hunk.old.len() == 1 && hunk.new.len() == 1
            || hunk.old.len() == hunk.new.len() && {
                let facing = hunk.new.start + line - hunk.old.start;
                candidate(&diff, &old, place, facing).is_some_and(|(_, found)| found == name) && hunk.old.len() <= 3
            };
        let is_alike = strsim::normalized_levenshtein(&self.spelling.to_lowercase(), &name.to_lowercase()) >= 0.5;
        let is_certain = likeness >= 1.0 && (is_in_place || is_alone && is_alike);
        (is_certain || is_alone && (is_alike || is_in_place)).then(|| Successor { name: name.to_owned(), is_certain })
    }
}

/// The word that stands where the lost one stood, if it is new to the file, and how alike the rest of the line is.
fn candidate<'a>(diff: &'a TextDiff, old: &[&str], place: usize, line: usize) -> Option<(f64, &'a str)> {
    let new = tokens(&diff.new.body[diff.new.line_span(line)]);
    let name =
        *new.get(place).filter(|name| name.bytes().any(is_word_byte) && old[..place].last() == new[..place].last())?;
    let same = old.iter().zip(&new).filter(|&(was, is)| was == is || *was == old[place] && *is == name).count();
    let likeness = same as f64 / old.len().max(new.len()) as f64;
    (likeness >= 0.5 && !has_word(&diff.old.body, name)).then_some((likeness, name))
}

/// Words, with any hyphens in them, and single signs.
fn tokens(line: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-');
    let mut found = Vec::new();
    let mut rest = line.trim_start();
    while let Some(first) = rest.chars().next() {
        let length = if is_word(first) { rest.find(|c| !is_word(c)).unwrap_or(rest.len()) } else { first.len_utf8() };
        found.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    found
}
