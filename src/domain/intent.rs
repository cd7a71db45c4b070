//! One thing to achieve, in the user's words. The screen settles what they refer to.

use std::time::Duration;

use super::{Chord, Modifier, Piece, Point, Text, lexicon, words};

/// An index into a plan's intents.
pub type IntentId = usize;

#[derive(Debug, Clone, PartialEq)]
pub struct Intent {
    pub verb: Verb,
    pub target: Target,
    pub value: Option<Value>,
    /// The keys that are held during its click.
    pub holding: Vec<Modifier>,
    /// The clause that it came from, with secrets by name.
    pub said: String,
    /// Applies only if its target shows: "if a banner appears, close it".
    pub optional: bool,
    pub progress: Progress,
    /// An index into the plan's parts.
    pub part: usize,
    pub author: Author,
    pub pointed: Option<Pointed>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Author {
    Task,
    Model,
    /// An episode, which may have come from anywhere.
    Memory,
}

/// Where a model saw the target. It holds for one screen, so the words remain the target's true name.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pointed {
    pub at: Point,
    /// The step whose screenshot it is on.
    pub step: usize,
    /// It may be used where the words find nothing.
    pub last_resort: bool,
    /// The user picked that very element, so no other may serve.
    pub is_binding: bool,
}

impl Intent {
    pub fn new(verb: Verb, target: Target) -> Self {
        Self {
            verb,
            target,
            value: None,
            holding: Vec::new(),
            said: String::new(),
            optional: false,
            progress: Progress::Pending,
            part: 0,
            author: Author::Task,
            pointed: None,
        }
    }

    /// All its words, but for the names of secrets.
    pub fn texts_mut(&mut self) -> Vec<&mut String> {
        fn words(target: &mut Target) -> impl Iterator<Item = &mut String> {
            [&mut target.name, &mut target.noun, &mut target.record, &mut target.place].into_iter().flatten()
        }
        let mut texts: Vec<&mut String> = words(&mut self.target).chain([&mut self.said]).collect();
        match &mut self.verb {
            Verb::Read { field: Some(text) } | Verb::Visit { url: text } | Verb::WaitForUrl(text) => {
                texts.push(text)
            }
            Verb::Drag { onto } => texts.extend(words(onto)),
            _ => {}
        }
        match &mut self.value {
            Some(Value::Given(Text(pieces))) => {
                texts.extend(pieces.iter_mut().filter_map(|piece| match piece {
                    Piece::Plain(text) => Some(text),
                    Piece::Secret(_) => None,
                }))
            }
            Some(Value::Noted(text) | Value::Like(text)) => texts.push(text),
            Some(Value::Fitting { starts, ends, holds }) => {
                texts.extend([starts, ends, holds].into_iter().flatten())
            }
            None => {}
        }
        texts
    }

    /// The words that it acts on: those of its target and its value, and not the whole clause.
    pub fn terms(&self) -> Vec<String> {
        let mut unsaid = Self { said: String::new(), ..self.clone() };
        unsaid.texts_mut().into_iter().map(std::mem::take).collect()
    }

    pub fn goal(words: &str) -> Self {
        Self { said: words.to_owned(), ..Self::new(Verb::Goal, Target::default()) }
    }

    /// Its value, where the user wrote one out.
    pub fn given(&self) -> Option<&Text> {
        match &self.value {
            Some(Value::Given(text)) => Some(text),
            _ => None,
        }
    }

    /// Whether it is a click that the user put as the deed itself: "Book a room", and not "Click Book".
    pub fn states_a_deed(&self) -> bool {
        let first_word = |words: &str| words.split(' ').next().map(str::to_lowercase);
        // The place may come first: "under Boats add one".
        let follows_its_place = |name: &str| {
            name.starts_with(char::is_lowercase)
                && lexicon::same_deed(name, "add")
                && words::mentions(self.said.split(' ').next().unwrap_or_default(), "in|under|on")
                && !words::mentions(&self.said, "click|press|hit|choose|select|pick|use")
        };
        let by_its_verb = (self.target.name.as_deref())
            .is_some_and(|name| first_word(name) == first_word(&self.said) || follows_its_place(name));
        self.verb == Verb::Click && by_its_verb && !self.target.quoted && self.said.contains(' ')
    }

    /// Whether it is a click on "add", "new" or the like.
    pub fn makes_a_record(&self) -> bool {
        self.verb == Verb::Click
            && self.target.name.as_deref().is_some_and(|name| lexicon::same_deed(name, "add"))
    }

    /// The record that it searches for, finds, opens or points at.
    pub fn record_sought(&self) -> Option<String> {
        match (&self.verb, &self.value) {
            (Verb::Search, Some(Value::Given(text))) => Some(text.to_string()),
            (Verb::Find | Verb::Open | Verb::Hover, _) => self.target.record.clone(),
            _ => None,
        }
    }

    /// Whether it is one of the three that "log in as … with …" stands for.
    pub fn logs_in(&self) -> bool {
        matches!(
            (&self.verb, self.target.name.as_deref()),
            (Verb::Set, Some("username" | "password")) | (Verb::Submit, Some("log in"))
        )
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Verb {
    /// Activate a control: a button, a link, a tab, a section, an entry of a menu.
    Click,
    DoubleClick,
    RightClick,
    Hover,
    /// Put the value into the search box and send it.
    Search,
    /// Bring the target's record into view, by scrolling, searching or paging.
    Find,
    /// Find the target's record and go into it.
    Open,
    /// Give a control the value. With no name in the target, the screen decides which.
    Set,
    /// Add the value at the end of the target's text, or at the caret.
    Type,
    Check,
    Uncheck,
    /// Send the form: save, submit, log in. The target names the button, if the task did.
    Submit,
    /// Agree to the question that the application asks.
    Confirm,
    /// Close or decline a dialog or a banner.
    Dismiss,
    /// Read the target's value into the answer, under `field` where the answer has several.
    Read {
        field: Option<String>,
    },
    /// Read the target's value into the ledger, for a later intent.
    Note,
    Press(Chord),
    /// Scroll the target, or the page, by a screenful or to its end.
    Scroll {
        direction: Direction,
        to_end: bool,
    },
    Drag {
        onto: Box<Target>,
    },
    Visit {
        url: String,
    },
    Back,
    /// Go to the open tab whose title or place in the order the target gives.
    SwitchTab,
    CloseTab,
    Pause(Duration),
    /// Wait until the target's name shows on the screen.
    WaitToSee,
    /// Wait until the address holds this text.
    WaitForUrl(String),
    Branch(Branch),
    /// An outcome with no route, which a model has to find. The intent's `said` states it.
    Goal,
}

impl Verb {
    /// Whether it gives one of a form's inputs its whole value.
    pub fn fills(&self) -> bool {
        matches!(self, Self::Set | Self::Check | Self::Uncheck)
    }

    pub fn edits(&self) -> bool {
        self.fills() || *self == Self::Type
    }
}

/// The marks around intents that depend on what the screen shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Branch {
    /// The target reads as the value. With no value, it shows, is ticked or is filled in.
    If,
    Unless,
    Else,
    End,
}

impl Branch {
    /// The summaries of the step that tests a condition. A trajectory stores the outcome as nothing else, so they cannot change.
    pub const TAKEN: &str = "the condition holds";
    pub const PASSED: &str = "the condition does not hold";
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

/// Each part is a span of the user's words, without articles or quotation marks.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Target {
    /// What the control is called, or a word for it: "Save", "e-mail", "add customer", "delete".
    pub name: Option<String>,
    /// The name was quoted, so it stands on the screen just so.
    pub quoted: bool,
    /// The sort of control: "button", "text box", "red button", "search result".
    pub noun: Option<String>,
    /// The name or number of the record that it belongs to, which must match exactly.
    pub record: Option<String>,
    /// The section, menu or neighbour that it is in, under or beside.
    pub place: Option<String>,
    /// Which of several in reading order, from 1. The last is -1.
    pub ordinal: Option<i32>,
    pub side: Option<Side>,
    /// Every control that fits is meant: "all the rows", "both fields".
    pub every: bool,
}

/// The index that a [`Target::ordinal`] stands for among so many things.
pub fn index_of(ordinal: i32, count: usize) -> Option<usize> {
    let steps = ordinal.unsigned_abs() as usize;
    if ordinal < 0 { count.checked_sub(steps) } else { steps.checked_sub(1).filter(|index| *index < count) }
}

impl Target {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..Self::default() }
    }

    pub fn of_record(record: impl Into<String>) -> Self {
        Self { record: Some(record.into()), ..Self::default() }
    }

    /// Whether it has a name that holds any of the phrases, which `|` separates.
    pub fn name_mentions(&self, phrases: &str) -> bool {
        self.name.as_deref().is_some_and(|name| words::mentions(name, phrases))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Top,
    Bottom,
    Left,
    Right,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    /// As the user wrote it. A skill respells a date or a time for its field.
    Given(Text),
    /// The ledger's fact that these words refer to; the latest one where they are empty.
    Noted(String),
    /// Any option on offer that starts with, ends with or holds this text.
    Fitting { starts: Option<String>, ends: Option<String>, holds: Option<String> },
    /// The option on offer that is closest to this in meaning.
    Like(String),
}

/// What an action can do to the application's data.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Risk {
    /// Looks or moves about.
    None,
    /// Changes a form, and can be changed back.
    Edits,
    /// May store, send or delete, and so is never repeated.
    Commits,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Pending,
    /// Some of its actions have been taken.
    Started,
    /// Its actions have been taken, but their effect was not seen.
    Unconfirmed,
    Met,
    /// Optional, and it did not apply.
    Skipped,
    /// It was begun, and other intents have taken its place.
    Dropped,
}
