//! Plain data with no I/O, shared by every other module.

mod action;
pub mod calendar;
mod candidate;
mod declared;
mod element;
mod error;
mod geometry;
mod intent;
mod ledger;
pub mod lexicon;
pub mod lossy;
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
mod version;
mod window;
pub mod words;

pub use action::{Action, Button, Chord, Key, Modifier};
pub use candidate::{Aim, Candidate, Expect, Purpose, Source, least_trust, reaches_the_bar};
pub use declared::Declared;
pub use element::{Colour, Element, ElementId, Kind, State, Word};
pub use error::{Error, Result};
pub use geometry::{Point, Rect, check_size};
pub use intent::{
    Author, Branch, Direction, Intent, IntentId, Pointed, Progress, Risk, Side, Target, Value, Verb, index_of,
};
pub use ledger::{Fact, Ledger};
pub use plan::{OF_A_RECORD, Part, Plan};
pub use proposal::{Proposal, Then};
pub use ruling::{Ruling, Verdict};
pub use screen::{Front, Screen};
pub use secret::{Piece, Secrets, Text};
pub use step::{Effect, Status, Step, on_this_page};
pub use totp::Totp;
pub use version::version_in;
pub use window::{Program, Role, Window, WindowId};
