//! The facts that differ from one provider to the next.

use super::sizing::Limits;
use crate::domain::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Provider {
    Anthropic,
    OpenAi,
    Gemini,
    OpenRouter,
    Vllm,
    LlamaCpp,
    Ollama,
    /// An unknown server that speaks OpenAI's protocol.
    Compatible,
}

const NAMED: [(&str, Provider, &str); 7] = [
    ("anthropic", Provider::Anthropic, "https://api.anthropic.com/v1"),
    ("openai", Provider::OpenAi, "https://api.openai.com/v1"),
    ("gemini", Provider::Gemini, "https://generativelanguage.googleapis.com/v1beta/openai"),
    ("openrouter", Provider::OpenRouter, "https://openrouter.ai/api/v1"),
    ("vllm", Provider::Vllm, "http://127.0.0.1:8000/v1"),
    ("llamacpp", Provider::LlamaCpp, "http://127.0.0.1:8080/v1"),
    ("ollama", Provider::Ollama, "http://127.0.0.1:11434/v1"),
];

impl Provider {
    /// The provider, its default URL and the model, from `PROVIDER:NAME`.
    pub fn parse(flag: &str) -> Result<(Self, &'static str, &str)> {
        let found = flag.split_once(':').and_then(|(word, model)| {
            let &(_, provider, url) = NAMED.iter().find(|(name, ..)| name.eq_ignore_ascii_case(word))?;
            (!model.trim().is_empty()).then_some((provider, url, model.trim()))
        });
        found.ok_or_else(|| {
            let names = NAMED.map(|(name, ..)| name).join(", ");
            Error::new(
                format!("`{flag}` does not name a provider and a model"),
                format!("Write --model PROVIDER:NAME, where PROVIDER is one of {names}"),
            )
        })
    }

    pub fn is_hosted(self) -> bool {
        matches!(self, Self::Anthropic | Self::OpenAi | Self::Gemini | Self::OpenRouter)
    }

    /// The first one that is set holds the key.
    pub fn key_variables(self) -> &'static [&'static str] {
        match self {
            Self::Anthropic => &["ANTHROPIC_API_KEY"],
            Self::OpenAi => &["OPENAI_API_KEY"],
            Self::Gemini => &["GEMINI_API_KEY", "GOOGLE_API_KEY"],
            Self::OpenRouter => &["OPENROUTER_API_KEY"],
            Self::Vllm => &[OTHER_KEY, "VLLM_API_KEY"],
            Self::LlamaCpp => &[OTHER_KEY, "LLAMA_API_KEY"],
            Self::Ollama | Self::Compatible => &[OTHER_KEY],
        }
    }

    pub fn serves_claude(self, model: &str) -> bool {
        self == Self::Anthropic || (self == Self::OpenRouter && model.contains("anthropic/"))
    }

    pub fn image_limits(self, model: &str) -> Limits {
        if self.serves_claude(model) {
            let high = version(model, "claude") >= Some((4, 7));
            return if high { Limits::CLAUDE_HIGH } else { Limits::CLAUDE_STANDARD };
        }
        if self == Self::OpenAi || (self == Self::OpenRouter && model.contains("openai/")) {
            let patches = version(model, "gpt") >= Some((5, 4));
            return if patches { Limits::OPENAI_PATCHES } else { Limits::OPENAI_TILES };
        }
        Limits::COMMON
    }
}

/// Holds the key for any server that is not a hosted provider's own.
pub const OTHER_KEY: &str = "HANDEYE_MODEL_KEY";

/// The version that follows `family` in a model's name: (4, 7) in `claude-opus-4-7-20260416`.
pub fn version(model: &str, family: &str) -> Option<(u32, u32)> {
    let (_, rest) = model.split_once(family)?;
    let rest = rest.trim_start_matches(|letter: char| !letter.is_ascii_digit());
    // A longer number is a date.
    let short_number = |word: &str| word.parse().ok().filter(|_| word.len() <= 2);
    let mut numbers = rest.split(|letter: char| !letter.is_ascii_alphanumeric()).map(short_number);
    Some((numbers.next()??, numbers.next().flatten().unwrap_or(0)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_is_told_from_a_date() {
        for (model, family, expected) in [
            ("claude-opus-4-7-20260416", "claude", Some((4, 7))),
            ("claude-sonnet-4-20250514", "claude", Some((4, 0))),
            ("claude-3-5-sonnet-latest", "claude", Some((3, 5))),
            ("anthropic/claude-sonnet-5.5:beta", "claude", Some((5, 5))),
            ("claude-next", "claude", None),
            ("gpt-5.6-mini", "gpt", Some((5, 6))),
            ("gpt-5-2025-08-07", "gpt", Some((5, 0))),
            ("gpt-4o-2024-08-06", "gpt", None),
        ] {
            assert_eq!(version(model, family), expected, "{model}");
        }
    }
}
