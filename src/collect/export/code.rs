//! Stored actions as PyAutoGUI code. What PyAutoGUI has no call for goes to `browser` or `computer`.

use std::path::Path;
use std::str::FromStr;

use serde_json::Value as Json;

use crate::domain::{Chord, Key, Modifier};
use crate::trajectory::Candidate;

const PIXELS_A_NOTCH: f64 = 100.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Coordinates {
    Pixels,
    /// From 0 to 1.
    Unit,
    /// From 0 to 1000.
    Thousandths,
}

impl FromStr for Coordinates {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "pixels" => Ok(Self::Pixels),
            "unit" => Ok(Self::Unit),
            "thousandths" => Ok(Self::Thousandths),
            _ => Err("use pixels, unit or thousandths"),
        }
    }
}

impl Coordinates {
    /// A place along a side of the screenshot.
    pub fn of(self, at: f64, side: u32) -> f64 {
        let (side, at) = (f64::from(side.max(1)), at.clamp(0.0, side.into()));
        match self {
            Self::Pixels => at.round(),
            Self::Unit => (1e4 * at / side).round() / 1e4,
            Self::Thousandths => (1e3 * at / side).round(),
        }
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Pixels => "the screenshot's pixels",
            Self::Unit => "shares of the screenshot's sides, from 0 to 1",
            Self::Thousandths => "thousandths of the screenshot's sides",
        }
    }
}

pub fn of(candidate: &Candidate, size: [u32; 2], coordinates: Coordinates) -> String {
    let place = |point: &Json| {
        let [x, y] = [0, 1].map(|axis| coordinates.of(point[axis].as_f64().unwrap_or(0.0), size[axis]));
        format!("x={x}, y={y}")
    };
    let noted = candidate.fact.iter().map(|fact| format!("computer.note(text={})", literal(&fact.value)));
    candidate
        .actions
        .iter()
        .flat_map(|action| calls(action, &place))
        .chain(noted)
        .collect::<Vec<_>>()
        .join("\n")
}

pub fn terminate(succeeded: bool, answer: &Json) -> String {
    let answer = match answer {
        Json::Null => String::new(),
        Json::String(text) => format!(", answer={}", literal(text)),
        fields => format!(", answer={}", literal(&fields.to_string())),
    };
    format!("computer.terminate(status='{}'{answer})", if succeeded { "success" } else { "failure" })
}

/// Without what belongs to one machine or one account: a file's folder, and an address's user and password.
pub fn shareable(action: &Json) -> Json {
    let mut action = action.clone();
    if let Some(name) = action["path"].as_str().and_then(|path| Path::new(path).file_name()) {
        action["path"] = name.to_string_lossy().into_owned().into();
    }
    if let Some(url) = action["url"].as_str() {
        action["url"] = without_credentials(url).into();
    }
    action
}

fn without_credentials(address: &str) -> String {
    let Ok(mut url) = url::Url::parse(address) else { return address.to_owned() };
    _ = (url.set_username(""), url.set_password(None));
    url.into()
}

fn calls(action: &Json, place: &dyn Fn(&Json) -> String) -> Vec<String> {
    let action = shareable(action);
    let (at, text) = (place(&action["at"]), |key: &str| literal(action[key].as_str().unwrap_or_default()));
    let call = match action["do"].as_str().unwrap_or_default() {
        "click" => return click(&action, &at),
        "hover" => format!("pyautogui.moveTo({at})"),
        "drag" => format!("pyautogui.moveTo({at})\npyautogui.dragTo({})", place(&action["to"])),
        "scroll" => {
            // PyAutoGUI counts upwards, and to the right.
            let turn = |(axis, name, sign): (usize, &str, f64)| {
                let pixels = action["by"][axis].as_f64().filter(|pixels| *pixels != 0.0)?;
                let notches = (pixels.abs() / PIXELS_A_NOTCH).round().max(1.0).copysign(sign * pixels);
                Some(format!("\npyautogui.{name}({notches})"))
            };
            let turns: String =
                [(0, "hscroll", 1.0), (1, "scroll", -1.0)].into_iter().filter_map(turn).collect();
            format!("pyautogui.moveTo({at}){turns}")
        }
        "type" => format!("pyautogui.write(message={})", text("text")),
        "press" => match action["key"].as_str().and_then(|key| key.parse().ok()).map(keys).as_deref() {
            Some([only]) => format!("pyautogui.press({only})"),
            Some(several) => format!("pyautogui.hotkey([{}])", several.join(", ")),
            None => format!("pyautogui.press({})", text("key")),
        },
        "navigate" => format!("browser.goto(url={})", text("url")),
        "switch_tab" => format!("browser.switch_tab(index={})", action["index"].as_u64().unwrap_or(0)),
        "answer_dialog" if action["accept"] != true => "browser.dismiss_dialog()".to_owned(),
        "answer_dialog" if action["text"].is_null() => "browser.accept_dialog()".to_owned(),
        "answer_dialog" => format!("browser.accept_dialog(text={})", text("text")),
        "choose_file" => format!("browser.choose_file(name={})", text("path")),
        "back" => "browser.back()".to_owned(),
        "close_tab" => "browser.close_tab()".to_owned(),
        _ => format!("computer.wait(seconds={})", action["seconds"].as_f64().unwrap_or(0.0)),
    };
    vec![call]
}

fn click(action: &Json, at: &str) -> Vec<String> {
    let name = match action["count"].as_u64() {
        _ if action["button"] == "right" => "rightClick",
        Some(2) => "doubleClick",
        Some(3) => "tripleClick",
        _ => "click",
    };
    let holding = action["holding"].as_array().into_iter().flatten();
    let held: Vec<String> = holding.filter_map(|key| Modifier::named(key.as_str()?)).map(modifier).collect();
    let (down, up) = (|key| format!("pyautogui.keyDown({key})"), |key| format!("pyautogui.keyUp({key})"));
    held.iter().map(down).chain([format!("pyautogui.{name}({at})")]).chain(held.iter().map(up)).collect()
}

fn keys(Chord { holding, key }: Chord) -> Vec<String> {
    let name = match key {
        Key::Escape => "esc".to_owned(),
        key => Chord { holding: Vec::new(), key }.to_string().to_lowercase(),
    };
    holding.into_iter().map(modifier).chain([literal(&name)]).collect()
}

fn modifier(modifier: Modifier) -> String {
    literal(match modifier {
        Modifier::Control => "ctrl",
        Modifier::Shift => "shift",
        Modifier::Alt => "alt",
        Modifier::Meta => "command",
    })
}

/// A Python string, which no text can break out of, and in which no trainer finds a picture's placeholder.
fn literal(text: &str) -> String {
    let escaped = |mark: char| match mark {
        '\\' | '\'' => format!("\\{mark}"),
        '\n' => "\\n".to_owned(),
        _ if mark.is_control() => format!("\\x{:02x}", u32::from(mark)),
        _ => mark.to_string(),
    };
    let inner: String = text.chars().map(escaped).collect();
    let inner =
        super::PLACEHOLDERS.iter().fold(inner, |inner, tag| inner.replace(tag, &tag.replace('<', "\\x3c")));
    format!("'{inner}'")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    #[test]
    fn actions_become_the_calls_that_do_the_same() {
        let code = |action: Json| {
            calls(&action, &|point| format!("{}", point[0])).join("\n").replace("pyautogui.", "")
        };
        let click =
            json!({ "do": "click", "at": [4, 5], "button": "left", "count": 2, "holding": ["shift"] });
        assert_eq!(code(click), "keyDown('shift')\ndoubleClick(4)\nkeyUp('shift')");
        assert_eq!(code(json!({ "do": "scroll", "at": [4, 5], "by": [0, 640] })), "moveTo(4)\nscroll(-6)");
        assert_eq!(code(json!({ "do": "press", "key": "Control++" })), "hotkey(['ctrl', '+'])");
        assert_eq!(
            code(json!({ "do": "type", "text": "');\\\n<image>" })),
            r"write(message='\');\\\n\x3cimage>')"
        );
        assert_eq!(
            code(json!({ "do": "navigate", "url": "http://bo:pw@a.test/x" })),
            "browser.goto(url='http://a.test/x')"
        );
        assert_eq!(
            code(json!({ "do": "choose_file", "path": "/home/bo/a.pdf" })),
            "browser.choose_file(name='a.pdf')"
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_scaled_point_leads_back_to_its_pixel(side in 100..4097u32, share in 0.0..1.0f64) {
            let at = (share * f64::from(side)).round();
            prop_assert!((Coordinates::Unit.of(at, side) * f64::from(side) - at).abs() < 0.5);
            prop_assert!((Coordinates::Thousandths.of(at, side) * f64::from(side) / 1e3 - at).abs() <= f64::from(side) / 1999.0);
        }
    }
}
