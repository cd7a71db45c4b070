//! How each family of grounders sees an image, is asked, and counts its coordinates.

use super::grid::Grid;
use crate::llm::sizing::Size;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Gta1,
    UiTars,
    Qwen25,
    Qwen3,
    OpenCua,
    Holo1,
    Holo15,
    Holo2,
    Molmo,
    Molmo2,
    MolmoWeb,
}

pub const NAMED: [(&str, Dialect); 11] = [
    ("gta1", Dialect::Gta1),
    ("ui-tars", Dialect::UiTars),
    ("qwen2.5-vl", Dialect::Qwen25),
    ("qwen3-vl", Dialect::Qwen3),
    ("opencua", Dialect::OpenCua),
    ("holo1", Dialect::Holo1),
    ("holo1.5", Dialect::Holo15),
    ("holo2", Dialect::Holo2),
    ("molmo", Dialect::Molmo),
    ("molmo2", Dialect::Molmo2),
    ("molmoweb", Dialect::MolmoWeb),
];

impl Dialect {
    pub fn named(word: &str) -> Option<Self> {
        NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|&(_, dialect)| dialect)
    }

    pub fn names() -> String {
        NAMED.map(|(name, _)| name).join(", ")
    }

    /// None where the model takes any size.
    pub fn grid(self) -> Option<Grid> {
        let (factor, fewest_pixels, most_pixels) = match self {
            Self::Gta1 => (28, 3136, 8_847_360),
            Self::UiTars => (28, 78_400, 12_845_056),
            Self::Qwen25 | Self::OpenCua => (28, 3136, 12_845_056),
            Self::Holo1 => (28, 3136, 1_003_520),
            Self::Holo15 => (28, 3136, 3_686_400),
            Self::Qwen3 | Self::Holo2 => (32, 65_536, 16_777_216),
            Self::Molmo | Self::Molmo2 | Self::MolmoWeb => return None,
        };
        Some(Grid { factor, fewest_pixels, most_pixels })
    }

    /// The coordinate of the far edge. None where coordinates are pixels of the resized image.
    pub fn scale(self) -> Option<f64> {
        match self {
            Self::Qwen3 | Self::Holo2 | Self::Molmo2 => Some(1000.0),
            Self::Molmo | Self::MolmoWeb => Some(100.0),
            Self::Gta1 | Self::UiTars | Self::Qwen25 | Self::OpenCua | Self::Holo1 | Self::Holo15 => None,
        }
    }

    /// The system prompt and the question. Only the headings and answer forms are the publishers'.
    pub fn wording(self, words: &str, (width, height): Size) -> (String, String) {
        let units = match self.scale() {
            Some(scale) => format!("x and y run from 0 to {scale} across the image"),
            None => "x and y are pixels from the left and top edges".to_owned(),
        };
        let asking_for = |form: &str| {
            let question = format!(
                "Find this element in the screenshot: {words}\n\
                 Answer only with its centre, as {form}, where {units}."
            );
            (String::new(), question)
        };
        match self {
            Self::Gta1 => (
                format!(
                    "You locate elements of user interfaces. The screenshot has height {height} and \
                     width {width}. Answer with the centre of the element that the user describes, in just \
                     this form:\n(x,y)"
                ),
                words.to_owned(),
            ),
            Self::UiTars => (
                String::new(),
                format!(
                    "You operate a graphical interface. Give the one action that carries out the instruction \
                     on this screenshot.\n\n## Output Format\n\nAction: ...\n\n## Action Space\n\
                     click(point='<point>x1 y1</point>')\n\n## User Instruction\nClick {words}"
                ),
            ),
            Self::Qwen25 | Self::Qwen3 => asking_for(r#"the JSON [{"point_2d": [x, y], "label": "name"}]"#),
            Self::OpenCua => (
                "You operate a graphical interface. Carry out the task on the screenshot with one pyautogui \
                 call, as pyautogui.click(x=..., y=...)."
                    .to_owned(),
                format!("Click {words}"),
            ),
            Self::Holo1 => asking_for("Click(x, y)"),
            Self::Holo15 => asking_for(r#"the JSON {"action": "click_absolute", "x": x, "y": y}"#),
            Self::Holo2 => asking_for(r#"the JSON {"x": x, "y": y}"#),
            Self::Molmo | Self::Molmo2 => (String::new(), format!("Point to {words}")),
            Self::MolmoWeb => (
                String::new(),
                format!(
                    "molmo_web_think: \n# GOAL\nClick {words}\n\n# PREVIOUS STEPS\n\n\
                     # CURRENTLY ACTIVE PAGE\nPage 0: Unknown | Unknown\n\n# NEXT STEP\n"
                ),
            ),
        }
    }
}
