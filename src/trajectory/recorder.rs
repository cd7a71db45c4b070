//! Appends to a run's trajectory as the run goes.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use image::RgbImage;

use super::convert::Scrubber;
use super::format::{self, Aftermath, Diagnosis, Line, PromptPart, Tokens};
use super::journal::Journal;
use super::{Settings, images};
use crate::domain::{
    Declared, Effect, Intent, Plan, Rect, Result, Ruling, Screen, Secrets, Status, Step, Window,
};
use crate::llm::{Fault, Part, Prompt, Reply};

pub struct Recorder {
    journal: Journal,
    scrubber: Scrubber,
    began: Instant,
    /// The file of each step's screenshot.
    pictures: Mutex<Vec<String>>,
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
        Ok(Self::of(Journal::create(home)?, secrets, Vec::new()))
    }

    /// Keeps any other process from going on with the same run.
    pub fn claim(run_dir: &Path) -> Result<Journal> {
        Journal::claim(run_dir)
    }

    /// `pictures` are the files of the steps so far.
    pub fn resume(
        claimed: Journal,
        secrets: Secrets,
        pictures: Vec<String>,
        undone_from: usize,
        settings: &Settings,
    ) -> Result<Self> {
        claimed.mend_the_last_line()?;
        claimed.append(&Line::Resume { undone_from, settings: settings.clone() })?;
        Ok(Self::of(claimed, secrets, pictures))
    }

    fn of(journal: Journal, secrets: Secrets, pictures: Vec<String>) -> Self {
        Self { journal, scrubber: Scrubber(secrets), began: Instant::now(), pictures: pictures.into() }
    }

    pub fn dir(&self) -> &Path {
        &self.journal.dir
    }

    pub fn start(
        &self,
        task_words: &str,
        url: Option<&str>,
        plan: &Plan,
        provider: &str,
        settings: &Settings,
    ) -> Result<()> {
        self.journal.append(&Line::Start(format::Start {
            task: self.scrub(task_words),
            url: url.map(|url| self.scrub(url)),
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
        let name = self.store(image, screen, masks)?;
        Ok(format!("{}/{name}", images::FOLDER).into())
    }

    /// The screenshot that was stored for a step.
    pub fn picture_of(&self, step_number: usize) -> Option<RgbImage> {
        let name = self.pictures.lock().ok()?.get(step_number.checked_sub(1)?)?.clone();
        images::picture(self.dir(), &name)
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
        let name = self.store(image, &step.screen, masks)?;
        self.pictures.lock().unwrap_or_else(PoisonError::into_inner).push(name.clone());
        self.journal.append(&Line::Step(format::Step {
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
        self.journal.append(&Line::Controls { step: step_number, controls: self.scrubber.controls(declared) })
    }

    pub fn last(
        &self,
        image: &RgbImage,
        location: Option<&str>,
        screen: &Screen,
        masks: &[Rect],
        declared: &[Declared],
    ) -> Result<()> {
        self.journal.append(&Line::Last(format::Last {
            location: location.map(|location| self.scrub(location)),
            image: self.store(image, screen, masks)?,
            size: image.dimensions().into(),
            elements: self.elements(screen, masks),
            controls: self.scrubber.controls(declared),
        }))
    }

    /// A decision that fell while the step's actions were under way.
    pub fn ruling(&self, step_number: usize, ruling: &Ruling) -> Result<()> {
        self.journal.append(&Line::Ruling { step: step_number, ruling: self.scrubber.ruling(ruling) })
    }

    pub fn revision(&self, step_number: usize, kept: usize, intents: &[Intent]) -> Result<()> {
        self.journal.append(&Line::Revision(format::Revision {
            step: step_number,
            kept,
            intents: self.scrubber.intents(intents),
        }))
    }

    pub fn call(&self, exchange: &Exchange) -> Result<()> {
        let Exchange { step, role, model, prompt, reply, took } = *exchange;
        let stored = |part: &Part| match part {
            Part::Text(text) => Ok(PromptPart::Text(self.scrub(text))),
            Part::Image(image) => images::store(self.dir(), image).map(PromptPart::Image),
        };
        let fault = reply
            .as_ref()
            .map_or_else(|error| Some(error.to_string()), |reply| reply.fault.as_ref().map(Fault::to_string));
        self.journal.append(&Line::Call(format::Call {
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
        self.journal.append(&Line::Effect {
            step: step.number,
            effect: self.scrubber.effect(effect),
            aftermath,
        })
    }

    pub fn end(
        &self,
        status: Status,
        reason: &str,
        answer: &serde_json::Value,
        remains: &Remains,
    ) -> Result<()> {
        let (reason, answer) = (self.scrub(reason), self.scrubber.answer(answer));
        let Remains { downloads, diagnosis } = remains.clone();
        self.journal.append(&Line::End(format::Ending {
            status,
            reason,
            answer,
            downloads,
            diagnosis,
            millis: self.millis(),
        }))
    }

    /// Gives the name of the masked screenshot's file.
    fn store(&self, image: &RgbImage, screen: &Screen, masks: &[Rect]) -> Result<String> {
        images::store(self.dir(), &self.masked(image, screen, masks))
    }

    fn millis(&self) -> u64 {
        self.began.elapsed().as_millis() as u64
    }
}
