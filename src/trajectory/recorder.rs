//! Appends to a run's trajectory as the run goes.

use std::borrow::Cow;
use std::fs::{self, File, TryLockError};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use image::RgbImage;

use super::convert::Scrubber;
use super::format::{self, Aftermath, Diagnosis, Line, PromptPart, Tokens, VERSION};
use super::{FILE, RUNS, Settings, images, unwritable};
use crate::domain::{
    Declared, Effect, Error, Intent, Plan, Rect, Result, Ruling, Screen, Secrets, Status, Step, Window,
};
use crate::llm::{Fault, Part, Prompt, Reply};

/// Each line reaches the system before its call returns, and so survives a kill.
pub struct Recorder {
    dir: PathBuf,
    file: File,
    scrubber: Scrubber,
    began: Instant,
    /// The file of each step's screenshot.
    pictures: Mutex<Vec<String>>,
}

pub struct Claim {
    dir: PathBuf,
    file: File,
}

/// What a run leaves besides its answer. It holds no secret.
#[derive(Clone, Default)]
pub struct Remains {
    pub downloads: Vec<PathBuf>,
    pub diagnosis: Option<Diagnosis>,
}

/// A call to a large model that has ended.
#[derive(Clone, Copy)]
pub struct Exchange<'a> {
    pub step: usize,
    pub role: &'static str,
    pub model: &'a str,
    pub prompt: &'a Prompt,
    pub reply: &'a Result<Reply>,
    pub took: Duration,
}

impl Recorder {
    /// Makes a new folder in `home`/runs. `secrets` must hold every secret of the run by now.
    pub fn create(home: &Path, secrets: Secrets) -> Result<Self> {
        let failed = |why| unwritable(home, why);
        let (runs, now) = (std::path::absolute(home.join(RUNS)).map_err(failed)?, jiff::Timestamp::now());
        fs::create_dir_all(&runs).map_err(failed)?;
        let (mut unique, prefix) = (tempfile::Builder::new(), now.strftime("%Y%m%d-%H%M%S-").to_string());
        #[cfg(unix)]
        unique.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let dir = unique.prefix(&prefix).tempdir_in(runs).map_err(failed)?.keep();
        fs::create_dir(dir.join(images::FOLDER)).map_err(failed)?;
        let file = File::options().append(true).create_new(true).open(dir.join(FILE)).map_err(failed)?;
        // Some file systems have no locks, and a run must not fail for that.
        _ = file.try_lock();
        let recorder = Self {
            dir,
            file,
            scrubber: Scrubber(secrets),
            began: Instant::now(),
            pictures: Mutex::default(),
        };
        let handeye = env!("CARGO_PKG_VERSION").to_owned();
        recorder.append(&Line::Run { version: VERSION, handeye, started: format!("{now:.0}") })?;
        Ok(recorder)
    }

    /// Keeps any other process from going on with the same run.
    pub fn claim(run_dir: &Path) -> Result<Claim> {
        let dir = std::path::absolute(run_dir).map_err(|why| unwritable(run_dir, why))?;
        let file = File::options().read(true).append(true).open(dir.join(FILE)).map_err(|why| {
            Error::new(
                format!("Cannot open {}: {why}", dir.join(FILE).display()),
                "Name a run's folder, as `handeye run` prints it",
            )
        })?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                Err(Error::new(format!("The run in {} is still going", dir.display()), "Stop it first"))
            }
            _ => Ok(Claim { dir, file }),
        }
    }

    /// `pictures` are the files of the steps so far.
    pub fn resume(
        Claim { dir, file }: Claim,
        secrets: Secrets,
        pictures: Vec<String>,
        undone_from: usize,
        settings: &Settings,
    ) -> Result<Self> {
        let (failed, mut bytes) = (|why| unwritable(&dir.join(FILE), why), Vec::new());
        (&file).read_to_end(&mut bytes).map_err(failed)?;
        // A kill may have cut the last line off.
        file.set_len(bytes.iter().rposition(|byte| *byte == b'\n').map_or(0, |last| last as u64 + 1))
            .map_err(failed)?;
        let recorder =
            Self { dir, file, scrubber: Scrubber(secrets), began: Instant::now(), pictures: pictures.into() };
        recorder.append(&Line::Resume { undone_from, settings: settings.clone() })?;
        Ok(recorder)
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    pub fn start(
        &self,
        task_words: &str,
        url: Option<&str>,
        plan: &Plan,
        provider: &str,
        settings: &Settings,
    ) -> Result<()> {
        self.append(&Line::Start(format::Start {
            task: self.scrubber.text(task_words),
            url: url.map(|url| self.scrubber.text(url)),
            provider: provider.to_owned(),
            plan: self.scrubber.plan(plan),
            settings: settings.clone(),
        }))
    }

    pub fn secrets(&self) -> &Secrets {
        &self.scrubber.0
    }

    pub fn scrub(&self, text: &str) -> String {
        self.scrubber.text(text)
    }

    pub fn masked<'a>(&self, image: &'a RgbImage, screen: &Screen, masks: &[Rect]) -> Cow<'a, RgbImage> {
        self.scrubber.picture(image, screen, masks)
    }

    pub fn elements(&self, screen: &Screen, masks: &[Rect]) -> Vec<format::Element> {
        screen.elements.iter().map(|element| self.scrubber.element(element, masks)).collect()
    }

    /// Stores a screenshot, and gives its path from the run's folder.
    pub fn picture(&self, image: &RgbImage, screen: &Screen, masks: &[Rect]) -> Result<PathBuf> {
        let name = images::store(&self.dir, &self.masked(image, screen, masks))?;
        Ok(format!("{}/{name}", images::FOLDER).into())
    }

    /// The screenshot that was stored for a step.
    pub fn picture_of(&self, step_number: usize) -> Option<RgbImage> {
        let name = self.pictures.lock().ok()?.get(step_number - 1)?.clone();
        images::picture(&self.dir, &name)
    }

    /// Call it before the action, so that no action is ever taken and not on record.
    #[tracing::instrument(name = "record", skip_all)]
    pub fn step(
        &self,
        step: &Step,
        image: &RgbImage,
        masks: &[Rect],
        location: Option<&str>,
        windows: &[Window],
        rulings: &[Ruling],
    ) -> Result<()> {
        let scrubber = &self.scrubber;
        let name = images::store(&self.dir, &self.masked(image, &step.screen, masks))?;
        self.pictures.lock().unwrap_or_else(PoisonError::into_inner).push(name.clone());
        self.append(&Line::Step(format::Step {
            number: step.number,
            millis: self.millis(),
            location: location.map(|location| scrubber.text(location)),
            image: name,
            size: image.dimensions().into(),
            windows: windows.iter().map(|window| scrubber.window(window)).collect(),
            elements: self.elements(&step.screen, masks),
            controls: Vec::new(),
            candidates: step.candidates.iter().map(|candidate| scrubber.candidate(candidate)).collect(),
            taken: step.taken,
            rulings: rulings.iter().map(|ruling| scrubber.ruling(ruling)).collect(),
            effect: None,
            aftermath: Aftermath::default(),
            undone: false,
        }))
    }

    pub fn controls(&self, step_number: usize, declared: &[Declared]) -> Result<()> {
        self.append(&Line::Controls { step: step_number, controls: self.scrubber.controls(declared) })
    }

    pub fn last(
        &self,
        image: &RgbImage,
        location: Option<&str>,
        screen: &Screen,
        masks: &[Rect],
        declared: &[Declared],
    ) -> Result<()> {
        self.append(&Line::Last(format::Last {
            location: location.map(|location| self.scrub(location)),
            image: images::store(&self.dir, &self.masked(image, screen, masks))?,
            size: image.dimensions().into(),
            elements: self.elements(screen, masks),
            controls: self.scrubber.controls(declared),
        }))
    }

    /// A decision that fell while the step's actions were under way.
    pub fn ruling(&self, step_number: usize, ruling: &Ruling) -> Result<()> {
        self.append(&Line::Ruling { step: step_number, ruling: self.scrubber.ruling(ruling) })
    }

    pub fn revision(&self, step_number: usize, kept: usize, intents: &[Intent]) -> Result<()> {
        self.append(&Line::Revision(format::Revision {
            step: step_number,
            kept,
            intents: self.scrubber.intents(intents),
        }))
    }

    pub fn call(&self, exchange: &Exchange) -> Result<()> {
        let Exchange { step, role, model, prompt, reply, took } = *exchange;
        let stored = |part: &Part| match part {
            Part::Text(text) => Ok(PromptPart::Text(self.scrub(text))),
            Part::Image(image) => images::store(&self.dir, image).map(PromptPart::Image),
        };
        let fault = reply
            .as_ref()
            .map_or_else(|error| Some(error.to_string()), |reply| reply.fault.as_ref().map(Fault::to_string));
        self.append(&Line::Call(format::Call {
            step,
            role: role.to_owned(),
            model: model.to_owned(),
            system: self.scrub(&prompt.system),
            prompt: prompt.parts.iter().map(stored).collect::<Result<_>>()?,
            reply: reply.as_ref().map(|reply| self.scrub(&reply.text)).unwrap_or_default(),
            fault: fault.map(|fault| self.scrub(&fault)),
            tokens: reply.as_ref().map(|reply| Tokens::of(reply.usage)).unwrap_or_default(),
            millis: took.as_millis() as u64,
        }))
    }

    pub fn effect(&self, step: &Step, effect: &Effect, location: Option<&str>) -> Result<()> {
        let aftermath = Aftermath {
            sent: step.sent,
            navigated: step.navigated,
            downloaded: step.downloaded,
            location: location.map(|location| self.scrub(location)),
        };
        self.append(&Line::Effect { step: step.number, effect: self.scrubber.effect(effect), aftermath })
    }

    pub fn end(
        &self,
        status: Status,
        reason: &str,
        answer: &serde_json::Value,
        remains: &Remains,
    ) -> Result<()> {
        let (reason, answer) = (self.scrubber.text(reason), self.scrubber.answer(answer));
        let Remains { downloads, diagnosis } = remains.clone();
        self.append(&Line::End(format::Ending {
            status,
            reason,
            answer,
            downloads,
            diagnosis,
            millis: self.millis(),
        }))
    }

    fn millis(&self) -> u64 {
        self.began.elapsed().as_millis() as u64
    }

    fn append(&self, line: &Line) -> Result<()> {
        let mut bytes = serde_json::to_vec(line).map_err(|why| unwritable(&self.dir.join(FILE), why))?;
        bytes.push(b'\n');
        (&self.file).write_all(&bytes).map_err(|why| unwritable(&self.dir.join(FILE), why))
    }
}
