//! What a caller may order, and how that becomes a task.

use serde_json::json;

use crate::agent::View;
use crate::domain::{Element, Error, Pointed, Result, Screen};
use crate::task::{self, Resolved, Task, TaskStep};

pub enum Order {
    Words(String),
    /// `verb` is a task file's, and `element` an id from the last look.
    On {
        element: usize,
        verb: String,
        value: Option<String>,
    },
    /// The words for a value, which becomes the answer's only field.
    Read(String),
}

impl Order {
    pub(super) fn task(&self, place: &Task) -> Result<Task> {
        Ok(match self {
            Self::Words(words) => place.with_only(&[words.as_str().into()], None),
            Self::Read(words) => place.with_only(&[], Some(words)),
            Self::On { verb, value, .. } => match (matches!(verb.as_str(), "set" | "type"), value) {
                (true, Some(value)) => place.with_only(&[json!({ verb: { "value": value } })], None),
                (false, None) => place.with_only(&[json!({ verb: {} })], None),
                (true, None) => return Err(Error::new(format!("`{verb}` has no value"), "Give one")),
                (false, Some(_)) => {
                    return Err(Error::new(format!("`{verb}` takes no value"), "Use `set` or `type`"));
                }
            },
        })
    }
}

/// Aims the task's one step at the element.
pub fn bind(task: &mut Resolved, element: &Element) {
    if let [TaskStep::Intents(intents)] = &mut task.steps[..]
        && let [intent] = &mut intents[..]
    {
        intent.target.name = Some(element.name().to_owned()).filter(|name| !name.is_empty());
        intent.pointed =
            Some(Pointed { at: element.bounds.centre(), step: 1, last_resort: true, is_binding: true });
        intent.said = task::line(intent);
    }
}

/// The element that had this id when it was shown. Rows have the same controls, so the rest of its row must not have changed either.
pub fn still_standing<'a>(id: usize, shown: Option<&View>, now: &'a View) -> Result<&'a Element> {
    let look_again = |problem: String| Error::new(problem, "Look again, and use the new ids");
    let (then, old) = shown
        .and_then(|view| Some((view, view.screen.elements.get(id)?)))
        .ok_or_else(|| look_again(format!("The last look has no element {id}")))?;
    let row = |screen: &Screen, element: &Element| -> Vec<String> {
        let beside = screen.elements.iter().filter(|other| other.row == element.row && other.kind.is_text());
        beside.map(|other| other.text.clone()).collect()
    };
    let is_the_same = |new: &&Element| {
        (new.kind, new.name()) == (old.kind, old.name())
            && new.bounds.overlap(old.bounds) > 0.5
            && row(&now.screen, new) == row(&then.screen, old)
            && now.frame.location == then.frame.location
    };
    let changed = || look_again(format!("Element {id} is no longer as it was seen"));
    now.screen.elements.iter().find(is_the_same).ok_or_else(changed)
}
