//! A declaration without its body, as a reader would want to see it.

use super::Declaration;
use crate::text::{Span, Text, clipped, indentation};

const MAX_LINES: usize = 16;
const MAX_BYTES: usize = 1200;

/// From the line on which the item starts to the brace that opens its body, or else to the end of the first line that
/// nothing continues. Strings are not told apart, which at worst shows too much or too little.
pub fn span(source: &Text, declared: &Declaration) -> Span {
    let (line, first) = (source.line_of(declared.at), source.line_of(declared.span.start.min(declared.at)));
    let first = source.line_span(if line - first < MAX_LINES { first } else { line });
    let start = first.start.max(source.body.floor_char_boundary(declared.at.saturating_sub(MAX_BYTES / 2)));
    let (after_name, mut depth) = (declared.at + declared.name.len(), 0);
    let rest = &source.body[after_name..source.line_span(line + MAX_LINES - 1).end.max(after_name)];
    let mut ends = |&(at, c): &(usize, char)| {
        depth += i32::from("([".contains(c)) - i32::from(")]".contains(c));
        let (before, after) = (rest[..at].trim_end(), rest[at..].trim_start());
        let has_bounds = || before.ends_with("\nwhere") || before.ends_with(',') && before.contains("where");
        let goes_on =
            || before.ends_with(['<', '=']) || ["|", "&", "->", "where"].iter().any(|it| after.starts_with(it));
        let opens_body = c == '{' && (has_bounds() || !before.ends_with([':', '=', '<', '|', '&', ',']));
        depth <= 0 && (opens_body || c == '\n' && !goes_on() && !has_bounds())
    };
    start..after_name + rest.char_indices().find(&mut ends).map_or(rest.len(), |(at, _)| at)
}

/// With the first line's indentation taken from every line.
pub fn text(source: &Text, span: Span) -> String {
    let written = source.body[span].trim_end();
    let margin = indentation(written);
    let lines = written.lines().map(|line| &line[indentation(line).min(margin)..]);
    clipped(&Vec::from_iter(lines).join("\n"), MAX_BYTES)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_has_every_parameter_and_no_body() {
        for (path, source, shown) in [
            ("a.rs", "/// Doc.\npub fn pay(cents: u64) -> u64 { cents }", "pub fn pay(cents: u64) -> u64"),
            (
                "a.py",
                "class A:\r\n  def pay(\r\n    self, a={},\r\n  ) -> int:\r\n    pass",
                "def pay(\n  self, a={},\n) -> int:",
            ),
            ("a.ts", "export function pay({ a }: A): { b: B } {\n  go()\n}", "export function pay({ a }: A): { b: B }"),
            ("a.ts", "export const pay = (a: A) => {\n  go()\n}", "export const pay = (a: A) =>"),
            ("a.ts", "type pay =\n  | 'a'\n  | 'b'\nconst c = 1", "type pay =\n  | 'a'\n  | 'b'"),
            ("a.rs", "fn pay<T>(a: T)\nwhere\n    T: Copy,\n{}", "fn pay<T>(a: T)\nwhere\n    T: Copy,"),
            ("a.c", "static int\npay(int a)\n{ return a; }", "static int\npay(int a)"),
            ("a.c", "typedef struct {\n  int a;\n} pay;", "typedef struct {\n  int a;\n} pay;"),
            ("a.go", "package a\ntype pay struct {\n\tA int\n}", "type pay struct"),
        ] {
            let (source, all) = (Text::new(path, source), crate::languages::parse(path, source).unwrap());
            assert_eq!(text(&source, span(&source, all.iter().find(|it| it.name == "pay").unwrap())), shown);
        }
    }
}
