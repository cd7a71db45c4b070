//! Plain data with no I/O, shared by every other module.

mod action;
pub mod calendar;
mod declared;
mod error;
mod geometry;
mod intent;
pub mod lexicon;
mod plan;
mod proposal;
pub mod record;
mod ruling;
mod screen;
mod secret;
mod split_field;
pub mod spoken;
mod step;
mod totp;
mod window;
pub mod words;

pub use action::{Action, Button, Chord, Key, Modifier};
pub use declared::Declared;
pub use error::{Error, Result};
pub use geometry::{Point, Rect, check_size};
pub use intent::{
    Author, Branch, Direction, Intent, IntentId, Pointed, Progress, Risk, Side, Target, Value, Verb, index_of,
};
pub use plan::{Fact, Ledger, OF_A_RECORD, Part, Plan};
pub use proposal::{Proposal, Then};
pub use ruling::{Ruling, Verdict};
pub use screen::{Colour, Element, ElementId, Front, Kind, Screen, State, Word};
pub use secret::{Piece, Secrets, Text};
pub use step::{Aim, Candidate, Effect, Expect, Purpose, Source, Status, Step, least_trust, on_this_page};
pub use totp::Totp;
pub use window::{Program, Role, Window, WindowId};
