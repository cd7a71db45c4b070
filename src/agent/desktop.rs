//! Opening the desktop for a run. That comes before planning, since memory knows a task by its program.

use super::{Options, ending};
use crate::domain::{Error, Result};
use crate::surface::{Desktop, DesktopOptions};
use crate::task::{OnDesktop, Task};

impl Options {
    /// `rejoin` names the program of a run that is resumed.
    pub(crate) async fn open_desktop(
        &self,
        wanted: &OnDesktop,
        rejoin: Option<String>,
        stop: impl Future<Output = ()>,
    ) -> Result<Desktop> {
        let OnDesktop { launch, folder, is_virtual, home } = wanted.clone();
        if self.cdp.is_some() {
            return Err(Error::new(
                "The task is for the desktop, and --cdp names a browser",
                "Keep one of them",
            ));
        }
        let options = DesktopOptions {
            launch,
            folder,
            home,
            private: is_virtual.then_some(self.viewport),
            rejoin: rejoin.filter(|_| !is_virtual),
        };
        tokio::select! {
            desktop = Desktop::open(options) => desktop,
            () = tokio::time::sleep(self.timeout) => Err(Error::new(
                format!("The desktop showed no window to work in within {} seconds", self.timeout.as_secs_f32()),
                "Check that the display answers and that the program opens one, or raise --timeout",
            )),
            () = stop => Err(Error::new(ending::INTERRUPTED, "It had not begun, so start it again")),
        }
    }

    /// The user's desktop or a virtual one, as its system, its size, its monitors and its windows, once any program
    /// to `launch` has opened one.
    pub async fn describe_desktop(&self, is_virtual: bool, launch: Option<&str>) -> Result<String> {
        let launching = launch.map(|command| Task::default().launch(command).resolve()).transpose()?;
        let OnDesktop { launch, folder, .. } = launching.and_then(|task| task.desktop).unwrap_or_default();
        let private = is_virtual.then_some(self.viewport);
        Desktop::describe(DesktopOptions { launch, folder, private, ..Default::default() }).await
    }
}
