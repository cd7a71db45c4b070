//! From a task, or a run that was stopped, to an outcome: all that stands around the loop.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use serde_json::Value as Json;

use super::ending::{self, Ending};
use super::eye::Eye;
use super::planning::Job;
use super::resume::Resumption;
use super::run::Run;
use super::{Agent, Event, Options, Outcome, Planner, act};
use crate::domain::{Error, Ledger, Result, Status};
use crate::memory::episodic::{self, Recollection, Store};
use crate::policy::{Gate, Origins, Policy};
use crate::propose::{Counsel, Follow, Proposer, Recall};
use crate::surface::{Browser, Surface};
use crate::task::{Resolved, Task};
use crate::trajectory::{Past, Recorder, Settings, Trajectory};

/// A run that is ready to open its page.
pub struct Start {
    task: Resolved,
    past: Past,
    /// Where a resumed run goes on.
    location: Option<String>,
    gate: Gate,
    recorder: Recorder,
    memory: Result<Option<Recollection>>,
}

impl Agent {
    pub(super) fn start(&self, task: &Task) -> Result<Start> {
        let resolved = task.resolve()?;
        let memory = self.recollection(resolved.url.as_deref());
        let Job { task, plan, words } = self.job(resolved, memory.as_ref().ok().and_then(Option::as_ref))?;
        let settings =
            task.settings(&self.options.allow, self.options.policy.as_deref(), &self.options.files);
        let gate = self.gate(task.url.as_deref(), &settings, 0)?;
        let recorder = Recorder::create(&self.options.home, task.secrets.clone())?;
        recorder.start(&words, task.url.as_deref(), &plan, &self.provider(), &settings)?;
        let past = Past { plan, ledger: Ledger::default(), steps: Vec::new() };
        Ok(Start { task, past, location: None, gate, recorder, memory })
    }

    /// What the first run was allowed and forbidden still holds, besides what the options add.
    pub(super) fn start_again(&self, run_dir: &Path, given: &Task) -> Result<Start> {
        let claim = Recorder::claim(run_dir)?;
        let run = Trajectory::read(run_dir)?;
        let pictures = run.steps.iter().map(|step| step.image.clone()).collect();
        let Resumption { task, settings: first, past, undone_from, location } =
            Resumption::of(run, run_dir, given)?;
        let mut settings =
            task.settings(&self.options.allow, self.options.policy.as_deref(), &self.options.files);
        settings.allow.extend(first.allow);
        settings.files.extend(first.files);
        settings.policy = settings.policy.or(first.policy);
        let gate = self.gate(task.url.as_deref(), &settings, past.steps.len())?;
        let recorder = Recorder::resume(claim, task.secrets.clone(), pictures, undone_from, &settings)?;
        Ok(Start { memory: self.recollection(task.url.as_deref()), task, past, location, gate, recorder })
    }

    pub(super) fn job(&self, task: Resolved, memory: Option<&Recollection>) -> Result<Job> {
        let planner = if self.large.planner.is_some() { self.options.planner } else { Planner::Local };
        Job::new(&self.language, task, planner, &|words| {
            memory.is_some_and(|memory| memory.route(words).is_some())
        })
    }

    /// An application is known by its host, since a local one's port may change.
    fn recollection(&self, start: Option<&str>) -> Result<Option<Recollection>> {
        let address = start.and_then(|start| Origins::parse(start).ok());
        let app = address.as_ref().map_or("", |url| url.host_str().unwrap_or(url.path()));
        let open =
            || Recollection::new(Store::open(&self.options.home)?, app.to_owned(), self.runtime.encoder());
        self.options.memory.then(open).transpose()
    }

    fn gate(&self, start: Option<&str>, settings: &Settings, steps_so_far: usize) -> Result<Gate> {
        let Options { cdp, max_steps, timeout, .. } = &self.options;
        if start.is_none() && cdp.is_none() {
            return Err(Error::new(
                "The task does not say where to start",
                "Pass --url, or --cdp to use an open browser",
            ));
        }
        let policy = Arc::new(Policy::read(settings.policy.as_deref())?);
        let origins = Arc::new(Origins::new(policy.clone()));
        for address in settings.allow.iter().map(String::as_str).chain(start) {
            origins.allow(Origins::parse(address)?);
        }
        if let Some(missing) = settings.files.iter().find(|file| !file.is_file()) {
            return Err(Error::new(
                format!("There is no file {}", missing.display()),
                "Check the path given to --file",
            ));
        }
        let (files, most_steps) = (settings.files.clone(), max_steps.saturating_add(steps_so_far));
        Ok(Gate { origins, policy, files, most_steps, time: *timeout, began: Instant::now() })
    }

    pub(super) async fn carry_out(
        &self,
        start: Start,
        mut on_event: impl FnMut(Event) + Send,
        stop: impl Future<Output = ()> + Send,
    ) -> Result<Outcome> {
        let Start { task, past, location, gate, recorder, memory } = start;
        on_event(Event::Started { run_dir: recorder.dir().to_owned() });
        let (counsel, secrets) = (Counsel::new(&recorder, self.options.max_tokens), recorder.secrets());
        let (time, out_of_time) = (gate.time_left(), gate.out_of_time());
        let mut surface: Option<Box<dyn Surface>> = None;
        let (mut counts, mut answer) = ((0, 0), ending::answer(&past.plan, &past.steps));
        let mut report = |event: Event| {
            if let Event::Step { recalled, .. } = event {
                counts = (counts.0 + 1, counts.1 + usize::from(recalled));
            }
            on_event(event.scrubbed(secrets));
        };
        // This may be dropped at any point, so whatever must outlive it stands above.
        let work = async {
            if let Some(ending) = ending::before_starting(&past.plan, self.large.planner.is_some()) {
                return Ok(ending);
            }
            let origins = gate.origins.clone();
            let may_load = Arc::new(move |address: &str| origins.allows(address));
            let surface = surface
                .insert(Box::new(Browser::open(&self.options.browser_options(), may_load).await?))
                .as_mut();
            if let Some(ending) = act::open_first_page(surface, location.as_deref(), &task, &gate).await? {
                return Ok(ending);
            }
            let eye = Eye::new(self.sight.clone(), !self.options.pixels_only);
            let view = eye.look(surface, None).await?;
            let memory = memory.as_ref().ok().and_then(Option::as_ref);
            let recall = memory.map(|memory| Recall { memory, secrets });
            let free: &[&dyn Proposer] =
                &recall.iter().map(|recall| recall as _).chain([&Follow as _]).collect::<Vec<_>>();
            let large = self.large.proposers(&counsel, memory);
            let paid: &[&dyn Proposer] = &large.iter().map(Box::as_ref).collect::<Vec<_>>();
            let (Past { plan, ledger, steps }, recorder, report) = (past, &recorder, &mut report);
            let last_action = Instant::now();
            let mut run = Run {
                agent: self,
                task,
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
                last_action,
            };
            run.pick_up(location.as_deref())?;
            run.finish(&mut answer).await
        };
        let ending = tokio::select! {
            ending = work => ending.unwrap_or_else(Ending::of),
            () = tokio::time::sleep(time) => Ending::new(Status::Limit, out_of_time),
            () = stop => Ending::new(Status::Failed, ending::INTERRUPTED),
        };
        let written = recorder.end(ending.status, &ending.reason, &answer);
        if let Some(surface) = &mut surface {
            surface.close().await;
        }
        written?;
        let instructive =
            matches!(ending.status, Status::Done | Status::Failed) && ending.reason != ending::INTERRUPTED;
        let learn = |memory: Recollection| {
            memory.close(|app, encoder| {
                if instructive { episodic::episode_of(recorder.dir(), app, encoder) } else { Ok(None) }
            })
        };
        let warning = memory.and_then(|memory| memory.map_or(Ok(()), learn)).err();
        let answer: &Json = &answer;
        Ok(Outcome::new(ending, answer, counts, self.provider(), &counsel, warning))
    }
}
