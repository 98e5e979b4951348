//! Lines like `Signed-off-by: …`.

use super::lines::{is_full_id, lines};
use crate::text::Text;

/// How `git merge --squash` sets off the message of each commit that it lists.
const LOG_INDENT: &str = "    ";

#[derive(Clone, Debug, PartialEq)]
pub struct Trailer<'a> {
    pub key: &'a str,
    /// With its folded lines joined.
    pub value: String,
}

/// The trailers, in any paragraph, since a pull request's template often follows them, and in any squashed commit.
pub fn trailers(message: &Text) -> Vec<Trailer<'_>> {
    let mut found: Vec<Trailer> = Vec::new();
    let (mut margin, mut is_open, mut in_log_header) = (0, false, false);
    for line in lines(&message.body).into_iter().filter(|line| !line.is_fence) {
        let line = &message.body[line.span];
        if line.is_empty() {
            margin += if in_log_header { LOG_INDENT.len() } else { 0 };
            (is_open, in_log_header) = (false, false);
            continue;
        }
        margin = margin.min(line.len() - line.trim_start_matches(LOG_INDENT).len());
        let line = &line[margin..];
        in_log_header |= is_log_header(line);
        match found.last_mut() {
            Some(open) if is_open && line.starts_with([' ', '\t']) => open.value.extend([" ", line.trim()]),
            _ => {
                let trailer = key_and_value(line).filter(|_| !in_log_header);
                is_open = trailer.is_some();
                found.extend(trailer.map(|(key, value)| Trailer { key, value: value.to_owned() }));
            }
        }
    }
    found
}

/// As for git, spaces may stand before the colon.
pub fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let key = key.trim_end_matches([' ', '\t']);
    let is_key = !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    is_key.then(|| (key, value.trim()))
}

fn is_log_header(line: &str) -> bool {
    line.strip_prefix("commit ").is_some_and(is_full_id)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(message: &str) -> Vec<String> {
        let message = Text::new("message", message);
        trailers(&message).into_iter().map(|Trailer { key, value }| format!("{key}={value}")).collect()
    }

    #[test]
    fn values_are_unfolded_and_a_key_may_end_in_spaces() {
        let message = "Work\n\nOne : a\n  folded\n\tagain\nTwo\t: b\nNot a key: c\n  d\nThree: e\n\n  Four: f\n";
        assert_eq!(listed(message), ["One=a folded again", "Two=b", "Three=e"]);
    }

    #[test]
    fn a_squash_of_a_squash_keeps_the_trailers_of_each_commit() {
        let squashed = |message: &str| {
            let indented: String = message.lines().map(|line| format!("    {line}\n")).collect();
            format!("Squashed\n\ncommit {}\nAuthor: A\nDate: today\n\n{indented}", "a".repeat(40))
        };
        let inner = squashed("Work\n\n    Quoted: a\n\nOne: b\n  c\n") + "\nTwo: d\n";
        assert_eq!(listed(&(squashed(&inner) + "\nThree: e\n\n    Quoted: f\n")), ["One=b c", "Two=d", "Three=e"]);
    }
}
