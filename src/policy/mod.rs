//! The gate: plain rules that every action must pass. `docs/safety.md` states them.

mod clock;
mod constraint;
mod deed;
mod grave;
mod keyboard;
mod origin;
mod rules;
mod secret;
mod wary;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::domain::{
    Action, Author, Candidate, Intent, Plan, Program, Risk, Ruling, Screen, Step, Verb, Verdict,
};
use crate::surface::Frame;
pub use clock::Clock;
use deed::Deed;
pub use grave::{ask_alike, asks_for_all_in, is_grave};
pub use origin::Origins;
pub use rules::Policy;
pub use wary::Wariness;

#[derive(Clone)]
pub struct Gate {
    pub origins: Arc<Origins>,
    pub policy: Arc<Policy>,
    /// The files that may be uploaded.
    pub files: Vec<PathBuf>,
    pub most_steps: usize,
    pub time: Duration,
    pub clock: Clock,
    pub on_desktop: bool,
    /// On a desktop, the program that was launched or was active at the start.
    pub program: Option<Program>,
    /// Set while exploring.
    pub wariness: Option<Wariness>,
}

/// A candidate that is about to be taken, and where.
pub struct Attempt<'a> {
    pub candidate: &'a Candidate,
    pub plan: &'a Plan,
    pub screen: &'a Screen,
    pub frame: &'a Frame,
    pub steps: &'a [Step],
}

impl Attempt<'_> {
    fn intent(&self) -> &Intent {
        &self.plan.intents[self.candidate.intent]
    }
}

impl Gate {
    pub fn time_left(&self) -> Duration {
        self.clock.left()
    }

    pub fn out_of_time(&self) -> String {
        format!("The limit of {} seconds was reached. Raise --timeout", self.time.as_secs_f32())
    }

    /// Why no further step may be taken, if a budget is spent.
    pub fn spent(&self, steps: &[Step]) -> Option<String> {
        let mend = "Raise --max-steps, or `max-steps` in the configuration file";
        (steps.len() >= self.most_steps)
            .then(|| format!("The limit of {} steps was reached. {mend}", self.most_steps))
    }

    /// The strictest of what the fixed rules, the policy and the defaults say.
    pub fn rule(&self, attempt: &Attempt) -> Ruling {
        let Some(deed) = Deed::of(attempt) else { return Ruling::new(Verdict::Allow, "It takes no action") };
        let too_bold = || self.wariness.as_ref()?.refusal(&deed, attempt);
        if let Some(refusal) = repeated(attempt)
            .or_else(|| self.out_of_bounds(attempt.candidate))
            .or_else(too_bold)
            .or_else(|| constraint::refusal(attempt))
        {
            return Ruling::new(Verdict::Deny, refusal);
        }
        let summary = &attempt.candidate.summary;
        let by_policy = self.policy.rule(&deed, summary);
        let by_default = deed
            .kinds
            .iter()
            .filter(|kind| kind.is_grave())
            .map(|&kind| self.policy.permits(kind, &deed).unwrap_or_else(|| grave::rule(kind, attempt)));
        [by_policy]
            .into_iter()
            .chain(by_default)
            .max_by_key(|ruling| ruling.verdict)
            .expect("there is one at least")
    }

    fn out_of_bounds(&self, candidate: &Candidate) -> Option<String> {
        candidate.actions.iter().find_map(|action| match action {
            Action::Navigate { url } if self.on_desktop => {
                Some(format!("A desktop task cannot go to {url}. Start it in a browser with --url"))
            }
            Action::Navigate { url } if !self.origins.allows(url) => Some(self.origins.refusal(url)),
            Action::ChooseFile { path } if !self.files.contains(path) => {
                Some(format!("{} may not be uploaded. To allow it, pass it with --file", path.display()))
            }
            _ => None,
        })
    }

    /// Asked just before a secret's keys are sent, since an earlier action may have moved the focus.
    pub fn refusal_to_type_a_secret(&self, keyboard_location: Option<&str>) -> Option<String> {
        let rule = "A secret is typed only on an allowed origin";
        match keyboard_location {
            Some(location) if self.origins.allows(location) => None,
            Some(location) => Some(format!("{rule}. {}", self.origins.refusal(location))),
            None => Some(format!("{rule}, and that of the focused field is unknown")),
        }
    }

    /// The same on a desktop, where the run's program stands for its origin.
    pub fn refusal_to_type_a_secret_into(&self, focused: Option<&Program>) -> Option<String> {
        let rule = "A secret is typed only into the program that was launched, or was active at the start";
        match (&self.program, focused) {
            (Some(own), Some(focused)) if own.is(focused) => None,
            (_, Some(other)) => Some(format!("{rule}, and the keyboard is with another: {}", other.name)),
            (_, None) => Some(format!("{rule}, and no program has the keyboard")),
        }
    }
}

/// An intent commits once. A model cannot get round that by writing the same intent again.
fn repeated(attempt: &Attempt) -> Option<String> {
    let Attempt { candidate, screen, steps, frame, .. } = *attempt;
    let again = |step: &Step| {
        step.action().is_some_and(|past| {
            let same_intent = past.intent == candidate.intent && past.completes && step.committed();
            let same_deed = step.may_have_stored()
                && past.does_the_same_as(candidate)
                && step.was_taken_on(screen, frame.location.as_deref());
            // Some applications send data with every move from page to page.
            let stores = candidate.risk == Risk::Commits
                || !step.navigated && candidate.risk == Risk::None && attempt.intent().verb == Verb::Click;
            same_intent && candidate.risk == Risk::Commits
                || same_deed && stores && attempt.intent().author != Author::Task
        })
    };
    steps.iter().any(again).then(|| format!("`{}` would commit a second time", candidate.summary))
}
