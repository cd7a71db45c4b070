//! Episodes: what earlier runs did, without the values that they did it with.

mod anchor;
mod episode;
mod generalise;
mod learn;
mod look;
mod retrieve;
mod route;
mod store;
mod template;

pub use episode::{Episode, Move, Route};
pub use learn::episode_of;
pub use look::Look;
pub use retrieve::{Recalled, Recollection};
pub use store::Store;
pub use template::{Sort, fill, literal, slot_mark};
