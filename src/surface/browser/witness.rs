//! What a page says of itself: the characters inside a box, and which frame has the keyboard.

use serde::Deserialize;
use serde_json::json;

use super::cdp::Fault;
use super::page::Page;
use super::{Browser, sealed};
use crate::domain::{Error, Rect, Result};
use crate::surface::Testimony;

#[derive(Deserialize)]
struct Statement {
    words: Vec<(String, [f32; 4])>,
    value: Option<String>,
}

/// One frame's claim to the keyboard.
#[derive(Deserialize)]
struct Focus {
    depth: u32,
    /// None if the frame has passed the focus on, or has no origin.
    address: Option<String>,
}

impl Browser {
    #[tracing::instrument(name = "witness", skip_all)]
    pub(super) async fn testify(&self, boxes: &[Rect]) -> Result<Vec<Testimony>> {
        let (page, scale) = (self.page()?, self.picture.scale);
        let silence = vec![Testimony::default(); boxes.len()];
        if self.picture.native_list_open {
            return Ok(silence);
        }
        let asked: Vec<_> = boxes.iter().map(|&bounds| scale.box_to_page(bounds)).collect();
        let Some(statements) = page.if_it_answers(statements(&page, &asked)).await? else {
            return Ok(silence);
        };
        let testimony = |Statement { words, value }| Testimony { words: scale.words_to_image(words), value };
        Ok(statements.into_iter().map(testimony).collect())
    }

    pub(super) async fn focused_address(&self) -> Result<String> {
        let unknown =
            || Error::new("It is not known which frame has the keyboard", "Click the field, then type");
        let page = self.page()?;
        if page.tab.dialog.is_some() {
            // An embedded frame may have opened it.
            return Ok(page.tab.dialog_source);
        }
        let top: Focus = page.unless_leaving(page.ask("handeye.focus()")).await.ok_or_else(unknown)??;
        let frames = page.ask_frames::<Option<Focus>>("handeye.focus()").await;
        let mut claims: Vec<Focus> = frames.into_iter().flatten().chain([top]).collect();
        claims.sort_by_key(|claim| claim.depth);
        // The frames that have the focus form one chain from the top.
        let is_chain = claims.iter().zip(0..).all(|(claim, depth)| claim.depth == depth);
        claims.pop().filter(|_| is_chain).and_then(|claim| claim.address).ok_or_else(unknown)
    }
}

/// Asks once more if a box that seemed empty lay over a closed shadow root.
async fn statements(page: &Page, boxes: &[[f32; 4]]) -> std::result::Result<Vec<Statement>, Fault> {
    let question = format!("handeye.witness({})", json!(boxes));
    let statements: Vec<Statement> = page.ask(&question).await?;
    let silent =
        boxes.iter().zip(&statements).filter(|(_, said)| said.words.is_empty() && said.value.is_none());
    let silent: Vec<_> = silent.map(|(bounds, _)| *bounds).collect();
    if sealed::reveal(page, &silent).await { page.ask(&question).await } else { Ok(statements) }
}
