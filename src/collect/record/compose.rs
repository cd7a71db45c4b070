//! Gestures to deeds: each a structured step, with the actions that it stands for.

use super::keeping::SecretField;
use super::name::{self, Named, element_at, word_at};
use super::reduce::{Gesture, point_of};
use super::review::window_at;
use crate::agent::{Eye, View};
use crate::domain::words::same_name;
use crate::domain::{
    Action, Aim, Button, Chord, Element, Expect, Intent, Key, Kind, Modifier, Point, Result, Risk, Role,
    Secrets, Target, Text, Value, Verb, Window,
};
use crate::skill::risk_of_clicking;
use crate::surface::{Activity, DialogKind};
use crate::verify::{Finder, reads_as};

pub struct Deed {
    /// None for what no task needs, such as scrolling: a run looks for its targets by itself.
    pub intent: Option<Intent>,
    pub actions: Vec<Action>,
    pub before: View,
    pub after: View,
    pub activity: Activity,
    pub aim: Option<Aim>,
    pub trust: f32,
    pub risk: Risk,
    pub expect: Expect,
    /// What the user should know of it.
    pub doubt: Option<String>,
}

impl Deed {
    fn new(actions: Vec<Action>, before: &View, after: &View) -> Self {
        Self {
            intent: None,
            actions,
            before: before.clone(),
            after: after.clone(),
            activity: Activity::default(),
            aim: None,
            trust: 1.0,
            risk: Risk::None,
            expect: Expect::Change,
            doubt: None,
        }
    }

    pub fn meaning(self, verb: Verb, value: Option<Text>) -> Self {
        let intent = Intent { value: value.map(Value::Given), ..Intent::new(verb, Target::default()) };
        Self { intent: Some(intent), ..self }
    }

    pub fn aimed(mut self, Named { target, aim, trust }: Named) -> Self {
        if trust == 0.0 {
            self.doubt = Some(format!("No words were found that lead to the {} alone", aim.description));
        }
        self.intent = self.intent.filter(|_| target != Target::default()).map(|it| Intent { target, ..it });
        Self { aim: Some(aim), trust, ..self }
    }

    /// Takes in the deed before it, which only led up to it.
    pub fn beginning_with(mut self, earlier: Self) -> Self {
        self.activity.absorb(earlier.activity);
        Self { actions: [earlier.actions, self.actions].concat(), ..self }
    }

    pub fn element(&self) -> Option<&Element> {
        self.before.screen.elements.get(self.aim.as_ref()?.element?)
    }

    fn left_out(self, what: &str) -> Self {
        // What changed nothing is not missed.
        let mattered = self.before.screen.print() != self.after.screen.print();
        Self {
            doubt: mattered.then(|| format!("{what} was left out, since nothing there has a name")),
            ..self
        }
    }
}

pub struct Composer<'a> {
    pub finder: &'a Finder,
    /// It is told which fields to mask.
    pub eye: &'a mut Eye,
    pub gestures: &'a [Gesture<View>],
    pub last: &'a View,
    pub deeds: Vec<Deed>,
    pub secrets: Secrets,
    pub secret_fields: Vec<SecretField>,
}

impl<'a> Composer<'a> {
    pub fn new(
        finder: &'a Finder,
        eye: &'a mut Eye,
        gestures: &'a [Gesture<View>],
        last: &'a View,
        secrets: Secrets,
    ) -> Self {
        Self { finder, eye, gestures, last, deeds: Vec::new(), secrets, secret_fields: Vec::new() }
    }

    pub fn compose(&mut self) -> Result<()> {
        let mut next = 0;
        while next < self.gestures.len() {
            next += match self.enter(next)? {
                0 => self.add(next).map(|()| 1)?,
                gestures => gestures,
            };
        }
        Ok(())
    }

    pub fn view_after(&self, index: usize) -> &'a View {
        self.gestures.get(index + 1).map_or(self.last, |next| &next.before)
    }

    /// The gesture as it is, with no meaning yet.
    pub fn deed(&self, index: usize) -> Deed {
        let Gesture { action, before, activity, .. } = &self.gestures[index];
        Deed { activity: activity.clone(), ..Deed::new(vec![action.clone()], before, self.view_after(index)) }
    }

    pub fn name(&self, view: &View, element: &Element, at: Point) -> Result<Named> {
        let actions = self.deeds.iter().flat_map(|deed| &deed.actions);
        let typed: Vec<String> = actions.filter_map(Action::typed).map(Text::to_string).collect();
        name::name(self.finder, &view.screen, element, at, &typed)
    }

    pub fn add(&mut self, index: usize) -> Result<()> {
        let (deed, Gesture { action, before, .. }) = (self.deed(index), &self.gestures[index]);
        let deed = match action {
            _ if let Some(at) = point_of(action) => self.point(deed, &self.gestures[index], at)?,
            Action::Press { chord } if chord.key == Key::Tab && chord.holding.contains(&Modifier::Alt) => {
                deed
            }
            Action::Press { chord } => press(deed, chord.clone()),
            Action::Navigate { url } => deed.meaning(Verb::Visit { url: url.clone() }, None),
            Action::Back => deed.meaning(Verb::Back, None),
            Action::SwitchTab { index } => {
                let target = Target { ordinal: Some(*index as i32 + 1), ..Target::default() };
                Deed { intent: Some(Intent::new(Verb::SwitchTab, target)), ..deed }
            }
            // It may have closed by itself.
            Action::CloseTab => {
                let closing = Intent { optional: true, ..Intent::new(Verb::CloseTab, Target::default()) };
                Deed { intent: Some(closing), ..deed }
            }
            Action::AnswerDialog { accept, text } => self.answer(deed, before, *accept, text.as_ref()),
            _ => deed,
        };
        self.push(deed);
        Ok(())
    }

    /// A deed in a window that the last one had left behind another begins with going there.
    pub fn push(&mut self, deed: Deed) {
        let left = self.deeds.iter().rfind(|last| last.intent.is_some()).map(|last| &last.after.frame);
        let lay_behind = |window: &&Window| {
            let is_still_open = |front: &Window| deed.before.frame.windows.iter().any(|it| it.id == front.id);
            left.is_some_and(|left| {
                left.windows.iter().any(|old| old.id == window.id && !old.active)
                    && left.active_window().is_some_and(is_still_open)
            })
        };
        let worked_in =
            deed.before.frame.windows.iter().find(|it| Some(it.id.0) == deed.before.screen.window());
        if let Some(window) = worked_in.filter(lay_behind).filter(|_| deed.intent.is_some()) {
            let target = Target { noun: Some("window".into()), ..Target::named(&window.title) };
            let going = Deed::new(Vec::new(), &deed.before, &deed.before);
            self.deeds.push(Deed {
                intent: Some(Intent::new(Verb::Click, target)),
                expect: Expect::Nothing,
                ..going
            });
        }
        self.deeds.push(deed);
    }

    fn answer(&mut self, deed: Deed, before: &View, accept: bool, text: Option<&Text>) -> Deed {
        let dialog = before.frame.dialog.as_ref();
        match (text, accept) {
            // A run closes an alert by itself.
            _ if dialog.is_some_and(|dialog| dialog.kind == DialogKind::Alert) => deed,
            (Some(typed), _) => {
                let question = dialog.map_or("password", |dialog| &dialog.message);
                let text = match super::secrecy::is_asked_for(question) {
                    true => self.keep_secret("password", &typed.to_string()),
                    false => typed.clone(),
                };
                let actions = vec![Action::AnswerDialog { accept, text: Some(text.clone()) }];
                Deed { actions, risk: Risk::Commits, ..deed.meaning(Verb::Set, Some(text)) }
            }
            (None, true) => Deed { risk: Risk::Commits, ..deed.meaning(Verb::Confirm, None) },
            (None, false) => Deed { expect: Expect::Nothing, ..deed.meaning(Verb::Dismiss, None) },
        }
    }

    fn point(&mut self, deed: Deed, gesture: &Gesture<View>, at: Point) -> Result<Deed> {
        let (View { frame, screen }, after) = (&gesture.before, deed.after.clone());
        let in_a_menu = |at: Point| screen.menus().iter().any(|menu| menu.contains(at));
        let is_a_click = matches!(gesture.action, Action::Click { .. });
        if is_a_click && !screen.menus().is_empty() && !in_a_menu(at) && after.screen.menus().is_empty() {
            return Ok(press(deed, Chord { holding: Vec::new(), key: Key::Escape }));
        }
        if let Some(framed) =
            window_at(frame, at).filter(|it| it.role != Role::Popup && !it.client.contains(at))
        {
            let closed = after.frame.windows.iter().all(|window| window.id != framed.id);
            let closing = Chord { holding: vec![Modifier::Alt], key: Key::Function(4) };
            return Ok(if closed { press(deed, closing) } else { deed });
        }
        let Some(element) = element_at(screen, at) else { return Ok(deed.left_out("A click or a drag")) };
        if let Some(choice) = self.choice(&deed, element) {
            return Ok(choice);
        }
        // The titles of a menu bar may be seen as one line.
        let drops_a_menu = element.kind.is_text()
            && matches!(gesture.action, Action::Click { button: Button::Left, .. } | Action::Hover { .. })
            && after.screen.menus().first().is_some_and(|menu| screen.menus().first() != Some(menu));
        let named = match word_at(element, at) {
            _ if in_a_menu(at) => Named::exactly(element, &element.text),
            Some(title) if drops_a_menu => Named::exactly(element, &element.words[title].text),
            _ => self.name(&gesture.before, element, at)?,
        };
        let risk = if in_a_menu(at) { Risk::Commits } else { risk_of_clicking(element) };
        self.act_on(Deed { risk, ..deed }, gesture, element, named, in_a_menu(at))
    }

    /// The verb for a gesture on an element, and what it is expected to do.
    fn act_on(
        &self,
        mut deed: Deed,
        gesture: &Gesture<View>,
        element: &Element,
        named: Named,
        in_a_menu: bool,
    ) -> Result<Deed> {
        let (View { frame, screen }, after) = (&gesture.before, deed.after.clone());
        let (verb, holding) = match &gesture.action {
            Action::Drag { to, .. } => match element_at(screen, *to) {
                // The hand slipped, or selected some of a field's text.
                Some(end) if end.id == element.id && element.kind != Kind::Slider => {
                    (Verb::Click, Vec::new())
                }
                Some(end) if end.id != element.id => {
                    deed.risk = Risk::Commits;
                    (Verb::Drag { onto: Box::new(self.name(&gesture.before, end, *to)?.target) }, Vec::new())
                }
                _ => return Ok(deed.left_out("A drag")),
            },
            Action::Click { button: Button::Right, holding, .. } => (Verb::RightClick, holding.clone()),
            Action::Click { count: 2.., holding, .. } if !element.kind.is_input() => {
                (Verb::DoubleClick, holding.clone())
            }
            Action::Click { holding, .. } => (Verb::Click, holding.clone()),
            _ => (Verb::Hover, Vec::new()),
        };
        let verb = match (verb, element.kind) {
            (Verb::Click, Kind::Checkbox | Kind::Radio) if holding.is_empty() && !in_a_menu => {
                let wanted = element.kind == Kind::Radio || !element.state.checked;
                deed.expect = Expect::Checked { at: element.bounds, wanted };
                if wanted { Verb::Check } else { Verb::Uncheck }
            }
            (Verb::Click, Kind::Text) if frame.image == after.frame.image && after.frame.dialog.is_none() => {
                return Ok(Deed { aim: Some(named.aim), ..deed });
            }
            (verb @ Verb::Click, Kind::Field) => {
                deed.expect = Expect::Nothing;
                verb
            }
            (verb, _) => verb,
        };
        Ok(Deed { intent: Some(Intent { holding, ..Intent::new(verb, Target::default()) }), ..deed }
            .aimed(named))
    }

    /// A click that opened a list and a click on one of its entries are one step, if the list then shows that entry.
    fn choice(&mut self, click: &Deed, entry: &Element) -> Option<Deed> {
        let opened_at = self.deeds.iter().rposition(|deed| deed.intent.is_some())?;
        let opening = &self.deeds[opened_at];
        let was_clicked = opening.intent.as_ref().is_some_and(|intent| intent.verb == Verb::Click);
        let list =
            opening.element().filter(|list| was_clicked && list.kind.is_input() && !list.kind.is_toggle())?;
        let shows_it = |now: &Element| reads_as(now, &entry.text) || same_name(&now.text, &entry.text);
        click.after.screen.input_at(list.bounds).filter(|now| !entry.kind.is_input() && shows_it(now))?;
        let (at, value) = (list.bounds, Text::plain(&entry.text));
        let mut deeds = self.deeds.split_off(opened_at).into_iter();
        let mut choice = deeds.next()?;
        choice.actions.extend(deeds.flat_map(|between| between.actions).chain(click.actions.clone()));
        choice.intent = choice.intent.map(|it| Intent {
            verb: Verb::Set,
            value: Some(Value::Given(value.clone())),
            ..it
        });
        Some(Deed {
            after: click.after.clone(),
            risk: Risk::Edits,
            expect: Expect::Reads { at, value },
            ..choice
        })
    }
}

fn press(deed: Deed, chord: Chord) -> Deed {
    let commits = matches!(chord.key, Key::Enter | Key::Delete | Key::Function(4) | Key::Character('s'));
    let (risk, expect) =
        if commits { (Risk::Commits, Expect::Change) } else { (Risk::None, Expect::Nothing) };
    Deed { risk, expect, ..deed.meaning(Verb::Press(chord), None) }
}
