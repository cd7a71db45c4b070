//! What a run keeps in mind of itself: its salient steps, with the older ones folded, so that it stays bounded.

use crate::domain::{Effect, Plan, Purpose, Rect, Secrets, Step};

/// The latest salient steps are told one by one.
const IN_FULL: usize = 24;
/// Each of so many folds before them gets a line, and all that is older gets one.
const FOLDS: usize = 6;
const LONGEST_TEXT: usize = 200;

#[derive(Debug, PartialEq)]
pub struct Entry {
    pub summary: String,
    /// The step whose screenshot shows what mattered, and where.
    pub crop: Option<(usize, Rect)>,
}

/// `part` is the part of the task that is under way.
pub fn entries(plan: &Plan, part: usize, steps: &[Step], secrets: &Secrets) -> Vec<Entry> {
    let fold_of = |step: &Step| step.action()?.proposal.as_ref()?.fold.clone();
    let folded = steps.iter().rposition(|step| fold_of(step).is_some());
    let mut entries: Vec<Entry> = folded
        .and_then(|at| {
            Some(line(format!("Steps 1–{at}, in your words: {}", cut(&fold_of(&steps[at])?, 1000))))
        })
        .into_iter()
        .collect();
    let salient: Vec<&Step> = steps[folded.unwrap_or(0)..].iter().filter(|step| is_salient(step)).collect();
    let part_of = |step: &Step| step.action().map(|taken| plan.intents[taken.intent].part);
    let current = salient
        .iter()
        .rev()
        .take_while(|step| part_of(step) == Some(part))
        .count()
        .clamp(3.min(salient.len()), IN_FULL);
    let (older, latest) = salient.split_at(salient.len() - current);
    // A sub-goal ends with its part of the task, or where the model planned anew.
    let same_goal = |one: &&Step, next: &&Step| {
        part_of(one) == part_of(next) && next.action().is_some_and(|it| it.proposal.is_none())
    };
    let goals: Vec<&[&Step]> = older.chunk_by(same_goal).collect();
    let (oldest, recent) = goals.split_at(goals.len().saturating_sub(FOLDS));
    entries.extend(fold(&oldest.concat(), "Earlier work"));
    entries.extend(recent.iter().filter_map(|goal| {
        let first = goal[0].action()?;
        fold(
            goal,
            first
                .proposal
                .as_ref()
                .map_or(&plan.parts[plan.intents[first.intent].part].words, |it| &it.thought),
        )
    }));
    entries.extend(latest.iter().filter_map(|step| in_full(step, secrets)));
    entries
}

/// Looking for a target is not, and neither is waiting.
fn is_salient(step: &Step) -> bool {
    step.effect.is_some()
        && step.action().is_some_and(|taken| {
            taken.proposal.is_some()
                || step.navigated
                || !taken.purpose.searches() && !matches!(taken.purpose, Purpose::Wait | Purpose::Adjust)
        })
}

fn line(summary: String) -> Entry {
    Entry { summary, crop: None }
}

fn fold(steps: &[&Step], about: &str) -> Option<Entry> {
    let (first, last) = (steps.first()?.number, steps.last()?.number);
    let sent = steps.iter().filter(|step| step.may_have_stored()).count();
    Some(line(format!(
        "Steps {first}–{last}: {} ({sent} sent data)",
        cut(about, LONGEST_TEXT).replace('\n', " ")
    )))
}

fn in_full(step: &Step, secrets: &Secrets) -> Option<Entry> {
    let taken = step.action()?;
    let thought =
        taken.proposal.as_ref().map(|proposal| format!("You thought: {}\n", cut(&proposal.thought, 500)));
    let effect = match step.effect.as_ref()? {
        _ if taken.purpose.searches() && !step.navigated => "looked for the target".to_owned(),
        _ if taken.actions.is_empty() => "no action was needed".to_owned(),
        Effect::Seen(seen) => seen.clone(),
        Effect::Missing(seen) if step.sent => format!("DOUBTFUL: data may have been sent, but {seen}"),
        Effect::Missing(seen) => format!("FAILED: {seen}"),
        Effect::Rejected(words) => format!("REFUSED by the application: {:?}", secrets.scrub(words)),
    };
    // Words say all of a step that worked on a named control.
    let needs_a_picture = !step.took_effect()
        || step.aimed_at().is_none_or(|target| target.text.is_empty() && target.label.is_none());
    let [summary, effect] =
        [&taken.summary, &effect].map(|text| cut(&secrets.scrub(text), LONGEST_TEXT).replace('\n', "\\n"));
    Some(Entry {
        summary: format!("{}{}. {summary} → {effect}", thought.unwrap_or_default(), step.number),
        crop: taken.aim.as_ref().filter(|_| needs_a_picture).map(|aim| (step.number, aim.bounds)),
    })
}

pub fn cut(text: &str, longest: usize) -> String {
    text.char_indices().nth(longest).map_or(text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
