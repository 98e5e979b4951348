//! The findings of one cause, with a few of their source lines.

use annotate_snippets::renderer::DEFAULT_TERM_WIDTH;
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Layout;
use crate::model::finding::Finding;
use crate::report::Rendered;
use crate::text::{Span, count, printable};

const PLACES_SHOWN: usize = 3;
/// Further along a line than this, a finding is shown without its source.
const MAX_PADDING: usize = 10_000;

/// The first finding gives the title.
pub struct Diagnostic<'a>(Vec<&'a Finding>);

/// In the order of their first findings. Those that have no cause go together if they say the same.
pub fn diagnostics<'a>(findings: &[&'a Finding], layout: Layout) -> Vec<Diagnostic<'a>> {
    let (mut all, mut positions) = (Vec::<Diagnostic>::new(), FxHashMap::default());
    for (number, &finding) in findings.iter().enumerate() {
        let Finding { cause, rule, message, note, card, .. } = finding;
        // Each breach of one check quotes its own line, and the same card.
        let said = (rule, note, card, (card.is_none() || note.is_none()).then_some(message));
        let key = (cause.as_ref().ok_or(said), layout.is_verbose.then_some(number));
        let position = *positions.entry(key).or_insert(all.len());
        match all.get_mut(position) {
            Some(Diagnostic(group)) => group.push(finding),
            None => all.push(Diagnostic(vec![finding])),
        }
    }
    all.iter_mut().for_each(Diagnostic::lead_with_telling_places);
    all
}

impl Diagnostic<'_> {
    /// How many of its findings it only counts.
    pub fn unshown(&self) -> usize {
        self.0.len().saturating_sub(PLACES_SHOWN)
    }

    /// Errors before warnings, the plainest message first, and one place of each file before a second.
    fn lead_with_telling_places(&mut self) {
        let title = self.0.iter().min_by_key(|it| (!it.is_error(), it.message.len())).map(|it| &it.message);
        let is_cut_short = self.unshown() > 0;
        let mut seen = FxHashSet::default();
        self.0.sort_by_cached_key(|&it| {
            let is_repeat = is_cut_short && !seen.insert((&it.path, it.is_error(), Some(&it.message) == title));
            (!it.is_error(), Some(&it.message) != title, is_repeat)
        });
    }

    /// With a blank line after it.
    pub fn render(&self, layout: Layout) -> Rendered {
        let (first, (shown, rest)) = (self.0[0], self.0.split_at(self.0.len() - self.unshown()));
        let level = if first.is_error() { Level::ERROR } else { Level::WARNING };
        let mut group =
            Group::with_title(level.primary_title(without_breaks(&first.message)).id(without_breaks(&first.rule)));
        let width = layout.width.unwrap_or(DEFAULT_TERM_WIDTH);
        let mut helps = Vec::new();
        for on_line in
            shown.chunk_by(|one, next| (&one.path, one.line, &one.excerpt) == (&next.path, next.line, &next.excerpt))
        {
            let (path, line) = (without_breaks(&on_line[0].path), on_line[0].line as usize);
            let mut snippet = None;
            for &finding in on_line {
                let Some((source, span)) = marked(finding) else {
                    group = group.element(Origin::path(path.clone()).line(line).char_column(finding.column as usize));
                    helps.extend(help(finding));
                    continue;
                };
                let own_message = (finding.message != first.message).then(|| without_breaks(&finding.message));
                // Long advice beside the mark would push the source out of sight.
                let fits = |help: &String| own_message.is_none() && span.len() + help.len() < width * 2 / 3;
                let (beside, below): (Vec<_>, Vec<_>) = help(finding).into_iter().partition(fits);
                helps.extend(below);
                let label = own_message.or(beside.first().map(|help| format!("help: {help}")));
                let start = || Snippet::source(source).path(path.clone()).line_start(line);
                snippet =
                    Some(snippet.unwrap_or_else(start).annotation(AnnotationKind::Primary.span(span).label(label)));
            }
            group = group.elements(snippet);
        }
        // Where `--fix` will do it, the title says enough of several places.
        helps.dedup();
        helps.retain(|_| shown.len() == 1 || !first.fixable);
        group = group.elements(helps.into_iter().map(|help| Level::HELP.message(help)));
        let notes = more_places(rest).into_iter().chain(first.note.as_ref().map(|note| printable(note.trim_end())));
        group = group.elements(notes.map(|note| Level::NOTE.message(note)));
        Rendered(Renderer::styled().term_width(width).render(&[group]) + "\n\n")
    }
}

fn help(finding: &Finding) -> Option<String> {
    let new = without_breaks(finding.suggestion.as_ref()?);
    Some(if finding.fixable { format!("write `{new}`") } else { format!("did you mean `{new}`?") })
}

fn more_places(rest: &[&Finding]) -> Option<String> {
    let files: FxHashSet<_> = rest.iter().map(|finding| finding.path.as_str()).collect();
    let within = if files.len() == 1 { without_breaks(&rest[0].path) } else { count(files.len(), "file") };
    (!rest.is_empty()).then(|| format!("and {} in {within}", count(rest.len(), "more place")))
}

/// Other white space stays, since it may be what a message is about.
fn without_breaks(text: &str) -> String {
    printable(&text.replace("\r\n", " ").replace('\n', " "))
}

/// The source line, and where the finding's text stands in it. The renderer takes the column from that, so an excerpt
/// of a long line is padded to its place.
fn marked(finding: &Finding) -> Option<(String, Span)> {
    let excerpt = printable(finding.excerpt.as_deref()?);
    let text = printable(finding.text.lines().next().unwrap_or_default());
    let before = (finding.column as usize).saturating_sub(1);
    let start = crate::report::start_in(&excerpt, &text, finding.column)?;
    let padding = before.checked_sub(excerpt[..start].chars().count()).filter(|&padding| padding <= MAX_PADDING)?;
    Some((" ".repeat(padding) + &excerpt, padding + start..padding + start + text.len()))
}
