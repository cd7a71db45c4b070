//! Calls to one tab, which give way when a dialog opens or the tab goes.

use std::time::Duration;

use futures::future::join_all;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::watch;
use tokio::time::timeout;

use super::cdp::{CALL_LIMIT, Cdp, Fault, Reply};
use super::state::{State, Tab, World};

/// An embedded frame that hangs must not hold up its page.
const FRAME_LIMIT: Duration = Duration::from_secs(1);

pub struct Page {
    pub cdp: Cdp,
    pub state: watch::Sender<State>,
    /// As it was when this handle was made.
    pub tab: Tab,
}

impl Page {
    pub async fn call(&self, method: &'static str, params: Value) -> Reply {
        self.unless_blocked(self.cdp.call(&self.tab.session, method, params)).await
    }

    pub fn top_world(&self) -> Option<World> {
        self.state.borrow().worlds.iter().find(|world| world.frame == self.tab.id).cloned()
    }

    /// Evaluates in the top frame's isolated world. The browser holds this back while a document is awaited.
    pub async fn ask<T: DeserializeOwned>(&self, expression: &str) -> Result<T, Fault> {
        let world = match self.top_world() {
            Some(world) => world,
            None => {
                // A document that has no scripts gets its worlds only when one is used.
                self.call("Runtime.evaluate", json!({ "expression": "0" })).await?;
                self.top_world().ok_or_else(|| Fault::Rejected("the page runs no scripts".into()))?
            }
        };
        self.evaluate(&world, expression).await
    }

    /// The answers of those embedded frames that give one.
    pub async fn ask_frames<T: DeserializeOwned>(&self, expression: &str) -> Vec<T> {
        let worlds: Vec<World> = self
            .state
            .borrow()
            .worlds_of(&self.tab)
            .filter(|world| world.frame != self.tab.id)
            .cloned()
            .collect();
        let asking = worlds.iter().map(|world| timeout(FRAME_LIMIT, self.evaluate(world, expression)));
        join_all(asking).await.into_iter().flatten().flatten().collect()
    }

    /// A page that awaits its successor answers nothing, for as long as the server takes.
    pub async fn unless_leaving<T>(&self, question: impl Future<Output = T>) -> Option<T> {
        tokio::select! {
            biased;
            Ok(_) = until(&self.state, |state| state.tab(&self.tab.id)?.awaited.clone()) => None,
            answer = question => Some(answer),
        }
    }

    /// None where the page is leaving, is blocked or cannot tell. Fails if it has died or hangs.
    pub async fn if_it_answers<T>(
        &self,
        question: impl Future<Output = Result<T, Fault>>,
    ) -> Result<Option<T>, Fault> {
        match self.unless_leaving(question).await {
            None | Some(Err(Fault::Interrupted | Fault::Rejected(_))) => Ok(None),
            Some(answer) => answer.map(Some),
        }
    }

    async fn evaluate<T: DeserializeOwned>(&self, world: &World, expression: &str) -> Result<T, Fault> {
        let params = json!({
            "expression": expression, "uniqueContextId": world.id, "returnByValue": true, "awaitPromise": true,
        });
        let mut reply =
            self.unless_blocked(self.cdp.call(&world.session, "Runtime.evaluate", params)).await?;
        if let Some(thrown) = reply.pointer("/exceptionDetails/exception/description") {
            return Err(Fault::Rejected(thrown.to_string()));
        }
        serde_json::from_value(reply["result"]["value"].take())
            .map_err(|_| Fault::Rejected("a script gave an answer of the wrong shape".into()))
    }

    async fn unless_blocked(&self, call: impl Future<Output = Reply>) -> Reply {
        tokio::select! {
            biased;
            Ok(fault) = until(&self.state, |state| state.obstacle(&self.tab.id)) => Err(fault),
            reply = call => reply,
        }
    }
}

/// Waits until the state yields something.
pub async fn until<T>(
    state: &watch::Sender<State>,
    yields: impl Fn(&State) -> Option<T>,
) -> Result<T, Fault> {
    let mut changes = state.subscribe();
    let waiting = async {
        loop {
            if let Some(found) = yields(&changes.borrow_and_update()) {
                return Ok(found);
            }
            changes.changed().await.map_err(|_| Fault::Closed)?;
        }
    };
    timeout(CALL_LIMIT, waiting).await.map_err(|_| Fault::Silent)?
}
