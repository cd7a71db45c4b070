//! Typing, with the clicks and keys that only served it, as the value that it gave a field.

use super::compose::{Composer, Deed};
use super::reduce::{Gesture, point_of};
use super::secrecy;
use crate::agent::{View, differ};
use crate::domain::words::{same_name, shape};
use crate::domain::{
    Action, Chord, Element, Expect, Intent, Key, Kind, Modifier, Rect, Result, Risk, Target, Text, Verb,
};
use crate::surface::{Field, Holds};

/// In logical pixels. A taller field is a document, where the caret's place matters.
const TALLEST_LINE: f32 = 56.0;

impl Composer<'_> {
    /// Tells how many gestures it took from `first` on: none, where no typing begins there.
    pub fn enter(&mut self, first: usize) -> Result<usize> {
        let gestures = self.gestures;
        if let Some(field) = &gestures[first].field {
            return self.enter_as_witnessed(first, field).map(|()| 1);
        }
        let edits = gestures[first..].iter().take_while(|it| it.field.is_none() && (writes(it) || moves(it)));
        let Some(length) = edits.enumerate().filter(|(_, it)| writes(it)).last().map(|(last, _)| last + 1)
        else {
            return Ok(0);
        };
        let (run, last) = (&gestures[first..first + length], first + length - 1);
        let (before, after) = (&run[0].before, self.view_after(last));
        let typed: String = run.iter().filter_map(Gesture::typed).collect();
        let field = self.field_that_took(&typed, before, after);
        let is_secret = field.is_some_and(|field| self.has_taken_a_secret(field, before))
            || secrecy::is_secret(&typed, field, &before.screen, &after.screen);
        if is_secret {
            self.eye.hide(field, None, None);
            for shown in secrecy::rewritten(&before.screen, &after.screen).iter().filter(|_| field.is_none())
            {
                self.eye.hide(None, Some(shown.bounds), after.frame.location.as_deref());
            }
        }
        let line = field.filter(|field| field.bounds.height() < TALLEST_LINE * before.frame.scale);
        let outcome = line.and_then(|line| match is_secret {
            true => Some((Verb::Set, self.keep_secret_in(line, run), None)),
            false => outcome(run, line, after.screen.input_at(line.bounds)?),
        });
        if let (Some(line), Some((verb, value, doubt))) = (line, outcome) {
            let mut deed = Deed { after: after.clone(), doubt, ..self.deed(first) };
            deed.actions = match is_secret {
                true => vec![Action::Type { text: value.clone() }],
                false => run.iter().map(|gesture| gesture.action.clone()).collect(),
            };
            return self.fill(deed, line, verb, value).map(|()| length);
        }
        for (index, gesture) in (first..).zip(run) {
            match gesture.typed() {
                Some(typed) if is_secret => {
                    let text = self.keep_secret("password", &typed);
                    let doubt =
                        format!("What was typed for {text} did not show, and so is taken for a secret");
                    self.type_at_the_caret(Deed { doubt: Some(doubt), ..self.deed(index) }, text);
                }
                Some(typed) => self.type_at_the_caret(self.deed(index), Text::plain(typed)),
                None => self.add(index)?,
            }
        }
        if is_secret {
            self.conceal_the_whole_of(run);
        }
        Ok(length)
    }

    fn enter_as_witnessed(&mut self, index: usize, Field { id, bounds, holds }: &Field) -> Result<()> {
        let (mut deed, typed) = (self.deed(index), self.gestures[index].typed().unwrap_or_default());
        if *holds == Holds::File {
            self.upload(deed, &typed);
            return Ok(());
        }
        // A list that is open may hide its own box.
        let clicked = self.deeds.last().filter(|last| {
            last.actions
                .iter()
                .filter_map(point_of)
                .any(|at| bounds.is_some_and(|bounds| bounds.contains(at)))
        });
        let shown = |view: &View| {
            let at = bounds.as_ref()?;
            let inside = |input: &&Element| input.kind.is_input() && input.bounds.contains(at.centre());
            let input = view.screen.input_at(*at).or_else(|| view.screen.elements.iter().find(inside))?;
            Some((input.clone(), view.clone()))
        };
        let unplaced = || {
            let field =
                self.field_that_took(&typed, &deed.before, &deed.after).filter(|_| bounds.is_none())?;
            Some((field.clone(), deed.before.clone()))
        };
        let found =
            clicked.and_then(|click| shown(&click.before)).or_else(|| shown(&deed.before)).or_else(unplaced);
        let label = found.as_ref().map_or("", |(input, _)| input.name());
        let is_typed = found.as_ref().is_none_or(|(input, _)| input.kind == Kind::Field);
        let mut value = Text::plain(&typed);
        // A page that shows a password for correction makes a plain box of it meanwhile.
        let mut edited = self.gestures.iter().filter_map(|gesture| gesture.field.as_ref());
        let is_a_password_box = edited.any(|field| field.id == *id && field.holds == Holds::Secret);
        if !typed.is_empty() && (is_a_password_box || is_typed && secrecy::is_asked_for(label)) {
            value = self.keep_secret(label, &typed);
            self.eye.hide(
                found.as_ref().map(|(input, _)| input),
                *bounds,
                deed.before.frame.location.as_deref(),
            );
        }
        deed.actions = vec![Action::Type { text: value.clone() }];
        match found {
            Some((input, before)) => self.fill(Deed { before, ..deed }, &input, Verb::Set, value)?,
            None => self.type_at_the_caret(deed, value),
        }
        Ok(())
    }

    /// The one that shows the text, else the one just clicked, else the only one that changed.
    fn field_that_took<'v>(&self, typed: &str, before: &'v View, after: &View) -> Option<&'v Element> {
        let rewritten = secrecy::rewritten(&before.screen, &after.screen);
        let text_in =
            |field: &Element| rewritten.iter().find(|now| now.bounds.overlap(field.bounds) > 0.25).copied();
        let fields = || before.screen.of_kind(Kind::Field);
        let shows = |field: &&Element| text_in(field).is_some_and(|now| secrecy::shows(now.value(), typed));
        let click = self.deeds.last().and_then(|last| point_of(last.actions.last()?));
        let clicked = || fields().find(|field| click.is_some_and(|at| field.bounds.contains(at)));
        // Dots may not be read at all. The frame is left out, since it changes with the focus.
        let inner = |field: &Element| {
            let start = field.bounds.grown(-5.0 * before.frame.scale, -5.0 * before.frame.scale);
            Rect { right: start.right.min(start.left + 3.0 * start.height()), ..start }
        };
        let has_changed = |field: &&Element| {
            text_in(field).is_some() || differ(&before.frame.image, &after.frame.image, inner(field))
        };
        let only = || match fields().filter(has_changed).collect::<Vec<_>>()[..] {
            [only] if before.screen.window() == after.screen.window() => Some(only),
            _ => None,
        };
        fields().find(shows).or_else(clicked).or_else(only)
    }

    /// `field` is on the deed's first screen.
    fn fill(&mut self, mut deed: Deed, field: &Element, verb: Verb, value: Text) -> Result<()> {
        let named = self.name(&deed.before, field, field.bounds.centre())?;
        if named.target == Target::default() {
            self.type_at_the_caret(deed, value);
            return Ok(());
        }
        let window = deed.before.screen.window();
        let only_led_there = |earlier: &mut Deed| {
            let is_it = |aimed: &Element| match aimed.kind {
                Kind::Text => field.label.as_ref().is_some_and(|label| same_name(label, &aimed.text)),
                kind => kind.is_input() && aimed.bounds.overlap(field.bounds) > 0.25,
            };
            let on_it = |at| earlier.intent.is_none() && field.bounds.contains(at);
            let leads = match &earlier.actions[..] {
                [Action::Press { chord }] => chord.key == Key::Tab && !chord.holding.contains(&Modifier::Alt),
                [only] => point_of(only).is_some_and(|at| earlier.element().is_some_and(is_it) || on_it(at)),
                _ => false,
            };
            leads && earlier.before.screen.window() == window
        };
        while let Some(earlier) = self.deeds.pop_if(only_led_there) {
            deed = deed.beginning_with(earlier);
        }
        let expect = match verb {
            Verb::Set => Expect::Reads { at: field.bounds, value: value.clone() },
            _ => Expect::Change,
        };
        self.push(Deed { risk: Risk::Edits, expect, ..deed.meaning(verb, Some(value)).aimed(named) });
        Ok(())
    }

    fn type_at_the_caret(&mut self, deed: Deed, text: Text) {
        let actions = vec![Action::Type { text: text.clone() }];
        let deed = match text.to_string().as_str() {
            " " => deed.meaning(Verb::Press(Chord { holding: Vec::new(), key: Key::Space }), None),
            _ => Deed { risk: Risk::Edits, ..deed.meaning(Verb::Type, Some(text)) },
        };
        self.push(Deed { actions, ..deed });
    }

    fn upload(&mut self, mut deed: Deed, file: &str) {
        let (mut label, doubt) = (None, format!("To upload {file}, pass it with --file"));
        deed.actions = vec![Action::ChooseFile { path: file.into() }];
        if let Some(click) = self.deeds.pop_if(|last| matches!(last.actions[..], [Action::Click { .. }])) {
            let beside = |button: &Element| click.before.screen.left_of(button).map(|text| text.text.clone());
            label = click.element().and_then(|button| button.label.clone().or_else(|| beside(button)));
            deed =
                Deed { before: click.before.clone(), aim: click.aim.clone(), ..deed }.beginning_with(click);
        }
        deed = Deed {
            risk: Risk::Edits,
            expect: Expect::Nothing,
            ..deed.meaning(Verb::Set, Some(Text::plain(file)))
        };
        let intent =
            deed.intent.take().map(|it| Intent { target: Target { name: label, ..it.target }, ..it });
        self.push(Deed { intent, doubt: Some(doubt), ..deed });
    }
}

/// What a run of keys did to a field of one line, and any doubt of that. None where only the keys themselves tell.
fn outcome(run: &[Gesture<View>], was: &Element, now: &Element) -> Option<(Verb, Text, Option<String>)> {
    let (old, new) = (shape(was.value()), shape(now.value()));
    let (last, leading) = run.split_last()?;
    let Some(typed) = last.typed().filter(|_| leading.iter().all(|it| it.typed().is_none())) else {
        let doubt = format!("The value for {} was read from the screen, so check it", was.description());
        return (old != new).then(|| (Verb::Set, Text::plain(now.value()), Some(doubt)));
    };
    let replaced = old.is_empty()
        || leading.iter().any(|gesture| gesture.action == Action::select_all())
        || new.chars().count() <= shape(&typed).chars().count() + 1;
    match (replaced, new.starts_with(&old)) {
        (true, _) => Some((Verb::Set, Text::plain(typed), None)),
        (false, true) => Some((Verb::Type, Text::plain(typed), None)),
        (false, false) => None,
    }
}

fn writes(gesture: &Gesture<View>) -> bool {
    match &gesture.action {
        Action::Press { chord: Chord { key: Key::Character('v' | 'x' | 'z'), holding } } => {
            *holding == [Modifier::PRIMARY]
        }
        Action::Press { chord } => matches!(chord.key, Key::Backspace | Key::Delete),
        action => matches!(action, Action::Type { .. }),
    }
}

/// Moves the caret, or selects.
fn moves(gesture: &Gesture<View>) -> bool {
    gesture.action == Action::select_all()
        || matches!(&gesture.action, Action::Press { chord } if matches!(chord.key, Key::Left | Key::Right | Key::Home | Key::End))
}
