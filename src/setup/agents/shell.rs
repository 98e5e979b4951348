//! The files that an agent's shell script reads or edits. Nothing here is ever run.

use std::path::{Path, PathBuf};

use super::touched::Touched;
use crate::languages::shell::{Simple, simple_commands};
use crate::text::path::file_name;
use crate::text::word::is_listed;

/// These open none of the files that they are given.
const NAME_ONLY: &str = "ls echo printf stat test [ mkdir which basename dirname realpath find cd pushd";

/// Past this, a script is mostly the contents of a file that it writes.
const MOST_WORDS: usize = 2000;

/// Any word that names a file counts, so loops, redirections and scripts within the script need no reading of their own.
pub fn add_files(script: &str, start: &Path, touched: &mut Touched) {
    add_nested(script, start, touched, 2);
}

fn add_nested(script: &str, start: &Path, touched: &mut Touched, depth: u8) {
    let commands = simple_commands(script);
    let words_of = |command: &Simple| Vec::from_iter(command.words.iter().map(|span| &script[span.clone()]));
    let has = |word| commands.iter().any(|command| words_of(command).contains(&word));
    let (passes_names_on, moves) = (has("xargs") || has("-exec"), has("cd") || has("pushd"));
    // Claude Code's shell stays where a script left it, and that is the folder which its payload gives.
    let starts: Vec<_> = start.ancestors().take_while(|&it| it == start || moves && touched.is_inside(it)).collect();
    let add = |touched: &mut Touched, folder: &Path, word: &str| {
        starts.iter().any(|start| touched.add_existing(&start.join(folder), word.trim_start_matches("$PWD/")))
    };
    // Each `cd` that still holds, with where its subshell ends.
    let mut folders = Vec::<(&str, usize)>::new();
    let (mut from, mut left) = (0, MOST_WORDS);
    for (position, command) in commands.iter().enumerate() {
        let words = words_of(command);
        folders.retain(|&(_, end)| command.words[0].start < end);
        // `git -C src diff a.rs` runs in that folder.
        let own = if let ["git", "-C", own, ..] = words[..] { Some(own) } else { None };
        let folder: PathBuf = folders.iter().map(|&(folder, _)| folder).chain(own).collect();
        let program = file_name(words[0]);
        let opens_them = passes_names_on || !is_listed(program, NAME_ONLY);
        let until = commands.get(position + 1).map_or(script.len(), |next| next.words[0].start).max(from);
        let last = command.words[command.words.len() - 1].end.clamp(from, until);
        let around = match opens_them {
            true => [&script[from..until], ""],
            false => [&script[from..command.words[0].start.clamp(from, until)], &script[last..until]],
        };
        let arguments = words[1..].iter().copied().filter(|_| opens_them);
        for word in arguments.chain(around.into_iter().flat_map(loose_words)).take(left) {
            add(touched, &folder, word);
            left -= 1;
        }
        from = until;
        match (program, &words[1..]) {
            ("cd" | "pushd", [.., target]) => {
                touched.visit(&start.join(folder).join(target));
                folders.push((target, command.shell_end));
            }
            ("popd", _) => drop(folders.pop()),
            ("find", [below, rest @ ..]) if passes_names_on => {
                let name = rest.windows(2).find(|pair| pair[0] == "-name").map_or("*", |pair| pair[1]);
                add(touched, &folder, &format!("{below}/**/{name}"));
            }
            ("sh" | "bash" | "zsh", [.., flag, inner]) if flag.ends_with('c') && depth > 0 => {
                add_nested(inner, &start.join(folder), touched, depth - 1);
            }
            _ => {}
        }
    }
}

/// What may be a path in a text of any language. A lone `*` is more often a product, or a comment's margin.
fn loose_words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || "\"'`()<>|&;=:,".contains(c));
    words.filter(|word| word.contains(['.', '/']) && word.contains(char::is_alphanumeric))
}
