use proptest::prelude::*;

use super::*;
use crate::cards::card::Review;
use crate::cards::formats::Place;
use crate::model::settings::cards::{Sensitivity, SensitivityAction, name_of};
use crate::text::Text;

fn card(id: &str, keys: &str, body: &str) -> Card {
    let path = format!("cards/{id}.card.md");
    let text = Text::new(&path, format!("---\nid: {id}\nprovenance: {{reviewed_by: team}}\n{keys}\n---\n{body}\n"));
    Place::of(&path).unwrap().read(&text).unwrap().unwrap()
}

fn asking(text: &str) -> Query {
    Query { text: Some(text.to_owned()), ..Query::default() }
}

fn touching(path: &str) -> Query {
    Query { paths: Some(vec![path.to_owned()]), ..Query::default() }
}

fn best<'a>(cards: &'a [Card], query: &Query) -> Selected<'a> {
    stages::run(cards, &CardSettings::default(), query, Recency::default).unwrap().0.remove(0)
}

/// The selected ids in order, then each dropped id with its reason.
fn outcome(cards: &[Card], settings: &CardSettings, query: &Query) -> Result<Vec<String>, String> {
    let (selected, dropped) =
        stages::run(cards, settings, query, Recency::default).map_err(|cause| cause.to_string())?;
    let dropped = dropped.iter().map(|dropped| format!("{} {}", dropped.id, name_of(dropped.reason)));
    Ok(selected.iter().map(|selected| selected.id.to_owned()).chain(dropped).collect())
}

fn by_default(cards: &[Card], query: &Query) -> Vec<String> {
    outcome(cards, &CardSettings::default(), query).unwrap()
}

#[test]
fn the_score_is_the_weighted_sum() {
    // Words: {amounts, integer, cents} and {round, cents} share one of four. Bytes: 1 + 26 + 7, so 9 tokens.
    // The second card shares two of three, so the first has 3/8 of the best similarity.
    let cards = [card("a", "kind: policy", "Amounts are integer cents."), card("b", "", "Round cents up.")];
    let query = asking("How do I round cents?");
    let second = stages::run(&cards, &CardSettings::default(), &query, Recency::default).unwrap().0.remove(1);
    assert_eq!((second.id, second.similarity, second.tokens), ("a", 0.25, 9));
    assert!((second.score - 0.458_042_73).abs() < 1e-8, "0.85 × 3/8 + 0.1 + 0.04 × 500/509, not {}", second.score);
}

#[test]
fn a_long_card_that_is_described_for_the_question_beats_a_short_one_that_shares_a_word() {
    let manual: String = (0..300).map(|number| format!("step{number} ")).collect();
    let described = Card { description: "Filling a PDF form".to_owned(), ..card("pdf", "", &manual) };
    let cards = [card("art", "kind: policy", "Colour follows form in posters, prints and slides."), described];
    assert_eq!(by_default(&cards, &asking("fill in a pdf form")), ["pdf", "art"]);
}

#[test]
fn tags_replace_the_text_when_the_query_has_any() {
    let cards = [card("a", "tags: [Billing, tax]", "One."), card("b", "", "Refunds.")];
    let query = Query { tags: vec!["billing".to_owned(), "web".to_owned()], ..asking("refunds") };
    assert_eq!(by_default(&cards, &query), ["a", "b irrelevant"]);
    assert_eq!(best(&cards, &query).similarity, 1.0 / 3.0);
}

#[test]
fn a_query_finds_the_card_that_names_its_file() {
    let cards = [card("a", "scope: {module: x.py}", "Changes to context/sensitivity.py are security-grade.")];
    assert_eq!(by_default(&cards, &asking("I'm editing context/sensitivity.py, anything I should know?")), ["a"]);
    assert_eq!(by_default(&cards, &asking("How do I add a new adapter?")), ["a irrelevant"]);
    assert_eq!(by_default(&cards, &asking("x")), ["a irrelevant"]);
}

#[test]
fn each_filter_gives_its_reason() {
    let cards = [
        Card { review: Review::Lapsed, ..card("a", "kind: policy", "One.") },
        card("b", "kind: policy\nscope: {paths: web/**}", "Two."),
        card("c", "kind: policy\nscope: {phase: answer}", "Three."),
        card("d", "", "Four."),
        card("e", "kind: policy\nsensitivity: Confidential", "Five."),
        card("f", "kind: policy\nsensitivity: internal\nscope: {paths: src, task: edit}", "Six."),
    ];
    let query = Query { phase: Some(Phase::Call), ..touching("src/a.rs") };
    assert_eq!(by_default(&cards, &query), ["f", "a unreviewed", "b scope", "c scope", "d phase", "e sensitivity"]);
}

#[test]
fn an_oversized_card_becomes_its_first_paragraph_and_its_path() {
    let cards = [card("a", "", &format!("# Money\n\nUse cents.\nAlways.\n\n{}", "More. ".repeat(1400)))];
    assert_eq!(best(&cards, &touching("a")).text, "Use cents.\nAlways.\n\nThe whole text is in cards/a.card.md.");
}

#[test]
fn of_two_duplicates_the_higher_score_stays() {
    let cards = [card("a", "", "Use integer cents."), card("b", "kind: policy", "Use the integer cents!")];
    assert_eq!(by_default(&cards, &touching("x")), ["b", "a duplicate"]);
}

#[test]
fn always_cards_are_reserved_and_the_rest_fill_what_is_left() {
    // With their headings they cost 3, 12 and 4 tokens, and the header 2.
    let cards =
        [card("a", "always: true", "One."), card("b", "kind: policy", &"x".repeat(40)), card("c", "", "Three.")];
    let settings = CardSettings { header: "Rules:".to_owned(), ..CardSettings::default() };
    let within = |budget| outcome(&cards, &settings, &Query { budget: Some(budget), ..touching("x") });
    assert_eq!(within(21).unwrap(), ["a", "b", "c"]);
    assert_eq!(within(20).unwrap(), ["a", "b", "c budget"]);
    assert_eq!(within(16).unwrap(), ["a", "c", "b budget"]);
    assert!(within(4).unwrap_err().ends_with("[a] need 5 tokens, but the budget is 4"));
}

#[test]
fn at_most_fifty_of_a_kind_are_taken() {
    let mut cards: Vec<_> = (10..61).map(|number| card(&format!("d{number}"), "", &format!("n{number}"))).collect();
    cards.push(card("p", "kind: policy", "Policy."));
    let outcome = by_default(&cards, &touching("x"));
    assert_eq!(outcome[0], "p");
    assert_eq!(outcome[50..], ["d59", "d60 kind_limit"]);
}

fn any_cards() -> impl Strategy<Value = Vec<Card>> {
    let keys = (prop::bool::weighted(0.1), "policy|doc_snippet", "src|web", prop::bool::weighted(0.3));
    prop::collection::vec(("([a-e]{1,2} ){1,40}z", keys), 0..20).prop_map(|drawn| {
        let cards = drawn.into_iter().enumerate().map(|(number, (body, (always, kind, folder, is_secret)))| {
            let keys = format!("always: {always}\nkind: {kind}\nscope: {{paths: {folder}}}");
            let sensitivity = if is_secret { Sensitivity::Restricted } else { Sensitivity::Public };
            Card { sensitivity, ..card(&format!("c{number}"), &keys, &body) }
        });
        cards.collect()
    })
}

fn any_request() -> impl Strategy<Value = (CardSettings, Query)> {
    (0..200_usize, 1..40_usize, "x{0,20}", any::<bool>(), any::<bool>(), "[a-e]{1,2}").prop_map(
        |(budget, firewall_tokens, header, redacts, has_path, text)| {
            let sensitivity_action = if redacts { SensitivityAction::Redact } else { SensitivityAction::Drop };
            let paths = has_path.then(|| vec!["src/a.rs".to_owned()]);
            let settings = CardSettings { firewall_tokens, header, sensitivity_action, ..CardSettings::default() };
            (settings, Query { paths, budget: Some(budget), ..asking(&text) })
        },
    )
}

proptest! {
    #[test]
    fn the_budget_is_never_exceeded_and_no_card_is_lost(cards in any_cards(), (settings, query) in any_request()) {
        match stages::run(&cards, &settings, &query, Recency::default) {
            Ok((selected, dropped)) => {
                let sections = selected.iter().map(|selected| format!("## {}\n\n{}\n\n", selected.id, selected.text));
                let prompt = settings.header.clone() + &sections.collect::<String>();
                prop_assert!(prompt.len() <= 4 * query.budget(&settings));
                prop_assert_eq!(selected.len() + dropped.len(), cards.len());
            }
            Err(_) => prop_assert!(!settings.header.is_empty() || cards.iter().any(|card| card.always)),
        }
    }

    #[test]
    fn the_order_of_files_never_matters(
        (cards, shuffled) in any_cards().prop_flat_map(|cards| (Just(cards.clone()), Just(cards).prop_shuffle())),
        (settings, query) in any_request(),
    ) {
        prop_assert_eq!(outcome(&cards, &settings, &query), outcome(&shuffled, &settings, &query));
    }

    #[test]
    fn what_confidential_cards_say_changes_nothing(cards in any_cards(), (settings, query) in any_request()) {
        let mut reworded = cards.clone();
        reworded.iter_mut().filter(|card| card.is_confidential(&settings)).for_each(|card| card.body = "q".to_owned());
        let seen = |cards| {
            let (selected, dropped) = stages::run(cards, &settings, &query, Recency::default).ok()?;
            let texts: Vec<_> = selected.iter().map(|selected| &selected.text).collect();
            Some(serde_json::json!([texts, selected, dropped]))
        };
        prop_assert_eq!(seen(&cards), seen(&reworded));
    }
}
