//! Paths, with or without a line, and globs.

use super::{Found, Passage, Stance, Subject};
use crate::claims::is_placeholder;
use crate::model::role::is_code_extension;
use crate::text::path::{extension, file_name};
use crate::text::word::is_among;

const DATA_EXTENSIONS: &str = "md mdx mdc rst txt json jsonc jsonl ndjson yaml yml toml ini cfg conf lock xml html css \
    scss sql proto graphql gradle properties csv png jpg svg gif mk cmake nix tf snap ipynb tmpl tpl j2 bat example";
const BARE_NAMES: &[&str] = &["Makefile", "Dockerfile", "Justfile", "justfile", "LICENSE", "Gemfile", "CODEOWNERS"];
/// Programs whose first path must exist for the command to work.
const READERS: &str = "python python3 node bash sh zsh source ruby php tsx ts-node deno bun go cat cd";

pub fn find(passage: &Passage, found: &mut Found) {
    let is_bare = passage.is_code_span() && passage.text.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    if is_bare && !is_placeholder(passage.text) && is_among(passage.neighbours()[1], "folder directory") {
        found.add(passage.span.clone(), Subject::Path { path: passage.text.to_owned(), line: None });
    }
    let mut add = |stance, written: &str| {
        if let Some((length, subject)) = subject(written) {
            found.add_as(stance, passage.span_of(&written[..length]), subject);
        }
    };
    if passage.is_code_span() && !passage.text.contains(' ') {
        add(Stance::Asserted, passage.text);
    }
    for word in passage.prose_words('/').map(|word| word.trim_end_matches(')')) {
        if names_a_file(word.split(':').next().unwrap_or(word)) {
            add(Stance::Asserted, word);
        }
    }
    for command in &passage.commands {
        let is_sure = !command.runs_elsewhere;
        let is_program_sure = is_sure && (command.program.text.starts_with("./") || passage.language() != Some(""));
        add(if is_program_sure { Stance::Asserted } else { Stance::Supposed }, command.program.text);
        let mut is_read = is_sure && is_among(command.program.text, READERS);
        for argument in &command.arguments {
            add(if is_read { Stance::Asserted } else { Stance::Supposed }, argument.text.trim_matches(['"', '\'']));
            is_read &= argument.text == "run";
        }
    }
}

/// What `written` refers to, and how much of it is the reference.
fn subject(written: &str) -> Option<(usize, Subject)> {
    if !written.contains(['/', '.']) && !BARE_NAMES.contains(&written) {
        return None;
    }
    if written.contains('*') {
        let literal = written.replace(['*', '{', '}', ','], "a");
        return (written.contains('/') && looks_like_one(&literal))
            .then(|| (written.len(), Subject::Glob(written.to_owned())));
    }
    let (path, place) = written.split_once([':', '#']).unwrap_or((written, ""));
    let digits = place.trim_start_matches('L').split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
    let line = digits.parse().ok();
    let is_path = if place.is_empty() { looks_like_one(path) } else { names_a_file(path) };
    let length = if line.is_some() { written.len() } else { path.len() };
    is_path.then(|| (length, Subject::Path { path: path.to_owned(), line }))
}

/// Whether this could be a path in a repository, rather than a URL, a package, an absolute path or a placeholder.
pub fn looks_like_one(text: &str) -> bool {
    let parts = || text.trim_end_matches('/').split('/');
    let is_host = parts().next().is_some_and(|first| is_among(extension(first), "com org io net dev land ai app"));
    (text.contains('/') || has_file_name(text))
        && text.contains(char::is_alphabetic)
        && text.chars().all(|c| c.is_alphanumeric() || "/._-+@".contains(c))
        && !text.starts_with(['@', '-'])
        && !is_host
        && !parts().any(str::is_empty)
        && !is_placeholder(text)
}

/// Whether this is a path that ends in a file's name.
pub fn names_a_file(text: &str) -> bool {
    has_file_name(text) && looks_like_one(text)
}

fn has_file_name(text: &str) -> bool {
    let extension = extension(text);
    let is_known =
        is_code_extension(extension) || is_among(extension, DATA_EXTENSIONS) && !extension.contains(char::is_uppercase);
    is_known && !is_among(text, "node.js next.js vue.js nuxt.js express.js three.js d3.js react.js")
        || BARE_NAMES.contains(&file_name(text))
}
