//! Take-over: noticing a person at the mouse or the keyboard, and their handing back.

use std::time::Duration;

use tokio::sync::watch;

use super::layout::Spot;
use super::operator::{Operator, active};
use super::system::Touch;
use crate::domain::{Result, Window};
use crate::surface::Control;

/// Every keyboard has it, and by itself it does nothing in a program.
pub const STOP_KEY: &str = "right Shift";
/// In the system's units. A knock against the desk moves the pointer less.
const TREMOR: f32 = 6.0;
const REST_LIMIT: Duration = Duration::from_secs(5);

pub struct Person {
    control: watch::Sender<Control>,
    /// Where the pointer was last seen, and where it has been sent since.
    trail: Vec<Spot>,
    /// The stop key went down during a pause or a question, and nothing else has been pressed since.
    handing_back: bool,
    /// They were asked a question, and have to touch something to answer it.
    expected: bool,
    /// They have tapped the stop key while they were expected.
    tapped: bool,
    possible: bool,
}

impl Person {
    pub fn new(control: watch::Sender<Control>, pointer: Spot) -> Self {
        Self {
            control,
            trail: vec![pointer],
            handing_back: false,
            expected: false,
            tapped: false,
            possible: true,
        }
    }

    #[cfg(target_os = "linux")]
    pub fn rule_out(&mut self) {
        self.possible = false;
    }

    pub fn is_possible(&self) -> bool {
        self.possible
    }

    pub fn expect(&mut self) {
        (self.expected, self.tapped) = (true, false);
    }

    pub fn take_tap(&mut self) -> bool {
        std::mem::take(&mut self.tapped)
    }

    pub fn has_intervened(&self) -> bool {
        *self.control.borrow() != Control::Agent
    }

    pub fn pointer_was_sent(&mut self, to: Spot) {
        self.trail.push(to);
    }

    /// Whether the pointer is somewhere that it was not sent.
    fn has_moved(&mut self, pointer: Spot) -> bool {
        let ours = self.trail.iter().rposition(|spot| spot.point().distance(pointer.point()) <= TREMOR);
        match ours {
            Some(reached) => _ = self.trail.drain(..reached),
            None => self.trail = vec![pointer],
        }
        ours.is_none()
    }

    fn notice(&mut self, pointer: Spot, touches: &[Touch]) {
        let has_moved = self.has_moved(pointer);
        if self.expected || !self.possible {
            for touch in touches {
                let was_down = std::mem::replace(&mut self.handing_back, *touch == Touch::StopKeyDown);
                self.tapped |= was_down && *touch == Touch::StopKeyUp;
            }
            return;
        }
        let mut control = if has_moved { Control::Person } else { *self.control.borrow() };
        for touch in touches {
            match touch {
                Touch::StopKeyUp if std::mem::take(&mut self.handing_back) => control = Control::HandedBack,
                Touch::StopKeyUp => {}
                Touch::StopKeyDown | Touch::Other => {
                    self.handing_back = *touch == Touch::StopKeyDown && control == Control::Person;
                    control = Control::Person;
                }
            }
        }
        self.control.send_if_modified(|old| std::mem::replace(old, control) != control);
    }
}

impl Operator {
    pub fn notice_a_person(&mut self) -> Result<()> {
        let pointer = self.system.pointer()?;
        self.person.notice(pointer, &self.system.touches()?);
        Ok(())
    }

    /// The person may have left the focus in a program of their own, such as the terminal.
    pub fn take_back(&mut self) -> Result<()> {
        self.notice_a_person()?;
        self.person.expected = false;
        if *self.person.control.borrow() == Control::Person {
            return Ok(());
        }
        self.person.control.send_replace(Control::Agent);
        if let Some(meant) = self.focus.program().cloned() {
            let is_away =
                |windows: &[Window]| active(windows).is_none_or(|window| !window.program.is(&meant));
            let mut windows = self.system.windows()?;
            if is_away(&windows) {
                self.bring_forward(&windows, |window| window.program.is(&meant))?;
                windows = self.system.windows()?;
            }
            if is_away(&windows) {
                self.focus.refuse(&windows);
            }
        }
        self.system.forget_selection()?;
        self.settle(REST_LIMIT).map(drop)
    }
}
