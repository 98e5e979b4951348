//! Features in command lines, in a requirement such as `shop[redis]`, and in a block of Cargo's dependencies.

use super::{Feature, Offer};
use crate::checks::{Claims, Passage};
use crate::documents::commands::Command;
use crate::text::word::{is_among, is_listed};

pub fn extract(passage: &Passage, claims: &mut Claims) {
    let mut add = |offer, names: &str, package: Option<&str>| {
        let is_name = |name: &&str| {
            // One in capitals stands for the reader's choice.
            name.starts_with(char::is_alphanumeric)
                && name.contains(char::is_lowercase)
                && name.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c))
        };
        for name in names.split([',', ' ']).filter(is_name) {
            claims.add(
                passage.span_of(name),
                Feature { offer, name: name.to_owned(), package: package.map(str::to_owned) },
            );
        }
    };
    for command in &passage.commands {
        if command.program.text == "cargo" {
            cargo(command, &mut add);
        } else if is_among(command.program.text, "pip pip3 uv poetry pdm pipx") {
            command.arguments.iter().for_each(|argument| requirement(argument.text, &mut add));
            let is_local = command.arguments.first().is_some_and(|verb| is_among(verb.text, "sync install"))
                && command.folder.is_none();
            values(command, "--extra --extras -E")
                .filter(|_| is_local)
                .for_each(|names| add(Offer::Extra, names, None));
        }
    }
    if let Some((listing, values)) =
        passage.data.as_ref().filter(|_| passage.language().is_some_and(|it| it.name == "toml"))
    {
        for value in values.iter().filter(|value| value.key() == "features" && value.keys.len() > 1) {
            let name = value.span.as_ref().map(|span| passage.document.slice(&listing.place(span)));
            name.into_iter().for_each(|name| add(Offer::Feature, name, Some(&value.keys[value.keys.len() - 2])));
        }
    }
}

fn cargo(command: &Command, add: &mut impl FnMut(Offer, &str, Option<&str>)) {
    let words: Vec<_> = command.arguments.iter().map(|argument| argument.text).collect();
    let is_remote =
        words.first().is_some_and(|verb| is_among(verb, "add install binstall")) && !words.contains(&"--path");
    // What is installed is named right after the verb, or else is not known.
    let installed = || words.get(1).filter(|name| !name.starts_with('-')).and_then(|name| name.split('@').next());
    let package = if is_remote { installed() } else { values(command, "-p --package").next() };
    if is_remote && package.is_none() || words.first().is_some_and(|verb| is_among(verb, "new init generate")) {
        return;
    }
    for (offer, options) in [(Offer::Feature, "--features -F"), (Offer::Example, "--example"), (Offer::Binary, "--bin")]
    {
        values(command, options).for_each(|names| add(offer, names, package));
    }
}

/// The values that a command gives to one of these options.
fn values<'a>(command: &Command<'a>, options: &str) -> impl Iterator<Item = &'a str> {
    let own = command.arguments.iter().take_while(|argument| argument.text != "--").enumerate();
    own.filter_map(move |(position, argument)| {
        let (option, attached) = argument.option();
        let value = attached.or(command.arguments.get(position + 1).map(|next| next.text))?;
        is_listed(option, options).then(|| value.trim_matches(['"', '\'']))
    })
}

/// `shop[a,b]>=1`, or `.[a]` for the package at hand.
fn requirement(text: &str, add: &mut impl FnMut(Offer, &str, Option<&str>)) {
    let Some((package, rest)) = text.split_once('[').filter(|(package, _)| !package.is_empty()) else { return };
    let package = package.trim_end_matches('\\').trim_matches(['"', '\'']);
    let extras = rest.split(']').next().unwrap_or_default().trim_end_matches('\\');
    add(Offer::Extra, extras, Some(package).filter(|&package| package != "."));
}
