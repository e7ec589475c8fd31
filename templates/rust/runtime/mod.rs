//! The runtime of the generated code. It is the same for every protocol, so a crate can leave parts of it unused.
#![allow(dead_code, unused_imports, unused_macros)]

pub mod choices;
pub mod forms;
pub mod frames;
pub mod json;
pub mod messages;
pub mod opt_in;
pub mod patterns;
pub mod records;
pub mod routes;
pub mod steps;
pub mod strings;
pub mod tagged;
