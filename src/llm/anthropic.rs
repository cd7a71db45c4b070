//! Anthropic's Messages API.

use serde_json::{Value, json};

use super::chat::{joined_text, text_part};
use super::message::{Fault, Prompt, Reply, Usage};
use super::picture::Encoded;
use super::quirk::{Quirk, Quirks};
use super::schema;
use crate::domain::{Error, Result};

/// This version rejects every `temperature`, so none is sent.
pub const VERSION: &str = "2026-10-21";
const MOST_IMAGES: usize = 100;
const MOST_LARGE_IMAGES: usize = 20;
const LARGE_SIDE: u32 = 2000;

/// Shrinking further is no way out: the caller maps points by the size that it was told.
pub fn check_images(parts: &[Encoded]) -> Result<()> {
    let long_side = |part: &Encoded| match part {
        Encoded::Image { size, .. } => Some(size.0.max(size.1)),
        Encoded::Text(_) => None,
    };
    let sides: Vec<u32> = parts.iter().filter_map(long_side).collect();
    let most = if sides.iter().any(|&side| side > LARGE_SIDE) { MOST_LARGE_IMAGES } else { MOST_IMAGES };
    if sides.len() > most {
        let problem = format!("Claude takes {most} images of this size at once, not {}", sides.len());
        return Err(Error::new(problem, "Send fewer or smaller images"));
    }
    Ok(())
}

pub fn request(model: &str, prompt: &Prompt, parts: &[Encoded], quirks: Quirks) -> Value {
    let content: Vec<Value> = parts.iter().map(|part| block(part, quirks)).collect();
    let messages = json!([{"role": "user", "content": content}]);
    let mut body = json!({"model": model, "max_tokens": prompt.most_tokens.max(1), "messages": messages});
    let system = quirks.system(prompt);
    if !system.is_empty() {
        body["system"] = json!([text_part(&system)]);
        if !quirks.has(Quirk::NoCacheMarks) {
            body["system"][0]["cache_control"] = json!({"type": "ephemeral"});
        }
    }
    if let Some((_, schema)) = quirks.schema(prompt) {
        let schema = schema::for_claude(schema.clone());
        body["output_config"] = json!({"format": {"type": "json_schema", "schema": schema}});
    }
    body
}

fn block(part: &Encoded, quirks: Quirks) -> Value {
    match part {
        Encoded::Text(text) => text_part(text),
        Encoded::Image { media_type, base64, .. } => {
            let source = json!({"type": "base64", "media_type": media_type, "data": base64});
            let mut block = json!({"type": "image", "source": source});
            if !quirks.has(Quirk::NoImageOptions) {
                // A silent downscale would shift every point in the reply.
                block["transformations"] = json!({"oversized_image": "error"});
            }
            block
        }
    }
}

/// None for a body that is no message.
pub fn reply(body: &Value) -> Option<Reply> {
    let mut text = joined_text(body.get("content").filter(|content| content.is_array())?);
    let fault = match body["stop_reason"].as_str().unwrap_or_default() {
        "refusal" => {
            let why =
                ["explanation", "category"].iter().find_map(|field| body["stop_details"][field].as_str());
            Some(Fault::Refused(why.unwrap_or("no reason given").to_owned()))
        }
        "max_tokens" | "model_context_window_exceeded" | "pause_turn" => Some(Fault::CutOff),
        "schema_enforcement_failed" => {
            text.clear();
            Some(Fault::Empty)
        }
        _ => None,
    };
    let count = |field: &str| body["usage"][field].as_u64().unwrap_or(0);
    let (cached, written) = (count("cache_read_input_tokens"), count("cache_creation_input_tokens"));
    let input = count("input_tokens").saturating_add(cached).saturating_add(written);
    Some(Reply::new(text, fault, Usage { input, cached, output: count("output_tokens"), estimated: false }))
}
