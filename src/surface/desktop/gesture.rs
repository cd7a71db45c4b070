//! Carrying an action out, and letting go of whatever is held however that ends.

use std::time::Duration;

use super::operator::{Operator, go_on};
use super::system::Held;
use crate::domain::{Action, Button, Error, Key, Modifier, Point, Result, Secrets};
use crate::surface::{Delivery, drag};

/// Clicks that are further apart than this may not count as a double one.
const CLICK_PATIENCE: Duration = Duration::from_millis(200);
/// About how many logical pixels toolkits scroll for one notch of the wheel.
pub const NOTCH: f32 = 70.0;
const MOST_NOTCHES: f32 = 400.0;
/// How long a drag waits for the programs to take in each of its ends.
const DRAG_PATIENCE: Duration = Duration::from_secs(1);

/// Why an action stopped short.
pub enum Halt {
    Withheld(String),
    Fault(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Fault(error)
    }
}

pub type Going = std::result::Result<(), Halt>;

impl Operator {
    pub fn perform(&mut self, action: &Action, secrets: &Secrets) -> Result<Delivery> {
        match self.carry_out(action, secrets) {
            Ok(()) => Ok(Delivery::Made),
            Err(Halt::Withheld(why)) => Ok(Delivery::Withheld(why)),
            Err(Halt::Fault(error)) => Err(error),
        }
    }

    fn carry_out(&mut self, action: &Action, secrets: &Secrets) -> Going {
        // Tk claims the selection only if it does not hold it, and the witness believes only a fresh claim.
        if let Some(window) = self.focus.meant().filter(|window| window.program.has_tk_keys)
            && *action == Action::select_all_in_tk()
        {
            self.system.release_selection(window.id)?;
        }
        if !matches!(action, Action::Wait { .. }) {
            self.system.forget_selection()?;
            self.launched.iter_mut().for_each(|launched| launched.may_quit = true);
        }
        match action {
            Action::Click { at, button, count, holding } => {
                self.point_at(*at)?;
                self.mean_the_window_at(*at)?;
                self.holding(&held(holding), |operator| {
                    (0..*count).try_for_each(|_| operator.click(*button))
                })?;
            }
            Action::Hover { at } => {
                // Qt's menus pass over the first move that they get.
                self.point_at(Point::new(at.x - 2.0, at.y))?;
                self.let_the_program_catch_up()?;
                self.point_at(*at)?;
            }
            Action::Drag { from, to } => self.drag(*from, *to)?,
            Action::Scroll { at, right, down } => self.scroll(*at, *right, *down)?,
            Action::Type { text } => self.type_text(&secrets.reveal(text)?)?,
            Action::Press { chord } => self.strike_all(&[chord.key], &held(&chord.holding))?,
            Action::Wait { time } => {
                return Ok(self
                    .until(*time, |operator| Ok(operator.person.has_intervened().then_some(())))
                    .map(drop)?);
            }
            Action::Navigate { .. }
            | Action::Back
            | Action::SwitchTab { .. }
            | Action::CloseTab
            | Action::AnswerDialog { .. }
            | Action::ChooseFile { .. } => {
                return Err(Halt::Withheld("only a browser can do that, and this is a desktop".into()));
            }
        }
        // The next action's keys must not overtake this one's click.
        self.let_the_program_catch_up()?;
        Ok(())
    }

    /// Asked before each stroke.
    pub fn may_go_on(&mut self) -> Going {
        go_on(&self.abandoned)?;
        self.notice_a_person()?;
        match self.person.has_intervened() {
            true => Err(Halt::Withheld("a person took over".into())),
            false => Ok(()),
        }
    }

    pub fn holding(&mut self, held: &[Held], work: impl FnOnce(&mut Self) -> Going) -> Going {
        let pressed = held.iter().try_for_each(|what| self.system.hold(*what, true));
        let worked = pressed.map_err(Halt::Fault).and_then(|()| work(self));
        let released: Vec<_> = held.iter().rev().map(|what| self.system.hold(*what, false)).collect();
        worked?;
        Ok(released.into_iter().collect::<Result<()>>()?)
    }

    /// A press that comes while the window manager holds the last one back can be lost.
    fn click(&mut self, button: Button) -> Going {
        self.until(CLICK_PATIENCE, |operator| Ok((!operator.system.holds_a_click_back()?).then_some(())))?;
        self.holding(&[Held::Button(button)], |_| Ok(()))
    }

    fn point_at(&mut self, pixel: Point) -> Going {
        self.may_go_on()?;
        let spot = self.layout.to_system(pixel);
        self.person.pointer_was_sent(spot);
        Ok(self.system.move_pointer(spot)?)
    }

    fn mean_the_window_at(&mut self, pixel: Point) -> Result<()> {
        self.focus.click(self.layout.to_system(pixel).point(), &self.system.windows()?);
        Ok(())
    }

    fn drag(&mut self, from: Point, to: Point) -> Going {
        self.point_at(from)?;
        self.mean_the_window_at(from)?;
        self.holding(&[Held::Button(Button::Left)], |operator| {
            operator.rest(DRAG_PATIENCE)?;
            for at in drag::path(from, to) {
                operator.point_at(at)?;
                // A program merges moves that come together, and may then not see a drag begin.
                operator.let_the_program_catch_up()?;
            }
            // The target has to agree to a drop.
            operator.rest(DRAG_PATIENCE)?;
            operator.may_go_on()
        })
    }

    fn scroll(&mut self, at: Point, right: f32, down: f32) -> Going {
        self.point_at(at)?;
        let notch = NOTCH * self.layout.scale_at(self.focus.meant().map(|window| window.bounds));
        for (distance, (x, y)) in [(right, (1, 0)), (down, (0, 1))] {
            let notches =
                if distance == 0.0 { 0.0 } else { (distance.abs() / notch).clamp(1.0, MOST_NOTCHES) };
            let sign = distance.signum() as i32;
            for _ in 0..notches.round() as u32 {
                self.may_go_on()?;
                self.system.turn_wheel(x * sign, y * sign)?;
            }
        }
        Ok(())
    }

    fn type_text(&mut self, text: &str) -> Going {
        let key = |character| match character {
            '\n' | '\r' => Some(Key::Enter),
            '\t' => Some(Key::Tab),
            // As keys, these would erase or cancel.
            _ if char::is_control(character) => None,
            _ => Some(Key::Character(character)),
        };
        self.strike_all(&text.replace("\r\n", "\n").chars().filter_map(key).collect::<Vec<_>>(), &[])
    }
}

fn held(modifiers: &[Modifier]) -> Vec<Held> {
    modifiers.iter().copied().map(Held::Modifier).collect()
}
