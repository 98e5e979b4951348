//! A change as the text that a model reads.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::ops::Range;

use crate::git::{Change, FileChange, TextDiff, Unreadable};
use crate::runtime::redact;
use crate::text::{Text, without_lines};

const CONTEXT_LINES: usize = 3;

pub struct Patch {
    /// One for each file, named by its path: a line that says what happened to it, and its hunks.
    pub(super) diffs: Vec<Text>,
    /// Beside `diffs`.
    pub(super) files: Vec<File>,
    /// Changed files whose lines a model does not get to see.
    pub unseen: Vec<String>,
}

pub(super) struct File {
    /// Both of a rename.
    pub paths: Vec<String>,
    /// For each line of the diff, the line of the new file at which it stands.
    pub lines: Vec<usize>,
}

impl Patch {
    /// The files at the `confidential` paths are left out, as are the lines that are `withheld` of a file's text. What
    /// looks like a secret is redacted.
    pub fn of(
        change: &Change,
        confidential: &BTreeSet<String>,
        withheld: impl Fn(&str, &str) -> BTreeSet<usize>,
    ) -> Self {
        let mut patch = Self { diffs: Vec::new(), files: Vec::new(), unseen: Vec::new() };
        for file in change.own_files() {
            let paths: Vec<String> = file.versions().map(|version| version.path.clone()).collect();
            if paths.iter().any(|path| confidential.contains(path)) {
                patch.unseen.push(file.path().to_owned());
                continue;
            }
            let mut writer = Writer { body: format!("{}\n", headline(file)), lines: vec![1] };
            match file.diff(&change.head.repo) {
                Ok(mut diff) => {
                    for text in [&mut diff.old, &mut diff.new] {
                        let lines = paths.iter().flat_map(|path| withheld(path, &text.body)).collect();
                        *text = Text::new("", without_lines(&text.body, &lines));
                    }
                    writer.hunks(&diff);
                }
                Err(Unreadable::Binary) => {}
                Err(_) => patch.unseen.push(file.path().to_owned()),
            }
            patch.diffs.push(Text::new(file.path(), redact(&writer.body)));
            patch.files.push(File { paths, lines: writer.lines });
        }
        patch
    }

    /// Adds evidence that is no diff, such as the signatures of the changed files.
    pub fn add_context(&mut self, context: Text) {
        self.diffs.push(context);
        self.files.push(File { paths: Vec::new(), lines: Vec::new() });
    }

    /// The line of the new file for a line of its diff, both counted from 1.
    pub(super) fn line_in_file(&self, path: &str, diff_line: usize) -> usize {
        let file = self.diffs.iter().position(|diff| diff.name == path).map(|at| &self.files[at]);
        file.and_then(|file| file.lines.get(diff_line - 1)).copied().unwrap_or(diff_line)
    }
}

fn headline(file: &FileChange) -> String {
    match (&file.old, &file.new, file.vacated()) {
        (None, ..) => format!("added file {}", file.path()),
        (_, None, _) => format!("deleted file {}", file.path()),
        (.., Some(old)) => format!("renamed file {old} to {}", file.path()),
        _ => format!("modified file {}", file.path()),
    }
}

struct Writer {
    body: String,
    lines: Vec<usize>,
}

impl Writer {
    fn hunks(&mut self, diff: &TextDiff) {
        let end_of_file = diff.new.body.lines().count() + 1;
        let mut shown_to = 0;
        for (at, hunk) in diff.hunks.iter().enumerate() {
            let from = hunk.new.start.saturating_sub(CONTEXT_LINES).max(1).max(shown_to);
            if from > shown_to {
                self.body.push_str("@@\n");
                self.lines.push(from);
            }
            let next = diff.hunks.get(at + 1).map_or(end_of_file, |next| next.new.start);
            shown_to = next.min(hunk.new.end + CONTEXT_LINES);
            self.write(' ', &diff.new, from..hunk.new.start, None);
            self.write('-', &diff.old, hunk.old.clone(), Some(hunk.new.start.min(end_of_file - 1).max(1)));
            self.write('+', &diff.new, hunk.new.clone(), None);
            self.write(' ', &diff.new, hunk.new.end..shown_to, None);
        }
    }

    fn write(&mut self, sign: char, side: &Text, lines: Range<usize>, standing_at: Option<usize>) {
        for line in lines {
            let _ = writeln!(self.body, "{sign}{}", &side.body[side.line_span(line)]);
            self.lines.push(standing_at.unwrap_or(line));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_hunks_share_their_context_and_every_line_knows_its_place() {
        let old = "a\nb\nc\nd\ne\nf\ng\nh\ni\nj\nk\nl\n";
        let new = "A\nb\nC\nd\ne\nf\ng\nh\ni\nj\nk\n";
        let mut writer = Writer { body: String::new(), lines: Vec::new() };
        writer.hunks(&TextDiff::new(old.to_owned(), new.to_owned()));
        assert_eq!(writer.body, "@@\n-a\n+A\n b\n-c\n+C\n d\n e\n f\n@@\n i\n j\n k\n-l\n");
        assert_eq!(writer.lines, [1, 1, 1, 2, 3, 3, 4, 5, 6, 9, 9, 10, 11, 11]);
    }
}
