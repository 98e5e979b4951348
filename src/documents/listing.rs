//! The code of a fenced block as a compiler would get it: without the margin of its list or quote, and without prompts.

use crate::languages::{Ecosystem, Language};
use crate::text::{Span, span_in, start_of_line};

#[derive(Default)]
pub struct Listing {
    pub text: String,
    /// Where each line starts here, and in the doc.
    starts: Vec<(usize, usize)>,
}

impl Listing {
    pub fn of(body: &str, span: &Span, language: Option<&Language>) -> Self {
        let lines = without_margin(body, span);
        let is_shell = language.is_none_or(Language::has_commands);
        let lines = match language.map(|language| language.ecosystem) {
            Some(Ecosystem::Python) => typed(lines, &[">>>"], |last, line| {
                // Authors often leave the second prompt out inside brackets.
                let is_inside = last.trim_end().ends_with(['(', '[', '{', ',']);
                prompted(line, &["..."]).or(is_inside.then_some(line))
            }),
            // Rustdoc hides a line that starts with `# `, but compiles it.
            Some(Ecosystem::Rust) => lines.into_iter().map(|line| prompted(line, &["#"]).unwrap_or(line)).collect(),
            _ if is_shell => typed(lines, &["$", "❯", "%", "PS>"], |last, line| {
                last.trim_end().ends_with('\\').then(|| prompted(line, &[">"]).unwrap_or(line))
            }),
            _ => lines,
        };
        let mut listing = Self::default();
        for line in lines.into_iter().map(without_callout) {
            listing.starts.push((listing.text.len(), span_in(body, line).start));
            listing.text.extend([line, "\n"]);
        }
        listing
    }

    /// Where a part of its text stands in the doc.
    pub fn place(&self, span: &Span) -> Span {
        let place = |at: usize| {
            let (here, there) = self.starts[self.starts.partition_point(|&(start, _)| start <= at).max(1) - 1];
            there + at - here
        };
        // A line's last character is the doc's, and the line feed after it may not be.
        let end = span.start + self.text[span.clone()].trim_end_matches('\n').len();
        place(span.start)..place(end)
    }
}

fn without_margin<'a>(body: &'a str, span: &Span) -> Vec<&'a str> {
    let line_start = start_of_line(body, span.start);
    let before = &body[line_start..span.start];
    let is_margin = |c: char| c == ' ' || c == '\t' || c == '>' && before.contains('>');
    let start = if before.chars().all(is_margin) { line_start } else { span.start };
    let lines: Vec<_> = body[start..span.end].lines().collect();
    let margin =
        |line: &&str| Some(line.len() - line.trim_start_matches(is_margin).len()).filter(|&it| it < line.len());
    let least = lines.iter().filter_map(margin).min().unwrap_or(0);
    lines.into_iter().map(|line| &line[least.min(line.len())..]).collect()
}

/// AsciiDoc's `<1>` at the end of a line points to a note.
fn without_callout(line: &str) -> &str {
    let callout = line.trim_end().strip_suffix('>').and_then(|rest| rest.rsplit_once('<'));
    let is_callout =
        |(code, mark): &(&str, &str)| code.ends_with([' ', '\t']) && (mark.parse::<u8>().is_ok() || *mark == ".");
    callout.filter(is_callout).map_or(line, |(code, _)| code.trim_end())
}

/// Where some lines have a prompt, the others are output, unless they go on with the line before.
fn typed<'a>(lines: Vec<&'a str>, prompts: &[&str], goes_on: fn(&str, &'a str) -> Option<&'a str>) -> Vec<&'a str> {
    if !lines.iter().any(|line| prompted(line, prompts).is_some_and(|typed| !typed.is_empty())) {
        return lines;
    }
    let mut last = None;
    let typed = |line: &'a str| {
        last = prompted(line, prompts).or_else(|| goes_on(last?, line));
        last
    };
    lines.into_iter().filter_map(typed).collect()
}

fn prompted<'a>(line: &'a str, prompts: &[&str]) -> Option<&'a str> {
    let rest = prompts.iter().find_map(|prompt| line.trim_start().strip_prefix(prompt))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix(' ') }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quoted_session_is_its_typed_lines_and_each_keeps_its_place() {
        let body = "> ```pycon\r\n>   >>> if a:\r\n>   ...     b()\r\n>   output\r\n";
        let listing = Listing::of(body, &(14..body.len()), Language::of_fence("python"));
        assert_eq!(listing.text, "if a:\n    b()\n");
        assert_eq!(&body[listing.place(&(10..13))], "b()");
    }
}
