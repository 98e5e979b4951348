//! How sensitive a text says that it is, as far as can be told without reading it as a card.

use super::classify::CARD_SUFFIX;
use crate::documents::front_matter;
use crate::model::settings::cards::{AnyCase, Sensitivity};
use crate::text::Text;
use crate::text::spelling::nearest;

/// It errs towards the higher level for a card, and takes any other text at its word.
pub fn of(text: &Text) -> Sensitivity {
    let body = text.body.trim_start();
    let front = &body[..front_matter::end(body)];
    if text.name.ends_with(CARD_SUFFIX) || body.starts_with('{') && body.contains("\"skill_id\"") {
        return guess(if front.is_empty() { body } else { front });
    }
    levels(front).flatten().max().unwrap_or_default()
}

/// The highest level that a broken card mentions. A level that is not known counts as the highest.
pub fn guess(text: &str) -> Sensitivity {
    let lower = text.to_lowercase();
    let mentioned = lower.contains("confidential") || lower.contains("restricted");
    let declared = levels(text).map(|level| level.unwrap_or(Sensitivity::Restricted)).max();
    declared.unwrap_or(if mentioned { Sensitivity::Restricted } else { Sensitivity::Public })
}

/// The value of each key that is spelt about like `sensitivity`, where that is a level.
fn levels(text: &str) -> impl Iterator<Item = Option<Sensitivity>> {
    text.match_indices([':', '=']).filter_map(|(at, _)| {
        let key = text[..at].trim_end_matches([' ', '"', '\'']).rsplit(|c: char| !c.is_alphabetic()).next()?;
        nearest(key, ["sensitivity"])?;
        let value = text[at + 1..].split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty())?;
        Some(value.parse().ok().map(|AnyCase(level)| level))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_broken_card_is_as_sensitive_as_it_may_be() {
        assert_eq!(guess("sensitivty: Confidential"), Sensitivity::Confidential);
        assert_eq!(guess("{\"sensitivity\": \"secret\"}"), Sensitivity::Restricted);
        assert_eq!(guess("sensitivity confidential"), Sensitivity::Restricted);
        assert_eq!(guess("sensitivity: internal\nnot confidential"), Sensitivity::Internal);
        assert_eq!(guess("id: a"), Sensitivity::Public);
    }

    #[test]
    fn another_text_must_name_a_level_in_its_front_matter() {
        let level = |body| of(&Text::new("a.md", body));
        assert_eq!(level("---\nsensitivity: restricted\n---\nText"), Sensitivity::Restricted);
        assert_eq!(
            level("---\ntitle: Restricted mode\nsensitivity: high\n---\nsensitivity: restricted"),
            Sensitivity::Public
        );
    }
}
