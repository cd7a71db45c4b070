//! The downloads under way, and those that have ended since the page last settled.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::json;

use super::cdp::{Cdp, Event, ROOT};
use super::state::{Scope, State};
use super::{Browser, targets};
use crate::surface::Activity;

/// For the server of a link that is marked as a download. No event tells of its request.
const ANSWER_PATIENCE: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Downloads {
    all: Vec<Download>,
    awaited_until: Option<Instant>,
    /// Whether the browser was told to report them.
    pub are_reported: bool,
}

struct Download {
    /// The browser writes it under this name.
    guid: String,
    name: String,
    stage: Stage,
    cause: Cause,
}

impl Download {
    fn is_awaited(&self) -> bool {
        self.stage == Stage::UnderWay && self.cause != Cause::Stranger
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    UnderWay,
    Complete,
    Broken,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Cause {
    LastAction,
    EarlierAction,
    /// One of an attached browser's other tabs. The folder holds for the whole browser.
    Stranger,
}

impl Downloads {
    pub fn expect_one(&mut self) {
        self.awaited_until = self.are_reported.then(|| Instant::now() + ANSWER_PATIENCE);
    }

    pub fn expect_none(&mut self) {
        self.awaited_until = None;
    }

    /// What has begun by now is no evidence for the action that follows.
    pub fn note_an_action(&mut self) {
        let own = self.all.iter_mut().filter(|download| download.cause == Cause::LastAction);
        own.for_each(|download| download.cause = Cause::EarlierAction);
    }

    pub fn are_busy(&self) -> bool {
        self.awaited_until.is_some_and(|until| Instant::now() < until)
            || self.all.iter().any(Download::is_awaited)
    }

    fn awaited_guids(&self) -> Vec<String> {
        self.all.iter().filter(|it| it.is_awaited()).map(|it| it.guid.clone()).collect()
    }

    pub fn are_outstanding(&self) -> bool {
        self.are_busy() || self.all.iter().any(|download| download.cause != Cause::Stranger)
    }
}

/// Takes a `Browser.downloadWillBegin`.
pub fn begin(cdp: &Cdp, state: &mut State, event: &Event) {
    let frame = event.text("/frameId");
    let is_ours = matches!(state.scope, Scope::Launched { .. })
        || state.tab(frame).is_some()
        || state.worlds.iter().any(|world| world.frame == frame);
    if let Some(tab) = state.tab_mut(frame) {
        tab.awaited = None;
        // It was opened for the download alone.
        if tab.blank_since.is_some() {
            targets::close(cdp, frame);
        }
    }
    state.downloads.awaited_until.take_if(|_| is_ours);
    let guid = event.text("/guid");
    // One that is resumed begins again.
    state.downloads.all.retain(|download| download.guid != guid);
    state.downloads.all.push(Download {
        guid: guid.to_owned(),
        name: event.text("/suggestedFilename").to_owned(),
        stage: Stage::UnderWay,
        cause: if is_ours { Cause::LastAction } else { Cause::Stranger },
    });
}

/// Takes a `Browser.downloadProgress`.
pub fn advance(state: &mut State, event: &Event) {
    if let Some(download) = state.downloads.all.iter_mut().find(|it| it.guid == event.text("/guid")) {
        download.stage = match event.text("/state") {
            "completed" => Stage::Complete,
            "canceled" => Stage::Broken,
            _ => Stage::UnderWay,
        };
    }
}

impl Browser {
    /// Gives the downloads that have ended their names, and tells `activity` of them.
    pub(super) fn shelve_downloads(&mut self, activity: &mut Activity) {
        let Some(shelf) = &mut self.shelf else { return };
        let mut ended = Vec::new();
        self.state.send_modify(|state| {
            ended.extend(state.downloads.all.extract_if(.., |download| download.stage != Stage::UnderWay))
        });
        for Download { guid, name, stage, cause } in ended {
            let saved: Result<PathBuf, String> = match stage {
                Stage::Complete => {
                    shelf.put(&guid, &name).map_err(|why| format!("could not be saved here: {why}"))
                }
                _ => {
                    shelf.discard(&guid);
                    Err("failed or was cancelled".into())
                }
            };
            match (saved, cause) {
                (_, Cause::Stranger) => {}
                (Err(why), _) => activity.failure = Some(format!("the download of \"{name}\" {why}")),
                (Ok(path), _) => {
                    if cause == Cause::LastAction && !activity.downloaded.contains(&path) {
                        activity.downloaded.push(path.clone());
                    }
                    if !self.downloaded.contains(&path) {
                        self.downloaded.push(path);
                    }
                }
            }
        }
    }

    /// Leaves no part of a file behind.
    pub(super) async fn abandon_downloads(&mut self) {
        self.shelve_downloads(&mut Activity::default());
        let guids = self.state.borrow().downloads.awaited_guids();
        for guid in guids {
            let cancelling = self.cdp.call(ROOT, "Browser.cancelDownload", json!({ "guid": guid }));
            tokio::time::timeout(Duration::from_secs(1), cancelling).await.ok();
            self.shelf.iter().for_each(|shelf| shelf.discard(&guid));
        }
    }
}
