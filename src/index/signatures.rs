//! Which signatures an edit may add to. A new parameter on a line of its own takes no word away, and can break a call all
//! the same. This is told from the text, as it decides whether the file is parsed at all.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Fact;
use crate::languages::is_constructor;
use crate::languages::lexer::{self, Syntax, has_word};
use crate::text::indentation;

/// The lines above one that are less indented, each with its indentation.
type Enclosing<'a> = [(usize, &'a str)];

/// The keys of the names whose list of parameters or fields has a line in `after` that `before` does not have there.
pub fn grown(before: &str, after: &str) -> Vec<u32> {
    let (mut old, mut keys) = (FxHashMap::<u64, usize>::default(), Vec::new());
    each_line(before, |_, _, place| *old.entry(place).or_default() += 1);
    each_line(after, |text, enclosing, place| match old.get_mut(&place).filter(|left| **left > 0) {
        Some(left) => *left -= 1,
        None => add_owners(text, enclosing, &mut keys),
    });
    keys
}

/// Visits each line with a hash of it and its place. In a list, the order counts too.
fn each_line(source: &str, mut visit: impl FnMut(&str, &Enclosing, u64)) {
    let (mut enclosing, mut previous) = (Vec::<(usize, &str)>::new(), "");
    for line in source.lines().filter(|line| !line.trim_ascii().is_empty()) {
        let text = line.trim_ascii();
        // The line that closes a list still belongs to it.
        let level = indentation(line) + usize::from(text.starts_with([')', '}']));
        while enclosing.pop_if(|(above, _)| *above >= level).is_some() {}
        let header = enclosing.last().map_or("", |&(_, header)| header);
        visit(text, &enclosing, FxBuildHasher.hash_one((header, opens_list(header).then_some(previous), text)));
        enclosing.push((level, text));
        previous = text;
    }
}

fn opens_list(line: &str) -> bool {
    line.ends_with('(') || line.ends_with("({") || line.ends_with(',') && line.contains('(')
}

fn add_owners(line: &str, enclosing: &Enclosing, keys: &mut Vec<u32>) {
    let mut above = enclosing.iter().rev().map(|&(_, text)| text);
    let Some(header) = above.next() else { return };
    let is_in_list = opens_list(header);
    let builds =
        |text: &str| text.split('(').next().and_then(|start| start.rsplit(' ').next()).is_some_and(is_constructor);
    let is_field = || has_word(header, "class") && line.contains(": ") && !line.contains('(');
    let is_constructor = builds(line) || is_in_list && builds(header);
    let owners = (is_in_list || is_constructor || is_field())
        .then_some(header)
        .into_iter()
        .chain(above.next().filter(|_| is_constructor));
    for owner in owners {
        lexer::words(owner, Syntax::CLike, |word| keys.push(Fact::Name(word.text).key()));
    }
    keys.extend(is_constructor.then(|| Fact::Inheritance.key()));
}
