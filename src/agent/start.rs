//! From a task, or a run that was stopped, to a run that is ready to begin.

use std::path::Path;
use std::sync::Arc;

use super::planning::Job;
use super::resume::Resumption;
use super::stage::Stage;
use super::{Agent, Options, Planner, View};
use crate::domain::{Error, Ledger, Program, Result, Secrets};
use crate::memory::episodic::{Recollection, Store};
use crate::policy::{Clock, Gate, Origins, Policy};
use crate::surface::Desktop;
use crate::task::{Resolved, Task};
use crate::trajectory::{Past, Recorder, Settings, Trajectory};

/// A run that has its plan and its folder.
pub struct Script {
    pub task: Resolved,
    pub past: Past,
    /// Where a resumed run goes on.
    pub location: Option<String>,
    /// It serves as the first look, if the picture is still the same.
    pub just_seen: Option<View>,
    pub gate: Gate,
    pub recorder: Recorder,
    pub memory: Result<Option<Recollection>>,
}

pub struct Start<'a> {
    pub script: Script,
    pub stage: Stage<'a>,
}

impl Agent {
    /// The run's folder is made under `home`.
    pub(crate) async fn start(
        &self,
        task: &Task,
        home: &Path,
        stop: impl Future<Output = ()>,
    ) -> Result<Start<'static>> {
        let resolved = task.resolve()?;
        let mut gate = self.gate(&resolved, &self.settings(&resolved, None), 0)?;
        let desktop = self.open_the_desktop(&resolved, None, &mut gate, stop).await?;
        let memory = self.recollection(&resolved, gate.program.as_ref());
        let mut job = self.job(resolved, memory.as_ref().ok().and_then(Option::as_ref))?;
        let stage = self.stage(&mut job.task, desktop)?;
        Ok(Start { script: self.script(job, home, gate, memory)?, stage })
    }

    /// Makes the run's folder under `home`.
    pub(super) fn script(
        &self,
        Job { task, plan, words }: Job,
        home: &Path,
        gate: Gate,
        memory: Result<Option<Recollection>>,
    ) -> Result<Script> {
        let settings = self.settings(&task, gate.program.as_ref());
        let recorder = Recorder::create(home, task.secrets.clone())?;
        recorder.start(&words, task.url.as_deref(), &plan, &self.provider(), &settings)?;
        let past = Past { plan, ledger: Ledger::default(), steps: Vec::new() };
        Ok(Script { task, past, location: None, just_seen: None, gate, recorder, memory })
    }

    /// What the first run was allowed and forbidden still holds, besides what the options add.
    pub(super) async fn start_again(
        &self,
        run_dir: &Path,
        given: &Task,
        lifted: &Secrets,
        stop: impl Future<Output = ()>,
    ) -> Result<Start<'static>> {
        let claim = Recorder::claim(run_dir)?;
        let run = Trajectory::read(run_dir)?;
        let pictures = run.steps.iter().map(|step| step.image.clone()).collect();
        let Resumption { mut task, settings: first, past, undone_from, location } =
            Resumption::of(run, run_dir, given, lifted)?;
        let mut settings = Settings { desktop: first.desktop, ..self.settings(&task, None) };
        settings.allow.extend(first.allow);
        settings.files.extend(first.files);
        settings.policy = settings.policy.or(first.policy);
        let mut gate = self.gate(&task, &settings, past.steps.len())?;
        let rejoin = settings.desktop.as_ref().and_then(|desktop| desktop.program.clone());
        let desktop = self.open_the_desktop(&task, rejoin, &mut gate, stop).await?;
        let stage = self.stage(&mut task, desktop)?;
        let recorder = Recorder::resume(claim, task.secrets.clone(), pictures, undone_from, &settings)?;
        let memory = self.recollection(&task, gate.program.as_ref());
        Ok(Start { script: Script { task, past, location, just_seen: None, gate, recorder, memory }, stage })
    }

    /// Opens the desktop if the task is for one, and tells the gate its program.
    pub(super) async fn open_the_desktop(
        &self,
        task: &Resolved,
        rejoin: Option<String>,
        gate: &mut Gate,
        stop: impl Future<Output = ()>,
    ) -> Result<Option<Desktop>> {
        let Some(wanted) = &task.desktop else {
            let mend = "Pass --url, --cdp to use an open browser, or --desktop";
            let has_a_start = task.url.is_some() || self.options.cdp.is_some();
            return has_a_start
                .then_some(None)
                .ok_or(Error::new("The task does not say where to start", mend));
        };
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
        self.recollection_of(program.map_or(host, |program| &program.name))
    }

    pub(super) fn recollection_of(&self, app: &str) -> Result<Option<Recollection>> {
        let open =
            || Recollection::new(Store::open(&self.options.home)?, app.to_owned(), self.runtime.encoder());
        self.options.memory.then(open).transpose()
    }

    pub(super) fn gate(&self, task: &Resolved, settings: &Settings, steps_so_far: usize) -> Result<Gate> {
        let Options { max_steps, timeout, .. } = &self.options;
        let (start, on_desktop) = (task.url.as_deref(), task.desktop.is_some());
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
}
