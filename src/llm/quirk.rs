//! The parts of a request that some servers reject, and that it can do without.

use super::failure::Failure;
use super::message::Prompt;
use super::schema::ordered_json;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quirk {
    NoTemperature,
    /// Wants the other of `max_tokens` and `max_completion_tokens`.
    OtherCap,
    NoSchema,
    NoCacheMarks,
    /// Takes no `detail` or `transformations` beside an image.
    NoImageOptions,
    NoSystemRole,
}

/// The fields that each quirk changes, and other words that servers use for them.
const SIGNS: [(Quirk, &[&str], &[&str]); 6] = [
    (Quirk::NoTemperature, &["temperature"], &[]),
    (Quirk::OtherCap, &["max_tokens", "max_completion_tokens"], &[]),
    (
        Quirk::NoSchema,
        &["response_format", "output_config"],
        &["schema", "grammar", "json mode", "structured"],
    ),
    (
        Quirk::NoCacheMarks,
        &["cache_control", "prompt_cache_key", "prompt_cache_options", "prompt_cache_breakpoint"],
        &[],
    ),
    (Quirk::NoImageOptions, &["detail", "transformations"], &[]),
    (Quirk::NoSystemRole, &[], &["system role", "'system'", "developer instruction", "roles must alternate"]),
];
/// A cap that is only too high is no better under its other name.
const UNKNOWN_FIELD: [&str; 6] =
    ["unsupported", "not supported", "unknown", "unrecognized", "not permitted", "unexpected"];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Quirks(pub u8);

impl Quirks {
    pub fn has(self, quirk: Quirk) -> bool {
        self.0 & (1 << quirk as u8) != 0
    }

    /// These and one more, if `failure` names something in the request `sent`. Each is added at most once.
    pub fn after(self, failure: &Failure, sent: &str) -> Option<Self> {
        // llama.cpp answers 500 or 501 to a schema or a role that it cannot use.
        if !matches!(failure.status, 400 | 422 | 500 | 501) {
            return None;
        }
        let (quirk, ..) = SIGNS.iter().find(|&&(quirk, fields, words)| {
            let named = fields.iter().any(|field| failure.names(field)) || failure.mentions(words);
            let present =
                fields.is_empty() || fields.iter().any(|field| sent.contains(&format!("\"{field}\":")));
            named
                && present
                && !self.has(quirk)
                && (quirk != Quirk::OtherCap || failure.mentions(&UNKNOWN_FIELD))
        })?;
        Some(Self(self.0 | (1 << *quirk as u8)))
    }

    /// The prompt's schema and its name, unless the server takes none.
    pub fn schema(self, prompt: &Prompt) -> Option<&(&'static str, serde_json::Value)> {
        prompt.schema.as_ref().filter(|_| !self.has(Quirk::NoSchema))
    }

    /// The system prompt, which has to ask for the schema in words where the server takes none.
    pub fn system(self, prompt: &Prompt) -> String {
        let mut system = prompt.system.clone();
        if let Some((_, schema)) = prompt.schema.as_ref().filter(|_| self.has(Quirk::NoSchema)) {
            system += "\n\nReply with one JSON object that fits this schema: ";
            system += &ordered_json(schema);
        }
        system.trim().to_owned()
    }
}
