//! Sending a candidate's actions to the surface.

use std::time::Instant;

use super::state::Run;
use super::{Event, access};
use crate::domain::{Author, Candidate, Purpose, Result, Source, Step, Verb};
use crate::surface::Delivery;

/// What became of the actions.
pub enum Input {
    Sent,
    /// The surface held one back, for this reason.
    Withheld(String),
    /// The gate does not let a secret go to where the keyboard is.
    Refused(String),
}

impl Run<'_> {
    pub async fn act(&mut self, chosen: &Candidate, step: &Step) -> Result<Input> {
        (self.report)(Event::Step {
            number: step.number,
            summary: chosen.summary.clone(),
            trust: chosen.trust,
            recalled: chosen.source == Source::Recall,
        });
        self.permit_what_may_follow(chosen);
        for action in &chosen.actions {
            if let Some(text) = action.typed().filter(|text| text.has_secret()) {
                access::issue_codes(text, &self.task.secrets).await;
                if let Some(refusal) = self.refusal_to_type_a_secret().await? {
                    return Ok(Input::Refused(refusal));
                }
                self.hide_the_target(chosen, step);
            }
            let delivery = self.surface.perform(action, &self.task.secrets).await?;
            self.last_action = Instant::now();
            if let Delivery::Withheld(why) = delivery {
                return Ok(Input::Withheld(why));
            }
        }
        Ok(Input::Sent)
    }

    fn permit_what_may_follow(&mut self, chosen: &Candidate) {
        let intent = &self.plan.intents[chosen.intent];
        let named_by_the_task = chosen.purpose == Purpose::Act
            && intent.author == Author::Task
            && matches!(intent.verb, Verb::Click | Verb::Open);
        let wariness = self.gate.wariness.as_ref().filter(|wariness| wariness.covers(intent));
        self.surface.permit_popup(named_by_the_task && wariness.is_none());
        let may_commit = wariness.is_none_or(|wariness| wariness.may_commit);
        self.surface.permit_forms(may_commit && chosen.purpose != Purpose::Wander);
    }

    fn hide_the_target(&mut self, chosen: &Candidate, step: &Step) {
        let location = self.view.frame.location.as_deref();
        let boxes = step.aimed_at().and_then(|field| step.screen.split_field(field));
        // Sight may take a box with one character in it for something else, so their places are hidden.
        for one in boxes.into_iter().flatten() {
            self.eye.hide(None, Some(one.bounds), location);
        }
        self.eye.hide(step.aimed_at(), chosen.aim.as_ref().map(|aim| aim.bounds), location);
    }

    async fn refusal_to_type_a_secret(&mut self) -> Result<Option<String>> {
        if self.surface.may_take_any_secret() {
            return Ok(None);
        } else if self.gate.on_desktop {
            return Ok(self
                .gate
                .refusal_to_type_a_secret_into(self.surface.keyboard_program().await?.as_ref()));
        }
        let location = match self.view.frame.dialog {
            Some(_) => self.view.frame.location.clone(),
            None => self.surface.keyboard_location().await.unwrap_or_default(),
        };
        Ok(self.gate.refusal_to_type_a_secret(location.as_deref()))
    }
}
