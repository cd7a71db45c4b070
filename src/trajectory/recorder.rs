//! Appends to a run's trajectory as the run goes.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use image::RgbImage;

use super::convert::Scrubber;
use super::format::{self, Line, VERSION};
use super::{FILE, images, unwritable};
use crate::domain::{Effect, Plan, Rect, Result, Secrets, Status, Step};

/// Each line reaches the system before its call returns, and so survives a kill.
pub struct Recorder {
    dir: PathBuf,
    file: File,
    scrubber: Scrubber,
    began: Instant,
}

impl Recorder {
    /// Makes a new folder in `home`/runs. `secrets` must hold every secret of the run by now.
    pub fn create(home: &Path, secrets: Secrets) -> Result<Self> {
        let failed = |why| unwritable(home, why);
        let (runs, now) = (std::path::absolute(home.join("runs")).map_err(failed)?, jiff::Timestamp::now());
        fs::create_dir_all(&runs).map_err(failed)?;
        let (mut unique, prefix) = (tempfile::Builder::new(), now.strftime("%Y%m%d-%H%M%S-").to_string());
        #[cfg(unix)]
        unique.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let dir = unique.prefix(&prefix).tempdir_in(runs).map_err(failed)?.keep();
        fs::create_dir(dir.join(images::FOLDER)).map_err(failed)?;
        let file = File::options().append(true).create_new(true).open(dir.join(FILE)).map_err(failed)?;
        let recorder = Self { dir, file, scrubber: Scrubber(secrets), began: Instant::now() };
        let handeye = env!("CARGO_PKG_VERSION").to_owned();
        recorder.append(&Line::Run { version: VERSION, handeye, started: format!("{now:.0}") })?;
        Ok(recorder)
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    pub fn start(&self, task_words: &str, url: Option<&str>, plan: &Plan, provider: &str) -> Result<()> {
        self.append(&Line::Start(format::Start {
            task: self.scrubber.text(task_words),
            url: url.map(|url| self.scrubber.text(url)),
            provider: provider.to_owned(),
            plan: self.scrubber.plan(plan),
        }))
    }

    /// Call it before the action, so that no action is ever taken and not on record.
    ///
    /// Besides `masks`, it paints over every element that reads as a secret.
    pub fn step(
        &self,
        step: &Step,
        image: &RgbImage,
        masks: &[Rect],
        location: Option<&str>,
        gate_refusals: &[String],
    ) -> Result<()> {
        let (scrubber, elements) = (&self.scrubber, &step.screen.elements);
        let showing = elements.iter().filter(|element| scrubber.finds_secret(&element.text));
        let painted: Vec<Rect> =
            showing.map(|element| element.bounds.grown(2.0, 2.0)).chain(masks.to_vec()).collect();
        self.append(&Line::Step(format::Step {
            number: step.number,
            millis: self.millis(),
            location: location.map(|location| scrubber.text(location)),
            image: images::store(&self.dir, image, &painted)?,
            size: image.dimensions().into(),
            elements: elements.iter().map(|element| scrubber.element(element, masks)).collect(),
            candidates: step.candidates.iter().map(|candidate| scrubber.candidate(candidate)).collect(),
            taken: step.taken,
            refusals: scrubber.texts(gate_refusals),
            effect: step.effect.as_ref().map(|effect| scrubber.effect(effect)),
        }))
    }

    pub fn effect(&self, step_number: usize, effect: &Effect) -> Result<()> {
        self.append(&Line::Effect { step: step_number, effect: self.scrubber.effect(effect) })
    }

    pub fn end(&self, status: Status, reason: &str, answer: &serde_json::Value) -> Result<()> {
        let (reason, answer) = (self.scrubber.text(reason), self.scrubber.answer(answer));
        self.append(&Line::End(format::Ending { status, reason, answer, millis: self.millis() }))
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
