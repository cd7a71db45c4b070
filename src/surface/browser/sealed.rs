//! A closed shadow root is hidden from every script. The protocol can still hand it to ours.

use serde_json::json;

use super::page::Page;

const MOST_AT_A_TIME: usize = 4;

/// Shows the witness the closed roots that lie under the boxes. True if there were any.
pub async fn reveal(page: &Page, boxes: &[[f32; 4]]) -> bool {
    let mut any = false;
    for _ in 0..MOST_AT_A_TIME {
        let Some(was_a_host) = try_the_next(page, boxes).await else { break };
        any |= was_a_host;
    }
    any
}

async fn try_the_next(page: &Page, boxes: &[[f32; 4]]) -> Option<bool> {
    let world = page.top_world()?;
    let seeking = json!({ "expression": format!("handeye.possibleHost({})", json!(boxes)), "uniqueContextId": world.id });
    let found = page.call("Runtime.evaluate", seeking).await.ok()?;
    let host = json!({ "objectId": found["result"]["objectId"].as_str()?, "depth": 0, "pierce": true });
    let described = page.call("DOM.describeNode", host).await.ok()?;
    if let Some(root) =
        described["node"]["shadowRoots"].get(0).filter(|root| root["shadowRootType"] == "closed")
    {
        let resolving = json!({ "backendNodeId": root["backendNodeId"], "executionContextId": world.number });
        let root = page.call("DOM.resolveNode", resolving).await.ok()?;
        let telling = json!({
            "objectId": root["object"]["objectId"], "functionDeclaration": "function () { handeye.reveal(this) }",
        });
        page.call("Runtime.callFunctionOn", telling).await.ok()?;
        return Some(true);
    }
    Some(false)
}
