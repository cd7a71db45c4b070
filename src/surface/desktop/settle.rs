//! Waits until the programs have done what an action set off.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use super::operator::{Operator, active};
use super::process;
use crate::domain::{Result, Role, Window};
use crate::surface::Activity;

/// The desktop is at rest after this many polls in a row in which nothing happened,
const CALM_POLLS: u32 = 5;
/// which last this long. A caret blinks far more slowly, so rest is found between its blinks.
const CALM_TIME: Duration = Duration::from_millis(70);
/// Toolkits put some work off by up to 200 ms, such as enabling a button or noting what is selected, and no sign of that shows.
/// With the calm before and after it, this outlasts them.
const AFTERTHOUGHT: Duration = Duration::from_millis(100);
/// Drawing that goes on for longer is decoration.
const MOTION_PATIENCE: Duration = Duration::from_secs(2);
/// Work that draws nothing for longer than this is no animation.
const SLOWEST_ANIMATION: Duration = Duration::from_millis(250);
/// A program that works for longer is left to it.
const WORK_PATIENCE: Duration = Duration::from_secs(10);

/// Tells from a series of polls when the desktop is at rest.
struct Calm {
    polls: u32,
    since: Instant,
    last_drawn: Instant,
    /// When a program last worked without drawing.
    last_stall: Instant,
}

impl Calm {
    fn new() -> Self {
        let now = Instant::now();
        Self { polls: 0, since: now, last_drawn: now, last_stall: now }
    }

    fn note(&mut self, moves: bool, works: bool) {
        if moves {
            self.last_drawn = Instant::now();
        } else if works && self.last_drawn.elapsed() > SLOWEST_ANIMATION {
            self.last_stall = Instant::now();
        }
        if (moves || works) && self.last_stall.elapsed() <= MOTION_PATIENCE {
            (self.polls, self.since) = (0, Instant::now());
        } else {
            self.polls += 1;
        }
    }

    fn has_lasted(&self) -> bool {
        self.polls >= CALM_POLLS && self.since.elapsed() >= CALM_TIME
    }
}

impl Operator {
    pub fn settle(&mut self, limit: Duration) -> Result<Activity> {
        let began = Instant::now();
        let pending = !self.rest(limit)?;
        if !pending && began.elapsed() + AFTERTHOUGHT + 2 * CALM_TIME < limit {
            self.until(AFTERTHOUGHT, |_| Ok(None::<()>))?;
            self.rest(limit.saturating_sub(began.elapsed()).min(MOTION_PATIENCE / 4))?;
        }
        let windows = self.system.windows()?;
        let before = std::mem::replace(&mut self.settled, windows);
        Ok(Activity { pending, ..changes(&before, &self.settled) })
    }

    /// False if a program was still at work at the end.
    pub fn rest(&mut self, limit: Duration) -> Result<bool> {
        let mut calm = Calm::new();
        let mut programs = BTreeSet::from_iter(self.focus.program().and_then(|meant| meant.process));
        let (manager, mut pinged) = (self.system.window_manager(), None);
        calm.last_drawn = Instant::now();
        let (mut at_work, mut moves, mut works) = (Vec::new(), true, false);
        let rested = self.until(limit.min(WORK_PATIENCE), |operator| {
            if moves && let Some(window) = active(&operator.system.windows()?) {
                programs.extend(window.program.process);
                if pinged.replace(window.id) != Some(window.id) {
                    operator.system.ping(window.id)?;
                }
            }
            moves = operator.system.redrawn()?;
            // A program may be waiting for one that it started.
            let families = programs.iter().flat_map(|&program| process::family(program));
            at_work = families.chain(manager).filter(|&id| process::is_at_work(id)).collect();
            operator.restless.retain(|id| process::is_at_work(*id));
            works = operator.system.is_behind()? || at_work.iter().any(|id| !operator.restless.contains(id));
            calm.note(moves, works);
            Ok(calm.has_lasted().then_some(()))
        })?;
        if rested.is_none() && limit >= WORK_PATIENCE {
            self.restless = at_work;
        }
        Ok(rested.is_some() || !works)
    }
}

fn changes(before: &[Window], after: &[Window]) -> Activity {
    let titles = |these: &[Window], those: &[Window], differs: fn(&Window, Option<&Window>) -> bool| {
        let lasting = these.iter().filter(|window| window.role != Role::Popup);
        let changed =
            lasting.filter(|window| differs(window, those.iter().find(|other| other.id == window.id)));
        changed.map(|window| window.title.clone()).collect()
    };
    Activity {
        navigated: active(before).map(|window| window.id) != active(after).map(|window| window.id),
        opened: titles(after, before, |_, old| old.is_none()),
        closed: titles(before, after, |_, new| new.is_none()),
        retitled: titles(after, before, |new, old| old.is_some_and(|old| old.title != new.title)),
        ..Activity::default()
    }
}
