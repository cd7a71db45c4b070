//! What one screenshot shows.

use super::Rect;

/// An index into [`Screen::elements`].
pub type ElementId = usize;

#[derive(Debug, Clone, Default)]
pub struct Screen {
    pub bounds: Rect,
    /// In reading order.
    pub elements: Vec<Element>,
}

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
