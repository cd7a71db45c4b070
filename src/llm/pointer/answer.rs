//! Reads the coordinates in a grounder's reply, in the dialect's own units.

use serde_json::Value;

use super::dialect::Dialect;
use crate::llm::json::{after_thinking, json_in};

type Pair = (f64, f64);

pub fn coordinates(dialect: Dialect, reply: &str) -> Option<Pair> {
    let reply = after_thinking(reply);
    match dialect {
        Dialect::Gta1 => first_bracketed(reply),
        Dialect::UiTars => {
            let plain = reply.replace("<|box_start|>", "").replace("<|box_end|>", "");
            match plain.rsplit_once("Action:") {
                Some((_, action)) => in_click(action),
                // A place that a thought names is no answer.
                None if plain.contains("Thought:") => None,
                None if plain.trim_start().starts_with('(') => first_bracketed(&plain),
                None => in_click(&plain),
            }
        }
        Dialect::OpenCua => in_click(reply.rsplit_once("## Code").map_or(reply, |(_, code)| code)),
        Dialect::Holo1 => json_in(reply).map_or_else(|| in_click(reply), |object| in_json(&object)),
        Dialect::Qwen25 | Dialect::Qwen3 | Dialect::Holo15 | Dialect::Holo2 | Dialect::MolmoWeb => {
            in_json(&json_in(reply)?)
        }
        Dialect::Molmo => {
            // With several matches the tag is `<points x1=.. y1=.. x2=..>`.
            let axis = |names: [&str; 2]| names.iter().find_map(|name| attribute(reply, name)?.parse().ok());
            Some((axis(["x", "x1"])?, axis(["y", "y1"])?))
        }
        Dialect::Molmo2 => match numbers(attribute(reply, "coords")?)[..] {
            [_image, _id, x, y, ..] => Some((x, y)),
            _ => None,
        },
    }
}

/// The first brackets that hold nothing but a point or a box.
fn first_bracketed(text: &str) -> Option<Pair> {
    text.split('(').skip(1).find_map(|rest| {
        let listed = rest.split_once(')')?.0.split(',').map(|number| number.trim().parse().ok());
        centre(&listed.collect::<Option<Vec<f64>>>()?)
    })
}

/// The arguments of the first call that clicks, such as `pyautogui.click(x=1, y=2)`.
fn in_click(code: &str) -> Option<Pair> {
    let arguments = code.lines().find_map(|line| {
        let (name, arguments) = line.split_once('(')?;
        name.split_whitespace().last().is_some_and(is_click).then_some(arguments)
    })?;
    let named = |axis: &str| {
        let mut each = arguments.split([',', ')']).filter_map(|argument| argument.split_once('='));
        each.find(|(name, _)| name.trim() == axis)?.1.trim().parse().ok()
    };
    named("x").zip(named("y")).or_else(|| centre(&numbers(arguments.rsplit_once(')')?.0)))
}

fn in_json(object: &Value) -> Option<Pair> {
    let inner = ["arguments", "action"].iter().map(|field| &object[field]).find(|inner| inner.is_object());
    let action = inner.unwrap_or(object);
    // A scroll has coordinates too, but they are not the element's.
    if action["action"].as_str().or(action["name"].as_str()).is_some_and(|name| !is_click(name)) {
        return None;
    }
    let number = |value: &Value| value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    match ["coordinate", "point_2d", "bbox_2d"].iter().find_map(|field| action[field].as_array()) {
        Some(listed) => centre(&listed.iter().map(number).collect::<Option<Vec<f64>>>()?),
        None => number(&action["x"]).zip(number(&action["y"])),
    }
}

fn is_click(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ["click", "left_double", "right_single", "hover", "move"].iter().any(|verb| name.contains(verb))
}

/// An attribute of the first `<point>` or `<points>` tag.
fn attribute<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let tag = text.split_once("<point")?.1.split_once('>')?.0;
    Some(tag.split_once(&format!(" {name}=\""))?.1.split_once('"')?.0.trim())
}

/// The numbers that stand alone: the digit in `x1` is none.
fn numbers(text: &str) -> Vec<f64> {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && !"-._".contains(letter));
    words.filter_map(|word| word.parse().ok()).collect()
}

fn centre(numbers: &[f64]) -> Option<Pair> {
    match *numbers {
        [x, y] => Some((x, y)),
        [left, top, right, bottom] => Some((left.midpoint(right), top.midpoint(bottom))),
        _ => None,
    }
}
