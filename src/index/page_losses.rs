//! What the change of one file takes away from links: anchors, labels and routes.

use rustc_hash::FxHashMap;

use super::{Fact, Index, site};
use crate::documents::{Anchor, AnchorKind, Format, front_matter, is_readable};
use crate::git::Version;
use crate::languages::{Language, Value};
use crate::text::path::extension;

/// `kept` is the new version, if it has the same path.
pub fn of(old: &Version, kept: Option<&Version>, [before, after]: [&str; 2], index: &Index) -> Vec<Fact<'static>> {
    let is_doc = is_readable(&old.path);
    let reroutes = match is_doc {
        true => front_matter::routing(before) != front_matter::routing(after),
        false => site::is_config(&old.path) && (kept.is_none() || !is_same_site(&old.path, before, after)),
    };
    let mut lost = Vec::from_iter(reroutes.then_some(Fact::Site));
    // A page may include a program's help, or a snapshot of it, for its headings.
    let may_be_included = matches!(extension(&old.path), "txt" | "snap") && before.contains("\n#");
    if (is_doc || may_be_included) && !is_plain_insertion(before, after) {
        let outline = |version: &Version| index.outline(version.file(), Format::Markdown);
        let (before, after) = (outline(old), kept.map(outline));
        let mut left = FxHashMap::<_, usize>::default();
        for (Anchor { kind, name, .. }, _) in
            after.iter().flat_map(|after| after.iter()).flat_map(|after| &after.anchors)
        {
            *left.entry((kind, name)).or_default() += 1;
        }
        for (anchor, _) in before.iter().flat_map(|before| &before.anchors) {
            match (left.get_mut(&(&anchor.kind, &anchor.name)).filter(|left| **left > 0), &anchor.kind) {
                (Some(left), _) => *left -= 1,
                (None, AnchorKind::Include(_) | AnchorKind::Attribute(_) | AnchorKind::Tab { .. }) => {
                    lost.push(Fact::AnyHeading)
                }
                (None, _) => lost.extend(anchor.keys().into_iter().map(Fact::Heading)),
            }
        }
        let sets_ids = |((kind, name), left): (&(&AnchorKind, &String), &usize)| {
            *left > 0 && matches!(kind, AnchorKind::Attribute(_)) && name.contains("id")
        };
        let stops_hiding = before.iter().any(|before| before.has_hidden_anchors)
            && after.iter().flat_map(|after| after.iter()).any(|after| !after.has_hidden_anchors);
        lost.extend((left.iter().any(sets_ids) || stops_hiding).then_some(Fact::AnyHeading));
    }
    lost
}

/// Whether a config differs only in its navigation, on which no other link depends.
fn is_same_site(path: &str, before: &str, after: &str) -> bool {
    let settings = |source| {
        let values = Language::of_path(path)?.values(source)?;
        let is_setting = |value: &&Value| {
            value.key() == "base"
                || !["nav", "navigation", "sidebar", "themeConfig"].iter().any(|key| value.is_under(key))
        };
        Some(values.iter().filter(is_setting).map(|value| (value.keys.clone(), value.text.clone())).collect::<Vec<_>>())
    };
    settings(before).is_some_and(|before| Some(before) == settings(after))
}

/// Whether whole lines were added in one place that can hide no heading, as a changelog's new entry is.
fn is_plain_insertion(before: &str, after: &str) -> bool {
    let lines = before.split_inclusive('\n').zip(after.split_inclusive('\n'));
    let kept: usize = lines.take_while(|(old, new)| old == new).map(|(old, _)| old.len()).sum();
    let inserted = after[kept..].strip_suffix(&before[kept..]);
    let joins_a_heading = before[kept..].lines().take(2).any(|line| {
        line.starts_with(|c: char| c.is_ascii_punctuation()) && !line.contains(' ')
            || line.starts_with(['=', ' ', '\t'])
    });
    let signs = ["```", "~~~", "<", "---", "....", "////", "++++", "{", "\n[", "\n:"];
    let hides_text = |text: &str| text.starts_with(['[', ':']) || signs.iter().any(|sign| text.contains(sign));
    !joins_a_heading && inserted.is_some_and(|text| text.ends_with('\n') && !hides_text(text))
}
