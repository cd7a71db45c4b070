use async_trait::async_trait;

use super::Proposer;
use crate::domain::{Candidate, Result};
use crate::skill::{self, Situation};

/// Follows the plan's own route, with local models alone.
pub struct Follow;

#[async_trait]
impl Proposer for Follow {
    async fn propose(&self, situation: &Situation<'_>) -> Result<Vec<Candidate>> {
        skill::advance(situation)
    }
}
