//! Which signatures an edit may add to. A new parameter on a line of its own takes no word away, and can break a call all
//! the same. This is told from the text, as it decides whether the file is parsed at all.

use rustc_hash::FxHashMap;

use super::Fact;
use crate::languages::is_constructor;
use crate::languages::lexer::{self, Syntax, has_word};

/// The keys of the names whose list of parameters or fields has a line in `after` that `before` does not have.
pub fn grown(before: &str, after: &str) -> Vec<u32> {
    let mut old = FxHashMap::<&str, usize>::default();
    before.lines().for_each(|line| *old.entry(line).or_default() += 1);
    let (mut keys, mut enclosing) = (Vec::new(), Vec::<(usize, &str)>::new());
    for line in after.lines().filter(|line| !line.trim_ascii().is_empty()) {
        let text = line.trim_ascii();
        // The line that closes a list still belongs to it.
        let indentation = line.len() - line.trim_ascii_start().len() + usize::from(text.starts_with([')', '}']));
        while enclosing.pop_if(|(above, _)| *above >= indentation).is_some() {}
        match old.get_mut(line).filter(|left| **left > 0) {
            Some(left) => *left -= 1,
            None => add_owners(text, &enclosing, &mut keys),
        }
        enclosing.push((indentation, text));
    }
    keys
}

fn add_owners(line: &str, enclosing: &[(usize, &str)], keys: &mut Vec<u32>) {
    let mut above = enclosing.iter().rev().map(|&(_, text)| text);
    let Some(header) = above.next() else { return };
    let is_in_list = header.ends_with('(') || header.ends_with("({") || header.ends_with(',') && header.contains('(');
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
