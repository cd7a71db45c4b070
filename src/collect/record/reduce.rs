//! Raw input to actions, each with the last picture from before it. The limits of a click are OpenCUA's.

use crate::domain::{Action, Button, Chord, Key, Modifier, Point, Text};
use crate::surface::{Activity, Field, Input};

const MULTI_CLICK_MILLIS: u64 = 500;
/// In logical pixels.
const MULTI_CLICK_REACH: f32 = 4.0;
const LEAST_DRAG: f32 = 6.0;
const MOST_CLICKS: u8 = 3;

/// What is typed in it may be a password, which is known only once its field has been looked at.
pub struct Gesture<P> {
    pub action: Action,
    /// The input that a browser says the text is the whole value of.
    pub field: Option<Field>,
    pub before: P,
    /// What the application did in answer.
    pub activity: Activity,
}

impl<P> Gesture<P> {
    pub fn new(action: Action, before: P) -> Self {
        Self { action, field: None, before, activity: Activity::default() }
    }

    pub fn typed(&self) -> Option<String> {
        self.action.typed().map(Text::to_string)
    }
}

pub struct Reducer<P> {
    pub gestures: Vec<Gesture<P>>,
    /// When the button last went down.
    pressed_at: u64,
    is_held: bool,
}

impl<P: Clone> Reducer<P> {
    pub fn new() -> Self {
        Self { gestures: Vec::new(), pressed_at: 0, is_held: false }
    }

    /// `scale` is the picture's pixels for each logical pixel.
    pub fn push(&mut self, mut input: Input, before: &P, scale: f32) {
        // A wheel is heard in logical pixels, and an action is in the picture's.
        if let Input::Wheel { right, down, .. } = &mut input {
            (*right, *down) = (*right * scale, *down * scale);
        }
        if !self.extend(&input, scale) {
            self.gestures.extend(begun_by(input, before));
        }
    }

    /// True if the input belongs to the last gesture.
    fn extend(&mut self, input: &Input, scale: f32) -> bool {
        let (was_pressed_at, was_held) = (self.pressed_at, self.is_held);
        match input {
            Input::Down { millis, .. } => (self.pressed_at, self.is_held) = (*millis, true),
            Input::Up(_) => self.is_held = false,
            _ => {}
        }
        let Some(Gesture { action, field, .. }) = self.gestures.last_mut() else { return false };
        match (&mut *action, input) {
            (
                Action::Click { at, button, count, holding },
                Input::Down { at: to, button: again, holding: held, millis },
            ) if (&*button, &*holding) == (again, held)
                && *count < MOST_CLICKS
                && at.distance(*to) < MULTI_CLICK_REACH * scale
                && millis.abs_diff(was_pressed_at) <= MULTI_CLICK_MILLIS =>
            {
                *count += 1
            }
            // A system list swallows the release, so a press is a click until it turns out otherwise.
            (Action::Click { at, button: Button::Left, count: 1, .. }, Input::Up(to))
                if was_held && at.distance(*to) > LEAST_DRAG * scale =>
            {
                *action = Action::Drag { from: *at, to: *to }
            }
            (Action::Scroll { right, down, .. }, Input::Wheel { right: across, down: along, .. })
                if *right * across >= 0.0 && *down * along >= 0.0 =>
            {
                (*right, *down) = (*right + across, *down + along)
            }
            (Action::Type { text }, Input::Edit(edited, value))
                if field.as_ref().is_some_and(|field| field.id == edited.id) =>
            {
                *text = Text::plain(value)
            }
            (Action::Type { text }, Input::Key(chord)) if field.is_none() => {
                let mut typed = text.to_string();
                match character(chord) {
                    Some(next) => typed.push(next),
                    None if chord.key == Key::Backspace && !commands(chord) && typed.pop().is_some() => {}
                    None => return false,
                }
                *text = Text::plain(typed);
            }
            (Action::SwitchTab { index }, Input::Did(Action::SwitchTab { index: next })) => *index = *next,
            _ => return false,
        }
        true
    }
}

fn begun_by<P: Clone>(input: Input, before: &P) -> Option<Gesture<P>> {
    let (action, field) = match input {
        Input::Move(_) | Input::Up(_) => return None,
        Input::Down { at, button, holding, .. } => (Action::Click { at, button, count: 1, holding }, None),
        Input::Wheel { at, right, down } => (Action::Scroll { at, right, down }, None),
        Input::Key(chord) => match character(&chord) {
            Some(first) => (Action::Type { text: Text::plain(first) }, None),
            None => (Action::Press { chord }, None),
        },
        Input::Edit(field, value) => (Action::Type { text: Text::plain(value) }, Some(field)),
        Input::Did(action) => (action, None),
    };
    Some(Gesture { field, ..Gesture::new(action, before.clone()) })
}

fn commands(chord: &Chord) -> bool {
    chord.holding.iter().any(|modifier| *modifier != Modifier::Shift)
}

fn character(chord: &Chord) -> Option<char> {
    match chord.key {
        _ if commands(chord) => None,
        Key::Character(character) => Some(character),
        Key::Space => Some(' '),
        _ => None,
    }
}

/// Where the pointer was when the action began.
pub fn point_of(action: &Action) -> Option<Point> {
    match action {
        Action::Click { at, .. } | Action::Hover { at } | Action::Drag { from: at, .. } => Some(*at),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::surface::Holds;

    fn key(key: Key) -> Input {
        Input::Key(Chord { holding: Vec::new(), key })
    }

    /// An action, and the input of an unsteady hand that means it. Its times start at 0.
    fn performance() -> impl Strategy<Value = (Action, Vec<Input>)> {
        let point = || (0f32..2000.0, 0f32..1200.0).prop_map(|(x, y)| Point::new(x, y));
        let down = |at, button, millis| Input::Down { at, button, holding: Vec::new(), millis };
        let button = prop::sample::select(vec![Button::Left, Button::Right]);
        let click = (point(), button, 1..=MOST_CLICKS, 0f32..3.9, 0..=MULTI_CLICK_MILLIS).prop_map(
            move |(at, button, count, tremor, pause)| {
                let near = Point::new(at.x + tremor, at.y);
                let press = |nth: u8| down(if nth == 0 { at } else { near }, button, u64::from(nth) * pause);
                let inputs = (0..count).flat_map(|nth| [press(nth), Input::Move(near), Input::Up(near)]);
                (Action::Click { at, button, count, holding: Vec::new() }, inputs.collect())
            },
        );
        let drag = (point(), 6.1f32..500.0).prop_map(move |(from, far)| {
            let to = Point::new(from.x, from.y + far);
            (Action::Drag { from, to }, vec![down(from, Button::Left, 0), Input::Move(to), Input::Up(to)])
        });
        let scroll =
            (point(), 1..9usize, prop::sample::select(vec![-70f32, 70.0])).prop_map(|(at, turns, down)| {
                let whole = Action::Scroll { at, right: 0.0, down: turns as f32 * down };
                (whole, vec![Input::Wheel { at, right: 0.0, down }; turns])
            });
        let typing = prop::collection::vec(("\\PC", "[a-z]{0,2}"), 1..12).prop_map(|letters| {
            let keys = letters.iter().flat_map(|(letter, slip)| {
                let erased = slip.chars().map(|_| Key::Backspace);
                letter.chars().chain(slip.chars()).map(Key::Character).chain(erased)
            });
            let text = Text::plain(letters.iter().map(|(letter, _)| letter.as_str()).collect::<String>());
            (Action::Type { text }, keys.map(key).collect())
        });
        let chord = "enter|tab|f5|ctrl\\+[a-z]|ctrl\\+backspace".prop_map(|written| {
            let chord: Chord = written.parse().unwrap();
            (Action::Press { chord: chord.clone() }, vec![Input::Key(chord)])
        });
        prop_oneof![click, drag, scroll, typing, chord]
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn actions_come_back_each_with_the_picture_from_before_its_first_input(
            mut performed in prop::collection::vec(performance(), 0..12),
        ) {
            performed.dedup_by(|next, last| matches!(
                (&last.0, &next.0),
                (Action::Type { .. }, Action::Type { .. }) | (Action::Scroll { .. }, Action::Scroll { .. })
            ));
            let (mut reducer, mut picture, mut meant) = (Reducer::new(), 0, Vec::new());
            for (nth, (action, inputs)) in (0u64..).zip(performed) {
                reducer.push(Input::Move(Point::default()), &picture, 1.0);
                meant.push((action, picture + 1));
                for mut input in inputs {
                    if let Input::Down { millis, .. } = &mut input {
                        *millis += nth * 4 * MULTI_CLICK_MILLIS;
                    }
                    picture += 1;
                    reducer.push(input, &picture, 1.0);
                }
            }
            let reduced: Vec<_> = reducer.gestures.into_iter().map(|it| (it.action, it.before)).collect();
            prop_assert_eq!(reduced, meant);
        }

        #[test]
        fn no_press_is_lost_or_made_up_in_any_order_of_input(
            inputs in prop::collection::vec(performance(), 0..8)
                .prop_map(|all| all.into_iter().flat_map(|(_, inputs)| inputs).collect::<Vec<_>>())
                .prop_shuffle(),
        ) {
            let mut reducer = Reducer::new();
            (0usize..).zip(inputs.clone()).for_each(|(picture, input)| reducer.push(input, &picture, 1.0));
            let presses = |gesture: &Gesture<usize>| match gesture.action {
                Action::Click { count, .. } => usize::from(count),
                Action::Drag { .. } => 1,
                _ => 0,
            };
            let made = inputs.iter().filter(|input| matches!(input, Input::Down { .. })).count();
            prop_assert_eq!(reducer.gestures.iter().map(presses).sum::<usize>(), made);
            prop_assert!(reducer.gestures.is_sorted_by(|one, next| one.before < next.before));
        }
    }

    #[test]
    fn a_wheel_s_distance_is_in_the_picture_s_pixels() {
        let (mut reducer, at) = (Reducer::new(), Point::default());
        (0..2).for_each(|_| reducer.push(Input::Wheel { at, right: 10.0, down: 70.0 }, &(), 2.0));
        assert_eq!(reducer.gestures[0].action, Action::Scroll { at, right: 40.0, down: 280.0 });
    }

    #[test]
    fn each_input_of_a_page_keeps_only_its_last_value() {
        let mut reducer = Reducer::new();
        for (id, value) in [("a", "L"), ("a", "Leeds"), ("b", "4"), ("b", "")] {
            let field = Field { id: id.into(), bounds: None, holds: Holds::Text };
            reducer.push(Input::Edit(field, value.into()), &(), 1.0);
        }
        assert_eq!(reducer.gestures.iter().filter_map(Gesture::typed).collect::<Vec<_>>(), ["Leeds", ""]);
    }
}
