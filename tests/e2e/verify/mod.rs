//! `skillweave verify` in each of its modes.

mod audit;
mod change;
mod cited_by;
mod config;
mod context;
mod explain;
mod fix;
mod formats;
mod hook;
mod input;
mod library;
mod output;
mod range;
mod waivers;
