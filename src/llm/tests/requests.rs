//! What each provider is sent.

use std::sync::Arc;

use base64::Engine;
use image::RgbImage;
use serde_json::{Value, json};

use super::stand_in::{Answer, BRISK, KEY, Request, StandIn, client_at, prompt};
use crate::llm::endpoint::Endpoint;
use crate::llm::{Part, Pointer, Prompt};

async fn sent(model: &str, prompt: &Prompt) -> Request {
    let server = StandIn::with([Answer::fine()]).await;
    assert_eq!(server.client(model).ask(prompt).await.unwrap().text, "fine");
    server.requests().remove(0)
}

fn fields(body: &Value) -> String {
    body.as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ")
}

fn size_of(base64: &str) -> (u32, u32) {
    let bytes = base64::engine::general_purpose::STANDARD.decode(base64).unwrap();
    image::load_from_memory(&bytes).unwrap().into_rgb8().dimensions()
}

#[tokio::test]
async fn anthropic_gets_its_own_format() {
    let Request { uri, headers, mut body } = sent("anthropic:claude-sonnet-5-5", &prompt()).await;
    assert_eq!(uri, "/v1/messages");
    assert!(headers["x-api-key"] == KEY && !headers.contains_key("authorization"));
    assert_eq!(headers["anthropic-version"], "2026-10-21");
    assert_eq!(
        size_of(body["messages"][0]["content"][0]["source"]["data"].take().as_str().unwrap()),
        (56, 28)
    );
    let image = json!({"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": null},
        "transformations": {"oversized_image": "error"}});
    let schema = json!({"type": "object", "properties": {"index": {"type": "integer"}},
        "required": ["index"], "additionalProperties": false});
    let expected = json!({
        "model": "claude-sonnet-5-5",
        "max_tokens": 100,
        "system": [{"type": "text", "text": "Pick one.", "cache_control": {"type": "ephemeral"}}],
        "messages": [{"role": "user", "content": [image, {"type": "text", "text": "Which plan?"}]}],
        "output_config": {"format": {"type": "json_schema", "schema": schema}},
    });
    assert_eq!(body, expected);
}

#[tokio::test]
async fn each_chat_server_gets_its_own_fields() {
    let usual = "max_tokens messages model response_format temperature";
    for (model, expected) in [
        (
            "openai:gpt-4o",
            "max_completion_tokens messages model prompt_cache_key response_format temperature",
        ),
        ("vllm:m", "max_completion_tokens messages model response_format temperature"),
        ("gemini:m", usual),
        ("openrouter:maker/m", usual),
        ("llamacpp:m", usual),
        ("ollama:m:7b", usual),
    ] {
        let Request { uri, headers, body } = sent(model, &prompt()).await;
        assert_eq!(fields(&body), expected, "{model}");
        assert!(uri.path().ends_with("/chat/completions") && uri.query().is_none());
        assert_eq!(headers["authorization"], format!("Bearer {KEY}"));
        assert_eq!(headers["content-type"], "application/json");
        assert_eq!(body["model"], model.split_once(':').unwrap().1);
        assert_eq!(body["temperature"], 0);
        assert_eq!(body["messages"][0], json!({"role": "system", "content": "Pick one."}));
        let format = json!({"name": "verdict", "strict": true, "schema": prompt().schema.unwrap().1});
        assert_eq!(body["response_format"], json!({"type": "json_schema", "json_schema": format}));
        let image = &body["messages"][1]["content"][0]["image_url"];
        let data = image["url"].as_str().unwrap().strip_prefix("data:image/png;base64,").unwrap();
        assert_eq!((size_of(data), image["detail"] == "high"), ((56, 28), model.starts_with("openai")));
    }
}

#[tokio::test]
async fn an_unknown_server_gets_no_key_and_nothing_that_was_not_asked_for() {
    let server = StandIn::with([Answer::fine()]).await;
    let environment = |variable: &str| (variable == "OPENAI_API_KEY").then(|| KEY.to_owned());
    let url = format!("http://{}", server.address);
    let client = client_at(Endpoint::of_model("openai:gpt-6", Some(&url), &environment).unwrap(), BRISK);
    let parts = vec![Part::Text(" ".into()), Part::Text("Hello".into())];
    client
        .ask(&Prompt { system: String::new(), parts, schema: None, greedy: false, ..prompt() })
        .await
        .unwrap();
    let Request { headers, body, .. } = &server.requests()[0];
    assert!(!headers.contains_key("authorization"));
    let messages = json!([{"role": "user", "content": [{"type": "text", "text": "Hello"}]}]);
    assert_eq!(*body, json!({"model": "gpt-6", "max_tokens": 100, "messages": messages}));
}

#[tokio::test]
async fn the_system_prompt_is_marked_for_the_cache() {
    let claude = sent("openrouter:anthropic/claude-opus-4.7", &prompt()).await.body;
    assert_eq!(claude["messages"][0]["content"][0]["cache_control"], json!({"type": "ephemeral"}));
    assert!(!claude["response_format"].to_string().contains("minimum"));
    let gpt = sent("openai:gpt-5.6", &prompt()).await.body;
    assert_eq!(gpt["prompt_cache_options"], json!({"mode": "explicit"}));
    assert_eq!(gpt["messages"][0]["content"][0]["prompt_cache_breakpoint"], json!({"mode": "explicit"}));
    let other_question = Prompt { parts: vec![Part::Text("And now?".into())], ..prompt() };
    assert_eq!(
        gpt["prompt_cache_key"],
        sent("openai:gpt-5.6", &other_question).await.body["prompt_cache_key"]
    );
}

#[tokio::test]
async fn an_image_goes_at_the_size_that_the_client_tells() {
    let server = StandIn::with([Answer::fine()]).await;
    for (model, size) in [
        ("anthropic:claude-haiku-4-5", (1456, 819)),
        ("anthropic:claude-opus-4-7", (1920, 1080)),
        ("openrouter:anthropic/claude-sonnet-4.5", (1456, 819)),
        ("openai:gpt-4o", (1366, 768)),
        ("openai:gpt-5.4", (1650, 928)),
        ("ollama:m", (1920, 1080)),
    ] {
        assert_eq!(server.client(model).size_sent((1920, 1080)), size, "{model}");
    }
    let wide = Prompt { parts: vec![Part::Image(Arc::new(RgbImage::new(3136, 20)))], ..prompt() };
    let body = sent("anthropic:claude-haiku-4-5", &wide).await.body;
    assert_eq!(size_of(body["messages"][0]["content"][0]["source"]["data"].as_str().unwrap()), (1568, 10));
}

#[tokio::test]
async fn images_that_cannot_be_sent_are_not() {
    let server = StandIn::with([Answer::fine()]).await;
    for (count, width, problem) in [(21, 2001, "takes 20 images"), (101, 1, "takes 100"), (1, 0, "encoded")] {
        let parts = vec![Part::Image(Arc::new(RgbImage::new(width, 1))); count];
        let error = server.client("anthropic:claude-opus-5").ask(&Prompt { parts, ..prompt() }).await;
        assert!(error.unwrap_err().problem().contains(problem));
    }
    assert!(server.requests().is_empty());
}

#[tokio::test]
async fn a_grounder_is_asked_and_its_point_mapped_back() {
    let server =
        StandIn::with([Answer::new(200, json!({"choices": [{"message": {"content": "(56,28)"}}]}))]).await;
    let pointer = Pointer::new("gta1:maker/GTA1:q4", Some(&format!("http://{}/v1", server.address))).unwrap();
    let question = pointer.question(&RgbImage::new(120, 60), "Save").unwrap();
    let reply = pointer.client().ask(&question).await.unwrap();
    assert_eq!(pointer.point(&reply.text, (120, 60)), Some(crate::domain::Point::new(60.0, 30.0)));
    let body = &server.requests()[0].body;
    assert!(body["model"] == "maker/GTA1:q4" && body["temperature"] == 0);
    let url = body["messages"][1]["content"][0]["image_url"]["url"].as_str().unwrap();
    assert_eq!(size_of(url.split_once(',').unwrap().1), (112, 56));
}
