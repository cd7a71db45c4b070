//! Watching a person at a surface.

use async_trait::async_trait;

use super::{Frame, Surface, Testimony};
use crate::domain::{Action, Button, Chord, Modifier, Point, Rect, Result, Word};

#[async_trait]
pub trait Watched: Surface {
    /// What the person has done since the last call, in order.
    async fn overhear(&mut self) -> Result<Vec<Input>>;

    /// All that a witness could say of the last picture, for when there is time to look at it.
    async fn transcribe(&mut self) -> Result<Transcript> {
        Ok(Transcript::default())
    }

    /// Whether the person has tapped the stop key, or has quit the program.
    async fn has_ended(&mut self) -> Result<bool> {
        self.stop_key_was_tapped().await
    }

    /// Whether the person has turned to the terminal that handeye runs in.
    fn shows_our_terminal(&self, _frame: &Frame) -> bool {
        false
    }
}

/// Points are in the pixels of the last screenshot. It may hold a password, so only tests can print it.
#[derive(Clone)]
#[cfg_attr(test, derive(Debug))]
pub enum Input {
    Move(Point),
    /// `millis` counts from any moment.
    Down {
        at: Point,
        button: Button,
        holding: Vec<Modifier>,
        millis: u64,
    },
    Up(Point),
    /// Its distances are in logical pixels.
    Wheel {
        at: Point,
        right: f32,
        down: f32,
    },
    Key(Chord),
    /// A browser gives an input's new value in place of the keys that changed it.
    Edit(Field, String),
    /// What was done in the browser's own controls and dialogs.
    Did(Action),
}

/// An input of a page.
#[derive(Debug, Clone, PartialEq)]
pub struct Field {
    pub id: String,
    /// None in an embedded frame that the pointer has not been over.
    pub bounds: Option<Rect>,
    pub holds: Holds,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Holds {
    Text,
    Secret,
    /// The name of a file.
    File,
}

#[derive(Default)]
pub struct Transcript {
    /// In reading order.
    pub words: Vec<Word>,
    /// Each input's box and value. A password has one `•` a character.
    pub values: Vec<(Rect, String)>,
}

impl Transcript {
    pub fn testimony(&self, bounds: Rect) -> Testimony {
        let words = self.words.iter().filter(|word| bounds.contains(word.bounds.centre()));
        let input = self.values.iter().find(|(input, _)| input.contains(bounds.centre()));
        Testimony { words: words.cloned().collect(), value: input.map(|(_, value)| value.clone()) }
    }
}
