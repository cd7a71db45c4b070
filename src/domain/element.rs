//! One thing on a screen: a text, a control or an icon.

use super::Rect;
use super::words::{bare, same_name};

/// An index into [`Screen::elements`](super::Screen::elements).
pub type ElementId = usize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Kind {
    #[default]
    Text,
    Link,
    Button,
    Field,
    Select,
    /// A box that shows several options at once.
    List,
    Checkbox,
    Radio,
    Tab,
    Slider,
    Icon,
}

impl Kind {
    pub const ALL: [Self; 11] = [
        Self::Text,
        Self::Link,
        Self::Button,
        Self::Field,
        Self::Select,
        Self::List,
        Self::Checkbox,
        Self::Radio,
        Self::Tab,
        Self::Slider,
        Self::Icon,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Link => "link",
            Self::Button => "button",
            Self::Field => "field",
            Self::Select => "select",
            Self::List => "list",
            Self::Checkbox => "checkbox",
            Self::Radio => "radio",
            Self::Tab => "tab",
            Self::Slider => "slider",
            Self::Icon => "icon",
        }
    }

    /// Whether it holds a value, and so goes by its label and not by its own text.
    pub fn is_input(self) -> bool {
        self.is_toggle() || matches!(self, Self::Field | Self::Select | Self::List | Self::Slider)
    }

    pub fn is_text(self) -> bool {
        matches!(self, Self::Text | Self::Link)
    }

    pub fn is_toggle(self) -> bool {
        matches!(self, Self::Checkbox | Self::Radio)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct State {
    /// Ticked, switched on, or the chosen tab.
    pub checked: bool,
    pub disabled: bool,
    /// The text in a field is its placeholder and not a value.
    pub hint: bool,
    /// The text is set as a heading.
    pub heading: bool,
    /// A witness gave the value, so no letter of it is in doubt.
    pub exact: bool,
    /// The words were read from the picture, and no witness bore them out.
    pub unwitnessed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Colour {
    Red,
    Orange,
    Yellow,
    Green,
    Blue,
    Purple,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Word {
    pub text: String,
    pub bounds: Rect,
}

#[derive(Debug, Clone, Default)]
pub struct Element {
    pub id: ElementId,
    pub kind: Kind,
    pub bounds: Rect,
    pub state: State,
    /// The characters inside the box: a caption, or an input's value.
    pub text: String,
    pub words: Vec<Word>,
    /// The words for the picture that it shows, the usual one first.
    pub icon: Vec<String>,
    /// The colour of its text or its face, unless that is a grey.
    pub colour: Option<Colour>,
    /// The text beside an input that names it.
    pub label: Option<String>,
    /// The heading of the table column that it stands in.
    pub column: Option<String>,
    /// Elements that stand on one line share this number.
    pub row: usize,
    /// The nearest heading above it.
    pub group: Option<String>,
    /// How sure sight is of the box and its characters, from 0 to 1.
    pub confidence: f32,
}

impl Element {
    /// An input's value, without its placeholder.
    pub fn value(&self) -> &str {
        if self.state.hint { "" } else { &self.text }
    }

    /// What a person would call it.
    pub fn name(&self) -> &str {
        let own = (!self.kind.is_input() || self.state.hint) && !self.text.is_empty();
        let names = [self.label.as_deref(), own.then_some(self.text.as_str()), self.column.as_deref()];
        names.into_iter().flatten().next().or(self.icon.first().map(String::as_str)).unwrap_or_default()
    }

    /// For people: `button "Save"`.
    pub fn description(&self) -> String {
        match self.name() {
            "" => self.kind.name().to_owned(),
            name => format!("{} \"{}\"", self.kind.name(), name.trim_end_matches([':', '*', ' '])),
        }
    }

    /// Whether it is a field for several lines.
    pub fn is_a_text_area(&self) -> bool {
        self.kind == Kind::Field
            && (self.bounds.height() > 56.0 || self.state.exact && self.text.contains('\n'))
    }

    pub fn shows_icon(&self, word: &str) -> bool {
        self.icon.iter().any(|meaning| meaning == word)
    }

    /// The first run of whole words that spells the phrase, as indices into `words`.
    pub fn span_of(&self, phrase: &str) -> Option<std::ops::Range<usize>> {
        let length = bare(phrase).replace(' ', "").len();
        (0..self.words.len()).find_map(|start| {
            let mut spelt = String::new();
            for (end, word) in self.words.iter().enumerate().skip(start) {
                spelt.push_str(&word.text);
                if spelt.len() >= length && same_name(&spelt, phrase) {
                    return Some(start..end + 1);
                } else if spelt.len() > 3 * length + 8 {
                    break;
                }
            }
            None
        })
    }

    /// The box of the phrase's first line, or the whole box where it does not hold them.
    pub fn bounds_of(&self, phrase: &str) -> Rect {
        let words = self.span_of(phrase).map(|span| &self.words[span]).unwrap_or_default();
        let on_one_line =
            words.iter().map(|word| word.bounds).filter(|bounds| bounds.level_with(words[0].bounds));
        on_one_line.reduce(Rect::union).unwrap_or(self.bounds)
    }

    /// The first line of a tall box, which is where its label stands.
    pub fn first_line(&self) -> Rect {
        let bottom = match &self.words[..] {
            _ if self.kind.is_input() && self.bounds.height() > 56.0 => self.bounds.top + 34.0,
            [first, .., last] if self.kind.is_text() && !first.bounds.level_with(last.bounds) => {
                first.bounds.bottom
            }
            _ => self.bounds.bottom,
        };
        Rect { bottom, ..self.bounds }
    }
}
