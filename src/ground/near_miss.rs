//! The real name that an unknown one was meant to be.

use crate::evidence::{Seen, Usage, Vocabulary};
use crate::text::word::{Key, pieces};

/// A shorter name is one slip away from too many others.
pub const TELLING_LENGTH: usize = 8;
const MISSPELT_LENGTH: usize = 5;

pub struct NearMiss<'a> {
    pub usage: &'a Usage,
    /// A slip of the keyboard, rather than what could be a related name: a plural, or the same words reordered.
    pub is_typo: bool,
}

/// The product's word that is one letter, or one exchange of two words, away from `word`.
pub fn near_miss<'a>(vocabulary: &'a Vocabulary, word: &str, is_fit: impl Fn(&Usage) -> bool) -> Option<NearMiss<'a>> {
    let letters: Vec<u8> = word.bytes().filter(u8::is_ascii_alphanumeric).collect();
    if letters.len() < 5 || letters.len() > 64 {
        return None;
    }
    let find = |parts: &[&[u8]], is_typo: bool| {
        let usages = vocabulary.usages(Key::of_bytes(parts.iter().flat_map(|part| part.iter().copied())));
        let usages = usages
            .iter()
            .filter(|usage| usage.is_in_product() && is_fit(usage) && Key::of(&usage.spelling) != Key::of(word));
        let usage = usages.min_by_key(|usage| strsim::osa_distance(word, &usage.spelling))?;
        Some(NearMiss { usage, is_typo: is_typo && is_misspelling(vocabulary, word, &usage.spelling) })
    };
    let slips = (0..=letters.len()).find_map(|at| {
        let (before, rest) = letters.split_at(at);
        let mut inserted =
            (b'a'..=b'z').filter_map(|letter| find(&[before, &[letter], rest], !rest.is_empty() && at > 0));
        // A digit that differs is another version, not a slip.
        let Some((&first, after)) = rest.split_first().filter(|(first, _)| !first.is_ascii_digit()) else {
            return inserted.next();
        };
        let swapped =
            || after.split_first().and_then(|(&second, after)| find(&[before, &[second, first], after], true));
        let replaced = || (b'a'..=b'z').find_map(|letter| find(&[before, &[letter], after], at > 0));
        find(&[before, after], !after.is_empty() && at > 0)
            .or_else(swapped)
            .or_else(|| inserted.next())
            .or_else(replaced)
    });
    slips.or_else(|| {
        let words = pieces(word);
        (1..words.len()).find_map(|at| {
            let mut exchanged: Vec<_> = words.iter().map(|word| word.as_bytes()).collect();
            exchanged.swap(at - 1, at);
            find(&exchanged, false)
        })
    })
}

/// Whether the part that differs is no word at all. `fork_run` is no slip for `for_run`, but `retriver` is one.
fn is_misspelling(vocabulary: &Vocabulary, written: &str, right: &str) -> bool {
    let (written, right) = (pieces(written), pieces(right));
    let mut differing = written.iter().zip(&right).filter(|(one, other)| !one.eq_ignore_ascii_case(other));
    let Some((&written, &right)) = differing.next().filter(|_| written.len() == right.len()) else { return false };
    let is_inner_plural = written.strip_suffix('s') == Some(right) || right.strip_suffix('s') == Some(written);
    is_inner_plural
        || right.len() >= MISSPELT_LENGTH
            && !vocabulary
                .usages(Key::of(written))
                .iter()
                .any(|usage| usage.is(Seen::InCode) || usage.is(Seen::InComment))
}
