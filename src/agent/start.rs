//! From a task, or a run that was stopped, to an outcome: all that stands around the loop.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use serde_json::Value as Json;

use super::diagnosis::Trail;
use super::ending::{self, Ending};
use super::eye::Eye;
use super::manner::{Manner, Scene};
use super::planning::Job;
use super::resume::Resumption;
use super::run::Run;
use super::{Agent, Event, Options, Outcome, Planner, act, takeover};
use crate::domain::{Error, Ledger, Result, Secrets, Status};
use crate::memory::episodic::{self, Recollection, Store};
use crate::policy::{Clock, Gate, Origins, Policy};
use crate::propose::{Counsel, Follow, Proposer, Recall};
use crate::surface::{Browser, BrowserOptions, Desktop, Program, Surface};
use crate::task::{Resolved, Task};
use crate::trajectory::{Past, Recorder, Remains, Settings, Trajectory};

/// A run that is ready to open its page.
pub struct Start {
    task: Resolved,
    past: Past,
    /// Where a resumed run goes on.
    location: Option<String>,
    /// None for a run in a browser, which is opened later.
    desktop: Option<Desktop>,
    browser: BrowserOptions,
    gate: Gate,
    recorder: Recorder,
    memory: Result<Option<Recollection>>,
}

impl Agent {
    /// The run's folder is made under `home`.
    pub(crate) async fn start(
        &self,
        task: &Task,
        home: &Path,
        stop: impl Future<Output = ()>,
    ) -> Result<Start> {
        let resolved = task.resolve()?;
        let mut gate = self.gate(&resolved, &self.settings(&resolved, None), 0)?;
        let desktop = self.open_stage(&resolved, None, &mut gate, stop).await?;
        let memory = self.recollection(&resolved, gate.program.as_ref());
        let Job { mut task, plan, words } =
            self.job(resolved, memory.as_ref().ok().and_then(Option::as_ref))?;
        let browser = self.options.browser_options(&mut task)?;
        let settings = self.settings(&task, gate.program.as_ref());
        let recorder = Recorder::create(home, task.secrets.clone())?;
        recorder.start(&words, task.url.as_deref(), &plan, &self.provider(), &settings)?;
        let past = Past { plan, ledger: Ledger::default(), steps: Vec::new() };
        Ok(Start { task, past, location: None, desktop, browser, gate, recorder, memory })
    }

    /// What the first run was allowed and forbidden still holds, besides what the options add.
    pub(super) async fn start_again(
        &self,
        run_dir: &Path,
        given: &Task,
        lifted: &Secrets,
        stop: impl Future<Output = ()>,
    ) -> Result<Start> {
        let claim = Recorder::claim(run_dir)?;
        let run = Trajectory::read(run_dir)?;
        let pictures = run.steps.iter().map(|step| step.image.clone()).collect();
        let Resumption { mut task, settings: first, past, undone_from, location } =
            Resumption::of(run, run_dir, given, lifted)?;
        let browser = self.options.browser_options(&mut task)?;
        let mut settings = Settings { desktop: first.desktop, ..self.settings(&task, None) };
        settings.allow.extend(first.allow);
        settings.files.extend(first.files);
        settings.policy = settings.policy.or(first.policy);
        let mut gate = self.gate(&task, &settings, past.steps.len())?;
        let rejoin = settings.desktop.as_ref().and_then(|desktop| desktop.program.clone());
        let desktop = self.open_stage(&task, rejoin, &mut gate, stop).await?;
        let recorder = Recorder::resume(claim, task.secrets.clone(), pictures, undone_from, &settings)?;
        let memory = self.recollection(&task, gate.program.as_ref());
        Ok(Start { memory, task, past, location, desktop, browser, gate, recorder })
    }

    /// Opens the desktop if the task is for one, and tells the gate its program.
    async fn open_stage(
        &self,
        task: &Resolved,
        rejoin: Option<String>,
        gate: &mut Gate,
        stop: impl Future<Output = ()>,
    ) -> Result<Option<Desktop>> {
        let Some(wanted) = &task.desktop else { return Ok(None) };
        let desktop = self.options.open_desktop(wanted, rejoin, stop).await?;
        gate.program = desktop.program().cloned();
        Ok(Some(desktop))
    }

    pub(crate) fn settings(&self, task: &Resolved, program: Option<&Program>) -> Settings {
        let mut settings =
            task.settings(&self.options.allow, self.options.policy.as_deref(), &self.options.files);
        if let Some(desktop) = &mut settings.desktop {
            desktop.program = program.map(|program| program.name.clone());
        }
        settings
    }

    pub(crate) fn job(&self, task: Resolved, memory: Option<&Recollection>) -> Result<Job> {
        let planner = if self.large.planner.is_some() { self.options.planner } else { Planner::Local };
        Job::new(&self.language, task, planner, memory)
    }

    /// An application is known by its program's name, or by its host, since a local one's port may change.
    pub(crate) fn recollection(
        &self,
        task: &Resolved,
        program: Option<&Program>,
    ) -> Result<Option<Recollection>> {
        let address = task.url.as_deref().and_then(|start| Origins::parse(start).ok());
        let host = address.as_ref().map_or("", |url| url.host_str().unwrap_or(url.path()));
        let app = program.map_or(host, |program| &program.name);
        let open =
            || Recollection::new(Store::open(&self.options.home)?, app.to_owned(), self.runtime.encoder());
        self.options.memory.then(open).transpose()
    }

    fn gate(&self, task: &Resolved, settings: &Settings, steps_so_far: usize) -> Result<Gate> {
        let Options { cdp, max_steps, timeout, .. } = &self.options;
        let (start, on_desktop) = (task.url.as_deref(), task.desktop.is_some());
        if start.is_none() && cdp.is_none() && !on_desktop {
            return Err(Error::new(
                "The task does not say where to start",
                "Pass --url, --cdp to use an open browser, or --desktop",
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
        let (time, clock) = (*timeout, Clock::start(*timeout));
        Ok(Gate {
            origins,
            policy,
            files,
            most_steps,
            time,
            clock,
            on_desktop,
            program: None,
            wariness: None,
        })
    }

    pub(crate) async fn carry_out(
        &self,
        start: Start,
        Manner { mut onlooker, dice, wariness }: Manner<'_>,
        mut on_event: impl FnMut(Event) + Send,
        stop: impl Future<Output = ()> + Send,
    ) -> Result<Outcome> {
        let Start { task, past, location, desktop, mut browser, mut gate, recorder, memory } = start;
        browser.downloads.get_or_insert_with(|| recorder.dir().join("downloads"));
        (gate.wariness, browser.head_start) = (wariness, self.head_start.clone());
        on_event(Event::Started { run_dir: recorder.dir().to_owned() });
        let (counsel, secrets) = (Counsel::new(&recorder, self.options.max_tokens), recorder.secrets());
        let (clock, out_of_time) = (gate.clock.clone(), gate.out_of_time());
        let control = desktop.as_ref().and_then(Surface::control);
        let mut surface = desktop.map(|desktop| Box::new(desktop) as Box<dyn Surface>);
        let on_event = Mutex::new(on_event);
        let tell =
            |event: Event| on_event.lock().unwrap_or_else(PoisonError::into_inner)(event.scrubbed(secrets));
        let (mut counts, mut answer) = ((0, 0), ending::answer(&past.plan, &past.steps));
        let mut report = |event: Event| {
            if let Event::Step { recalled, .. } = event {
                counts = (counts.0 + 1, counts.1 + usize::from(recalled));
            }
            tell(event);
        };
        let (mut eye, mut has_begun) = (Eye::new(self.sight.clone(), !self.options.pixels_only), false);
        let mut trail = Trail::default();
        // This may be dropped at any point, so whatever must outlive it stands above.
        let work = async {
            if let Some(ending) =
                ending::before_starting(&past.plan, self.large.planner.is_some(), &mut trail.lead)
            {
                return Ok(ending);
            }
            let surface = match &mut surface {
                Some(desktop) => desktop.as_mut(),
                none => {
                    let origins = gate.origins.clone();
                    let may_load = Arc::new(move |address: &str| origins.allows(address));
                    none.insert(Box::new(Browser::open(&browser, may_load).await?)).as_mut()
                }
            };
            if !gate.on_desktop
                && let Some(ending) = act::open_first_page(surface, location.as_deref(), &task, &gate).await?
            {
                return Ok(ending);
            }
            let view = eye.look(surface, None).await?;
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
            let last_action = Instant::now();
            let mut run = Run {
                agent: self,
                task: task.clone(),
                plan,
                ledger,
                steps,
                free,
                paid,
                surface,
                eye: &mut eye,
                view,
                gate,
                recorder,
                report,
                last_action,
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
        if let (Some(onlooker), Some(surface)) = (onlooker, &mut surface)
            && has_begun
            && ending.status != Status::Error
            && !ending.was_interrupted()
        {
            match eye.last_look(surface.as_mut(), &recorder).await {
                Ok(view) => {
                    instructive &= onlooker
                        .end(Scene { surface: surface.as_mut(), view: &view, task: &task }, &answer)
                        .await
                }
                Err(fault) => (ending, instructive) = (Ending::new(Status::Error, fault.to_string()), false),
            }
        }
        let (mut remains, mut warnings) = (Remains::default(), std::mem::take(&mut trail.doubts));
        if ending.status != Status::Done {
            // Only the storing of its picture can fail, and then the ending can hardly be written either.
            remains.diagnosis = trail.diagnose(&ending, surface.as_mut(), &eye, &recorder).await.ok();
        }
        if let Some(surface) = &mut surface {
            remains.downloads = surface.end_downloads().await;
        }
        let written = recorder.end(ending.status, &ending.reason, &answer, &remains);
        if let Some(surface) = &mut surface {
            warnings.extend(self.options.save_login(surface.as_mut(), ending.status).await);
            surface.close().await;
        }
        written?;
        let learn = |memory: Recollection| {
            memory.close(|app, encoder| {
                if instructive { episodic::episode_of(recorder.dir(), app, encoder) } else { Ok(None) }
            })
        };
        let fault_of_memory = memory.and_then(|memory| memory.map_or(Ok(()), learn)).err();
        warnings.extend(fault_of_memory.map(|fault| format!("{fault} The run did without it.")));
        let answer: &Json = &answer;
        Ok(Outcome::new(ending, answer, counts, self.provider(), &counsel, remains, &warnings))
    }
}
