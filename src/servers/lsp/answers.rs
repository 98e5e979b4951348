//! Findings, fixes and places, in the protocol's terms.

use std::borrow::Cow;

use anyhow::Result;
use gen_lsp_types::{
    Code, CodeAction, CodeActionKind, CodeActionParams, Contents, Diagnostic, DiagnosticRelatedInformation,
    DiagnosticSeverity, Hover, Location, MarkupContent, MarkupKind, Message, Range, TextDocumentPositionParams, Uri,
    WorkspaceEdit,
};

use super::files::{Buffer, Files};
use super::place::Place;
use super::positions::Shown;
use crate::git::TextDiff;
use crate::languages::Language;
use crate::model::finding::{Finding, position_after};
use crate::report::markdown;
use crate::text::{Text, count, quoted};
use crate::verify::Referent;

pub fn diagnostic(uri: &Uri, shown: &Shown, finding: &Finding) -> Diagnostic {
    let range = range_of(shown, finding);
    let guess = finding.suggestion.as_deref().filter(|guess| !finding.fixable && !finding.message.contains(guess));
    let guess = guess.map(|guess| format!("; did you mean {}?", quoted(guess))).unwrap_or_default();
    let location = Location { uri: uri.clone(), range };
    Diagnostic {
        range,
        severity: Some(if finding.is_error() { DiagnosticSeverity::Error } else { DiagnosticSeverity::Warning }),
        code: Some(Code::String(finding.rule.clone())),
        source: Some("skillweave".to_owned()),
        message: Message::String(finding.message.clone() + &guess),
        related_information: finding
            .note
            .clone()
            .map(|message| vec![DiagnosticRelatedInformation { location, message }]),
        ..Diagnostic::default()
    }
}

fn range_of(shown: &Shown, finding: &Finding) -> Range {
    shown.between([(finding.line, finding.column), (finding.end_line, finding.end_column)])
}

/// One for each certain rewrite in the range, and one for all those of the file.
pub fn fixes(
    files: &Files,
    CodeActionParams { text_document, range, context, .. }: CodeActionParams,
) -> Result<Vec<CodeAction>> {
    /// Each is tried out before it is offered, and a selection may hold hundreds.
    const MOST_SINGLE_FIXES: usize = 5;
    let Some((buffer, editing)) = files.in_tree(&text_document.uri) else { return Ok(Vec::new()) };
    let fixable: Vec<_> = buffer.findings.iter().filter(|finding| finding.fixable).cloned().collect();
    let is_in_range = |finding: &&Finding| {
        let own = range_of(&buffer.shown, finding);
        own.start <= range.end && range.start <= own.end
    };
    let is_asked = |kind: &CodeActionKind| {
        context.only.as_ref().is_some_and(|only| only.iter().any(|asked| kind.as_str().starts_with(asked.as_str())))
    };
    let action = |title: String, kind, findings: &[Finding]| {
        let diagnostics = findings.iter().map(|finding| diagnostic(&text_document.uri, &buffer.shown, finding));
        anyhow::Ok(CodeAction {
            title,
            kind: Some(kind),
            diagnostics: Some(diagnostics.collect()),
            is_preferred: Some(findings.len() == 1),
            edit: Some(edit(files, buffer, editing.fix(&buffer.shown.text, findings)?)),
            ..CodeAction::default()
        })
    };
    let mut actions = Vec::new();
    let wants_quick_fixes = context.only.is_none() || is_asked(&CodeActionKind::QuickFix);
    for finding in fixable.iter().filter(is_in_range).filter(|_| wants_quick_fixes).take(MOST_SINGLE_FIXES) {
        let title = format!("Write {}", quoted(finding.suggestion.as_deref().unwrap_or_default()));
        actions.push(action(title, CodeActionKind::QuickFix, std::slice::from_ref(finding))?);
    }
    let title = format!("Fix {} in this file", count(fixable.len(), "reference"));
    if is_asked(&CodeActionKind::SourceFixAll) && !fixable.is_empty() {
        actions.push(action(title, CodeActionKind::SourceFixAll, &fixable)?);
    } else if fixable.len() > 1 && !actions.is_empty() {
        actions.push(action(title, CodeActionKind::QuickFix, &fixable)?);
    }
    Ok(actions)
}

/// Another source file with unsaved edits is left alone, since its rewrite is of the saved text.
fn edit(files: &Files, from: &Buffer, rewritten: Vec<(Text, String)>) -> WorkspaceEdit {
    let change = |(old, new): (Text, String)| {
        let (uri, shown) = as_shown(files, from, &old)?;
        shown.text.body.lines().eq(old.body.lines()).then(|| (uri, shown.edits_to(new)))
    };
    WorkspaceEdit { changes: Some(rewritten.into_iter().filter_map(change).collect()), ..WorkspaceEdit::default() }
}

/// A file of the same working tree as `from`, as the editor has it or would open it.
fn as_shown<'a>(files: &'a Files, from: &'a Buffer, file: &Text) -> Option<(Uri, Cow<'a, Shown>)> {
    let Place::Tree { root, root_as_given, .. } = &from.place else { return None };
    let open = files.within(root).filter(|(_, buffer)| buffer.shown.text.name == file.name);
    match open.max_by_key(|&(_, buffer)| (std::ptr::eq(buffer, from), buffer.edited_at)) {
        Some((uri, buffer)) => Some((uri.clone(), Cow::Borrowed(&buffer.shown))),
        None => Some((
            Uri::from_file_path(root_as_given.join(&file.name)).ok()?,
            Cow::Owned(Shown::new(&file.name, &file.body)),
        )),
    }
}

fn referent<'a>(files: &'a Files, at: &TextDocumentPositionParams) -> Option<(&'a Buffer, Referent)> {
    let (buffer, editing) = files.in_tree(&at.text_document.uri)?;
    Some((buffer, editing.referent(&buffer.shown.text, buffer.shown.line_and_column(at.position))?))
}

pub fn definition(files: &Files, at: &TextDocumentPositionParams) -> Option<Location> {
    let (buffer, Referent { file, span, .. }) = referent(files, at)?;
    let (uri, shown) = as_shown(files, buffer, &file)?;
    // Unsaved edits may have moved the line.
    let diff = TextDiff::new(file.body.clone(), shown.text.body.clone());
    let moved = |(line, column): (u32, u32)| (diff.kept_line(line as usize).map_or(line, |now| now as u32), column);
    Some(Location { uri, range: shown.between([span.start, span.end].map(|at| moved(file.position_of(at)))) })
}

pub fn hover(files: &Files, at: &TextDocumentPositionParams) -> Option<Hover> {
    let (buffer, Referent { reference, file, span, shown }) = referent(files, at)?;
    let value = match shown {
        Some(code) => {
            let language = Language::of_path(&file.name).map_or("", |language| language.name);
            let place = markdown::code(&format!("{}:{}", file.name, file.line_of(span.start)));
            format!("{}\n\n{place}", markdown::fenced(language, &code))
        }
        None => markdown::code(&file.name),
    };
    let contents = Contents::MarkupContent(MarkupContent { kind: MarkupKind::Markdown, value });
    Some(Hover { contents, range: Some(buffer.shown.between(reference)) })
}

pub fn references(files: &Files, at: &TextDocumentPositionParams) -> Option<Vec<Location>> {
    let (buffer, editing) = files.in_tree(&at.text_document.uri)?;
    let citations = editing.citations(&buffer.shown.text, buffer.shown.line_and_column(at.position));
    let mut locations = Vec::new();
    for of_doc in citations.chunk_by(|one, other| one.path == other.path) {
        let Some((uri, shown)) = editing.text(&of_doc[0].path).and_then(|doc| as_shown(files, buffer, &doc)) else {
            continue;
        };
        for citation in of_doc {
            let start = (citation.line, citation.column);
            locations.push(Location {
                uri: uri.clone(),
                range: shown.between([start, position_after(start, &citation.text)]),
            });
        }
    }
    Some(locations)
}
