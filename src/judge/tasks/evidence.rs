//! The part of the sources that one prompt shows, and so the only part that a reply may quote.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use crate::judge::reading::index::Index;
use crate::judge::reading::quote;
use crate::judge::reading::words::{Word, words};
use crate::judge::ruling::Passage;
use crate::text::{Span, Text, one_line};

/// What the JSON around one excerpt takes, besides its source's name.
const EXCERPT_OVERHEAD: usize = 24;
/// How many passages one claim may draw in.
const PASSAGES_A_CLAIM: usize = 40;
/// A single word, such as "the", is in every source and shows nothing.
const MIN_QUOTED_WORDS: usize = 2;

pub struct Evidence<'a> {
    excerpts: Vec<(&'a Text, Span)>,
}

impl<'a> Evidence<'a> {
    /// All the sources, if they fit in `room` bytes.
    pub fn whole(sources: &'a [Text], room: usize) -> Option<Self> {
        let excerpts: Vec<_> = sources.iter().map(|source| (source, 0..source.body.len())).collect();
        (excerpts.iter().map(size).sum::<usize>() <= room).then_some(Self { excerpts })
    }

    /// The passages nearest to the claims, with their neighbours. Every claim gets its best before any gets its second.
    pub fn nearest(index: &Index<'a>, claims: &[Vec<Word>], mut room: usize) -> Self {
        let ranked: Vec<Vec<usize>> = claims.iter().map(|claim| index.nearest(claim, PASSAGES_A_CLAIM)).collect();
        let of_rank = |rank: usize| ranked.iter().filter_map(move |passages| passages.get(rank).copied());
        let with_neighbours = |rank| of_rank(rank).chain(of_rank(rank).flat_map(|passage| index.around(passage)));
        let mut chosen = BTreeSet::new();
        for passage in (0..PASSAGES_A_CLAIM).flat_map(with_neighbours) {
            let bytes = size(&from_line_start(index.locate(passage)));
            if bytes <= room && chosen.insert(passage) {
                room -= bytes;
            }
        }
        let mut excerpts: Vec<(&Text, Span)> = Vec::new();
        for &passage in &chosen {
            let (source, span) = from_line_start(index.locate(passage));
            match excerpts.last_mut() {
                Some((last, joined)) if std::ptr::eq(*last, source) && chosen.contains(&(passage - 1)) => {
                    joined.end = span.end;
                }
                _ => excerpts.push((source, span)),
            }
        }
        Self { excerpts }
    }

    /// All the sources, cut between lines into parts of `room` bytes.
    pub fn parts(sources: impl IntoIterator<Item = &'a Text>, room: usize) -> Vec<Self> {
        let (mut parts, mut left): (Vec<Self>, usize) = (Vec::new(), 0);
        for source in sources {
            let mut start = 0;
            while start < source.body.len() {
                let most = room.saturating_sub(size(&(source, 0..0))).max(room / 2);
                let rest = &source.body[start..];
                let fitting = &rest[..rest.floor_char_boundary(most)];
                let last_line_end = fitting.rfind('\n').filter(|_| fitting.len() < rest.len());
                let excerpt = (source, start..start + last_line_end.map_or(fitting.len(), |at| at + 1));
                if size(&excerpt) > left {
                    parts.push(Self { excerpts: Vec::new() });
                    left = room;
                }
                (start, left) = (excerpt.1.end, left.saturating_sub(size(&excerpt)));
                parts.last_mut().expect("nothing fits before the first part is made").excerpts.push(excerpt);
            }
        }
        parts
    }

    pub fn to_json(&self) -> Json {
        let shown = |(source, span): &(&Text, Span)| json!({"source": source.name, "text": source.body[span.clone()]});
        self.excerpts.iter().map(shown).collect()
    }

    pub fn excerpts(&self) -> impl Iterator<Item = (&'a Text, Span)> {
        self.excerpts.iter().cloned()
    }

    /// The place of the first quote, if all are really there; otherwise what is wrong with them.
    pub fn check(&self, quotes: &[String]) -> Result<Passage, String> {
        let place = |quote: &String| {
            let find = |(source, span): (&'a Text, Span)| Some((source, quote::find(&source.body, span, quote)?));
            self.excerpts()
                .find_map(find)
                .ok_or_else(|| format!("its quote \"{}\" is not in the evidence", one_line(quote)))
        };
        let places: Vec<_> = quotes.iter().map(place).collect::<Result<_, _>>()?;
        let quoted: Vec<Word> = quotes.iter().flat_map(|quote| words(quote)).collect();
        let shows_something = quoted.len() >= MIN_QUOTED_WORDS && quoted.iter().any(Word::is_telling);
        let first = places.into_iter().next().filter(|_| shows_something);
        first.map(Passage::new).ok_or_else(|| "it quotes no evidence".to_owned())
    }
}

fn size((source, span): &(&Text, Span)) -> usize {
    source.name.len() + span.len() + EXCERPT_OVERHEAD
}

/// Takes in what opens the passage's line, since in a diff that is the sign.
fn from_line_start((source, span): (&Text, Span)) -> (&Text, Span) {
    let before = source.body[..span.start].trim_end_matches([' ', '\t', '+', '-', '*']);
    let start = if before.is_empty() || before.ends_with('\n') { before.len() } else { span.start };
    (source, start..span.end)
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn parts_hold_every_byte_once_and_fit(bodies in proptest::collection::vec("[aé完\n]{0,300}", 0..4)) {
            let sources: Vec<Text> = bodies.iter().map(|body| Text::new("a.rs", body)).collect();
            let parts = Evidence::parts(&sources, 100);
            assert!(parts.iter().all(|part| part.excerpts.iter().map(size).sum::<usize>() <= 100));
            let excerpts = parts.iter().flat_map(|part| &part.excerpts);
            assert_eq!(excerpts.map(|(source, span)| &source.body[span.clone()]).collect::<String>(), bodies.concat());
        }
    }
}
