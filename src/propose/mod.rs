//! Sources of candidates. The loop asks the free ones first, and a paid one only if it is wanted.

mod counsel;
mod follow;
pub mod kindred;
mod point;
mod reason;
mod recall;
mod revised;

use async_trait::async_trait;

use crate::domain::{Candidate, Result};
use crate::skill::Situation;
pub use counsel::Counsel;
pub use follow::Follow;
pub use point::Point;
pub use reason::Reason;
#[cfg(any(test, feature = "fuzz"))]
pub use reason::read_as_a_plan;
pub use recall::Recall;

#[async_trait]
pub trait Proposer: Send + Sync {
    /// Whether to ask it, given the candidate that the earlier proposers' offers have led to.
    fn is_wanted(&self, _situation: &Situation<'_>, chosen: Option<&Candidate>) -> bool {
        chosen.is_none()
    }

    /// The large model that it asks, if any.
    fn model(&self) -> Option<&str> {
        None
    }

    /// Ways to advance the situation's intent, in the order in which they should be tried.
    /// Those that are not trusted stay in the list, for the record.
    async fn propose(&self, situation: &Situation<'_>) -> Result<Vec<Candidate>>;
}
