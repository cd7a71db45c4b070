//! Lets through what people type and paste that YAML would refuse or misread. Every line keeps its number.

use std::sync::LazyLock;

use regex::{Captures, Regex};

/// Each has a stand-in among the code points that Unicode keeps for a program's own use.
const SYNTAX: &str = "{}[],:#";
const FIRST_STAND_IN: u32 = 0xFDD0;
const CURLY_QUOTED: &str = r#"[“„”][^“„”"\n]*[”“]|‘(?:[^‘’"\n]|’\w)*’"#;

fn pattern(written: &str) -> Regex {
    Regex::new(written).expect("the pattern is fixed")
}

/// Hides from the parser the braces of each `{name}`, and the syntax inside a value in curly quotes.
pub fn masked(text: &str) -> String {
    static FENCE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?mR)^```\w*[ \t]*$"));
    static LINE_START: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?mR)^[- \u{a0}]*(\w+:\u{a0})?"));
    static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{\{[\pL_][\w-]*\}\}|\{[\pL_][\w-]*\}"));
    static VALUE: LazyLock<Regex> =
        LazyLock::new(|| pattern(&format!(r"(?mR)((?:^|[-:] |[\[{{,]) *)({CURLY_QUOTED})")));
    let text = FENCE.replace_all(text, "");
    let text = LINE_START.replace_all(&text, |start: &Captures| start[0].replace('\u{a0}', " "));
    let text = NAME.replace_all(&text, |name: &Captures| hidden(&name[0]));
    let whole_value = |found: &Captures| {
        let after = text[found.get_match().end()..].trim_start_matches(' ');
        let ends_there = after.is_empty() || after.starts_with(['\r', '\n', ',', '}', ']', ':', '#']);
        if ends_there { format!("{}{}", &found[1], hidden(&found[2])) } else { found[0].to_owned() }
    };
    VALUE.replace_all(&text, whole_value).into_owned()
}

/// A scalar of masked text, as it was written.
pub fn unmasked(scalar: &str) -> String {
    let syntax = |mark: char| SYNTAX.chars().nth(u32::from(mark).checked_sub(FIRST_STAND_IN)? as usize);
    scalar.chars().map(|mark| syntax(mark).unwrap_or(mark)).collect()
}

/// Curly quotes round the whole of a value stand for straight ones.
pub fn unquoted(plain: &str) -> &str {
    static WHOLE: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("^(?:{CURLY_QUOTED})$")));
    let mut inside = plain.chars();
    if WHOLE.is_match(plain) {
        inside.next();
        inside.next_back();
    }
    inside.as_str()
}

fn hidden(text: &str) -> String {
    let stand_in = |mark| char::from_u32(FIRST_STAND_IN + SYNTAX.find(mark)? as u32);
    text.chars().map(|mark| stand_in(mark).unwrap_or(mark)).collect()
}
