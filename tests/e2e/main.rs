//! End-to-end tests: the real binary, in sealed repositories.

mod cards;
mod cases;
mod judges;
mod messages;
mod references;
mod released;
mod runtime;
mod sandbox;
mod servers;
mod setup;
mod shop;
mod states;
mod verify;
