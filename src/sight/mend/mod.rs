//! Settles the detector's doubtful boxes by what else is known of the picture.

mod bevelled;
mod habits;
mod lookalikes;
mod outlines;
mod testimony;

pub use bevelled::bevelled_toggles;
pub use habits::{bars, lone_radios, outsize_toggles, stripes};
pub use lookalikes::{asterisks, discs, icons_in_words, icons_or_words};
pub use outlines::by_outlines;
pub use testimony::{around_values, by_testimony};

const TALLEST_LINE: f32 = 20.0;
