//! Whether a sentence says that a thing exists now, or only mentions it.

use crate::text::Span;
use crate::text::word::is_among;

/// From the strongest claim to the weakest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stance {
    #[default]
    Asserted,
    /// An example, a condition, or something that the reader or a tool is to create.
    Supposed,
    /// Forbidden or denied, as in "never add".
    Negated,
    /// Told in the past or the future, as in "was removed".
    Elsewhen,
}

/// How far from a reference a cue still counts. It also bounds the work in a very long line.
const REACH: usize = 240;

impl Stance {
    /// Reads the sentence of `block` that holds `reference`.
    pub(super) fn of(body: &str, block: &Span, reference: &Span) -> Self {
        let from = body.floor_char_boundary(reference.start.saturating_sub(REACH)).max(block.start);
        let to = body.floor_char_boundary(reference.end + REACH).min(block.end);
        let before = last_sentence(&body[from.min(reference.start)..reference.start]);
        let after = first_sentence(&body[reference.end..to.max(reference.end)]);
        let opens_in_code = body[..reference.start].trim_end().ends_with('`');
        let mut before: Vec<_> = before.rsplit('`').skip(usize::from(opens_in_code)).step_by(2).collect();
        before.reverse();
        let mut before = words(before);
        let after = words(after.split('`').skip(usize::from(opens_in_code)).step_by(2).collect());
        let mut stance = cue_before(&before).max(cue_after(&after));
        // "Renamed to `x`" and "instead, use `x`" vouch for what follows them.
        if before.pop().is_some_and(|last| is_among(&last, "to by now use see")) && stance == Self::Elsewhen {
            stance = Self::Supposed;
        }
        stance
    }

    /// Reads the last sentence of a block that introduces a list or a snippet.
    pub(super) fn of_lead_in(block: &str) -> Self {
        let block = &block[block.floor_char_boundary(block.len().saturating_sub(REACH))..];
        let sentence = last_sentence(block.trim_end().trim_end_matches(['.', ':', '*']));
        let words = words(sentence.split('`').step_by(2).collect());
        match words.as_slice() {
            [only] if is_among(only, "before old bad wrong incorrect") => Self::Elsewhen,
            _ if words.iter().any(|word| is_past(word)) => Self::Elsewhen,
            _ => cue_before(&words).min(Self::Supposed),
        }
    }

    pub(super) fn of_heading(title: &str) -> Self {
        const ELSEWHEN: &str = "changelog migration migrating upgrading roadmap planned future deprecated deprecations \
            removed renamed legacy breaking unreleased todo";
        let words = words(vec![title]);
        let version = title.trim_start_matches(['v', '[']).split([' ', ']']).next().unwrap_or_default();
        let is_release = version.split('.').filter(|part| part.parse::<u32>().is_ok()).count() == 3 && words.len() < 3;
        let is_news = words
            .windows(2)
            .any(|pair| is_among(&pair[0], "what's whats version") && is_among(&pair[1], "new history"));
        if is_release || is_news || words.iter().any(|word| is_among(word, ELSEWHEN)) {
            Self::Elsewhen
        } else if words.iter().any(|word| is_among(word, "example examples your tutorial output outputs")) {
            Self::Supposed
        } else {
            Self::Asserted
        }
    }
}

fn words(parts: Vec<&str>) -> Vec<String> {
    let all = parts.into_iter().flat_map(|part| part.split(|c: char| !c.is_alphabetic() && !"'’.".contains(c)));
    all.map(|word| word.trim_matches(['.', '\'']))
        .filter(|word| !word.is_empty())
        .map(|word| word.to_lowercase().replace('’', "'"))
        .collect()
}

/// The position after each full stop that ends a sentence.
fn stops(text: &str) -> impl DoubleEndedIterator<Item = usize> {
    let ends_sentence = |&at: &usize| {
        text[at + 1..].starts_with(char::is_whitespace)
            && !["e.g", "i.e", "etc", "vs"].iter().any(|short| text[..at].ends_with(short))
    };
    memchr::memchr3_iter(b'.', b'?', b';', text.as_bytes()).filter(ends_sentence).map(|at| at + 1)
}

fn last_sentence(text: &str) -> &str {
    &text[stops(text).next_back().unwrap_or(0)..]
}

fn first_sentence(text: &str) -> &str {
    &text[..stops(text).next().unwrap_or(text.len())]
}

fn is_past(word: &str) -> bool {
    matches!(word, "removed" | "renamed" | "deprecated" | "formerly" | "previously" | "obsolete" | "superseded")
        || matches!(word, "retired" | "originally" | "historically" | "planned" | "upcoming" | "proposed" | "former")
}

fn cue_of_sentence(words: &[String]) -> Stance {
    let is_past_phrase = |pair: &[String]| match (pair[0].as_str(), pair[1].as_str()) {
        ("no", "longer") | ("not", "yet") | ("prior", "to") | ("older" | "earlier" | "previous", "versions") => true,
        ("was" | "were" | "been", verb) => is_among(verb, "moved deleted dropped replaced called named split merged"),
        ("replaced", "by" | "with") | ("is", "gone") | ("are", "gone") => true,
        _ => false,
    };
    let used_to = |three: &[String]| three[0] == "used" && three[1] == "to" && is_among(&three[2], "be live have");
    let is_elsewhen =
        words.iter().any(|word| is_past(word)) || words.windows(2).any(is_past_phrase) || words.windows(3).any(used_to);
    if is_elsewhen { Stance::Elsewhen } else { Stance::Asserted }
}

fn cue_before(words: &[String]) -> Stance {
    // "Never edit `x`" takes for granted that it exists.
    let presumes = |distance: usize| {
        distance > 0 && is_among(&words[words.len() - distance], "edit modify touch change delete remove rename move")
    };
    let cue = |(distance, word): (usize, &String)| match word.as_str() {
        "never" | "not" | "don't" if presumes(distance) => Stance::Asserted,
        "was" | "were" | "old" | "legacy" | "replaces" | "replaced" | "deleted" | "dropped" if distance < 3 => {
            Stance::Elsewhen
        }
        "never" | "not" | "no" | "nor" | "avoid" | "without" | "instead" | "rather" | "unlike" if distance < 6 => {
            Stance::Negated
        }
        _ if word.ends_with("n't") && distance < 6 => Stance::Negated,
        "e.g" | "eg" | "example" | "examples" | "instance" | "such" | "like" | "say" | "suppose" | "imagine"
        | "assume" | "assuming" | "your" | "if" | "optional" | "optionally" | "would" | "could" | "might" | "will"
        | "create" | "creates" | "created" | "creating" | "generate" | "generates" | "generated" | "write"
        | "writes" | "written" | "save" | "saves" | "saved" | "produce" | "produces" | "emits" | "outputs"
        | "default" | "defaults" | "named" | "new" | "upstream" | "their" | "copy" | "put" | "place" | "consider" => {
            Stance::Supposed
        }
        "add" | "adding" | "called" if distance < 3 => Stance::Supposed,
        _ => Stance::Asserted,
    };
    words.iter().rev().enumerate().map(cue).max().unwrap_or_default().max(cue_of_sentence(words))
}

fn cue_after(words: &[String]) -> Stance {
    let near = &words[..words.len().min(8)];
    let denies = |pair: &[String]| {
        (pair[0] == "not" || pair[0].ends_with("n't")) && is_among(&pair[1], "exist supported available committed")
    };
    let supposes =
        |word: &String| is_among(word, "generated created written gitignored ignored optional your present exists");
    let is_elsewhere = |pair: &[String]| is_among(&pair[1], "repo repository") && !is_among(&pair[0], "this the our");
    if near.windows(2).any(|pair| denies(pair) || is_elsewhere(pair)) {
        Stance::Negated
    } else if near.iter().any(supposes) {
        Stance::Supposed.max(cue_of_sentence(near))
    } else {
        cue_of_sentence(near)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stance_on_x(sentence: &str) -> Stance {
        let at = sentence.find("`x`").unwrap() + 1;
        Stance::of(sentence, &(0..sentence.len()), &(at..at + 1))
    }

    #[test]
    fn cues_weaken_a_claim() {
        assert_eq!(stance_on_x("Round only in `x`."), Stance::Asserted);
        assert_eq!(stance_on_x("Create a file, e.g. `x`."), Stance::Supposed);
        assert_eq!(stance_on_x("Never add `x`."), Stance::Negated);
        assert_eq!(stance_on_x("Do not edit `x`."), Stance::Asserted);
        assert_eq!(stance_on_x("`x` was removed in 2.0."), Stance::Elsewhen);
    }

    #[test]
    fn a_cue_stays_in_its_sentence_and_out_of_code() {
        assert_eq!(stance_on_x("That was removed. Call `x`. It is not supported."), Stance::Asserted);
        assert_eq!(stance_on_x("Both `deprecated` and `x` are fields."), Stance::Asserted);
    }
}
