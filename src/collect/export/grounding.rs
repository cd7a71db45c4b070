//! Words with the box that they mean, and a crop of it.

use serde_json::{Value as Json, json};

use super::code::Coordinates;
use super::dataset::Dataset;
use super::parquet::Shape::{self, Image, Number, Text, Whole};
use crate::collect::store::{Rollout, Shot, Verdict};
use crate::domain::words::same_name;
use crate::domain::{Rect, Result};
use crate::trajectory::{Control, crop};

const MARGIN: f32 = 24.0;

pub fn columns() -> Vec<(&'static str, Shape)> {
    let places =
        [("bbox", Shape::list(Number)), ("point", Shape::list(Number)), ("size", Shape::list(Whole))];
    [("image", Image), ("crop", Image), ("instruction", Text), ("source", Text)]
        .into_iter()
        .chain(places)
        .collect()
}

/// Steps count only where the rollout succeeded. What pages declared holds whatever came of it.
pub fn add_pairs(rollout: &Rollout, coordinates: Coordinates, dataset: &mut Dataset) -> Result<()> {
    let (intents, moves) = (rollout.run.intents(), rollout.moves());
    let succeeded = rollout.record.outcome == Verdict::Pass;
    let sound = moves.iter().filter(|it| succeeded && rollout.is_sound(it.step.number));
    let by_steps = sound.filter_map(|it| {
        let aim = it.taken.aim.as_ref()?;
        let ordered = intents.get(it.taken.intent).filter(|_| it.taken.purpose == "act");
        // A clause that gave several intents does not say which target is meant.
        let alone =
            ordered.filter(|ours| intents.iter().filter(|other| other.said == ours.said).count() == 1);
        Some((it.before, alone.map_or(&aim.description, |intent| &intent.said).clone(), aim.bounds, "step"))
    });
    let shots = rollout.shots();
    let by_pages =
        shots.iter().flat_map(|shot| unique_names(shot).map(|(name, bounds)| (*shot, name, bounds, "page")));
    let mut opened = None;
    for (shot, words, bounds, source) in by_steps.chain(by_pages) {
        if !dataset.is_new(&json!([shot.image, words])) {
            continue;
        }
        let picture = match opened.take() {
            Some((name, picture)) if name == shot.image => picture,
            _ => rollout.picture(&shot)?,
        };
        let (whole, middle) = (Rect::of(bounds), Rect::of(bounds).centre());
        if let Some(part) = crop(&picture, whole.grown(MARGIN, MARGIN)) {
            let scaled = |places: &[f32]| -> Json {
                places
                    .iter()
                    .zip(shot.size.iter().cycle())
                    .map(|(at, side)| coordinates.of((*at).into(), *side))
                    .collect()
            };
            let row = json!({
                "image": dataset.screenshot(rollout, &shot)?, "crop": dataset.crop(&part)?, "instruction": words,
                "bbox": scaled(&bounds.map(|edge| edge as f32)), "point": scaled(&[middle.x, middle.y]),
                "size": shot.size, "source": source,
            });
            dataset.add(rollout, row)?;
        }
        opened = Some((shot.image, picture));
    }
    Ok(())
}

/// A name that several controls bear points to none of them.
fn unique_names<'a>(shot: &Shot<'a>) -> impl Iterator<Item = (String, [i32; 4])> + use<'a> {
    let controls = shot.controls;
    let bears = |control: &Control, name: &str| control.names.iter().any(|own| same_name(own, name));
    controls.iter().flat_map(move |control| {
        let unique = control
            .names
            .iter()
            .filter(move |name| controls.iter().filter(|it| bears(it, name)).count() == 1);
        unique.map(|name| (name.clone(), control.bounds))
    })
}
