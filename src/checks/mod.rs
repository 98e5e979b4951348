//! One folder for each kind of claim.

pub mod context;
pub mod message;
