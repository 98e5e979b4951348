//! Coding agents' hooks: putting them in an agent's settings, and speaking each agent's protocol.

mod conversation;
mod handover;
mod protocol;
mod records;
mod settings;
mod shell;
mod touched;
mod wiring;

pub use self::conversation::Conversation;
pub use self::handover::Handover;
pub use self::protocol::{Call, Moment};
pub use self::records::{note_call, since_last_call};
pub use self::settings::{AgentSettings, Wired};
pub use self::wiring::wiring;

/// Claude Code shows a hook's text only up to 10,000 characters, and the others are held to the same.
pub const MAX_ANSWER_BYTES: usize = 9_000;
