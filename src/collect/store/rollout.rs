//! One rollout, read back: its labels, and its trajectory as moves from screen to screen.

use std::path::{Path, PathBuf};

use image::RgbImage;
use tempfile::TempDir;

use super::{Flaw, Reasoning, Record};
use crate::domain::{Error, Result};
use crate::trajectory::{self, Candidate, Control, Effect, Element, Step, Trajectory};

pub struct Rollout {
    pub record: Record,
    pub run: Trajectory,
    dir: PathBuf,
    /// Holds the files of one that came from a bucket.
    _copy: Option<TempDir>,
}

/// A stored screen.
#[derive(Clone, Copy)]
pub struct Shot<'a> {
    pub image: &'a str,
    pub size: [u32; 2],
    pub elements: &'a [Element],
    pub controls: &'a [Control],
}

/// A step that acted or read something.
#[derive(Clone, Copy)]
pub struct Move<'a> {
    pub step: &'a Step,
    pub taken: &'a Candidate,
    pub before: Shot<'a>,
    /// None where the run broke off.
    pub after: Option<Shot<'a>>,
}

impl<'a> Shot<'a> {
    fn of(step: &'a Step) -> Self {
        Self { image: &step.image, size: step.size, elements: &step.elements, controls: &step.controls }
    }

    /// Whether both show the same things in the same places. A caret or a hover does not count.
    pub fn is_like(&self, other: &Shot) -> bool {
        let telling = |shot: &Shot<'_>| -> Vec<Element> {
            let tells = |element: &&Element| !element.text.is_empty() || element.label.is_some();
            shot.elements.iter().filter(tells).cloned().collect()
        };
        let same = |(one, other): (&Element, &Element)| {
            let is_checked = |element: &Element| element.state.iter().any(|state| state == "checked");
            let in_place =
                one.bounds.iter().zip(other.bounds).all(|(ours, theirs)| ours.abs_diff(theirs) <= 8);
            one.text == other.text && is_checked(one) == is_checked(other) && in_place
        };
        let (ours, theirs) = (telling(self), telling(other));
        self.image == other.image
            || !ours.is_empty() && ours.len() == theirs.len() && ours.iter().zip(&theirs).all(same)
    }
}

impl Move<'_> {
    pub fn effect(&self) -> &str {
        match &self.step.effect {
            Some(Effect::Seen(words) | Effect::Missing(words) | Effect::Rejected(words)) => words,
            None => "",
        }
    }
}

impl Rollout {
    pub fn read(record: Record, dir: PathBuf, copy: Option<TempDir>) -> Result<Self> {
        Ok(Self { record, run: Trajectory::read(&dir)?, dir, _copy: copy })
    }

    /// With its variables filled in, and its secrets by name.
    pub fn instruction(&self) -> String {
        let parts = self.run.start.iter().flat_map(|start| &start.plan.parts);
        parts.map(|part| part.words.trim()).collect::<Vec<_>>().join("\n")
    }

    /// Each step's screen, and then the last one.
    pub fn shots(&self) -> Vec<Shot<'_>> {
        let last = self.run.last.iter().map(|last| Shot {
            image: &last.image,
            size: last.size,
            elements: &last.elements,
            controls: &last.controls,
        });
        self.run.steps.iter().map(Shot::of).chain(last).collect()
    }

    pub fn moves(&self) -> Vec<Move<'_>> {
        let shots = self.shots();
        let moves = self.run.steps.iter().enumerate().filter_map(|(index, step)| {
            let taken = step.carried_out()?;
            let does_something = !taken.actions.is_empty() || taken.fact.is_some() && taken.aim.is_some();
            let after = shots.get(index + 1).copied();
            does_something.then_some(Move { step, taken, before: shots[index], after })
        });
        moves.collect()
    }

    /// By plain rules, or by the model that reflected on it.
    pub fn has_flaw(&self, step: usize, flaw: Flaw) -> bool {
        let by_the_model = |reasoning: &Reasoning| match flaw {
            Flaw::Wrong => !reasoning.correct,
            Flaw::Redundant => reasoning.redundant,
        };
        self.record.marks.iter().any(|mark| mark.step == step && mark.is == flaw)
            || self.reasoning(step).is_some_and(by_the_model)
    }

    pub fn is_sound(&self, step: usize) -> bool {
        !self.has_flaw(step, Flaw::Wrong) && !self.has_flaw(step, Flaw::Redundant)
    }

    pub fn reasoning(&self, step: usize) -> Option<&Reasoning> {
        self.record.reflection.as_ref()?.steps.iter().find(|reasoning| reasoning.step == step)
    }

    /// A collection may come from anywhere, so a name in it cannot lead out of its folder.
    pub fn file_of(&self, shot: &Shot) -> PathBuf {
        self.dir.join(trajectory::IMAGES).join(Path::new(shot.image).file_name().unwrap_or_default())
    }

    pub fn picture(&self, shot: &Shot) -> Result<RgbImage> {
        let broken = |fault: Error| {
            Error::new(fault.problem(), format!("Remove {}, and collect it again", self.record.key))
        };
        crate::sight::picture::open(&self.file_of(shot)).map_err(broken)
    }
}
