//! A server that gives scripted answers and keeps the requests.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::http::{HeaderMap, StatusCode, Uri};
use image::RgbImage;
use serde_json::{Value, json};

use crate::domain::Result;
use crate::llm::endpoint::Endpoint;
use crate::llm::retry::Patience;
use crate::llm::{Client, Part, Prompt, Reply};

pub const KEY: &str = "sk-test-Zq81LmNo77PvXw42";
pub const BRISK: Patience = Patience {
    timeout: Duration::from_mins(1),
    first_wait: Duration::from_millis(1),
    longest_wait: Duration::from_mins(2),
};

#[derive(Clone)]
pub struct Answer {
    status: u16,
    headers: HeaderMap,
    body: String,
}

impl Answer {
    pub fn new(status: u16, body: impl ToString) -> Self {
        Self { status, headers: HeaderMap::new(), body: body.to_string() }
    }

    /// Reads as "fine" in both protocols.
    pub fn fine() -> Self {
        let choice = json!({"message": {"content": "fine"}, "finish_reason": "stop"});
        Self::new(200, json!({"choices": [choice], "content": [{"type": "text", "text": "fine"}]}))
    }

    pub fn error(status: u16, message: &str) -> Self {
        Self::new(status, json!({"error": {"message": message}}))
    }

    pub fn with(mut self, header: &'static str, value: &str) -> Self {
        self.headers.insert(header, value.parse().unwrap());
        self
    }
}

#[derive(Clone)]
pub struct Request {
    pub uri: Uri,
    pub headers: HeaderMap,
    pub body: Value,
}

pub struct StandIn {
    pub address: std::net::SocketAddr,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl StandIn {
    /// Gives the answers in turn, and the last one from then on.
    pub async fn with(answers: impl Into<Vec<Answer>>) -> Self {
        let answers = answers.into();
        Self::answering(move |turn, _| answers[turn.min(answers.len() - 1)].clone()).await
    }

    pub async fn answering(answer: impl Fn(usize, &Value) -> Answer + Clone + Send + Sync + 'static) -> Self {
        let requests = Arc::new(Mutex::new(Vec::new()));
        let kept = requests.clone();
        let handler = move |uri: Uri, headers: HeaderMap, body: String| async move {
            let (mut kept, body) = (kept.lock().unwrap(), serde_json::from_str(&body).unwrap_or_default());
            let answer = answer(kept.len(), &body);
            kept.push(Request { uri, headers, body });
            (StatusCode::from_u16(answer.status).unwrap(), answer.headers, answer.body)
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        tokio::spawn(axum::serve(listener, axum::Router::new().fallback(handler)).into_future());
        Self { address, requests }
    }

    /// A client that takes this server for the provider's own.
    pub fn client(&self, model: &str) -> Client {
        let mut endpoint = Endpoint::of_model(model, None, &|_| Some(KEY.into())).unwrap();
        endpoint.url = format!("http://{}{}", self.address, endpoint.url.path()).parse().unwrap();
        client_at(endpoint, BRISK)
    }

    pub async fn ask(&self, model: &str) -> Result<Reply> {
        self.client(model).ask(&prompt()).await
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

pub fn client_at(endpoint: Endpoint, patience: Patience) -> Client {
    assert!(endpoint.is_loopback());
    let limits = endpoint.provider.image_limits(&endpoint.model);
    Client::at(endpoint, limits, patience).unwrap()
}

pub fn prompt() -> Prompt {
    let schema = json!({"type": "object", "properties": {"index": {"type": "integer", "minimum": 0}},
        "required": ["index"], "additionalProperties": false});
    Prompt {
        system: "Pick one.".into(),
        parts: vec![Part::Image(Arc::new(RgbImage::new(56, 28))), Part::Text("Which plan?".into())],
        schema: Some(("verdict", schema)),
        most_tokens: 100,
        greedy: true,
    }
}
