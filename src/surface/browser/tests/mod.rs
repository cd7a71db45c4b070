//! Tests with a real browser, on pages that they serve. A launch is slow, so each test covers one topic.

mod input;
mod lifecycle;
mod pictures;
mod settling;
mod tabs;
mod witness;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Router;
use axum::extract::State;
use axum::http::{StatusCode, Uri};
use axum::response::{Html, IntoResponse, Redirect, Response};
use serde_json::{Value, json};

use super::{Browser, BrowserOptions};
use crate::domain::{Action, Point, Rect, Secrets, Text};
use crate::surface::{Activity, Frame, Surface};

const LIMIT: Duration = Duration::from_secs(30);

#[derive(Default)]
struct Content {
    pages: HashMap<String, String>,
    requested: Vec<String>,
}

/// Serves its pages, and `/slow`, `/never`, `/broken` and `/redirect?ADDRESS`.
struct Site {
    origin: String,
    content: Arc<Mutex<Content>>,
}

impl Site {
    /// To a browser, `127.0.0.1` and `localhost` are different sites.
    async fn start(host: &str) -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let origin = format!("http://{host}:{}", listener.local_addr().unwrap().port());
        let content = Arc::<Mutex<Content>>::default();
        let routes = Router::new().fallback(respond).with_state(content.clone());
        tokio::spawn(async { axum::serve(listener, routes).await });
        Self { origin, content }
    }

    /// Gives the page's address.
    fn add(&self, path: &str, html: &str) -> String {
        let page = format!("<!doctype html><title>{path}</title><body>{html}");
        self.content.lock().unwrap().pages.insert(path.to_owned(), page);
        format!("{}{path}", self.origin)
    }

    fn was_asked_for(&self, path: &str) -> bool {
        self.content.lock().unwrap().requested.iter().any(|requested| requested == path)
    }
}

async fn respond(State(content): State<Arc<Mutex<Content>>>, uri: Uri) -> Response {
    content.lock().unwrap().requested.push(uri.path().to_owned());
    match uri.path() {
        "/slow" => {
            tokio::time::sleep(Duration::from_millis(700)).await;
            Html("<p id=late>Late").into_response()
        }
        "/never" => std::future::pending().await,
        "/broken" => (StatusCode::INTERNAL_SERVER_ERROR, "Broken").into_response(),
        "/redirect" => Redirect::to(uri.query().unwrap()).into_response(),
        path => Html(content.lock().unwrap().pages.get(path).cloned().unwrap_or_default()).into_response(),
    }
}

/// A browser that may load its own site alone.
struct Rig {
    browser: Browser,
    site: Site,
}

impl Rig {
    async fn start() -> Self {
        Self::with(&BrowserOptions::default()).await
    }

    async fn with(options: &BrowserOptions) -> Self {
        let site = Site::start("127.0.0.1").await;
        let own = format!("{}/", site.origin);
        let browser = Browser::open(options, Arc::new(move |url| url.starts_with(&own))).await.unwrap();
        Self { browser, site }
    }

    async fn show(&mut self, html: &str) -> Frame {
        let url = self.site.add("/page", html);
        assert!(self.act(Action::Navigate { url }).await.navigated);
        self.look().await
    }

    async fn look(&mut self) -> Frame {
        self.browser.capture().await.unwrap()
    }

    async fn perform(&mut self, action: Action) {
        self.browser.perform(&action, &Secrets::default()).await.unwrap();
    }

    async fn act(&mut self, action: Action) -> Activity {
        self.perform(action).await;
        let activity = self.browser.settle(LIMIT).await.unwrap();
        assert!(!activity.pending);
        activity
    }

    async fn click(&mut self, id: &str) -> Activity {
        let at = self.centre(id).await;
        self.act(Action::click(at)).await
    }

    async fn write(&mut self, text: &str) -> Activity {
        self.act(Action::Type { text: Text::plain(text) }).await
    }

    async fn press(&mut self, chord: &str) -> Activity {
        self.act(Action::Press { chord: chord.parse().unwrap() }).await
    }

    /// Evaluates in the page's own world.
    async fn read(&self, expression: &str) -> Value {
        let params = json!({ "expression": expression, "returnByValue": true });
        let mut reply = self.browser.page().unwrap().call("Runtime.evaluate", params).await.unwrap();
        assert!(reply["exceptionDetails"].is_null(), "{reply}");
        reply["result"]["value"].take()
    }

    async fn bounds(&self, id: &str) -> Rect {
        let edges = format!("(r => [r.left, r.top, r.right, r.bottom])({id}.getBoundingClientRect())");
        self.browser.picture.scale.box_to_image(serde_json::from_value(self.read(&edges).await).unwrap())
    }

    async fn centre(&self, id: &str) -> Point {
        self.bounds(id).await.centre()
    }

    async fn location(&mut self) -> String {
        self.look().await.location.unwrap()
    }
}
