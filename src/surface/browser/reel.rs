//! Pictures of a page that has yet to come to rest, on which a passing message may show.

use std::sync::Arc;
use std::time::{Duration, Instant};

use image::RgbImage;

use super::look::photograph;
use super::page::Page;

/// Most pages are at rest before the first one is due.
const INTERVAL: Duration = Duration::from_millis(200);
const MOST: usize = 12;

pub struct Reel {
    /// The latest ones, each unlike the one before.
    pub pictures: Vec<Arc<RgbImage>>,
    last: Instant,
}

impl Reel {
    pub fn new() -> Self {
        Self { pictures: Vec::new(), last: Instant::now() }
    }

    pub async fn advance(&mut self, page: &Page) {
        if self.last.elapsed() < INTERVAL || page.tab.is_loading() {
            return;
        }
        if let Some(Ok(picture)) = page.unless_leaving(photograph(page)).await
            && self.pictures.last() != Some(&picture.image)
        {
            self.pictures.push(picture.image);
            self.pictures.drain(..self.pictures.len().saturating_sub(MOST));
        }
        self.last = Instant::now();
    }
}
