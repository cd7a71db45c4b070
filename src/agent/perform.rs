//! From a run that is ready to its outcome: all that stands around the loop.

use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use serde_json::Value as Json;

use super::diagnosis::Trail;
use super::ending::{self, Ending};
use super::manner::{Manner, Onlooker, Scene};
use super::stage::Stage;
use super::start::{Script, Start};
use super::state::Run;
use super::{Agent, Event, Outcome, answer, takeover};
use crate::domain::{Result, Status};
use crate::memory::episodic::{self, Recollection};
use crate::propose::{Counsel, Follow, Proposer, Recall};
use crate::task::Resolved;
use crate::trajectory::{Past, Recorder, Remains};

impl Agent {
    /// Closes the stage afterwards.
    pub(crate) async fn carry_out(
        &self,
        Start { script, mut stage }: Start<'_>,
        manner: Manner<'_>,
        on_event: impl FnMut(Event) + Send,
        stop: impl Future<Output = ()> + Send,
    ) -> Result<Outcome> {
        stage.browser.downloads.get_or_insert_with(|| script.recorder.dir().join("downloads"));
        let secrets = script.task.secrets.clone();
        let outcome = self.perform(script, &mut stage, manner, on_event, stop).await;
        let warning =
            stage.close(self, outcome.as_ref().map_or(Status::Error, |outcome| outcome.status)).await;
        let mut outcome = outcome?;
        outcome.warnings.extend(warning.map(|warning| secrets.scrub(&warning)));
        Ok(outcome)
    }

    pub(super) async fn perform(
        &self,
        Script { task, past, location, just_seen, mut gate, recorder, memory }: Script,
        stage: &mut Stage<'_>,
        Manner { mut onlooker, dice, wariness }: Manner<'_>,
        mut on_event: impl FnMut(Event) + Send,
        stop: impl Future<Output = ()> + Send,
    ) -> Result<Outcome> {
        gate.wariness = wariness;
        on_event(Event::Started { run_dir: recorder.dir().to_owned() });
        let (counsel, secrets) = (Counsel::new(&recorder, self.options.max_tokens), recorder.secrets());
        let (clock, out_of_time) = (gate.clock.clone(), gate.out_of_time());
        let control = stage.surface.as_ref().and_then(|surface| surface.control());
        let on_event = Mutex::new(on_event);
        let tell =
            |event: Event| on_event.lock().unwrap_or_else(PoisonError::into_inner)(event.scrubbed(secrets));
        let (mut counts, mut answer) = ((0, 0), answer::so_far(&past.plan, &past.steps));
        let mut report = |event: Event| {
            if let Event::Step { recalled, .. } = event {
                counts = (counts.0 + 1, counts.1 + usize::from(recalled));
            }
            tell(event);
        };
        let (mut trail, mut has_begun) = (Trail::default(), false);
        // This may be dropped at any point, so whatever must outlive it stands above.
        let work = async {
            if let Some(ending) =
                ending::before_starting(&past.plan, self.large.planner.is_some(), &mut trail.lead)
            {
                return Ok(ending);
            } else if let Some(ending) = stage.open(location.as_deref(), &task, &gate).await? {
                return Ok(ending);
            }
            let (surface, eye) = stage.parts()?;
            let view = eye.look(surface, just_seen.as_ref()).await?;
            if let Some(onlooker) = &mut onlooker
                && !onlooker.begin(Scene { surface, view: &view, task: &task }).await
            {
                return Ok(Ending::new(Status::Failed, ending::INTERRUPTED));
            }
            has_begun = true;
            let memory = memory.as_ref().ok().and_then(Option::as_ref);
            let recall = memory.map(|memory| Recall { memory, secrets });
            let free: &[&dyn Proposer] =
                &recall.iter().map(|recall| recall as _).chain([&Follow as _]).collect::<Vec<_>>();
            let large = self.large.proposers(&counsel, memory);
            let paid: &[&dyn Proposer] = &large.iter().map(Box::as_ref).collect::<Vec<_>>();
            let (Past { plan, ledger, steps }, recorder, report) = (past, &recorder, &mut report);
            let mut run = Run {
                agent: self,
                task: task.clone(),
                plan,
                ledger,
                steps,
                free,
                paid,
                surface,
                eye,
                view,
                gate,
                recorder,
                report,
                last_action: Instant::now(),
                setting_out: None,
                handed_over_at: None,
                harvests: onlooker.is_some(),
                dice,
                trail: &mut trail,
            };
            run.pick_up(location.as_deref())?;
            run.finish(&mut answer).await
        };
        let mut ending = tokio::select! {
            ending = work => ending.unwrap_or_else(Ending::of),
            ending = takeover::oversee(control, &clock, self.options.hand_back, &tell) => ending,
            () = clock.run_out() => Ending::new(Status::Limit, out_of_time),
            () = stop => Ending::new(Status::Failed, ending::INTERRUPTED),
        };
        let mut instructive =
            matches!(ending.status, Status::Done | Status::Failed) && !ending.was_interrupted();
        if let Some(onlooker) = onlooker {
            if has_begun && ending.status != Status::Error && !ending.was_interrupted() {
                match show_the_end(onlooker, stage, &task, &answer, &recorder).await {
                    Ok(may_be_learned) => instructive &= may_be_learned,
                    Err(fault) => {
                        (ending, instructive) = (Ending::new(Status::Error, fault.to_string()), false)
                    }
                }
            }
        } else if let Some(view) = trail.view.as_ref().filter(|_| ending.status == Status::Done) {
            // The run is done, whether or not its picture can be kept.
            _ = stage.eye.record_as_the_last(view, &[], &recorder);
        }
        let mut warnings = std::mem::take(&mut trail.doubts);
        let remains = remains(&ending, trail, stage, &recorder).await;
        recorder.end(ending.status, &ending.reason, &answer, &remains)?;
        warnings.extend(learn(memory, instructive, &recorder));
        Ok(Outcome::new(ending, &answer, counts, self.provider(), &counsel, remains, &warnings))
    }
}

async fn show_the_end(
    onlooker: &mut dyn Onlooker,
    stage: &mut Stage<'_>,
    task: &Resolved,
    answer: &Json,
    recorder: &Recorder,
) -> Result<bool> {
    let (surface, eye) = stage.parts()?;
    let view = eye.last_look(surface, recorder).await?;
    Ok(onlooker.end(Scene { surface, view: &view, task }, answer).await)
}

async fn remains(ending: &Ending, trail: Trail, stage: &mut Stage<'_>, recorder: &Recorder) -> Remains {
    let mut remains = Remains::default();
    if ending.status != Status::Done {
        // Only the storing of its picture can fail, and then the ending can hardly be written either.
        remains.diagnosis = trail.diagnose(ending, stage, recorder).await.ok();
    }
    if let Some(surface) = &mut stage.surface {
        remains.downloads = surface.end_downloads().await;
    }
    remains
}

/// Gives a warning if the memory could not be used.
fn learn(memory: Result<Option<Recollection>>, instructive: bool, recorder: &Recorder) -> Option<String> {
    let close =
        |memory: Recollection| {
            memory.close(|app, encoder| {
                if instructive { episodic::episode_of(recorder.dir(), app, encoder) } else { Ok(None) }
            })
        };
    let fault = memory.and_then(|memory| memory.map_or(Ok(()), close)).err()?;
    Some(format!("{fault} The run did without it."))
}
