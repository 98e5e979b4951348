//! A hash of a file or a declaration that its layout, its comments and its own name do not change.
//!
//! Reviews store these, so the same code must keep its hash from one release to the next.

use sha2::{Digest, Sha256};
use tree_sitter::Node;

use super::Source;
use crate::languages::lexer::Context;
use crate::languages::{Declaration, Kind, Reader, walk};
use crate::text::{hex, indentation};

/// Enough to tell one version from another, and short enough to read past in a card.
const BYTES: usize = 8;

#[derive(Clone, Default)]
pub struct Fingerprint(Sha256);

impl Fingerprint {
    pub fn of_bytes(bytes: &[u8]) -> String {
        Self(Sha256::new_with_prefix(bytes)).finish()
    }

    fn add(&mut self, token: &str) {
        self.0.update(token);
        self.0.update([0]);
    }

    /// Words and single signs, whatever white space is between them.
    fn add_tokens(&mut self, text: &str) {
        let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
        for piece in text.split_inclusive(|c| !is_in_word(c)) {
            let word = piece.trim_end_matches(|c| !is_in_word(c));
            [word, piece[word.len()..].trim()].into_iter().filter(|it| !it.is_empty()).for_each(|it| self.add(it));
        }
    }

    fn finish(self) -> String {
        hex(&self.0.finalize()[..BYTES])
    }
}

impl Source {
    /// Those that a card can watch. There are none without a grammar.
    pub fn declarations(&self) -> Vec<Declaration> {
        let (Some(tree), Some(Reader::Grammar(_, visitor))) = (self.tree(), self.language.map(|it| &it.reader)) else {
            return Vec::new();
        };
        let mut found = walk::declarations(&self.text.body, tree.root(), *visitor);
        found.retain(|it| it.kind.is_item() || matches!(it.kind, Kind::Constructor | Kind::Field | Kind::Key));
        found
    }

    pub fn fingerprint(&self) -> String {
        let mut hash = Fingerprint::default();
        match self.tree() {
            Some(tree) => self.add_node(&mut hash, tree.root(), None),
            None => self.add_unparsed(&mut hash),
        }
        hash.finish()
    }

    /// Of the declarations of one name, with all that belongs to them.
    pub fn fingerprint_of(&self, declarations: &[&Declaration]) -> String {
        let mut hash = Fingerprint::default();
        for declaration in declarations {
            let around = self.tree().map(|tree| tree.nodes_around(&declaration.span)).unwrap_or_default();
            for node in self.whole_declaration(around) {
                self.add_node(&mut hash, node, Some(&declaration.name));
            }
        }
        hash.finish()
    }

    /// The tree's shape stands for what indentation, parentheses and the ends of statements mean.
    fn add_node(&self, hash: &mut Fingerprint, node: Node, own_name: Option<&str>) {
        let text = self.text_of(node);
        if let Some(literal) = self.usual_literal(node) {
            return hash.add(&literal);
        }
        if node.child_count() == 0 {
            // A keyword or a sign is one token, and so is a name. Text between JSX tags is not.
            let tokens = text.split_whitespace().map(|token| if Some(token) == own_name { "" } else { token });
            return tokens.for_each(|token| hash.add(token));
        }
        let parts = self.meaningful_parts(node);
        let is_group = parts.len() > 1;
        is_group.then(|| hash.add("\u{1}"));
        parts.into_iter().for_each(|part| self.add_node(hash, part, own_name));
        is_group.then(|| hash.add("\u{2}"));
    }

    fn add_unparsed(&self, hash: &mut Fingerprint) {
        let body = &self.text.body;
        // Indentation is all that nests YAML.
        let is_nested_by_indent = self.language.is_some_and(|language| matches!(language.name, "yaml" | "task"));
        let (mut from, mut indents) = (0, vec![0]);
        let end = (body.len()..body.len(), Context::Comment);
        for (span, context) in self.enclosures().iter().chain([&end]) {
            for line in body[from..span.start].split_inclusive('\n') {
                let starts_line = from == 0 || body[..from].ends_with('\n');
                let content = body[from..].trim_start_matches([' ', '\t']);
                if is_nested_by_indent && starts_line && !content.starts_with(['#', '\r', '\n']) && !content.is_empty()
                {
                    indents.retain(|&outer| outer < indentation(&body[from..]));
                    hash.add(&"\u{1}".repeat(indents.len()));
                    indents.push(indentation(&body[from..]));
                }
                hash.add_tokens(line);
                from += line.len();
            }
            (*context == Context::String).then(|| hash.add(&body[span.clone()].replace("\r\n", "\n")));
            from = span.end;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Text;

    /// That of the first declaration, or of the whole of a file that has none.
    fn fingerprint(path: &str, text: &str) -> String {
        let source = Source::new(Text::new(path, text));
        source.declarations().first().map_or_else(|| source.fingerprint(), |first| source.fingerprint_of(&[first]))
    }

    #[test]
    fn what_a_formatter_or_a_rename_changes_does_not_count() {
        let cases = [
            (
                "a.rs",
                "fn f(a: u8) { g(a, 1); f(a) }",
                "/// Doc\nfn h(\r\n    a: u8,\r\n) {\n    g(a, 1); // why\n    h(a)\n}",
            ),
            (
                "a.py",
                "def f():\n  return g('a') + b",
                "def f():\n    \"\"\"Doc.\"\"\"\n    return (\n        g(\"a\",)\n        + b\n    )",
            ),
            ("a.py", "def f():\n  return a + \\\n b", "def f():\n  # Why\n  return a + b"),
            (
                "a.tsx",
                "function f() { g('a'); return <p>a b</p>; }",
                "function f() {\n g(\"a\")\n return (<p>\n a\n b\n</p>)\n}",
            ),
            ("a.ts", "export type T = 'a' | 'b'", "export type T =\n  | \"a\"\n  | \"b\";"),
            (
                "a.ts",
                "const f = x => new A({ 'b': 0XF, c: 'it\\'s' }, new D)",
                "const f = (x) => new A({ b: 0xf, c: \"it's\" }, new D());",
            ),
            ("a.ts", "interface I { a: string, b: number }", "interface I { a: string; b: number; }"),
            (
                "a.rs",
                "fn f() { match a { 1 => g(|x| h(x)), _ => { return } } }",
                "fn f() { match a { 1 => { g(|x| { h(x) }) } _ => { return; } } }",
            ),
            (
                "a.py",
                "def f():\n with a as b, c:\n  for (d, e) in g: return (d, e)",
                "def f():\n with (a as b, c,):\n  for d, e in g: return d, e",
            ),
            ("a.sql", "SELECT a FROM b;", "-- Why\nSELECT a /* c */\nFROM b;"),
            ("a.go", "func f() { a(); b() }", "func f() {\n\ta()\n\n\tb()\n}"),
            ("a.yaml", "a:\n  b: [1,2]\nc: 3\n", "# Why\na:\n\n    b: [1, 2]  # why\n  # More\nc: 3"),
            ("a.swift", "func f(a:Int){g(a)}", "func f(a: Int) {\n  g(a) // why\n}"),
        ];
        for (path, one, other) in cases {
            assert_eq!(fingerprint(path, one), fingerprint(path, other), "{other}");
        }
    }

    /// A new grammar that gives one of these another shape would send users' cards back for review.
    #[test]
    fn a_fingerprint_is_the_same_in_every_release() {
        let samples = [
            ("a.rs", "#[inline] pub fn f<T>(a: &T) -> u8 { if a.b() { g(\"c\") } else { 1 + 2 } }"),
            ("a.py", "@d\ndef f(a, *b):\n    for c in b:\n        yield f'{c}' + a[1:]"),
            ("a.ts", "export function f<T>(a: T[]) { return a.map((b) => ({ b, c: `${b}` })) }"),
            ("a.tsx", "const A = () => <p id=\"a\">b {c}</p>"),
            ("a.js", "class A { async f(a) { for (const b of a) await g(b) } }"),
            ("a.go", "func f(a []int) error { for _, b := range a { g(b) }; return nil }"),
            ("A.java", "class A { int f(int a) { return a > 0 ? g(a) : 1; } }"),
            ("a.kt", "fun f(a: Int) = if (a > 0) g(a) else 1"),
            ("a.c", "int f(int *a) { while (*a) a++; return 0; }"),
            ("a.cpp", "template <class T> T f(T &a) { return a.b(1); }"),
            ("A.cs", "class A { int F(int a) => a + G(1); }"),
            ("a.rb", "def f(a)\n  a.each { |b| g b }\nend"),
            ("a.php", "<?php function f($a) { return g($a['b']); }"),
            ("a.sh", "f() { for a in \"$@\"; do g | h; done; }"),
            ("a.yaml", "a:\n  b: [1, 'c']"),
        ];
        let all = samples.map(|(path, text)| fingerprint(path, text)).join(" ");
        assert_eq!(
            all,
            "55b5916e686411ff 16250112dd194949 608f9db365ec463c a42e686d5ff5698a e7d8f08ef2dc21e1 \
             313946659f23ff7e e8c485b6f173458d a66e724c23a18c12 9fbb387914be0a94 2fa52eb0620f0451 \
             b39652aa17361631 22e29c681703b3e0 687cf5950844efee 386e35a6711bc589 8cc6c68126e4b699"
        );
    }

    #[test]
    fn a_member_has_its_decorators_and_a_counted_constant_its_place() {
        let of_last = |path, text| {
            let source = Source::new(Text::new(path, text));
            source.fingerprint_of(&[source.declarations().last().unwrap()])
        };
        assert_ne!(of_last("a.ts", "class C { @Roles('a') m() {} }"), of_last("a.ts", "class C { m() {} }"));
        assert_eq!(of_last("a.ts", "class C { @A a() {} m() {} }"), of_last("a.ts", "class D { m() {} }"));
        assert_ne!(of_last("a.go", "const (\nA = iota\nB\n)"), of_last("a.go", "const (\nA = iota\nN\nB\n)"));
    }

    #[test]
    fn what_changes_the_meaning_counts() {
        let cases = [
            ("a.py", "def f():\n  if a:\n    b()\n    c()", "def f():\n  if a:\n    b()\n  c()"),
            ("a.py", "def f(): return (a + b) * c", "def f(): return a + b * c"),
            ("a.py", "def f(): return (a,)", "def f(): return (a)"),
            ("a.py", "def f(): return 'a b'", "def f(): return 'a  b'"),
            ("a.py", "def f(): pass", "@cache\ndef f(): pass"),
            ("a.rs", "fn f() { g() }", "fn f() { g(); }"),
            ("a.rs", "fn f() { 'a' }", "fn f() { ' ' }"),
            ("a.rs", "fn f() { g('') }", "fn f() { g(' ') }"),
            ("a.rs", "struct A(u8);", "#[derive(Clone)]\nstruct A(u8);"),
            ("a.js", "function f() { return a }", "function f() { return\na }"),
            ("a.ts", "export const LIMIT = 5", "export const LIMIT = 6"),
            ("a.ts", "@Roles('a') export class C {}", "@Roles('b') export class C {}"),
            ("a.ts", "export function f() {}", "function f() {}"),
            ("a.py", "def f(): return a[1,]", "def f(): return a[1]"),
            ("a.rb", "Q = <<~SQL\n  select a\nSQL\n", "Q = <<~SQL\n  drop a\nSQL\n"),
            ("a.go", "//go:embed a.txt\nvar X string", "//go:embed b.txt\nvar X string"),
            ("a.sh", "#!/bin/sh\nls", "#!/bin/bash\nls"),
            ("a.go", "const Limit = 5", "const Limit = 6"),
            ("A.java", "class A { int limit = 5; }", "class A { int limit = 6; }"),
            ("a.yaml", "a:\n  b: 1\n  c: 2", "a:\n  b: 1\nc: 2"),
        ];
        for (path, one, other) in cases {
            assert_ne!(fingerprint(path, one), fingerprint(path, other), "{other}");
        }
    }
}
