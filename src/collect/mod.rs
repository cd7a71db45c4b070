//! Gathers training data and demonstrations.

mod harvest;
mod record;

pub use harvest::harvest;
pub use record::{Recorded, follow_video, record};
