//! The agent: its loop, its budgets and its endings.

mod access;
mod act;
mod advance;
mod answer;
mod challenge;
mod decide;
mod desktop;
mod detour;
mod diagnosis;
mod doubt;
mod download;
mod effect;
mod ending;
mod eye;
mod gate;
mod give_up;
mod hand_over;
mod implied;
mod large;
mod locate;
mod manner;
mod missing_option;
mod options;
mod outcome;
mod passing;
mod perform;
mod planning;
mod reread;
mod resume;
mod run;
mod stage;
mod stale;
mod start;
mod state;
/// For the binary's MCP server. No part of the stable interface.
#[doc(hidden)]
pub mod stepwise;
mod still;
mod takeover;
mod unplaced;

use std::future::pending;
use std::path::Path;
use std::pin::pin;
use std::sync::Arc;

use crate::domain::{Error, Result, Secrets};
use crate::language::Language;
use crate::onnx::Runtime;
use crate::policy::Policy;
use crate::sight::Sight;
use crate::surface::custom::{Adapter, Surface};
use crate::surface::{HeadStart, browser_version, find_browser};
use crate::task::{self, Fixture, Task};
use crate::verify::Finder;
pub(crate) use eye::{Eye, View, differ};
use large::LargeModels;
pub(crate) use manner::{Manner, Onlooker, Scene};
pub use options::{Options, Planner};
pub use outcome::{Event, Outcome, Preview};
use planning::Job;
use start::Start;
pub use still::{Located, Match, Picture, Seen};

/// Holds the loaded models. One agent can run many tasks, each in a browser of its own or on a desktop.
pub struct Agent {
    pub(crate) options: Options,
    pub(crate) runtime: Runtime,
    pub(crate) sight: Arc<Sight>,
    language: Language,
    pub(crate) finder: Finder,
    large: LargeModels,
    head_start: HeadStart,
}

impl Agent {
    /// Loads the models, after downloading ONNX Runtime and MiniLM if this is the first use.
    #[tracing::instrument(name = "load", skip_all)]
    pub async fn new(options: Options) -> Result<Self> {
        let large = LargeModels::new(&options)?;
        Policy::read(options.policy.as_deref())?;
        let runtime =
            Runtime::start(options.device, options.models.as_deref(), options.on_download.clone()).await?;
        let (sight, language, finder) =
            (Sight::load(&runtime)?, Language::load(&runtime)?, Finder::load(&runtime)?);
        Ok(Self {
            options,
            runtime,
            sight: Arc::new(sight),
            language,
            finder,
            large,
            head_start: HeadStart::default(),
        })
    }

    /// As [`Agent::new`], for a task that is about to be run. Its browser starts while the models load.
    pub async fn for_task(options: Options, task: &Task) -> Result<Self> {
        // Nobody must notice it if the task is then refused.
        let is_unseen = !options.headed && options.profile.is_none() && options.cdp.is_none();
        let launching = options.launching().ok().filter(|_| is_unseen && task.starts_on_a_page());
        let head_start = launching.map(HeadStart::begin).unwrap_or_default();
        Ok(Self { head_start, ..Self::new(options).await? })
    }

    /// The ONNX Runtime provider that runs the models: `cpu`, `cuda`, `coreml` or `directml`.
    pub fn provider(&self) -> String {
        self.runtime.provider()
    }

    /// The ONNX Runtime library in use.
    pub fn runtime_library(&self) -> &Path {
        self.runtime.library()
    }

    /// The task as structured steps. Opens nothing.
    pub fn preview(&self, task: &Task) -> Result<Preview> {
        let Job { plan, task, .. } = self.job(task.with_sample_values().resolve()?, None)?;
        let scrubbed = |clauses: &[String]| clauses.iter().map(|clause| task.secrets.scrub(clause)).collect();
        Ok(Preview {
            steps: task::to_steps(&plan.intents),
            yaml: task::to_yaml(&plan),
            constraints: scrubbed(&plan.constraints),
            background: scrubbed(&plan.background),
            unclear: scrubbed(&plan.unclear),
        })
    }

    /// Does the task. An `Err` means that it could not begin; every other ending is an [`Outcome`].
    pub async fn run(&self, task: &Task, on_event: impl FnMut(Event) + Send) -> Result<Outcome> {
        self.run_until(task, on_event, pending()).await
    }

    /// As [`Agent::run`], but ends promptly, with its result written, once `stop` completes.
    pub async fn run_until(
        &self,
        task: &Task,
        on_event: impl FnMut(Event) + Send,
        stop: impl Future<Output = ()> + Send,
    ) -> Result<Outcome> {
        let mut stop = pin!(stop);
        if !task.needs_a_fixture() {
            return self.run_plainly(task, on_event, stop).await;
        }
        let no_folder = |why| Error::new(format!("Cannot make a folder for the run: {why}"), "Check TMPDIR");
        let folder = tempfile::tempdir().map_err(no_folder)?;
        let mut fixture = Fixture::new(task, fastrand::u64(..), folder.path(), self.options.timeout)?;
        let ended = match fixture.set_up(&mut stop).await {
            Ok(()) => self.run_plainly(&fixture.task, on_event, stop).await,
            Err(fault) => Err(fault),
        };
        let faults = [fixture.check_the_background(), fixture.reset().await];
        ended.map(|mut outcome| {
            outcome
                .warnings
                .extend(faults.into_iter().filter_map(Result::err).map(|fault| fault.to_string()));
            outcome
        })
    }

    async fn run_plainly(
        &self,
        task: &Task,
        on_event: impl FnMut(Event) + Send,
        mut stop: impl Future<Output = ()> + Send + Unpin,
    ) -> Result<Outcome> {
        let start = self.start(task, &self.options.home, &mut stop).await?;
        self.carry_out(start, Manner::default(), on_event, stop).await
    }

    /// As [`Agent::run_until`], on a [`Surface`] of your own, from whatever it shows.
    ///
    /// The task's address or program is not opened, and its `setup` and `reset` are not run.
    pub async fn run_on(
        &self,
        surface: &mut impl Surface,
        task: &Task,
        on_event: impl FnMut(Event) + Send,
        stop: impl Future<Output = ()> + Send,
    ) -> Result<Outcome> {
        let task = task::Resolved { url: None, desktop: None, ..task.resolve()? };
        let (gate, memory) =
            (self.gate(&task, &self.settings(&task, None), 0)?, self.recollection_of(surface.name()));
        let job = self.job(task, memory.as_ref().ok().and_then(Option::as_ref))?;
        let script = self.script(job, &self.options.home, gate, memory)?;
        let start = Start { script, stage: self.stage_on(Some(Adapter::new(surface))) };
        self.carry_out(start, Manner::default(), on_event, stop).await
    }

    /// Goes on with a run that was killed, blocked or reached a limit, and never repeats what may have committed.
    /// `secrets` pairs names with environment variables, for those that stood in the task's words.
    pub async fn resume(
        &self,
        run_dir: impl AsRef<Path>,
        secrets: &[(String, String)],
        on_event: impl FnMut(Event) + Send,
        stop: impl Future<Output = ()> + Send,
    ) -> Result<Outcome> {
        let given =
            secrets.iter().fold(Task::default(), |task, (name, variable)| task.secret(name, variable));
        self.resume_with(run_dir.as_ref(), &given, &Secrets::default(), on_event, stop).await
    }

    /// `lifted` has the values of the secrets that stood in the task's words.
    pub(crate) async fn resume_with(
        &self,
        run_dir: &Path,
        given: &Task,
        lifted: &Secrets,
        on_event: impl FnMut(Event) + Send,
        stop: impl Future<Output = ()> + Send,
    ) -> Result<Outcome> {
        let mut stop = pin!(stop);
        self.carry_out(
            self.start_again(run_dir, given, lifted, &mut stop).await?,
            Manner::default(),
            on_event,
            stop,
        )
        .await
    }

    /// Those that it names, and those that stand in its words.
    pub(crate) fn secrets_of(&self, task: &Task) -> Secrets {
        let job = task.with_sample_values().resolve().and_then(|task| self.job(task, None));
        job.map(|job| job.task.secrets).unwrap_or_default()
    }
}

impl Options {
    /// The browser that a run would launch, as its version and its path.
    pub async fn describe_browser(&self) -> Result<String> {
        let path = find_browser(self.browser.as_deref())?;
        Ok(format!("{} at {}", browser_version(&path).await?, path.display()))
    }
}
