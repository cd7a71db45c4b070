//! Makes the rollouts that a collection still lacks. `docs/collection.md` describes it.

mod examiner;
mod order;
mod queue;
mod tasks;
mod worker;
mod workshop;

use std::collections::BTreeMap;
use std::sync::Arc;

use futures::{StreamExt, TryStreamExt};
use serde::Serialize;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

pub use order::{Order, Shard};
use queue::Queue;
pub use tasks::Entry;
use worker::Worker;
use workshop::Workshop;

use super::label::{self, Labeller};
use super::store::{Index, Key, Record, Store, Verdict};
use crate::agent::{Agent, Options};
use crate::domain::{Error, Result};

pub enum News<'a> {
    /// So many tasks are being tried out.
    Rehearsing(usize),
    /// Of this shard's rollouts.
    Begun {
        present: usize,
        to_do: usize,
    },
    Finished {
        record: &'a Record,
        to_do: usize,
    },
    Warning(String),
}

/// What one call did.
#[derive(Debug, Default, Serialize)]
pub struct Tally {
    /// The rollouts that it stored, those with errors among them.
    pub collected: usize,
    /// Of this shard's rollouts, those that are absent or ended in an error.
    pub missing: usize,
    pub interrupted: bool,
}

type Verdicts = BTreeMap<Key, Verdict>;

pub async fn collect(
    entries: Vec<Entry>,
    store: Store,
    order: Order,
    options: Options,
    mut tell: impl FnMut(News),
    interrupted: impl Future<Output = ()>,
) -> Result<Tally> {
    order.check(&entries)?;
    super::refuse_a_shared_browser(&options)?;
    let labeller = Labeller::new(&options, order.reflects)?;
    let workshop = Workshop::open(&store, order.shard, &options.home).await?;
    // Nobody can answer the gate's questions for many rollouts at once.
    let agent = Agent::new(Options { ask: None, ..options }).await?;
    let stop = CancellationToken::new();
    let worker = Arc::new(Worker { agent, order, entries, store, workshop, labeller, stop });
    super::heeding(interrupted, &worker.stop, gather(&worker, &mut tell)).await
}

async fn gather(worker: &Arc<Worker>, tell: &mut impl FnMut(News)) -> Result<Tally> {
    let Worker { entries, order, .. } = &**worker;
    let mut verdicts = verdicts_of(worker.store.index().await?, worker)?;
    for fault in worker.workshop.clear(entries, order.command_timeout).await {
        tell(News::Warning(fault.to_string()));
    }
    let Backlog { mut queue, present, untried } = Backlog::of(entries, order, &verdicts);
    rehearse(worker, &untried, tell).await?;
    let (mut to_do, mut tally) = (queue.waiting(), Tally::default());
    tell(News::Begun { present, to_do });

    let roll_out = |worker: Arc<Worker>, task, key| async move { worker.roll_out(task, key).await };
    drive(worker, &mut queue, roll_out, |queue, task, record| {
        let Some(record) = record else { return false };
        (tally.collected, to_do) = (tally.collected + 1, to_do - 1);
        if record.outcome == Verdict::Error {
            tally.missing += 1;
        } else {
            verdicts.insert(record.key.clone(), record.outcome);
        }
        if record.outcome == Verdict::Fail && record.key.repeat == 0 {
            for key in order.extras(&record.key).filter(|key| !verdicts.contains_key(key)) {
                queue.add(task, key);
                to_do += 1;
            }
        }
        tell(News::Finished { record: &record, to_do });
        record.outcome == Verdict::Error
    })
    .await?;
    tally.missing += to_do;
    if order.best_of > 1 {
        worker.stop.run_until_cancelled(select_the_best(worker, &verdicts)).await.transpose()?;
    }
    tally.interrupted = worker.stop.is_cancelled();
    if to_do > 0 && !tally.interrupted {
        let errors = queue::ERRORS_IN_A_ROW;
        tell(News::Warning(format!("After {errors} errors in a row, a task's other rollouts were left out")));
    }
    Ok(tally)
}

struct Backlog {
    queue: Queue<Key>,
    /// How many of this shard's rollouts are stored already.
    present: usize,
    /// The tasks that have rollouts to make, and none stored.
    untried: Vec<usize>,
}

impl Backlog {
    fn of(entries: &[Entry], order: &Order, verdicts: &Verdicts) -> Self {
        let (mut queue, mut present, mut untried) = (Queue::new(entries), 0, Vec::new());
        for (task, entry) in entries.iter().enumerate() {
            let (before, waiting) = (present, queue.waiting());
            for first in order.firsts(task, entry) {
                let has_failed = verdicts.get(&first) == Some(&Verdict::Fail);
                for key in order.rivals(&first).chain(order.extras(&first).filter(|_| has_failed)) {
                    if verdicts.contains_key(&key) { present += 1 } else { queue.add(task, key) }
                }
            }
            untried.extend((present == before && queue.waiting() > waiting).then_some(task));
        }
        Self { queue, present, untried }
    }
}

/// Of the rollouts that count as done. One that was made otherwise than this call would make it is refused.
fn verdicts_of(index: Index, worker: &Worker) -> Result<Verdicts> {
    let of_task = |(task, entry): (usize, &Entry)| (entry.id.clone(), worker.conditions(task));
    let now: BTreeMap<_, _> = worker.entries.iter().enumerate().map(of_task).collect();
    let done = index.records.into_values().filter(|record| record.outcome != Verdict::Error);
    done.map(|Record { key, conditions, outcome, .. }| {
        let differs = |(name, then): &(String, String)| {
            now.get(&key.task).and_then(|now| now.get(name)).is_some_and(|now| now != then)
        };
        let difference = match conditions.into_iter().find(differs) {
            None => return Ok((key, outcome)),
            Some((name, _)) if name == "task" => "another version of the task, or other variables".to_owned(),
            Some((name, then)) => format!("{then} for --{name}"),
        };
        Err(Error::new(
            format!("{} has rollouts of `{}` that were made with {difference}", worker.store.name, key.task),
            format!("Change that back, give another --out, or remove its rollouts/{}", key.task),
        ))
    })
    .collect()
}

/// Reports all the bad tasks at once, before any rollout starts.
async fn rehearse(worker: &Arc<Worker>, tasks: &[usize], tell: &mut impl FnMut(News)) -> Result<()> {
    let (mut queue, mut faults) = (Queue::new(&worker.entries), BTreeMap::new());
    tasks.iter().for_each(|task| queue.add(*task, ()));
    if !tasks.is_empty() {
        tell(News::Rehearsing(tasks.len()));
    }
    let try_out = |worker: Arc<Worker>, task, ()| async move { worker.rehearse(task).await };
    drive(worker, &mut queue, try_out, |_, task, fault| {
        faults.extend(fault.map(|fault| (task, fault)));
        false
    })
    .await?;
    let line = |(task, fault): (usize, String)| {
        format!("`{}`: {}", worker.entries[task].id, fault.trim_end_matches('.'))
    };
    let lines: Vec<String> = faults.into_iter().map(line).collect();
    match lines.is_empty() || worker.stop.is_cancelled() {
        true => Ok(()),
        false => Err(Error::new(lines.join(".\n"), "No rollout was started")),
    }
}

/// Keeps the workers busy until the queue has nothing more. `finished` says whether the work ended in an error.
async fn drive<T, Made, Work>(
    worker: &Arc<Worker>,
    queue: &mut Queue<T>,
    work: impl Fn(Arc<Worker>, usize, T) -> Work,
    mut finished: impl FnMut(&mut Queue<T>, usize, Made) -> bool,
) -> Result<()>
where
    Made: Send + 'static,
    Work: Future<Output = Result<Made>> + Send + 'static,
{
    let (mut running, mut fatal) = (JoinSet::new(), None);
    loop {
        while running.len() < worker.order.workers
            && !worker.stop.is_cancelled()
            && let Some((task, item)) = queue.take()
        {
            let working = work(worker.clone(), task, item);
            running.spawn(async move { working.await.map(|made| (task, made)) });
        }
        let Some(joined) = running.join_next().await else { return fatal.map_or(Ok(()), Err) };
        let crashed = |why| Err(Error::new(format!("A worker crashed: {why}"), "Please report this"));
        match joined.unwrap_or_else(crashed) {
            Ok((task, made)) => {
                let was_an_error = finished(queue, task, made);
                queue.finish(task, was_an_error);
            }
            Err(fault) => {
                // The others still close their browsers and reset their applications.
                worker.stop.cancel();
                fatal.get_or_insert(fault);
            }
        }
    }
}

async fn select_the_best(worker: &Worker, verdicts: &Verdicts) -> Result<()> {
    let Worker { entries, order, store, labeller, .. } = worker;
    let selections = store.index().await?.selections;
    let is_due = |first: &Key| {
        order.rivals(first).all(|key| verdicts.contains_key(&key))
            && selections.get(first).is_none_or(|earlier| earlier.among.len() != order.best_of as usize)
    };
    let firsts = entries.iter().enumerate().flat_map(|(task, entry)| order.firsts(task, entry));
    let select = async |first: Key| {
        let mut rivals = Vec::new();
        for key in order.rivals(&first) {
            rivals.push(store.open(&key).await?);
        }
        store.select(&label::best_of(&rivals, labeller.as_ref()).await?).await
    };
    futures::stream::iter(firsts.filter(is_due))
        .map(select)
        .buffer_unordered(order.workers)
        .try_collect()
        .await
}
