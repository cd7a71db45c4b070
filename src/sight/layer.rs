//! A picture, or what a network makes of it, as a grid of cells of bytes.

use std::borrow::Cow;
use std::ops::Range;

use image::RgbImage;

/// Changes are told apart within bands of this many pixels.
const BAND: usize = 16;

/// Whole pixels of the picture.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Area {
    pub left: usize,
    pub top: usize,
    pub right: usize,
    pub bottom: usize,
}

impl Area {
    pub fn of([right, bottom]: [usize; 2]) -> Self {
        Self { left: 0, top: 0, right, bottom }
    }

    pub fn pixels(self) -> usize {
        (self.right - self.left) * (self.bottom - self.top)
    }

    pub fn union(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self { left, top, right: self.right.max(other.right), bottom: self.bottom.max(other.bottom) }
    }

    /// Grown by `reach` and then to multiples of `grain`, as far as `whole` goes.
    pub fn grown(self, reach: usize, grain: usize, whole: Self) -> Self {
        let [left, top] = [self.left, self.top].map(|edge| edge.saturating_sub(reach) / grain * grain);
        let [right, bottom] = [self.right, self.bottom].map(|edge| (edge + reach).next_multiple_of(grain));
        Self { left, top, right: right.min(whole.right), bottom: bottom.min(whole.bottom) }
    }

    /// Itself, cut down into strips of at most this width.
    pub fn strips(self, width: usize) -> impl Iterator<Item = Self> {
        (self.left..self.right).step_by(width).map(move |left| Self {
            left,
            right: self.right.min(left + width),
            ..self
        })
    }

    /// Itself, cut across into bands of at most this height.
    pub fn bands(self, height: usize) -> impl Iterator<Item = Self> {
        (self.top..self.bottom).step_by(height).map(move |top| Self {
            top,
            bottom: self.bottom.min(top + height),
            ..self
        })
    }
}

#[derive(PartialEq)]
pub struct Layer<Values = Vec<u8>> {
    pub values: Values,
    /// The pixels that it covers.
    pub area: Area,
    /// The side of a cell, in pixels.
    pub stride: usize,
    pub channels: usize,
}

impl<Values> Layer<Values> {
    /// Of a tensor that holds `part`.
    pub fn shape(&self, part: Area) -> [usize; 4] {
        [1, (part.bottom - part.top) / self.stride, (part.right - part.left) / self.stride, self.channels]
    }

    pub fn line_length(&self) -> usize {
        (self.area.right - self.area.left) / self.stride * self.channels
    }

    /// Where each of the part's lines of cells lies among the values.
    fn lines(&self, part: Area) -> impl Iterator<Item = Range<usize>> + use<Values> {
        let [left, right] =
            [part.left, part.right].map(|x| (x - self.area.left) / self.stride * self.channels);
        let [top, bottom] = [part.top, part.bottom].map(|y| (y - self.area.top) / self.stride);
        let length = self.line_length();
        (top..bottom).map(move |row| row * length + left..row * length + right)
    }
}

impl<'a> Layer<Cow<'a, [u8]>> {
    /// Pads to `size` by repeating the last row and column, which draws no new edge.
    pub fn of(image: &'a RgbImage, size: [usize; 2]) -> Self {
        let (lines, mut values) = (image.chunks(3 * image.width() as usize), Cow::Borrowed(&**image));
        if values.len() < 3 * size[0] * size[1] {
            let mut padded = Vec::with_capacity(3 * size[0] * size[1]);
            for line in lines.clone().chain(lines.last().into_iter().cycle()).take(size[1]) {
                padded.extend_from_slice(line);
                (line.len() / 3..size[0]).for_each(|_| padded.extend_from_slice(&line[line.len() - 3..]));
            }
            values = padded.into();
        }
        Self { values, area: Area::of(size), stride: 1, channels: 3 }
    }

    pub fn into_owned(self) -> Layer {
        Layer {
            values: self.values.into_owned(),
            area: self.area,
            stride: self.stride,
            channels: self.channels,
        }
    }
}

impl Layer {
    pub fn blank(area: Area, stride: usize, channels: usize) -> Self {
        Self { values: vec![0; area.pixels() / stride / stride * channels], area, stride, channels }
    }

    pub fn crop(&self, part: Area) -> Vec<u8> {
        let mut values = Vec::with_capacity(self.shape(part).iter().product());
        self.lines(part).for_each(|line| values.extend_from_slice(&self.values[line]));
        values
    }

    /// Takes over the other's cells within `part`, and gives the areas in which that changed anything.
    pub fn paste(&mut self, other: &Layer<impl AsRef<[u8]>>, part: Area) -> Vec<Area> {
        let changed_in = |band: Area| {
            let (mut first, mut last) = (usize::MAX, 0);
            for (ours, theirs) in self.lines(band).zip(other.lines(band)) {
                let (ours, theirs) = (&mut self.values[ours], &other.values.as_ref()[theirs]);
                if ours != theirs {
                    let cells = || ours.chunks(self.channels).zip(theirs.chunks(self.channels));
                    first = cells().take(first).position(|(old, new)| old != new).unwrap_or(first);
                    last += cells().skip(last).rposition(|(old, new)| old != new).unwrap_or(0);
                    ours.copy_from_slice(theirs);
                }
            }
            let x = |cell: usize| band.left + cell * self.stride;
            (first <= last).then(|| Area { left: x(first), right: x(last + 1), ..band })
        };
        part.bands(BAND.max(other.stride)).filter_map(changed_in).collect()
    }

    /// Moves the cells as scrolling down by so many pixels moves a page. Those that come into view hold anything.
    pub fn scroll(&mut self, down: isize) {
        let (by, all) = (down.unsigned_abs() / self.stride * self.line_length(), self.values.len());
        match down > 0 {
            true => self.values.copy_within(by.., 0),
            false => self.values.copy_within(..all - by, by),
        }
    }
}
