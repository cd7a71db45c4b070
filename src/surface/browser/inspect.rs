//! What the page itself knows, for labelling a collection. None of it reaches the agent.

use serde::Deserialize;
use serde_json::json;

use super::Browser;
use crate::domain::{Declared, Result};

#[derive(Deserialize)]
struct Control {
    role: String,
    names: Vec<String>,
    #[serde(rename = "box")]
    bounds: [f32; 4],
}

impl Browser {
    pub(super) async fn declared(&self) -> Result<Vec<Declared>> {
        let (page, scale) = (self.page()?, self.picture.scale);
        if self.picture.native_list_open {
            return Ok(Vec::new());
        }
        let controls: Vec<Control> =
            page.if_it_answers(page.ask("handeye.controls()")).await?.unwrap_or_default();
        let declared =
            |Control { role, names, bounds }| Declared { role, names, bounds: scale.box_to_image(bounds) };
        Ok(controls.into_iter().map(declared).collect())
    }

    /// Evaluates in the page's own world, where its scripts keep their state.
    pub(super) async fn truth_of(&self, script: &str) -> Result<std::result::Result<bool, String>> {
        let params = json!({ "expression": script, "returnByValue": true, "awaitPromise": true });
        let reply = self.page()?.call("Runtime.evaluate", params).await?;
        Ok(match reply.get("exceptionDetails") {
            Some(thrown) => {
                let words = thrown["exception"]["description"].as_str().and_then(|all| all.lines().next());
                Err(words.map_or_else(|| thrown["exception"]["value"].to_string(), str::to_owned))
            }
            None => Ok(reply["result"]["value"] == true),
        })
    }
}
