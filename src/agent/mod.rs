//! The agent: its loop, its budgets and its endings.

mod act;
mod decide;
mod ending;
mod eye;
mod large;
mod options;
mod outcome;
mod planning;
mod run;
mod still;

use std::future::{Future, pending};
use std::sync::Arc;
use std::time::Instant;

use serde_json::Value as Json;

use crate::domain::{Error, Ledger, Result, Status};
use crate::language::Language;
use crate::onnx::Runtime;
use crate::policy::{Gate, Origins, Policy};
use crate::propose::{Counsel, Proposer};
use crate::sight::Sight;
use crate::surface::{Browser, BrowserOptions, Surface, browser_version, find_browser};
use crate::task::{self, Task};
use crate::trajectory::Recorder;
use crate::verify::Finder;
use ending::Ending;
use eye::Eye;
use large::LargeModels;
pub use options::{Options, Planner};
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
    large: LargeModels,
    policy: Arc<Policy>,
}

impl Agent {
    /// Loads the models, after downloading ONNX Runtime and MiniLM if this is the first use.
    pub async fn new(options: Options) -> Result<Self> {
        let (large, policy) =
            (LargeModels::new(&options)?, Arc::new(Policy::read(options.policy.as_deref())?));
        let runtime =
            Runtime::start(options.device, options.models.as_deref(), options.on_download.clone()).await?;
        let (sight, language, finder) =
            (Sight::load(&runtime)?, Language::load(&runtime)?, Finder::load(&runtime)?);
        Ok(Self { options, runtime, sight: Arc::new(sight), language, finder, large, policy })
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
        let Job { plan, task, .. } = self.job(task)?;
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
        let job = self.job(task)?;
        let gate = self.gate(job.task.url.as_deref())?;
        let secrets = job.task.secrets.clone();
        let recorder = Recorder::create(&self.options.home, secrets.clone())?;
        recorder.start(&job.words, job.task.url.as_deref(), &job.plan, &self.provider())?;
        on_event(Event::Started { run_dir: recorder.dir().to_owned() });

        let counsel = Counsel::new(&recorder, self.options.max_tokens);
        let (time, out_of_time) = (gate.time_left(), gate.out_of_time());
        let mut surface: Option<Box<dyn Surface>> = None;
        let (mut steps, mut answer) = (0, Json::Null);
        let mut report = |event: Event| {
            steps += usize::from(matches!(event, Event::Step { .. }));
            on_event(event.scrubbed(&secrets));
        };
        let ending = tokio::select! {
            ending = self.work(job, gate, &counsel, &mut surface, &mut report, &mut answer) => ending.unwrap_or_else(Ending::of),
            () = tokio::time::sleep(time) => Ending::new(Status::Limit, out_of_time),
            () = stop => Ending::new(Status::Failed, "The run was interrupted"),
        };
        let written = recorder.end(ending.status, &ending.reason, &answer);
        if let Some(surface) = &mut surface {
            surface.close().await;
        }
        written?;
        Ok(Outcome::new(ending, &answer, steps, self.provider(), &counsel))
    }

    /// May be dropped at any point, so whatever must outlive it belongs to the caller.
    async fn work(
        &self,
        Job { task, plan, .. }: Job,
        gate: Gate,
        counsel: &Counsel<'_>,
        surface: &mut Option<Box<dyn Surface>>,
        report: &mut (dyn FnMut(Event) + Send),
        answer: &mut Json,
    ) -> Result<Ending> {
        if let Some(ending) = ending::before_starting(&plan, self.large.planner.is_some()) {
            return Ok(ending);
        }
        let origins = gate.origins.clone();
        let browser = Browser::open(
            &self.options.browser_options(),
            Arc::new(move |address: &str| origins.allows(address)),
        )
        .await?;
        let surface = surface.insert(Box::new(browser)).as_mut();
        if let Some(ending) = act::open_first_page(surface, &task, &gate).await? {
            return Ok(ending);
        }
        let eye = Eye::new(self.sight.clone(), !self.options.pixels_only);
        let view = eye.look(surface, None).await?;
        let proposers = self.large.proposers(counsel);
        let paid: &[&dyn Proposer] = &proposers.iter().map(Box::as_ref).collect::<Vec<_>>();
        let (ledger, steps, recorder, last_action) =
            (Ledger::default(), Vec::new(), counsel.recorder, Instant::now());
        let run = Run {
            agent: self,
            task,
            plan,
            ledger,
            steps,
            paid,
            surface,
            eye,
            view,
            gate,
            recorder,
            report,
            last_action,
        };
        run.finish(answer).await
    }

    fn job(&self, task: &Task) -> Result<Job> {
        Job::new(
            &self.language,
            task,
            if self.large.planner.is_some() { self.options.planner } else { Planner::Local },
        )
    }

    fn gate(&self, start: Option<&str>) -> Result<Gate> {
        let Options { allow, cdp, files, max_steps, timeout, .. } = &self.options;
        if start.is_none() && cdp.is_none() {
            return Err(Error::new(
                "The task does not say where to start",
                "Pass --url, or --cdp to use an open browser",
            ));
        }
        let origins = Arc::new(Origins::new(self.policy.clone()));
        for address in allow.iter().map(String::as_str).chain(start) {
            origins.allow(Origins::parse(address)?);
        }
        let files = files.iter().map(|file| {
            let whole = std::path::absolute(file).ok().filter(|whole| whole.is_file());
            whole.ok_or_else(|| {
                Error::new(format!("There is no file {}", file.display()), "Check the path given to --file")
            })
        });
        let (policy, files) = (self.policy.clone(), files.collect::<Result<_>>()?);
        Ok(Gate { origins, policy, files, most_steps: *max_steps, time: *timeout, began: Instant::now() })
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
