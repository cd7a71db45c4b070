//! The stored types. They are apart from the domain's, so that refactoring cannot change the format.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::domain::Status;

pub const VERSION: u32 = 1;

/// One line of the file.
#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Line {
    Run {
        version: u32,
        handeye: String,
        started: String,
    },
    Start(Start),
    Step(Step),
    Effect {
        step: usize,
        effect: Effect,
    },
    End(Ending),
    /// An addition that this version does not know.
    #[serde(other)]
    Other,
}

/// All that a run recorded. Secrets stand in it by name.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trajectory {
    /// When the run began, in RFC 3339.
    pub started: String,
    /// None where the run ended before it had a plan.
    pub start: Option<Start>,
    /// The steps, in order.
    pub steps: Vec<Step>,
    /// None where the run was killed or is still going.
    pub ending: Option<Ending>,
}

/// What a run set out to do.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Start {
    /// The task's words.
    pub task: String,
    /// The address that it started at.
    pub url: Option<String>,
    /// What ran the local models, such as `cpu`.
    pub provider: String,
    /// How the task was understood.
    pub plan: Plan,
}

/// A task's clauses, sorted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Plan {
    /// What to achieve, in order.
    pub intents: Vec<Intent>,
    /// What must not happen.
    pub constraints: Vec<String>,
    /// What only explains.
    pub background: Vec<String>,
    /// Orders that were not understood.
    pub unclear: Vec<String>,
}

/// One thing to achieve.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Intent {
    /// The clause that it came from.
    pub said: String,
    /// The same as a structured step of a task file.
    pub step: Json,
}

/// One look at the screen, and what came of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Step {
    /// From 1.
    pub number: usize,
    /// The time since the run began.
    pub millis: u64,
    /// The page's address.
    pub location: Option<String>,
    /// The screenshot's file in the run's `images` folder.
    pub image: String,
    /// The screenshot's width and height.
    pub size: [u32; 2],
    /// What was seen, in reading order.
    pub elements: Vec<Element>,
    /// What could be done, the most trusted first.
    pub candidates: Vec<Candidate>,
    /// An index into `candidates`. None where none was taken.
    pub taken: Option<usize>,
    /// Why the gate refused candidates.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub refusals: Vec<String>,
    /// None where no effect was checked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effect: Option<Effect>,
}

/// A control or a line of text on a screenshot.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Element {
    /// Its index among the step's elements.
    pub id: usize,
    /// Such as `text`, `button` or `field`.
    pub kind: String,
    /// Left, top, right and bottom, in the screenshot's pixels.
    #[serde(rename = "box")]
    pub bounds: [i32; 4],
    /// The characters inside the box.
    pub text: String,
    /// Any of `checked`, `disabled`, `hint` and `heading`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub state: Vec<String>,
    /// The words for its picture.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub icon: Vec<String>,
    /// The text that names it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// The heading of its table column.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<String>,
    /// Elements on one line share this number.
    pub row: usize,
    /// The nearest heading above it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// How sure sight was, from 0 to 1.
    pub confidence: f32,
}

/// A way to advance an intent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Candidate {
    /// An index into the plan's intents.
    pub intent: usize,
    /// The proposer, such as `follow`.
    pub source: String,
    /// For people.
    pub summary: String,
    /// The element that it acts on.
    pub aim: Option<Aim>,
    /// Objects whose `do` names the action.
    pub actions: Vec<Json>,
    /// `none`, `edits` or `commits`.
    pub risk: String,
    /// What should be seen afterwards.
    pub expect: Json,
    /// Whether its effect meets the intent.
    pub completes: bool,
    /// What it reads off the screen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fact: Option<Fact>,
    /// The verifier's chance that it is right.
    pub trust: f32,
}

/// A candidate's target.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Aim {
    /// The element's id.
    pub element: usize,
    /// Left, top, right and bottom, in the screenshot's pixels.
    #[serde(rename = "box")]
    pub bounds: [i32; 4],
    /// For people.
    pub description: String,
    /// The grounder's score, from 0 to 1.
    pub score: f32,
}

/// A value read off a screenshot.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fact {
    /// The task's words for it.
    pub key: String,
    /// What was read.
    pub value: String,
    /// The step whose screenshot shows it.
    pub step: usize,
    /// Left, top, right and bottom, in the screenshot's pixels.
    #[serde(rename = "box")]
    pub bounds: [i32; 4],
}

/// What was seen after a step's actions.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Effect {
    /// The expected effect, with the evidence for it.
    Seen(String),
    /// Not the expected effect, with what was seen in its place.
    Missing(String),
    /// The application refused, in these words.
    Rejected(String),
}

/// How a run ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ending {
    /// The outcome.
    pub status: Status,
    /// Why, for people.
    pub reason: String,
    /// A string, an object of named fields, or null.
    pub answer: Json,
    /// How long the run took.
    pub millis: u64,
}
