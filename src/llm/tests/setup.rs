//! Flags, keys and URLs. The defaults are only looked at, never called.

use super::stand_in::{Answer, BRISK, KEY, StandIn, client_at, prompt};
use crate::domain::Result;
use crate::llm::endpoint::Endpoint;
use crate::llm::provider::Provider;
use crate::llm::{Client, Pointer};

/// Each variable in `set` holds its own name.
fn endpoint(model: &str, url: Option<&str>, set: &[&str]) -> Result<Endpoint> {
    Endpoint::of_model(model, url, &|variable| set.contains(&variable).then(|| variable.to_owned()))
}

#[test]
fn each_provider_has_its_url_and_its_key() {
    let gemini = "https://generativelanguage.googleapis.com/v1beta/openai/chat/completions";
    for (provider, variable, url) in [
        ("anthropic", "ANTHROPIC_API_KEY", "https://api.anthropic.com/v1/messages"),
        ("openai", "OPENAI_API_KEY", "https://api.openai.com/v1/chat/completions"),
        ("gemini", "GEMINI_API_KEY", gemini),
        ("gemini", "GOOGLE_API_KEY", gemini),
        ("openrouter", "OPENROUTER_API_KEY", "https://openrouter.ai/api/v1/chat/completions"),
        ("vllm", "VLLM_API_KEY", "http://127.0.0.1:8000/v1/chat/completions"),
        ("llamacpp", "LLAMA_API_KEY", "http://127.0.0.1:8080/v1/chat/completions"),
        ("ollama", "HANDEYE_MODEL_KEY", "http://127.0.0.1:11434/v1/chat/completions"),
    ] {
        let model = format!("{provider}:maker/name:7b");
        let found = endpoint(&model, None, &[variable]).unwrap();
        assert_eq!((found.url.as_str(), found.key.as_deref()), (url, Some(variable)));
        assert_eq!((found.model.as_str(), &found.name), ("maker/name:7b", &model));
        assert_eq!(endpoint(&model, None, &[]).is_err(), url.starts_with("https"));
    }
}

#[test]
fn a_hosted_key_goes_only_to_its_provider() {
    let hosted = ["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY", "OPENROUTER_API_KEY"];
    for model in ["anthropic:m", "openai:m", "gemini:m", "openrouter:m", "vllm:m"] {
        for url in ["https://gateway.test", "http://api.openai.com/v1", "https://api.openai.com.other.test"] {
            assert_eq!(endpoint(model, Some(url), &hosted).unwrap().key, None);
            assert!(endpoint(model, Some(url), &["HANDEYE_MODEL_KEY"]).unwrap().key.is_some());
        }
    }
    let own = endpoint("openai:m", Some("https://api.openai.com/v1/"), &hosted).unwrap();
    assert_eq!((own.provider, own.key.as_deref()), (Provider::OpenAi, Some("OPENAI_API_KEY")));
}

#[test]
fn a_grounder_has_a_key_of_its_own() {
    let (served, every_key) = ((Provider::Compatible, "m"), |variable: &str| Some(variable.to_owned()));
    let found = Endpoint::of_grounder("gta1:m", served, Some("http://host.test"), &every_key).unwrap();
    assert_eq!(found.key.as_deref(), Some("HANDEYE_GROUNDER_KEY"));
}

#[test]
fn a_base_url_is_completed() {
    for (model, base, whole) in [
        ("openai:m", "http://host.test", "http://host.test/v1/chat/completions"),
        ("openai:m", "http://host.test/ai/?v=1", "http://host.test/ai/chat/completions?v=1"),
        ("openai:m", "http://host.test/v1/chat/completions", "http://host.test/v1/chat/completions"),
        ("anthropic:m", "http://host.test/claude", "http://host.test/claude/v1/messages"),
        ("anthropic:m", "http://host.test/v1", "http://host.test/v1/messages"),
    ] {
        assert_eq!(endpoint(model, Some(base), &[]).unwrap().url.as_str(), whole);
    }
}

#[test]
fn bad_input_says_how_to_mend_it_and_shows_no_secret() {
    for model in ["", "gpt-5", "openai:", "acme:m"] {
        assert!(Client::new(model, None).unwrap_err().mend().contains("anthropic, openai"));
    }
    for url in ["", "localhost:8000", "ada:hunter2@host.test", "http://ada:hunter2@", "file:///hunter2"] {
        let error = Client::new("vllm:m", Some(url)).unwrap_err().to_string();
        assert!(error.contains("--model-url") && !error.contains("hunter2"), "{error}");
    }
    for (key, expected) in [(" \n", "Set OPENAI_API_KEY"), ("hunter2\nmore", "characters that no key has")] {
        let error = Endpoint::of_model("openai:m", None, &|_| Some(key.into())).err().unwrap().to_string();
        assert!(error.contains(expected) && !error.contains("hunter2"), "{error}");
    }
}

#[tokio::test]
async fn credentials_in_a_url_are_used_and_never_shown() {
    let server = StandIn::with([Answer::error(401, "ada:hunter2 (YWRhOmh1bnRlcjI=) t0k3n is wrong")]).await;
    let url = format!("http://ada:hunter2@{}/v1?token=t0k3n", server.address);
    let client = client_at(endpoint("openai:m", Some(&url), &["OPENAI_API_KEY"]).unwrap(), BRISK);
    let error = client.ask(&prompt()).await.unwrap_err();
    let shown = format!("{client:?} {error:?}");
    assert!(!["hunter2", "YWRh", "t0k3n"].iter().any(|secret| shown.contains(secret)), "{shown}");
    assert!(error.mend().contains("HANDEYE_MODEL_KEY"));
    let request = &server.requests()[0];
    assert_eq!(request.headers["authorization"], "Basic YWRhOmh1bnRlcjI=");
    assert_eq!(request.uri, "/v1/chat/completions?token=t0k3n");
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let other = StandIn::with([Answer::fine()]).await;
    let moved = Answer::new(307, "").with("location", &format!("http://{}/?key={KEY}", other.address));
    let error = StandIn::with([moved]).await.ask("anthropic:m").await.unwrap_err().to_string();
    assert!(error.contains("redirects") && !error.contains(KEY), "{error}");
    assert!(other.requests().is_empty());
}

#[test]
fn clients_and_their_calls_can_cross_threads() {
    fn shared(_: &(impl Send + Sync)) {}
    fn sent(_: impl Send) {}
    let pointer = Pointer::new("gta1:m", Some("http://127.0.0.1:0")).unwrap();
    shared(&pointer);
    sent(pointer.client().ask(&prompt()));
}
