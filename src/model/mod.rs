//! Plain data that every layer shares: findings, spans, verdicts and settings.

pub mod finding;
pub mod parallel;
pub mod role;
pub mod rule;
pub mod runner;
pub mod settings;
pub mod verdict;
pub mod yaml;
mod yaml_limits;
