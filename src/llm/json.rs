//! Finds the JSON in a model's reply.

use serde_json::Value;

const THINK: &str = "<think>";
const THINK_END: &str = "</think>";

/// The first complete JSON object in a reply, through code fences, `<think>` blocks and prose around it.
/// An object inside a broken one does not count: it is only a piece of what the model meant.
pub fn json_in(text: &str) -> Option<Value> {
    let (mut found, mut rest) = (None, text);
    while let Some(start) = rest.find(['{', '<']) {
        rest = &rest[start..];
        if let Some(after) = rest.strip_prefix(THINK_END) {
            // The chat template opened the block, so all up to here was a draft.
            (found, rest) = (None, after);
        } else if rest.starts_with(THINK) {
            rest = rest.split_once(THINK_END).map_or("", |(_, after)| after);
        } else if rest.starts_with('{') && rest[1..].trim_start().starts_with(['"', '}']) {
            let mut values = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
            if let Some(Ok(object)) = values.next() {
                found.get_or_insert(object);
                rest = &rest[values.byte_offset()..];
            } else {
                rest = &rest[broken_length(rest)..];
            }
        } else {
            rest = &rest[1..];
        }
    }
    found
}

/// How far a broken object reaches: to its closing brace, or else to the end of the thinking or the text.
fn broken_length(text: &str) -> usize {
    let (mut depth, mut quoted, mut escaped) = (0usize, false, false);
    for (index, letter) in text.char_indices() {
        match letter {
            '<' if text[index..].starts_with(THINK_END) => return index,
            _ if escaped => escaped = false,
            '\\' => escaped = quoted,
            '"' => quoted = !quoted,
            '{' if !quoted => depth += 1,
            '}' if !quoted && depth == 1 => return index + 1,
            '}' if !quoted => depth -= 1,
            _ => {}
        }
    }
    text.len()
}

/// What follows the model's thinking.
pub fn after_thinking(text: &str) -> &str {
    let answer = text.rsplit_once(THINK_END).map_or(text, |(_, after)| after);
    answer.split_once(THINK).map_or(answer, |(before, _)| before)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    #[test]
    fn an_object_is_found_through_what_surrounds_it() {
        for text in [
            r#"{"a":1}"#,
            "Here it is:\n```json\n{ \"a\": 1 }\n```\nOr {\"a\":2}.",
            r#"<think>Perhaps {"a":0}?</think>{"a":1}"#,
            r#"Perhaps {"a":0} or {"a": …</think>{"a":1}"#,
            r#"Type {password} where 1 < 2 {: {"a":1}"#,
            r#"The form is {"a": NUMBER}, so {"a":1}"#,
            r#"[{"a":1},{"a":2}]"#,
        ] {
            assert_eq!(json_in(text), Some(json!({"a": 1})), "{text}");
        }
    }

    #[test]
    fn a_draft_or_a_piece_is_not_taken() {
        for text in ["", "[1]", r#"<think>{"a":1}"#, r#"{"all":[{"a":1},"#, r#"{"all":["\"}",{"a":1},]}"#] {
            assert_eq!(json_in(text), None, "{text}");
        }
    }

    #[test]
    fn deep_nesting_is_no_danger() {
        assert_eq!(json_in(&r#"{"a":"#.repeat(50_000)), None);
        assert_eq!(json_in(&"{".repeat(50_000)), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_text_gives_an_object_or_nothing(pieces in scraps()) {
            prop_assert!(json_in(&pieces.concat()).is_none_or(|value| value.is_object()));
        }

        #[test]
        fn an_object_survives_whatever_its_strings_hold(pieces in scraps()) {
            let object = json!({"text": pieces.concat(), "inner": {"list": pieces}});
            let reply = format!("<think>{{\"a\":1}}</think>Sure:\n```json\n{object:#}\n```");
            prop_assert_eq!(json_in(&reply), Some(object));
        }
    }

    fn scraps() -> impl Strategy<Value = Vec<&'static str>> {
        let scraps = &["{", "}", "\"", "\\", "\"a\"", ":", "1", ",", "[", "é", " ", "<", THINK, THINK_END];
        prop::collection::vec(prop::sample::select(scraps), 0..24)
    }
}
