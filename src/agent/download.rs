//! A saved file as evidence, and the wait for one that is late.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::ending::Ending;
use super::state::Run;
use crate::domain::words::bare;
use crate::domain::{Effect, Error, Expect, Intent, Progress, Result, Status, Verb};

/// For a page that says "your download will start shortly".
const PATIENCE: Duration = Duration::from_secs(10);
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

/// Makes the folder that the user named, so that a bad one is found before anything opens. Gives its whole path.
pub fn prepare_folder(folder: &Path) -> Result<PathBuf> {
    let writable = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    writable.and_then(|_| std::path::absolute(folder)).map_err(|why| {
        let problem = format!("Downloads cannot be saved in {}: {why}", folder.display());
        Error::new(problem, "Give --downloads a folder that you can write to")
    })
}

pub fn evidence(files: &[PathBuf]) -> Effect {
    let names: Vec<_> = files.iter().filter_map(|file| Some(file.file_name()?.to_string_lossy())).collect();
    Effect::Seen(format!("\"{}\" was downloaded", names.join("\", \"")))
}

fn asks_for_a_file(intent: &Intent) -> bool {
    let says_so = |words: &str| words.split(' ').next().is_some_and(|first| bare(first) == "download");
    matches!(intent.verb, Verb::Click | Verb::Open | Verb::Submit | Verb::Confirm)
        && (says_so(&intent.said) || intent.target.name.as_deref().is_some_and(says_so))
}

impl Run<'_> {
    /// Waits for the downloads under way, and for one that the last step asked for by name.
    /// Gives an ending if one fails or does not come.
    pub async fn finish_downloads(&mut self) -> Result<Option<Ending>> {
        let last = self.steps.iter().rfind(|step| step.acted());
        let wanted = last.and_then(|step| self.plan.intent_behind(step)).filter(|it| asks_for_a_file(it));
        let has_its_file = |intent: &&Intent| {
            let mut with_files =
                self.steps.iter().filter(|step| step.downloaded).filter_map(|it| it.action());
            with_files.any(|taken| self.plan.intents[taken.intent].said == intent.said)
        };
        let owed = wanted.filter(|intent| !self.gate.on_desktop && !has_its_file(intent));
        let mut owed = owed.map(|intent| intent.said.clone());
        loop {
            if self.surface.is_downloading() {
                let activity = self.surface.settle(self.gate.time_left()).await?;
                if let Some(failure) = activity.failure {
                    let reason = format!("The steps were taken, but {failure}");
                    return Ok(Some(Ending::new(Status::Failed, reason)));
                } else if !activity.downloaded.is_empty() {
                    owed = None;
                    self.credit_the_last_action(&activity.downloaded)?;
                }
            } else if owed.is_none() || self.last_action.elapsed() > PATIENCE {
                let reason = |said| format!("\"{said}\" was carried out, but no download began");
                return Ok(owed.map(|said| Ending::new(Status::Unverified, reason(said))));
            }
            tokio::time::sleep(BETWEEN_LOOKS).await;
        }
    }

    fn credit_the_last_action(&mut self, files: &[PathBuf]) -> Result<()> {
        let Some(step) = self.steps.iter_mut().rfind(|step| step.acted()) else { return Ok(()) };
        let Some(taken) = step.action().filter(|taken| taken.expect == Expect::Change) else { return Ok(()) };
        let progress = &mut self.plan.intents[taken.intent].progress;
        if *progress == Progress::Unconfirmed {
            *progress = Progress::Met;
        }
        let effect = evidence(files);
        step.downloaded = true;
        self.recorder.effect(step, &effect, self.view.frame.location.as_deref())?;
        step.effect = Some(effect);
        Ok(())
    }
}
