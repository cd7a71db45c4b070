//! How a control and a screen looked, in terms that outlast a change of data, place or theme.

use std::fmt;
use std::io::Cursor;

use image::imageops::{self, FilterType};
use image::{ImageFormat, RgbImage};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::episode::Bytes;
use crate::domain::words::{bare, same_name};
use crate::domain::{Element, Kind, Point, Rect, Screen};
use crate::trajectory::crop;

const THUMBNAIL: u32 = 8;
const ALIKE_PICTURES: f32 = 0.8;
/// How far, in pixels, a control with no name may have moved and still be taken for the same.
const NEARBY: f32 = 40.0;
const MOST_NAMES: usize = 64;
const ALIKE_SCREENS: f32 = 0.5;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Look {
    kind: String,
    /// Empty for a control that has none.
    pub name: String,
    group: Option<String>,
    centre: [f32; 2],
    /// The image vector: a tiny grey picture, less its mean.
    picture: Bytes,
    /// A PNG file.
    crop: Bytes,
}

impl Look {
    pub fn of(element: &Element, image: &RgbImage) -> Self {
        let mut png = Cursor::new(Vec::new());
        // An input may hold a value, and then only its label is kept.
        let blank = element.value().is_empty() || !element.kind.is_input();
        let written = crop(image, element.bounds.grown(4.0, 4.0))
            .filter(|_| blank)
            .map(|crop| crop.write_to(&mut png, ImageFormat::Png));
        let Point { x, y } = element.bounds.centre();
        Self {
            kind: element.kind.name().to_owned(),
            name: element.name().to_owned(),
            group: element.group.clone(),
            centre: [x, y],
            picture: thumbnail(image, element.bounds),
            crop: Bytes(written.and_then(Result::ok).map(|()| png.into_inner()).unwrap_or_default()),
        }
    }

    /// For what stood beside the values of its run.
    pub fn without(mut self, name: bool, group: bool) -> Self {
        self.name.retain(|_| !name);
        self.group.take_if(|_| group);
        self
    }

    pub fn crop(&self) -> Option<RgbImage> {
        let mut reader = image::ImageReader::with_format(Cursor::new(&self.crop.0), ImageFormat::Png);
        let mut limits = image::Limits::default();
        (limits.max_image_width, limits.max_image_height) = (Some(4096), Some(1024));
        reader.limits(limits);
        Some(reader.decode().ok()?.into_rgb8())
    }

    pub fn fits(&self, element: &Element, image: &RgbImage) -> bool {
        // Sight takes one flat control for a button, a link or words from one look to the next.
        let pressed = |kind: &str| ["text", "link", "button", "tab"].contains(&kind);
        let of_its_kind =
            self.kind == element.kind.name() || pressed(&self.kind) && pressed(element.kind.name());
        if self.name.is_empty() {
            let near = element.bounds.centre().distance(Point::new(self.centre[0], self.centre[1])) < NEARBY;
            // A dark theme turns the picture into its negative.
            let alike = || self.picture.cosine(&thumbnail(image, element.bounds)).abs() > ALIKE_PICTURES;
            of_its_kind && near && (element.kind.is_input() || alike())
        } else {
            of_its_kind && same_name(&self.name, element.name())
        }
    }

    /// The one control among these that it is. Like controls are told apart by their heading, and never by their row.
    pub fn pick<'a>(&self, mut among: Vec<&'a Element>, image: &RgbImage) -> Option<&'a Element> {
        among.retain(|element| self.fits(element, image));
        let narrower: [&dyn Fn(&Element) -> bool; 2] =
            [&|element| element.kind.name() == self.kind, &|element| {
                self.group.is_some() && element.group == self.group
            }];
        for fits in narrower {
            if among.len() > 1 && among.iter().any(|element| fits(element)) {
                among.retain(|element| fits(element));
            }
        }
        match among[..] {
            [only] => Some(only),
            _ if self.name.is_empty() => {
                among.into_iter().find(|it| it.bounds.contains(Point::new(self.centre[0], self.centre[1])))
            }
            _ => None,
        }
    }
}

impl fmt::Display for Look {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {:?}", self.kind, self.name)
    }
}

fn thumbnail(image: &RgbImage, bounds: Rect) -> Bytes {
    let Some(crop) = crop(image, bounds) else { return Bytes::default() };
    let grey = imageops::resize(&imageops::grayscale(&crop), THUMBNAIL, THUMBNAIL, FilterType::Triangle);
    let mean = grey.iter().map(|&shade| f32::from(shade)).sum::<f32>() / grey.len() as f32;
    Bytes::of_vector(&grey.iter().map(|&shade| f32::from(shade) - mean).collect::<Vec<_>>())
}

/// Hashes of the names of a screen's controls and headings: its furniture, and as little as may be of its data.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Gist(Vec<u32>);

impl Gist {
    pub fn of(screen: &Screen) -> Self {
        let is_furniture = |element: &&Element| {
            let plain = element.kind == Kind::Text && !element.state.heading;
            let in_a_table =
                element.column.is_some() && element.kind != Kind::Button && element.label.is_none();
            !plain && !in_a_table && !element.name().contains(char::is_numeric)
        };
        let hash = |element: &Element| {
            let digest = Sha256::digest(bare(element.name()));
            u32::from_le_bytes([digest[0], digest[1], digest[2], digest[3]])
        };
        let mut names: Vec<u32> = screen.elements.iter().filter(is_furniture).map(hash).collect();
        names.sort_unstable();
        names.dedup();
        names.truncate(MOST_NAMES);
        Self(names)
    }

    pub fn resembles(&self, other: &Self) -> bool {
        let shared = self.0.iter().filter(|name| other.0.contains(name)).count();
        shared as f32 >= ALIKE_SCREENS * self.0.len().min(other.0.len()) as f32
    }
}
