//! Pass rates over tasks, their intervals, and whether two of them differ by more than chance.

use serde::Serialize;

/// The normal quantile of a 95% interval.
const Z: f64 = 1.959_964;
/// Chances below this are dropped from a distribution's tails.
const NEGLIGIBLE: f64 = 1e-18;

/// One task's rollouts that passed, of those that passed or failed.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Score {
    pub passed: u32,
    pub of: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Estimate {
    pub value: f64,
    /// With `high`, a 95% interval.
    pub low: f64,
    pub high: f64,
}

impl Score {
    /// pass@k.
    pub fn any_of(self, k: u32) -> f64 {
        1.0 - Self { passed: self.of - self.passed, ..self }.all_of(k)
    }

    /// pass^k.
    pub fn all_of(self, k: u32) -> f64 {
        (0..k)
            .map(|drawn| f64::from(self.passed.saturating_sub(drawn)) / f64::from(self.of - drawn))
            .product()
    }
}

/// The mean over the tasks that have `k` rollouts or more.
///
/// A task's estimate varies no more than the mean of its `of / k` separate groups of `k` would, so Wilson's interval for
/// that many trials errs on the wide side. Unlike a bootstrap's, it does not shrink to nothing when all pass.
pub fn mean(scores: &[Score], k: u32, of_a_task: fn(Score, u32) -> f64) -> Option<Estimate> {
    let scores: Vec<Score> = scores.iter().copied().filter(|score| score.of >= k).collect();
    let tasks = Some(scores.len() as f64).filter(|tasks| *tasks > 0.0)?;
    let value = scores.iter().map(|score| of_a_task(*score, k)).sum::<f64>() / tasks;
    let trials = tasks * tasks / scores.iter().map(|score| 1.0 / f64::from(score.of / k)).sum::<f64>();
    let (centre, scale) = (value + Z * Z / (2.0 * trials), 1.0 + Z * Z / trials);
    let half = Z * (value * (1.0 - value) / trials + (Z / (2.0 * trials)).powi(2)).sqrt();
    Some(Estimate {
        value,
        low: ((centre - half) / scale).clamp(0.0, value),
        high: ((centre + half) / scale).clamp(value, 1.0),
    })
}

/// The two-sided p-value of Fisher's exact test, taken task by task, so that a hard task favours neither side.
pub fn chance_of_such_a_difference(pairs: &[(Score, Score)]) -> f64 {
    // The distribution of the first side's passes, from `least` upwards.
    let (mut least, mut chances) = (0, vec![1.0]);
    for (from, of_the_task) in pairs.iter().map(|(one, other)| hypergeometric(*one, *other)) {
        let mut sum = vec![0.0; chances.len() + of_the_task.len() - 1];
        for (at, chance) in chances.iter().enumerate() {
            sum[at..].iter_mut().zip(&of_the_task).for_each(|(total, other)| *total += chance * other);
        }
        (least, chances) = trimmed(least + from, sum);
    }
    let seen: u32 = pairs.iter().map(|(one, _)| one.passed).sum();
    let tail = |holds: fn(&u32, &u32) -> bool| -> f64 {
        (least..).zip(&chances).filter(|(passes, _)| holds(passes, &seen)).map(|(_, chance)| chance).sum()
    };
    (2.0 * tail(u32::le).min(tail(u32::ge))).clamp(NEGLIGIBLE, 1.0)
}

/// How many of both sides' passes would fall to the first by chance: the least number, and the chances from there on.
fn hypergeometric(one: Score, other: Score) -> (u32, Vec<f64>) {
    let passes = one.passed + other.passed;
    let (least, most) = (passes.saturating_sub(other.of), passes.min(one.of));
    let mut logs = vec![0.0];
    for x in least..most {
        let ratio = f64::from(passes - x) * f64::from(one.of - x)
            / f64::from(x + 1)
            / f64::from(other.of + x + 1 - passes);
        logs.push(logs[logs.len() - 1] + ratio.ln());
    }
    let peak = logs.iter().copied().fold(0.0, f64::max);
    let total: f64 = logs.iter().map(|log| (log - peak).exp()).sum();
    trimmed(least, logs.iter().map(|log| (log - peak).exp() / total).collect())
}

fn trimmed(least: u32, chances: Vec<f64>) -> (u32, Vec<f64>) {
    let skipped = chances.iter().take_while(|chance| **chance < NEGLIGIBLE).count();
    (
        least + skipped as u32,
        chances.into_iter().skip(skipped).take_while(|chance| *chance >= NEGLIGIBLE).collect(),
    )
}

/// The rollouts that each side needs for a difference like this one to show four times in five.
pub fn rollouts_needed(one: f64, other: f64) -> Option<u64> {
    const Z_FOR_POWER: f64 = 0.841_621;
    let variance = (one + other) * (1.0 - (one + other) / 2.0);
    ((one - other).abs() > 1e-9)
        .then(|| (variance * ((Z + Z_FOR_POWER) / (one - other)).powi(2)).ceil() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn score(passed: u32, of: u32) -> Score {
        Score { passed, of }
    }

    #[track_caller]
    fn near(found: f64, wanted: f64) {
        assert!((found - wanted).abs() < 1e-5, "{found} is not {wanted}");
    }

    #[test]
    fn the_estimators_give_the_published_values() {
        for (of, passed, k, any, all) in
            [(5, 3, 2, 0.9, 0.3), (10, 7, 3, 0.991_667, 0.291_667), (4, 1, 2, 0.5, 0.0), (4, 4, 4, 1.0, 1.0)]
        {
            near(score(passed, of).any_of(k), any);
            near(score(passed, of).all_of(k), all);
        }
        // Task by task: the pooled rate squared would be a quarter.
        near(mean(&[score(4, 4), score(0, 4)], 2, Score::all_of).unwrap().value, 0.5);
        let wilson = mean(&[score(10, 10)], 1, Score::any_of).unwrap();
        near(wilson.low, 0.722_467);
        assert_eq!(mean(&[score(1, 1)], 2, Score::any_of), None);
    }

    #[test]
    fn one_task_gives_fisher_s_value_and_a_hard_task_favours_nobody() {
        near(chance_of_such_a_difference(&[(score(3, 4), score(1, 4))]), 0.485_714);
        near(chance_of_such_a_difference(&[(score(5, 5), score(0, 5))]), 2.0 / 252.0);
        let uneven = [(score(90, 100), score(9, 10)), (score(1, 10), score(10, 100))];
        near(chance_of_such_a_difference(&uneven), 1.0);
        assert!(chance_of_such_a_difference(&[(score(90_000, 100_000), score(10, 100_000))]) < 1e-9);
    }

    #[test]
    fn in_simulation_intervals_cover_and_noise_is_called_noise() {
        let (rates, mut dice) = ([0.95, 0.6, 0.3, 0.85], fastrand::Rng::with_seed(1));
        let mut draw = || rates.map(|rate| score((0..9).filter(|_| dice.f64() < rate).count() as u32, 9));
        let truth = rates.iter().map(|rate: &f64| rate.powi(3)).sum::<f64>() / 4.0;
        let (mut missed, mut alarms) = (0, 0);
        for _ in 0..1000 {
            let (one, other) = (draw(), draw());
            let Estimate { low, high, .. } = mean(&one, 3, Score::all_of).unwrap();
            missed += u32::from(!(low..=high).contains(&truth));
            alarms += u32::from(
                chance_of_such_a_difference(&one.into_iter().zip(other).collect::<Vec<_>>()) < 0.05,
            );
        }
        assert!(missed <= 50 && (1..=50).contains(&alarms), "{missed} {alarms}");
    }
}
