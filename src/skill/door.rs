//! Which of a screen's links and menus may lead to a target, and are safe to try.

use super::compare::spelt_in;
use super::{Situation, tooltip};
use crate::domain::lexicon::{self, ADMIN, EDIT, LOG_IN, LOG_OUT, MORE, SETTINGS};
use crate::domain::words::{mentions, same_name, stems};
use crate::domain::{Element, Intent, Kind, Result, Screen, Value, Verb, Word, record};

/// The promise of a door that the task's own words name.
pub const NAMED: f32 = 0.75;
pub const LEAST_PROMISE: f32 = 0.4;
const LONGEST_CAPTION: usize = 5;
const TALLEST_ROW: f32 = 200.0;
/// A link with such a word may do its deed at once.
const DEEDS: &str = "save|update|submit|send|delete|remove|pay|buy|confirm|publish|unpublish|post|approve|reject|accept|decline|yes|\
    ok|apply|enable|disable|activate|deactivate|close|reopen|archive|restore|revert|rollback|undo|lock|unlock|block|\
    duplicate|clone|download|reset|clear|empty|purge|trash|install|uninstall|upgrade|run|start|stop|restart|subscribe|\
    unsubscribe|watch|unwatch|follow|unfollow|star|like|vote|mark|join|leave|renew|suspend|cancel|take|assign|claim|\
    resolve|complete|finish|book|reserve|order|checkout|sync|rebuild|generate|toggle|switch|hide|print|revoke|retire|ban|discard|merge|add to|register|sign up";
/// A button with such a word only shows more.
const OPENERS: &str =
    "edit|more|actions|menu|options|advanced|details|filters|settings|preferences|manage|show|view|tools";
const MERE_VERBS: &str = "open|add|new|create|set|go|select|next|back";
const INDEXES: &str = "all|browse|index|sitemap|list|overview|projects|pages|dashboard";

#[derive(Clone, Copy)]
pub struct Door<'a> {
    pub element: &'a Element,
    /// From 0 to 1.
    pub promise: f32,
}

/// What tells a door from the others, also on another page.
pub fn caption(element: &Element) -> String {
    let count = |word: &&str| word.starts_with('(') && word.contains(char::is_numeric);
    let words: Vec<&str> = element.text.split(' ').filter(|word| !count(word)).collect();
    match element.icon.first() {
        Some(icon) if !is_worded(element) => format!("{icon} at {:.0}", element.bounds.centre().x / 20.0),
        _ => words.join(" "),
    }
}

fn is_worded(element: &Element) -> bool {
    element.text.matches(char::is_alphabetic).count() > 1
}

pub fn is_a_menu(element: &Element) -> bool {
    !is_worded(element) && element.shows_icon("more")
        || ["…", "...", "⋯", "⋮", "•••", "···"].contains(&element.text.as_str())
}

/// Whether its caption speaks of a deed.
pub fn may_act(element: &Element) -> bool {
    speaks_of_a_deed(&element.text)
}

pub fn speaks_of_a_deed(words: &str) -> bool {
    [DEEDS, LOG_OUT, LOG_IN, lexicon::DELETE, lexicon::SAVE, lexicon::SEND]
        .iter()
        .any(|deeds| mentions(words, deeds))
}

fn is_safe(screen: &Screen, element: &Element) -> bool {
    let harmless = is_worded(element) && element.words.len() <= LONGEST_CAPTION && !may_act(element);
    let pictured = is_a_menu(element)
        || !is_worded(element)
            && ["menu", "settings", "user", "edit"].iter().any(|it| element.shows_icon(it));
    let is_a_label = || {
        let follows = |input: &Element| input.bounds.gap(element.bounds) < 20.0 && input.id > element.id;
        screen.elements.iter().any(|input| {
            input.kind.is_input() && (input.label.as_ref() == Some(&element.text) || follows(input))
        }) || screen
            .elements
            .iter()
            .any(|cell| cell.column.as_ref() == Some(&element.text) && record::is_cell(screen, cell))
    };
    let safe = match element.kind {
        Kind::Link | Kind::Tab => harmless && !element.state.checked,
        Kind::Text => {
            pictured
                || harmless && !element.state.heading && !element.text.ends_with([':', '.']) && !is_a_label()
        }
        Kind::Button => {
            pictured
                || harmless
                    && (is_in_a_bar(screen, element)
                        || mentions(&element.text, OPENERS)
                        || element.shows_icon("down arrow"))
        }
        Kind::Icon => pictured && (is_a_menu(element) || !tooltip::is_an_ornament(screen, element)),
        _ => false,
    };
    // A control that every row has belongs to some record, and may be another's.
    let is_in_every_row = || {
        let stacked =
            record::twins(screen, element).filter(|it| (it.bounds.left - element.bounds.left).abs() < 4.0);
        // A record's own bar may stand both above it and below.
        let is_repeated = match stacked.collect::<Vec<_>>()[..] {
            [twin] => twin.bounds.gap(element.bounds) < TALLEST_ROW,
            ref twins => !twins.is_empty(),
        };
        is_repeated && screen.left_of(element).is_some()
    };
    safe && !element.state.disabled && !is_in_every_row()
}

/// The links of a page's head may be drawn as a row of buttons.
fn is_in_a_bar(screen: &Screen, button: &Element) -> bool {
    let row = screen
        .elements
        .iter()
        .filter(|it| it.row == button.row && matches!(it.kind, Kind::Tab | Kind::Button));
    button.bounds.top < 140.0 && row.count() > 3
}

/// The task's words less its values and the intent's record, which are data and name no way.
fn without_data(situation: &Situation, words: &str) -> String {
    let values = situation.plan.intents.iter().filter_map(|intent| match &intent.value {
        Some(Value::Given(text)) => Some(text.to_string()),
        _ => None,
    });
    let fields = situation.plan.intents.iter().filter(|it| it.value.is_some() && *it != situation.intent());
    let values = values.chain(fields.filter_map(|field| field.target.name.clone()));
    let data =
        values.chain(situation.intent().target.record.clone()).chain(situation.plan.constraints.clone());
    data.filter(|datum| datum.len() > 2).fold(words.to_owned(), |words, datum| words.replace(&datum, " "))
}

/// Each safe door that has some promise for the intent.
pub fn doors<'a>(situation: &Situation, screen: &'a Screen) -> Result<Vec<Door<'a>>> {
    let intent = situation.intent();
    let clause = without_data(situation, &intent.said);
    let task = without_data(situation, situation.task_words());
    let safe: Vec<&Element> =
        screen.elements.iter().filter(|it| is_safe(screen, it) && !is_spoken_for(situation, it)).collect();
    let captions: Vec<String> = safe.iter().map(|element| caption(element)).collect();
    let texts: Vec<&str> = captions.iter().map(String::as_str).collect();
    let sought = [&intent.target.name, &intent.target.place].into_iter().flatten().chain([&clause]);
    let mut closeness = vec![0.0f32; safe.len()];
    for words in sought {
        let close = situation.finder.closeness(words, &texts)?;
        closeness.iter_mut().zip(close).for_each(|(best, close)| *best = best.max(close));
    }
    let place = intent.target.place.as_deref().unwrap_or_default();
    let (own, all) = (stems(&format!("{clause} {place}")), stems(&task));
    let is_open = intent.target.record.as_deref().is_some_and(|name| situation.is_open(name));
    let promise = |element: &Element, caption: &str, closeness: f32| {
        // Under a record's captions and values, its own Edit lines up like a cell.
        let edits_the_record =
            is_open && same_name(caption, "edit") && record::twins(screen, element).count() == 0;
        if is_worded(element)
            && record::is_cell(screen, element)
            && !spelt_in(&stems(caption), &all)
            && !edits_the_record
        {
            return 0.0;
        }
        let by_words = by_its_words(element, caption, closeness, &own, &all);
        // The likelier in meaning goes first among equals, and plain words are seldom a link.
        (by_words.max(as_a_hub(situation, element, &task)) + 0.05 * closeness)
            * if element.kind == Kind::Text && is_worded(element) { 0.8 } else { 1.0 }
    };
    let scored = safe.into_iter().zip(&captions).zip(closeness);
    let doors =
        scored.map(|((element, caption), close)| Door { element, promise: promise(element, caption, close) });
    Ok(doors.filter(|door| door.promise >= LEAST_PROMISE).collect())
}

/// Whether an intent that is still to come, or a constraint, names it.
fn is_spoken_for(situation: &Situation, element: &Element) -> bool {
    let names = |other: &Intent| {
        matches!(other.verb, Verb::Click | Verb::Submit)
            && other.target.name.as_deref().is_some_and(|name| same_name(name, &element.text))
    };
    let forbids =
        |rule: &String| !mentions(rule, "other|others|else") && spelt_in(&stems(&element.text), &stems(rule));
    situation.plan.intents[situation.id..].iter().any(names) || situation.plan.constraints.iter().any(forbids)
}

/// `own` are the stems of the intent's clause, and `all` those of the task.
fn by_its_words(element: &Element, caption: &str, closeness: f32, own: &[String], all: &[String]) -> f32 {
    let words = stems(caption);
    match is_worded(element) {
        false => 0.0,
        // A lone verb in the task's words is one of its orders, and names no way.
        true if element.words.len() == 1 && mentions(caption, MERE_VERBS) => 0.0,
        true if spelt_in(&words, own) => 0.9,
        true if spelt_in(&words, all) => 0.8,
        true if lexicon::rewordings(caption).iter().any(|other| spelt_in(&stems(other), own)) => 0.65,
        true => {
            let is_said = |word: &&Word| {
                word.text.len() > 3
                    && lexicon::wordings(&word.text).iter().any(|it| spelt_in(&stems(it), all))
            };
            let shared = element.words.iter().filter(is_said).count().min(words.len());
            (0.7 * shared as f32 / words.len() as f32)
                .max(0.3 + 0.2 * shared.min(1) as f32)
                .max(0.9 * closeness)
                .min(0.7)
        }
    }
}

/// Some doors stand before many things, whatever those are called.
fn as_a_hub(situation: &Situation, element: &Element, task: &str) -> f32 {
    let intent = situation.intent();
    let is = |group: &str| match is_worded(element) {
        true => element.words.len() < 4 && mentions(&element.text, group),
        false => element.icon.first().is_some_and(|icon| mentions(icon, group)),
    };
    let spoken_of = |words: &str| 0.3 * f32::from(mentions(task, words));
    let gives_a_value = intent.verb.edits();
    let seeks_a_record = intent.target.record.as_deref().is_some_and(|name| !situation.is_open(name));
    let is_at_it = intent.target.record.is_some() && !seeks_a_record;
    match () {
        _ if is_at_it && intent.verb == Verb::Click && (is_a_menu(element) || is("more|actions")) => 0.92,
        _ if is(EDIT)
            && (mentions(&element.text, "password")
                || element.column.is_some()
                    && intent.target.record.is_none()
                    && situation.subject().is_none()
                    && record::is_cell(situation.screen, element)) =>
        {
            0.0
        }
        _ if is(EDIT) && is_at_it => {
            if gives_a_value {
                0.92
            } else {
                0.6
            }
        }
        _ if is(EDIT) && gives_a_value && !seeks_a_record && !intent.logs_in() => {
            if situation.earlier_intents().all(Intent::logs_in) { 0.7 } else { 0.82 }
        }
        _ if is(EDIT) => 0.0,
        _ if is_a_menu(element) || is("more|actions") => {
            0.55 * f32::from(!seeks_a_record)
                + spoken_of(MORE).max(0.3 * f32::from(task.contains("...") || task.contains('…')))
        }
        _ if is("menu") => 0.46 + spoken_of("menu|hamburger"),
        _ if is(ADMIN) => 0.5 + spoken_of(ADMIN),
        _ if is(SETTINGS) => {
            0.46 - 0.06 * f32::from(seeks_a_record) + spoken_of("settings|gear|cog|preferences|configuration")
        }
        _ if is("user|account|profile") && !is_worded(element) => {
            0.42 + spoken_of("avatar|profile|my account")
        }
        _ if is("tools") => 0.42,
        _ if is(INDEXES) && seeks_a_record => 0.42,
        _ => 0.0,
    }
}
