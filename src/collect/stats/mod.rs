//! What a collection's labels add up to.

mod estimate;
mod junit;
mod overview;

use std::collections::BTreeMap;

use serde::Serialize;

pub use estimate::Estimate;
use estimate::Score;
pub use junit::write_junit;
pub use overview::write_overview;

use super::store::{Index, Key, Record, Verdict};
use crate::domain::{Error, Result, Status};

const SIGNIFICANCE: f64 = 0.05;
const USUAL_KS: [u32; 5] = [1, 2, 4, 8, 16];

#[derive(Debug, Default, Serialize)]
pub struct Counts {
    pub rollouts: u32,
    pub passed: u32,
    pub failed: u32,
    pub errors: u32,
    pub unknown: u32,
    /// The agent claimed `done`, and the outcome is a failure.
    pub false_done: u32,
    pub judged_by_a_model: u32,
}

#[derive(Debug, Serialize)]
pub struct Statistics {
    #[serde(flatten)]
    pub counts: Counts,
    pub tasks: BTreeMap<String, Counts>,
    pub rates: Vec<Rates>,
    pub best_of: Option<BestOf>,
}

/// Of each draw's first rollout. The repeats depend on it, and would bias them.
#[derive(Debug, Serialize)]
pub struct Rates {
    pub k: u32,
    /// The tasks that have `k` such rollouts.
    pub tasks: usize,
    pub pass_at_k: Estimate,
    pub pass_hat_k: Estimate,
}

/// Of the draws that have a selection: how often the first rollout passed, the selected one, and any.
#[derive(Debug, Serialize)]
pub struct BestOf {
    pub draws: usize,
    pub first: usize,
    pub selected: usize,
    pub any: usize,
}

#[derive(Debug, Serialize)]
pub struct Comparison {
    /// Those that both collections have outcomes for.
    pub tasks: usize,
    /// Those that only one has.
    pub left_out: Vec<String>,
    /// Those whose file or variables differ between the two.
    pub changed: Vec<String>,
    pub first: Estimate,
    pub second: Estimate,
    /// The second's pass@1 less the first's.
    pub difference: f64,
    pub p_value: f64,
    pub may_be_noise: bool,
    /// For each side, to tell a difference of this size from noise.
    pub rollouts_needed: Option<u64>,
}

impl Counts {
    fn add(&mut self, record: &Record) {
        self.rollouts += 1;
        *match record.outcome {
            Verdict::Pass => &mut self.passed,
            Verdict::Fail => &mut self.failed,
            Verdict::Error => &mut self.errors,
            Verdict::Unknown => &mut self.unknown,
        } += 1;
        let claims_done = record.claim.as_ref().is_some_and(|claim| claim.status == Status::Done);
        self.false_done += u32::from(claims_done && record.outcome == Verdict::Fail);
        self.judged_by_a_model += u32::from(record.judge.is_some() && record.outcome != Verdict::Error);
    }
}

/// With no `ks`, the usual ones that every task has enough rollouts for.
pub fn statistics(index: &Index, ks: &[u32]) -> Result<Statistics> {
    let (mut counts, mut tasks) = (Counts::default(), BTreeMap::<String, Counts>::new());
    for record in index.records.values() {
        counts.add(record);
        tasks.entry(record.key.task.clone()).or_default().add(record);
    }
    let scores: Vec<Score> = scores(index).into_values().collect();
    let fewest = scores.iter().map(|score| score.of).min().unwrap_or(0);
    let usual: Vec<u32> = USUAL_KS.into_iter().filter(|k| *k <= fewest).collect();
    let rates = if ks.is_empty() { &usual } else { ks }.iter().map(|&k| {
        let both = estimate::mean(&scores, k, Score::any_of).zip(estimate::mean(&scores, k, Score::all_of));
        let too_few = || Error::new(format!("No task has {k} rollouts with an outcome"), "Give a lower --k");
        let (pass_at_k, pass_hat_k) = both.ok_or_else(too_few)?;
        Ok(Rates { k, tasks: scores.iter().filter(|score| score.of >= k).count(), pass_at_k, pass_hat_k })
    });
    Ok(Statistics { counts, tasks, rates: rates.collect::<Result<_>>()?, best_of: best_of(index) })
}

pub fn compare(first: &Index, second: &Index) -> Result<Comparison> {
    let (ours, theirs) = (scores(first), scores(second));
    let (shared, left_out): (Vec<&str>, Vec<&str>) = ours
        .keys()
        .chain(theirs.keys().filter(|task| !ours.contains_key(*task)))
        .partition(|task| ours.contains_key(*task) && theirs.contains_key(*task));
    let pairs: Vec<(Score, Score)> = shared.iter().map(|task| (ours[task], theirs[task])).collect();
    let (one, other): (Vec<Score>, Vec<Score>) = pairs.iter().copied().unzip();
    let Some((one, other)) =
        estimate::mean(&one, 1, Score::any_of).zip(estimate::mean(&other, 1, Score::any_of))
    else {
        return Err(Error::new(
            "The collections have outcomes for no task in common",
            "Collect the same task files in both",
        ));
    };
    let print = |index: &Index, task: &str| {
        let from = Key { task: task.to_owned(), number: 0, repeat: 0 };
        index.records.range(from..).next().and_then(|(_, record)| record.conditions.get("task").cloned())
    };
    let p_value = estimate::chance_of_such_a_difference(&pairs);
    Ok(Comparison {
        tasks: pairs.len(),
        left_out: left_out.into_iter().map(str::to_owned).collect(),
        changed: shared
            .into_iter()
            .filter(|task| print(first, task) != print(second, task))
            .map(str::to_owned)
            .collect(),
        first: one,
        second: other,
        difference: other.value - one.value,
        p_value,
        may_be_noise: p_value >= SIGNIFICANCE,
        rollouts_needed: estimate::rollouts_needed(one.value, other.value),
    })
}

fn scores(index: &Index) -> BTreeMap<&str, Score> {
    let mut scores: BTreeMap<&str, Score> = BTreeMap::new();
    let counts =
        |record: &&Record| record.key.repeat == 0 && matches!(record.outcome, Verdict::Pass | Verdict::Fail);
    for record in index.records.values().filter(counts) {
        let score = scores.entry(&record.key.task).or_default();
        *score =
            Score { passed: score.passed + u32::from(record.outcome == Verdict::Pass), of: score.of + 1 };
    }
    scores
}

fn best_of(index: &Index) -> Option<BestOf> {
    let passed = |key: &Key| index.records.get(key).is_some_and(|record| record.outcome == Verdict::Pass);
    let all = || index.selections.iter();
    Some(BestOf {
        draws: Some(all().count()).filter(|draws| *draws > 0)?,
        first: all().filter(|(first, _)| passed(first)).count(),
        selected: all().filter(|(_, selection)| passed(&selection.best)).count(),
        any: all()
            .filter(|(first, it)| it.among.iter().any(|&repeat| passed(&Key { repeat, ..(*first).clone() })))
            .count(),
    })
}
