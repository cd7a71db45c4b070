//! Which rollout comes next. The tasks take turns, so that a collection that is cut short is still even.

use std::collections::{HashMap, VecDeque};

use super::Entry;

/// After so many errors in a row, a task's other rollouts are left for the next call.
pub const ERRORS_IN_A_ROW: u32 = 5;

pub struct Queue<T> {
    lines: Vec<Line<T>>,
    next: usize,
    /// For each application that only one rollout may use at a time, whether one does.
    in_use: HashMap<String, bool>,
}

struct Line<T> {
    waiting: VecDeque<T>,
    application: String,
    errors: u32,
}

impl<T> Queue<T> {
    pub fn new(entries: &[Entry]) -> Self {
        let line = |entry: &Entry| Line {
            waiting: VecDeque::new(),
            application: entry.task.application(),
            errors: 0,
        };
        let alone = entries.iter().filter(|entry| entry.task.needs_the_application_alone());
        let in_use = alone.map(|entry| (entry.task.application(), false)).collect();
        Self { lines: entries.iter().map(line).collect(), next: 0, in_use }
    }

    pub fn add(&mut self, task: usize, item: T) {
        self.lines[task].waiting.push_back(item);
    }

    pub fn waiting(&self) -> usize {
        self.lines.iter().map(|line| line.waiting.len()).sum()
    }

    /// None if nothing can start before another has finished.
    pub fn take(&mut self) -> Option<(usize, T)> {
        let can_start = |line: &Line<T>| {
            !line.waiting.is_empty()
                && line.errors < ERRORS_IN_A_ROW
                && self.in_use.get(&line.application) != Some(&true)
        };
        let task =
            (self.next..self.lines.len()).chain(0..self.next).find(|task| can_start(&self.lines[*task]))?;
        self.next = task + 1;
        self.mark(task, true);
        Some((task, self.lines[task].waiting.pop_front()?))
    }

    pub fn finish(&mut self, task: usize, was_an_error: bool) {
        self.mark(task, false);
        self.lines[task].errors = if was_an_error { self.lines[task].errors + 1 } else { 0 };
    }

    fn mark(&mut self, task: usize, used: bool) {
        if let Some(in_use) = self.in_use.get_mut(&self.lines[task].application) {
            *in_use = used;
        }
    }
}
