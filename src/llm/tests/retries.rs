//! Asking again: after a passing fault, or without a parameter that was rejected.

use std::time::Duration;

use serde_json::{Value, json};

use super::stand_in::{Answer, BRISK, KEY, StandIn, client_at, prompt};
use crate::llm::endpoint::Endpoint;
use crate::llm::retry::Patience;

#[tokio::test]
async fn a_passing_fault_is_retried() {
    let gemini = json!([{"error": {"code": 429, "message": "You exceeded your current quota",
        "details": [{"violations": [{"quotaId": "RequestsPerMinute"}]}, {"retryDelay": "0.01s"}]}}]);
    let aborted = json!({"choices": [{"message": {"content": "half"}, "finish_reason": "abort"}]});
    for (model, fault) in [
        ("anthropic:m", Answer::error(529, "Overloaded")),
        ("anthropic:m", Answer::error(429, "Slow down").with("retry-after", "0.01")),
        ("openai:m", Answer::error(429, "Rate limit reached").with("retry-after-ms", "5")),
        ("openai:m", Answer::error(408, "")),
        ("openai:m", Answer::error(409, "")),
        ("openai:m", Answer::error(400, "").with("x-should-retry", "true")),
        ("gemini:m", Answer::new(429, gemini)),
        ("openrouter:m", Answer::new(200, json!({"error": {"code": 502, "message": "Provider down"}}))),
        ("vllm:m", Answer::new(200, aborted)),
        ("llamacpp:m", Answer::error(503, "Loading model")),
        ("ollama:m", Answer::new(504, "<html>Gateway Timeout</html>")),
    ] {
        let server = StandIn::with([fault.clone(), fault, Answer::fine()]).await;
        assert_eq!(server.ask(model).await.unwrap().text, "fine");
        assert_eq!(server.requests()[0].body, server.requests()[2].body, "{model}");
    }
}

#[tokio::test]
async fn retries_end() {
    let slow_gemini = json!([{"error": {"message": "Quota", "details": [{"retryDelay": "500s"}]}}]);
    let far_date = "Fri, 01 Jan 2100 00:00:00 GMT";
    for (model, answer, tries, words) in [
        ("openai:m", Answer::error(500, KEY), 3, "failed to answer in 3 tries (HTTP 500: [hidden])"),
        ("openai:m", Answer::error(429, "Slow down"), 3, "rate limit in 3 tries"),
        ("openai:m", Answer::error(500, "").with("x-should-retry", "false"), 1, "failed to answer"),
        ("openai:m", Answer::error(429, "").with("retry-after", "121"), 1, "Try again in 121 s"),
        ("openai:m", Answer::error(503, "").with("retry-after", far_date), 1, "as the server asks"),
        ("gemini:m", Answer::new(429, slow_gemini), 1, "Try again in 500 s"),
        ("gemini:m", Answer::error(501, ""), 1, "failed to answer"),
        ("vllm:m", Answer::new(200, format!("<html>{KEY}</html>")), 3, "no chat reply: `<html>[hidden]"),
        ("vllm:m", Answer::new(200, json!({"choices": []})), 3, "no chat reply"),
        ("anthropic:m", Answer::new(200, "[1]"), 3, "no chat reply"),
    ] {
        let server = StandIn::with([answer]).await;
        let error = server.ask(model).await.unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
        assert_eq!(server.requests().len(), tries, "{error}");
    }
}

#[tokio::test]
async fn a_server_that_is_down_or_silent_is_named() {
    // Holding the port without listening keeps it from any other program.
    let down = tokio::net::TcpSocket::new_v4().unwrap();
    down.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let silent = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    for (address, timeout, words) in [
        (down.local_addr().unwrap(), BRISK.timeout, "was not reached in 3 tries"),
        (silent.local_addr().unwrap(), Duration::from_millis(50), "gave no answer"),
    ] {
        let endpoint =
            Endpoint::of_model("vllm:m", Some(&format!("http://ada:hunter2@{address}")), &|_| None);
        let client = client_at(endpoint.unwrap(), Patience { timeout, ..BRISK });
        let error = client.ask(&prompt()).await.unwrap_err().to_string();
        assert!(error.contains(words) && error.contains(&address.to_string()), "{error}");
        assert!(!error.contains("hunter2"), "{error}");
    }
}

/// A server that answers `message` to every request that holds `rejected`.
async fn rejecting(rejected: &'static str, message: &'static str) -> StandIn {
    let answer = move |_, body: &Value| match body.to_string().contains(rejected) {
        true => Answer::error(400, message),
        false => Answer::fine(),
    };
    StandIn::answering(answer).await
}

#[tokio::test]
async fn a_rejected_parameter_is_changed_and_remembered() {
    let in_words = "fits this schema";
    for (model, rejected, message, kept) in [
        ("openai:m", "temperature", "Unsupported value: 'temperature' does not support 0", "response_format"),
        ("llamacpp:m", "max_tokens", "Unsupported parameter: 'max_tokens'", "max_completion_tokens"),
        (
            "vllm:m",
            "max_completion_tokens",
            "max_completion_tokens: Extra inputs are not permitted",
            "max_tokens",
        ),
        ("openai:m", "response_format", "'response_format' of type 'json_schema' is not supported", in_words),
        ("gemini:m", "response_format", "JSON mode is not enabled for models/m", in_words),
        ("anthropic:m", "output_config", "This model does not support output_config.format", in_words),
        ("anthropic:m", "transformations", "image.transformations: Extra inputs are not permitted", "image"),
        ("anthropic:m", "cache_control", "cache_control is not allowed", "Pick one."),
        ("openai:gpt-6", "prompt_cache", "Unknown parameter: 'prompt_cache_options'", "Pick one."),
        ("vllm:m", "\"system\"", "System role not supported", "Pick one."),
    ] {
        let server = rejecting(rejected, message).await;
        let client = server.client(model);
        for _ in 0..2 {
            assert_eq!(client.ask(&prompt()).await.unwrap().text, "fine");
        }
        assert_eq!(server.requests().len(), 3, "{message}");
        assert!(server.requests()[2].body.to_string().contains(kept), "{message}");
    }
}

#[tokio::test]
async fn concurrent_calls_each_adapt() {
    let server = rejecting("max_tokens", "Unsupported parameter: 'max_tokens'").await;
    let (client, prompt) = (server.client("ollama:m"), prompt());
    futures::future::try_join_all((0..4).map(|_| client.ask(&prompt))).await.unwrap();
    assert!(server.requests().len() <= 8);
}

#[tokio::test]
async fn a_change_that_does_not_help_is_bounded_and_forgotten() {
    let server = rejecting("model", "Unsupported: temperature, max_tokens, response_format").await;
    let client = server.client("ollama:m");
    for _ in 0..2 {
        assert!(client.ask(&prompt()).await.unwrap_err().problem().contains("rejected the request"));
    }
    let requests = server.requests();
    assert_eq!((requests.len(), &requests[0].body), (8, &requests[4].body));
}
