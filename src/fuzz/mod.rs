//! No damaged file makes a parser panic, or point at what is not in its text.

#[path = "../../tests/e2e/states/garble.rs"]
mod garble;

mod formats;
mod surfaces;

use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::select;

use self::garble::{CARD, CONFIG, CONTEXT, DOC, MESSAGE, RULE_FILE, SOURCES, garbled, seeded};
use crate::cards::{self, Place, Stamp};
use crate::checks::Page;
use crate::checks::message::statements as message;
use crate::decide;
use crate::documents::Document;
use crate::index::manifest::Manifest;
use crate::index::sigmap;
use crate::languages::Language;
use crate::languages::structure::{CodeRule, Part, Source};
use crate::model::settings::Settings;
use crate::text::{Span, Text};
use crate::{judge, skills};

const PIPELINE: &str = "name: a\nversion: 1.0.0\ntrigger: {type: cron, cron: '0 9 * * 1', condition: a > 1}\n\
    executor: {primary: google/b}\npipeline:\n  - skill: parse-input\n  - skill: extract-highlights\n    \
    depends_on: [parse-input]\n    retries: 2\n    confidence_threshold: 0.8\n";

#[track_caller]
fn assert_within(body: &str, spans: impl IntoIterator<Item = Span>) {
    for span in spans {
        assert!(body.get(span.clone()).is_some(), "{span:?}");
    }
}

#[test]
fn the_import_of_a_blank_name_is_no_claim() {
    let page = Page::of_doc(Arc::new(Document::parse(Text::new("a.md", "```ts\nimport { Till } from \" \";\n```\n"))));
    assert!(page.claims.iter().all(|claim| page.document.slice(&claim.span) != " "));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn docs(body in garbled(DOC, 40), name in select(&["CLAUDE.md", "a.mdx"][..])) {
        let page = Page::of_doc(Arc::new(Document::parse(Text::new(name, &body))));
        decide::of_document(&page.document, &Default::default(), false);
        for block in &page.document.blocks {
            assert_within(&body, judge::statements(&body, crate::text::sentence::sentences(&body, block.span.clone())));
        }
        // The judge after `extract-highlights` would halt the run at a claim that is blank.
        for claim in &page.claims {
            claim.reference.depends_on();
            decide::of_claim(&page, claim, &Settings::default(), &|_| false);
            prop_assert!(!body[claim.span.clone()].trim().is_empty(), "{claim:?}");
        }
    }

    #[test]
    fn messages(body in garbled(MESSAGE, 20), comment in select(&[None, Some("#"), Some("é")][..])) {
        let text = Text::new("message", &body);
        for voice in [message::Voice::Description, message::Voice::Reply] {
            let reading = message::Reading::of(&text, comment, voice);
            let stock = reading.sentences.iter().flat_map(|sentence| &sentence.stock).chain(&reading.commands);
            assert_within(&body, reading.statements().map(|it| it.subject.span.clone()).chain(stock.map(|it| it.span.clone())));
        }
        assert!(body.len() >= message::own_text(&text, comment).body.len());
        message::trailers(&text);
    }

    #[test]
    fn sources_and_manifests((path, body) in select(SOURCES).prop_flat_map(|(path, body)| (Just(path), garbled(body, 12)))) {
        let outline = Language::of_path(path).map(|language| language.outline(&body));
        assert_within(&body, outline.into_iter().flat_map(|outline| outline.declarations).map(|found| found.span));
        Manifest::read(path, || body.clone());
    }

    #[test]
    fn patterns_on_sources(
        (path, body) in select(SOURCES).prop_flat_map(|(path, body)| (Just(path), garbled(body, 8))),
        pattern in select(&["$F($$$)", "$X.$Y", "vec![$$$A]", "if $C { $$$ }"][..]).prop_flat_map(|it| garbled(it, 1)),
    ) {
        let source = Source::new(Text::new(path, &body));
        let rule = CodeRule::new(&pattern.into()).ok().zip(source.language.filter(|language| language.is_parsed()));
        let matcher = rule.and_then(|(rule, language)| rule.compile(language, |_| true).ok());
        let found = matcher.and_then(|matcher| matcher.find(&source)).unwrap_or_default();
        for (found, part) in found.iter().zip([Part::Comments, Part::Strings, Part::Tests].into_iter().cycle()) {
            source.is_in(part, &found.span);
        }
        assert_within(&source.text.body, found.into_iter().map(|found| found.span));
        prop_assert_ne!(source.fingerprint(), "");
        prop_assert_ne!(source.fingerprint_of(&Vec::from_iter(&source.declarations())), "");
    }

    #[test]
    fn a_card_that_is_stamped_loads_as_reviewed(body in garbled(CARD, 4)) {
        let read = |body: &str| Place::of("cards/a.card.md").unwrap().read(&Text::new("a", body.trim_start_matches('\u{feff}')));
        let stamp = Stamp { reviewer: "a: b".to_owned(), date: jiff::civil::date(2026, 1, 1), commit: None };
        if let (Ok(Some(before)), Ok(stamped)) = (read(&body), stamp.apply(&body, None)) {
            let after = read(&stamped).ok().flatten().unwrap();
            prop_assert_eq!(after.body, before.body);
            prop_assert_eq!(cards::renew_digest(&stamped, &stamped), Some(stamped));
        }
    }

    #[test]
    fn rule_files(body in garbled(RULE_FILE, 8)) {
        for path in [".cursor/rules/a.mdc", ".claude/rules/a.md", ".github/instructions/a.instructions.md", ".windsurf/rules/a.md", "SKILL.md"] {
            if let Ok(Some(card)) = Place::of(path).unwrap().read(&Text::new(path, &body)) {
                card.scope.covers("src/pay.rs");
            }
        }
    }

    #[test]
    fn sigmap_s_context(body in garbled(CONTEXT, 12)) {
        for listing in sigmap::listings(&body) {
            assert_within(&body, [listing.path]);
            listing.lines.into_iter().for_each(|line| assert_within(&body[line.clone()], sigmap::name_in(&body[line])));
        }
    }

    #[test]
    fn a_config_or_a_pipeline_that_is_refused_is_named(config in garbled(CONFIG, 4), pipeline in garbled(PIPELINE, 3)) {
        if let Err(refusal) = Settings::parse(&config) {
            prop_assert!(refusal.to_string().contains("config.yaml:"));
        }
        if let Err(refusal) = skills::registry().parse_pipeline("a.yaml", &pipeline) {
            prop_assert!(refusal.to_string().contains("a.yaml:"), "{refusal}");
        }
    }
}
