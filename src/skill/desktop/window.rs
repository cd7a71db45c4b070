//! Going from one window to another, and closing one.

use super::{captioned, title};
use crate::domain::words::{mentions, spells_out, stems};
use crate::domain::{
    Action, Aim, Chord, Element, Key, Kind, Modifier, Point, Purpose, Rect, Result, Risk, Role, Side, Value,
    Verb, Window,
};
use crate::skill::offer::{Offers, settled};
use crate::skill::{Situation, submit};
use crate::verify;

/// The height of the strip that is taken for the title bar of a window that draws its own.
const OWN_BAR: f32 = 12.0;

/// The others that could take the keyboard, the top one first. A modal dialog keeps it from its own program.
fn others<'a>(situation: &Situation<'a>) -> impl Iterator<Item = &'a Window> {
    let modal =
        situation.frame.active_window().filter(|it| matches!(it.role, Role::Dialog { modal: true, .. }));
    situation.frame.windows.iter().rev().filter(move |window| {
        let blocked = modal.is_some_and(|modal| modal.program.is(&window.program));
        !window.active && !blocked && matches!(window.role, Role::Ordinary | Role::Dialog { .. })
    })
}

fn outside_quotations(said: &str) -> String {
    said.split(['"', '“', '”']).step_by(2).collect::<Vec<_>>().join(" ")
}

/// How well the intent's words name the window: by its program anywhere, and by its title or side where they name a place.
fn claim(situation: &Situation, window: &Window) -> usize {
    let intent = situation.intent();
    let target = &intent.target;
    let own = outside_quotations(&intent.said);
    let is_the_target = mentions(&own, "window") && situation.value().is_none();
    let names =
        [target.place.as_ref(), target.name.as_ref().or(target.record.as_ref()).filter(|_| is_the_target)];
    let words: Vec<String> = names.into_iter().flatten().flat_map(|name| stems(name)).collect();
    let title = stems(&window.title);
    let program = window.program.name.rsplit('.').next().unwrap_or_default().to_lowercase();
    let by_side = target.side.filter(|_| is_the_target || target.place.is_some()).is_some_and(|side| {
        let beyond = |other: &Window| match side {
            Side::Left => other.bounds.centre().x < window.bounds.centre().x + 1.0,
            Side::Right => other.bounds.centre().x > window.bounds.centre().x - 1.0,
            Side::Top => other.bounds.centre().y < window.bounds.centre().y + 1.0,
            Side::Bottom => other.bounds.centre().y > window.bounds.centre().y - 1.0,
        };
        let mut rivals =
            situation.frame.windows.iter().filter(|it| it.role == Role::Ordinary && it.id != window.id);
        is_the_target && !rivals.any(beyond)
    });
    words.iter().filter(|word| word.len() > 3 && title.contains(word)).count()
        + usize::from(program.len() > 3 && spells_out(&own.replace("'s", ""), &program))
        + usize::from(by_side)
}

/// Brings forward the window that the intent names.
pub fn switch(offers: &mut Offers) -> Result<bool> {
    let situation = offers.situation;
    let intent = situation.intent();
    let present = situation.frame.active_window().map_or(0, |active| claim(situation, active));
    let names_only_it = matches!(intent.verb, Verb::Click | Verb::SwitchTab | Verb::Find | Verb::Open)
        && (intent.target.noun.iter().chain(&intent.target.name).any(|words| mentions(words, "window"))
            || intent.verb == Verb::SwitchTab && present == 0);
    // A dialog's own side bar may list a place that is also a window's title.
    let may_leave = situation.own_steps().is_empty() && (names_only_it || !situation.screen.is_dialog());
    let named = others(situation).filter(|window| claim(situation, window) > present && may_leave);
    match named.min_by_key(|window| std::cmp::Reverse(claim(situation, window))) {
        Some(window) => raise(offers, if names_only_it { Purpose::Act } else { Purpose::Visit }, window),
        None if names_only_it && present > 0 && situation.screen.menus().is_empty() => {
            offers.met("that window is in front");
        }
        None => {}
    }
    Ok(offers.suffice())
}

/// "The letter" may be the document of another window, whose title then starts with it.
pub fn go_to_the_one_spoken_of(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    let own = stems(&outside_quotations(&situation.intent().said));
    let is_spoken_of = |window: &Window| {
        let document = window.title.split(" - ").next().and_then(|path| path.rsplit(['/', '\\']).next());
        let name = stems(document.and_then(|file| file.split('.').next()).unwrap_or_default());
        !name.is_empty() && name.iter().all(|word| own.contains(word))
    };
    let stays = situation.screen.is_dialog()
        || !situation.own_steps().is_empty()
        || situation.frame.active_window().is_some_and(is_spoken_of);
    if let Some(window) = others(situation).find(|window| !stays && is_spoken_of(window)) {
        raise(offers, Purpose::Visit, window);
    }
    Ok(())
}

/// Nothing is changed in a program that the task did not name, but a record may be looked up there.
pub fn try_another(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    let only_looks = matches!(situation.intent().verb, Verb::Read { .. } | Verb::Note | Verb::Find);
    let program = situation.frame.active_window().map(|active| &active.program);
    let is_new =
        |window: &&Window| situation.own_steps().iter().all(|step| step.screen.window() != Some(window.id.0));
    let mut open = others(situation).filter(|it| only_looks || program.is_none_or(|own| own.is(&it.program)));
    let stuck = situation.steps_to(Purpose::Retreat).any(|step| !step.took_effect());
    if let Some(window) = open.find(is_new).filter(|_| !stuck && !situation.intent().optional) {
        raise(offers, Purpose::Retreat, window);
    }
    Ok(())
}

/// Clicks a free spot of the title bar, which does nothing else.
fn raise(offers: &mut Offers, purpose: Purpose, window: &Window) {
    let frame = offers.situation.frame;
    let bar = (window.client.top - window.bounds.top).max(OWN_BAR * frame.scale);
    let above = || frame.windows.iter().skip_while(|other| other.id != window.id).skip(1);
    let spots = [0.5, 0.35, 0.65, 0.2, 0.75].map(|share| {
        Point::new(window.bounds.left + share * window.bounds.width(), window.bounds.top + 0.55 * bar)
    });
    let shows = |spot: &Point| {
        let whole = Rect::new(0.0, 0.0, frame.image.width() as f32, frame.image.height() as f32);
        whole.contains(*spot) && !above().any(|other| other.bounds.contains(*spot))
    };
    if let Some(at) = spots.into_iter().find(shows) {
        let description = format!("window \"{}\"", window.title);
        let candidate =
            offers.unaimed(purpose, format!("switch to the {description}"), vec![Action::click(at)]);
        let bounds = Rect::new(at.x, at.y, at.x, at.y).grown(2.0, 2.0);
        candidate.aim = Some(Aim { element: None, bounds, description, score: 1.0 });
    }
}

/// Meets a Dismiss. What was entered is kept, unless the task says to cancel.
pub fn close(offers: &mut Offers) -> Result<bool> {
    let (situation, screen) = (offers.situation, offers.situation.screen);
    let intent = situation.intent();
    if intent.verb != Verb::Dismiss || intent.target.quoted {
        return Ok(false);
    }
    let buttons: Vec<&Element> = screen.of_kind(Kind::Button).collect();
    let button = |names: &[&str]| names.iter().find_map(|name| captioned(&buttons, name));
    let cancels = mentions(&intent.said, "cancel|discard|without|decline|no|don't");
    let edits = verify::edits_in_the_window(situation.steps, screen);
    let keeping = button(&["ok", "save", "done", "apply"]).filter(|_| edits && !cancels);
    let tries = situation.steps_to(Purpose::Act).count();
    let shortcut = match cfg!(target_os = "macos") {
        true => Chord { holding: vec![Modifier::Meta], key: Key::Character('w') },
        false => Chord { holding: vec![Modifier::Alt], key: Key::Function(4) },
    };
    let whole_window = !intent.optional
        && mentions(&intent.said, "close|quit|exit|shut")
        && !mentions(
            &intent.said,
            "dialog|box|message|pop up|popup|banner|bar|preferences|settings|options|tab",
        );
    match (screen.is_dialog(), tries) {
        (true, 0) if let Some(keeping) = keeping => submit::send(offers, settled(keeping)),
        (true, 0) if let Some(way_out) = button(&["close", "cancel", "no", "ok"]) => {
            offers.click(Purpose::Act, settled(way_out)).risk = Risk::None;
        }
        (true, 0) => _ = offers.unaimed(Purpose::Act, "close the dialog", vec![Action::press(Key::Escape)]),
        (true, 1) | (false, 0) if screen.is_dialog() || whole_window || names_it(situation) => {
            offers.unaimed(Purpose::Act, "close the window", vec![Action::Press { chord: shortcut }]);
        }
        (false, 0) if situation.last_action().is_some_and(|last| last.screen.is_dialog()) => {
            offers.met("it has closed");
        }
        (false, 0) => return Ok(false),
        _ => {}
    }
    Ok(true)
}

/// A window of settings need not be marked as a dialog.
fn names_it(situation: &Situation) -> bool {
    let title = stems(title(situation.screen));
    let opened_by_the_run =
        situation.steps.first().is_some_and(|first| first.screen.window() != situation.screen.window());
    opened_by_the_run
        && stems(&situation.intent().said).iter().any(|word| word.len() > 3 && title.contains(word))
}

/// After "make a folder named Scans", the task goes on as if the dialog that asked for the name had been answered.
pub fn finish_the_prompt(offers: &mut Offers) -> Result<bool> {
    let (situation, screen) = (offers.situation, offers.situation.screen);
    let intent = situation.intent();
    let buttons: Vec<&Element> = screen.of_kind(Kind::Button).collect();
    let is_a_prompt =
        screen.is_dialog() && screen.elements.len() < 10 && screen.of_kind(Kind::Field).count() == 1;
    let is_about_it = match intent.verb {
        Verb::Set => !matches!(intent.value, Some(Value::Fitting { .. })),
        Verb::Click => intent.target.name.as_deref().is_some_and(|name| screen.shows(name)),
        Verb::Open | Verb::Find | Verb::DoubleClick | Verb::RightClick => false,
        _ => true,
    };
    let was_filled = situation.own_steps().is_empty() && verify::edits_in_the_window(situation.steps, screen);
    let agreement = ["ok", "create", "rename"].iter().find_map(|name| captioned(&buttons, name));
    if let Some(button) = agreement.filter(|_| is_a_prompt && was_filled && !is_about_it) {
        offers.click(Purpose::Dismiss, settled(button)).risk = Risk::Commits;
    }
    Ok(offers.suffice())
}
