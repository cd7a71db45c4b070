//! From the stored types back to the domain's, as far as learning and resuming need them.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value as Json;

use super::format::{self as stored, Trajectory};
use super::names::{AUTHORS, RISKS, SOURCES, named, purpose_named};
use crate::domain::{
    Action, Aim, Branch, Candidate, Effect, Element, Error, Expect, Fact, Intent, Kind, Ledger, Part, Plan,
    Proposal, Rect, Result, Screen, State, Step, Text, Then, Word,
};
use crate::task;

/// A run as it stood after its last step.
pub struct Past {
    pub plan: Plan,
    pub ledger: Ledger,
    pub steps: Vec<Step>,
}

impl Trajectory {
    pub(crate) fn past(&self) -> Result<Past> {
        let damaged =
            || Error::new("The trajectory's plan and steps do not fit together", "Start the task afresh");
        let start = self.start.as_ref().ok_or_else(damaged)?;
        let secrets: Vec<&str> = start.settings.secrets.keys().map(String::as_str).collect();
        let parts = start.plan.parts.iter().cloned().map(
            |stored::Part { words, orders, reads, is_in_words, is_a_goal, known, field }| Part {
                words,
                orders,
                reads,
                is_in_words,
                is_a_goal,
                known,
                field,
                set_aside: Vec::new(),
            },
        );
        let (constraints, background) = (start.plan.constraints.clone(), start.plan.background.clone());
        let mut plan = Plan {
            parts: parts.collect(),
            constraints,
            background,
            unclear: start.plan.unclear.clone(),
            ..Plan::default()
        };
        for stored::Intent { said, step, part, author } in self.intents() {
            let author = named(&AUTHORS, &author).filter(|_| part < plan.parts.len()).ok_or_else(damaged)?;
            plan.intents.push(Intent { said, part, author, ..task::intent_of(&step, &secrets)? });
        }
        let (mut ledger, mut steps) = (Ledger::default(), Vec::new());
        for stored in &self.steps {
            let step = step_of(stored).filter(|step| step.number == steps.len() + 1).ok_or_else(damaged)?;
            if let Some(taken) = step.action() {
                let intent = plan.intents.get_mut(taken.intent).ok_or_else(damaged)?;
                intent.progress = intent.progress.after(&step);
                plan.branch(taken);
                taken.proposal.iter().for_each(|proposal| ledger.heed(proposal));
                taken.fact.iter().cloned().for_each(|fact| ledger.note(fact));
            }
            steps.push(step);
        }
        let reached = steps.iter().filter_map(Step::action).map(|taken| taken.intent).max().unwrap_or(0);
        plan.leave_behind(
            reached.max(
                self.revisions.last().filter(|last| last.step > steps.len()).map_or(0, |last| last.kept),
            ),
        );
        let proposed =
            self.steps.iter().rev().find_map(|step| Some((step.number, step.chosen()?.proposal.as_ref()?)));
        plan.foreseen = proposed.is_some_and(|(number, proposal)| {
            proposal.then == "done" && self.revisions.last().is_some_and(|last| last.step <= number)
        });
        Ok(Past { plan, ledger, steps })
    }
}

fn step_of(stored: &stored::Step) -> Option<Step> {
    let bounds = Rect::new(0.0, 0.0, stored.size[0] as f32, stored.size[1] as f32);
    let screen = Screen { bounds, elements: stored.elements.iter().map(element).collect(), front: None };
    let mut step = Step { location: stored.location.clone(), ..Step::new(stored.number, Arc::new(screen)) };
    let Some(taken) = stored.carried_out() else { return Some(step) };
    let taken = candidate(taken)?;
    step.effect = Some(match stored.effect.clone() {
        Some(stored::Effect::Seen(words)) => Effect::Seen(words),
        Some(stored::Effect::Missing(words)) => Effect::Missing(words),
        Some(stored::Effect::Rejected(words)) => Effect::Rejected(words),
        None => Effect::Missing("the run was stopped before its effect was seen".into()),
    });
    step.sent = stored.aftermath.sent || stored.effect.is_none() && !taken.actions.is_empty();
    (step.navigated, step.downloaded) = (stored.aftermath.navigated, stored.aftermath.downloaded);
    (step.candidates, step.taken) = (vec![taken], Some(0));
    Some(step)
}

fn element(stored: &stored::Element) -> Element {
    let (bounds, is) = (Rect::of(stored.bounds), |state: &str| stored.state.iter().any(|held| held == state));
    Element {
        id: stored.id,
        kind: Kind::ALL.into_iter().find(|kind| kind.name() == stored.kind).unwrap_or_default(),
        bounds,
        state: State {
            checked: is("checked"),
            disabled: is("disabled"),
            hint: is("hint"),
            heading: is("heading"),
            exact: false,
            unwitnessed: false,
        },
        text: stored.text.clone(),
        words: stored.text.split_whitespace().map(|word| Word { text: word.into(), bounds }).collect(),
        icon: stored.icon.clone(),
        colour: None,
        label: stored.label.clone(),
        column: stored.column.clone(),
        row: stored.row,
        group: stored.group.clone(),
        confidence: stored.confidence,
    }
}

fn fact(stored: &stored::Fact) -> Fact {
    Fact {
        key: stored.key.clone(),
        value: stored.value.clone(),
        step: stored.step,
        bounds: Rect::of(stored.bounds),
    }
}

/// Its actions are never taken again, so they only need to be told apart.
fn candidate(stored: &stored::Candidate) -> Option<Candidate> {
    let action = |action: &Json| match (action["do"].as_str(), action["text"].as_str()) {
        (Some("answer_dialog"), _) => Action::AnswerDialog { accept: action["accept"] == true, text: None },
        (_, Some(name)) if action["secret"] == true => Action::Type { text: Text::secret(name) },
        _ => Action::Wait { time: Duration::ZERO },
    };
    let proposal = stored.proposal.as_ref().map(|proposal| Proposal {
        thought: proposal.thought.clone(),
        notes: proposal.notes.iter().map(fact).collect(),
        dropped: proposal.dropped.clone(),
        fold: proposal.fold.clone(),
        evidence: proposal.evidence.clone(),
        ..Proposal::of(Then::Look)
    });
    Some(Candidate {
        intent: stored.intent,
        source: named(&SOURCES, &stored.source)?,
        purpose: purpose_named(&stored.purpose)?,
        summary: stored.summary.clone(),
        aim: stored.aim.as_ref().map(|aim| Aim {
            element: aim.element,
            bounds: Rect::of(aim.bounds),
            description: aim.description.clone(),
            score: aim.score,
        }),
        actions: stored.actions.iter().map(action).collect(),
        risk: named(&RISKS, &stored.risk)?,
        expect: if stored.expect["change"] == true { Expect::Change } else { Expect::Nothing },
        completes: stored.completes,
        rules_out: stored.summary == Branch::PASSED,
        fact: stored.fact.as_ref().map(fact),
        trust: stored.trust,
        proposal: proposal.map(Arc::new),
    })
}
