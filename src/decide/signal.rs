//! The signals of intent, and the level that each allows a finding to have.

use crate::model::finding::Severity::{self, Error, Warning};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Signal {
    Excluded,
    TestData,
    Record,
    Generated,
    FrontMatter,
    Ignored,
    Past,
    NearPast,
    LooksBack,
    PastSection,
    Migration,
    Denied,
    Failing,
    Example,
    Placeholder,
    OtherProject,
    Namesake,
    Transient,
    Departed,
    Guessed,
    LongStanding,
    Comment,
    Translation,
    Unlinked,
    Derived,
    Fragment,
    Folder,
    UnreadSource,
}

/// The highest level for a reference that the change under test breaks, that an earlier commit broke, and that never held.
pub(super) type Caps = [Option<Severity>; 3];

const SILENT: Caps = [None; 3];
const WARNS: Caps = [Some(Warning); 3];
const WARNS_OF_A_LOSS: Caps = [Some(Warning), Some(Warning), None];
const WARNS_OF_A_BREAK: Caps = [Some(Warning), None, None];
const WARNS_OF_AN_INVENTION: Caps = [None, None, Some(Warning)];
const KEEPS_A_BREAK: Caps = [Some(Error), Some(Warning), Some(Warning)];
const KEEPS_A_LOSS: Caps = [Some(Error), Some(Error), None];
const KEEPS_AN_INVENTION: Caps = [Some(Warning), Some(Warning), Some(Error)];
const WARNS_IF_NEVER_HELD: Caps = [Some(Error), Some(Error), Some(Warning)];

pub(super) struct Entry {
    pub id: &'static str,
    pub caps: Caps,
    pub meaning: &'static str,
}

impl Signal {
    pub(super) fn entry(self) -> Entry {
        let (id, caps, meaning) = match self {
            Self::Excluded => ("excluded", SILENT, "the config says that it is not a doc"),
            Self::TestData => ("test-data", SILENT, "it lies among test data or vendored code"),
            Self::Record => ("record", SILENT, "it is a record of another time, such as a changelog or a plan"),
            Self::Generated => ("generated", SILENT, "SigMap wrote it"),
            Self::FrontMatter => ("front-matter", SILENT, "it is front matter"),
            Self::Ignored => ("ignored", SILENT, "a comment or the config ignores it"),
            Self::Past => ("past", SILENT, "the text says that it is gone, or shows it as the old way"),
            Self::NearPast => ("near-past", WARNS_OF_A_LOSS, "its sentence speaks of another time"),
            Self::LooksBack => ("looks-back", KEEPS_AN_INVENTION, "its sentence is dated, or in the past tense"),
            Self::PastSection => ("past-section", WARNS_OF_A_LOSS, "its section is about another time"),
            Self::Migration => ("migration", WARNS_OF_AN_INVENTION, "a migration guide shows old code on purpose"),
            Self::Failing => ("failing", KEEPS_A_LOSS, "the example is meant to fail"),
            Self::Denied => ("denied", WARNS_OF_A_BREAK, "the text forbids it or says that there is none"),
            Self::Example => ("example", KEEPS_A_LOSS, "it is an example, or a thing that someone is to create"),
            Self::Placeholder => ("placeholder", KEEPS_A_LOSS, "it stands for a name of the reader's own"),
            Self::OtherProject => ("other-project", WARNS_OF_A_BREAK, "the text is about another project"),
            Self::Namesake => ("namesake", SILENT, "what was removed may only have shared its name"),
            Self::Transient => ("transient", SILENT, "such files come and go, as the notes for a release do"),
            Self::Departed => ("departed", WARNS, "its whole package went, perhaps to a repository of its own"),
            Self::Guessed => ("guessed", WARNS_OF_A_BREAK, "no grammar reads the file that seemed to declare it"),
            Self::LongStanding => ("long-standing", SILENT, "a guide has kept it for over a year since it went"),
            Self::Comment => ("comment", WARNS, "it is in a comment, which only the code's own readers see"),
            Self::Translation => ("translation", KEEPS_A_BREAK, "it is in a translation, whose cues cannot be read"),
            Self::Unlinked => ("unlinked", WARNS, "no site and no other doc leads to this one"),
            Self::Derived => ("derived", WARNS, "a tool writes the doc, and will write it again"),
            Self::Fragment => ("fragment", KEEPS_A_LOSS, "the doc is pasted into pages that lie elsewhere"),
            Self::Folder => {
                ("folder", WARNS_IF_NEVER_HELD, "git keeps no empty folder, so the reader may be meant to make it")
            }
            Self::UnreadSource => {
                ("unread-source", WARNS_IF_NEVER_HELD, "a source that could not be read may declare it")
            }
        };
        Entry { id, caps, meaning }
    }

    pub fn id(self) -> &'static str {
        self.entry().id
    }

    /// Its id, and what that means.
    pub fn described(self) -> (&'static str, &'static str) {
        (self.entry().id, self.entry().meaning)
    }

    /// Whether it takes a claim out of the check altogether.
    pub fn is_exempt(self) -> bool {
        self <= Self::Ignored
    }

    /// Whether a change can raise it without rewording the claim, and so excuse its own break.
    pub fn is_exemption(self) -> bool {
        self.is_exempt() || matches!(self, Self::PastSection | Self::OtherProject)
    }

    /// Whether it counts. A build for measuring can switch one off.
    pub fn is_on(self) -> bool {
        #[cfg(feature = "ablation")]
        {
            static WITHOUT: std::sync::LazyLock<String> =
                std::sync::LazyLock::new(|| std::env::var("SKILLWEAVE_WITHOUT").unwrap_or_default());
            *WITHOUT != self.id()
        }
        #[cfg(not(feature = "ablation"))]
        true
    }
}
