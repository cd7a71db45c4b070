//! Errors that no retry mends, in each server's form and wording.

use serde_json::{Value, json};

use super::stand_in::{Answer, KEY, StandIn};

/// An error body as `provider` writes it.
fn body(provider: &str, status: u16, message: &str, code: &str) -> Value {
    match provider {
        "anthropic" => json!({"type": "error", "error": {"type": code, "message": message}}),
        "openai" | "ollama" => json!({"error": {"message": message, "param": null, "code": code}}),
        "gemini" => json!([{"error": {"code": status, "message": message, "details": [{"reason": code}]}}]),
        _ => json!({"error": {"code": status, "message": message, "type": code}}),
    }
}

async fn assert_stops(provider: &str, answer: Answer, problem: &str, mend: &str) {
    let server = StandIn::with([answer]).await;
    let error = server.ask(&format!("{provider}:m")).await.unwrap_err();
    assert!(error.problem().contains(problem) && error.mend().contains(mend), "{provider}: {error}");
    assert!(!["sk-test", "Zq81", "Xw42"].iter().any(|part| format!("{error:?}").contains(part)), "{error}");
    assert_eq!(server.requests().len(), 1, "{provider}: {error}");
}

async fn assert_all_stop(problem: &str, cases: &[(&str, u16, &str, &str, &str)]) {
    for &(provider, status, message, code, mend) in cases {
        assert_stops(provider, Answer::new(status, body(provider, status, message, code)), problem, mend)
            .await;
    }
}

#[tokio::test]
async fn a_wrong_key() {
    let masked = "Incorrect API key provided: sk-test-************Xw42.";
    let cases = [
        ("anthropic", 401, "invalid x-api-key", "authentication_error", "ANTHROPIC_API_KEY"),
        ("anthropic", 403, "Not for this key", "permission_error", "ANTHROPIC_API_KEY"),
        ("openai", 401, masked, "invalid_api_key", "OPENAI_API_KEY"),
        ("gemini", 400, "API key not valid. Please pass a valid API key.", "", "GEMINI_API_KEY"),
        ("openrouter", 401, KEY, "", "OPENROUTER_API_KEY"),
        ("llamacpp", 401, "Invalid API Key", "authentication_error", "HANDEYE_MODEL_KEY"),
    ];
    assert_all_stop("did not accept the key", &cases).await;
    assert_stops("vllm", Answer::new(401, json!({"error": "Unauthorized"})), "401: Unauthorized", "KEY")
        .await;
}

#[tokio::test]
async fn no_credit() {
    let cases = [
        ("anthropic", 400, "Your credit balance is too low to access the Anthropic API.", "", "credit"),
        ("openai", 429, "You exceeded your current quota", "insufficient_quota", "credit"),
        ("gemini", 429, "Quota exceeded for metric: requests, limit: 0, model: m", "", "credit"),
        ("gemini", 429, "Quota exceeded", "GenerateRequestsPerDayPerProjectPerModel-FreeTier", "credit"),
        ("openrouter", 402, "Insufficient credits", "", "credit"),
        ("openrouter", 403, "Key limit exceeded", "", "credit"),
    ];
    assert_all_stop("no credit or quota", &cases).await;
}

#[tokio::test]
async fn an_unknown_model() {
    let cases = [
        ("anthropic", 404, "model: m", "not_found_error", "--model"),
        ("openai", 404, "It does not exist", "model_not_found", "--model"),
        ("gemini", 404, "models/m is not found for API version v1main", "", "--model"),
        ("openrouter", 400, "m is not a valid model ID", "", "--model"),
        ("openrouter", 404, "No endpoints found for m.", "", "--model"),
        ("ollama", 404, "model 'm' not found", "", "ollama pull m"),
    ];
    assert_all_stop("has no model `m`", &cases).await;
    let old_vllm = json!({"object": "error", "message": "The model `m` does not exist.", "code": 404});
    assert_stops("vllm", Answer::new(404, old_vllm), "404: The model `m` does not", "--model").await;
}

#[tokio::test]
async fn a_model_without_vision() {
    let cases = [
        ("openai", 400, "Invalid content type. image_url is only supported by certain models.", "", "vision"),
        ("gemini", 400, "Image input modality is not enabled for models/m", "", "vision"),
        ("openrouter", 404, "No endpoints found that support image input", "", "vision"),
        ("vllm", 400, "m is not a multimodal model", "BadRequestError", "vision"),
        ("vllm", 400, "At most 0 image(s) may be provided in one prompt.", "", "vision"),
        ("llamacpp", 500, "image input is not supported by this server", "server_error", "--mmproj"),
        ("ollama", 500, "this model is missing data required for image input", "", "vision"),
        ("ollama", 400, "Multimodal data provided, but model does not support multimodal requests.", "", ""),
    ];
    assert_all_stop("takes no images", &cases).await;
}

#[tokio::test]
async fn a_small_context() {
    let cases = [
        ("anthropic", 400, "prompt is too long: 210000 tokens > 200000 maximum", "", "larger context"),
        ("openai", 400, "Too long", "context_length_exceeded", "larger context"),
        (
            "vllm",
            400,
            "'max_tokens' is too large. This model's maximum context length is 2048",
            "",
            "model-len",
        ),
        ("llamacpp", 400, "request (5000 tokens) exceeds the available context size", "", "--ctx-size"),
        ("ollama", 400, "the input length exceeds the context length", "", "OLLAMA_CONTEXT_LENGTH"),
    ];
    assert_all_stop("is too small", &cases).await;
}

#[tokio::test]
async fn an_openrouter_error_under_200() {
    let no_credit = json!({"error": {"code": 402, "message": "Insufficient credits"}});
    assert_stops("openrouter", Answer::new(200, no_credit), "no credit", "credit").await;
    let error = json!({"code": 400, "message": "Provider returned error",
        "metadata": {"raw": "prompt is too long"}});
    let in_choice = json!({"choices": [{"message": {"content": "half"}, "error": error}]});
    assert_stops("openrouter", Answer::new(200, in_choice), "is too small", "context").await;
}

#[tokio::test]
async fn other_dead_ends() {
    let one_image = Answer::error(400, "At most 1 image(s) may be provided in one prompt.");
    assert_stops("vllm", one_image, "fewer images", "--limit-mm-per-prompt").await;
    assert_stops("ollama", Answer::new(404, "404 page not found"), "is no chat API", "--model-url").await;
    assert_stops("anthropic", Answer::error(413, "Too large"), "too large", "smaller").await;
    assert_stops("openai", Answer::error(400, "max_tokens is too large: 100"), "too large: 100", "").await;
    assert_stops("vllm", Answer::new(200, " ".repeat(5 << 20)), "longer than 4 MiB", "--model-url").await;
}
