//! What a run has to do.

use super::words::fold;
use super::{Author, Branch, Candidate, Intent, IntentId, Progress, Step, Value, Verb};

/// Stands for the record in an intent's wording.
pub const OF_A_RECORD: &str = "of a record";

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Plan {
    pub intents: Vec<Intent>,
    /// Clauses that say what must not happen.
    pub constraints: Vec<String>,
    /// Clauses that explain and order nothing.
    pub background: Vec<String>,
    /// Clauses that order something that was not understood.
    pub unclear: Vec<String>,
    pub parts: Vec<Part>,
    /// The model expects its intents to meet the goal that follows them.
    pub foreseen: bool,
    /// More orders will follow on the same screen, so a form or a window may be left open.
    pub goes_on: bool,
}

/// One instruction of a task, or one step of a task file. A model takes over one part at a time.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Part {
    /// With secrets by name.
    pub words: String,
    /// The words without quotations and variables, which are data and ask for nothing.
    pub orders: String,
    /// It is no structured step, so it may leave the obvious unsaid.
    pub is_in_words: bool,
    /// It was understood to ask for an answer.
    pub reads: bool,
    /// Its words were not understood as a route.
    pub is_a_goal: bool,
    /// An episode has a route for these very words.
    pub known: bool,
    /// Its other route, for when the first does not fit: its own or a remembered one.
    pub set_aside: Vec<Intent>,
    /// The field of the answer that it fills.
    pub field: Option<String>,
}

impl Plan {
    /// The first intent that still needs an action.
    pub fn current(&self) -> Option<IntentId> {
        self.intents
            .iter()
            .position(|intent| matches!(intent.progress, Progress::Pending | Progress::Started))
    }

    /// The intent that the step was taken for.
    pub fn intent_behind(&self, step: &Step) -> Option<&Intent> {
        step.action().map(|taken| &self.intents[taken.intent])
    }

    /// Adds a part, to which the intents from `first` on belong.
    pub fn close_part(&mut self, first: IntentId, part: Part) {
        self.intents[first..].iter_mut().for_each(|intent| intent.part = self.parts.len());
        let is_a_goal = self.intents[first..].iter().any(|intent| intent.verb == Verb::Goal);
        self.parts.push(Part { is_a_goal, ..part });
    }

    /// Puts the intents, and then the part's goal, in place of what is left of its part from `id` on. Gives the first
    /// of them. An intent that has been begun keeps its index, since steps refer to it.
    pub fn revise(&mut self, id: IntentId, intents: &[Intent]) -> IntentId {
        let part = self.intents[id].part;
        let first = if self.intents[id].progress == Progress::Pending { id } else { id + 1 };
        let end = first + self.intents[first..].iter().take_while(|later| later.part == part).count();
        for earlier in self.intents[..first].iter_mut().filter(|earlier| earlier.part == part) {
            // A commit of the task's own that showed nothing stays in doubt.
            if earlier.progress == Progress::Started
                || earlier.progress == Progress::Unconfirmed && earlier.author != Author::Task
            {
                earlier.progress = Progress::Dropped;
            }
        }
        let new = intents.iter().cloned().chain([Intent::goal(&self.parts[part].words)]);
        self.intents.splice(first..end, new.map(|intent| Intent { part, ..intent }).collect::<Vec<_>>());
        first
    }

    /// Gives the index of the first of them. If `next` was begun, it keeps its index and is begun afresh after them.
    pub fn insert_before(&mut self, next: IntentId, intents: Vec<Intent>) -> IntentId {
        let (part, begun) = (self.intents[next].part, self.intents[next].clone());
        let mut inserted: Vec<Intent> = intents.into_iter().map(|intent| Intent { part, ..intent }).collect();
        let at = if begun.progress == Progress::Pending { next } else { next + 1 };
        if at > next {
            self.intents[next].progress = Progress::Dropped;
            inserted.push(Intent { progress: Progress::Pending, ..begun });
        }
        self.intents.splice(at..at, inserted);
        at
    }

    /// Skips the intents that the step has ruled out: those of a condition that failed, or those of its `else`.
    pub fn branch(&mut self, taken: &Candidate) {
        let is_ruled_out = taken.rules_out || self.intents[taken.intent].verb == Verb::Branch(Branch::Else);
        let mut depth = usize::from(is_ruled_out);
        for intent in &mut self.intents[taken.intent + 1..] {
            depth = match intent.verb {
                _ if depth == 0 => break,
                Verb::Branch(Branch::If | Branch::Unless) => depth + 1,
                Verb::Branch(Branch::End) => depth - 1,
                Verb::Branch(Branch::Else) if depth == 1 => 0,
                _ => depth,
            };
            intent.progress = Progress::Skipped;
        }
    }

    /// The first `else` or `end` that follows no condition, or the condition that has no `end`.
    pub fn unmatched_branch(&self) -> Option<&Intent> {
        let mut open = Vec::new();
        for intent in &self.intents {
            match intent.verb {
                Verb::Branch(Branch::If | Branch::Unless) => open.push(intent),
                Verb::Branch(_) if open.is_empty() => return Some(intent),
                Verb::Branch(Branch::End) => _ = open.pop(),
                _ => {}
            }
        }
        open.pop()
    }

    /// Settles the intents that a run had passed by the time it came to `reached`.
    pub fn leave_behind(&mut self, reached: IntentId) {
        for intent in self.intents.iter_mut().take(reached) {
            intent.progress = match intent.progress {
                Progress::Pending => Progress::Skipped,
                Progress::Unconfirmed if intent.author == Author::Task => Progress::Unconfirmed,
                Progress::Started | Progress::Unconfirmed => Progress::Dropped,
                settled => settled,
            };
        }
    }

    /// An intent without its value and its record: what stays the same from one run of a task to the next.
    pub fn wording(&self, id: IntentId) -> String {
        let intent = &self.intents[id];
        let own = wording_of(intent);
        // Values with no field named are told apart by their order.
        let is_unnamed = intent.target.name.is_none() && intent.verb == Verb::Set;
        let before =
            self.intents[..id].iter().filter(|earlier| is_unnamed && wording_of(earlier) == own).count();
        own + &" again".repeat(before)
    }

    /// Whether some intent holds the words: as its value, or in its target.
    pub fn uses(&self, words: &str) -> bool {
        let words = fold(words);
        self.intents.iter().flat_map(Intent::terms).any(|term| fold(&term).contains(&words))
    }

    pub fn has_a_goal(&self) -> bool {
        self.intents.iter().any(|intent| intent.verb == Verb::Goal)
    }
}

fn wording_of(intent: &Intent) -> String {
    let target = &intent.target;
    let verb =
        format!("{:?}", intent.verb).split(|mark: char| !mark.is_alphabetic()).next().map(str::to_owned);
    let parts = [
        verb,
        target.name.clone(),
        target.noun.clone(),
        target.place.as_ref().map(|place| format!("in {place}")),
        target.record.as_ref().map(|_| OF_A_RECORD.into()),
        target.ordinal.map(|nth| format!("number {nth}")),
        target.side.map(|side| format!("at the {side:?}")),
        matches!(intent.value, Some(Value::Fitting { .. })).then(|| "by a part".into()),
    ];
    fold(&parts.into_iter().flatten().collect::<Vec<_>>().join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::{Expect, Purpose, Risk, Source, Target};

    #[test]
    fn what_a_step_found_decides_a_branch_and_its_summary_does_not() {
        for (rules_out, summary, progress) in
            [(true, "no", Progress::Skipped), (false, Branch::PASSED, Progress::Pending)]
        {
            let verbs = [Verb::Branch(Branch::If), Verb::Click, Verb::Branch(Branch::End)];
            let intents = verbs.map(|verb| Intent::new(verb, Target::default())).into();
            let mut plan = Plan { intents, ..Plan::default() };
            plan.branch(&Candidate {
                intent: 0,
                source: Source::Follow,
                purpose: Purpose::Act,
                summary: summary.into(),
                aim: None,
                actions: Vec::new(),
                risk: Risk::None,
                expect: Expect::Nothing,
                completes: true,
                rules_out,
                fact: None,
                trust: 1.0,
                proposal: None,
            });
            assert_eq!(plan.intents[1].progress, progress);
        }
    }
}
