//! Cookies and local storage as a file, in the format of Playwright's `storageState`.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::origin::web_origin;
use crate::domain::{Error, Result};

const LARGEST_BYTES: u64 = 64 << 20;
/// The expiry of a cookie that ends with the browser.
pub const SESSION: f64 = -1.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct StorageState {
    pub cookies: Vec<Cookie>,
    #[serde(default)]
    pub origins: Vec<Store>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cookie {
    pub name: String,
    pub value: String,
    /// Stands for the domain and the path, in a file that was written by hand.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub domain: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(default = "session")]
    pub expires: f64,
    #[serde(default)]
    pub http_only: bool,
    #[serde(default)]
    pub secure: bool,
    #[serde(default)]
    pub same_site: SameSite,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partition_key: Option<String>,
    #[serde(rename = "_crHasCrossSiteAncestor", skip_serializing_if = "Option::is_none")]
    pub has_cross_site_ancestor: Option<bool>,
}

fn session() -> f64 {
    SESSION
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub enum SameSite {
    Strict,
    #[default]
    Lax,
    None,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Store {
    pub origin: String,
    #[serde(default)]
    pub local_storage: Vec<Item>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Item {
    pub name: String,
    pub value: String,
}

impl StorageState {
    pub fn read(path: &Path) -> Result<Self> {
        let bad = |why: &dyn Display| {
            let problem = format!("Cannot read the storage state {}: {why}", path.display());
            Error::new(problem, "Name a file that --save-state or Playwright's storageState wrote")
        };
        let bytes = crate::files::read(path, LARGEST_BYTES).map_err(|why| bad(&why))?;
        // The parser's own words may quote a cookie.
        let state: Self = serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0).map_err(|why| {
            let wanted =
                if why.is_data() { "`cookies` and `origins` as Playwright has them" } else { "JSON" };
            bad(&format!("at line {}, column {}, it is not {wanted}", why.line(), why.column()))
        })?;
        if let Some(cookie) = state.cookies.iter().find(|it| it.url.is_none() && it.domain.is_none()) {
            return Err(bad(&format!("the cookie `{}` has no domain", cookie.name)));
        }
        match state.origins.iter().find(|store| web_origin(&store.origin).is_none()) {
            Some(store) => Err(bad(&format!("`{}` is not a web origin", store.origin))),
            None => Ok(state),
        }
    }

    /// The file is whole or as it was, and only its owner can read it.
    pub fn write(&self, path: &Path) -> Result<()> {
        let written = beside(path).and_then(|mut file| {
            file.write_all(&serde_json::to_vec_pretty(self)?)?;
            file.as_file().sync_all()?;
            file.persist(path).map(drop).map_err(|failed| failed.error)
        });
        written.map_err(|why| unwritable(path, why))
    }

    /// Finds out before a run what would keep it from saving.
    pub fn check_the_place(path: &Path) -> Result<()> {
        if path.exists() && !path.is_file() {
            return Err(unwritable(path, "it is not a file"));
        }
        beside(path).map(drop).map_err(|why| unwritable(path, why))
    }
}

fn beside(path: &Path) -> io::Result<NamedTempFile> {
    let whole = std::path::absolute(path)?;
    let folder = whole.parent().unwrap_or(&whole);
    std::fs::create_dir_all(folder)?;
    NamedTempFile::new_in(folder)
}

fn unwritable(path: &Path, why: impl Display) -> Error {
    let problem = format!("The storage state cannot be saved as {}: {why}", path.display());
    Error::new(problem, "Give --save-state a file in a folder that you can write to")
}
