//! The command line of a browser that is launched.

use super::BrowserOptions;

/// Room for the tab strip and the address bar.
const WINDOW_TRIM: u32 = 150;

const SWITCHES: &[&str] = &[
    "--remote-debugging-port=0",
    // No traffic that the task did not ask for.
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-client-side-phishing-detection",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-domain-reliability",
    "--disable-field-trial-config",
    "--disable-quic",
    "--disable-sync",
    "--metrics-recording-only",
    "--no-pings",
    // These two still call home after the switches above, so they are given an address with no host.
    "--component-updater=url-source=data:,",
    r#"--gaia-config-contents={"urls":{"list_accounts_url":{"url":"data:,"}}}"#,
    // Nothing of the browser's own in the way.
    "--disable-hang-monitor",
    "--disable-popup-blocking",
    "--disable-prompt-on-repost",
    "--disable-search-engine-choice-screen",
    "--hide-crash-restore-bubble",
    "--no-default-browser-check",
    "--no-first-run",
    "--password-store=basic",
    "--use-mock-keychain",
    // Pages that draw promptly and alike, also in a covered window or a small container.
    "--allow-pre-commit-input",
    "--disable-back-forward-cache",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-dev-shm-usage",
    "--disable-renderer-backgrounding",
    "--disable-smooth-scrolling",
    "--force-color-profile=srgb",
];

const DISABLED_FEATURES: &[&str] = &[
    "AutofillServerCommunication",
    "HttpsUpgrades",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "Prerender2",
    "Translate",
    // The address bar's unseen pop-ups are pages of their own, whose loading doubles the CPU time of a start.
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxPopup",
];
/// A screenshot then waits for one frame, and not for a forced redrawing.
const ENABLED_FEATURES: &[&str] = &["CDPScreenshotNewSurface"];

pub fn language(options: &BrowserOptions) -> &str {
    options.args.iter().rev().find_map(|arg| arg.strip_prefix("--lang=")).unwrap_or("en-US")
}

pub fn arguments(options: &BrowserOptions) -> Vec<String> {
    let (width, height) = options.viewport;
    let mut arguments: Vec<String> = SWITCHES.iter().map(|&switch| switch.to_owned()).collect();
    arguments.push(format!("--window-size={width},{}", height + WINDOW_TRIM));
    arguments.extend(["lang", "accept-lang"].map(|switch| format!("--{switch}={}", language(options))));
    if let Some(proxy) = &options.proxy {
        // Chromium would otherwise go round it for this machine's own addresses.
        arguments.extend([format!("--proxy-server={proxy}"), "--proxy-bypass-list=<-loopback>".into()]);
    }
    if !options.headed {
        // Without a mouse, pages would be told that nothing can hover.
        let mouse = "primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4";
        arguments.extend(["--headless".into(), "--mute-audio".into(), format!("--blink-settings={mouse}")]);
    }
    // SAFETY: `geteuid` has no preconditions.
    #[cfg(unix)]
    if unsafe { libc::geteuid() } == 0 {
        arguments.push("--no-sandbox".into());
    }
    // Of a repeated switch the last counts, so the user's come last, and the lists of features are joined.
    let lists = [("--disable-features=", DISABLED_FEATURES), ("--enable-features=", ENABLED_FEATURES)];
    arguments.extend(
        options.args.iter().filter(|arg| lists.iter().all(|(switch, _)| !arg.starts_with(switch))).cloned(),
    );
    for (switch, ours) in lists {
        let theirs = options.args.iter().filter_map(|arg| arg.strip_prefix(switch));
        arguments.push(format!("{switch}{}", Vec::from_iter(ours.iter().copied().chain(theirs)).join(",")));
    }
    arguments
}
