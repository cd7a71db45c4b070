//! The stored types. They are apart from the domain's, so that refactoring cannot change the format.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::Settings;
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
        #[serde(flatten)]
        aftermath: Aftermath,
    },
    Resume {
        undone_from: usize,
        settings: Settings,
    },
    Ruling {
        step: usize,
        #[serde(flatten)]
        ruling: Ruling,
    },
    Revision(Revision),
    Call(Call),
    Controls {
        step: usize,
        controls: Vec<Control>,
    },
    Last(Last),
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
    /// The changes that were made to the plan, in order.
    pub revisions: Vec<Revision>,
    /// The calls to large models, in the order in which they ended.
    pub calls: Vec<Call>,
    /// The screen that the run left. A collection's rollouts have it, and so do runs that are done.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last: Option<Last>,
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
    /// What it needs in order to be resumed.
    pub settings: Settings,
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
    /// The task's instructions, or its file's steps.
    pub parts: Vec<Part>,
}

/// One instruction of a task.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Part {
    /// As written, with its variables filled in.
    pub words: String,
    /// The same without quotations and variables, as the gate reads it.
    pub orders: String,
    /// Whether it asks for an answer.
    pub reads: bool,
    /// Whether it is plain words, and no structured step.
    #[serde(default)]
    pub is_in_words: bool,
    /// Whether it states no route.
    pub is_a_goal: bool,
    /// Whether memory had a route for it.
    pub known: bool,
    /// The field of the answer that it fills.
    pub field: Option<String>,
}

/// One thing to achieve.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Intent {
    /// The clause that it came from.
    pub said: String,
    /// The same as a structured step of a task file.
    pub step: Json,
    /// An index into the plan's parts.
    pub part: usize,
    /// `task`, `model` or `memory`.
    pub author: String,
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
    /// A desktop's windows, the top one last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub windows: Vec<Window>,
    /// What was seen, in reading order.
    pub elements: Vec<Element>,
    /// What the page declared. Only a collection's rollouts have them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub controls: Vec<Control>,
    /// What could be done, by proposer, each one's best first.
    pub candidates: Vec<Candidate>,
    /// An index into `candidates`. None where none was taken.
    pub taken: Option<usize>,
    /// The gate's decisions on the chosen candidate. The last one holds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rulings: Vec<Ruling>,
    /// None where no effect was checked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effect: Option<Effect>,
    /// What else followed.
    #[serde(default, skip_serializing_if = "Aftermath::is_unknown")]
    pub aftermath: Aftermath,
    /// Whether the run was resumed from before it, because its page was gone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub undone: bool,
}

/// The screen after a run's last action.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Last {
    /// The page's address.
    pub location: Option<String>,
    /// The screenshot's file in the run's `images` folder.
    pub image: String,
    /// The screenshot's width and height.
    pub size: [u32; 2],
    /// What was seen, in reading order.
    pub elements: Vec<Element>,
    /// What the page declared.
    pub controls: Vec<Control>,
}

/// A control as its page declares it: a label for training, which the agent did not see.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Control {
    /// `link`, `button`, `field`, `select`, `checkbox` or `radio`.
    pub role: String,
    /// Its label, its caption and its tooltip, as far as it has them.
    pub names: Vec<String>,
    /// Left, top, right and bottom, in the screenshot's pixels.
    #[serde(rename = "box")]
    pub bounds: [i32; 4],
}

/// A window on a desktop.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Window {
    /// The same in every step, for as long as it is open.
    pub id: u32,
    /// As its title bar shows it.
    pub title: String,
    /// Its program's name.
    pub program: String,
    /// Left, top, right and bottom of its frame, in the screenshot's pixels.
    #[serde(rename = "box")]
    pub bounds: [i32; 4],
    /// The same of the part that its program draws.
    pub client: [i32; 4],
    /// Whether it has the keyboard's focus.
    pub active: bool,
    /// `ordinary`, `dialog`, `modal`, `popup` or `panel`.
    pub role: String,
    /// The window that a dialog belongs to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<u32>,
}

/// What a step's actions set off in the application.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Aftermath {
    /// Whether the page sent data.
    pub sent: bool,
    /// Whether another page or address followed.
    pub navigated: bool,
    /// Whether a file was saved.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub downloaded: bool,
    /// The address afterwards.
    pub location: Option<String>,
}

impl Aftermath {
    fn is_unknown(&self) -> bool {
        *self == Self::default()
    }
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
    /// An index into the plan's intents, as they are once the candidate is taken.
    pub intent: usize,
    /// The proposer: `recall`, `follow`, `point` or `reason`.
    pub source: String,
    /// `act` for what the intent asks for, or what leads up to it, such as `scroll` or `open_record`.
    pub purpose: String,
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
    /// The trust that it needed.
    #[serde(default)]
    pub bar: f32,
    /// The plan that it begins, where a model proposed one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proposal: Option<Proposal>,
}

/// A model's plan.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Proposal {
    /// Its reasoning.
    pub thought: String,
    /// Its steps.
    pub intents: Vec<Intent>,
    /// What it read off the screen for later.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Fact>,
    /// The keys of the facts that it dropped.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dropped: Vec<String>,
    /// Its summary of the steps before.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fold: Option<String>,
    /// What it quoted to show that the goal is met.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<String>,
    /// What follows the steps: `look`, `done` or `stop`.
    pub then: String,
    /// How many samples began with the same action.
    pub votes: usize,
}

/// A change to the plan.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Revision {
    /// The step at which it was made.
    pub step: usize,
    /// How many of the plan's intents stay.
    pub kept: usize,
    /// All the intents after those.
    pub intents: Vec<Intent>,
}

/// A decision of the gate's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ruling {
    /// `allow`, `ask` or `deny`.
    pub verdict: String,
    /// The rule behind it, for people.
    pub reason: String,
}

/// One question to a large model, and its reply.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Call {
    /// The step that was being chosen.
    pub step: usize,
    /// `plan`, `judge` or `point`.
    pub role: String,
    /// As `PROVIDER:NAME`.
    pub model: String,
    /// The system prompt.
    pub system: String,
    /// The question's texts and pictures, in order.
    pub prompt: Vec<PromptPart>,
    /// The model's text.
    pub reply: String,
    /// Why the reply cannot be used, or why there is none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
    /// What it cost.
    pub tokens: Tokens,
    /// How long it took.
    pub millis: u64,
}

/// A part of a question to a model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum PromptPart {
    /// Words.
    Text(String),
    /// A file in the run's `images` folder.
    Image(String),
}

/// The tokens of one call to a large model, or of all a run's calls.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tokens {
    /// All that the model read, the cached ones included.
    pub input: u64,
    /// Those that came from the provider's cache.
    pub cached: u64,
    /// All that it wrote, its reasoning included.
    pub output: u64,
    /// The server gave no counts, so these are rough.
    pub estimated: bool,
}

/// A candidate's target.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Aim {
    /// The element's id. None where a model pointed at something that was not seen as one.
    pub element: Option<usize>,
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
    /// The files that it saved.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub downloads: Vec<PathBuf>,
    /// None where it is done.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diagnosis: Option<Diagnosis>,
    /// How long the run took.
    pub millis: u64,
}

/// What a run that is not done was at, and what it saw. Each text has at most 300 characters.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnosis {
    /// The clause, step or check in hand.
    pub clause: Option<String>,
    /// The words that it looked for.
    pub sought: Option<String>,
    /// Where those were not found, up to three things that came nearest.
    pub nearest: Vec<String>,
    /// The last screen, with secrets painted over. In a trajectory, the path starts from the run's folder.
    #[serde(serialize_with = "crate::domain::lossy::optional_path")]
    pub picture: Option<PathBuf>,
    /// The last ten requests that failed, without their queries.
    pub failed_requests: Vec<String>,
    /// The last ten errors that the page logged or threw.
    pub console_errors: Vec<String>,
}
