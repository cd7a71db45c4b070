//! Scores candidates, checks effects, and weighs the evidence for `done`.

mod altered;
mod claim;
mod deletion;
mod demand;
mod desktop;
mod effect;
mod evidence;
mod input;
mod loose_ends;
mod message;
mod qualifiers;
mod tooltip;
mod value;
mod verifier;
mod windows;

pub use altered::altered_figure;
pub use claim::{Case, Claim, as_foreseen, weigh};
pub use demand::{asks, stores};
pub use effect::{Aftermath, announces, changed_nothing, effect, was_announced};
pub use evidence::{
    conclude, edit_at_stake, hit_dead_words, question_left_open, raised_by, stops_short, unsaved, unsent_edit,
};
pub use input::suggestion;
pub use tooltip::{seeks_a_tooltip, sought_a_tooltip, tooltip_of};
pub use value::{doubt_in, reads_as};
pub use verifier::{Finder, Found, HISTORY, History, RIVALS, WEIGHTS, is_trusted};
pub use windows::{edits_in_the_window, with_the_message};
