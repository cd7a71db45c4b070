//! Putting a step to the gate, and on record. The rules are in `policy`.

use super::ending::Ending;
use super::eye::View;
use super::state::Run;
use crate::domain::{Result, Ruling, Status, Step, Verdict, record};
use crate::policy::Attempt;
use crate::verify;

impl Run<'_> {
    /// Records the step with the gate's decision, and takes the choice back unless it is allowed.
    /// Gives an ending if it was refused.
    pub async fn pass_the_gate(&mut self, step: &mut Step) -> Result<Option<Ending>> {
        let altered = self.hold_back_an_altered_form(step);
        let refusal = self.rule_on(step).await?;
        Ok(refusal.map(|reason| Ending::new(Status::Blocked, reason)).or(altered))
    }

    pub fn record(&self, step: &Step, rulings: &[Ruling]) -> Result<()> {
        let (frame, masks) = (&self.view.frame, self.eye.masks(&self.view));
        self.recorder.step(step, &frame.image, &masks, frame.location.as_deref(), &frame.windows, rulings)
    }

    /// For a refusal that comes once the step is on record.
    pub fn block(&self, step: &Step, refusal: String) -> Result<Ending> {
        self.recorder.ruling(step.number, &Ruling::new(Verdict::Deny, &refusal))?;
        Ok(Ending::new(Status::Blocked, refusal))
    }

    /// Takes back the choice to send a form that no longer holds what was entered.
    fn hold_back_an_altered_form(&self, step: &mut Step) -> Option<Ending> {
        let account = verify::altered_figure(&self.steps, &step.screen).filter(|_| step.committed())?;
        step.taken = None;
        Some(Ending::new(Status::Failed, format!("{account}, so the form was not sent")))
    }

    /// Gives the refusal.
    async fn rule_on(&mut self, step: &mut Step) -> Result<Option<String>> {
        let View { screen, frame } = &self.view;
        let attempt = |candidate| Attempt { candidate, plan: &self.plan, screen, frame, steps: &self.steps };
        let mut ruling = step.action().map(|candidate| self.gate.rule(&attempt(candidate)));
        step.taken.take_if(|_| ruling.as_ref().is_some_and(|ruling| ruling.verdict == Verdict::Deny));
        self.record(step, ruling.as_slice())?;
        if self.harvests {
            self.recorder.controls(step.number, &self.surface.declared_controls().await?)?;
        }
        if let Some(question) = ruling.take_if(|ruling| ruling.verdict == Verdict::Ask) {
            self.surface.lend().await?;
            let mut answer = self.ask_a_person(&question.reason).await;
            self.surface.take_back().await?;
            self.drop_if_overtaken(step).await?;
            if step.overtaken && answer.verdict == Verdict::Allow {
                answer = Ruling::new(Verdict::Deny, "The screen changed while a person was asked");
                return self.recorder.ruling(step.number, &answer).map(|()| None);
            }
            self.recorder.ruling(step.number, ruling.insert(answer))?;
        } else if commits_in_a_row(step) {
            self.drop_if_overtaken(step).await?;
            if step.overtaken {
                self.recorder
                    .ruling(step.number, &Ruling::new(Verdict::Deny, "The list moved before the click"))?;
            }
        }
        let refusal = ruling.filter(|ruling| ruling.verdict == Verdict::Deny).map(|ruling| ruling.reason);
        step.taken.take_if(|_| refusal.is_some());
        Ok(refusal)
    }

    async fn ask_a_person(&mut self, reason: &str) -> Ruling {
        let Some(ask) = self.agent.options.ask.clone() else {
            let mend = "Run it in a terminal to say yes, or allow it in the task's words or with --policy";
            return Ruling::new(Verdict::Deny, format!("{reason}. {mend}"));
        };
        let (question, (answer, answered)) =
            (self.task.secrets.scrub(reason), tokio::sync::oneshot::channel());
        // The runtime would wait at its end for a blocking task of its own.
        std::thread::spawn(move || answer.send(ask(&question)));
        match answered.await {
            Ok(true) => Ruling::new(Verdict::Allow, "A person said yes"),
            _ => Ruling::new(Verdict::Deny, format!("{reason}. A person said no")),
        }
    }
}

/// Through one of many like controls, so that a shift would give the deed to another record.
fn commits_in_a_row(step: &Step) -> bool {
    let is_one_of_many = |control| record::twins(&step.screen, control).count() > 1;
    step.committed() && !step.screen.is_desktop() && step.aimed_at().is_some_and(is_one_of_many)
}
