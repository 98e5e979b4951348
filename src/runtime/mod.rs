//! The primitives: skills under contracts, run as pipelines over one STATE.
//!
//! Nothing here knows of git, cards or providers. The caller hands those in as services and as the traits
//! [`Judge`], [`Model`], [`Guide`], [`Screen`] and [`Definitions`].

mod contract;
pub mod cost;
mod event;
mod executor;
pub mod golden;
mod guidance;
pub mod health;
pub mod http;
pub mod insight;
mod judge;
pub mod pipeline;
mod redact;
mod registry;
mod run;
pub mod schemas;
pub mod scripts;
mod security;
mod state;
mod step;
mod stop;
pub mod store;
mod template;
pub mod trigger;
pub mod trust;
mod user;

#[cfg(test)]
mod tests;

pub use serde_json::Value as Json;

pub use self::contract::{Anchor, Class, Contract, Skill};
pub use self::cost::Usage;
pub use self::event::WEBHOOK_VARIABLE;
pub use self::executor::Executor;
pub use self::guidance::{GuidanceRequest, Guide};
pub use self::judge::{Band, Judge, Judgement, Model, Prompt, Rejection};
pub use self::pipeline::Pipeline;
pub use self::redact::{Screen, redact, was_redacted};
pub use self::registry::{Definitions, Folder, Registry, Shelf};
pub use self::run::{Outcome, Run};
pub use self::security::Policy;
pub use self::state::{EVENT, Field, Value, digest};
pub use self::step::{Conclusion, Step};
pub use self::stop::{halt, reject};
pub use crate::model::settings::runtime::Capability;
