//! Pixels to a [`Screen`].

mod afterimage;
mod assemble;
mod colour;
mod detections;
mod detector;
mod frames;
mod icons;
mod known;
mod layer;
mod layout;
mod mend;
mod outline;
mod overlooked;
pub mod picture;
mod pixels;
mod planes;
mod reader;
mod runs;
mod window;

use std::sync::OnceLock;

use image::RgbImage;

use crate::domain::{Rect, Result, Screen, Word};
use crate::onnx::{Runtime, Twins};
use crate::surface::Testimony;
pub use afterimage::Afterimage;
use detections::{Detections, Line};
use detector::Detector;
use icons::IconNamer;
use known::Known;
use reader::Reader;

/// A 6K screen fits.
const MOST_PIXELS_UP_CLOSE: f32 = 21e6;

pub struct Sight {
    runtime: Runtime,
    detector: Detector,
    /// These two are loaded at their first look.
    desktop_detector: OnceLock<Result<Detector>>,
    screen_detector: OnceLock<Result<Detector>>,
    reader: Reader,
    icons: IconNamer,
    discs: Known<Option<usize>>,
}

/// The boxes on a screenshot, before their characters are known.
pub struct Glimpse {
    found: Detections,
    frames: Vec<Rect>,
}

impl Glimpse {
    fn through(detector: &Detector, image: &RgbImage, scale: f32, last: &mut Afterimage) -> Result<Self> {
        let found = detector.detect(image, scale, last)?;
        Ok(Self {
            found: Detections { controls: mend::by_outlines(image, found.controls), ..found },
            frames: Vec::new(),
        })
    }

    fn framed(self, image: &RgbImage) -> Self {
        Self { frames: frames::find(image, &self.found.controls), ..self }
    }

    /// What to ask a witness about: the lines, the controls, and then the frames.
    pub fn boxes(&self) -> Vec<Rect> {
        let lines = self.found.lines.iter().map(|line| line.bounds.grown(2.0, 0.0));
        lines
            .chain(self.found.controls.iter().map(|control| control.bounds))
            .chain(self.frames.clone())
            .collect()
    }
}

impl Sight {
    pub fn load(runtime: &Runtime) -> Result<Self> {
        Ok(Self {
            runtime: runtime.clone(),
            detector: Detector::load(runtime, &detector::FOR_PAGES)?,
            desktop_detector: OnceLock::new(),
            screen_detector: OnceLock::new(),
            reader: Reader::load(runtime)?,
            icons: IconNamer::load(runtime)?,
            discs: Known::default(),
        })
    }

    /// Looks at a picture that has no witness and no known scale.
    pub fn look(&self, image: &RgbImage) -> Result<Screen> {
        self.look_after(&mut Afterimage::default(), image, likely_scale(image))
    }

    /// As [`Sight::look`], for a picture that may show wallpaper, several windows and a taskbar.
    pub fn look_at_a_screen(&self, image: &RgbImage) -> Result<Screen> {
        self.look_at_a_screen_of(likely_scale(image), image)
    }

    fn look_at_a_screen_of(&self, scale: f32, image: &RgbImage) -> Result<Screen> {
        let detector = self.loaded(&self.screen_detector, &detector::FOR_SCREENS)?;
        self.resolve(
            image,
            Glimpse::through(detector, image, scale, &mut Afterimage::default())?.framed(image),
            &[],
        )
    }

    fn loaded<'a>(&self, place: &'a OnceLock<Result<Detector>>, twins: &Twins) -> Result<&'a Detector> {
        place.get_or_init(|| Detector::load(&self.runtime, twins)).as_ref().map_err(Clone::clone)
    }

    /// A second look at a large screen, at its full resolution, for what is too small for the first. None where the first
    /// shrank nothing: enlarging a picture finds no more.
    pub fn look_closer(&self, image: &RgbImage) -> Result<Option<Screen>> {
        let has_more = likely_scale(image) > 1.0 && pixels::bounds(image).area() <= MOST_PIXELS_UP_CLOSE;
        has_more.then(|| self.look_at_a_screen_of(1.0, image)).transpose()
    }

    /// As [`Sight::glimpse`] and [`Sight::resolve`], with no witness.
    pub fn look_after(&self, last: &mut Afterimage, image: &RgbImage, scale: f32) -> Result<Screen> {
        self.resolve(image, self.glimpse(image, scale, last)?, &[])
    }

    /// `scale` is the image's pixels for each logical pixel.
    pub fn glimpse(&self, image: &RgbImage, scale: f32, last: &mut Afterimage) -> Result<Glimpse> {
        Ok(Glimpse::through(&self.detector, image, scale, last)?.framed(image))
    }

    fn glimpse_of_a_window(&self, image: &RgbImage, scale: f32, last: &mut Afterimage) -> Result<Glimpse> {
        Glimpse::through(self.loaded(&self.desktop_detector, &detector::FOR_WINDOWS)?, image, scale, last)
    }

    /// `testimony` answers [`Glimpse::boxes`], or is empty. The reader takes the lines that it leaves.
    #[tracing::instrument(name = "resolve", skip_all)]
    pub fn resolve(&self, image: &RgbImage, glimpse: Glimpse, testimony: &[Testimony]) -> Result<Screen> {
        let Detections { mut lines, mut controls, mut icons } = glimpse.found;
        let of_frames = testimony.get(lines.len() + controls.len()..).unwrap_or_default();
        for (control, said) in controls.iter_mut().zip(testimony.iter().skip(lines.len())) {
            control.value.clone_from(&said.value);
        }
        for (line, said) in lines.iter_mut().zip(testimony) {
            line.words.clone_from(&said.words);
            line.witnessed = !said.words.is_empty();
        }
        self.read_the_unwitnessed(image, &mut lines)?;
        lines.extend(overlooked::values(&self.reader, image, &controls, &lines, &icons)?);
        mend::by_testimony(image, &mut controls, &lines);
        frames::adopt(image, &glimpse.frames, of_frames, &lines, &mut controls);
        mend::around_values(&mut controls, &lines, testimony);
        mend::lone_radios(image, &mut controls, &mut icons);
        mend::bevelled_toggles(image, &lines, &mut controls, &mut icons);
        mend::outsize_toggles(&mut controls, &lines);
        mend::bars(&mut controls, &lines);
        mend::stripes(&mut controls, &lines);
        let mut icons = self.icons.name(image, &icons)?;
        let guesses = self.icons.name(image, &mend::icons_in_words(image, &lines))?;
        mend::icons_or_words(&mut icons, guesses, &mut lines);
        Ok(layout::arrange(assemble::elements(image, lines, controls, icons), pixels::bounds(image)))
    }

    fn read_the_unwitnessed(&self, image: &RgbImage, lines: &mut [Line]) -> Result<()> {
        let mut unread: Vec<_> = lines.iter_mut().filter(|line| line.words.is_empty()).collect();
        let boxes: Vec<Rect> = unread.iter().map(|line| line.bounds).collect();
        let discs = self
            .discs
            .of(image, &boxes, |new| Ok(new.iter().map(|&line| mend::discs(image, line)).collect()))?;
        for ((line, reading), discs) in unread.iter_mut().zip(self.reader.read(image, &boxes)?).zip(discs) {
            line.words = discs
                .or_else(|| mend::asterisks(image, line.bounds, &reading.words))
                .map_or(reading.words, |count| vec![Word { text: "•".repeat(count), bounds: line.bounds }]);
            line.confidence *= reading.confidence;
        }
        Ok(())
    }
}

/// Screens this wide are nearly always drawn at twice the size.
fn likely_scale(image: &RgbImage) -> f32 {
    if image.width() > 2500 { 2.0 } else { 1.0 }
}

#[cfg(test)]
mod tests;
