//! Repeats what worked in an earlier run, with this run's values, where the present screen bears it out.

use std::sync::Arc;

use async_trait::async_trait;

use super::Proposer;
use super::revised::Revised;
use crate::domain::{
    Author, Candidate, Element, Proposal, Purpose, Result, Secrets, Source, Step, Then, Verb,
};
use crate::memory::episodic::{Look, Move, Recalled, Recollection, Route, fill};
use crate::skill::{self, Situation, remembered};
use crate::trajectory::name_of;
use crate::verify::{self, Claim, is_trusted};

pub struct Recall<'a> {
    pub memory: &'a Recollection,
    pub secrets: &'a Secrets,
}

#[async_trait]
impl Proposer for Recall<'_> {
    async fn propose(&self, situation: &Situation<'_>) -> Result<Vec<Candidate>> {
        let mut candidates = match situation.intent().verb {
            Verb::Goal => self.for_a_goal(situation)?,
            _ => self.for_a_step(situation)?,
        };
        candidates.iter_mut().for_each(|candidate| candidate.source = Source::Recall);
        Ok(candidates)
    }
}

impl Recall<'_> {
    fn for_a_goal(&self, situation: &Situation) -> Result<Vec<Candidate>> {
        let (plan, goal) = (situation.plan, situation.intent());
        let Some((route, values)) =
            self.memory.route(&plan.parts[goal.part].words).filter(|_| plan.parts[goal.part].known)
        else {
            return Ok(Vec::new());
        };
        let earlier: Vec<_> =
            plan.intents[..situation.id].iter().filter(|earlier| earlier.part == goal.part).collect();
        if !earlier.is_empty() || route.steps.is_empty() {
            let wholly_replayed = (plan.foreseen || route.steps.is_empty())
                && earlier.iter().all(|earlier| earlier.author == Author::Memory);
            return Ok(wholly_replayed
                .then(|| outcome(situation, route, &values))
                .flatten()
                .into_iter()
                .collect());
        }
        let Some(intents) = route.intents(&values, self.secrets) else {
            return Ok(Vec::new());
        };
        let first =
            self.for_a_step(&Revised::new(situation, &intents).situation())?.into_iter().find(is_trusted);
        let proposal = Proposal {
            thought: "This task has been done before.".into(),
            intents,
            ..Proposal::of(Then::Finish)
        };
        Ok(first.map(|first| Candidate { proposal: Some(Arc::new(proposal)), ..first }).into_iter().collect())
    }

    /// Memory picks the target or the way to it. The skills still make the actions, so no old value can get in.
    fn for_a_step(&self, situation: &Situation) -> Result<Vec<Candidate>> {
        let recalled = self.memory.moves(&situation.plan.wording(situation.id), situation.screen);
        let replaying = situation.intent().author == Author::Memory;
        if recalled.moves.is_empty() && !replaying {
            return Ok(Vec::new());
        }
        let by_skill = skill::advance(situation)?;
        let chosen = by_skill.iter().find(|candidate| is_trusted(candidate));
        let as_before =
            |chosen: &Candidate| recalled.moves.iter().any(|step| agrees(step, chosen, situation));
        let untouched =
            !situation.own_steps().iter().filter_map(Step::purpose).any(Purpose::touches_the_target);
        let open = untouched && situation.frame.dialog.is_none();
        let searching = open && chosen.is_none_or(|chosen| chosen.purpose.searches());
        let aims_elsewhere =
            open && chosen.is_some_and(|chosen| chosen.purpose.touches_the_target() && !as_before(chosen));
        if (searching || aims_elsewhere && recalled.exact)
            && let Some(offered) = by_its_look(situation, &recalled)?
        {
            return Ok(offered);
        }
        if searching
            && let Some(shortcut) = shortcut(situation, &recalled.moves, chosen.filter(|it| as_before(it)))?
        {
            return Ok(vec![shortcut]);
        }
        Ok(if replaying || chosen.is_some_and(as_before) { by_skill } else { Vec::new() })
    }
}

/// The candidates for the first remembered target that shows and is trusted.
fn by_its_look(situation: &Situation, recalled: &Recalled) -> Result<Option<Vec<Candidate>>> {
    let first_touches = recalled.moves.iter().filter(|step| step.first_touch);
    for look in first_touches.filter_map(|step| step.look.as_ref()) {
        let Some(target) = look.pick(remembered::possible_targets(situation), &situation.frame.image) else {
            continue;
        };
        let offered = remembered::act_on(situation, target, Some(&look.name).filter(|_| recalled.exact))?;
        if offered.iter().any(is_trusted) {
            return Ok(Some(offered));
        }
    }
    Ok(None)
}

fn agrees(remembered: &Move, candidate: &Candidate, situation: &Situation) -> bool {
    let target = candidate.aim.as_ref().and_then(|aim| situation.screen.elements.get(aim.element?));
    let fits = |look: &Look| target.is_some_and(|target| look.fits(target, &situation.frame.image));
    remembered.purpose == name_of(candidate.purpose) && remembered.look.as_ref().is_none_or(fits)
}

/// Past the part of a search that led nowhere: straight to the tab or section that hid the target, or to the next page.
fn shortcut(
    situation: &Situation,
    moves: &[Move],
    useful_search: Option<&Candidate>,
) -> Result<Option<Candidate>> {
    let opened = |door: &Element| {
        situation.own_steps().iter().filter_map(|step| step.aimed_at()).any(|old| old.name() == door.name())
    };
    // The way to a list would lead out of a record that is open already.
    let has_arrived = situation.intent().target.record.as_deref().is_some_and(|it| situation.is_open(it));
    for purpose in [Purpose::Visit, Purpose::Unfold].into_iter().skip(usize::from(has_arrived)) {
        let looks = moves
            .iter()
            .filter(|step| step.purpose == name_of(purpose))
            .filter_map(|step| step.look.as_ref());
        let mut doors = looks
            .filter_map(|look| look.pick(situation.screen.elements.iter().collect(), &situation.frame.image));
        if let Some(door) = doors.find(|door| !opened(door) && !door.state.checked) {
            return remembered::go_through(situation, door, purpose);
        }
    }
    let pages =
        useful_search.is_none() && moves.iter().any(|step| step.purpose == name_of(Purpose::NextPage));
    let scrolled_through = situation.own_steps().last().is_some_and(|step| !step.took_effect());
    if pages && scrolled_through { remembered::turn_the_page(situation) } else { Ok(None) }
}

/// A replay needs the evidence that the first run had, in this run's values.
fn outcome(situation: &Situation, route: &Route, values: &[String]) -> Option<Candidate> {
    let mut claim = Claim {
        evidence: route.evidence.iter().map(|quote| fill(quote, values, str::to_owned)).collect(),
        answer: None,
    };
    // Beside a message, a quotation may have been of that run's data.
    claim.evidence.retain(|quote| situation.screen.where_it_shows(quote).is_some());
    if let Some(anchor) = &route.answer {
        let (answer, _) = anchor.read(situation.screen, values)?;
        claim = Claim { evidence: vec![answer.clone()], answer: Some(answer) };
    }
    let (fact, seen) = match verify::as_foreseen(&situation.case()) {
        Some(announced) => (None, announced),
        None if claim.answer.is_none() && 2 * claim.evidence.len() <= route.evidence.len() => return None,
        None => (verify::weigh(&claim, &situation.case()).ok()?, claim.to_string()),
    };
    let proposal = Proposal { evidence: claim.evidence, ..Proposal::of(Then::Finish) };
    Some(Candidate { fact, proposal: Some(Arc::new(proposal)), ..skill::inaction(situation, &seen) })
}
