//! The signals of one claim: what its sentence, its lead-in and its headings say of it.

use super::code::{self, Way};
use super::records::is_release;
use super::{Signal, words};
use crate::checks::{Claim, Page};
use crate::documents::{Block, BlockKind, Document, Origin, Style, TokenKind};
use crate::model::settings::Settings;
use crate::text::Span;
use crate::text::sentence::sentences;
use crate::text::word::is_among;

/// The signals that the text raises. `is_foreign` tells the name of another project, such as a dependency's.
pub fn of_claim(page: &Page, claim: &Claim, settings: &Settings, is_foreign: &dyn Fn(&str) -> bool) -> Vec<Signal> {
    let document = &*page.document;
    let block = &document.blocks[document.tokens[claim.token].block];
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
    let origin = match document.blocks[document.tokens[claim.token].block].origin {
        Origin::Author => None,
        Origin::FrontMatter => Some(Signal::FrontMatter),
        Origin::Generator => Some(Signal::Generated),
    };
    origin.into_iter().chain(is_ignored.then_some(Signal::Ignored)).filter(|signal| signal.is_on())
}

/// The words of prose in one sentence, on each side of a reference. Other references are left out, so what is said of
/// one in a list is said of all.
#[derive(Default)]
struct Sentence {
    before: Vec<String>,
    after: Vec<String>,
    is_quoted: bool,
    /// Whether it names a version, a year or a commit, other than as the start of the present.
    names_a_time: bool,
}

impl Sentence {
    fn around(document: &Document, block: &Block, reference: &Span) -> Self {
        let body = &document.text.body;
        let window = reference.start.saturating_sub(words::REACH)..reference.end + words::REACH;
        let tokens = &document.tokens[block.tokens.clone()];
        let near = tokens[tokens.partition_point(|token| token.span.end < window.start)..].iter();
        let prose = near
            .filter(|token| matches!(token.kind, TokenKind::Text))
            .take_while(|token| token.span.start < window.end);
        let prose: Vec<Span> = prose.map(|token| clipped(body, &token.span, &window)).collect();
        let (Some(first), Some(last)) = (prose.first(), prose.last()) else { return Self::default() };
        let start = if block.span.start >= window.start { block.span.start } else { first.start };
        let all = sentences(body, start.min(reference.start)..last.end.max(reference.end));
        let own = all.into_iter().find(|sentence| sentence.end > reference.start).unwrap_or(reference.clone());
        let texts = |within: Span| prose.iter().map(move |span| &body[clipped(body, span, &within)]);
        // A semicolon ends a cue's reach, as a full stop does.
        let before = texts(own.start..reference.start).collect::<Vec<_>>().join(" ");
        let after = texts(reference.end..own.end).collect::<Vec<_>>().join(" ");
        let read =
            |text: Option<&str>| words::of(text.unwrap_or_default()).filter(|word| !is_among(word, "and or")).collect();
        let is_quoted = before.matches(['"', '“', '”']).count() % 2 == 1;
        let (before, after) = (before.rsplit(';').next(), after.split(';').next());
        let names_a_time = before.into_iter().chain(after).any(names_a_time);
        Self { before: read(before), after: read(after), is_quoted, names_a_time }
    }

    fn just_before(&self, count: usize) -> &[String] {
        &self.before[self.before.len().saturating_sub(count)..]
    }

    fn just_after(&self, count: usize) -> &[String] {
        &self.after[..self.after.len().min(count)]
    }

    fn vouches(&self) -> bool {
        words::has(self.just_before(1), words::VOUCHES)
    }

    fn signals(&self, is_foreign: &dyn Fn(&str) -> bool) -> impl Iterator<Item = Signal> {
        let near = self.just_after(2 * words::ABOUT + 2);
        let is_other_time =
            words::has(&self.before, words::OTHER_TIME) && !self.vouches() || words::has(near, words::OTHER_TIME);
        let is_example = self.is_quoted
            || words::has(&self.before, words::EXAMPLE_BEFORE)
            || words::has(self.just_before(words::ABOUT), words::EXAMPLE_JUST_BEFORE)
            || words::has(near, words::EXAMPLE_AFTER);
        let beside = [self.just_before(words::ABOUT), self.just_after(words::ABOUT + 1)];
        let is_others = beside.iter().any(|side| {
            words::has(side, words::OTHER_PROJECT) || side.iter().any(|word| is_foreign(word.trim_end_matches("'s")))
        });
        let raised = [
            (self.says_it_is_gone(), Signal::Past),
            (is_other_time, Signal::NearPast),
            (!is_other_time && (self.is_in_the_past_tense() || self.looks_back()), Signal::LooksBack),
            (self.denies_it() || words::has(near, words::DENIALS_AFTER), Signal::Denied),
            (is_example, Signal::Example),
            (is_others, Signal::OtherProject),
        ];
        raised.into_iter().filter_map(|(is_raised, signal)| is_raised.then_some(signal))
    }

    /// "Removed the old `x`", "the `x` option was removed", or "`x` (removed in 2.0)".
    fn says_it_is_gone(&self) -> bool {
        let opens_with_it = self.before.first().is_some_and(|first| is_among(first, words::GONE));
        let is_former = opens_with_it || words::has(self.just_before(words::ABOUT), words::FORMER);
        let is_predicate = |at: usize| match at.checked_sub(1) {
            None => self.after.get(1).is_none_or(|next| is_among(next, words::DATES_IT)),
            // One noun may stand between the reference and its verb.
            Some(_) => self.after[..at].iter().skip(usize::from(at > 1)).all(|word| is_among(word, words::LINKS)),
        };
        let verb = self.just_after(words::ABOUT + 2).iter().position(|word| is_among(word, words::GONE));
        is_former && !self.vouches()
            || verb.is_some_and(is_predicate)
            || words::has(self.just_after(words::ABOUT + 1), "no_longer_exists")
    }

    /// "`x` was slow", but not "if `x` was set" or "the `x` that was meant".
    fn is_in_the_past_tense(&self) -> bool {
        self.just_after(2).iter().any(|word| is_among(word, words::PAST_VERBS))
            && !self.after.first().is_some_and(|word| is_among(word, words::OPENS_A_CLAUSE))
            && !self.vouches()
            && !words::has(&self.before, words::OPENS_A_CLAUSE)
    }

    /// "In v1, use `x`", "two years ago" or "it started out as `x`".
    fn looks_back(&self) -> bool {
        let is_told = |start: &[String]| is_among(&start[0], words::SUBJECTS) && is_past_verb(&start[1]);
        self.names_a_time
            || [&self.before, &self.after].iter().any(|side| words::has(side, words::LOOKS_BACK))
            || self.before.get(..2).is_some_and(is_told)
    }

    fn denies_it(&self) -> bool {
        let near = self.just_before(words::DENIAL_REACH);
        let is_denial = |at: usize| {
            is_among(&near[at], words::DENIALS) && near.get(at + 1).is_none_or(|verb| !is_among(verb, words::PRESUMES))
        };
        // "Instead, use `x`" denies something else.
        (0..near.len())
            .any(|at| is_denial(at) && (near[at] != "instead" || near.get(at + 1).is_some_and(|next| next == "of")))
    }
}

fn is_past_verb(word: &str) -> bool {
    word.ends_with("ed") && !word.ends_with("eed") || is_among(word, words::PAST_VERBS)
}

/// "Until 2.0", "version 1", "the 2021 outage" or "commit abc1234", but not "since 2.0", "Python 3.9" or "in 3 steps".
fn names_a_time(text: &str) -> bool {
    let said = text.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    let said: Vec<_> = said.filter(|word| !word.is_empty()).collect();
    let is_year = |word: &str| word.parse().is_ok_and(|year: u32| words::YEARS.contains(&year));
    let is_time = |at: usize| match said[at..] {
        [noun, id, ..] if is_among(noun, "commit") => id.len() >= 7 && id.chars().all(|c| c.is_ascii_hexdigit()),
        // A bare number is as often a value, or another product's version.
        [number, ..] if number.starts_with(|c: char| c.is_ascii_digit()) => {
            is_year(number)
                || at > 0 && is_among(said[at - 1], words::DATES_A_SENTENCE) && starts_with_a_version(&said[at..])
        }
        _ => starts_with_a_version(&said[at..]),
    };
    !said.iter().any(|word| is_among(word, words::LASTS)) && (0..said.len()).any(is_time)
}

fn starts_with_a_version(said: &[&str]) -> bool {
    let is_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    match said {
        [noun, number, ..] if is_among(noun, "version versions release releases") => is_number(number),
        [word, ..] => word.strip_prefix('v').is_some_and(is_number) || is_number(word) && word.contains('.'),
        [] => false,
    }
}

/// The part of `span` that lies within `window`, on whole characters.
fn clipped(body: &str, span: &Span, window: &Span) -> Span {
    let start = body.ceil_char_boundary(span.start.max(window.start)).min(span.end);
    start..body.floor_char_boundary(span.end.min(window.end)).max(start)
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
