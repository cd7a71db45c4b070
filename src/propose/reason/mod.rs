//! Asks a vision model how to go on: samples proposals, grounds them, and has the close ones judged.

mod ballot;
mod brief;
mod entry;
mod reply;

use async_trait::async_trait;
use image::RgbImage;

use super::{Counsel, Point, Proposer};
use crate::domain::{Author, Candidate, Effect, Purpose, Result, Screen, Verb};
use crate::llm::Client;
use crate::memory::episodic::Recollection;
use crate::propose::revised::Revised;
use crate::skill::Situation;
use crate::verify::is_trusted;
use brief::Brief;
use entry::Flaw;

const MOST_ROUNDS: usize = 3;
const SAMPLES_IN_DOUBT: usize = 3;
/// Reasoning counts against it too. A reply that is cut off gets four times as much the next time.
const REPLY_TOKENS: u32 = 4096;

pub struct Reason<'a> {
    pub client: &'a Client,
    pub counsel: &'a Counsel<'a>,
    /// None to suit the number to the doubt.
    pub samples: Option<usize>,
    pub grounder: Option<Point<'a>>,
    pub memory: Option<&'a Recollection>,
    /// The key frames of a screen recording of the task, with what was read on each.
    pub guide: &'a [(RgbImage, Screen)],
}

#[async_trait]
impl Proposer for Reason<'_> {
    fn model(&self) -> Option<&str> {
        Some(self.client.name())
    }

    async fn propose(&self, situation: &Situation<'_>) -> Result<Vec<Candidate>> {
        let brief =
            Brief::new(situation, self.counsel, self.client, self.memory).guided_by(self.guide, self.counsel);
        let (mut flaws, mut tokens) = (Vec::<Flaw>::new(), REPLY_TOKENS);
        for _ in 0..MOST_ROUNDS {
            let doubtful = !flaws.is_empty() || went_wrong(situation);
            let count = self.samples.unwrap_or(if doubtful { SAMPLES_IN_DOUBT } else { 1 });
            let prompt = brief.for_planning(&flaws, tokens);
            let mut entries = Vec::new();
            for reply in self.counsel.ask(self.client, "plan", situation, prompt, count).await? {
                match entry::weigh(&reply, situation, &brief, self.grounder.is_some())? {
                    Ok(entry) => entries.push(entry),
                    Err(flaw) => flaws.push(flaw),
                }
            }
            if flaws.iter().any(|flaw| matches!(flaw, Flaw::CutOff)) {
                tokens = 4 * REPLY_TOKENS;
            }
            let mut ranked = ballot::rank(entries);
            if ballot::is_close(&ranked) {
                let prompt = brief.for_judging(&ranked, tokens);
                // Without a verdict, the order by score stands.
                let verdicts =
                    self.counsel.ask(self.client, "judge", situation, prompt, 1).await.unwrap_or_default();
                verdicts.iter().for_each(|verdict| ballot::obey(&mut ranked, verdict));
            }
            if let Some(winner) = ranked.first_mut() {
                self.ground_afresh(situation, winner).await?;
                flaws.extend((!is_trusted(winner)).then(|| Flaw::unfound(winner)));
            }
            if ranked.iter().any(is_trusted) {
                return Ok(ranked);
            }
        }
        Ok(flaws.pop().map(|flaw| flaw.ending(situation)).into_iter().collect())
    }
}

impl Reason<'_> {
    /// Only the winner is worth a large grounder's time.
    async fn ground_afresh(&self, situation: &Situation<'_>, winner: &mut Candidate) -> Result<()> {
        let (Some(grounder), Some(proposal)) = (self.grounder, winner.proposal.clone()) else {
            return Ok(());
        };
        let revised = Revised::new(situation, &proposal.intents);
        let revised = revised.situation();
        if grounder.is_wanted(&revised, Some(&*winner).filter(|winner| is_trusted(winner)))
            && let Some(found) = grounder.propose(&revised).await?.into_iter().find(is_trusted)
        {
            *winner = Candidate { source: winner.source, proposal: Some(proposal), ..found };
        }
        Ok(())
    }
}

/// Whether the model's last plan missed an effect, or failed at its very first step. A later step that was only a
/// guess about an unseen screen is no cause for doubt.
fn went_wrong(situation: &Situation) -> bool {
    let proposed =
        situation.steps.iter().rposition(|step| step.action().is_some_and(|taken| taken.proposal.is_some()));
    let Some(since) = proposed.map(|at| &situation.steps[at..]) else { return false };
    let missed = since.iter().any(|step| match step.effect {
        Some(Effect::Rejected(_)) => true,
        _ => !step.took_effect() && step.purpose() == Some(Purpose::Act),
    });
    let intent = situation.intent();
    let first_failed = since[0].action().is_some_and(|first| first.intent == situation.id);
    missed || first_failed && intent.author == Author::Model && intent.verb != Verb::Goal
}

#[cfg(any(test, feature = "fuzz"))]
pub fn read_as_a_plan(text: &str) {
    let setting = reply::Setting {
        secrets: &Default::default(),
        size: (640, 400),
        scale: 2.0,
        step: 1,
        may_point: true,
    };
    _ = reply::Written::read(text).and_then(|written| written.intents(&setting));
}
