//! What a collector is asked for, and which rollouts that makes.

use std::str::FromStr;
use std::time::Duration;

use super::Entry;
use crate::collect::store::Key;
use crate::domain::{Error, Result};

const MOST_ROLLOUTS: u64 = 1_000_000;

#[derive(Debug, Clone)]
pub struct Order {
    /// How often each task's values are drawn.
    pub rollouts: u32,
    /// How many rollouts each draw gets, of which the best is selected.
    pub best_of: u32,
    /// How many more a draw gets if its first rollout fails.
    pub extra: u32,
    pub seed: u64,
    pub shard: Shard,
    pub workers: usize,
    pub command_timeout: Duration,
    /// Whether a model that is set also writes reasoning for each step.
    pub reflects: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    /// From 1.
    pub index: u32,
    pub count: u32,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(written: &str) -> std::result::Result<Self, Self::Err> {
        let parts =
            written.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        let shard = parts.map(|(index, count)| Self { index, count });
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or("write it as 2/8, counting from 1")
    }
}

impl Shard {
    /// The numbers of a task's rollouts that are this shard's. All repeats of a number stay together.
    fn numbers(self, task: usize, rollouts: u32) -> impl Iterator<Item = u32> {
        let before = task as u64 * u64::from(rollouts);
        (1..=rollouts).filter(move |number| {
            (before + u64::from(number - 1)) % u64::from(self.count) + 1 == u64::from(self.index)
        })
    }
}

impl Order {
    pub fn check(&self, entries: &[Entry]) -> Result<()> {
        let repeats = u128::from(self.best_of) + u128::from(self.extra);
        if entries.len() as u128 * u128::from(self.rollouts) * repeats > MOST_ROLLOUTS.into() {
            let problem = format!("That may come to more than {MOST_ROLLOUTS} rollouts");
            return Err(Error::new(problem, "Split it into several collections"));
        }
        match entries.iter().find(|entry| self.best_of > 1 && !entry.task.resets()) {
            Some(entry) => Err(Error::new(
                format!(
                    "--best-of would do `{}` several times over, and nothing resets its application",
                    entry.id
                ),
                "Give it a `setup` or a `reset`, or `isolated: true` if each browser has a state of its own",
            )),
            None => Ok(()),
        }
    }

    /// The first rollout of each of this shard's draws.
    pub fn firsts<'a>(&self, task: usize, entry: &'a Entry) -> impl Iterator<Item = Key> + use<'a> {
        self.shard.numbers(task, self.rollouts).map(|number| Key {
            task: entry.id.clone(),
            number,
            repeat: 0,
        })
    }

    pub fn rivals(&self, first: &Key) -> impl Iterator<Item = Key> {
        (0..self.best_of).map(|repeat| Key { repeat, ..first.clone() })
    }

    pub fn extras(&self, first: &Key) -> impl Iterator<Item = Key> {
        (self.best_of..self.best_of + self.extra).map(|repeat| Key { repeat, ..first.clone() })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn shards_divide_the_rollouts_evenly(tasks in 1..9usize, rollouts in 1..30u32, count in 1..12u32) {
            let of = |index| (0..tasks).flat_map(move |task| Shard { index, count }.numbers(task, rollouts).map(move |number| (task, number)));
            let mut all: Vec<_> = (1..=count).flat_map(of).collect();
            all.sort_unstable();
            prop_assert_eq!(&all, &(0..tasks).flat_map(|task| (1..=rollouts).map(move |number| (task, number))).collect::<Vec<_>>());
            prop_assert!(of(1).count() - of(count).count() <= 1);
        }
    }
}
