//! What is asked and what comes back, in no provider's format.

use std::fmt;
use std::ops::AddAssign;
use std::sync::Arc;

use image::RgbImage;

#[derive(Clone)]
pub struct Prompt {
    /// Providers cache this part, so it should not change between calls.
    pub system: String,
    pub parts: Vec<Part>,
    /// A name and a JSON schema. Properties are asked for in the order of `required`. Not every server
    /// enforces it.
    pub schema: Option<(&'static str, serde_json::Value)>,
    /// The cap on the reply, reasoning included.
    pub most_tokens: u32,
    /// Temperature 0, where the provider takes one.
    pub greedy: bool,
}

#[derive(Clone)]
pub enum Part {
    Text(String),
    Image(Arc<RgbImage>),
}

#[derive(Debug, Clone)]
pub struct Reply {
    pub text: String,
    /// A reply that has one must not be acted on.
    pub fault: Option<Fault>,
    pub usage: Usage,
}

impl Reply {
    pub(super) fn new(text: String, fault: Option<Fault>, usage: Usage) -> Self {
        let fault = fault.or_else(|| text.trim().is_empty().then_some(Fault::Empty));
        Self { text, fault, usage }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fault {
    Refused(String),
    CutOff,
    Empty,
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(why) => write!(out, "the model refused: {why}"),
            Self::CutOff => out.write_str("the reply was cut off"),
            Self::Empty => out.write_str("the reply was empty"),
        }
    }
}

/// Counts of tokens.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Usage {
    /// All input, the cached part included.
    pub input: u64,
    pub cached: u64,
    pub output: u64,
    /// The server left out a count, so these are rough.
    pub estimated: bool,
}

impl Usage {
    /// Guesses a missing count, so that a budget holds on every server.
    pub(super) fn or_estimate(mut self, input: u64, reply: &str) -> Self {
        for (count, guess) in [(&mut self.input, input), (&mut self.output, rough_tokens(reply))] {
            if *count == 0 && guess > 0 {
                (*count, self.estimated) = (guess, true);
            }
        }
        self
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.input = self.input.saturating_add(other.input);
        self.cached = self.cached.saturating_add(other.cached);
        self.output = self.output.saturating_add(other.output);
        self.estimated = self.estimated || other.estimated;
    }
}

pub(super) fn rough_tokens(text: &str) -> u64 {
    text.len().div_ceil(4) as u64
}
