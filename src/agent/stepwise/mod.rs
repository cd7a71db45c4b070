//! A surface that stays open while orders come one by one. Each order is a run of its own, with its gate and its record.

mod fence;
mod look;
mod order;

use super::manner::Manner;
use super::stage::Stage;
use super::start::Script;
use super::{Agent, Event, Outcome, View, download};
use crate::domain::{Error, Result, Secrets, Status};
use crate::policy::{Clock, Gate};
use crate::task::{Resolved, Task};
pub use fence::{check_address, with_variable};
pub use look::Look;
pub use order::Order;

pub struct Session<'a> {
    agent: &'a Agent,
    /// Where it began, with the variables and secrets that orders may name.
    place: Task,
    stage: Stage<'static>,
    /// It holds for every order, but for its clock.
    gate: Gate,
    /// Also those that stood in the words of orders.
    secrets: Secrets,
    /// What the ids of elements refer to.
    shown: Option<View>,
}

impl<'a> Session<'a> {
    /// Opens the page or the program of `place`, and takes none of its steps.
    pub async fn open(agent: &'a Agent, place: &Task, stop: impl Future<Output = ()>) -> Result<Self> {
        let (place, mut stop) = (place.with_only(&[], None), std::pin::pin!(stop));
        let mut task = place.resolve()?;
        let mut gate = agent.gate(&task, &agent.settings(&task, None), 0)?;
        let desktop = agent.open_the_desktop(&task, None, &mut gate, &mut stop).await?;
        let mut stage = agent.stage(&mut task, desktop)?;
        if stage.browser.downloads.is_none() {
            stage.browser.downloads = Some(download::prepare_folder(&agent.options.home.join("downloads"))?);
        }
        let opened = tokio::select! {
            opened = stage.open(None, &task, &gate) => opened.and_then(|refusal| match refusal {
                Some(ending) => Err(Error::new(ending.reason, "Open another address")),
                None => Ok(()),
            }),
            () = gate.clock.run_out() => Err(Error::new("The first page did not load in time", "Check the address, or raise --timeout")),
            () = stop => Err(Error::new("The opening was called off", "Open it again")),
        };
        if let Err(fault) = opened {
            stage.close(agent, Status::Error).await;
            return Err(Error::new(task.secrets.scrub(fault.problem()), fault.mend()));
        }
        // Between orders the mouse is the user's.
        stage.parts()?.0.lend().await?;
        Ok(Self { agent, place, stage, gate, secrets: task.secrets, shown: None })
    }

    /// The elements' ids hold until the next look.
    pub async fn look(&mut self) -> Result<Look> {
        let view = self.view().await?;
        let look = self.look_of(&view);
        self.shown = Some(view);
        Ok(look)
    }

    /// A look that leaves the ids of the last one in force.
    pub async fn glance(&mut self) -> Result<Look> {
        self.view().await.map(|view| self.look_of(&view))
    }

    fn look_of(&self, view: &View) -> Look {
        Look::of(view, self.stage.eye.masks(view), &self.secrets)
    }

    pub async fn obey(
        &mut self,
        order: &Order,
        on_event: impl FnMut(Event) + Send,
        stop: impl Future<Output = ()> + Send,
    ) -> Result<Outcome> {
        let (agent, task) = (self.agent, order.task(&self.place)?.resolve()?);
        let mut task = Resolved { secrets: self.secrets.clone(), ..task };
        let mut just_seen = None;
        if let Order::On { element, .. } = order {
            let now = just_seen.insert(self.view().await?);
            order::bind(&mut task, order::still_standing(*element, self.shown.as_ref(), now)?);
        }
        let mut job = agent.job(task, None)?;
        (job.plan.goes_on, self.secrets) = (true, job.task.secrets.clone());
        if let Order::On { .. } = order {
            // The element's name is the screen's text, which asks for nothing.
            job.plan.parts.iter_mut().for_each(|part| part.orders.clear());
        }
        let gate = Gate { clock: Clock::start(self.gate.time), ..self.gate.clone() };
        let script = Script { just_seen, ..agent.script(job, &agent.options.home, gate, Ok(None))? };
        self.stage.parts()?.0.take_back().await?;
        let outcome = agent.perform(script, &mut self.stage, Manner::default(), on_event, stop).await;
        // A surface that has failed says so at the next call, and this outcome must not be lost.
        _ = self.stage.parts()?.0.lend().await;
        outcome
    }

    /// Gives a warning if the login was to be saved, and was not.
    pub async fn close(self) -> Option<String> {
        self.stage.close(self.agent, Status::Done).await.map(|warning| self.secrets.scrub(&warning))
    }

    async fn view(&mut self) -> Result<View> {
        let (surface, eye) = self.stage.parts()?;
        let silent = |_| Error::new("The screen could not be seen in time", "Close it, and open it again");
        tokio::time::timeout(self.agent.options.timeout, eye.look(surface, None)).await.map_err(silent)?
    }
}
