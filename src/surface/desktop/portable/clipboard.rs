//! Borrowing the clipboard, to read a selection where the system keeps none.

use std::path::PathBuf;
use std::time::Duration;

use arboard::{Clipboard, ImageData};
use tokio_util::sync::CancellationToken;

use super::super::operator::until;
use crate::domain::Result;

/// With nothing selected, nothing is ever copied.
const COPY_PATIENCE: Duration = Duration::from_secs(1);

enum Content {
    Files(Vec<PathBuf>),
    Text { plain: String, html: Option<String> },
    Image(ImageData<'static>),
    Nothing,
}

/// An emptied clipboard. Dropping it puts the user's content back.
pub struct Borrowed<'a> {
    clipboard: &'a mut Clipboard,
    kept: Content,
}

impl<'a> Borrowed<'a> {
    /// None while another program holds it.
    pub fn from(clipboard: &'a mut Clipboard) -> Option<Self> {
        let kept = match (clipboard.get().file_list(), clipboard.get_text()) {
            (Ok(files), _) if !files.is_empty() => Content::Files(files),
            (_, Ok(plain)) => Content::Text { plain, html: clipboard.get().html().ok() },
            (_, Err(arboard::Error::ClipboardOccupied)) => return None,
            _ => clipboard.get_image().map_or(Content::Nothing, Content::Image),
        };
        clipboard.clear().ok()?;
        Some(Self { clipboard, kept })
    }

    pub fn await_text(&mut self) -> Result<Option<String>> {
        let copied = || Ok(self.clipboard.get_text().ok().filter(|text| !text.is_empty()));
        until(COPY_PATIENCE, &CancellationToken::new(), copied)
    }
}

impl Drop for Borrowed<'_> {
    fn drop(&mut self) {
        _ = match std::mem::replace(&mut self.kept, Content::Nothing) {
            Content::Files(files) => self.clipboard.set().file_list(&files),
            Content::Text { plain, html: Some(html) } => self.clipboard.set_html(html, Some(plain)),
            Content::Text { plain, html: None } => self.clipboard.set_text(plain),
            Content::Image(image) => self.clipboard.set_image(image),
            Content::Nothing => self.clipboard.clear(),
        };
    }
}
