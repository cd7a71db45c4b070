//! The DevTools connection: calls with a time limit, and events in the order in which they came.
//!
//! This sits on chromiumoxide's `Connection`. Its `Handler` gives each kind of event a stream of its own,
//! which loses their order, and has a fixed time limit for calls.

use std::collections::HashMap;
use std::time::Duration;

use chromiumoxide::Connection;
use chromiumoxide::error::CdpError;
use chromiumoxide::types::{CallId, EventMessage, Message, Method, MethodId};
use futures::StreamExt;
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;

use crate::domain::Error;

pub const CALL_LIMIT: Duration = Duration::from_secs(30);

/// The session of the browser itself, as against that of a tab or frame.
pub const ROOT: &str = "";

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Event {
    pub method: MethodId,
    #[serde(default)]
    pub session_id: String,
    #[serde(default)]
    pub params: Value,
}

impl Event {
    /// The string at a JSON pointer into the parameters, or an empty one.
    pub fn text(&self, pointer: &str) -> &str {
        self.params.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
    }
}

impl Method for Event {
    fn identifier(&self) -> MethodId {
        self.method.clone()
    }
}

impl EventMessage for Event {
    fn session_id(&self) -> Option<&str> {
        Some(&self.session_id)
    }
}

/// Why a call has no result.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fault {
    Closed,
    Crashed,
    Silent,
    /// A dialog opened, or the tab closed.
    Interrupted,
    Rejected(String),
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Closed => {
                Self::new("The browser was closed or has crashed", "Run again, and leave it open")
            }
            Fault::Crashed => Self::new("The page crashed", "Check that memory is free, and run again"),
            Fault::Silent => {
                Self::new("The page does not answer", "Check that it works by hand, and run again")
            }
            Fault::Interrupted => Self::new("A dialog blocks the page", "Answer the dialog first"),
            Fault::Rejected(why) => Self::new(
                format!("The browser rejected a command: {why}"),
                "Run again, with a recent Chromium or Chrome",
            ),
        }
    }
}

pub type Reply = Result<Value, Fault>;

struct Call {
    session: String,
    method: &'static str,
    params: Value,
    reply: oneshot::Sender<Reply>,
}

#[derive(Clone)]
pub struct Cdp(mpsc::UnboundedSender<Call>);

impl Cdp {
    /// Gives the handle, and the wire that must be run for calls to go anywhere.
    pub async fn connect(address: &str) -> Result<(Self, Wire), String> {
        let connecting = timeout(Duration::from_secs(10), Connection::connect(address));
        let connection = connecting.await.map_err(|_| "no answer")?.map_err(|error| error.to_string())?;
        let (sender, calls) = mpsc::unbounded_channel();
        Ok((Self(sender), Wire { connection, calls }))
    }

    pub async fn call(&self, session: &str, method: &'static str, params: Value) -> Reply {
        let reply = timeout(CALL_LIMIT, self.submit(session, method, params));
        reply.await.map_err(|_| Fault::Silent)?.map_err(|_| Fault::Closed)?
    }

    /// Sends a call whose answer nobody needs.
    pub fn send(&self, session: &str, method: &'static str, params: Value) {
        drop(self.submit(session, method, params));
    }

    fn submit(&self, session: &str, method: &'static str, params: Value) -> oneshot::Receiver<Reply> {
        let (reply, receiver) = oneshot::channel();
        // On a closed connection the call is dropped, which the receiver sees.
        self.0.send(Call { session: session.to_owned(), method, params, reply }).ok();
        receiver
    }
}

pub struct Wire {
    connection: Connection<Event>,
    calls: mpsc::UnboundedReceiver<Call>,
}

impl Wire {
    /// Runs until the connection ends. An event is handled before any reply that came after it.
    pub async fn run(mut self, mut on_event: impl FnMut(&Event)) {
        let mut waiting: HashMap<CallId, oneshot::Sender<Reply>> = HashMap::new();
        loop {
            tokio::select! {
                Some(Call { session, method, params, reply }) = self.calls.recv() => {
                    let session = (session != ROOT).then(|| session.into());
                    waiting.retain(|_, reply| !reply.is_closed());
                    if let Ok(id) = self.connection.submit_command(method.into(), session, params) {
                        waiting.insert(id, reply);
                    }
                }
                message = self.connection.next() => match message {
                    Some(Ok(Message::Event(event))) => on_event(&event),
                    Some(Ok(Message::Response(response))) => {
                        let outcome = match response.error {
                            Some(error) => Err(Fault::Rejected(error.message)),
                            None => Ok(response.result.unwrap_or_default()),
                        };
                        if let Some(reply) = waiting.remove(&response.id) {
                            reply.send(outcome).ok();
                        }
                    }
                    Some(Err(CdpError::InvalidMessage(..))) => {}
                    Some(Err(_)) | None => return,
                },
            }
        }
    }
}
