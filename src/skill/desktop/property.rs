//! A table of properties, whose cells become fields only on a double click.

use crate::domain::words::same_name;
use crate::domain::{Action, Button, Element, Expect, Kind, Purpose, Result, Verb, record};
use crate::skill::field;
use crate::skill::offer::{Offers, settled};

pub fn edit(offers: &mut Offers) -> Result<bool> {
    let (situation, screen) = (offers.situation, offers.situation.screen);
    let intent = situation.intent();
    let (Verb::Set, Some(name), Some(value)) = (&intent.verb, &intent.target.name, situation.value()) else {
        return Ok(false);
    };
    let is_a_field_s = screen
        .elements
        .iter()
        .any(|it| !it.kind.is_toggle() && it.label.as_deref().is_some_and(|label| same_name(label, name)));
    let cell_of = |property: &Element| {
        screen
            .right_of(property)
            .filter(|it| it.kind.is_text() && record::is_listed(screen, it))
            .map(|it| it.bounds)
    };
    let mut properties = screen
        .elements
        .iter()
        .filter(|it| it.kind.is_text() && same_name(&it.text, name) && record::is_listed(screen, it));
    match situation.own_steps() {
        [] if !is_a_field_s && let Some(cell) = properties.find_map(cell_of) => {
            let twice =
                Action::Click { at: cell.centre(), button: Button::Left, count: 2, holding: Vec::new() };
            offers
                .unaimed(Purpose::Unfold, format!("double-click the value of \"{name}\""), vec![twice])
                .expect = Expect::Nothing;
        }
        [opening]
            if let Some([Action::Click { at, count: 2, .. }]) =
                opening.action().map(|taken| &taken.actions[..]) =>
        {
            // Sight may take the selected value for text, and only the room beside it for the field.
            let cell = opening.screen.elements.iter().find(|it| it.kind.is_text() && it.bounds.contains(*at));
            if let Some(cell) = cell.map(|it| it.bounds).filter(|_| opening.aimed_at().is_none())
                && let Some(editor) = screen
                    .of_kind(Kind::Field)
                    .find(|it| it.bounds.level_with(cell) && it.bounds.gap(cell) < cell.height())
            {
                field::enter(offers, settled(editor), &value);
                offers.amend(|typing| {
                    if let Expect::Reads { at, .. } = &mut typing.expect {
                        *at = at.union(cell);
                    }
                });
            }
        }
        _ => {}
    }
    Ok(offers.suffice())
}
