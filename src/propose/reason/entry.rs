//! From a reply to a candidate: its first step grounded, its claim weighed, or else the flaw that drops it.

use std::fmt;
use std::sync::Arc;

use super::brief::Brief;
use super::reply::{Next, Setting, Written};
use crate::domain::{Candidate, Fact, Proposal, Purpose, Result, Source, Status, Then};
use crate::llm::{Fault, Reply};
use crate::propose::revised::Revised;
use crate::skill::{self, Situation};
use crate::verify::{self, Claim, is_trusted};

/// How often the same action may be proposed on the same screen.
const MOST_TRIES: usize = 2;
/// An ending has no target to score, so it ranks as an even chance.
const EVEN: f32 = 0.5;

pub enum Flaw {
    CutOff,
    Refused(String),
    Malformed(String),
    Unfound(String),
    Loop(String),
    /// A claim of success without its evidence, and the answer that came with it.
    Unproven(String, Option<String>),
}

/// `has_grounder` keeps a proposal whose first target the local models did not find.
pub fn weigh(
    reply: &Reply,
    situation: &Situation,
    brief: &Brief,
    has_grounder: bool,
) -> Result<std::result::Result<Candidate, Flaw>> {
    let (written, proposal) = match read(reply, situation, &brief.setting(!has_grounder)) {
        Ok(read) => read,
        Err(flaw) => return Ok(Err(flaw)),
    };
    let revised = Revised::new(situation, &proposal.intents);
    let revised = revised.situation();
    let first = match &proposal.then {
        Then::End(_, reason) => {
            Ok(Candidate { trust: EVEN, completes: false, ..skill::inaction(&revised, reason) })
        }
        _ if proposal.intents.is_empty() => claim(&revised, written),
        _ => first_action(&revised, has_grounder)?,
    };
    Ok(first.map(|first| Candidate { source: Source::Reason, proposal: Some(Arc::new(proposal)), ..first }))
}

fn read(
    reply: &Reply,
    situation: &Situation,
    setting: &Setting,
) -> std::result::Result<(Written, Proposal), Flaw> {
    match &reply.fault {
        Some(Fault::CutOff) if runs_away(&reply.text) => {
            return Err(Flaw::Malformed("it repeats itself without end".into()));
        }
        Some(Fault::CutOff) => return Err(Flaw::CutOff),
        Some(Fault::Refused(why)) => return Err(Flaw::Refused(why.clone())),
        Some(Fault::Empty) => return Err(Flaw::Malformed("it is empty".into())),
        None => {}
    }
    let written = Written::read(&reply.text).map_err(Flaw::Malformed)?;
    let mut intents = written.intents(setting).map_err(Flaw::Malformed)?;
    let thought = written.thought.clone().unwrap_or_default();
    let then = match written.then.unwrap_or(Next::Look) {
        Next::Look if intents.is_empty() => return Err(Flaw::Malformed("it has no steps".into())),
        Next::Look => Then::Look,
        Next::Done => Then::Finish,
        Next::GiveUp => Then::End(Status::Failed, format!("The model gave up: {thought}")),
        Next::AskPerson => Then::End(Status::Blocked, format!("The task needs a person: {thought}")),
    };
    if matches!(then, Then::End(..)) {
        intents.clear();
    }
    let notes = written.notes.iter().flatten().filter_map(|note| {
        let value = note.value.clone()?;
        let bounds = situation.screen.where_it_shows(&value)?;
        Some(Fact { key: note.name.clone(), value, step: setting.step, bounds })
    });
    let notes = notes.collect();
    let (dropped, evidence) =
        (written.drop.clone().unwrap_or_default(), written.evidence.clone().unwrap_or_default());
    let fold = written.fold.clone().filter(|fold| !fold.trim().is_empty());
    Ok((written, Proposal { thought, intents, notes, dropped, fold, evidence, then, votes: 1 }))
}

/// More room would only make such a reply longer.
fn runs_away(reply: &str) -> bool {
    let tail = &reply[reply.floor_char_boundary(reply.len().saturating_sub(80))..];
    !tail.is_empty() && reply.matches(tail).count() > 3
}

fn claim(situation: &Situation, written: Written) -> std::result::Result<Candidate, Flaw> {
    let answer = written.answer.filter(|answer| !answer.trim().is_empty());
    let claim = Claim { evidence: written.evidence.unwrap_or_default(), answer: answer.clone() };
    let fact = verify::weigh(&claim, &situation.case()).map_err(|doubt| Flaw::Unproven(doubt, answer))?;
    Ok(Candidate { fact, ..skill::inaction(situation, &claim.to_string()) })
}

fn first_action(situation: &Situation, has_grounder: bool) -> Result<std::result::Result<Candidate, Flaw>> {
    let said = &situation.intent().said;
    let Some(first) = skill::advance(situation)?.into_iter().find(is_trusted) else {
        let unfound = Candidate { trust: 0.0, ..skill::inaction(situation, said) };
        return Ok(if has_grounder { Ok(unfound) } else { Err(Flaw::Unfound(said.clone())) });
    };
    // Any search for a missing target begins alike, so it is the target that tells one from another.
    let alike = |past: &Candidate| {
        let sought = past.proposal.as_ref().and_then(|proposal| proposal.intents.first());
        sought.is_some_and(|sought| first.purpose == Purpose::Act || sought.said == *said)
            && past.does_the_same_as(&first)
    };
    let tries = situation.steps.iter().filter(|step| {
        step.action().is_some_and(alike)
            && step.was_taken_on(situation.screen, situation.frame.location.as_deref())
    });
    let (count, sent) =
        tries.fold((0, false), |(count, sent), step| (count + 1, sent || step.may_have_stored()));
    Ok(if count >= MOST_TRIES || sent { Err(Flaw::Loop(first.summary)) } else { Ok(first) })
}

impl Flaw {
    pub fn unfound(winner: &Candidate) -> Self {
        Self::Unfound(winner.summary.clone())
    }

    /// Ends the run, once asking again has not helped.
    pub fn ending(self, situation: &Situation) -> Candidate {
        let (status, reason) = match &self {
            Self::Unproven(doubt, _) => {
                (Status::Unverified, format!("The model says that it is done, but {doubt}"))
            }
            Self::Loop(action) => {
                (Status::Failed, format!("The model is going round in circles, at: {action}"))
            }
            Self::Refused(why) => (Status::Failed, format!("The model refused: {why}")),
            Self::Unfound(_) => (Status::Failed, format!("The model's plan cannot be followed: {self}")),
            _ => (Status::Failed, format!("The model gave no usable reply: {self}. Try a more capable one")),
        };
        let fact = match self {
            Self::Unproven(_, Some(value)) => Some(Fact {
                key: "answer".into(),
                value,
                step: situation.steps.len() + 1,
                bounds: situation.screen.bounds,
            }),
            _ => None,
        };
        let ending = skill::inaction(&Revised::new(situation, &[]).situation(), &reason);
        let proposal = Proposal::of(Then::End(status, reason));
        Candidate {
            source: Source::Reason,
            completes: false,
            fact,
            proposal: Some(Arc::new(proposal)),
            ..ending
        }
    }
}

/// As the model is told of it.
impl fmt::Display for Flaw {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CutOff => write!(out, "it was cut off at the limit of tokens"),
            Self::Refused(why) => write!(out, "it was a refusal ({why})"),
            Self::Malformed(why) => write!(out, "{why}"),
            Self::Unfound(step) => write!(out, "nothing on this screen fits `{step}`"),
            Self::Loop(action) => {
                write!(out, "`{action}` was already tried on this very screen, so take another route")
            }
            Self::Unproven(doubt, _) => write!(out, "it says done, but {doubt}"),
        }
    }
}
