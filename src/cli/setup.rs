//! Flags that several commands share, as the library's options.

use std::io::{IsTerminal, stderr, stdin};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use handeye::{Device, Options, Planner};

use super::progress::download_bar;

#[derive(Args)]
#[command(next_help_heading = "Local models")]
pub struct Models {
    /// Where the models run: auto, cpu, cuda, coreml or directml
    #[arg(long, default_value = "auto")]
    device: Device,
    /// A folder whose files replace the built-in models and the downloads
    #[arg(long, value_name = "DIR")]
    models: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Browser")]
pub struct Browser {
    /// Use a running browser, such as http://127.0.0.1:9222
    #[arg(long, value_name = "ENDPOINT")]
    cdp: Option<String>,
    /// The Chromium, Chrome or Edge to launch
    #[arg(long, value_name = "PATH")]
    browser: Option<PathBuf>,
    /// Pass an argument to the browser
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    browser_arg: Vec<String>,
    /// The size of the page, or of a virtual display [default: 1280x800]
    #[arg(long, value_name = "WxH", value_parser = viewport)]
    viewport: Option<(u32, u32)>,
    /// Show the browser's window
    #[arg(long)]
    headed: bool,
    /// A browser profile to use and keep
    #[arg(long, value_name = "DIR")]
    profile: Option<PathBuf>,
    /// Where downloads are saved [default: downloads in the run's folder]
    #[arg(long, value_name = "DIR")]
    downloads: Option<PathBuf>,
    /// Read all text from the picture, and ask the browser or the desktop for none
    #[arg(long)]
    pixels_only: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Logins")]
pub struct Logins {
    /// Start with the cookies and local storage in this file, from --save-state or Playwright
    #[arg(long, value_name = "FILE")]
    storage_state: Option<PathBuf>,
    /// Save the cookies and local storage to this file when the run has finished
    #[arg(long, value_name = "FILE")]
    save_state: Option<PathBuf>,
    /// The environment variable that holds USER:PASSWORD for the first page's origin
    #[arg(long, value_name = "ENV_VAR")]
    http_auth: Option<String>,
    /// The browser's proxy, such as http://HOST:3128 or socks5://HOST:1080
    #[arg(long, value_name = "URL")]
    proxy: Option<String>,
    /// The environment variable that holds USER:PASSWORD for the proxy
    #[arg(long, value_name = "ENV_VAR")]
    proxy_auth: Option<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Large models")]
pub struct LargeModels {
    /// A vision model for goals and for steps that fail: anthropic, openai, gemini, openrouter, vllm, llamacpp or ollama
    #[arg(long, value_name = "PROVIDER:NAME")]
    model: Option<String>,
    /// The model's server, such as http://127.0.0.1:8000/v1
    #[arg(long, value_name = "URL")]
    model_url: Option<String>,
    /// When to ask the model: auto (only when nothing local is trusted), local (never) or model (always)
    #[arg(long, default_value = "auto")]
    planner: Planner,
    /// How many proposals to ask for at once [default: 1, and 3 when in doubt]
    #[arg(long, value_name = "N")]
    samples: Option<usize>,
    /// A large grounder for targets that the local models miss, such as gta1:GTA1-7B
    #[arg(long, value_name = "DIALECT:NAME")]
    grounder: Option<String>,
    /// The grounder's server [default: that of --model-url]
    #[arg(long, value_name = "URL")]
    grounder_url: Option<String>,
    /// The most tokens that the run's calls may read and write together
    #[arg(long, value_name = "N")]
    max_tokens: Option<u64>,
}

#[derive(Args)]
pub struct Home {
    /// The folder that holds the runs and the memory
    #[arg(long, value_name = "DIR", env = "HANDEYE_HOME", global = true)]
    home: Option<PathBuf>,
}

impl Home {
    pub fn folder(self) -> PathBuf {
        self.home.unwrap_or_else(|| Options::default().home)
    }
}

#[derive(Args)]
pub struct Running {
    /// Rules that allow, deny or ask for a yes
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// A file that the run may upload
    #[arg(long, value_name = "PATH")]
    file: Vec<PathBuf>,
    /// An origin that the run may go to besides its first
    #[arg(long, value_name = "ORIGIN")]
    allow: Vec<String>,
    /// The most steps to take [default: 150]
    #[arg(long, value_name = "N")]
    max_steps: Option<usize>,
    /// The longest that the run may take [default: 600]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// How long to wait for a person who has taken over, or was asked for [default: 300]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    hand_back: Option<Duration>,
    /// Recall nothing from earlier runs, and learn nothing from this one
    #[arg(long)]
    no_memory: bool,
    #[command(flatten)]
    home: Home,
    #[command(flatten)]
    browser: Browser,
    #[command(flatten)]
    logins: Logins,
    #[command(flatten)]
    large: LargeModels,
    #[command(flatten)]
    models: Models,
}

impl Models {
    pub fn options(self) -> Options {
        let mut options = Options::default();
        (options.device, options.models, options.on_download) =
            (self.device, self.models, Arc::new(download_bar()));
        options
    }
}

impl Running {
    pub fn options(self) -> Options {
        let (mut options, browser) = (self.models.options(), self.browser);
        (options.allow, options.policy, options.files) = (self.allow, self.policy, self.file);
        if stdin().is_terminal() && stderr().is_terminal() {
            options.ask = Some(Arc::new(super::output::says_yes));
        }
        options.memory = !self.no_memory;
        let large = self.large;
        (options.model, options.model_url, options.planner) = (large.model, large.model_url, large.planner);
        (options.grounder, options.grounder_url) = (large.grounder, large.grounder_url);
        (options.samples, options.max_tokens) = (large.samples, large.max_tokens);
        options.max_steps = self.max_steps.unwrap_or(options.max_steps);
        options.timeout = self.timeout.unwrap_or(options.timeout);
        options.hand_back = self.hand_back.unwrap_or(options.hand_back);
        options.home = self.home.folder();
        options.viewport = browser.viewport.unwrap_or(options.viewport);
        (options.cdp, options.browser, options.browser_args) =
            (browser.cdp, browser.browser, browser.browser_arg);
        (options.headed, options.profile, options.pixels_only) =
            (browser.headed, browser.profile, browser.pixels_only);
        options.downloads = browser.downloads;
        let logins = self.logins;
        (options.storage_state, options.save_state) = (logins.storage_state, logins.save_state);
        (options.http_auth, options.proxy, options.proxy_auth) =
            (logins.http_auth, logins.proxy, logins.proxy_auth);
        options
    }
}

fn viewport(written: &str) -> Result<(u32, u32), &'static str> {
    let side = |digits: &str| digits.parse().ok().filter(|pixels| (100..=4096).contains(pixels));
    let sides = written.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.ok_or("write it as 1280x800, with each side from 100 to 4096")
}

pub fn share(written: &str) -> Result<f64, &'static str> {
    written
        .parse()
        .ok()
        .filter(|share| (0.0..1.0).contains(share))
        .ok_or("write a share from 0 to below 1, such as 0.2")
}

pub fn workers(asked: Option<u16>) -> usize {
    asked.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
}

pub fn seconds(written: &str) -> Result<Duration, &'static str> {
    let number = written.parse().ok().filter(|seconds| *seconds > 0.0 && *seconds <= 1e7);
    number.map(Duration::from_secs_f64).ok_or("write a number of seconds above 0")
}
