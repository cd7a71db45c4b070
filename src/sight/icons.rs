//! Names common icons. `models/icons.md` describes the tensors.

use image::RgbImage;

use super::pixels;
use crate::domain::{Rect, Result};
use crate::onnx::{Model, Runtime, Tensor, Weights};

const WEIGHTS: Weights = Weights { file: "icons.onnx", built_in: include_bytes!("../../models/icons.onnx") };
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
}

impl IconNamer {
    pub fn load(runtime: &Runtime) -> Result<Self> {
        let model = runtime.load(&WEIGHTS)?;
        let words =
            |meaning: &str| meaning.split(',').filter(|word| !word.is_empty()).map(str::to_owned).collect();
        Ok(Self { meanings: model.metadata("meanings")?.split(';').map(words).collect(), model })
    }

    pub fn name(&self, image: &RgbImage, boxes: &[Rect]) -> Result<Vec<Icon>> {
        if boxes.is_empty() {
            return Ok(Vec::new());
        }
        let values = boxes.iter().flat_map(|&bounds| square(image, bounds)).collect();
        let input = Tensor::floats(&[boxes.len(), 1, SIDE as usize, SIDE as usize], values);
        let shape = [boxes.len(), self.meanings.len()].map(Some);
        let scores = self.model.run(vec![("icons", input)])?.take("scores", &shape)?.values;
        let icons = boxes.iter().zip(scores.chunks(self.meanings.len())).map(|(&bounds, scores)| {
            let best = self.meanings.iter().zip(scores).max_by(|one, other| one.1.total_cmp(other.1));
            match best {
                Some((words, score)) if score.exp() > LEAST_CHANCE => {
                    Icon { bounds, words: words.clone(), confidence: score.exp() }
                }
                _ => Icon { bounds, words: Vec::new(), confidence: LEAST_CHANCE },
            }
        });
        Ok(icons.collect())
    }
}

fn square(image: &RgbImage, bounds: Rect) -> Vec<f32> {
    let (centre, half) = (bounds.centre(), 0.56 * bounds.width().max(bounds.height()));
    let area = Rect::new(centre.x, centre.y, centre.x, centre.y).grown(half, half);
    let crop = pixels::resized(&pixels::grey_crop(image, area), SIDE, SIDE);
    let rim = crop.enumerate_pixels().filter(|(x, y, _)| [x, y].iter().any(|at| [0, SIDE - 1].contains(at)));
    pixels::ink(&crop, pixels::median(rim.map(|(_, _, pixel)| pixel[0]).collect()))
}
