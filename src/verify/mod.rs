//! Scores candidates, checks effects, and weighs the evidence for `done`.

mod claim;
mod demand;
mod desktop;
mod effect;
mod evidence;
mod message;
mod value;
mod verifier;

pub use claim::{Case, Claim, as_foreseen, weigh};
pub use demand::{asks, names_a_change, stores};
pub use desktop::{edits_in_the_window, sought_a_tooltip, tooltip_of};
pub use effect::{Aftermath, announces, effect, suggestion, was_announced};
pub use evidence::{conclude, edit_at_stake, stops_short};
pub use value::reads_as;
pub use verifier::{Finder, Found, HISTORY, History, RIVALS, WEIGHTS, is_trusted, least_trust};
