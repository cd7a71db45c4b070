//! A demonstration as a trajectory, in the same form as a run's.

use super::compose::Deed;
use crate::agent::{Eye, differ};
use crate::domain::{Action, Candidate, Effect, Expect, Part, Plan, Purpose, Result, Source, Step};
use crate::task;
use crate::trajectory::Recorder;
use crate::verify::{self, Aftermath};

/// One part for each step, as a task file's plan has.
pub fn plan_of(deeds: &[Deed]) -> Plan {
    let mut plan = Plan::default();
    for mut intent in deeds.iter().filter_map(|deed| deed.intent.clone()) {
        intent.said = task::line(&intent);
        let part = Part { words: intent.said.clone(), ..Part::default() };
        plan.intents.push(intent);
        plan.close_part(plan.intents.len() - 1, part);
    }
    plan
}

/// Gives the number of steps, and what the user should know of them.
pub fn write(recorder: &Recorder, eye: &Eye, plan: &Plan, deeds: &[Deed]) -> Result<(usize, Vec<String>)> {
    let (mut intent, mut number, mut doubts) = (0, 0, Vec::new());
    for deed in deeds {
        let place = match deed.intent {
            Some(_) => format!("Step {}", intent + 1),
            None => format!("After step {intent}"),
        };
        doubts.extend(deed.doubt.iter().map(|doubt| format!("{place}: {doubt}")));
        let Some(taken) = candidate(deed, plan, intent) else { continue };
        number += 1;
        let Deed { before, after, activity, .. } = deed;
        let moved_on = before.frame.location != after.frame.location;
        let seen = Aftermath {
            logs_in: false,
            before: &before.screen,
            after: &after.screen,
            activity,
            dialog: after.frame.dialog.as_ref(),
            tooltip: None,
            selection: None,
            moved_on,
            restyled: &|area| differ(&before.frame.image, &after.frame.image, area),
        };
        let effect = verify::effect(&taken, &seen, recorder.secrets());
        if let Effect::Rejected(words) = &effect {
            doubts.push(format!("{place}: The application refused it: {words}"));
        }
        let mut step = Step::new(number, before.screen.clone());
        (step.candidates, step.taken) = (vec![taken], Some(0));
        (step.sent, step.navigated) =
            (activity.sent, activity.navigated || activity.switched_tab || moved_on);
        let (frame, masks) = (&before.frame, eye.masks(before));
        recorder.step(&step, &frame.image, &masks, frame.location.as_deref(), &frame.windows, &[])?;
        recorder.effect(&step, &effect, after.frame.location.as_deref())?;
        intent += usize::from(deed.intent.is_some());
    }
    Ok((number, doubts.iter().map(|doubt| recorder.scrub(doubt)).collect()))
}

/// What is no step of the task counts towards the next one, and is dropped after the last.
fn candidate(deed: &Deed, plan: &Plan, intent: usize) -> Option<Candidate> {
    let said = &plan.intents.get(intent)?.said;
    let (purpose, summary, expect) = match &deed.actions[..] {
        _ if deed.intent.is_some() => (Purpose::Act, said.as_str(), deed.expect.clone()),
        [Action::Scroll { down, .. }] => {
            (Purpose::Scroll { pane: 0, down: *down >= 0.0 }, "scroll", Expect::Movement)
        }
        [Action::AnswerDialog { .. }] => (Purpose::Dismiss, "close the message", Expect::Nothing),
        _ => return None,
    };
    Some(Candidate {
        intent,
        source: Source::Person,
        purpose,
        summary: summary.to_owned(),
        aim: deed.aim.clone(),
        actions: deed.actions.clone(),
        risk: deed.risk,
        expect,
        completes: purpose == Purpose::Act,
        rules_out: false,
        fact: None,
        trust: deed.trust,
        proposal: None,
    })
}
