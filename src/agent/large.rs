//! The large models that the options name.

use image::RgbImage;

use super::{Agent, Options, Planner};
use crate::domain::{Error, Result, Screen};
use crate::llm::{Client, Pointer};
use crate::memory::episodic::Recollection;
use crate::propose::{Counsel, Point, Proposer, Reason};

const MOST_SAMPLES: usize = 16;

pub struct LargeModels {
    /// None where the planner is never to be asked.
    pub planner: Option<Client>,
    grounder: Option<Pointer>,
    samples: Option<usize>,
    guide: Vec<(RgbImage, Screen)>,
}

impl Agent {
    /// The planner is shown these key frames of a recording. They are read, so that secrets can be painted over.
    pub(crate) fn guided_by(mut self, frames: Vec<RgbImage>) -> Result<Self> {
        let read = |frame: RgbImage| self.sight.look(&frame).map(|screen| (frame, screen));
        self.large.guide = frames.into_iter().map(read).collect::<Result<_>>()?;
        Ok(self)
    }
}

impl LargeModels {
    /// Checks names and keys, and sends nothing.
    pub fn new(options: &Options) -> Result<Self> {
        let Options { model, model_url, grounder, grounder_url, samples, .. } = options;
        let idle = [
            (
                "--planner model",
                options.planner == Planner::Model && model.is_none(),
                "--model PROVIDER:NAME",
            ),
            ("--samples", samples.is_some() && model.is_none(), "--model PROVIDER:NAME"),
            (
                "--model-url",
                model_url.is_some() && model.is_none() && grounder.is_none(),
                "--model openai:NAME",
            ),
            ("--grounder-url", grounder_url.is_some() && grounder.is_none(), "--grounder DIALECT:NAME"),
        ];
        if let Some((flag, _, needed)) = idle.into_iter().find(|(_, is_idle, _)| *is_idle) {
            return Err(Error::new(format!("{flag} has no model to apply to"), format!("Pass {needed}")));
        }
        if let Some(count) = samples.filter(|count| !(1..=MOST_SAMPLES).contains(count)) {
            return Err(Error::new(
                format!("{count} is no number of samples"),
                format!("Give --samples from 1 to {MOST_SAMPLES}"),
            ));
        }
        let planner = model.as_deref().filter(|_| options.planner != Planner::Local);
        let grounder_url = grounder_url.as_deref().or(model_url.as_deref());
        Ok(Self {
            planner: planner.map(|name| Client::new(name, model_url.as_deref())).transpose()?,
            grounder: grounder.as_deref().map(|name| Pointer::new(name, grounder_url)).transpose()?,
            samples: *samples,
            guide: Vec::new(),
        })
    }

    /// The cheapest first.
    pub fn proposers<'a>(
        &'a self,
        counsel: &'a Counsel<'a>,
        memory: Option<&'a Recollection>,
    ) -> Vec<Box<dyn Proposer + 'a>> {
        let grounder = self.grounder.as_ref().map(|pointer| Point { pointer, counsel });
        let reason = self.planner.as_ref().map(|client| Reason {
            client,
            counsel,
            samples: self.samples,
            grounder,
            memory,
            guide: &self.guide,
        });
        let (point, reason) = (grounder.map(|it| Box::new(it) as _), reason.map(|it| Box::new(it) as _));
        point.into_iter().chain(reason).collect()
    }
}
