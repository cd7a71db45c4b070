//! Gathers training data.

mod harvest;

pub use harvest::harvest;
