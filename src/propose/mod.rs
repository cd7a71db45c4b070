//! Sources of candidates. The loop asks them in order, and stops at the first that offers one it trusts.

mod follow;

use async_trait::async_trait;

use crate::domain::{Candidate, Result};
use crate::skill::Situation;
pub use follow::Follow;

#[async_trait]
pub trait Proposer: Send + Sync {
    /// Ways to advance the situation's intent, in the order in which they should be tried.
    /// Those that are not trusted stay in the list, for the record.
    async fn propose(&self, situation: &Situation<'_>) -> Result<Vec<Candidate>>;
}
