//! What the detector worked out for the last picture, so that it need only work out what has changed.
//!
//! A stage's cell depends on nothing beyond its reach, and the arithmetic is on integers. So the result is exactly that of
//! a full look.

use std::borrow::Cow;
use std::collections::HashMap;

use xxhash_rust::xxh3::xxh3_64;

use super::layer::{Area, Layer};
use crate::domain::Result;
use crate::onnx::{Cut, Stage, Tensor};

pub const PICTURE: &str = "image";
/// A stage runs on tiles this wide and so many times its reach high, which bounds the memory and keeps the work in the CPU's cache.
const TILE_WIDTH: usize = 1280;
const REACHES_A_TILE: usize = 24;
/// What starting a run costs, in pixels' worth of work.
const OVERHEAD: usize = 4000;
/// More changes than this are looked at as one.
const MOST_PARTS: usize = 200;

/// It belongs to one detector. A new one remembers nothing, and so makes a full look.
#[derive(Default)]
pub struct Afterimage {
    /// The picture, and each stage's output.
    pub(super) layers: HashMap<String, Layer>,
    /// How many pixels the stages ran on for the last picture, all together.
    pub(super) effort: usize,
}

impl Afterimage {
    /// Gives the last stage's output.
    pub fn follow(&mut self, stages: &[Stage], picture: Layer<Cow<[u8]>>) -> Result<&Layer> {
        // A failure leaves nothing behind that is half done.
        let (mut layers, whole) = (std::mem::take(&mut self.layers), picture.area);
        layers.retain(|_, layer| layer.area == whole);
        let (down, changed) = match layers.get_mut(PICTURE) {
            Some(last) => take_over(last, &picture),
            None => (0, vec![whole]),
        };
        layers.entry(PICTURE.to_owned()).or_insert_with(|| picture.into_owned());
        let (mut changes, mut last) = (HashMap::from([(PICTURE, changed)]), PICTURE);
        self.effort = 0;
        for stage in stages {
            let Cut { inputs, output, stride, channels, grain, .. } = &stage.cut;
            let kept = layers.remove(output).filter(|_| down.unsigned_abs().is_multiple_of(*grain));
            let (mut changed, is_new) = (Vec::new(), kept.is_none());
            let mut layer = kept.unwrap_or_else(|| Layer::blank(whole, *stride, *channels));
            if is_new {
                changed.push(whole);
            } else if down != 0 {
                layer.scroll(down);
                changed.extend(edges(whole, down));
            }
            let stale = inputs.iter().flat_map(|name| &changes[name.as_str()]).chain(&changed);
            for (part, around) in parts(stale.copied().collect(), &stage.cut, whole) {
                let fresh = run(stage, &layers, around)?;
                changed.extend(layer.paste(&fresh, part).into_iter().filter(|_| !is_new));
                self.effort += around.pixels();
            }
            layers.insert(output.clone(), layer);
            changes.insert(output, changed);
            last = output;
        }
        self.layers = layers;
        Ok(&self.layers[last])
    }
}

/// Makes `last` into `picture`. Gives how far the page has scrolled down, and what has changed besides.
fn take_over(last: &mut Layer, picture: &Layer<Cow<[u8]>>) -> (isize, Vec<Area>) {
    let down = scrolled(last, picture);
    if down != 0 {
        last.scroll(down);
    }
    (down, last.paste(picture, picture.area))
}

/// The distance by which most lines have moved. Only their middles count, since a side bar or a scroll bar stays.
fn scrolled(before: &Layer, after: &Layer<Cow<[u8]>>) -> isize {
    let length = before.line_length();
    let [before, after] = [&before.values[..], &after.values]
        .map(|values| values.chunks(length).map(|line| &line[length / 3..length * 3 / 4]));
    let changed = before.clone().zip(after.clone()).step_by(5).filter(|(old, new)| old != new).count();
    if 20 * changed < before.len() {
        return 0;
    }
    // A line that repeats, as a blank one does, could have come from anywhere.
    let mut places = HashMap::<u64, Option<isize>>::new();
    for (line, y) in before.zip(0..) {
        places.entry(xxh3_64(line)).and_modify(|place| *place = None).or_insert(Some(y));
    }
    let mut votes = HashMap::<isize, usize>::new();
    for (line, y) in after.zip(0..) {
        if let Some(Some(from)) = places.get(&xxh3_64(line)) {
            *votes.entry(from - y).or_default() += 1;
        }
    }
    votes.into_iter().max_by_key(|&(down, count)| (count, down)).map_or(0, |(down, _)| down)
}

/// What has scrolled into view, and the far edge, beyond which there is now nothing.
fn edges(whole: Area, down: isize) -> [Area; 2] {
    let (above, below) = if down > 0 { (0, down.unsigned_abs()) } else { (down.unsigned_abs(), 0) };
    [Area { bottom: above, ..whole }, Area { top: whole.bottom - below, ..whole }]
}

/// The parts of the output to make again, each with the area that the stage must see for it.
fn parts(mut stale: Vec<Area>, cut: &Cut, whole: Area) -> Vec<(Area, Area)> {
    let Some(reach) = cut.reach else { return stale.first().map(|_| (whole, whole)).into_iter().collect() };
    if stale.len() > MOST_PARTS {
        stale = stale.into_iter().reduce(Area::union).into_iter().collect();
    }
    let around = |part: Area| part.grown(reach, cut.grain, whole);
    let cost = |part: Area| around(part).pixels() + OVERHEAD;
    let mut parts: Vec<Area> = Vec::new();
    for mut part in stale.into_iter().map(|area| area.grown(reach, cut.stride, whole)) {
        while let Some(near) =
            parts.iter().position(|other| cost(other.union(part)) <= cost(*other) + cost(part))
        {
            part = part.union(parts.swap_remove(near));
        }
        parts.push(part);
    }
    let height = (REACHES_A_TILE * reach.max(cut.grain)).next_multiple_of(cut.grain);
    let tiles =
        parts.into_iter().flat_map(|part| part.bands(height)).flat_map(|band| band.strips(TILE_WIDTH));
    tiles.map(|tile| (tile, around(tile))).collect()
}

fn run(Stage { model, cut }: &Stage, layers: &HashMap<String, Layer>, area: Area) -> Result<Layer> {
    let crop = |name: &str| Tensor::bytes(&layers[name].shape(area), layers[name].crop(area));
    let mut outputs = match &cut.inputs[..] {
        [only] => model.run_on_items(only, crop(only))?,
        several => model.run(several.iter().map(|name| (name.as_str(), crop(name))).collect())?,
    };
    let empty = Layer { values: Vec::new(), area, stride: cut.stride, channels: cut.channels };
    Ok(Layer { values: outputs.take_bytes(&cut.output, &empty.shape(area))?, ..empty })
}
