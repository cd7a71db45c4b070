//! Settles the detector's doubtful boxes by what else is known of the picture.

use image::RgbImage;

use super::detector::{Control, Line};
use super::icons::Icon;
use super::{outline, pixels};
use crate::domain::{Kind, Rect, State};
use crate::surface::Testimony;

/// From this score on, the detector's word stands.
const SURE: f32 = 0.9;
const TALLEST_LINE: f32 = 20.0;

/// Joins the pieces of wide controls, and drops fields that have no outline.
pub fn outlines(image: &RgbImage, controls: Vec<Control>) -> Vec<Control> {
    let mut kept: Vec<Control> = Vec::new();
    let is_a_scroll_bar = |control: &Control| {
        control.kind != Kind::Slider
            && control.bounds.width() < TALLEST_LINE
            && control.bounds.height() > 2.0 * TALLEST_LINE
    };
    for mut control in controls.into_iter().filter(|control| !is_a_scroll_bar(control)) {
        if matches!(control.kind, Kind::Button | Kind::Field | Kind::Select | Kind::List) {
            let Some(bounds) = outline::traced(image, control.bounds) else { continue };
            if control.kind != Kind::Button && control.confidence < SURE && !outline::is_closed(image, bounds)
            {
                continue;
            }
            control.bounds = if bounds.height() > 56.0 && control.kind != Kind::Button {
                outline::deepened(image, bounds)
            } else {
                bounds
            };
        }
        let one_rail = |other: &Control| {
            let both =
                [other.kind, control.kind] == [Kind::Slider; 2] && other.bounds.level_with(control.bounds);
            both && outline::rail_joins(image, other.bounds, control.bounds)
        };
        // Two inputs never share most of one's room.
        let is_a_piece = |other: &Control| {
            let (one, two) = (other.bounds, control.bounds);
            [other.kind, control.kind].iter().all(|kind| matches!(kind, Kind::Field | Kind::Select))
                && one.share_inside(two).max(two.share_inside(one)) > 0.75
                && (one.left - two.left).abs() < 8.0
                && (one.height() - two.height()).abs() < 12.0
        };
        let is_the_same = |other: &Control| other.bounds.overlap(control.bounds) > 0.6;
        match kept.iter_mut().find(|other| is_the_same(other) || one_rail(other) || is_a_piece(other)) {
            Some(piece) if is_a_piece(piece) && !is_the_same(piece) => {
                if control.bounds.area() > piece.bounds.area() {
                    *piece = Control { confidence: piece.confidence.max(control.confidence), ..control };
                }
            }
            Some(whole) if whole.kind == Kind::Slider => whole.bounds = whole.bounds.union(control.bounds),
            // Only the piece with the arrow can tell that the whole is a select.
            Some(whole) if whole.kind == Kind::Field && control.kind == Kind::Select => {
                whole.kind = Kind::Select
            }
            Some(whole) => whole.confidence = whole.confidence.max(control.confidence),
            None => kept.push(control),
        }
    }
    // The arrow at the end of a box that takes typing is no input of its own.
    let fields: Vec<Rect> =
        kept.iter().filter(|it| it.kind == Kind::Field).map(|field| field.bounds).collect();
    kept.retain(|Control { kind, bounds, .. }| {
        let ends = |field: &Rect| {
            field.level_with(*bounds) && (field.right - bounds.left).abs() < 0.4 * bounds.height()
        };
        *kind != Kind::Select || bounds.width() > 1.3 * bounds.height() || !fields.iter().any(ends)
    });
    // A form's striped row runs from the label to the end of its field.
    let fields: Vec<Rect> =
        kept.iter().filter(|it| it.kind == Kind::Field).map(|field| field.bounds).collect();
    kept.retain(|Control { kind, bounds, .. }| {
        let is_its_input = |field: &Rect| {
            field.share_inside(*bounds) > 0.75 && field.left > bounds.left + 100.0 && field.width() > 100.0
        };
        *kind != Kind::Field || bounds.height() > 2.0 * TALLEST_LINE || !fields.iter().any(is_its_input)
    });
    // A box around other controls is a panel.
    let wide: Vec<Rect> =
        kept.iter().map(|control| control.bounds).filter(|bounds| bounds.width() > 50.0).collect();
    kept.retain(|control| {
        let holds = |other: &Rect| {
            other.share_inside(control.bounds) > 0.9 && other.height() < control.bounds.height() - 8.0
        };
        let is_low = control.bounds.height() < 4.0 * TALLEST_LINE;
        control.kind != Kind::Button && control.confidence >= SURE && is_low || !wide.iter().any(holds)
    });
    kept
}

/// An input's characters are a value, and a page's own words are not. A witness tells which a box holds.
pub fn by_testimony(image: &RgbImage, controls: &mut Vec<Control>, lines: &[Line]) {
    // No input holds a heading, so such a box is a card.
    controls.retain(|control| {
        let heads = |line: &Line| line.state.heading && line.bounds.share_inside(control.bounds) > 0.9;
        control.value.is_some() || control.bounds.height() < 6.0 * TALLEST_LINE || !lines.iter().any(heads)
    });
    // A witness is silent on a canvas or a foreign frame, so its silence only tells near words that it gave.
    let witnessed_nearby = |bounds: Rect| {
        let nearest =
            lines.iter().min_by(|one, other| one.bounds.gap(bounds).total_cmp(&other.bounds.gap(bounds)));
        nearest.is_some_and(|line| line.witnessed)
    };
    controls.retain_mut(|control| {
        let bounds = control.bounds;
        let is_inside = |line: &Line| line.bounds.share_inside(bounds) > 0.7;
        let mut own_words = lines.iter().filter(|line| line.witnessed && is_inside(line));
        match (control.kind, &control.value, own_words.clone().count()) {
            (Kind::Button | Kind::Tab | Kind::List, Some(_), 0) => control.kind = Kind::Field,
            // A list shows its value, so what stands in an empty one is a field's hint.
            (Kind::Select, Some(value), 0) if value.is_empty() && lines.iter().any(is_inside) => {
                control.kind = Kind::Field
            }
            (Kind::Field, None, 2..) if control.bounds.height() > 60.0 => control.kind = Kind::List,
            (Kind::Field, None, 1..) => return own_words.all(|line| line.state.hint),
            (Kind::Field, None, 0) if witnessed_nearby(control.bounds) => {
                return control.confidence >= SURE && outline::is_closed(image, control.bounds);
            }
            _ => {}
        }
        true
    });
}

/// A line whose characters are an input's value or its hint stands in an input, however faint the outline is.
pub fn around_values(controls: &mut Vec<Control>, lines: &[Line], testimony: &[Testimony]) {
    for (line, said) in lines.iter().zip(testimony) {
        let is_its_text =
            |value: &&String| !line.witnessed || line.words.iter().all(|word| value.contains(&word.text));
        let Some(value) = said.value.as_ref().filter(is_its_text) else { continue };
        let holds_it = |control: &Control| line.bounds.share_inside(control.bounds) > 0.5;
        if line.words.is_empty() || controls.iter().any(holds_it) {
            continue;
        }
        let bounds = line.bounds.grown(4.0, 4.0);
        let goes_on = |area: &&mut Control| {
            let has_lines = value.contains('\n') || value.len() > 40 || area.bounds.level_with(bounds);
            area.value.as_ref() == Some(value) && has_lines && area.bounds.gap(bounds) < 4.0 * TALLEST_LINE
        };
        match controls.iter_mut().find(goes_on) {
            Some(area) => area.bounds = area.bounds.union(bounds),
            None => controls.push(Control {
                kind: Kind::Field,
                bounds,
                state: State::default(),
                confidence: SURE,
                value: Some(value.clone()),
            }),
        }
    }
}

/// A radio button is one of several. A round, coloured one by itself is an icon.
pub fn lone_radios(image: &RgbImage, controls: &mut Vec<Control>, icons: &mut Vec<Rect>) {
    let radios: Vec<Rect> = controls.iter().filter(|it| it.kind == Kind::Radio).map(|it| it.bounds).collect();
    let is_lone = |control: &mut Control| {
        let own = control.bounds;
        let is_its_fellow = |other: &Rect| {
            let stacked = (other.left - own.left).abs() < 4.0 && other.gap(own) < 120.0;
            *other != own && (stacked || other.level_with(own) && (other.height() - own.height()).abs() < 3.0)
        };
        control.kind == Kind::Radio
            && !radios.iter().any(is_its_fellow)
            && pixels::colour(image, own).is_some()
    };
    icons.extend(controls.extract_if(.., is_lone).map(|control| control.bounds));
}

/// A box to tick is about as high as a line. What is far higher is a logo or a portrait.
pub fn outsize_toggles(controls: &mut Vec<Control>, lines: &[Line]) {
    let mut heights: Vec<f32> = lines.iter().map(|line| line.bounds.height()).collect();
    heights.sort_by(f32::total_cmp);
    let usual = heights.get(heights.len() / 2).map_or(TALLEST_LINE, |middle| middle.max(TALLEST_LINE));
    controls.retain(|control| !control.kind.is_toggle() || control.bounds.height() < 2.2 * usual);
}

/// A button has one caption. A box with several that stand apart on one line is a bar, and each of them is a target.
pub fn bars(controls: &mut Vec<Control>, lines: &[Line]) {
    controls.retain(|control| {
        let within = lines.iter().filter(|line| line.bounds.share_inside(control.bounds) > 0.7);
        let worded =
            within.flat_map(|line| &line.words).filter(|word| word.text.contains(char::is_alphabetic));
        let mut words: Vec<Rect> = worded.map(|word| word.bounds).collect();
        words.sort_by(|one, other| one.left.total_cmp(&other.left));
        let stand_apart =
            |pair: &&[Rect]| pair[0].level_with(pair[1]) && pair[1].left - pair[0].right > pair[0].height();
        let most_gaps = usize::from(control.bounds.width() < 20.0 * control.bounds.height());
        control.kind != Kind::Button || words.windows(2).filter(stand_apart).count() <= most_gaps
    });
}

/// A form's striped row can pass for one wide input that holds both the label and, far from it, the value.
pub fn stripes(controls: &mut [Control], lines: &[Line]) {
    let is_wide = |it: &&mut Control| {
        matches!(it.kind, Kind::Field | Kind::Select) && it.bounds.width() > 20.0 * it.bounds.height()
    };
    for control in controls.iter_mut().filter(is_wide) {
        let row = control.bounds;
        let mut held: Vec<Rect> =
            lines.iter().map(|line| line.bounds).filter(|line| line.share_inside(row) > 0.7).collect();
        held.sort_by(|one, other| one.left.total_cmp(&other.left));
        if let [label, value] = held[..]
            && label.left - row.left < row.height()
            && value.left - label.right > 4.0 * row.height()
            && row.right - value.right > 4.0 * row.height()
        {
            control.bounds = Rect { left: value.left - 6.0, right: value.right + row.height(), ..row };
        }
    }
}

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
