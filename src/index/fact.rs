//! The facts that claims depend on. A claim can only break where a change takes one of them away, so a commit that meets
//! no doc's facts reads no doc.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::text::word::{Key, is_in_word};

const SEES_TESTS: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fact<'a> {
    /// Something of this name is declared in a source file.
    Name(&'a str),
    /// A task file or a manifest offers this task, feature or toolchain.
    Task(&'a str),
    /// What the task files include, and their patterns.
    TaskFiles,
    /// Which flags and subcommands belong to which, and how each is written.
    CommandLine,
    /// A file or a folder has this name, with or without its extension.
    File(&'a str),
    /// The length of the files of this name.
    Lines(&'a str),
    /// A heading, an id, a label or a link's definition.
    Heading(Key),
    /// The ids that depend on more than their own heading, as those of an included file do.
    AnyHeading,
    /// Where a site serves its pages, and how it makes their ids.
    Site,
    /// Every file's being there.
    AnyFile,
    /// What the project's types inherit from or stand for, and which modules are taken in whole or built from which files.
    Inheritance,
    /// What the project's packages and programs are called. Every claim depends on this.
    Packages,
}

impl<'a> Fact<'a> {
    /// A string or a number in a declaration. It goes by its first word, as the text of a change is compared word by word.
    pub fn literal(text: &'a str) -> Self {
        Self::Name(text.split(|c| !is_in_word(c)).find(|it| !it.is_empty()).unwrap_or(text))
    }

    /// Short, for caches, where a collision only costs a second look.
    pub fn key(self) -> u32 {
        let key = match self {
            Self::Name(name) | Self::Task(name) | Self::File(name) | Self::Lines(name) => Key::of(name),
            Self::Heading(key) => key,
            _ => Key::of(""),
        };
        FxBuildHasher.hash_one((std::mem::discriminant(&self), key)) as u32 & !SEES_TESTS
    }

    /// Its key, marked if a loss in the tests would count too.
    pub fn cited(self, sees_tests: bool) -> u32 {
        self.key() | if sees_tests { SEES_TESTS } else { 0 }
    }

    pub fn key_of(cited: u32) -> u32 {
        cited & !SEES_TESTS
    }

    pub(super) fn sees_tests(cited: u32) -> bool {
        cited & SEES_TESTS != 0
    }
}
