//! The scripts that every frame is given before its own.

/// The name of the isolated world.
pub const WORLD: &str = "handeye";

/// The function through which `forms.js` reports.
pub const REPORT: &str = "reportInvalidForm";

/// The function through which `links.js` reports.
pub const DOWNLOAD: &str = "reportDownload";

/// The function through which `person.js` reports, and the script that has it begin.
pub const OVERHEARD: &str = "reportInput";
pub const OVERHEAR: &str = "handeye.overhear()";

/// The only script in the page's own world.
pub const TIMERS: &str = include_str!("scripts/timers.js");

/// These files share one scope, and offer their functions on the global `handeye`.
pub const ISOLATED: &str = concat!(
    "(() => { 'use strict'; const handeye = (globalThis.handeye = {});",
    include_str!("scripts/view.js"),
    include_str!("scripts/sealed.js"),
    include_str!("scripts/rest.js"),
    include_str!("scripts/forms.js"),
    include_str!("scripts/links.js"),
    include_str!("scripts/words.js"),
    include_str!("scripts/witness.js"),
    include_str!("scripts/controls.js"),
    include_str!("scripts/person.js"),
    "})()",
);
