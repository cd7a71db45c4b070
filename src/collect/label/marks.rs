//! The steps that plain rules can tell were wrong or redundant. A wrong step that had its effect escapes them.

use crate::collect::store::{Flaw, Mark, Move};
use crate::trajectory::Effect;

/// The purposes of steps that only look for a target.
const LOOKING: [&str; 8] =
    ["scroll", "unfold", "next_page", "visit", "open_record", "search", "retreat", "wait"];

pub fn of(moves: &[Move]) -> Vec<Mark> {
    let mut flaws: Vec<Option<(Flaw, String)>> = moves.iter().map(by_its_effect).collect();
    for start in 0..moves.len() {
        let looking = moves[start..].iter().take_while(|it| only_looks(it));
        let is_back = |it: &Move| it.after.is_some_and(|after| after.is_like(&moves[start].before));
        let Some((length, _)) = looking.enumerate().filter(|(_, it)| is_back(it)).last() else { continue };
        let reason = format!("It led back to the screen of step {}", moves[start].step.number);
        for flaw in &mut flaws[start..=start + length] {
            flaw.get_or_insert((Flaw::Redundant, reason.clone()));
        }
    }
    let mark =
        |(it, flaw): (&Move, Option<_>)| flaw.map(|(is, reason)| Mark { step: it.step.number, is, reason });
    moves.iter().zip(flaws).filter_map(mark).collect()
}

fn by_its_effect(it: &Move) -> Option<(Flaw, String)> {
    match it.step.effect.as_ref()? {
        Effect::Seen(_) => None,
        Effect::Rejected(words) => Some((Flaw::Wrong, format!("The application refused it: {words}"))),
        Effect::Missing(seen) if only_looks(it) && !it.step.aftermath.navigated => {
            Some((Flaw::Redundant, format!("It found nothing: {seen}")))
        }
        // It may have stored what it should, and shown nothing.
        Effect::Missing(_)
            if it.taken.completes
                && it.taken.expect["change"] == true
                && (it.taken.risk == "commits" || it.step.aftermath.sent) =>
        {
            None
        }
        Effect::Missing(seen) => Some((Flaw::Wrong, format!("Its effect did not show: {seen}"))),
    }
}

fn only_looks(it: &Move) -> bool {
    it.taken.fact.is_none() && LOOKING.iter().any(|purpose| it.taken.purpose.starts_with(purpose))
}
