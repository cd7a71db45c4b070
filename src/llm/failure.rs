//! Reads the servers' many forms of error.

use serde_json::Value;

/// What a server said against a request. Its words may hold the key.
pub struct Failure {
    pub status: u16,
    pub message: String,
    /// The message, with the error's codes, in lower case.
    evidence: String,
    /// Gemini's wait, such as `17s`.
    pub retry_delay: Option<String>,
}

/// Why the same request would fail again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    Moderation,
    NoVision,
    TooManyImages,
    SmallContext,
    NoCredit,
    WrongKey,
    UnknownModel,
}

/// Few of these have a status or a code of their own, so the wording decides. The first match wins.
const WORDINGS: [(Cause, &[&str]); 7] = [
    (
        Cause::Moderation,
        &["requires moderation", "content_policy_violation", "content_filter", "was flagged"],
    ),
    (
        Cause::NoVision,
        &[
            "image_url is only supported by certain models", // OpenAI
            "image input modality is not enabled",           // Gemini
            "support image input",                           // OpenRouter, Ollama
            "is not a multimodal model",                     // vLLM
            "at most 0 image",                               // vLLM
            "image input is not supported",                  // llama.cpp
            "missing data required for image input",         // Ollama
            "does not support multimodal",                   // Ollama
            "does not support images",
            "unknown variant `image_url`",
        ],
    ),
    (Cause::TooManyImages, &["image(s) may be provided"]),
    (
        Cause::SmallContext,
        &[
            "context_length_exceeded",              // OpenAI
            "maximum context length",               // OpenAI, OpenRouter, vLLM
            "maximum model length",                 // vLLM
            "prompt is too long",                   // Anthropic
            "exceeds the maximum number of tokens", // Gemini
            "exceeds the available context size",   // llama.cpp
            "exceeds the context length",           // Ollama
        ],
    ),
    (
        Cause::NoCredit,
        &[
            "insufficient_quota",        // OpenAI
            "credit balance is too low", // Anthropic
            "api usage limits",          // Anthropic
            "key limit exceeded",        // OpenRouter
            "limit: 0,",                 // Gemini, for a model outside the plan
            "perday",                    // Gemini, in the name of a daily quota
        ],
    ),
    (Cause::WrongKey, &["api_key_invalid", "pass a valid api key", "api key expired"]),
    (Cause::UnknownModel, &["model_not_found", "is not a valid model id"]),
];

impl Failure {
    /// None where the status and the body both tell of success. `body` is null if `text` is no JSON.
    pub fn find(status: u16, body: &Value, text: &str) -> Option<Self> {
        // Gemini wraps its error in a list.
        let body = body.get(0).unwrap_or(body);
        let choice = &body["choices"][0];
        let error = [&body["error"], &choice["error"]].into_iter().find(|error| !error.is_null());
        if !(200..300).contains(&status) {
            // Older vLLM puts the fields at the top level.
            return Some(Self::read(status, error.unwrap_or(body), text));
        }
        // OpenRouter has sent its 200 by the time that a provider fails.
        if let Some(error) = error {
            let code = error["code"].as_u64().filter(|code| (400..600).contains(code));
            return Some(Self::read(code.map_or(502, |code| code as u16), error, text));
        }
        let ending =
            choice["finish_reason"].as_str().filter(|&ending| matches!(ending, "error" | "abort"))?;
        Some(Self::read(502, &Value::Null, &format!("the reply ended with `{ending}`")))
    }

    fn read(status: u16, error: &Value, text: &str) -> Self {
        let said = [error, &error["message"], &error["detail"]].into_iter().find_map(Value::as_str);
        let mut message = said.unwrap_or(text).to_owned();
        if let Some(from_upstream) = error["metadata"]["raw"].as_str() {
            message = format!("{message}: {from_upstream}");
        }
        let codes = ["type", "code", "param", "details"].map(|field| error[field].to_string()).join(" ");
        let mut details = error["details"].as_array().into_iter().flatten();
        let retry_delay = details.find_map(|detail| detail["retryDelay"].as_str()).map(str::to_owned);
        Self { status, evidence: format!("{message} {codes}").to_lowercase(), message, retry_delay }
    }

    pub fn mentions(&self, wordings: &[&str]) -> bool {
        wordings.iter().any(|wording| self.evidence.contains(wording))
    }

    /// Whether `field` stands in the error as a word of its own.
    pub fn names(&self, field: &str) -> bool {
        self.evidence
            .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .any(|word| word == field)
    }

    pub fn cause(&self) -> Option<Cause> {
        let worded = WORDINGS.iter().find(|(_, wordings)| self.mentions(wordings));
        worded.map(|&(cause, _)| cause).or(match self.status {
            401 | 403 => Some(Cause::WrongKey),
            402 => Some(Cause::NoCredit),
            404 if self.mentions(&["model", "no endpoints"]) => Some(Cause::UnknownModel),
            _ => None,
        })
    }
}
