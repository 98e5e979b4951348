//! The lines of a format that is read line by line.

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// In columns.
    pub indentation: usize,
    /// Without the space around it.
    pub text: &'a str,
}

pub fn of(text: &str) -> Vec<Line<'_>> {
    let line = |line| {
        let text = str::trim_start(line);
        let advance = |column: usize, c: char| if c == '\t' { column / 8 * 8 + 8 } else { column + 1 };
        Line { indentation: line[..line.len() - text.len()].chars().fold(0, advance), text: text.trim_end() }
    };
    text.lines().map(line).collect()
}

/// Finds the marks that close inline markup. Each stretch is searched once, so that no text costs quadratic time.
#[derive(Default)]
pub struct Closings(Vec<(&'static str, Option<usize>)>);

impl Closings {
    /// The first `mark` in `text` from `from` on. `text` must stay the same, and `from` must not go back.
    pub fn find(&mut self, text: &str, from: usize, mark: &'static str) -> Option<usize> {
        let search = || text[from..].find(mark).map(|at| from + at);
        match self.0.iter_mut().find(|(own, _)| *own == mark) {
            Some((_, found)) if found.is_some_and(|at| at < from) => *found = search(),
            Some(_) => {}
            None => self.0.push((mark, search())),
        }
        self.0.iter().find(|(own, _)| *own == mark)?.1
    }
}
