use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use crate::domain::Error;
use crate::onnx::{Device, Downloads};

/// How an [`Agent`](super::Agent) is set up. Start from the default and change what you need.
#[derive(Clone)]
#[non_exhaustive]
pub struct Options {
    /// The folder that holds the runs and the memory.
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
    /// The page's width and height in CSS pixels, or those of a virtual display.
    pub viewport: (u32, u32),
    /// The DevTools endpoint of a running browser, to use in place of launching one.
    pub cdp: Option<String>,
    /// A browser profile to use and keep.
    pub profile: Option<PathBuf>,
    /// A file of cookies and local storage to start with, in the format of Playwright's `storageState`.
    pub storage_state: Option<PathBuf>,
    /// Where to save such a file, once a run is done or unverified.
    pub save_state: Option<PathBuf>,
    /// The environment variable that holds `USER:PASSWORD` for HTTP authentication on the task's own origin.
    pub http_auth: Option<String>,
    /// The browser's proxy, such as `http://proxy.test:3128`.
    pub proxy: Option<String>,
    /// The environment variable that holds `USER:PASSWORD` for the proxy.
    pub proxy_auth: Option<String>,
    /// The folder for the files that a run downloads. By default `downloads` in the run's folder.
    pub downloads: Option<PathBuf>,
    /// Origins that a run may go to besides its first.
    pub allow: Vec<String>,
    /// Reads all text from the picture, and asks the browser or the desktop for none.
    pub pixels_only: bool,
    /// The most steps that a run may take.
    pub max_steps: usize,
    /// The longest that a run may take.
    pub timeout: Duration,
    /// How long a run waits for a person who has taken over the desktop or was asked for, before it ends as `blocked`.
    pub hand_back: Duration,
    /// A vision model for goals with no route, and for steps that fail, as `PROVIDER:NAME`.
    pub model: Option<String>,
    /// Its server, in place of the provider's own.
    pub model_url: Option<String>,
    /// When the model is asked.
    pub planner: Planner,
    /// How many proposals to ask for at once, up to 16. By default one, and three when in doubt.
    pub samples: Option<usize>,
    /// A large grounder for targets that the local models miss, as `DIALECT:NAME`.
    pub grounder: Option<String>,
    /// Its server. By default that of `model_url`.
    pub grounder_url: Option<String>,
    /// The most tokens that a run's calls may read and write together.
    pub max_tokens: Option<u64>,
    /// Whether runs recall earlier ones, and are learned from.
    pub memory: bool,
    /// A file of rules for the gate.
    pub policy: Option<PathBuf>,
    /// The files that a run may upload.
    pub files: Vec<PathBuf>,
    /// Puts the gate's question to a person, and may block until they answer. With none, the run ends as `blocked`.
    pub ask: Option<Ask>,
}

type Ask = Arc<dyn Fn(&str) -> bool + Send + Sync>;

/// When [`Options::model`] is asked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Planner {
    /// Only when nothing local is trusted.
    #[default]
    Auto,
    /// Never.
    Local,
    /// For every plan, even where the task states its route.
    Model,
}

impl FromStr for Planner {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name {
            "auto" => Ok(Self::Auto),
            "local" => Ok(Self::Local),
            "model" => Ok(Self::Model),
            _ => Err(Error::new(format!("`{name}` is not a planner"), "Use auto, local or model")),
        }
    }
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
            storage_state: None,
            save_state: None,
            http_auth: None,
            proxy: None,
            proxy_auth: None,
            downloads: None,
            allow: Vec::new(),
            pixels_only: false,
            max_steps: 150,
            timeout: Duration::from_secs(600),
            hand_back: Duration::from_secs(300),
            model: None,
            model_url: None,
            planner: Planner::default(),
            samples: None,
            grounder: None,
            grounder_url: None,
            max_tokens: None,
            memory: true,
            policy: None,
            files: Vec::new(),
            ask: None,
        }
    }
}
