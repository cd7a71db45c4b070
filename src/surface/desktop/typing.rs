//! Sending keys to the window that they are meant for, no faster than its program reads them.

use std::time::Duration;

use super::gesture::{Going, Halt};
use super::operator::{Operator, active};
use super::process;
use super::system::Held;
use crate::domain::{Error, Key, Result, WindowId};

/// How long the focus may take to reach a window that was clicked or opened.
const FOCUS_PATIENCE: Duration = Duration::from_secs(3);
const CATCH_UP_PATIENCE: Duration = Duration::from_secs(2);
/// How long a program may take to read its keys before those keys are given other meanings.
const READING_PATIENCE: Duration = Duration::from_secs(30);

impl Operator {
    pub fn strike_all(&mut self, mut keys: &[Key], holding: &[Held]) -> Going {
        let (mut window, mut keeps_up) = (self.window_for_keys()?, true);
        while !keys.is_empty() {
            let (ready, later) = keys.split_at(self.prepare(keys)?);
            for &key in ready {
                while !self.strike(key, holding, window)? {
                    window = self.window_for_keys()?;
                }
                if !holding.is_empty() || !matches!(key, Key::Character(_)) {
                    self.focus.prompt();
                }
                // A program that is always busy is waited for only once.
                keeps_up = keeps_up && self.let_the_program_catch_up()?;
            }
            keys = later;
        }
        Ok(())
    }

    fn strike(&mut self, key: Key, holding: &[Held], window: WindowId) -> std::result::Result<bool, Halt> {
        self.may_go_on()?;
        let mut struck = false;
        self.holding(holding, |operator| {
            struck = operator.system.strike(key, window)?;
            Ok(())
        })?;
        Ok(struck)
    }

    fn window_for_keys(&mut self) -> std::result::Result<WindowId, Halt> {
        self.may_go_on()?;
        let admitted = self.until(FOCUS_PATIENCE, |operator| {
            let windows = operator.system.windows()?;
            let window = operator.focus.admit(&windows).map(|window| window.id);
            Ok((window.is_some() || operator.person.has_intervened()).then_some(window))
        })?;
        self.may_go_on()?;
        match admitted.flatten() {
            Some(window) => Ok(window),
            None => Err(Halt::Withheld(self.focus.refuse(&self.system.windows()?))),
        }
    }

    fn prepare(&mut self, keys: &[Key]) -> Result<usize> {
        let mut ready = self.system.prepare(keys)?;
        if ready == 0 {
            self.restore_keyboard(READING_PATIENCE)?;
            ready = self.system.prepare(keys)?;
        }
        self.until(READING_PATIENCE, |operator| Ok(operator.system.keyboard_is_ready()?.then_some(())))?;
        // The character is not named, since it may be a secret's.
        let none_spare = || {
            Error::new(
                "The keyboard's layout lacks a character, and has no spare key to put it on",
                "Load the layout afresh with setxkbmap, or pass --virtual",
            )
        };
        Some(ready).filter(|ready| *ready > 0).ok_or_else(none_spare)
    }

    /// A program looks up what a key means when it reads the key, which may be long after it was struck.
    pub fn restore_keyboard(&mut self, patience: Duration) -> Result<()> {
        if !self.system.keyboard_is_altered() {
            return Ok(());
        }
        let rested = self.wait_for_the_program(patience).and_then(|_| self.rest(CATCH_UP_PATIENCE));
        self.system.restore_keyboard().and(rested.map(drop))
    }

    /// False if it did not in time.
    pub fn let_the_program_catch_up(&mut self) -> Result<bool> {
        self.wait_for_the_program(CATCH_UP_PATIENCE)
    }

    fn wait_for_the_program(&mut self, patience: Duration) -> Result<bool> {
        let window = match self.focus.meant() {
            Some(window) => Some(window.clone()),
            None => active(&self.system.windows()?).cloned(),
        };
        let Some(window) = window else { return Ok(true) };
        let answers = self.system.ping(window.id)?;
        let watched = window.program.process.filter(|process| !answers && !self.restless.contains(process));
        let caught_up = self.until(patience, |operator| {
            Ok((!operator.system.is_behind()? && !watched.is_some_and(process::is_at_work)).then_some(()))
        })?;
        Ok(caught_up.is_some())
    }
}
