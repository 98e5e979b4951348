//! What every layer shares: findings, verdicts and settings, and helpers for YAML, iterators and threads.

pub mod finding;
pub mod iter;
pub mod outcome;
pub mod parallel;
pub mod rule;
pub mod settings;
pub mod verdict;
pub mod yaml;
mod yaml_limits;
