//! Text to claims, with no I/O.

pub mod anchor;
mod claim;
mod code;
mod doc;
mod genre;
mod html;
mod kinds;
mod placeholder;
mod shell;
mod stance;

pub use claim::{Claim, Site, Subject, Symbol};
pub use doc::{BlockKind, Doc, authored_parts};
pub use genre::{Genre, is_doc, is_for_export, is_markdown, is_translation, may_be_doc};
pub use kinds::{references, subjects};
pub use placeholder::is_placeholder;
pub use stance::Stance;
