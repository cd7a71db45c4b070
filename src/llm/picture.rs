//! Resizes and encodes a prompt's images.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::imageops::FilterType;
use image::{DynamicImage, ImageResult, RgbImage};

use super::message::Part;
use super::sizing::{Limits, Size};
use crate::domain::{Error, Result};

/// Under 5 MB as base64, the lowest limit of any host.
const MOST_BYTES: usize = 3_700_000;

/// A part that is ready to send.
pub enum Encoded {
    Text(String),
    Image { media_type: &'static str, base64: String, size: Size },
}

pub async fn encode(parts: &[Part], limits: Limits) -> Result<Vec<Encoded>> {
    // Anthropic rejects a blank text.
    let blank = |part: &Part| matches!(part, Part::Text(text) if text.trim().is_empty());
    let parts: Vec<Part> = parts.iter().filter(|part| !blank(part)).cloned().collect();
    let one = move |part| match part {
        Part::Text(text) => Ok(Encoded::Text(text)),
        Part::Image(image) => {
            let size = limits.fit(image.dimensions());
            let (media_type, bytes) = compressed(&resized(&image, size), MOST_BYTES).map_err(unencodable)?;
            Ok(Encoded::Image { media_type, base64: STANDARD.encode(bytes), size })
        }
    };
    tokio::task::spawn_blocking(move || parts.into_iter().map(one).collect()).await.map_err(unencodable)?
}

pub fn resized(image: &RgbImage, (width, height): Size) -> RgbImage {
    if image.dimensions() == (width, height) {
        return image.clone();
    }
    // Unlike the generic function, this one is optimised in a debug build too.
    DynamicImage::from(image.clone()).resize_exact(width, height, FilterType::CatmullRom).into_rgb8()
}

/// PNG keeps small text sharp. Only a screen full of photographs needs JPEG.
fn compressed(image: &RgbImage, most_bytes: usize) -> ImageResult<(&'static str, Vec<u8>)> {
    let (mut media_type, mut bytes) = ("image/png", Vec::new());
    image.write_with_encoder(PngEncoder::new(&mut bytes))?;
    for quality in [90, 70, 40] {
        if bytes.len() <= most_bytes {
            break;
        }
        (media_type, bytes) = ("image/jpeg", Vec::new());
        image.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, quality))?;
    }
    Ok((media_type, bytes))
}

fn unencodable(why: impl std::fmt::Display) -> Error {
    Error::new(format!("An image for the model could not be encoded: {why}"), "Check that it is not empty")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_image_too_heavy_as_png_goes_as_jpeg() {
        let noise = |x: u32, y: u32| ((x * 64 + y).pow(2).wrapping_mul(2_654_435_761) >> 24) as u8;
        let image = RgbImage::from_fn(64, 64, |x, y| [noise(x, y), noise(y, x), noise(x + 64, y)].into());
        assert_eq!(compressed(&image, MOST_BYTES).unwrap().0, "image/png");
        let (media_type, bytes) = compressed(&image, 6000).unwrap();
        assert!(media_type == "image/jpeg" && bytes.len() <= 6000);
    }
}
