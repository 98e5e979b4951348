//! Paths in code spans, running text and command lines, and in drawings of a tree.

use super::glob::Glob;
use super::{Path, Role};
use crate::checks::{Claims, Passage};
use crate::documents::{Pointer, TokenKind};
use crate::index::classify::is_file_name;
use crate::text::path::extension;
use crate::text::word::{is_among, is_placeholder};

/// Programs whose first path must exist for the command to work.
const READERS: &str = "python python3 node bash sh zsh source ruby php tsx ts-node deno bun go cat cd";
/// After one of these words, a path is one that the reader is sent to.
const POINTERS: &str = "see in at under from by edit open read run";
const BRANCHES: &[&str] = &["├", "└", "|--", "`--", "+--"];

pub fn extract(passage: &Passage, claims: &mut Claims) {
    if matches!(passage.kind, TokenKind::Fence(_)) && BRANCHES.iter().any(|branch| passage.text.contains(branch)) {
        return drawing(passage, claims);
    }
    if matches!(passage.kind, TokenKind::Target(Pointer::Path))
        && names_a_file(passage.text.split([':', '#']).next().unwrap_or_default())
    {
        return add(passage, passage.text, Role::Named, claims);
    }
    if passage.is_code_span() && !passage.text.contains(' ') {
        let [before, after] = passage.neighbours();
        if is_among(after, "folder directory") && passage.text.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
        {
            claims.add(passage.span.clone(), Path { path: passage.text.to_owned(), line: None, role: Role::Named });
        }
        add(passage, passage.text, if is_among(before, POINTERS) { Role::PointedTo } else { Role::Named }, claims);
    }
    for word in passage.words.iter().map(|word| word.trim_end_matches(')')) {
        if names_a_file(word.split(':').next().unwrap_or(word)) {
            add(passage, word, if word.contains('/') { Role::Named } else { Role::Argument }, claims);
        }
    }
    for command in &passage.commands {
        let role = |is_needed: bool| if is_needed && command.folder.is_none() { Role::Named } else { Role::Argument };
        add(
            passage,
            command.program.text,
            role(command.program.text.starts_with("./") || !passage.is_unlabelled()),
            claims,
        );
        let mut is_read = is_among(command.program.text, READERS);
        for argument in &command.arguments {
            add(passage, argument.text.trim_matches(['"', '\'']), role(is_read), claims);
            is_read &= argument.text == "run";
        }
        command.output.into_iter().for_each(|output| claims.shown.add_path(output));
    }
}

fn add(passage: &Passage, written: &str, role: Role, claims: &mut Claims) {
    if written.contains('*') {
        if written.contains('/') && looks_like_one(&written.replace(['*', '{', '}', ','], "a")) {
            claims.add(passage.span_of(written), Glob { pattern: written.to_owned(), role });
        }
        return;
    }
    let (path, place) = written.split_once([':', '#']).unwrap_or((written, ""));
    let line = place
        .trim_start_matches('L')
        .split(|c: char| !c.is_ascii_digit())
        .next()
        .and_then(|digits| digits.parse().ok());
    if if place.is_empty() { looks_like_one(path) } else { names_a_file(path) } {
        claims.add(
            passage.span_of(if line.is_some() { written } else { path }),
            Path { path: path.to_owned(), line, role },
        );
    }
}

/// Each entry is claimed under the folders above it.
fn drawing(passage: &Passage, claims: &mut Claims) {
    // The folders above the current line, each with its indentation.
    let mut above: Vec<(usize, &str)> = Vec::new();
    for line in passage.text.lines() {
        let entry = line.trim_start_matches(|c: char| c.is_whitespace() || "├└│─|`+->".contains(c));
        let lines = &line[..line.len() - entry.len()];
        let Some(name) = entry.split_whitespace().next().filter(|name| !name.starts_with(['#', '←'])) else {
            continue;
        };
        let is_branch = BRANCHES.iter().any(|branch| lines.contains(branch));
        if !is_branch && !lines.trim().is_empty() {
            continue;
        }
        let depth = lines.chars().count();
        above.retain(|&(indentation, _)| indentation < depth);
        above.push((depth, name.trim_end_matches('/')));
        let joined = above.iter().map(|&(_, name)| name).filter(|name| *name != ".").collect::<Vec<_>>().join("/");
        let path = if name.ends_with('/') { joined + "/" } else { joined };
        if is_placeholder(above[0].1) {
            claims.shown.add_path(&path);
        }
        if is_branch && looks_like_one(name) && looks_like_one(&path) {
            claims.add(passage.span_of(name), Path { path, line: None, role: Role::Drawn });
        }
    }
}

/// Whether this could be a path in a repository, rather than a URL, a package or an absolute path.
fn looks_like_one(text: &str) -> bool {
    let parts = || text.trim_end_matches('/').split('/');
    let is_host = || parts().next().is_some_and(|first| is_among(extension(first), "com org io net dev land ai app"));
    text.chars().all(|c| c.is_alphanumeric() || "/._-+@".contains(c))
        && (text.contains('/') || is_file_name(text))
        && text.contains(char::is_alphabetic)
        && !text.starts_with(['@', '-'])
        && !is_host()
        && !parts().any(str::is_empty)
}

/// Whether this is a path that ends in a file's name.
pub fn names_a_file(text: &str) -> bool {
    is_file_name(text) && looks_like_one(text)
}
