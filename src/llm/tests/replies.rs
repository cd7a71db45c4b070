//! Replies, their faults and their counts.

use serde_json::{Value, json};

use super::stand_in::{Answer, KEY, StandIn};
use crate::llm::{Fault, Reply, Usage};

async fn reply(model: &str, body: Value) -> Reply {
    StandIn::with([Answer::new(200, body)]).await.ask(model).await.unwrap()
}

fn refused(why: &str) -> Option<Fault> {
    Some(Fault::Refused(why.into()))
}

#[tokio::test]
async fn a_chat_reply_shows_its_fault() {
    let filtered = "content_filter: PROHIBITED_CONTENT";
    for (choice, fault) in [
        (json!({"message": {"content": "ok", "refusal": null}, "finish_reason": null, "error": null}), None),
        (json!({"message": {"content": [{"type": "text", "text": "ok"}]}, "finish_reason": "new"}), None),
        (json!({"message": {"content": null, "refusal": "I cannot"}}), refused("I cannot")),
        (json!({"finish_reason": filtered}), refused(filtered)),
        (json!({"message": {"content": "{}"}, "finish_reason": "length"}), Some(Fault::CutOff)),
        (json!({"message": {"content": null}, "finish_reason": "length"}), Some(Fault::CutOff)),
        (json!({"message": {"content": "aaa"}, "finish_reason": "repetition"}), Some(Fault::CutOff)),
        (
            json!({"message": {"content": " ", "reasoning": "hm"}, "finish_reason": "stop"}),
            Some(Fault::Empty),
        ),
    ] {
        assert_eq!(reply("gemini:m", json!({"choices": [choice]})).await.fault, fault, "{choice}");
    }
}

#[tokio::test]
async fn an_anthropic_reply_shows_its_fault() {
    let content = json!([{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "o"},
        {"type": "text", "text": "k"}]);
    for (ending, text, fault) in [
        ("end_turn", "ok", None),
        ("max_tokens", "ok", Some(Fault::CutOff)),
        ("model_context_window_exceeded", "ok", Some(Fault::CutOff)),
        ("refusal", "ok", refused("Not this")),
        ("schema_enforcement_failed", "", Some(Fault::Empty)),
    ] {
        let body =
            json!({"content": content, "stop_reason": ending, "stop_details": {"explanation": "Not this"}});
        let reply = reply("anthropic:m", body).await;
        assert_eq!((reply.text.as_str(), reply.fault), (text, fault));
    }
}

#[tokio::test]
async fn moderation_is_a_refusal_and_no_error() {
    let answer =
        Answer::error(403, "m requires moderation on OpenAI. Your input was flagged for \"harassment\"");
    let fault = StandIn::with([answer]).await.ask("openrouter:m").await.unwrap().fault.unwrap();
    assert!(fault.to_string().starts_with("the model refused: m requires moderation"));
}

#[tokio::test]
async fn tokens_are_counted_alike_for_all() {
    let counted = Usage { input: 900, cached: 800, output: 50, estimated: false };
    let claude = json!({"input_tokens": 70, "cache_read_input_tokens": 800, "cache_creation_input_tokens": 30,
        "output_tokens": 50});
    assert_eq!(reply("anthropic:m", json!({"content": [], "usage": claude})).await.usage, counted);
    let chat = |usage| json!({"choices": [{"message": {"content": "12345678"}}], "usage": usage});
    let thinking = json!({"prompt_tokens": 900, "completion_tokens": 20, "total_tokens": 950,
        "prompt_tokens_details": {"cached_tokens": 800}});
    assert_eq!(reply("gemini:m", chat(thinking)).await.usage, counted);

    let mut total = reply("vllm:m", chat(Value::Null)).await.usage;
    assert_eq!(total, Usage { input: 8, cached: 0, output: 2, estimated: true });
    total += counted;
    assert_eq!(total, Usage { input: 908, cached: 800, output: 52, estimated: true });
}

#[tokio::test]
async fn a_key_that_a_reply_echoes_is_hidden() {
    let reply = reply("vllm:m", json!({"choices": [{"message": {"content": KEY, "refusal": KEY}}]})).await;
    assert_eq!((reply.text.as_str(), reply.fault), ("[hidden]", refused("[hidden]")));
}
