//! Starting the program, or finding the one to work in, and noticing when it dies.

use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use super::operator::{Operator, active};
use super::started::Started;
use super::{DesktopOptions, process};
use crate::domain::{Error, Program, Result, Role, Window};

const START_LIMIT: Duration = Duration::from_secs(60);
const ACTIVATION_LIMIT: Duration = Duration::from_secs(3);
const TRY_IT: &str = "Check that the command opens a window when you run it yourself";

pub struct Launched {
    name: String,
    process: Option<Started>,
    /// Input has gone out, which may have told it to.
    pub may_quit: bool,
}

impl Drop for Launched {
    /// It stays open, and leaves no zombie when it ends.
    fn drop(&mut self) {
        if let Some(mut process) = self.process.take() {
            _ = std::thread::Builder::new().spawn(move || process.child.wait());
        }
    }
}

impl Operator {
    /// Gives the program that the run is about.
    pub fn begin(&mut self, options: &DesktopOptions) -> Result<Option<Program>> {
        // A hand may still be on its way from the key that started the run.
        self.person.expect();
        let windows = self.system.windows()?;
        let mut launched = None;
        if let Some(name) = &options.rejoin {
            if !self.bring_forward(&windows, |window| window.program.name == *name)? {
                let problem = format!("The run's program, {name}, has no window any more");
                return Err(Error::new(
                    problem,
                    "Open it again as the run left it, or start the task afresh",
                ));
            }
        } else if let [name, arguments @ ..] = &options.launch[..] {
            launched = Some(self.launch(name, arguments, options)?);
        } else if let Some(terminal) = active(&windows).filter(|window| self.focus.is_our_terminal(window)) {
            self.bring_forward(&windows, |window| !window.program.is(&terminal.program))?;
        }
        self.settle(START_LIMIT)?;
        self.focus.see(&self.settled);
        let program = launched.or_else(|| self.focus.program().cloned());
        self.take_back()?;
        Ok(program)
    }

    /// Activates the topmost of the wanted windows. False if there is none.
    pub fn bring_forward(&mut self, windows: &[Window], wanted: impl Fn(&Window) -> bool) -> Result<bool> {
        let Some(window) = windows.iter().rfind(|window| takes_work(window) && wanted(window)) else {
            return Ok(false);
        };
        if !window.active && self.system.activate(window.id)? {
            self.until(ACTIVATION_LIMIT, |operator| {
                Ok(active(&operator.system.windows()?).is_some_and(&wanted).then_some(()))
            })?;
        }
        Ok(true)
    }

    fn launch(&mut self, name: &str, arguments: &[String], options: &DesktopOptions) -> Result<Program> {
        let mut command = command_for(name, arguments, options)?;
        #[cfg(target_os = "linux")]
        self.private.iter().for_each(|private| private.adopt(&mut command));
        let before = self.system.windows()?;
        let mut started = Started::spawn(&mut command)
            .map_err(|cause| Error::new(format!("`{name}` did not start: {cause}"), TRY_IT))?;
        let found =
            self.until(START_LIMIT, |operator| operator.window_opened_by(name, &mut started, &before));
        self.launched = Some(Launched { name: name.into(), process: Some(started), may_quit: false });
        let late =
            || Error::new(format!("`{name}` opened no window in {} seconds", START_LIMIT.as_secs()), TRY_IT);
        let program = found?.ok_or_else(late)?.program;
        let windows = self.system.windows()?;
        self.bring_forward(&windows, |window| window.program.is(&program))?;
        Ok(program)
    }

    fn window_opened_by(
        &mut self,
        name: &str,
        started: &mut Started,
        before: &[Window],
    ) -> Result<Option<Window>> {
        let ending = started.ending();
        if let Some(failure) = ending.filter(|ending| !ending.success()) {
            let problem =
                format!("`{name}` opened no window, and ended with {}", started.account_of(failure));
            return Err(Error::new(problem, TRY_IT));
        }
        // A launcher that has ended left the work to another process, which may have been there before.
        let (family, handed_on) = (process::family(started.child.id()), ending.is_some());
        let is_its = |window: &Window| {
            let old = before.iter().find(|old| old.id == window.id);
            let came_forward =
                old.is_none_or(|old| window.active && (!old.active || old.title != window.title));
            let descends = window.program.process.is_none_or(|process| family.contains(&process));
            takes_work(window) && came_forward && (handed_on || descends && old.is_none())
        };
        Ok(self.system.windows()?.into_iter().rfind(is_its))
    }

    /// A program that input may have closed can end with any status, but not by a crash.
    pub fn check_on_the_program(&mut self, windows: &[Window]) -> Result<()> {
        let Some(Launched { name, process: Some(process), may_quit }) = &mut self.launched else {
            return Ok(());
        };
        let id = Some(process.child.id());
        let has_crashed = |ending: &ExitStatus| match ending.code() {
            // Windows gives an exception as a negative status.
            Some(code) => code < 0 || code > 0 && !*may_quit,
            None => true,
        };
        match process.ending().filter(has_crashed) {
            Some(ending) if windows.iter().all(|window| window.program.process != id) => Err(Error::new(
                format!("`{name}` died with {}", process.account_of(ending)),
                "Find out why by running it yourself, and then start the task again",
            )),
            _ => Ok(()),
        }
    }
}

fn command_for(name: &str, arguments: &[String], options: &DesktopOptions) -> Result<Command> {
    let folder = options.folder.clone().or_else(|| std::env::current_dir().ok()).unwrap_or_default();
    let path = which::which_in(name, std::env::var_os("PATH"), &folder).map_err(|_| {
        Error::new(format!("There is no program `{name}` to launch"), "Install it, or give its whole path")
    })?;
    let mut command = Command::new(path);
    command.args(arguments).current_dir(folder).stdout(Stdio::null());
    if let Some(home) = &options.home {
        command.env("HOME", home);
        ["CONFIG", "DATA", "STATE", "CACHE"]
            .iter()
            .for_each(|sort| _ = command.env_remove(format!("XDG_{sort}_HOME")));
    }
    // In a group of its own, the terminal's Ctrl+C does not reach it.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    Ok(command)
}

fn takes_work(window: &Window) -> bool {
    matches!(window.role, Role::Ordinary | Role::Dialog { .. })
}
