//! Plain data that every layer shares: findings, spans, verdicts and settings.

pub mod finding;
pub mod outcome;
pub mod parallel;
pub mod rule;
pub mod settings;
pub mod verdict;
pub mod yaml;
mod yaml_limits;
