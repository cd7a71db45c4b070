//! Screenshots, stored once each under the hash of their pixels.

use std::borrow::Cow;
use std::fs;
use std::path::Path;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder, Rgb, RgbImage};
use sha2::{Digest, Sha256};

use super::unwritable;
use crate::domain::{Rect, Result};

pub const FOLDER: &str = "images";
pub const PAINT: Rgb<u8> = Rgb([64, 68, 76]);

pub fn picture(run_dir: &Path, name: &str) -> Option<RgbImage> {
    // A trajectory may come from anywhere, so a name in it cannot lead out of its folder.
    Some(image::open(run_dir.join(FOLDER).join(Path::new(name).file_name()?)).ok()?.into_rgb8())
}

/// None where the box is outside the picture.
pub fn crop(image: &RgbImage, bounds: Rect) -> Option<RgbImage> {
    let [left, top, right, bottom] = bounds.rounded().map(|edge| edge.max(0) as u32);
    let part =
        image::imageops::crop_imm(image, left, top, right.checked_sub(left)?, bottom.checked_sub(top)?)
            .to_image();
    (!part.is_empty()).then_some(part)
}

pub fn painted(image: &RgbImage, masks: impl Iterator<Item = Rect>) -> Cow<'_, RgbImage> {
    let mut image = Cow::Borrowed(image);
    masks.for_each(|mask| paint(image.to_mut(), mask));
    image
}

/// Gives the file's name.
pub fn store(run_dir: &Path, image: &RgbImage) -> Result<String> {
    let hash =
        Sha256::new().chain_update(image.width().to_le_bytes()).chain_update(image.as_raw()).finalize();
    let name = hash[..12].iter().map(|byte| format!("{byte:02x}")).collect::<String>() + ".png";
    let path = run_dir.join(FOLDER).join(&name);
    if !path.exists() {
        let (mut png, partial) = (Vec::new(), path.with_extension("partial"));
        PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Up)
            .write_image(image.as_raw(), image.width(), image.height(), ExtendedColorType::Rgb8)
            .map_err(|why| unwritable(&path, why))?;
        fs::write(&partial, png)
            .and_then(|()| fs::rename(&partial, &path))
            .map_err(|why| unwritable(&path, why))?;
    }
    Ok(name)
}

fn paint(image: &mut RgbImage, mask: Rect) {
    // Rounded outwards. A cast takes negative edges to 0.
    for y in mask.top as u32..image.height().min(mask.bottom.ceil() as u32) {
        for x in mask.left as u32..image.width().min(mask.right.ceil() as u32) {
            image.put_pixel(x, y, PAINT);
        }
    }
}
