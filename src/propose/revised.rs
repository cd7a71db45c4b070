//! A situation as it would be under another plan. Only the loop may change the real one.

use crate::domain::{Intent, IntentId, Plan};
use crate::skill::Situation;

pub struct Revised<'a> {
    present: &'a Situation<'a>,
    plan: Plan,
    id: IntentId,
}

impl<'a> Revised<'a> {
    /// The intents take the place of the rest of the part in hand.
    pub fn new(present: &'a Situation<'a>, intents: &[Intent]) -> Self {
        let mut plan = present.plan.clone();
        let id = plan.revise(present.id, intents);
        Self { present, plan, id }
    }

    pub fn situation(&self) -> Situation<'_> {
        Situation { plan: &self.plan, id: self.id, ..*self.present }
    }
}
