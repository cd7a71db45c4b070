//! Going on with a run that was stopped. Its page is gone, and with it all that was typed and not sent.

use std::path::Path;

use super::state::Run;
use crate::domain::{
    Author, Effect, Error, Intent, Piece, Plan, Progress, Result, Risk, Secrets, Status, Step, Target, Verb,
    lexicon,
};
use crate::task::{Resolved, Task};
use crate::trajectory::{Past, Settings, Trajectory};
use crate::{skill, verify};

pub struct Resumption {
    pub task: Resolved,
    pub settings: Settings,
    pub past: Past,
    /// The steps from this number on have to be taken again.
    pub undone_from: usize,
    /// The page on which the run goes on.
    pub location: Option<String>,
}

impl Resumption {
    /// `given` has the secrets that the user names anew.
    pub fn of(mut run: Trajectory, run_dir: &Path, given: &Task, lifted: &Secrets) -> Result<Self> {
        if let Some(status @ (Status::Done | Status::Unverified)) =
            run.ending.as_ref().map(|ending| ending.status)
        {
            let ended = if status == Status::Done { "is done" } else { "took all its actions" };
            return Err(Error::new(
                format!("The run in {} {ended}", run_dir.display()),
                "There is nothing to resume: see its report",
            ));
        }
        let outlasts = |step: &Step| outlasts_the_page(step, run.steps[step.number - 1].effect.is_none());
        let kept = match run.start.as_ref().and_then(|start| start.settings.desktop.as_ref()) {
            None => run.past()?.steps.iter().rposition(outlasts).map_or(0, |last| last + 1),
            // The program is still open, just as the run left it.
            Some(desktop) if !desktop.is_virtual => run.steps.len(),
            Some(_) if run.past()?.steps.iter().any(|step| step.acted() && step.committed()) => {
                return Err(Error::new(
                    "The run's virtual display is gone, and what it did there may or may not have been saved",
                    "See its report, and start a task for what remains",
                ));
            }
            Some(_) => 0,
        };
        run.steps[kept..].iter_mut().for_each(|step| step.undone = true);
        run.revisions.iter_mut().for_each(|revision| revision.step = revision.step.min(kept));
        let last_page = run.steps[..kept]
            .last()
            .and_then(|last| last.aftermath.location.clone().or(last.location.clone()));
        let last_page = last_page.or_else(|| run.steps.first()?.location.clone());
        let (mut past, start) =
            (run.past()?, run.start.ok_or_else(|| Error::new("The run has no plan", "Start it afresh"))?);
        if let Some(last) = past.steps[..kept]
            .last()
            .and_then(Step::action)
            .filter(|_| start.settings.desktop.is_none() && leaves_edits_in_doubt(&past.steps[..kept]))
        {
            past.plan.intents[last.intent].progress = Progress::Unconfirmed;
        }
        let mut task = Resolved::again(start.url, &start.settings, given)?;
        task.secrets.absorb(lifted);
        let needed = past
            .plan
            .intents
            .iter()
            .filter(|intent| intent.progress == Progress::Pending || intent.logs_in());
        if let Some(name) = needed.flat_map(secrets_of).find(|name| !task.secrets.has(name)) {
            return Err(Error::new(
                format!("The secret `{name}` was never stored"),
                format!("Pass --secret {name}=ENV_VAR"),
            ));
        }
        Ok(Self { task, settings: start.settings, past, undone_from: kept + 1, location: last_page })
    }
}

impl Trajectory {
    /// Whether anything that it did, besides logging in, may have reached the application's data. In doubt, yes.
    pub(crate) fn may_have_stored(&self) -> bool {
        let Ok(past) = self.past() else { return !self.steps.is_empty() };
        past.steps.iter().any(|step| {
            let is_work = step.action().is_some_and(|taken| !past.plan.intents[taken.intent].logs_in());
            let was_refused = matches!(step.effect, Some(Effect::Rejected(_)));
            let is_in_doubt = self.steps[step.number - 1].effect.is_none() && outlasts_the_page(step, true);
            is_work && step.acted() && !was_refused && (step.committed() || is_in_doubt)
        })
    }
}

fn secrets_of(intent: &Intent) -> Vec<&String> {
    let Some(text) = intent.given() else { return Vec::new() };
    text.0
        .iter()
        .filter_map(|piece| if let Piece::Secret(name) = piece { Some(name) } else { None })
        .collect()
}

/// A click that sent nothing and announced nothing has only changed the page, as one that adds a row or raises a question does.
fn outlasts_the_page(step: &Step, is_in_doubt: bool) -> bool {
    let Some(taken) = step.action().filter(|taken| !taken.actions.is_empty()) else { return false };
    if is_in_doubt {
        let by_its_name =
            step.aimed_at().is_some_and(|link| !link.kind.is_input() && lexicon::names_a_change(link.name()));
        return taken.risk == Risk::Commits || by_its_name;
    }
    step.navigated
        || step.downloaded
        || step.sent && taken.risk != Risk::Edits
        || taken.risk == Risk::Commits && verify::was_announced(step)
}

/// A request in the middle of a form does not save what was typed before it.
fn leaves_edits_in_doubt(kept: &[Step]) -> bool {
    let unsaved = kept.iter().rev().take_while(|step| !step.navigated && !verify::was_announced(step));
    unsaved.filter_map(Step::action).any(|taken| taken.risk == Risk::Edits)
}

impl Run<'_> {
    /// Logs in again if the application asks for that, and has a model look afresh at what it had planned.
    pub fn pick_up(&mut self, location: Option<&str>) -> Result<()> {
        let Some(mut next) = self.plan.current() else { return Ok(()) };
        if self.plan.intents[next].author == Author::Model && self.agent.large.planner.is_some() {
            next = self.revise(next, &[], false)?;
        }
        // A log-in form that stands in for the page leads to it again.
        let elsewhere = location.filter(|address| {
            self.view.frame.location.as_deref() != Some(address) || self.view.frame.password_boxes.is_empty()
        });
        let again = log_in_again(&self.plan, next, elsewhere, &self.task.secrets);
        if !again.is_empty() && skill::asks_to_log_in(&self.view.screen, &self.view.frame) {
            let at = self.plan.insert_before(next, again);
            self.record_the_plan_from(at)?;
        }
        Ok(())
    }
}

fn log_in_again(plan: &Plan, next: usize, location: Option<&str>, secrets: &Secrets) -> Vec<Intent> {
    let is_log_in =
        |three: &&[Intent]| three.iter().all(|intent| intent.logs_in() && intent.progress == Progress::Met);
    let Some(log_in) = plan.intents[..next].windows(3).rfind(is_log_in) else { return Vec::new() };
    let back = location.filter(|address| secrets.scrub(address) == *address).map(|address| Intent {
        said: "go back to where the run was".into(),
        ..Intent::new(Verb::Visit { url: address.into() }, Target::default())
    });
    log_in
        .iter()
        .cloned()
        .chain(back)
        .map(|intent| Intent { progress: Progress::Pending, ..intent })
        .collect()
}
