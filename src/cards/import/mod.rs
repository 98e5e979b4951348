//! A file of instructions, split into draft cards.

mod sections;
mod subjects;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use self::sections::Section;
use self::subjects::{Subjects, everything_in};
use super::formats::{CARD_FOLDERS, Format, Place, is_card, is_exported};
use super::load::{Cards, is_sensitive};
use super::relocate::relocated;
use crate::checks::Page;
use crate::documents::Document;
use crate::git::Kind;
use crate::index::Index;
use crate::index::classify::Audience;
use crate::model::settings::Settings;
use crate::text::{Span, path};
use crate::workspace::Workspace;

/// A longer section gives a card for each place that its items are about, even if that is only one.
const LONGEST_WHOLE: usize = 2000;

pub struct Draft {
    /// Words for its id and its file.
    pub title: String,
    /// The file and the heading that it comes from.
    pub source: String,
    /// None for the whole repository.
    pub paths: Vec<String>,
    pub body: String,
}

/// One for each section of the file at `path`, or several where its rules are about different places.
pub fn drafts(cards: &Cards, path: &str, settings: &Settings) -> Result<Vec<Draft>> {
    let snapshot = &cards.snapshot;
    let real = snapshot.follow(path).context("it leads out of the repository")?;
    ensure!(!snapshot.is_folder(&real), "it is a folder");
    let file =
        snapshot.get(&real).filter(|file| file.kind == Kind::File).context("it does not exist, or git ignores it")?;
    let text = snapshot.text(file)?;
    ensure!(!is_sensitive(&text, &settings.cards), "it is confidential, and its headings would name the cards");
    ensure!(!is_card(&real) && !is_exported(&text.body), "it is a card already");

    let withheld = cards.censor().lines_in(&real, &text.body).first().copied();
    ensure!(withheld.is_none(), "a confidential card forbids something on line {}", withheld.unwrap_or_default());

    let document = Arc::new(Document::parse(text));
    let page = Page::read(Arc::clone(&document), Audience::Contributors);
    let references = Workspace::of_snapshot(snapshot, std::slice::from_ref(&real), settings)?.explain(&page).references;
    let (subjects, anchors) =
        (Subjects::new(cards, &document, &references), Index::of(Arc::clone(snapshot)).anchors(&real));
    let own_scope = own_scope(cards, &real);
    let mut drafts = Vec::new();
    for section in sections::of(&document) {
        let anchor = section.heading.as_ref().and_then(|(line, _)| Option::as_ref(&anchors)?.id_at(*line));
        let title = section.heading.as_ref().map_or(path::stem(&real), |(_, title)| title);
        let groups = if own_scope.is_stated { whole(&section, Vec::new()) } else { groups(&section, title, &subjects) };
        let is_split = groups.len() > 1;
        let parents: String = section.parents.iter().map(|(_, title)| format!("# {title}\n\n")).collect();
        let inherited =
            section.parents.iter().rev().map(|(line, title)| subjects.globs(line, title)).find(|it| !it.is_empty());
        for (globs, spans) in groups {
            let part = |span: &Span| relocated(&document, span, CARD_FOLDERS[0]);
            let has_heading = section.heading.is_none() || spans[0] == section.pieces[0].span;
            let heading = if has_heading { String::new() } else { format!("## {title}\n\n") };
            let definitions: String =
                sections::definitions_for(&document, &spans).iter().map(|it| format!("\n{}", part(it))).collect();
            let place = globs.last().filter(|_| is_split).map(|glob| path::stem(glob.trim_end_matches("/**")));
            drafts.push(Draft {
                title: format!("{title} {}", place.unwrap_or_default()),
                source: anchor.map_or_else(|| real.clone(), |anchor| format!("{real}#{anchor}")),
                body: format!("{parents}{heading}{}\n{definitions}", String::from_iter(spans.iter().map(part)).trim())
                    .replace("\r\n", "\n"),
                paths: own_scope.narrow(if globs.is_empty() { inherited.clone().unwrap_or_default() } else { globs }),
            });
        }
    }
    Ok(drafts)
}

type Groups = Vec<(Vec<String>, Vec<Span>)>;

fn whole(section: &Section, globs: Vec<String>) -> Groups {
    vec![(globs, section.pieces.iter().map(|piece| piece.span.clone()).collect())]
}

/// The pieces of a section, by their globs.
fn groups(section: &Section, title: &str, subjects: &Subjects) -> Groups {
    let all = section.pieces[0].span.start..section.pieces[section.pieces.len() - 1].span.end;
    let mut groups = BTreeMap::<Vec<String>, Vec<Span>>::new();
    for piece in &section.pieces {
        let globs = if piece.stands_alone { subjects.globs(&piece.span, title) } else { Vec::new() };
        groups.entry(globs).or_default().push(piece.span.clone());
    }
    let places = groups.keys().filter(|globs| !globs.is_empty()).count();
    let is_long = all.len() > LONGEST_WHOLE;
    // Where the heading or the lines below it name a place, the items say more of that.
    let has_subject = !section.pieces[0].span.is_empty() && !subjects.globs(&section.pieces[0].span, title).is_empty();
    if has_subject || places < if is_long { 1 } else { 2 } || !is_long && subjects.is_general(&all) {
        return whole(section, subjects.globs(&all, title));
    }
    // A heading alone makes no card.
    groups.retain(|globs, spans| !globs.is_empty() || spans.len() > 1 || section.has_opening);
    groups.into_iter().collect()
}

/// Where the file itself applies.
struct OwnScope {
    folder: String,
    globs: Vec<String>,
    /// Whether it has globs of its own, as another tool's rule may.
    is_stated: bool,
}

fn own_scope(cards: &Cards, path: &str) -> OwnScope {
    let stated = cards.all().iter().find(|card| card.path == path).and_then(|card| card.scope.paths.as_ref());
    let folder = Place::of(path).filter(|place| place.format != Format::AgentSkill).map_or("", |place| place.folder);
    let globs = match stated {
        Some(globs) => globs.0.iter().flat_map(|glob| super::export::spelt_out(glob, &cards.snapshot)).collect(),
        None => Vec::from_iter((!folder.is_empty()).then(|| everything_in(folder))),
    };
    OwnScope { folder: folder.to_owned(), globs, is_stated: stated.is_some() }
}

impl OwnScope {
    /// A rule of a nested file that names something outside its folder is still for those who work inside it.
    fn narrow(&self, globs: Vec<String>) -> Vec<String> {
        let is_inside = !globs.is_empty() && globs.iter().all(|glob| path::is_within(glob, &self.folder));
        if is_inside { globs } else { self.globs.clone() }
    }
}
