//! Following the words of a command line down a program's tree.

use crate::index::commands::{Command, Flag, Program};

/// Where some words lead.
pub struct Place<'a> {
    pub program: &'a Program,
    /// From the program to the subcommand.
    pub path: Vec<&'a Command>,
    /// Whether the next word may be a value, and not a subcommand.
    pub may_be_value: bool,
    /// Whether a word was not understood, so that the place is only the last that is sure.
    pub is_lost: bool,
}

impl<'a> Place<'a> {
    pub fn after(program: &'a Program, words: &[String]) -> Self {
        let mut place = Self { program, path: vec![&program.root], may_be_value: false, is_lost: false };
        for word in words {
            if word.starts_with('-') {
                let (name, has_value) = word.split_once('=').map_or((word.as_str(), false), |(name, _)| (name, true));
                place.is_lost |= place.flag(name).or_else(|| place.flag_nearby(name)).is_none();
                place.may_be_value = !has_value;
            } else if let Some(subcommand) = place.subcommand(word).filter(|_| !place.is_lost) {
                place.path.push(subcommand);
                place.may_be_value = false;
            } else {
                let (command, is_value) = (place.command(), std::mem::take(&mut place.may_be_value));
                let may_be_subcommand = !command.subcommands.is_empty() || place.has_other_commands();
                place.is_lost |=
                    may_be_subcommand && !is_value && (!command.has_positional || word.starts_with(['<', '[']));
            }
        }
        place
    }

    pub fn command(&self) -> &'a Command {
        self.path[self.path.len() - 1]
    }

    /// The names of the subcommands on the way.
    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.path.iter().filter_map(|command| command.names.first()).map(String::as_str)
    }

    pub fn subcommand(&self, name: &str) -> Option<&'a Command> {
        let may_have_more =
            self.path.len() == 1 || !self.command().subcommands.is_empty() || self.command().has_other_commands;
        self.command().subcommand(name).or_else(|| self.program.strays.subcommand(name).filter(|_| may_have_more))
    }

    /// Its own flags, and the global ones above it.
    pub fn flags(&self) -> impl Iterator<Item = &'a Flag> {
        let above = self.path.iter().rev().skip(1).flat_map(|command| &command.flags).filter(|flag| flag.is_global);
        self.command().flags.iter().chain(above)
    }

    pub fn flag(&self, name: &str) -> Option<&'a Flag> {
        find(self.flags(), name)
    }

    /// A flag that may be meant all the same: a stray, one of a subcommand that the text leaves out, or one cut short.
    pub fn flag_nearby(&self, name: &str) -> Option<&'a Flag> {
        let is_anywhere = self.is_lost || self.path.len() == 1;
        let strays = if is_anywhere { self.program.strays.all() } else { vec![&self.program.strays] };
        let below = self.command().all().into_iter().chain(strays).flat_map(|command| &command.flags);
        let starts_so = |flag: &&Flag| name.starts_with("--") && flag.names.iter().any(|own| own.starts_with(name));
        find(below, name).or_else(|| self.flags().filter(|_| self.command().takes_abbreviations).find(starts_so))
    }

    pub fn has_other_flags(&self) -> bool {
        self.is_lost || self.program.strays.has_other_flags || self.path.iter().any(|command| command.has_other_flags)
    }

    pub fn has_other_commands(&self) -> bool {
        self.command().has_other_commands || self.program.strays.has_other_commands
    }
}

/// Short flags may be written together, or with their value, as in `-xvf` and `-j8`.
fn find<'a>(flags: impl Iterator<Item = &'a Flag>, name: &str) -> Option<&'a Flag> {
    let first = name.get(..2).filter(|_| !name.starts_with("--") && !name[1..].contains('-'));
    let rank = |flag: &Flag| {
        flag.names
            .iter()
            .filter_map(|own| if own == name { Some(0) } else { (Some(own.as_str()) == first).then_some(1) })
            .min()
    };
    flags.filter_map(|flag| Some((rank(flag)?, flag))).min_by_key(|&(rank, _)| rank).map(|(_, flag)| flag)
}
