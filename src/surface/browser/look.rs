//! Screenshots, and what the page can add to them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use image::{ImageFormat, Rgb, RgbImage};
use serde::Deserialize;
use serde_json::json;
use tokio::time::{sleep, timeout};

use super::Browser;
use super::cdp::{Fault, ROOT};
use super::page::Page;
use super::scale::Scale;
use crate::domain::{Rect, Result};
use crate::surface::Frame;

/// A capture fails when its document is replaced under it, and is then taken again.
const ATTEMPTS: u8 = 5;
const RETRY_PAUSE: Duration = Duration::from_millis(50);
/// The browser leaves a screenshot unanswered if the page changes its process meanwhile.
const SCREENSHOT_LIMIT: Duration = Duration::from_secs(10);

/// A page's word that nothing has changed is taken for this long, since a few changes escape it.
const FRESH: Duration = Duration::from_millis(300);

/// The last screenshot, with what was true of it.
pub struct Picture {
    pub image: Arc<RgbImage>,
    pub scale: Scale,
    pub native_list_open: bool,
    tooltip: Option<String>,
    password_boxes: Vec<Rect>,
    /// What the page said of itself before it, and when. None where the page may change unnoticed.
    pub sameness: Option<(Sameness, Instant)>,
}

/// The same for as long as a page looks the same: its own account, and the count of the browser's events.
type Sameness = (String, u64);

impl Picture {
    pub fn blank((width, height): (u32, u32)) -> Self {
        let image = Arc::new(RgbImage::from_pixel(width, height, Rgb([255; 3])));
        Self {
            image,
            scale: Scale(1.0),
            native_list_open: false,
            tooltip: None,
            password_boxes: Vec::new(),
            sameness: None,
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Survey {
    width: f32,
    pixel_ratio: f32,
    list_open: bool,
    tooltip: Option<String>,
    passwords: Vec<[f32; 4]>,
    epoch: Option<String>,
}

impl Browser {
    #[tracing::instrument(name = "capture", skip_all)]
    pub(super) async fn take_frame(&mut self) -> Result<Frame> {
        for attempt in 1..=ATTEMPTS {
            let page = self.page()?;
            if page.tab.dialog.is_some() {
                break;
            }
            match page.unless_leaving(self.renew_picture(&page, true)).await {
                None | Some(Ok(())) => break,
                Some(Err(Fault::Interrupted | Fault::Rejected(_))) if attempt < ATTEMPTS => {
                    sleep(RETRY_PAUSE).await
                }
                Some(Err(fault)) => return Err(fault.into()),
            }
        }
        let (tabs, tab) = (self.titles().await?, self.page()?.tab);
        Ok(Frame {
            image: self.picture.image.clone(),
            scale: self.picture.scale.0,
            location: Some(tab.url),
            tabs,
            windows: Vec::new(),
            dialog: tab.dialog,
            native_list_open: self.picture.native_list_open,
            tooltip: self.picture.tooltip.clone(),
            password_boxes: self.picture.password_boxes.clone(),
        })
    }

    /// Keeps the last picture if it still holds. Unless it is `needed`, takes only one that can be kept in that way.
    pub(super) async fn renew_picture(
        &mut self,
        page: &Page,
        needed: bool,
    ) -> std::result::Result<(), Fault> {
        let (survey, sameness) = survey(page).await?;
        let holds = |(before, when): &(Sameness, Instant)| {
            sameness.as_ref() == Some(before) && when.elapsed() < FRESH
        };
        if !self.picture.sameness.as_ref().is_some_and(holds) && (needed || sameness.is_some()) {
            let sameness = sameness.map(|sameness| (sameness, Instant::now()));
            self.picture = Picture { sameness, ..shoot(page, survey).await? };
        }
        Ok(())
    }

    async fn titles(&self) -> Result<Vec<String>> {
        let reply = self.cdp.call(ROOT, "Target.getTargets", json!({})).await?;
        let title = |id: &str| {
            let target = reply["targetInfos"].as_array()?.iter().find(|target| target["targetId"] == id)?;
            target["title"].as_str().map(str::to_owned)
        };
        Ok(self.state.borrow().tabs.iter().map(|tab| title(&tab.id).unwrap_or_default()).collect())
    }
}

pub async fn photograph(page: &Page) -> std::result::Result<Picture, Fault> {
    shoot(page, survey(page).await?.0).await
}

async fn survey(page: &Page) -> std::result::Result<(Survey, Option<Sameness>), Fault> {
    let (survey, lists) =
        tokio::join!(page.ask::<Survey>("handeye.survey()"), page.ask_frames::<bool>("handeye.listOpen()"));
    let mut survey = survey?;
    survey.list_open |= lists.contains(&true);
    let sameness = survey
        .epoch
        .take()
        .filter(|_| !survey.list_open)
        .map(|epoch| (epoch, page.state.borrow().events_heard));
    Ok((survey, sameness))
}

#[tracing::instrument(name = "capture", skip_all)]
async fn shoot(page: &Page, survey: Survey) -> std::result::Result<Picture, Fault> {
    let taking = page.call("Page.captureScreenshot", json!({ "format": "png", "optimizeForSpeed": true }));
    let unusable = || Fault::Rejected("it gave no screenshot".into());
    let shot = timeout(SCREENSHOT_LIMIT, taking).await.map_err(|_| unusable())??;
    let png = shot["data"].as_str().and_then(|data| STANDARD.decode(data).ok()).ok_or_else(unusable)?;
    let image =
        image::load_from_memory_with_format(&png, ImageFormat::Png).map_err(|_| unusable())?.into_rgb8();
    let scale = Scale::measure(image.width(), survey.width, survey.pixel_ratio);
    Ok(Picture {
        image: Arc::new(image),
        scale,
        native_list_open: survey.list_open,
        sameness: None,
        tooltip: survey.tooltip,
        password_boxes: survey.passwords.into_iter().map(|bounds| scale.box_to_image(bounds)).collect(),
    })
}
