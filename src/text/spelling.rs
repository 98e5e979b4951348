//! When one word is a slip for another, and suggestions for a mistyped one.

use super::word::pieces;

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

/// The known word that `typed` most likely meant, if one is close.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let near = known.into_iter().filter_map(|word| Some((distance(typed, word, Among::Choices)?, word)));
    near.min().map(|(_, word)| word)
}

/// A sentence ending that proposes the nearest known word, or nothing.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    nearest(typed, known).map(|word| format!("; did you mean `{word}`?")).unwrap_or_default()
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
