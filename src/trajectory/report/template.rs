//! A page that needs no network, and runs no script but its own.

use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use minijinja::value::Serde;
use minijinja::{Environment, context};
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::domain::{Error, Result};
use crate::trajectory::unwritable;

const FRAME: &str = include_str!("../../../assets/report/frame.html");
const STYLE: &str = include_str!("../../../assets/report/style.css");

pub struct Template {
    /// Extends the frame, and finds its data under `page`.
    pub html: &'static str,
    pub script: &'static str,
}

impl Template {
    /// Writes `report.html` into the folder.
    pub fn write(&self, folder: &Path, page: &impl Serialize) -> Result<PathBuf> {
        // A browser hashes the script with its line ends made uniform.
        let script = self.script.replace('\r', "");
        let hash = STANDARD.encode(Sha256::digest(&script));
        let mut templates = Environment::new();
        // The names' ending turns escaping on.
        let rendered = templates.add_template("frame.html", FRAME).and_then(|()| {
            templates.render_named_str(
                "page.html",
                self.html,
                context! { page => Serde(page), style => STYLE, script, hash },
            )
        });
        let html = rendered.map_err(|why| {
            Error::new(format!("The report cannot be made: {why}"), "Use the files as handeye wrote them")
        })?;
        let path = folder.join("report.html");
        std::fs::write(&path, html).map_err(|why| unwritable(&path, why))?;
        Ok(path)
    }
}
