//! OpenAI's chat completions, which every provider but Anthropic speaks.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::endpoint::Endpoint;
use super::message::{Fault, Prompt, Reply, Usage};
use super::picture::Encoded;
use super::provider::{Provider, version};
use super::quirk::{Quirk, Quirks};

/// Some of OpenRouter's providers reject a lower cap.
const LOWEST_CAP: u32 = 16;

pub fn request(endpoint: &Endpoint, prompt: &Prompt, parts: &[Encoded], quirks: Quirks) -> Value {
    let provider = endpoint.provider;
    let detailed = provider == Provider::OpenAi && !quirks.has(Quirk::NoImageOptions);
    let mut content: Vec<Value> = parts.iter().map(|part| content_part(part, detailed)).collect();
    let (mut body, mut messages) = (json!({"model": endpoint.model}), Vec::new());
    let system = quirks.system(prompt);
    if !system.is_empty() {
        if quirks.has(Quirk::NoSystemRole) {
            content.insert(0, text_part(&system));
        } else {
            let cached = !quirks.has(Quirk::NoCacheMarks);
            let marked = if cached { mark_for_cache(endpoint, &system, &mut body) } else { None };
            messages.push(json!({"role": "system", "content": marked.unwrap_or(system.into())}));
        }
    }
    messages.push(json!({"role": "user", "content": content}));
    body["messages"] = messages.into();

    // An unknown server gets the old name: those that lack the new one ignore it without a word.
    let new_name = matches!(provider, Provider::OpenAi | Provider::Vllm) != quirks.has(Quirk::OtherCap);
    let lowest = if provider == Provider::OpenRouter { LOWEST_CAP } else { 1 };
    body[if new_name { "max_completion_tokens" } else { "max_tokens" }] =
        prompt.most_tokens.max(lowest).into();
    if prompt.greedy && !quirks.has(Quirk::NoTemperature) {
        body["temperature"] = 0.into();
    }
    if let Some((name, schema)) = quirks.schema(prompt) {
        let claude = provider.serves_claude(&endpoint.model);
        let schema = if claude { super::schema::for_claude(schema.clone()) } else { schema.clone() };
        body["response_format"] =
            json!({"type": "json_schema", "json_schema": {"name": name, "strict": true, "schema": schema}});
    }
    body
}

pub fn text_part(text: &str) -> Value {
    json!({"type": "text", "text": text})
}

fn content_part(part: &Encoded, detailed: bool) -> Value {
    match part {
        Encoded::Text(text) => text_part(text),
        Encoded::Image { media_type, base64, .. } => {
            let mut image = json!({"url": format!("data:{media_type};base64,{base64}")});
            if detailed {
                image["detail"] = "high".into();
            }
            json!({"type": "image_url", "image_url": image})
        }
    }
}

/// Adds the provider's cache options to `body`. Gives the system message's content if that needs a mark.
fn mark_for_cache(endpoint: &Endpoint, system: &str, body: &mut Value) -> Option<Value> {
    let mut part = text_part(system);
    if endpoint.provider.serves_claude(&endpoint.model) {
        part["cache_control"] = json!({"type": "ephemeral"});
        return Some(json!([part]));
    }
    if endpoint.provider != Provider::OpenAi {
        return None;
    }
    let hash: String = Sha256::digest(system).iter().take(8).map(|byte| format!("{byte:02x}")).collect();
    body["prompt_cache_key"] = format!("handeye-{hash}").into();
    if version(&endpoint.model, "gpt") < Some((5, 6)) {
        return None;
    }
    // These models charge for cache writes, and would otherwise write each screenshot.
    body["prompt_cache_options"] = json!({"mode": "explicit"});
    part["prompt_cache_breakpoint"] = json!({"mode": "explicit"});
    Some(json!([part]))
}

/// None for a body that is no chat completion.
pub fn reply(body: &Value) -> Option<Reply> {
    let (choice, message) = (&body["choices"][0], &body["choices"][0]["message"]);
    let ending = choice["finish_reason"].as_str().unwrap_or_default();
    let fault = match message["refusal"].as_str().filter(|refusal| !refusal.is_empty()) {
        Some(refusal) => Some(Fault::Refused(refusal.to_owned())),
        None if ending.starts_with("content_filter") => Some(Fault::Refused(ending.to_owned())),
        None => matches!(ending, "length" | "repetition").then_some(Fault::CutOff),
    };
    if fault.is_none() && !message.is_object() {
        return None;
    }
    let text = message["content"].as_str().map_or_else(|| joined_text(&message["content"]), str::to_owned);
    let count = |path: &str| body["usage"].pointer(path).and_then(Value::as_u64).unwrap_or(0);
    let input = count("/prompt_tokens");
    // Gemini counts thinking only in the total.
    let rest_of_total = if input > 0 { count("/total_tokens").saturating_sub(input) } else { 0 };
    let output = count("/completion_tokens").max(rest_of_total);
    let cached = count("/prompt_tokens_details/cached_tokens");
    Some(Reply::new(text, fault, Usage { input, cached, output, estimated: false }))
}

/// The text among a list of blocks, which may also hold thinking.
pub fn joined_text(blocks: &Value) -> String {
    let texts = blocks.as_array().into_iter().flatten().filter(|block| block["type"] == "text");
    texts.filter_map(|block| block["text"].as_str()).collect()
}
