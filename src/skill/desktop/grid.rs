//! A spreadsheet's grid, from its lettered and numbered headings.

use std::fmt;

use image::RgbImage;

use crate::domain::{Element, Rect, Screen, Word};

/// Both count from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Address {
    pub column: u32,
    pub row: u32,
}

pub fn column_lettered(letters: &str) -> Option<u32> {
    let is_lettered =
        (1..=2).contains(&letters.len()) && letters.chars().all(|mark| mark.is_ascii_uppercase());
    is_lettered.then(|| letters.bytes().fold(0, |before, letter| 26 * before + u32::from(letter - b'A' + 1)))
}

impl Address {
    pub fn parse(written: &str) -> Option<Self> {
        let (letters, digits) = written.split_at(written.find(|mark: char| mark.is_ascii_digit())?);
        Some(Self { column: column_lettered(letters)?, row: digits.parse().ok().filter(|row| *row > 0)? })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = |index: u32| char::from(b'A' + (index % 26) as u8);
        let first = (self.column > 26).then(|| letter((self.column - 1) / 26 - 1));
        write!(out, "{}{}{}", String::from_iter(first), letter(self.column - 1), self.row)
    }
}

pub struct Grid {
    /// The left edge of each column that shows, and the right edge of the last.
    edges: Vec<f32>,
    first_column: u32,
    /// The numbers that were read, each with the middle of its row. They rise.
    rows: Vec<(u32, f32)>,
    pitch: f32,
    /// Where the cells begin, under the letters.
    top: f32,
}

impl Grid {
    pub fn on(screen: &Screen, image: &RgbImage) -> Option<Self> {
        let words: Vec<&Word> = screen.elements.iter().flat_map(|element| &element.words).collect();
        let (numbers, pitch) = numbered_rows(&words)?;
        let (first, _) = *numbers.first()?;
        let is_a_letter = |word: &&Word| {
            let above = first.bounds.centre().y - word.bounds.centre().y;
            column_lettered(&word.text.to_uppercase()).is_some()
                && word.text.len() == 1
                && (0.5 * pitch..3.5 * pitch).contains(&above)
        };
        let letters: Vec<&Word> = words.iter().copied().filter(is_a_letter).collect();
        let line = |one: &Word| {
            letters.iter().copied().filter(|it| it.bounds.level_with(one.bounds)).collect::<Vec<_>>()
        };
        let letters = letters.iter().map(|letter| line(letter)).max_by_key(Vec::len)?;
        let middle = letters[0].bounds.centre().y;
        let band =
            Rect::new(first.bounds.right, middle - 0.4 * pitch, screen.bounds.right, middle + 0.4 * pitch);
        let edges = ruled_lines(image, band);
        let offsets: Vec<u32> = (letters.iter())
            .filter_map(|letter| {
                let index = edges.iter().rposition(|edge| *edge < letter.bounds.centre().x)?;
                column_lettered(&letter.text.to_uppercase())?.checked_sub(index as u32)
            })
            .collect();
        let votes = |offset: &u32| offsets.iter().filter(|other| *other == offset).count();
        let first_column = offsets.iter().copied().max_by_key(votes).filter(|it| votes(it) > 1 && *it > 0)?;
        let rows = numbers.iter().map(|(word, number)| (*number, word.bounds.centre().y)).collect();
        Some(Self { edges, first_column, rows, pitch, top: middle + 0.45 * pitch })
    }

    /// None for a cell that does not show.
    pub fn cell(&self, Address { column, row }: Address) -> Option<Rect> {
        let index = column.checked_sub(self.first_column)? as usize;
        let (number, middle) = self.rows.iter().min_by_key(|(number, _)| number.abs_diff(row))?;
        let middle = middle + (row as f32 - *number as f32) * self.pitch;
        let cell = Rect::new(*self.edges.get(index)?, middle, *self.edges.get(index + 1)?, middle);
        (middle > self.top && row <= self.last_row()).then(|| cell.grown(0.0, self.pitch / 2.0))
    }

    pub fn last_row(&self) -> u32 {
        self.rows.last().map_or(0, |(number, _)| *number)
    }

    pub fn column_at(&self, x: f32) -> Option<u32> {
        let index = self.edges.windows(2).position(|sides| (sides[0]..sides[1]).contains(&x))?;
        Some(self.first_column + index as u32)
    }

    pub fn row_at(&self, y: f32) -> Option<u32> {
        let (number, middle) =
            self.rows.iter().min_by(|one, other| (one.1 - y).abs().total_cmp(&(other.1 - y).abs()))?;
        let row = (*number as f32 + (y - middle) / self.pitch).round() as u32;
        (y > self.top && (1..=self.last_row()).contains(&row)).then_some(row)
    }

    pub fn area(&self) -> Rect {
        let bottom = self.rows.last().map_or(self.top, |(_, middle)| middle + self.pitch / 2.0);
        Rect::new(self.edges[0], self.top, self.edges[self.edges.len() - 1], bottom)
    }

    /// The words of each cell that has any. Neighbours may have been seen as one line.
    pub fn contents<'a>(&self, screen: &'a Screen) -> Vec<(Address, &'a Element, String)> {
        let mut cells: Vec<(Address, &Element, String)> = Vec::new();
        for (line, word) in
            screen.elements.iter().flat_map(|line| line.words.iter().map(move |word| (line, word)))
        {
            let centre = word.bounds.centre();
            let Some((column, row)) = self.column_at(centre.x).zip(self.row_at(centre.y)) else { continue };
            match cells.iter_mut().find(|(address, ..)| *address == Address { column, row }) {
                Some((.., text)) => text.extend([" ", &word.text]),
                None => cells.push((Address { column, row }, line, word.text.clone())),
            }
        }
        cells
    }
}

/// The leftmost long column of numbers that rise by one a row, and the height of a row.
fn numbered_rows<'a>(words: &[&'a Word]) -> Option<(Vec<(&'a Word, u32)>, f32)> {
    let mut numbers: Vec<(&Word, u32)> =
        words.iter().filter_map(|word| Some((*word, word.text.parse().ok()?))).collect();
    numbers.sort_by(|one, other| one.0.bounds.left.total_cmp(&other.0.bounds.left));
    numbers.iter().find_map(|(leftmost, _)| {
        let mut column = numbers.clone();
        column.retain(|(word, _)| word.bounds.grown(6.0, 0.0).intersection(leftmost.bounds).width() > 0.0);
        column.sort_by(|one, other| one.0.bounds.top.total_cmp(&other.0.bounds.top));
        let step = |one: &(&Word, u32), next: &(&Word, u32)| {
            (next.0.bounds.centre().y - one.0.bounds.centre().y) / (next.1 as f32 - one.1 as f32)
        };
        let mut steps: Vec<f32> = column.windows(2).map(|pair| step(&pair[0], &pair[1])).collect();
        steps.retain(|step| (0.7..3.0).contains(&(step / leftmost.bounds.height())));
        steps.sort_by(f32::total_cmp);
        let pitch = *steps.get(steps.len() / 2).filter(|_| steps.len() >= 5)?;
        // A misread number does not stand where its neighbours say.
        let agrees = |one: &(&Word, u32)| {
            column.iter().filter(|other| (step(one, other) - pitch).abs() < 0.15 * pitch).count() >= 3
        };
        let rows: Vec<_> = column.iter().copied().filter(agrees).collect();
        (rows.len() > 5).then_some((rows, pitch))
    })
}

/// Where a line runs through the whole height of the band, as no letter's stroke does.
fn ruled_lines(image: &RgbImage, band: Rect) -> Vec<f32> {
    let [left, top, right, bottom] = band.rounded().map(|edge| edge.max(1) as u32);
    let rows = top..bottom.min(image.height());
    let is_ruled = |x: &u32| {
        let differs =
            |y: u32| image[(*x, y)].0.iter().zip(image[(x - 1, y)].0).any(|(a, b)| a.abs_diff(b) > 8);
        rows.clone().filter(|y| differs(*y)).count() as f32 > 0.9 * rows.len() as f32
    };
    let mut edges: Vec<f32> = (left..right.min(image.width())).filter(is_ruled).map(|x| x as f32).collect();
    edges.dedup_by(|next, kept| *next - *kept < band.height() / 2.0);
    edges
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 32, ..Default::default() })]

        #[test]
        fn an_address_survives_printing(column in 1..=702u32, row in 1..100_000u32) {
            let address = Address { column, row };
            prop_assert_eq!(Address::parse(&address.to_string()), Some(address));
        }

        /// One number and one letter are misread, and the sheet is scrolled both ways.
        #[test]
        fn a_cell_is_found_where_it_was_drawn(
            widths in prop::collection::vec(40..110u32, 5), first_row in 1..500u32, first_column in 1..20u32, pitch in 16..26u32,
        ) {
            let mut image = RgbImage::from_pixel(640, 400, [240; 3].into());
            let word = |text: String, x: u32, y: u32| {
                let bounds = Rect::new(x as f32, y as f32, x as f32, y as f32).grown(6.0, 7.0);
                Element { words: vec![Word { text: text.clone(), bounds }], text, bounds, ..Element::default() }
            };
            let edges: Vec<u32> = (0..=5).map(|index| 40 + widths[..index].iter().sum::<u32>()).collect();
            edges.iter().for_each(|x| (0..400).for_each(|y| image.put_pixel(*x, y, [180; 3].into())));
            let letters = (0..5).map(|index| {
                let letter = if index == 1 { 'Z' } else { char::from(b'A' + (first_column as usize + index - 1) as u8) };
                word(letter.into(), (edges[index] + edges[index + 1]) / 2, 50)
            });
            let numbers = (0..12).map(|index| word((first_row + index + 40 * u32::from(index == 4)).to_string(), 20, 50 + pitch * (index + 1)));
            let screen = Screen { bounds: Rect::new(0.0, 0.0, 640.0, 400.0), elements: letters.chain(numbers).collect(), front: None };
            let grid = Grid::on(&screen, &image).unwrap();
            let cell = grid.cell(Address { column: first_column + 1, row: first_row + 4 }).unwrap();
            prop_assert_eq!([cell.left, cell.right, cell.centre().y], [edges[1], edges[2], 50 + 5 * pitch].map(|it| it as f32));
            let off = [Address { column: first_column + 5, row: first_row }, Address { column: first_column, row: first_row + 12 }];
            prop_assert!(off.iter().all(|address| grid.cell(*address).is_none()));
        }
    }
}
