//! What a run needs besides its plan in order to be resumed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf, absolute};

use serde::{Deserialize, Serialize};

use crate::domain::{Error, Result};
use crate::task::{Check, OnDesktop, Resolved, Task};

/// A task's surroundings, and the gate's.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    /// The task's variables.
    pub vars: BTreeMap<String, String>,
    /// Each secret's environment variable. None for one that stood in the task's words.
    pub secrets: BTreeMap<String, Option<String>>,
    /// The secrets that stand for one-time codes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub totp: Vec<String>,
    /// Each is `see`, `url` or `run`, and its text.
    pub checks: Vec<(String, String)>,
    /// Where `run` checks start.
    pub folder: Option<PathBuf>,
    /// The further origins that were allowed.
    pub allow: Vec<String>,
    /// The policy file.
    pub policy: Option<PathBuf>,
    /// The files that may be uploaded.
    pub files: Vec<PathBuf>,
    /// None for a run in a browser.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub desktop: Option<Desktop>,
}

/// Where a desktop run took place.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Desktop {
    /// The command that it launched, word by word. Empty where it launched none.
    pub launch: Vec<String>,
    /// Where that command started.
    pub folder: Option<PathBuf>,
    /// Whether the display was its own.
    #[serde(rename = "virtual")]
    pub is_virtual: bool,
    /// The name of the program that was launched, or was active at the start.
    pub program: Option<String>,
}

impl Resolved {
    pub fn settings(&self, allow: &[String], policy: Option<&Path>, files: &[PathBuf]) -> Settings {
        let (scrub, whole) =
            (|text: &String| self.secrets.scrub(text), |path: &Path| absolute(path).unwrap_or(path.into()));
        let check = |check: &Check| match check {
            Check::See(text) => ("see".into(), scrub(text)),
            Check::Url(text) => ("url".into(), scrub(text)),
            Check::Run(command) => ("run".into(), scrub(command)),
        };
        let names = self.secrets.names();
        Settings {
            vars: self.vars.iter().map(|(name, value)| (name.clone(), scrub(value))).collect(),
            secrets: names.iter().map(|&name| (name.into(), self.sources.get(name).cloned())).collect(),
            totp: names.iter().filter(|name| self.secrets.is_a_seed(name)).map(|&name| name.into()).collect(),
            checks: self.checks.iter().map(check).collect(),
            folder: self.folder.clone(),
            allow: allow.to_vec(),
            policy: policy.map(whole),
            files: files.iter().map(|file| whole(file)).collect(),
            desktop: self.desktop.as_ref().map(|desktop| Desktop {
                launch: desktop.launch.iter().map(scrub).collect(),
                folder: desktop.folder.clone(),
                is_virtual: desktop.is_virtual,
                program: None,
            }),
        }
    }

    /// The secrets of `given` take the place of the stored ones' variables.
    pub fn again(url: Option<String>, settings: &Settings, given: &Task) -> Result<Self> {
        let anew = given.resolve()?;
        let stored = settings.secrets.iter().filter(|(name, _)| !anew.secrets.has(name));
        let task = stored
            .filter_map(|(name, source)| Some((name, source.as_ref()?)))
            .fold(given.clone(), |task, (name, source)| task.secret(name, source));
        let check = |(sort, text): &(String, String)| match sort.as_str() {
            "see" => Ok(Check::See(text.clone())),
            "url" => Ok(Check::Url(text.clone())),
            "run" => Ok(Check::Run(text.clone())),
            _ => {
                Err(Error::new(format!("The run has a check of the unknown sort `{sort}`"), "Update handeye"))
            }
        };
        let checks = settings.checks.iter().map(check).collect::<Result<_>>()?;
        let (vars, folder) = (settings.vars.clone(), settings.folder.clone());
        let desktop = (settings.desktop.clone()).map(|Desktop { launch, folder, is_virtual, .. }| {
            OnDesktop { launch, folder, is_virtual, home: None }
        });
        let mut resolved = Self { url, desktop, vars, folder, checks, ..task.resolve()? };
        settings.totp.iter().try_for_each(|name| resolved.secrets.take_as_a_seed(name))?;
        Ok(resolved)
    }
}
