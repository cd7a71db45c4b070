//! Learning from a screen recording: the model planner does the task, with the key frames as its guide.

use std::path::Path;
use std::pin::pin;

use super::{Recorded, script, video};
use crate::agent::{Agent, Event, Options, Planner};
use crate::domain::{Error, Intent, Progress, Result, Status, Verb};
use crate::task::{Resolved, Task};
use crate::trajectory::Trajectory;

/// Runs the task as a goal. If it is done, the steps that did it become a task file.
pub async fn follow_video(
    mut options: Options,
    task: &Task,
    video: &Path,
    out: Option<&Path>,
    on_event: impl FnMut(Event) + Send,
    stop: impl Future<Output = ()> + Send,
) -> Result<Recorded> {
    if options.model.is_none() || options.planner == Planner::Local {
        return Err(Error::new(
            "--video needs a model to follow it",
            "Pass --model PROVIDER:NAME, and no --planner local",
        ));
    }
    options.planner = Planner::Model;
    out.map(script::check_the_place).transpose()?;
    let (mut resolved, mut stop) = (task.resolve()?, pin!(stop));
    let frames = tokio::select! {
        frames = video::key_frames(video) => frames?,
        () = &mut stop => return Err(Error::new("The video was being read when it was interrupted", "Start it again")),
    };
    let outcome = Agent::new(options).await?.guided_by(frames)?.run_until(task, on_event, stop).await?;
    if outcome.status != Status::Done {
        return Ok(Recorded { outcome, task_file: None });
    }
    let run = Trajectory::read(&outcome.run_dir)?;
    let served = |intent: &Intent| intent.progress == Progress::Met && intent.verb != Verb::Goal;
    let intents: Vec<Intent> = run.past()?.plan.intents.into_iter().filter(served).collect();
    // A password in the task's words became a secret as the run began. Only its name is needed here.
    for name in run.start.iter().flat_map(|start| start.settings.secrets.keys()) {
        resolved.secrets.insert(name, "");
    }
    let task = Resolved { name: run.start.map(|start| start.task), ..resolved };
    let save = || script::save(&task, &intents, &[], out, &outcome.run_dir);
    Ok(Recorded { task_file: (!intents.is_empty()).then(save).transpose()?, outcome })
}
