//! Scores candidates, checks effects, and weighs the evidence for `done`.

mod effect;
mod evidence;
mod message;
mod value;
mod verifier;

pub use effect::{Aftermath, effect, suggestion};
pub use evidence::conclude;
pub use value::reads_as;
pub use verifier::{Finder, Found, History, least_trust};
