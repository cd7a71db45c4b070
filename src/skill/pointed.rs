//! Acting where a model pointed. The point only picks the element: the skills still work it, and check the effect.

use super::offer::{Offers, says_it_commits, settled};
use super::{Situation, click, field, input, option, search, submit, toggle, upload, yes_or_no};
use crate::domain::{
    Action, Aim, Author, Button, Element, Expect, Key, Kind, Point, Purpose, Rect, Result, Risk, Screen,
    Step, Text, Verb, least_trust, record,
};
use crate::ground::{Query, Want};
use crate::verify::Found;

/// The trust in a model's point where the verifier cannot vouch for it. It is enough to commit.
pub const ON_ITS_WORD: f32 = 0.6;
/// A point this near an element's centre was copied from the list of elements, and is no estimate.
const COPIED: f32 = 2.5;

#[derive(Clone, Copy)]
pub struct Spot<'a> {
    pub at: Point,
    /// None where sight found nothing there.
    pub element: Option<&'a Element>,
}

impl<'a> Spot<'a> {
    /// None where the point is on another record's control.
    pub fn new(situation: &Situation<'a>, at: Point) -> Option<Self> {
        let (screen, intent) = (situation.screen, situation.intent());
        let gives_a_value = intent.verb.edits();
        let element =
            screen.under(at).map(|under| labelled(screen, under).filter(|_| gives_a_value).unwrap_or(under));
        let belongs = |name: &str| {
            let anchors = record::mentions(screen, name);
            let tied = |element: &Element| record::tie(screen, &anchors, element).is_some();
            let alone = |element: &Element| {
                record::twins(screen, element).next().is_none() && intent.verb != Verb::Open
            };
            let in_its_row = anchors.iter().any(|anchor| anchor.bounds.level_with(around(at)));
            situation.is_open(name)
                || !anchors.is_empty() && element.map_or(in_its_row, |it| tied(it) || alone(it))
        };
        intent.target.record.as_deref().is_none_or(belongs).then_some(Self { at, element })
    }

    /// Where the intent's author pointed, if the same thing still stands there.
    pub fn of_the_intent(situation: &Situation<'a>) -> Option<Self> {
        let pointed = situation.intent().pointed.filter(|_| situation.own_steps().is_empty())?;
        let since = &situation.steps[pointed.step - 1..];
        let then = since.first().map_or(situation.screen, |step| &step.screen);
        let stands = match (then.under(pointed.at), situation.screen.under(pointed.at)) {
            (Some(old), Some(now)) => {
                old.kind == now.kind && old.name() == now.name() && old.bounds.overlap(now.bounds) > 0.5
            }
            (None, None) => {
                since.iter().all(|step| step.action().is_none_or(|taken| taken.risk == Risk::Edits))
            }
            _ => false,
        };
        // A row's control looks like that of the row that has moved into its place.
        let shifted = |step: &Step| {
            step.navigated
                || step.committed()
                || step.scrolled()
                || step.action().is_some_and(|taken| taken.purpose.searches())
        };
        (stands && !since.iter().any(shifted)).then(|| Self::new(situation, pointed.at))?
    }

    /// Whether it outranks what the words alone would find.
    pub fn is_certain(self, situation: &Situation) -> Result<bool> {
        let Some(element) = self.element else { return Ok(false) };
        let copied =
            |under: &Element| under.bounds.centre().distance(self.at) < COPIED * situation.frame.scale;
        Ok(situation.screen.under(self.at).is_some_and(copied) || answers_to_its_name(situation, element)?)
    }
}

/// Once an input has been opened, its routine goes on by the input's name.
pub fn is_binding(situation: &Situation) -> bool {
    let intent = situation.intent();
    intent.pointed.is_some_and(|pointed| pointed.is_binding)
        && !(intent.verb == Verb::Set
            && [Purpose::OpenInput, Purpose::Adjust].into_iter().any(|it| situation.has_tried(it)))
}

fn labelled<'a>(screen: &'a Screen, text: &Element) -> Option<&'a Element> {
    let inputs = screen
        .elements
        .iter()
        .filter(|input| text.kind.is_text() && input.label.as_ref() == Some(&text.text));
    inputs.min_by(|one, other| one.bounds.gap(text.bounds).total_cmp(&other.bounds.gap(text.bounds)))
}

fn around(at: Point) -> Rect {
    Rect::new(at.x, at.y, at.x, at.y).grown(10.0, 10.0)
}

/// The verifier's view of the element alone, by the intent's name for it.
pub fn judged<'a>(situation: &Situation<'a>, element: &'a Element) -> Result<Found<'a>> {
    let target = &situation.intent().target;
    match target.name.as_deref().or(target.record.as_deref()) {
        Some(name) => situation.judge(&Query::named(Want::of(element.kind), name), element),
        None => Ok(Found { score: 0.0, trust: 0.0, ..settled(element) }),
    }
}

pub fn answers_to_its_name(situation: &Situation, element: &Element) -> Result<bool> {
    Ok(judged(situation, element)?.trust >= least_trust(Risk::None))
}

/// Offers the intent's action at the spot, with at least this trust.
pub fn offer<'a>(offers: &mut Offers<'a>, spot: Spot<'a>, trust: f32) -> Result<()> {
    let situation = offers.situation;
    let value = situation.value().unwrap_or_default();
    let Some(element) = spot.element else {
        on_bare_pixels(offers, spot.at, &value, trust);
        return Ok(());
    };
    let judged = judged(situation, element)?;
    let found = Found { trust: judged.trust.max(trust), ..judged };
    match (&situation.intent().verb, element.kind) {
        (Verb::Click | Verb::DoubleClick | Verb::RightClick | Verb::Hover, _) => click::offer(offers, found),
        (Verb::Open | Verb::Dismiss, _) => _ = offers.click(Purpose::Act, found),
        (Verb::Submit | Verb::Confirm, _) => submit::send(offers, found),
        (Verb::Set, Kind::Radio) if !option::fits(situation, element.name()) => {}
        (Verb::Set, kind) if kind.is_toggle() => {
            toggle::offer(offers, found, yes_or_no::wanted(situation).unwrap_or(value.to_string() != "0"))
        }
        (Verb::Check, kind) if kind.is_toggle() => toggle::offer(offers, found, true),
        (Verb::Uncheck, kind) if kind.is_toggle() => toggle::offer(offers, found, false),
        (Verb::Set, kind) if kind.is_input() => input::offer(offers, found, &value),
        (Verb::Set, _) if upload::opens_a_chooser(element) => upload::open(offers, found),
        (Verb::Set, _) if option::fits(situation, &element.text) => _ = offers.click(Purpose::Act, found),
        (Verb::Type, Kind::Field) => field::append(offers, found, &value),
        (Verb::Search, Kind::Field) => search::send(offers, Purpose::Act, found, &value),
        // The words of a field's label or of a row are no place to type or tick.
        (_, Kind::Text | Kind::Link) if judged.trust >= least_trust(Risk::None) => {}
        (Verb::Set | Verb::Search, Kind::Button | Kind::Icon | Kind::Link | Kind::Tab) => {}
        _ if says_it_commits(element) => {}
        _ => on_bare_pixels(offers, spot.at, &value, trust),
    }
    Ok(())
}

/// With no element to read back, the effect is sought in the pixels around the point.
fn on_bare_pixels(offers: &mut Offers, at: Point, value: &Text, trust: f32) {
    let intent = offers.situation.intent();
    let click = |button, count| vec![Action::Click { at, button, count, holding: intent.holding.clone() }];
    let typing =
        vec![Action::click(at), field::select_all(offers.situation), Action::Type { text: value.clone() }];
    let (verb, actions, risk, expect) = match intent.verb {
        Verb::Click | Verb::Open | Verb::Submit | Verb::Confirm | Verb::Dismiss => {
            ("click".into(), click(Button::Left, 1), Risk::Commits, Expect::Change)
        }
        Verb::DoubleClick => ("double-click".into(), click(Button::Left, 2), Risk::Commits, Expect::Change),
        Verb::RightClick => ("right-click".into(), click(Button::Right, 1), Risk::None, Expect::Change),
        Verb::Hover => ("point at".into(), vec![Action::Hover { at }], Risk::None, Expect::Change),
        // Its state cannot be read, so the user's own tick is not risked on it. A model has seen the picture.
        Verb::Check | Verb::Uncheck if intent.author == Author::Model => {
            ("click".into(), click(Button::Left, 1), Risk::Edits, Expect::Restyled { at: around(at) })
        }
        Verb::Set => {
            let expect = Expect::Reads { at: around(at), value: value.clone() };
            (format!("type \"{value}\" into"), typing, Risk::Edits, expect)
        }
        Verb::Search => (
            format!("search for \"{value}\" in"),
            [typing, vec![Action::press(Key::Enter)]].concat(),
            Risk::None,
            Expect::Change,
        ),
        _ => return,
    };
    let description =
        format!("\"{}\" at {:.0}, {:.0}", intent.target.name.as_deref().unwrap_or_default(), at.x, at.y);
    let candidate = offers.unaimed(Purpose::Act, format!("{verb} {description}"), actions);
    candidate.aim = Some(Aim { element: None, bounds: around(at), description, score: 0.0 });
    (candidate.risk, candidate.expect, candidate.trust) = (risk, expect, trust);
}
