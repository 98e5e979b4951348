//! From a reference to its source, and back.

use super::Editing;
use crate::languages::signature;
use crate::text::word::is_in_word;
use crate::text::{Span, Text};
use crate::verify::citations;
use crate::workspace::{Citation, Cited, Part};

/// What a reference means.
pub struct Referent {
    /// Where the reference stands: the line and the column of its start, and of its end.
    pub reference: [(u32, u32); 2],
    pub file: Text,
    /// The declaration's name, or the start of the line or the file that is cited.
    pub span: Span,
    /// The declaration's signature, or the line that is cited.
    pub shown: Option<String>,
}

impl Editing {
    /// For the reference at a line and a column of a doc.
    pub fn referent(&self, typed: &Text, position: (u32, u32)) -> Option<Referent> {
        let page = self.counts_unsaved(&typed.name).then(|| self.page(typed.clone()))?;
        let doc = &page.document.text;
        let (reference, target) = self.workspace.target_at(&page, doc.offset_at(position))?;
        let file = self.text(&target.path).unwrap_or_else(|| Text::new(&target.path, ""));
        let line = file.line_span(target.line.unwrap_or(1) as usize);
        let name = target.declared.as_ref().map(|declared| declared.at..declared.at + declared.name.len());
        let name = name.filter(|name| file.body.get(name.clone()) == target.declared.as_ref().map(|it| &*it.name));
        let shown = match &target.declared {
            Some(declared) if name.is_some() => Some(signature::span(&file, declared)),
            _ => target.line.map(|_| line.clone()),
        };
        let withheld = self.censor().withheld_in(&file);
        let shown = shown.filter(|span| withheld.range(file.lines_of(span)).next().is_none());
        Some(Referent {
            reference: [reference.start, reference.end].map(|at| doc.position_of(at)),
            span: name.unwrap_or(line.start..line.start),
            shown: shown.map(|span| signature::text(&file, span)),
            file,
        })
    }

    /// The places that cite the declaration or the heading at a line and a column of the editor's text.
    pub fn citations(&self, typed: &Text, position: (u32, u32)) -> Vec<Citation> {
        let path = typed.name.as_str();
        let part = if self.counts_unsaved(path) {
            Some(Part::Heading(position.0))
        } else {
            declaration_at(path, typed, typed.offset_at(position))
        };
        let cited = part.map(|part| Cited { path: path.to_owned(), part });
        cited.map(|cited| citations::of(&cited, &self.workspace, self.settings())).unwrap_or_default()
    }
}

/// The one whose name stands at an offset, or else those of the file that have the word there as their name.
fn declaration_at(path: &str, source: &Text, at: usize) -> Option<Part> {
    let all = crate::index::declarations_of(path, &source.body);
    let start = source.body[..at].trim_end_matches(is_in_word).len();
    let word = source.body[start..].split(|c| !is_in_word(c)).next()?;
    let own =
        all.iter().find(|it| (it.at..=it.at + it.name.len()).contains(&at) && it.line as usize == source.line_of(at));
    let found: Vec<_> =
        own.map_or_else(|| all.iter().filter(|it| it.name == word).cloned().collect(), |it| vec![it.clone()]);
    (!found.is_empty()).then_some(Part::Declarations(found))
}
