use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::onnx::{Device, Downloads};

/// How an [`Agent`](super::Agent) is set up. Start from the default and change what you need.
#[derive(Clone)]
#[non_exhaustive]
pub struct Options {
    /// The folder that holds the runs.
    pub home: PathBuf,
    /// Where the models run.
    pub device: Device,
    /// A folder whose files replace the built-in models and the downloads.
    pub models: Option<PathBuf>,
    /// Told the name, the bytes so far and the total of each first-use download.
    pub on_download: Downloads,
    /// The browser to launch. By default the first one found.
    pub browser: Option<PathBuf>,
    /// Further arguments for the browser.
    pub browser_args: Vec<String>,
    /// Shows the browser's window.
    pub headed: bool,
    /// The page's width and height, in CSS pixels.
    pub viewport: (u32, u32),
    /// The DevTools endpoint of a running browser, to use in place of launching one.
    pub cdp: Option<String>,
    /// A browser profile to use and keep.
    pub profile: Option<PathBuf>,
    /// Origins that a run may go to besides its first.
    pub allow: Vec<String>,
    /// Reads all text from the picture, and asks the browser for none.
    pub pixels_only: bool,
    /// The most steps that a run may take.
    pub max_steps: usize,
    /// The longest that a run may take.
    pub timeout: Duration,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            home: dirs::data_local_dir().unwrap_or_else(std::env::temp_dir).join("handeye"),
            device: Device::default(),
            models: None,
            on_download: Arc::new(|_, _, _| ()),
            browser: None,
            browser_args: Vec::new(),
            headed: false,
            viewport: (1280, 800),
            cdp: None,
            profile: None,
            allow: Vec::new(),
            pixels_only: false,
            max_steps: 150,
            timeout: Duration::from_secs(600),
        }
    }
}
