//! What rollouts teach, in no trainer's format: a screen, a question, the right reply, and perhaps a wrong one.

use serde_json::Value as Json;

use super::code::{self, Coordinates};
use crate::collect::store::{Flaw, Move, Reasoning, Rollout, Shot};
use crate::domain::{Rect, Status};
use crate::trajectory::Candidate;

const HISTORY_LINES: usize = 30;

pub struct Lesson<'a> {
    pub shot: Shot<'a>,
    pub question: String,
    pub right: String,
    /// With where it comes from: `judged` or `fork`.
    pub wrong: Option<(String, &'static str)>,
}

/// A rollout that succeeded.
pub struct Teacher<'a> {
    rollout: &'a Rollout,
    /// Without the redundant ones. The wrong ones stay, since what follows them shows how to recover.
    moves: Vec<Move<'a>>,
    coordinates: Coordinates,
}

impl<'a> Teacher<'a> {
    pub fn new(rollout: &'a Rollout, coordinates: Coordinates) -> Self {
        Self { rollout, moves: telling_moves(rollout), coordinates }
    }

    /// One for each sound move, and one for the ending.
    pub fn imitations(&self) -> Vec<Lesson<'a>> {
        let reasoned = |index: usize| {
            let mut lesson = self.lesson(index)?;
            if let Some(it) = self.moves.get(index)
                && let Some(reasoning) = self.rollout.reasoning(it.step.number)
            {
                let Reasoning { observation, thought, action, .. } = reasoning;
                let acting = reply(action, &self.code(it.taken, &it.before));
                lesson.right = format!("Observation: {observation}\nThought: {thought}\n{acting}");
            }
            Some(lesson)
        };
        (0..=self.moves.len()).filter_map(reasoned).collect()
    }

    /// Each sound move against the rivals that the verifier or the judge put behind it.
    pub fn preferences(&self) -> Vec<Lesson<'a>> {
        let mut lessons = Vec::new();
        for (index, it) in self.moves.iter().enumerate() {
            let lost_to_it = |rival: &&Candidate| {
                let was_weighed = rival.proposal.is_some() && it.taken.proposal.is_some()
                    || rival.purpose == it.taken.purpose
                        && rival.aim.is_some()
                        && rival.trust < it.taken.trust;
                was_weighed && !are_alike(rival, it.taken) && !self.code(rival, &it.before).is_empty()
            };
            for rival in it.step.candidates.iter().filter(lost_to_it) {
                let wrong = Some((self.reply_of(rival, &it.before), "judged"));
                lessons.extend(self.lesson(index).map(|lesson| Lesson { wrong, ..lesson }));
            }
        }
        lessons
    }

    /// The step at which a failed rollout of the same instruction, on the same screen, first did something else.
    pub fn fork(&self, failure: &Rollout) -> Option<Lesson<'a>> {
        let theirs = telling_moves(failure);
        let shared = self
            .moves
            .iter()
            .zip(&theirs)
            .take_while(|(ours, theirs)| are_alike(ours.taken, theirs.taken))
            .count();
        let (shot, wrong) = match (theirs.get(shared), failure.record.claim.as_ref()?) {
            (Some(it), _) => (it.before, self.reply_of(it.taken, &it.before)),
            // A limit or the gate stopped it, which was no choice of its own.
            (None, claim) if matches!(claim.status, Status::Limit | Status::Blocked) => return None,
            (None, claim) => {
                (*failure.shots().last()?, ending(claim.status != Status::Failed, &claim.answer))
            }
        };
        let lesson =
            self.lesson(shared).filter(|lesson| lesson.shot.is_like(&shot) && lesson.right != wrong)?;
        Some(Lesson { wrong: Some((wrong, "fork")), ..lesson })
    }

    /// The move at this index, or the ending after the last. None for a move that was wrong.
    fn lesson(&self, index: usize) -> Option<Lesson<'a>> {
        let (shot, right) = match self.moves.get(index) {
            Some(it) if self.rollout.has_flaw(it.step.number, Flaw::Wrong) => return None,
            Some(it) => (it.before, self.reply_of(it.taken, &it.before)),
            None => {
                (*self.rollout.shots().last()?, ending(true, &self.rollout.record.claim.as_ref()?.answer))
            }
        };
        let earlier = (1..).zip(&self.moves[..index]).skip(index.saturating_sub(HISTORY_LINES));
        let history: String = earlier.map(|(number, it)| format!("\n{number}. {}", told(it))).collect();
        let question = format!(
            "Task: {}\n\nActions so far:{}\n\nGive the next action, and then its PyAutoGUI code, with points in {}.",
            self.rollout.instruction(),
            if index == 0 { " none" } else { &history },
            self.coordinates.in_words(),
        );
        Some(Lesson { shot, question, right, wrong: None })
    }

    fn reply_of(&self, candidate: &Candidate, shot: &Shot) -> String {
        reply(&candidate.summary, &self.code(candidate, shot))
    }

    fn code(&self, candidate: &Candidate, shot: &Shot) -> String {
        code::of(candidate, shot.size, self.coordinates)
    }
}

fn telling_moves(rollout: &Rollout) -> Vec<Move<'_>> {
    let mut moves = rollout.moves();
    moves.retain(|it| !rollout.has_flaw(it.step.number, Flaw::Redundant));
    moves
}

fn told(it: &Move) -> String {
    let read = it.taken.fact.iter().map(|fact| format!(": {}", fact.value));
    format!("{}{}", it.taken.summary, read.collect::<String>())
}

fn reply(action: &str, code: &str) -> String {
    format!("Action: {action}\n```python\n{code}\n```")
}

fn ending(succeeded: bool, answer: &Json) -> String {
    reply(if succeeded { "finish" } else { "give up" }, &code::terminate(succeeded, answer))
}

/// A box is never seen at quite the same place twice.
fn are_alike(one: &Candidate, other: &Candidate) -> bool {
    let without_points = |candidate: &Candidate| {
        let mut actions = candidate.actions.clone();
        actions
            .iter_mut()
            .filter_map(Json::as_object_mut)
            .for_each(|action| action.retain(|key, _| key != "at"));
        (actions, candidate.fact.as_ref().map(|fact| fact.value.clone()))
    };
    let same_target = match (&one.aim, &other.aim) {
        (Some(ours), Some(theirs)) => {
            let (ours, theirs) = (Rect::of(ours.bounds), Rect::of(theirs.bounds));
            ours.contains(theirs.centre()) || theirs.contains(ours.centre())
        }
        (ours, theirs) => ours.is_none() && theirs.is_none(),
    };
    same_target && without_points(one) == without_points(other)
}
