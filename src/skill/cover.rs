//! A dialog that came unasked and dims the page behind it.

use image::RgbImage;

use super::offer::Offers;
use super::{Situation, dialog};
use crate::domain::words::same_name;
use crate::domain::{Candidate, Element, Kind, Purpose, Rect, Result, Verb};

/// The brightest pixel of a dimmed part is at most this share of the dialog's.
const DIMMED: f32 = 0.8;
const MOST_DISMISSED: usize = 2;

/// Offers to close the dialog, if the `chosen` candidate would act behind it or has not found its target.
pub fn lift(situation: &Situation, chosen: Option<&Candidate>) -> Result<Vec<Candidate>> {
    let (screen, image, mut offers) = (situation.screen, &situation.frame.image, Offers::new(situation));
    let is_its_business = matches!(situation.intent().verb, Verb::Dismiss | Verb::Confirm | Verb::Goal);
    if is_its_business
        || screen.is_desktop()
        || situation.steps_to(Purpose::Dismiss).count() >= MOST_DISMISSED
    {
        return Ok(Vec::new());
    }
    let whole = screen.bounds;
    let edges = [
        Rect { right: 16.0, ..whole },
        Rect { left: whole.right - 36.0, right: whole.right - 20.0, ..whole },
    ];
    let behind = match chosen {
        Some(Candidate { aim: Some(aim), .. }) => brightest(image, aim.bounds.grown(30.0, 20.0)),
        Some(chosen) if !chosen.purpose.searches() => return Ok(Vec::new()),
        _ => 0.0,
    };
    let behind = edges.into_iter().map(|edge| brightest(image, edge)).fold(behind, f32::max);
    let is_lit = |element: &&Element| behind < DIMMED * brightest(image, element.bounds.grown(30.0, 20.0));
    let lit: Vec<&Element> = screen.elements.iter().filter(is_lit).collect();
    // A dialog with inputs is a form that the task may have opened, unless it came during typing, and on a dark page everything is lit.
    let came_by_itself = situation.last_action().is_some_and(|step| {
        step.edited().is_some_and(|it| {
            it.kind == Kind::Field
                && brightest(image, it.bounds) < DIMMED * 255.0
                && !lit.iter().any(|own| own.bounds.overlap(it.bounds) > 0.3)
        })
    });
    if (came_by_itself || !lit.iter().any(|element| element.kind.is_input()))
        && lit.len() < screen.elements.len()
    {
        let puts_off = |way: &&Element| dialog::PUTTING_OFF.iter().any(|name| same_name(way.name(), name));
        let ways_out: Vec<&Element> = lit.into_iter().filter(puts_off).collect();
        dialog::press_first_named(&mut offers, Purpose::Dismiss, &dialog::PUTTING_OFF, &ways_out)?;
    }
    Ok(offers.into_candidates())
}

fn brightest(image: &RgbImage, area: Rect) -> f32 {
    let [left, top, right, bottom] = area.rounded().map(|edge| edge.max(0) as u32);
    let rows = (top..bottom.min(image.height())).step_by(2);
    let pixels = rows.flat_map(|y| (left..right.min(image.width())).step_by(2).map(move |x| image[(x, y)]));
    pixels.map(|pixel| pixel.0.into_iter().min().unwrap_or(0)).max().unwrap_or(0).into()
}
