//! Asking a person for what the agent must not try, and waiting until they have done.

use std::time::{Duration, Instant};

use super::Event;
use super::challenge::{Challenge, Sort};
use super::ending::Ending;
use super::state::Run;
use crate::domain::words::{fold, mentions};
use crate::domain::{
    Action, Author, Candidate, Effect, IntentId, Kind, Progress, Purpose, Result, Risk, Ruling, Status, Step,
    Then, Value, Verb, Verdict, least_trust,
};
use crate::surface::STOP_KEY;
use crate::verify;

const BETWEEN_LOOKS: Duration = Duration::from_millis(150);
const SENDING: &str =
    "verify|submit|send|continue|next|confirm|log in|login|sign in|sign up|register|post|save";
const CODES: &str = "code|otp|totp|token|2fa";

pub struct Need {
    /// What for, in a sentence.
    reason: String,
    /// The person does this intent in the agent's place.
    instead_of: Option<IntentId>,
    /// Another page is a sign that they have done.
    is_a_wall: bool,
}

impl From<&Challenge> for Need {
    fn from(challenge: &Challenge) -> Self {
        Self { reason: challenge.need(), instead_of: None, is_a_wall: challenge.is_a_wall }
    }
}

impl Run<'_> {
    /// Whether nothing but a challenge shows, to which the task has no answer. No model is then asked.
    pub fn faces_a_wall(&self, id: IntentId) -> bool {
        let words = &self.plan.parts[self.plan.intents[id].part].words;
        let may_be_supplied =
            |challenge: &Challenge| challenge.sort == Sort::SecondFactor && mentions(words, CODES);
        Challenge::on(&self.view.screen).is_some_and(|it| it.is_a_wall && !may_be_supplied(&it))
    }

    /// A challenge that is only on the screen needs nobody. One that the step would answer, send or founder on does.
    pub fn need_of_a_person(&self, id: IntentId, step: &Step) -> Option<Need> {
        let proposal = step.action().and_then(|chosen| chosen.proposal.as_ref());
        if let Some(Then::End(Status::Blocked, reason)) = proposal.map(|proposal| &proposal.then) {
            return Some(Need { reason: reason.clone(), instead_of: None, is_a_wall: false });
        }
        let challenge = Challenge::on(&self.view.screen).filter(|_| !step.overtaken)?;
        // Sight need not know an answered one from an open one, so the person is believed until something is sent.
        let is_open = challenge.is_a_wall || !self.was_answered();
        let Some(chosen) = step.action() else {
            return (is_open && self.excuse(id).is_none()).then(|| Need::from(&challenge));
        };
        if self.would_answer(chosen, &challenge) {
            let is_its_target =
                chosen.purpose.touches_the_target() && self.plan.intents[id].verb != Verb::Goal;
            return Some(Need { instead_of: is_its_target.then_some(id), ..Need::from(&challenge) });
        }
        // On a wall, the task's next target is only thought to be seen.
        let is_a_guess = chosen.trust < least_trust(Risk::Commits)
            || step.aimed_at().is_some_and(|it| it.kind == Kind::Text && chosen.fact.is_none());
        let gropes = is_a_guess
            || !chosen.purpose.touches_the_target()
                && !matches!(chosen.purpose, Purpose::Wait | Purpose::Dismiss);
        (challenge.is_a_wall && gropes || is_open && self.would_send(chosen, step, &challenge))
            .then(|| Need::from(&challenge))
    }

    /// Gives an ending if a person is needed after the last step, and does not see to it.
    pub async fn hand_over_at_the_end(&mut self) -> Result<Option<Ending>> {
        self.wait_for_hand_back().await?;
        while let Some(need) = self.need_at_the_end() {
            if let Some(ending) = self.hand_over(self.new_step(), need).await? {
                return Ok(Some(ending));
            }
        }
        Ok(None)
    }

    /// A run whose last action only led to a challenge has not had its outcome.
    fn need_at_the_end(&self) -> Option<Need> {
        let (challenge, last) =
            (Challenge::on(&self.view.screen)?, self.steps.iter().rfind(|step| step.acted())?);
        let is_new = !last.screen.shows(&challenge.words) && !self.was_answered();
        (last.committed() && (challenge.is_a_wall || is_new)).then(|| Need::from(&challenge))
    }

    /// "Please enter the code" reads like a refusal of what was sent, and is the next step.
    pub fn excuse_a_challenge(&self, step: &mut Step) -> Result<()> {
        if matches!(step.effect, Some(Effect::Rejected(_)))
            && let Some(wall) = Challenge::on(&self.view.screen).filter(|it| it.is_a_wall)
            && Challenge::on(&step.screen).is_none()
        {
            let effect = Effect::Seen(format!("it asks \"{}\"", wall.words));
            self.recorder.effect(step, &effect, self.view.frame.location.as_deref())?;
            step.effect = Some(effect);
        }
        Ok(())
    }

    fn was_answered(&self) -> bool {
        self.handed_over_at
            .is_some_and(|number| !self.steps[number..].iter().any(|it| it.committed() || it.navigated))
    }

    fn would_answer(&self, chosen: &Candidate, challenge: &Challenge) -> bool {
        let (intent, mut typed) =
            (&self.plan.intents[chosen.intent], chosen.actions.iter().filter_map(Action::typed));
        let is_on_it = match &chosen.aim {
            Some(aim) => !chosen.actions.is_empty() && challenge.covers(aim.bounds),
            None => challenge.is_a_wall && typed.clone().next().is_some(),
        };
        let words = fold(&self.plan.parts[intent.part].words);
        let is_supplied = intent.author == Author::Task && chosen.purpose.touches_the_target()
            || matches!(intent.value, Some(Value::Noted(_)))
            || typed.all(|text| text.has_secret() || words.contains(&fold(&text.to_string())));
        is_on_it && (challenge.sort == Sort::Captcha || !is_supplied)
    }

    fn would_send(&self, chosen: &Candidate, step: &Step, challenge: &Challenge) -> bool {
        let is_filled_in = verify::edit_at_stake(&self.plan, &self.steps).is_some();
        let sends = match step.aimed_at() {
            Some(button) => {
                let ends_its_form = challenge.places.iter().any(|place| {
                    button.bounds.bottom > place.top
                        && button.bounds.gap(*place) < 8.0 * button.bounds.height()
                });
                // A form may have a button that has the code sent.
                ends_its_form
                    && !mentions(button.name(), "code")
                    && (is_filled_in || mentions(button.name(), SENDING))
            }
            None => is_filled_in,
        };
        sends && chosen.risk == Risk::Commits
    }

    /// The step goes on record as not taken. Gives an ending unless a person has dealt with the need.
    pub async fn hand_over(&mut self, mut step: Step, need: Need) -> Result<Option<Ending>> {
        (step.taken, step.overtaken) = (None, true);
        self.record(&step, &[Ruling::new(Verdict::Ask, &need.reason)])?;
        let refusal = match self.surface.shows_to_a_person().await? {
            true => self.await_a_person(&need).await?,
            false if self.gate.on_desktop => Some("Run it without --virtual".to_owned()),
            false => Some("Run it with --headed, or with a --profile that is past it".to_owned()),
        };
        let answer = match &refusal {
            Some(mend) => Ruling::new(Verdict::Deny, mend),
            None => Ruling::new(Verdict::Allow, "A person dealt with it"),
        };
        self.recorder.ruling(step.number, &answer)?;
        self.handed_over_at = Some(step.number);
        self.steps.push(step);
        if let Some(id) = need.instead_of {
            self.plan.intents[id].progress = Progress::Skipped;
        }
        Ok(refusal.map(|mend| {
            Ending::new(Status::Blocked, format!("{}. {mend}", need.reason.trim_end_matches('.')))
        }))
    }

    /// Tells why it gave up waiting, if it did.
    async fn await_a_person(&mut self, need: &Need) -> Result<Option<String>> {
        let (began, patience) = (Instant::now(), self.agent.options.hand_back);
        self.gate.clock.set_running(false);
        self.surface.lend().await?;
        self.surface.stop_key_was_tapped().await?;
        let reason = need.reason.trim_end_matches('.');
        (self.report)(Event::HandedOver {
            request: format!("{reason}. See to it, and then tap the {STOP_KEY} key"),
        });
        // On a desktop, another window may only be where the person looks the code up.
        let (may_move_on, tabs) = (need.is_a_wall && !self.gate.on_desktop, self.view.frame.tabs.len());
        while !self.surface.stop_key_was_tapped().await? {
            if began.elapsed() > patience {
                let seconds = patience.as_secs_f32();
                return Ok(Some(format!(
                    "Nobody handed back in {seconds} seconds. Go on with `handeye resume`"
                )));
            }
            if may_move_on && self.surface.settle(patience).await?.navigated {
                self.see_afresh().await?;
                if self.view.frame.tabs.len() == tabs && Challenge::on(&self.view.screen).is_none() {
                    break;
                }
            }
            tokio::time::sleep(BETWEEN_LOOKS).await;
        }
        self.surface.take_back().await?;
        self.gate.clock.set_running(true);
        self.surface.settle(self.gate.time_left()).await?;
        (self.view, self.last_action) = (self.eye.look(self.surface, None).await?, Instant::now());
        (self.report)(Event::Resumed);
        Ok(None)
    }
}
