//! Recording a review in a card's front matter, and leaving every other byte as it was.

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Map, Value as Json};

use super::card::{Card, Review};
use super::check::watch;
use super::formats::{Format, FrontMatter, Place, Sections, digest_of, entries};
use super::load::Cards;
use crate::model::yaml;
use crate::text::{Text, with_line_feeds};

const BYTE_ORDER_MARK: char = '\u{feff}';

pub struct Stamp {
    pub reviewer: String,
    pub date: jiff::civil::Date,
    /// `None` before a repository's first commit.
    pub commit: Option<String>,
}

impl Stamp {
    /// The card's file, reviewed. `watched` holds the fingerprints of the code that it watches.
    pub fn apply(&self, file: &str, watched: Option<String>) -> Result<String> {
        let digest = digest_of(&as_text(file)).map_err(|fault| anyhow!("line {} is not valid", fault.line))?;
        let stamps = [
            Some(("reviewed_by", self.reviewer.clone())),
            Some(("reviewed_at", self.date.to_string())),
            self.commit.clone().map(|commit| ("commit", commit)),
            Some(("digest", digest)),
            watched.map(|watched| ("watched", watched)),
        ];
        let unmarked = file.trim_start_matches(BYTE_ORDER_MARK);
        let mut stamped = unmarked.to_owned();
        for (key, value) in stamps.into_iter().flatten() {
            stamped = with_provenance(&stamped, key, value).context("it has no front matter")?;
        }
        ensure!(
            is_sealed(&as_text(&stamped)),
            "its front matter cannot be edited safely; write it with one key a line"
        );
        Ok(file[..file.len() - unmarked.len()].to_owned() + &stamped)
    }
}

/// Why one of our own cards needs a review, if it does.
pub fn why_waiting(cards: &Cards, card: &Card) -> Option<String> {
    let changed = || {
        card.watches().find_map(|(_, watch)| {
            let state = watch::has_changed(cards, watch)
                .then_some("changed")
                .or_else(|| watch::is_gone(cards, watch).then_some("gone"))?;
            let what = if card.is_confidential(&cards.settings) { "the code that it watches" } else { &watch.written };
            Some(format!("{what} has {state} since its review"))
        })
    };
    match card.review {
        _ if !card.is_native() => None,
        Review::Missing => Some("it has no reviewer".to_owned()),
        Review::Lapsed => Some("it was edited after its review".to_owned()),
        _ => changed(),
    }
}

/// `after` with a fresh digest, if `before` matched its own. For an edit that needs no new review.
pub fn renew_digest(before: &str, after: &str) -> Option<String> {
    let old = digest_of(&[as_text(before), as_verbatim_text(before)].into_iter().find(is_sealed)?).ok()?;
    Some(after.replacen(&old, &digest_of(&as_text(after)).ok()?, 1))
}

/// Digests from version 0.1.0 cover a stray carriage return as a character of its line, and stay valid.
pub fn is_sealed_verbatim(file: &str) -> bool {
    is_sealed(&as_verbatim_text(file))
}

fn as_verbatim_text(file: &str) -> Text {
    let mut text = Text::default();
    text.body = file.trim_start_matches(BYTE_ORDER_MARK).to_owned();
    text
}

fn as_text(file: &str) -> Text {
    Text::new("", file.trim_start_matches(BYTE_ORDER_MARK))
}

fn is_sealed(text: &Text) -> bool {
    let card = Place { path: "", format: Format::Card, folder: "" }.read(text);
    matches!(card, Ok(Some(card)) if card.review == Review::Sealed)
}

/// Sets one key of `provenance`.
fn with_provenance(written: &str, key: &str, value: String) -> Option<String> {
    let file = &with_line_feeds(written.to_owned());
    let front = Sections::at(file, 0)?.front;
    let ending = ["\r\n", "\n", "\r"].into_iter().find(|ending| written[..front.start].ends_with(ending))?;
    let spliced = |from: usize, to: usize, new: String| Some(format!("{}{new}{}", &written[..from], &written[to..]));
    let line = |indent: usize| format!("{:indent$}{key}: {}{ending}", "", yaml::scalar(&value));

    let top = entries(file, front.clone());
    let Some(provenance) = top.iter().find(|entry| file[entry.key.clone()] == *"provenance") else {
        let indent = top.first().map_or(0, |entry| entry.indent);
        return spliced(front.end, front.end, format!("{:indent$}provenance:{ending}{}", "", line(indent + 2)));
    };
    let (same_line, _) = file[provenance.value.clone()].split_once('\n')?;
    let block = provenance.value.start + same_line.len() + 1..provenance.value.end;
    if !same_line.split('#').next()?.trim().is_empty() {
        // Written on one line, as `{source: x}`, it stays on one.
        let mut keys: Map<String, Json> = FrontMatter::of(&as_text(file)).ok()?.0.provenance.unwrap_or_default();
        keys.insert(key.to_owned(), Json::String(value));
        let shown = |value: &Json| value.as_str().map_or_else(|| value.to_string(), yaml::scalar);
        let keys: Vec<_> = keys.iter().map(|(key, value)| format!("{}: {}", yaml::scalar(key), shown(value))).collect();
        let comment = same_line.rsplit_once('}').map_or("", |(_, comment)| comment.trim_end());
        return spliced(provenance.value.start, block.end, format!(" {{{}}}{comment}{ending}", keys.join(", ")));
    }
    let nested = entries(file, block.clone());
    match nested.iter().find(|entry| file[entry.key.clone()] == *key) {
        Some(old) => {
            let old_value = &file[old.value.clone()];
            let comment = old_value.rfind(" #").filter(|&at| !old_value[at..].trim_end().contains(['"', '\'', '\n']));
            let comment = comment.map_or("", |at| old_value[old_value[..at].trim_end().len()..].trim_end());
            spliced(old.value.start, old.value.end, format!(" {}{comment}{ending}", yaml::scalar(&value)))
        }
        None => spliced(block.end, block.end, line(nested.first().map_or(provenance.indent + 2, |entry| entry.indent))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `printf '{"binding":false,"body":"Use cents.","checks":[],"scope":{}}' | sha256sum`
    const DIGEST: &str = "sha256:c1b2380689f1634d0cd22949e7ed4431ab5afee41ae6673f3f099b849b0467af";

    fn stamped(file: &str) -> String {
        Stamp { reviewer: "@team: core".to_owned(), date: jiff::civil::date(2026, 1, 2), commit: None }
            .apply(file, None)
            .unwrap()
            .replace(DIGEST, "DIGEST")
    }

    #[test]
    fn a_stamp_keeps_the_mark_the_line_endings_and_the_comments() {
        let file =
            "\u{feff}---\r\nprovenance: # audit\r\n    reviewed_by: x  # who\r\n\r\nid: a\r\n---\r\nUse cents.\r\n";
        let expected = "\u{feff}---\r\nprovenance: # audit\r\n    reviewed_by: \"@team: core\"  # who\r\n    \
                        reviewed_at: \"2026-01-02\"\r\n    digest: DIGEST\r\n\r\nid: a\r\n---\r\nUse cents.\r\n";
        assert_eq!(stamped(file), expected);
    }

    #[test]
    fn a_stamp_keeps_bare_carriage_returns_among_line_feeds() {
        let expected = "---\rid: a\nprovenance:\r  reviewed_by: \"@team: core\"\r  reviewed_at: \"2026-01-02\"\r  \
                        digest: DIGEST\r---\rUse cents.\n";
        assert_eq!(stamped("---\rid: a\n---\rUse cents.\n"), expected);
    }

    #[test]
    fn provenance_is_added_where_there_is_none() {
        let expected = "---\nid: a\nprovenance:\n  reviewed_by: \"@team: core\"\n  reviewed_at: \"2026-01-02\"\n  \
                        digest: DIGEST\n---\nUse cents.";
        assert_eq!(stamped("---\nid: a\n---\nUse cents."), expected);
    }

    #[test]
    fn provenance_on_one_line_stays_on_one() {
        let expected = "---\nid: a\nprovenance: {source: a.md#b, reviewed_by: \"@team: core\", \
                        reviewed_at: \"2026-01-02\", digest: DIGEST} # audit\n---\nUse cents.";
        assert_eq!(stamped("---\nid: a\nprovenance: {source: a.md#b} # audit\n---\nUse cents."), expected);
    }

    #[test]
    fn the_digest_follows_meaning_and_not_layout() {
        let digest = |front: &str| digest_of(&as_text(&format!("---\nid: a\n{front}\n---\nText"))).unwrap();
        let plain = digest("scope: {paths: src/**, team: a}\nchecks: [keep: x]");
        assert_eq!(plain, digest("tags: [b]\nchecks:\n- keep: 'x'\nscope:\n  team: a\n  paths: [src/**]"));
        assert_ne!(plain, digest("scope: {paths: lib/**, team: a}\nchecks: [keep: x]"));
        assert_ne!(plain, digest("scope: {paths: src/**, team: a}\nchecks: [forbid: x]"));
        assert_ne!(plain, digest("scope: {paths: src/**, team: a}\nchecks: [keep: x]\nbinding: true"));
    }

    #[test]
    fn only_a_digest_that_matched_is_renewed() {
        let sealed = format!("---\nid: a\nprovenance: {{reviewed_by: b, digest: {DIGEST}}}\n---\nUse cents.");
        let edited = sealed.replace("cents", "pence");
        assert!(is_sealed(&as_text(&renew_digest(&sealed, &edited).unwrap())));
        assert_eq!(renew_digest(&edited, &sealed.replace("cents", "floats")), None);
    }
}
