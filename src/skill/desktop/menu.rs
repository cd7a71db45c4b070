//! Menu bars, their menus and submenus, and context menus.

use super::{captioned, caret};
use crate::domain::words::{bare, mentions, same_name, spells_out, stems};
use crate::domain::{
    Action, Element, Expect, Key, Kind, Purpose, Rect, Result, Risk, Screen, Step, Text, Verb, Word,
};
use crate::ground::{Query, Want};
use crate::skill::Situation;
use crate::skill::compare::{has_any_of, sole};
use crate::skill::offer::{Offers, settled, trusted};

/// A menu bar stands this near the top of its window, under a bar of the program's own at most.
const BAR_REACH: f32 = 80.0;
const SETTINGS: &str = "preferences|settings|options";
const USUAL_MENUS: &str = "file|edit|view|help|tools|settings|options";

/// The titles of the menu bar, left to right. Neighbours may have been seen as one line.
fn bar<'a>(situation: &Situation<'a>) -> Vec<(&'a Element, &'a Word)> {
    let screen = situation.screen;
    let reach = screen.bounds.top + BAR_REACH * situation.frame.scale;
    let is_title = |element: &&Element| {
        // A dialog's tabs may bear the same names.
        let is_a_tab = screen.is_dialog() && element.kind == Kind::Tab;
        element.bounds.top < reach
            && !is_a_tab
            && !element.kind.is_input()
            && menu_around(screen, element).is_none()
    };
    let titles: Vec<&Element> = screen.elements.iter().filter(is_title).collect();
    let rows = titles.chunk_by(|one, next| one.row == next.row).map(|row| {
        let words = row.iter().flat_map(|element| element.words.iter().map(move |word| (*element, word)));
        words.filter(|(_, word)| word.text.chars().count() > 1).collect::<Vec<_>>()
    });
    let mut bars =
        rows.filter(|row| row.len() > 1 && row.iter().any(|(_, it)| mentions(&it.text, USUAL_MENUS)));
    bars.find(|row| row[0].1.bounds.left < screen.bounds.left + BAR_REACH * situation.frame.scale)
        .unwrap_or_default()
}

pub fn is_a_title(situation: &Situation, element: &Element) -> bool {
    situation.screen.is_desktop() && bar(situation).iter().any(|(line, _)| line.id == element.id)
}

/// A title that only means something like the target is not the target, which is likelier to be in one of the menus.
pub fn instead_of_a_guess(offers: &mut Offers) -> Result<bool> {
    let situation = offers.situation;
    let intent = situation.intent();
    let (Verb::Click, Some(name)) = (&intent.verb, &intent.target.name) else { return Ok(false) };
    let guess = trusted(&situation.find(&Query::new(Want::Press, intent.target.clone()))?, Risk::None);
    let is_astray = guess
        .is_some_and(|guess| is_a_title(situation, guess.element) && !has_any_of(name, &guess.element.text));
    if is_astray {
        super::explore(offers)?;
    }
    Ok(is_astray)
}

fn menu_around(screen: &Screen, element: &Element) -> Option<Rect> {
    screen.menus().iter().copied().rfind(|menu| menu.contains(element.bounds.centre()))
}

/// Those of the innermost menu first.
fn entries(screen: &Screen) -> Vec<&Element> {
    let within = screen.menus().iter().rev().flat_map(|menu| screen.within(*menu));
    within.filter(|entry| !entry.kind.is_toggle() && !entry.text.is_empty()).collect()
}

fn without_menu(words: &str) -> String {
    let sorts = ["menu", "submenu", "entry", "item", "option", "command", "the"];
    let kept = words.split_whitespace().filter(|word| !sorts.contains(&bare(word).as_str()));
    kept.collect::<Vec<_>>().join(" ")
}

/// The words that the wanted entry bears.
fn sought(situation: &Situation) -> Option<String> {
    let intent = situation.intent();
    let is_plain = |value: &Text| !value.has_secret();
    match intent.verb {
        Verb::Set if caret::types(intent) && !mentions(&intent.said, "change") => None,
        Verb::Set => situation.value().filter(is_plain).map(|value| value.to_string()),
        // "Quit from the File menu" names its entry by its verb.
        Verb::Click
            if intent.target.name.is_none()
                && intent.target.place.is_some()
                && intent.target.noun.as_deref() == Some("menu") =>
        {
            intent
                .said
                .split(' ')
                .next()
                .filter(|verb| !mentions(verb, "open|click|go|use"))
                .map(str::to_owned)
        }
        Verb::Click | Verb::Submit | Verb::Check | Verb::Uncheck | Verb::Hover => intent.target.name.clone(),
        Verb::Open => intent.target.name.clone().or(intent.target.record.clone()),
        Verb::Find if intent.target.record.is_none() => intent.target.place.clone(),
        _ => None,
    }
}

/// An entry may say less than the task does ("the editor's preferences"), but then no other may fit as well.
fn entry_for<'a>(situation: &Situation<'a>, words: &str) -> Option<&'a Element> {
    let all = entries(situation.screen);
    let last_word = || {
        let owned = words.split_once(['\'', '’']).and_then(|(_, rest)| rest.strip_prefix("s "))?;
        captioned(&all, owned)
    };
    let opening = || {
        let wanted = stems(words);
        let longer = all.iter().copied().filter(|entry| stems(&entry.text).starts_with(&wanted));
        sole(longer).filter(|_| !is_walking(situation))
    };
    captioned(&all, words)
        .or_else(|| captioned(&all, &without_menu(words)))
        .or_else(last_word)
        .or_else(opening)
}

fn is_walking(situation: &Situation) -> bool {
    situation.has_tried(Purpose::Unfold)
}

/// Takes the entry of an open menu, or opens the menu that the intent names.
pub fn choose(offers: &mut Offers) -> Result<bool> {
    let situation = offers.situation;
    let is_open = !situation.screen.menus().is_empty();
    let own_list = situation.own_steps().iter().any(|step| step.edited().is_some());
    if own_list || matches!(situation.intent().verb, Verb::Press(_) | Verb::Pause(_) | Verb::Goal) {
        return Ok(false);
    }
    let words = sought(situation);
    if situation.has_acted() {
        return Ok(is_open);
    }
    if let Some(entry) = words.as_deref().and_then(|words| entry_for(situation, words)) {
        take(offers, entry);
    } else if !open_the_one_named(offers, words.as_deref()) && is_open {
        by_meaning(offers, words.as_deref())?;
        if !offers.suffice() && !open_the_settings(offers) && !open_a_submenu(offers) && is_walking(situation)
        {
            walk(offers)?;
        }
        if !offers.suffice() {
            shut(offers);
        }
    }
    Ok(is_open || offers.suffice())
}

fn take(offers: &mut Offers, entry: &Element) {
    let situation = offers.situation;
    let intent = situation.intent();
    let ticked = situation.screen.left_of(entry).is_some_and(|mark| {
        menu_around(situation.screen, mark) == menu_around(situation.screen, entry)
            && (mark.state.checked || mark.shows_icon("check"))
    });
    if matches!((&intent.verb, ticked), (Verb::Check, true) | (Verb::Uncheck, false)) {
        let escapes = vec![Action::press(Key::Escape); situation.screen.menus().len()];
        offers.aimed(Purpose::Act, "leave as it is:", settled(entry), escapes);
        return;
    }
    let leads_on = situation.next_intent().is_some_and(|next| next.said == intent.said);
    offers.click(Purpose::Act, settled(entry)).risk = if leads_on { Risk::None } else { Risk::Commits };
}

/// In a menu that the task itself opened, the entry need not be spelt as the task spells it.
fn by_meaning(offers: &mut Offers, words: Option<&str>) -> Result<()> {
    let situation = offers.situation;
    let Some(words) = words.filter(|_| !is_walking(situation) && situation.intent().verb != Verb::Set) else {
        return Ok(());
    };
    let found = situation.find_among(&Query::named(Want::Press, words), &entries(situation.screen))?;
    if let Some(found) = trusted(&found, Risk::Commits) {
        take(offers, found.element);
        offers.amend(|choice| choice.trust = found.trust);
    }
    Ok(())
}

fn open_the_one_named(offers: &mut Offers, sought: Option<&str>) -> bool {
    let situation = offers.situation;
    let intent = situation.intent();
    let titled =
        |words: &str| bar(situation).into_iter().find(|(_, it)| same_name(&it.text, &without_menu(words)));
    let is_a_button =
        intent.target.noun.as_deref().is_some_and(|noun| mentions(noun, "tab|button|icon|folder"))
            && !intent.said.contains(['>', '›', '→']);
    let place = intent.target.place.as_deref().filter(|_| situation.own_steps().is_empty());
    // What is followed by a value opens a form, so a toolbar's button of the title's name is meant.
    let is_a_command =
        situation.next_intent().is_some_and(|next| next.verb == Verb::Set && next.target.name.is_some())
            && !mentions(&intent.said, "menu");
    let is_elsewhere = |words: &str| {
        situation
            .screen
            .elements
            .iter()
            .any(|it| same_name(&it.text, words) && !is_a_title(situation, it) && !it.kind.is_input())
    };
    let is_a_button = is_a_button || is_a_command && sought.is_some_and(is_elsewhere);
    if let Some(title) = sought.and_then(titled).filter(|_| intent.verb != Verb::Set && !is_a_button) {
        open(offers, Purpose::Act, title);
    } else if let Some(title) = place.and_then(titled).filter(|title| !is_dropped(situation.screen, title.1))
    {
        open(offers, Purpose::Visit, title);
    }
    offers.suffice()
}

fn is_dropped(screen: &Screen, title: &Word) -> bool {
    screen
        .menus()
        .first()
        .is_some_and(|menu| (menu.left - title.bounds.left).abs() < 1.2 * title.bounds.height())
}

fn open(offers: &mut Offers, purpose: Purpose, (line, title): (&Element, &Word)) {
    let screen = offers.situation.screen;
    let (at, summary) = (title.bounds.centre(), format!("open the menu \"{}\"", title.text));
    let candidate = offers.click_at(purpose, settled(line), title.bounds);
    (candidate.summary, candidate.risk) = (summary, Risk::None);
    if is_dropped(screen, title) {
        (candidate.actions, candidate.expect) = (Vec::new(), Expect::Nothing);
    } else if !screen.menus().is_empty() {
        // With one menu open the pointer alone opens the next, and a click would shut it again.
        candidate.actions = vec![Action::Hover { at }];
    }
}

fn was_opened(situation: &Situation, bounds: Rect) -> bool {
    let aims = situation.own_steps().iter().filter_map(Step::action).filter_map(|taken| taken.aim.as_ref());
    aims.into_iter().any(|aim| aim.bounds.overlap(bounds) > 0.5)
}

fn is_spoken_of(situation: &Situation, caption: &str) -> bool {
    bare(caption).len() > 2 && spells_out(situation.task_words(), caption)
}

/// What a task says is "in the preferences" is behind that entry, which changes nothing by itself.
fn open_the_settings(offers: &mut Offers) -> bool {
    let situation = offers.situation;
    let leads_there = |entry: &&Element| {
        entry.words.len() < 3
            && mentions(&entry.text, SETTINGS)
            && is_spoken_of(situation, entry.text.trim_end_matches(['…', '.']))
    };
    let door = entries(situation.screen).into_iter().find(leads_there);
    if let Some(door) = door.filter(|door| sought(situation).is_some() && !was_opened(situation, door.bounds))
    {
        offers.click(Purpose::Unfold, settled(door));
    }
    offers.suffice()
}

/// Pointing at an entry opens its submenu if it has one, and does nothing otherwise.
fn open_a_submenu(offers: &mut Offers) -> bool {
    let (situation, screen) = (offers.situation, offers.situation.screen);
    let shows_a_shortcut = |entry: &Element| {
        screen
            .right_of(entry)
            .is_some_and(|it| it.row == entry.row && it.kind != Kind::Icon && it.text.len() > 1)
    };
    let hides_it = |entry: &&Element| {
        is_spoken_of(situation, &entry.text)
            && !entry.text.contains(['+', '…'])
            && !was_opened(situation, entry.bounds)
            && !shows_a_shortcut(entry)
    };
    let innermost = screen.menus().last().into_iter().flat_map(|menu| screen.within(*menu));
    if let Some(entry) = innermost.filter(|entry| !entry.kind.is_toggle()).find(hides_it) {
        offers.point_at(entry);
    }
    offers.suffice()
}

/// Opens the bar's menus one by one, those that the task speaks of first.
pub fn walk(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    let mut titles = if situation.intent().target.record.is_none() { bar(situation) } else { Vec::new() };
    titles.retain(|(_, title)| !was_opened(situation, title.bounds));
    titles.sort_by_key(|(_, title)| !is_spoken_of(situation, &format!("{} menu", title.text)));
    if let Some(title) =
        titles.first().filter(|_| sought(situation).is_some() && !situation.has_tried(Purpose::Dismiss))
    {
        open(offers, Purpose::Unfold, *title);
    }
    Ok(())
}

/// A menu left open would swallow the next click.
fn shut(offers: &mut Offers) {
    if offers.situation.steps_to(Purpose::Dismiss).count() < 3 {
        let purpose =
            if offers.situation.intent().verb == Verb::Dismiss { Purpose::Act } else { Purpose::Dismiss };
        // After Escape, Qt's bar keeps the keyboard, and would take the next letters for commands.
        let situation = offers.situation;
        let title = bar(situation).into_iter().find(|(_, title)| is_dropped(situation.screen, title));
        let action = match title.filter(|_| !situation.has_tried(Purpose::Dismiss)) {
            Some((_, title)) => Action::click(title.bounds.centre()),
            None => Action::press(Key::Escape),
        };
        offers.unaimed(purpose, "close the menu", vec![action]);
    }
}
