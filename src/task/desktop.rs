//! Where a desktop task runs.

use std::path::PathBuf;

use super::Task;
use super::template::Names;
use super::yaml::Node;
use crate::domain::{Error, Result};

/// A desktop, with the command's variables filled in.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct OnDesktop {
    /// A program and its arguments, or nothing.
    pub launch: Vec<String>,
    /// Where the program starts.
    pub folder: Option<PathBuf>,
    pub is_virtual: bool,
    /// The folder that the program takes for the user's.
    pub home: Option<PathBuf>,
}

impl Task {
    /// Runs on the user's desktop, in the program that is active, and not in a browser.
    #[must_use]
    pub fn desktop(mut self) -> Self {
        self.desktop = true;
        self
    }

    /// Runs on the desktop, in a program that it starts. The command is split as a shell would, but no shell runs it.
    #[must_use]
    pub fn launch(mut self, command: impl Into<String>) -> Self {
        (self.launch, self.launch_folder) = (Some(Node::given(command.into())), None);
        self
    }

    /// Launches the program on a display of its own, which ends with the run. Linux only.
    #[must_use]
    pub fn virtual_display(mut self) -> Self {
        self.is_virtual = true;
        self
    }

    pub(super) fn on_desktop(&self, names: &Names) -> Result<Option<OnDesktop>> {
        if !self.desktop && !self.is_virtual && self.launch.is_none() {
            return Ok(None);
        } else if let Some(url) = &self.url {
            return Err(url.error("The task names both a page and the desktop", "Keep one of them"));
        } else if self.is_virtual && self.launch.is_none() {
            return Err(Error::new("A virtual display starts empty", "Name a program with --launch COMMAND"));
        }
        Ok(Some(OnDesktop {
            launch: self
                .launch
                .as_ref()
                .map(|command| split(command, names))
                .transpose()?
                .unwrap_or_default(),
            folder: self.launch_folder.clone().or_else(|| std::env::current_dir().ok()),
            is_virtual: self.is_virtual,
            home: self.home.clone().filter(|_| self.is_virtual),
        }))
    }
}

/// Variables are filled in afterwards, so that a value stays within its word.
fn split(command: &Node, names: &Names) -> Result<Vec<String>> {
    // On Windows a backslash is part of a path.
    let written = command.text()?.replace('\\', if cfg!(windows) { r"\\" } else { r"\" });
    let words = shell_words::split(&written)
        .map_err(|_| command.error("The command to launch has an open quote", "Close it"))?;
    if words.is_empty() {
        return Err(command.error("The command to launch is blank", "Name a program"));
    }
    words.into_iter().map(|word| names.plain(&command.with_text(word))).collect()
}
