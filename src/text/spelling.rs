//! When one word is a slip for another, and suggestions for a mistyped one.

use super::word::{Key, pieces};

/// What the right word is sought among, which decides how many edits are still a slip.
#[derive(Clone, Copy)]
pub enum Among {
    /// A short list, such as the keys of a file, of which one was surely meant.
    Choices,
    /// The names of a program, many of which are a letter or two apart by chance.
    Names,
}

/// How many edits lie between two names, whatever their case and separators, if `written` can be a slip for `real`:
/// a few letters, words that changed places, or one word of many left out.
pub fn distance(written: &str, real: &str, among: Among) -> Option<usize> {
    let words = |name| pieces(name).into_iter().map(str::to_lowercase).collect::<Vec<_>>();
    let (written_words, real_words) = (words(written), words(real));
    let may_leave_out = usize::from(written_words.len() >= 3);
    let has_its_words = (written_words.len()..=written_words.len() + may_leave_out).contains(&real_words.len())
        && written_words.iter().all(|word| real_words.contains(word));
    let (letters, real_letters) = (written_words.concat(), real_words.concat());
    let allowed = match among {
        Among::Choices => (written.chars().count() / 3).max(1),
        Among::Names => (letters.chars().count() / 4).min(2),
    };
    if !has_its_words && letters.chars().count().abs_diff(real_letters.chars().count()) > allowed {
        return None;
    }
    Some(strsim::osa_distance(&letters, &real_letters)).filter(|&edits| has_its_words || edits <= allowed)
}

/// A quick test that two names may be so few edits apart: each edit adds or drops at most two kinds of letter.
pub fn may_be_within(one: &str, other: &str, edits: usize) -> bool {
    let letters =
        |name: &str| name.bytes().filter(u8::is_ascii_alphabetic).fold(0_u32, |set, letter| set | 1 << (letter % 32));
    (letters(one) ^ letters(other)).count_ones() as usize <= 2 * edits
}

/// The known word that `typed` most likely meant, if one is close.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let near = known.into_iter().filter_map(|word| Some((distance(typed, word, Among::Choices)?, word)));
    near.min().map(|(_, word)| word)
}

/// A sentence ending that proposes the nearest known word, or nothing.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    nearest(typed, known).map(|word| format!("; did you mean `{word}`?")).unwrap_or_default()
}

/// What was probably meant.
#[derive(Clone, Debug, PartialEq)]
pub struct Slip {
    pub meant: String,
    /// A slip of the keyboard, rather than what could be a related name: a plural, or the same words reordered.
    pub is_misspelling: bool,
}

impl Slip {
    /// One that may be a related name, and no misspelling.
    pub fn near(meant: String) -> Self {
        Self { meant, is_misspelling: false }
    }
}

/// The one of `known` that takes the fewest edits to reach, however many those are.
pub fn closest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    known.into_iter().min_by_key(|word| strsim::osa_distance(typed, word))
}

/// The keys of the names that are one letter, or one exchange of two words, away from `name`. This finds the nearest
/// of very many names without comparing each. A short name is near too many others to have any.
pub fn variants(name: &str) -> Vec<Key> {
    let letters: Vec<u8> = name.bytes().filter(u8::is_ascii_alphanumeric).collect();
    if !(5..=64).contains(&letters.len()) {
        return Vec::new();
    }
    let key = |parts: &[&[u8]]| Key::of_bytes(parts.iter().flat_map(|part| part.iter().copied()));
    let mut keys = Vec::new();
    for (before, rest) in (0..=letters.len()).map(|at| letters.split_at(at)) {
        keys.extend((b'a'..=b'z').map(|letter| key(&[before, &[letter], rest])));
        // A digit that differs is another version, not a slip.
        if let Some((&first, after)) = rest.split_first().filter(|(first, _)| !first.is_ascii_digit()) {
            keys.push(key(&[before, after]));
            keys.extend(after.split_first().map(|(&second, after)| key(&[before, &[second, first], after])));
            keys.extend((b'a'..=b'z').map(|letter| key(&[before, &[letter], after])));
        }
    }
    let words: Vec<_> = pieces(name).into_iter().map(str::as_bytes).collect();
    keys.extend(
        (1..words.len()).map(|at| key(&[&words[..at - 1], &[words[at], words[at - 1]], &words[at + 1..]].concat())),
    );
    keys.retain(|&variant| variant != Key::of(name));
    keys
}

/// Whether the word in which two names differ is no word at all. `fork_run` is no slip for `for_run`, but `retriver`
/// is one for `retriever`.
pub fn is_misspelling(written: &[&str], meant: &[&str], is_word: impl Fn(&str) -> bool) -> bool {
    const LEAST_LENGTH: usize = 5;
    let differs = |at: &usize| !written[*at].eq_ignore_ascii_case(meant[*at]);
    let Some(at) = (0..written.len()).filter(|_| written.len() == meant.len()).find(differs) else { return false };
    let (one, other, is_last) = (written[at].to_lowercase(), meant[at].to_lowercase(), at + 1 == written.len());
    // A letter more or less at either end of a name makes another name, as a plural or a prefix does.
    let (short, long) = if one.len() < other.len() { (&one, &other) } else { (&other, &one) };
    let is_other_name = is_last && long.starts_with(short) || at == 0 && one.get(..1) != other.get(..1);
    let is_plural = long.strip_suffix('s') == Some(short);
    !is_other_name && (is_plural || other.len() >= LEAST_LENGTH && !is_word(&one))
}

/// Whether two names have at least half their letters in common, as a name and its successor often do.
pub fn are_alike(one: &str, other: &str) -> bool {
    strsim::normalized_levenshtein(&one.to_lowercase(), &other.to_lowercase()) >= 0.5
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_is_a_letter_a_swap_or_one_word_of_many_left_out() {
        let distance = |written, real| distance(written, real, Among::Names);
        assert_eq!(distance("isue_refund", "issueRefund"), Some(1));
        assert!(distance("MappedOwnedGuard", "OwnedMappedGuard").is_some());
        assert!(distance("round_to_cents", "round_up_to_cents").is_some());
        assert_eq!(distance("issue_partial_refund", "issue_refund"), None);
        assert_eq!(distance("get_ref", "as_ref"), None);
        assert_eq!(distance("tax", "max"), None);
    }

    #[test]
    fn among_a_few_choices_a_short_word_may_slip_too() {
        let keys = ["id", "max", "depends_on", "alwaysApply"];
        let meant = ["tax", "on_depends", "always-apply", "name"].map(|typed| nearest(typed, keys));
        assert_eq!(meant, [Some("max"), Some("depends_on"), Some("alwaysApply"), None]);
    }
}
