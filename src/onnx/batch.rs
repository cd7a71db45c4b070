//! Calls that wait for an accelerator share its next run. Nobody waits for company, so a lone call loses nothing.

use std::sync::Mutex;
use std::sync::mpsc::{self, Sender};

use super::engine::lock;
use super::tensor::{Named, Tensor};
use crate::domain::Result;

/// Keeps a batch within a small GPU's memory: eight screens of 1280×896.
const MOST_VALUES: usize = 28 << 20;

#[derive(Default)]
pub struct Queue {
    waiting: Mutex<Vec<(Tensor, Sender<Result<Named>>)>>,
    turn: Mutex<()>,
}

impl Queue {
    /// Gives the outputs for `items` alone. `run` gets a power of two of items, since each new shape costs a GPU a new plan.
    pub fn share(&self, items: Tensor, run: impl Fn(Tensor) -> Result<Named>) -> Result<Named> {
        let (reply, answered) = mpsc::channel();
        lock(&self.waiting).push((items, reply));
        let _turn = lock(&self.turn);
        loop {
            match answered.try_recv() {
                Ok(answer) => return answer,
                Err(_) => self.run_the_oldest(&run),
            }
        }
    }

    fn run_the_oldest(&self, run: impl Fn(Tensor) -> Result<Named>) {
        let mut waiting = lock(&self.waiting);
        let (mut batch, reply) = waiting.remove(0);
        let mut callers = vec![(batch.count(), reply)];
        let size = |tensor: &Tensor| tensor.shape.iter().product::<usize>();
        let joining = waiting
            .extract_if(.., |(items, _)| size(&batch) + size(items) <= MOST_VALUES && batch.take_in(items));
        callers.extend(joining.map(|(items, reply)| (items.count(), reply)));
        drop(waiting);
        let count = batch.count();
        batch.set_count(count.next_power_of_two());
        let mut outputs = run(batch);
        outputs.iter_mut().flatten().for_each(|(_, output)| output.set_count(count));
        for (count, reply) in callers.into_iter().rev() {
            let theirs = |all: &mut Named| {
                all.iter_mut().map(|(name, it)| (name.clone(), it.split_off(count))).collect()
            };
            reply.send(outputs.as_mut().map(theirs).map_err(|error| error.clone())).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn those_who_wait_share_a_run_and_each_gets_its_own_items_back() {
        let (queue, shapes) = (&Queue::default(), &Mutex::new(Vec::new()));
        let echo = |batch: Tensor| {
            lock(shapes).push(batch.shape.clone());
            Ok(vec![("same".to_owned(), batch)])
        };
        let busy = lock(&queue.turn);
        std::thread::scope(|scope| {
            for (caller, shape) in [[1, 2], [3, 2], [1, 5], [1, 2]].into_iter().enumerate() {
                let items = Tensor::bytes(&shape, vec![caller as u8 + 1; shape[0] * shape[1]]);
                scope.spawn(move || assert_eq!(queue.share(items.clone(), echo).unwrap()[0].1, items));
                while lock(&queue.waiting).len() <= caller {
                    std::thread::yield_now();
                }
            }
            drop(busy);
        });
        assert_eq!(*lock(shapes), [[8, 2], [1, 5]]);
    }
}
