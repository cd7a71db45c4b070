//! Names common icons. `models/icons.md` describes the tensors.

use image::{Rgb, RgbImage};

use super::known::Known;
use super::pixels;
use crate::domain::{Rect, Result};
use crate::onnx::{Model, Runtime, Tensor, Weights};

pub const WEIGHTS: Weights =
    Weights { file: "icons.onnx", built_in: include_bytes!("../../models/icons.onnx") };
const SIDE: u32 = 24;
const LEAST_CHANCE: f32 = 0.35;

pub struct Icon {
    pub bounds: Rect,
    /// Empty for a picture that has no common meaning.
    pub words: Vec<String>,
    pub confidence: f32,
}

pub struct IconNamer {
    model: Model,
    meanings: Vec<Vec<String>>,
    /// The likeliest meaning, and its chance.
    known: Known<(usize, f32)>,
}

impl IconNamer {
    pub fn load(runtime: &Runtime) -> Result<Self> {
        let model = runtime.load(&WEIGHTS)?;
        let words =
            |meaning: &str| meaning.split(',').filter(|word| !word.is_empty()).map(str::to_owned).collect();
        Ok(Self {
            meanings: model.metadata("meanings")?.split(';').map(words).collect(),
            model,
            known: Known::default(),
        })
    }

    #[tracing::instrument(name = "icons", skip_all)]
    pub fn name(&self, image: &RgbImage, boxes: &[Rect]) -> Result<Vec<Icon>> {
        let squares: Vec<Rect> = boxes.iter().copied().map(square).collect();
        let guesses = self.known.of(image, &squares, |new| self.guess(image, new))?;
        let icons =
            boxes.iter().zip(guesses).map(|(&bounds, (meaning, chance))| match chance > LEAST_CHANCE {
                true => Icon { bounds, words: self.meanings[meaning].clone(), confidence: chance },
                false => Icon { bounds, words: Vec::new(), confidence: LEAST_CHANCE },
            });
        Ok(icons.collect())
    }

    fn guess(&self, image: &RgbImage, squares: &[Rect]) -> Result<Vec<(usize, f32)>> {
        let values = squares.iter().flat_map(|&area| planes(image, area)).collect();
        let input = Tensor::floats(&[squares.len(), 3, SIDE as usize, SIDE as usize], values);
        let shape = [squares.len(), self.meanings.len()].map(Some);
        let scores = self.model.run_on_items("icons", input)?.take("scores", &shape)?.values;
        let best = |scores: &[f32]| {
            let best = scores.iter().enumerate().max_by(|one, other| one.1.total_cmp(other.1));
            best.map_or((0, 0.0), |(meaning, score)| (meaning, score.exp()))
        };
        Ok(scores.chunks(self.meanings.len()).map(best).collect())
    }
}

fn square(bounds: Rect) -> Rect {
    let (centre, half) = (bounds.centre(), 0.56 * bounds.width().max(bounds.height()));
    Rect::new(centre.x, centre.y, centre.x, centre.y).grown(half, half)
}

/// The ink, and then how much bluer and how much redder than grey each pixel is.
fn planes(image: &RgbImage, area: Rect) -> Vec<f32> {
    let colours = pixels::resized_crop(image, area, SIDE);
    let grey = pixels::grey_crop(&colours, pixels::bounds(&colours));
    let rim = grey.enumerate_pixels().filter(|(x, y, _)| [x, y].iter().any(|at| [0, SIDE - 1].contains(at)));
    let mut planes = pixels::ink(&grey, pixels::median(&Vec::from_iter(rim.map(|(_, _, pixel)| pixel[0]))));
    for channel in [2, 0] {
        let tinge = |(colour, grey): (&Rgb<u8>, &u8)| (f32::from(colour[channel]) - f32::from(*grey)) / 128.0;
        planes.extend(colours.pixels().zip(grey.iter()).map(tinge));
    }
    planes
}
