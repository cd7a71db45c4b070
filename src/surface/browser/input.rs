//! Delivers input, and lets go of whatever is held when that is cut short.

use serde_json::Value;

use super::cdp::{Cdp, Fault};
use super::page::Page;

const KEY: &str = "Input.dispatchKeyEvent";
const MOUSE: &str = "Input.dispatchMouseEvent";

pub enum Stroke {
    /// A move of the pointer or of its wheel.
    Move(Value),
    Hold {
        method: &'static str,
        down: Value,
        up: Value,
    },
    /// A key that goes down and up at once.
    Tap([Value; 2]),
    /// Lets go of what was held last.
    Release,
}

impl Stroke {
    pub fn key(down: Value, up: Value) -> Self {
        Self::Hold { method: KEY, down, up }
    }

    pub fn button(down: Value, up: Value) -> Self {
        Self::Hold { method: MOUSE, down, up }
    }
}

struct Held<'a> {
    cdp: &'a Cdp,
    session: &'a str,
    releases: Vec<(&'static str, Value)>,
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        for (method, up) in self.releases.drain(..).rev() {
            self.cdp.send(self.session, method, up);
        }
    }
}

/// Each stroke is taken by the page before the next is sent. A dialog or a closing tab ends the input early.
pub async fn deliver(page: &Page, strokes: Vec<Stroke>) -> Result<(), Fault> {
    let mut held = Held { cdp: &page.cdp, session: &page.tab.session, releases: Vec::new() };
    for stroke in strokes {
        let (method, event) = match stroke {
            Stroke::Move(event) => (MOUSE, event),
            Stroke::Tap([down, up]) => {
                page.cdp.send(&page.tab.session, KEY, down);
                (KEY, up)
            }
            Stroke::Hold { method, down, up } => {
                held.releases.push((method, up));
                (method, down)
            }
            Stroke::Release => held.releases.pop().expect("every release follows a hold"),
        };
        match page.call(method, event).await {
            Ok(_) => {}
            Err(Fault::Interrupted) => break,
            // The page that the press belonged to has gone.
            Err(Fault::Rejected(why)) if why.contains("closed") || why.contains("not found") => break,
            Err(fault) => return Err(fault),
        }
    }
    Ok(())
}
