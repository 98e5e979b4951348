//! The signals of one claim: what its sentence, its lead-in and its headings say of it.

use super::code::{self, Way};
use super::records::is_release;
use super::sentence::Sentence;
use super::{Signal, words};
use crate::checks::{Claim, Page};
use crate::documents::{Block, BlockKind, Document, Origin, Style, TokenKind};
use crate::model::settings::Settings;
use crate::text::word::is_among;

/// The signals that the text raises. `is_foreign` tells the name of another project, such as a dependency's.
pub fn of_claim(page: &Page, claim: &Claim, settings: &Settings, is_foreign: &dyn Fn(&str) -> bool) -> Vec<Signal> {
    let document = &*page.document;
    let block = document.block_of(claim.token);
    let mut signals = Vec::from_iter(exemptions(page, claim, settings));
    signals.extend((block.kind == BlockKind::Comment).then_some(Signal::Comment));
    // A reader follows a link whatever is said around it.
    if !claim.reference.is_followed() {
        signals.extend(of_text(document, claim, is_foreign));
    }
    signals.retain(|signal| signal.is_on());
    signals.sort_unstable();
    signals.dedup();
    signals
}

/// Whether the text around a claim tells of another time, even if that does not excuse it.
pub fn is_in_the_past(page: &Page, claim: &Claim) -> bool {
    let signals = of_text(&page.document, claim, &|_| false);
    signals.iter().any(|signal| {
        matches!(signal, Signal::Past | Signal::NearPast | Signal::LooksBack | Signal::PastSection | Signal::Record)
    })
}

fn of_text(document: &Document, claim: &Claim, is_foreign: &dyn Fn(&str) -> bool) -> Vec<Signal> {
    let token = &document.tokens[claim.token];
    let block = &document.blocks[token.block];
    let mut signals = Vec::from_iter(match token.style {
        Style::Struck => Some(Signal::Past),
        _ => block.is_unticked.then_some(Signal::NearPast),
    });
    if matches!(token.kind, TokenKind::Fence(_)) {
        signals.extend(code::signals(document, block, &token.span, claim.span.start));
    }
    let sentence = Sentence::around(document, block, &claim.span);
    signals.extend(sentence.signals(is_foreign));
    signals.extend(block.lead_in.and_then(|lead_in| of_lead_in(document, &document.blocks[lead_in], block.kind)));
    let sections = document.headings_of(token.block).filter_map(|heading| of_section(document, heading));
    signals.extend(has_banner(document).then_some(Signal::PastSection));
    signals.extend(sections.filter(|&signal| signal != Signal::PastSection || !sentence.vouches()));
    signals
}

/// Whether a claim is taken out of the check, whatever its sentence says.
pub fn is_exempt(page: &Page, claim: &Claim, settings: &Settings) -> bool {
    exemptions(page, claim, settings).next().is_some()
}

fn exemptions(page: &Page, claim: &Claim, settings: &Settings) -> impl Iterator<Item = Signal> {
    let (document, text) = (&*page.document, page.document.slice(&claim.span));
    let is_ignored = document.ignores(claim.span.start) || settings.ignore.iter().any(|pattern| pattern.matches(text));
    let origin = match document.block_of(claim.token).origin {
        Origin::Author => None,
        Origin::FrontMatter => Some(Signal::FrontMatter),
        Origin::Generator => Some(Signal::Generated),
    };
    origin.into_iter().chain(is_ignored.then_some(Signal::Ignored)).filter(|signal| signal.is_on())
}

/// The words of a block's last sentence.
fn last_words(document: &Document, block: &Block) -> Vec<String> {
    let text = document.slice(&block.span).trim_end().trim_end_matches(['.', ':', '*']);
    let end = block.span.start + text.len();
    Sentence::around(document, block, &(end..end)).before
}

/// What the block that introduces a list, a table or a snippet says of all that is in it.
fn of_lead_in(document: &Document, lead_in: &Block, kind: BlockKind) -> Option<Signal> {
    if kind != BlockKind::Code && !document.slice(&lead_in.span).trim_end_matches(['*', '\n', '\r', ' ']).ends_with(':')
    {
        return None;
    }
    let said = last_words(document, lead_in);
    let is_gone =
        |word: Option<&String>| kind != BlockKind::Code && word.is_some_and(|word| is_among(word, words::GONE));
    match &said[..] {
        _ if code::way(document.slice(&lead_in.span)) == Some(Way::Old) => Some(Signal::Past),
        [only] if is_among(only, words::OLD_WAY) => Some(Signal::Past),
        _ if is_gone(said.first()) || is_gone(said.last()) => Some(Signal::Past),
        _ if words::has(&said, words::OTHER_TIME) => Some(Signal::NearPast),
        _ if kind == BlockKind::Code && words::has(&said, words::FAILS) => Some(Signal::Failing),
        _ => words::has(&said, words::EXAMPLE_BEFORE).then_some(Signal::Example),
    }
}

fn first_words(document: &Document, block: &Block) -> Vec<String> {
    let tokens = document.tokens[block.tokens.clone()].iter().filter(|token| matches!(token.kind, TokenKind::Text));
    tokens.flat_map(|token| words::of(document.slice(&token.span))).take(16).collect()
}

/// Whether a page opens by saying that what it describes is no longer current, or with a status, as a design does.
fn has_banner(document: &Document) -> bool {
    let authored = document.blocks.iter().filter(|block| block.origin == Origin::Author);
    let mut opening = authored.take(words::OPENING_BLOCKS).filter(|block| block.kind != BlockKind::Code);
    let is_banner = |said: Vec<String>| words::has(&said, words::BANNERS) || said.len() > 1 && said[0] == "status";
    !document.is_source && opening.any(|block| is_banner(first_words(document, block)))
}

/// What a heading, or a status line right below it, says of its section.
fn of_section(document: &Document, heading: usize) -> Option<Signal> {
    let prose = |block: &Block| first_words(document, block);
    let title = prose(&document.blocks[heading]);
    let status =
        document.blocks.get(heading + 1).map(prose).filter(|line| line.first().is_some_and(|first| first == "status"));
    if is_release(document.slice(&document.blocks[heading].span)) || words::starts_with(&title, words::RECORD_HEADINGS)
    {
        Some(Signal::Record)
    } else if status.is_some_and(|status| words::has(&status, words::UNBUILT))
        || words::has(&title, words::PAST_HEADINGS)
        || code::way(document.slice(&document.blocks[heading].span)) == Some(Way::Old)
    {
        Some(Signal::PastSection)
    } else {
        words::has(&title, words::EXAMPLE_HEADINGS).then_some(Signal::Example)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::text::Text;

    fn signals_on_x(text: &str) -> Vec<&'static str> {
        let page = Page::of_doc(Arc::new(Document::parse(Text::new("a.md", text))));
        let claim = page.claims.iter().find(|claim| page.document.slice(&claim.span) == "x.rs").unwrap();
        of_claim(&page, claim, &Settings::default(), &|_| false).into_iter().map(Signal::id).collect()
    }

    #[test]
    fn a_cue_counts_when_it_is_about_the_reference() {
        for (text, signals) in [
            ("`x.rs` was removed in 2.0.", &["past", "near-past"][..]),
            ("The `x.rs` file is gone.", &["past"]),
            ("Deleted unused helpers: `a.rs`, `b.rs` and `x.rs`.", &["past"]),
            ("These were deleted:\n\n- `a.rs`\n- `x.rs`\n", &["past"]),
            ("`x.rs` counts the rows that it removed.", &[]),
            ("`a.rs` was renamed to `x.rs`.", &[]),
            ("It is previously cached, as all of the code in `x.rs` is.", &["near-past"]),
            ("The `x.rs` module was too slow.", &["looks-back"]),
            ("Until version 2, `x.rs` parsed them.", &["looks-back"]),
            ("In 2023 we wrote `x.rs`.", &["looks-back"]),
            ("If `x.rs` was edited, build again.", &["example"]),
            ("It is the `x.rs` that was meant.", &[]),
            ("In 3 steps, `x.rs` compiled by hand works.", &[]),
            ("Since 2.0, `x.rs` parses them.", &[]),
            ("In v1, use `x.rs`.", &["looks-back"]),
            ("It started life as `x.rs`.", &["looks-back"]),
            ("Python 3.9 runs `x.rs` on port 8080.", &[]),
            ("Create a file, e.g. `x.rs`.", &["example"]),
            ("Never touch it or add `x.rs`.", &["example"]),
            ("There is no `x.rs`.", &["denied"]),
            ("Do not edit `x.rs`.", &[]),
        ] {
            assert_eq!(signals_on_x(text), signals, "{text}");
        }
    }

    #[test]
    fn a_cue_stays_in_its_sentence_and_out_of_code() {
        assert_eq!(signals_on_x("That was removed. Open `x.rs`. It is not supported."), [""; 0]);
        assert_eq!(signals_on_x("Both `deprecated` and `x.rs` are here."), [""; 0]);
    }
}
