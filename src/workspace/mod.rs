//! The one door to the checking core.

pub mod commits;
pub mod waivers;
