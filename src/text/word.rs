//! The shape of a name, whatever the convention that it is written in.

/// A name without its case and separators: `dry_run`, `--dry-run` and `dryRun` share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(u64);

impl Key {
    pub fn of(name: &str) -> Self {
        Self::of_bytes(name.bytes())
    }

    /// FNV-1a over the letters and digits.
    pub fn of_bytes(name: impl Iterator<Item = u8>) -> Self {
        let kept = name.filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
        let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte.to_ascii_lowercase())).wrapping_mul(0x100_0000_01b3);
        Self(kept.fold(0xcbf2_9ce4_8422_2325, mix))
    }

    /// Half the size, for caches, where a collision only costs a second look.
    pub fn short(self) -> u32 {
        (self.0 ^ self.0 >> 32) as u32
    }
}

/// The words of a name: `parseHTTPHeader` has `parse`, `HTTP` and `Header`.
pub fn pieces(name: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for run in name.split(|c: char| !c.is_alphanumeric()).filter(|run| !run.is_empty()) {
        let bytes = run.as_bytes();
        let mut start = 0;
        for at in 1..bytes.len() {
            let follows_lower = bytes[at - 1].is_ascii_lowercase() || bytes[at - 1].is_ascii_digit();
            let ends_acronym = at - start > 1 && bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
            if bytes[at].is_ascii_uppercase() && (follows_lower || ends_acronym) {
                found.push(&run[start..at]);
                start = at;
            }
        }
        found.push(&run[start..]);
    }
    found
}

/// Whether a name has several words, and so is unlikely to be plain English or someone else's by chance.
pub fn is_compound(name: &str) -> bool {
    let inner = name.trim_matches(['_', '-', '$']).as_bytes();
    inner.iter().any(|byte| matches!(byte, b'_' | b'-'))
        || inner.iter().skip(1).any(u8::is_ascii_uppercase) && inner.iter().any(u8::is_ascii_lowercase)
}

/// `MAX_RETRIES`, but not `HTTP`.
pub fn is_screaming(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_uppercase())
        && is_compound(name)
        && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
}

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_') && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// `new` in the convention of `written`, unless that is how the source spelt its predecessor too.
pub fn in_style_of(written: &str, in_source: &str, new: &str) -> String {
    let words = pieces(new).into_iter().map(str::to_lowercase);
    match written.chars().find(|c| matches!(c, '_' | '-')) {
        _ if written == in_source => new.to_owned(),
        Some(separator) => words.collect::<Vec<_>>().join(&separator.to_string()),
        None => {
            let is_raised = |position: usize| position > 0 || written.starts_with(char::is_uppercase);
            let raise = |(at, c): (usize, char)| if at == 0 { c.to_ascii_uppercase() } else { c };
            words
                .enumerate()
                .map(
                    |(position, word)| {
                        if is_raised(position) { word.char_indices().map(raise).collect() } else { word }
                    },
                )
                .collect()
        }
    }
}

/// Whether `word`, in any case, is one of the space-separated words of `list`, which is in lower case.
pub fn is_among(word: &str, list: &str) -> bool {
    let mut buffer = [0; 24];
    let Some(lower) = buffer.get_mut(..word.len()).filter(|lower| !lower.is_empty()) else { return false };
    lower.copy_from_slice(word.as_bytes());
    lower.make_ascii_lowercase();
    // Most words are in no list, and a search tells that sooner than a walk along it.
    str::from_utf8(lower)
        .is_ok_and(|word| list.contains(word) && list.split_ascii_whitespace().any(|listed| listed == word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conventions_share_a_key() {
        assert_eq!(Key::of("--dry-run"), Key::of("dryRun"));
        assert_ne!(Key::of("dry_run"), Key::of("dry_runs"));
    }

    #[test]
    fn acronyms_stay_whole() {
        assert_eq!(pieces("parseHTTPHeader"), ["parse", "HTTP", "Header"]);
        assert_eq!(pieces("MAX_SIZE"), ["MAX", "SIZE"]);
        assert_eq!(pieces("OAuthClient"), ["OAuth", "Client"]);
    }

    #[test]
    fn one_word_is_no_compound() {
        assert!(["to_display", "toDisplay", "HttpClient"].into_iter().all(is_compound));
        assert!(!["Client", "HTTP", "__init__"].into_iter().any(is_compound));
    }
}
