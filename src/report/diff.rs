//! The edits of `--fix` as a unified diff, which `git apply` takes.

use std::fmt::Write;

use annotate_snippets::renderer::{AnsiColor, Style};

use super::Rendered;
use crate::text::printable;

const CONTEXT: usize = 3;

/// Both texts have the same number of lines, since `--fix` only rewrites words.
pub fn render(path: &str, before: &str, after: &str) -> Rendered {
    let lines: Vec<_> = before.split_inclusive('\n').zip(after.split_inclusive('\n')).collect();
    let changed: Vec<_> = (0..lines.len()).filter(|&at| lines[at].0 != lines[at].1).collect();
    let (bold, cyan) = (Style::new().bold(), AnsiColor::Cyan.on_default());
    // A tab ends a name that has a space in it.
    let name = printable(path).replace('\n', "\u{fffd}") + if path.contains(' ') { "\t" } else { "" };
    let mut diff = format!("{bold}--- a/{name}{bold:#}\n{bold}+++ b/{name}{bold:#}\n");
    for near in changed.chunk_by(|one, next| next - one <= 2 * CONTEXT + 1) {
        let (first, end) = (near[0].saturating_sub(CONTEXT), lines.len().min(near[near.len() - 1] + CONTEXT + 1));
        let _ = writeln!(diff, "{cyan}@@ -{0},{1} +{0},{1} @@{cyan:#}", first + 1, end - first);
        for run in lines[first..end].chunk_by(|one, next| (one.0 == one.1) == (next.0 == next.1)) {
            if run[0].0 == run[0].1 {
                diff.extend(run.iter().map(|(same, _)| line(' ', Style::new(), same)));
            } else {
                diff.extend(run.iter().map(|(old, _)| line('-', AnsiColor::Red.on_default(), old)));
                diff.extend(run.iter().map(|(_, new)| line('+', AnsiColor::Green.on_default(), new)));
            }
        }
    }
    Rendered(diff)
}

fn line(sign: char, style: Style, line: &str) -> String {
    let (text, ending) = match line.strip_suffix('\n') {
        Some(text) => text.strip_suffix('\r').map_or((text, "\n"), |text| (text, "\r\n")),
        None => (line, "\n\\ No newline at end of file\n"),
    };
    format!("{style}{sign}{}{style:#}{ending}", printable(text))
}
