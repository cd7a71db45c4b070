//! The agent: its loop, its budgets and its endings.

mod act;
mod ending;
mod eye;
mod options;
mod outcome;
mod planning;
mod run;
mod still;

use std::future::{Future, pending};
use std::sync::Arc;

use serde_json::Value as Json;

use crate::domain::{Error, Result, Status};
use crate::language::Language;
use crate::onnx::Runtime;
use crate::policy::{Gate, Origins};
use crate::sight::Sight;
use crate::surface::{Browser, BrowserOptions, Surface, browser_version, find_browser};
use crate::task::{self, Task};
use crate::trajectory::Recorder;
use crate::verify::Finder;
use ending::Ending;
pub use options::Options;
pub use outcome::{Event, Outcome, Preview};
use planning::Job;
use run::Run;
pub use still::{Located, Match, Picture, Seen};

/// Holds the loaded models. One agent can run many tasks, each in a browser of its own.
pub struct Agent {
    options: Options,
    runtime: Runtime,
    sight: Arc<Sight>,
    language: Language,
    finder: Finder,
}

impl Agent {
    /// Loads the models, after downloading ONNX Runtime and MiniLM if this is the first use.
    pub async fn new(options: Options) -> Result<Self> {
        let runtime =
            Runtime::start(options.device, options.models.as_deref(), options.on_download.clone()).await?;
        let (sight, language, finder) =
            (Sight::load(&runtime)?, Language::load(&runtime)?, Finder::load(&runtime)?);
        Ok(Self { options, runtime, sight: Arc::new(sight), language, finder })
    }

    /// The ONNX Runtime provider that runs the models: `cpu`, `cuda`, `coreml` or `directml`.
    pub fn provider(&self) -> String {
        self.runtime.provider()
    }

    /// The ONNX Runtime library in use.
    pub fn runtime_library(&self) -> &std::path::Path {
        self.runtime.library()
    }

    /// The task as structured steps. Opens nothing.
    pub fn preview(&self, task: &Task) -> Result<Preview> {
        let Job { plan, task, .. } = Job::new(&self.language, task)?;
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
        mut on_event: impl FnMut(Event) + Send,
        stop: impl Future<Output = ()> + Send,
    ) -> Result<Outcome> {
        let job = Job::new(&self.language, task)?;
        let origins = Arc::new(Origins::default());
        for address in job.task.url.iter().chain(&self.options.allow) {
            origins.allow(Origins::parse(address)?);
        }
        if job.task.url.is_none() && self.options.cdp.is_none() {
            return Err(Error::new(
                "The task does not say where to start",
                "Pass --url, or --cdp to use an open browser",
            ));
        }
        let secrets = job.task.secrets.clone();
        let recorder = Recorder::create(&self.options.home, secrets.clone())?;
        recorder.start(&job.words, job.task.url.as_deref(), &job.plan, &self.provider())?;
        on_event(Event::Started { run_dir: recorder.dir().to_owned() });

        let gate = Gate::new(origins.clone(), self.options.max_steps, self.options.timeout);
        let (time, out_of_time) = (gate.time_left(), gate.out_of_time());
        let mut surface: Option<Box<dyn Surface>> = None;
        let (mut steps, mut answer) = (0, Json::Null);
        let mut report = |event: Event| {
            steps += usize::from(matches!(event, Event::Step { .. }));
            on_event(event.scrubbed(&secrets));
        };
        let work = async {
            if let Some(ending) = ending::before_starting(&job.plan) {
                return Ok(ending);
            }
            let may_load = Arc::new(move |address: &str| origins.allows(address));
            let surface =
                surface.insert(Box::new(Browser::open(&self.options.browser_options(), may_load).await?));
            Run::begin(self, job, surface.as_mut(), gate, &recorder, &mut report)
                .await?
                .finish(&mut answer)
                .await
        };
        let ending = tokio::select! {
            ending = work => ending.unwrap_or_else(|error: Error| Ending::new(Status::Error, error.to_string())),
            () = tokio::time::sleep(time) => Ending::new(Status::Limit, out_of_time),
            () = stop => Ending::new(Status::Failed, "The run was interrupted"),
        };
        let written = recorder.end(ending.status, &ending.reason, &answer);
        if let Some(surface) = &mut surface {
            surface.close().await;
        }
        written?;
        Ok(Outcome::new(ending, &answer, steps, self.provider(), recorder.dir(), &secrets))
    }
}

impl Options {
    /// The browser that a run would launch, as its version and its path.
    pub async fn describe_browser(&self) -> Result<String> {
        let path = find_browser(self.browser.as_deref())?;
        Ok(format!("{} at {}", browser_version(&path).await?, path.display()))
    }

    fn browser_options(&self) -> BrowserOptions {
        BrowserOptions {
            executable: self.browser.clone(),
            args: self.browser_args.clone(),
            headed: self.headed,
            viewport: self.viewport,
            cdp: self.cdp.clone(),
            profile: self.profile.clone(),
        }
    }
}
