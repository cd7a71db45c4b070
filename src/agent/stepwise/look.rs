//! The screen as a caller may see it: with no secret in its text or its picture.

use std::io::Cursor;

use image::ImageFormat;
use serde::Serialize;

use crate::agent::View;
use crate::domain::{Rect, Secrets};
use crate::sight::picture;
use crate::trajectory::{Element, Scrubber};

#[derive(Serialize)]
pub struct Look {
    pub location: Option<String>,
    /// The titles of a browser's tabs, or of a desktop's windows with the top one last.
    pub titles: Vec<String>,
    /// The question of a system dialog that blocks the page. It is in no picture.
    pub dialog: Option<String>,
    pub size: [u32; 2],
    pub elements: Vec<Element>,
    #[serde(skip)]
    unpainted: Unpainted,
}

/// What the picture is made from, for the few calls that ask for it.
struct Unpainted {
    view: View,
    masks: Vec<Rect>,
    scrubber: Scrubber,
}

impl Look {
    pub(super) fn of(view: &View, masks: Vec<Rect>, secrets: &Secrets) -> Self {
        let (View { frame, screen }, scrubber) = (view, Scrubber(secrets.clone()));
        let titles = frame.tabs.iter().chain(frame.windows.iter().map(|window| &window.title));
        Self {
            location: frame.location.as_deref().map(|location| scrubber.text(location)),
            titles: titles.map(|title| scrubber.text(title)).collect(),
            dialog: frame.dialog.as_ref().map(|dialog| scrubber.text(&dialog.message)),
            size: frame.image.dimensions().into(),
            elements: screen.elements.iter().map(|element| scrubber.element(element, &masks)).collect(),
            unpainted: Unpainted { view: view.clone(), masks, scrubber },
        }
    }

    /// With each element's box and id.
    pub fn png(&self) -> Vec<u8> {
        let Unpainted { view: View { frame, screen }, masks, scrubber } = &self.unpainted;
        let marked = picture::marked(&scrubber.picture(&frame.image, screen, masks), screen.elements.iter());
        let mut png = Cursor::new(Vec::new());
        marked.write_to(&mut png, ImageFormat::Png).expect("memory takes any picture");
        png.into_inner()
    }
}
