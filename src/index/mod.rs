//! What the repository offers.

pub mod sigmap;
