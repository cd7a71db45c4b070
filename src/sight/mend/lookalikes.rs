//! What passes for letters and is none: a password's discs or asterisks, and small icons.

use image::RgbImage;

use crate::domain::{Rect, Word};
use crate::sight::detections::Line;
use crate::sight::icons::Icon;
use crate::sight::{outline, pixels};

/// The reader takes the large discs of a toolkit's password box for letters. Gives their number, if the line is of them.
pub fn discs(image: &RgbImage, line: Rect) -> Option<usize> {
    let crop = pixels::grey_crop(image, line);
    let (width, ink) = (crop.width() as usize, pixels::ink(&crop, pixels::median(&crop)));
    // Of each column, how many pixels are inked, and in how many strokes.
    let column = |x: usize| {
        let inked: Vec<bool> = ink[x..].iter().step_by(width).map(|value| *value > 0.5).collect();
        (inked.iter().filter(|it| **it).count(), inked.chunk_by(bool::eq).filter(|run| run[0]).count())
    };
    let columns: Vec<(usize, usize)> = (0..width).map(column).collect();
    let marks = || columns.split(|(inked, _)| *inked == 0).filter(|mark| mark.len() > 2);
    let is_a_disc = |mark: &&[(usize, usize)]| {
        let (across, area) = (mark.len(), mark.iter().map(|(inked, _)| inked).sum::<usize>());
        let is_round = mark[across / 2].0.abs_diff(across) < 2 && 3 * area >= 2 * across * across;
        across > 4 && is_round && mark.iter().all(|(_, strokes)| *strokes == 1)
    };
    let count = marks().filter(is_a_disc).count();
    (count > 2 && count + 2 >= marks().count()).then_some(count)
}

/// The reader takes a password box's asterisks for a jumble of signs. Gives their number, if what was read is such a
/// jumble and the line is one mark over and over.
pub fn asterisks(image: &RgbImage, line: Rect, read: &[Word]) -> Option<usize> {
    let signs: String = read.iter().map(|word| word.text.as_str()).collect();
    if !signs.contains(['*', '+']) || signs.chars().all(|sign| signs.starts_with(sign)) {
        return None;
    }
    let crop = pixels::grey_crop(image, line);
    let width = crop.width() as usize;
    let columns: Vec<Vec<u8>> =
        (0..width).map(|x| crop.iter().skip(x).step_by(width).copied().collect()).collect();
    // The line's ends may hold a caret, or the field's edge.
    (4..crop.height() as usize).find_map(|pitch| {
        let repeats: Vec<bool> =
            columns.iter().zip(columns.iter().skip(pitch)).map(|(a, b)| a == b).collect();
        let stretch = repeats.split(|same| !same).map(<[bool]>::len).max()? + pitch;
        (stretch >= 3 * pitch && stretch + pitch >= width).then_some(width / pitch)
    })
}

/// Whether what was read may be no text at all.
fn is_doubtful(line: &Line) -> bool {
    let letters: String = line.words.iter().map(|word| word.text.as_str()).collect();
    let odd = letters.chars().any(|letter| !letter.is_ascii_alphanumeric()) || line.confidence < 0.7;
    !line.witnessed && (letters.chars().count() <= 1 || letters.chars().count() <= 5 && odd)
}

/// Small icons in a row can pass for a word. Gives the boxes that they would have.
pub fn icons_in_words(image: &RgbImage, lines: &[Line]) -> Vec<Rect> {
    let marks =
        lines.iter().filter(|line| is_doubtful(line)).flat_map(|line| outline::marks(image, line.bounds));
    let squarish = |mark: &Rect| {
        mark.width().min(mark.height()) >= 7.0 && (0.6..1.7).contains(&(mark.width() / mark.height()))
    };
    marks.filter(squarish).map(|mark| mark.grown(1.0, 1.0)).collect()
}

/// Where icons and doubtful words claim one spot, the surest icon that has a name wins.
pub fn icons_or_words(icons: &mut Vec<Icon>, guesses: Vec<Icon>, lines: &mut Vec<Line>) {
    icons.extend(guesses.into_iter().filter(|guess| guess.confidence > 0.6));
    icons.sort_by(|one, other| other.confidence.total_cmp(&one.confidence));
    let mut kept: Vec<Rect> = Vec::new();
    icons.retain(|icon| {
        let free = kept
            .iter()
            .all(|other| icon.bounds.share_inside(*other).max(other.share_inside(icon.bounds)) < 0.5);
        kept.extend(free.then_some(icon.bounds));
        free
    });
    let pictured = |line: &Line| {
        let covered: f32 = icons
            .iter()
            .filter(|icon| !icon.words.is_empty())
            .map(|icon| line.bounds.share_inside(icon.bounds))
            .sum();
        // A lone digit or capital is as likely a key as an icon, so both readings stay.
        covered > 0.35
            && !matches!(&line.words[..], [word] if word.text.len() == 1 && word.text != "Q" && word.text.starts_with(char::is_alphanumeric))
    };
    lines.retain(|line| !is_doubtful(line) || !pictured(line));
}
