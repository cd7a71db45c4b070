//! What a run holds from one step to the next. Each stage of the loop adds its methods in a file of its own.

use std::time::Instant;

use super::diagnosis::Trail;
use super::eye::{Eye, View};
use super::{Agent, Event};
use crate::domain::{IntentId, Ledger, Plan, Rect, Result, Step};
use crate::policy::Gate;
use crate::propose::Proposer;
use crate::skill::Situation;
use crate::surface::Surface;
use crate::task::Resolved;
use crate::trajectory::Recorder;

/// So many of the latest steps keep their whole screens.
const STEPS_IN_FULL: usize = 40;

pub struct Run<'a> {
    pub agent: &'a Agent,
    pub task: Resolved,
    pub plan: Plan,
    pub ledger: Ledger,
    pub steps: Vec<Step>,
    pub free: &'a [&'a dyn Proposer],
    /// The proposers that call a large model, the cheapest first.
    pub paid: &'a [&'a dyn Proposer],
    pub surface: &'a mut dyn Surface,
    pub eye: &'a mut Eye,
    pub view: View,
    pub gate: Gate,
    pub recorder: &'a Recorder,
    pub report: &'a mut (dyn FnMut(Event) + Send),
    pub last_action: Instant,
    /// The part in hand, and the address at which it began, once logged in.
    pub setting_out: Option<(usize, Option<String>)>,
    /// The number of the step at which a person was last asked for.
    pub handed_over_at: Option<usize>,
    /// Whether the controls that a page declares are recorded.
    pub harvests: bool,
    pub dice: Option<fastrand::Rng>,
    pub trail: &'a mut Trail,
}

impl Run<'_> {
    pub fn situation<'a>(&'a self, id: IntentId, masks: &'a [Rect]) -> Situation<'a> {
        Situation {
            screen: &self.view.screen,
            frame: &self.view.frame,
            masks,
            plan: &self.plan,
            id,
            ledger: &self.ledger,
            steps: &self.steps,
            files: &self.gate.files,
            finder: &self.agent.finder,
            peeks: false,
            since_last_action: self.last_action.elapsed(),
        }
    }

    pub async fn see_afresh(&mut self) -> Result<()> {
        self.view = self.eye.look(self.surface, None).await?;
        Ok(())
    }

    pub fn new_step(&self) -> Step {
        Step::new(self.steps.len() + 1, self.view.screen.clone())
    }

    /// An old step is slimmed, unless it is for the intent in hand, whose skill still reads it.
    pub fn keep(&mut self, step: Step, in_hand: IntentId) {
        self.steps.push(step);
        if let Some(old) = self.steps.iter_mut().nth_back(STEPS_IN_FULL)
            && old.action().is_none_or(|taken| taken.intent != in_hand)
        {
            old.slim();
        }
    }
}
