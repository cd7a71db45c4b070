//! Things that are known by their purpose and their customary place, and seldom bear their own name.

use crate::domain::words::{fold, mentions, same_name};
use crate::domain::{Colour, Element, Kind, Rect, Screen};

/// The share of a screen's height that a window's title, tabs and toolbar take.
const TOP_BARS: f32 = 0.14;
/// And that a taskbar or a status bar takes.
const FOOT: f32 = 0.06;
/// The words for a key, with the captions and the icon that it may bear.
const SIGNS: [(&str, &str, &str); 6] = [
    ("plus", "+", "add"),
    ("minus|subtract", "-–—", "minus"),
    ("times|multiply|multiplication", "×x*", "close"),
    ("divide|division", "÷/", ""),
    ("equal|equals", "=", "menu"),
    ("percent", "%", "percent"),
];

fn is_a_bar(element: &Element) -> bool {
    let bounds = element.bounds;
    matches!(element.kind, Kind::Field | Kind::Select)
        && bounds.width() > 4.0 * bounds.height()
        && bounds.height() < 90.0
}

pub fn is_an_address(word: &str) -> bool {
    let word = word.trim_matches(|mark: char| !mark.is_alphanumeric());
    let ends_a_host = |(name, ending): (&str, &str)| {
        name.len() > 1 && ["com", "org", "net", "edu", "gov", "io"].contains(&ending)
    };
    word.contains("://")
        || word.starts_with("www.")
        || !word.contains('@') && word.rsplit_once('.').is_some_and(ends_a_host)
}

/// A browser's: in the top bars, and it shows an address, asks for one, or has the star for
/// a bookmark or the arrows that go back and reload.
pub fn address_bar(screen: &Screen) -> Option<&Element> {
    let whole = screen.bounds;
    let follows_the_arrows = |bar: &Element| {
        let mut before = screen
            .elements
            .iter()
            .filter(|it| it.bounds.level_with(bar.bounds) && it.bounds.right <= bar.bounds.left);
        before.any(|it| it.shows_icon("back") || it.shows_icon("reload"))
    };
    let bars = screen.elements.iter().filter(|it| {
        let is_long = is_a_bar(it) && it.bounds.width() > 0.35 * whole.width();
        it.bounds.centre().y < whole.top + TOP_BARS * whole.height()
            && (it.text.split(' ').any(is_an_address) && it.text.contains("://")
                || is_long
                    && (mentions(&it.text, "address|url")
                        || it.shows_icon("bookmark")
                        || follows_the_arrows(it)))
    });
    bars.max_by(|one, other| one.bounds.width().total_cmp(&other.bounds.width()))
}

/// The field that says so or has a magnifying glass, or else a long one near the top. A page's comes before its browser's, and
/// a taskbar's counts only where no browser is open.
pub fn search_bar(screen: &Screen) -> Option<&Element> {
    let (whole, address) = (screen.bounds, address_bar(screen));
    let says_search = |it: &Element| it.shows_icon("search") || mentions(&it.text, "search|find");
    let merit = |bar: &Element| {
        let beside = |it: &&Element| {
            it.bounds.level_with(bar.bounds) && it.bounds.gap(bar.bounds) < 2.0 * bar.bounds.height()
        };
        let is_marked =
            screen.elements.iter().filter(beside).any(says_search) || mentions(bar.name(), "search|find");
        let (length, depth) =
            (bar.bounds.width() / whole.width(), (bar.bounds.top - whole.top) / whole.height());
        let is_the_pages =
            address.is_none_or(|address| bar.bounds.top > address.bounds.bottom) && depth < 0.92;
        let is_nameless = bar.label.is_none() || address.is_some();
        let is_likely = is_marked
            || length > 0.3 && depth < 0.5 && is_the_pages && is_nameless && bar.kind == Kind::Field;
        (is_likely && (depth < 0.92 || address.is_none()))
            .then_some(2.0 * f32::from(is_the_pages) + f32::from(is_marked) + length - depth)
    };
    let bars = screen.elements.iter().filter(|it| is_a_bar(it)).filter_map(|bar| Some((bar, merit(bar)?)));
    bars.max_by(|one, other| one.1.total_cmp(&other.1)).map(|(bar, _)| bar)
}

/// The first place of a taskbar, which is a row of icons along the screen's foot.
pub fn start_button(screen: &Screen) -> Option<Rect> {
    let whole = screen.bounds;
    let foot = Rect { top: whole.bottom - FOOT * whole.height(), ..whole };
    let icons: Vec<Rect> =
        screen.within(foot).filter(|it| it.kind == Kind::Icon).map(|it| it.bounds).collect();
    let middle = icons.iter().map(|icon| icon.centre().y).sum::<f32>() / icons.len() as f32;
    let side = 2.0 * (whole.bottom - middle);
    let corner = Rect::new(whole.left, whole.bottom - side, whole.left + side, whole.bottom);
    // Where the corner is empty, the row is centred.
    let has_begun = screen.within(foot).any(|it| it.bounds.left < whole.left + 2.0 * side);
    let first = icons
        .iter()
        .copied()
        .min_by(|one, other| one.left.total_cmp(&other.left))
        .filter(|_| icons.len() > 2)?;
    Some(if has_begun { corner } else { first })
}

/// The key for a digit or for a sign's name, where the screen has a keypad.
pub fn key<'a>(screen: &'a Screen, called: &str) -> Option<&'a Element> {
    let digit = |wanted: &str| screen.of_kind(Kind::Button).find(|key| key.text == wanted);
    let digits: Vec<Rect> = (0..10).filter_map(|it| digit(&it.to_string())).map(|key| key.bounds).collect();
    let pad = digits.iter().copied().reduce(Rect::union).filter(|_| digits.len() > 6)?;
    let is_that_sign = |(words, signs, _): &&(&str, &str, &str)| {
        mentions(called, words) || called.len() == 1 && signs.contains(called)
    };
    match SIGNS.iter().find(is_that_sign) {
        Some((_, signs, icon)) => {
            screen.within(pad.grown(0.7 * pad.width(), 0.5 * pad.height())).find(|key| {
                signs.chars().any(|sign| same_name(&key.text, &sign.to_string())) || key.shows_icon(icon)
            })
        }
        None => digit(called.split(' ').find(|word| word.bytes().all(|it| it.is_ascii_digit()))?.get(..1)?),
    }
}

/// The titles of a page of results, in order: long links under the search bar, at one margin.
pub fn results(screen: &Screen) -> Vec<&Element> {
    let whole = screen.bounds;
    let floor = search_bar(screen).map_or(whole.top + TOP_BARS * whole.height(), |bar| bar.bounds.bottom);
    let line = |it: &Element| it.first_line().height();
    let is_a_title = |it: &&Element| {
        let is_linked = it.kind == Kind::Link || matches!(it.colour, Some(Colour::Blue | Colour::Purple));
        it.kind.is_text()
            && is_linked
            && it.bounds.top > floor + 2.0 * line(it)
            && it.bounds.width() > 6.0 * line(it)
            && it.bounds.left < whole.centre().x
            && !fold(&it.text).split(' ').any(is_an_address)
    };
    let mut titles: Vec<&Element> = screen.elements.iter().filter(is_a_title).collect();
    let tallest = titles.iter().map(|it| line(it)).fold(0.0, f32::max);
    titles.retain(|it| line(it) > 0.8 * tallest);
    titles.dedup_by(|next, title| next.bounds.gap(title.bounds) < line(title));
    titles
}

/// The place that is farthest from everything, the screen's edges included. None on a crowded screen.
pub fn blank_space(screen: &Screen) -> Option<Rect> {
    const PLACES_A_SIDE: u16 = 32;
    let (whole, steps) =
        (screen.bounds, || (1..PLACES_A_SIDE).map(|step| f32::from(step) / f32::from(PLACES_A_SIDE)));
    // An editor's whole page may be one field.
    let things = Vec::from_iter(
        screen.elements.iter().map(|it| it.bounds).filter(|it| it.area() < 0.1 * whole.area()),
    );
    let room_at = |(across, down): (f32, f32)| {
        let (x, y) = (whole.left + across * whole.width(), whole.top + down * whole.height());
        let (spot, edges) =
            (Rect::new(x, y, x, y), [x - whole.left, whole.right - x, y - whole.top, whole.bottom - y]);
        (spot, things.iter().map(|thing| thing.gap(spot)).chain(edges).fold(f32::MAX, f32::min))
    };
    let places = steps().flat_map(|across| steps().map(move |down| (across, down)));
    let (spot, room) = places.map(room_at).max_by(|one, other| one.1.total_cmp(&other.1))?;
    (room > 0.04 * whole.height()).then(|| spot.grown(room / 2.0, room / 2.0))
}

/// The large picture over a caption, as a desktop and a file manager have them.
pub fn picture_over<'a>(screen: &'a Screen, caption: &Element) -> Option<&'a Element> {
    let line = caption.first_line();
    screen.of_kind(Kind::Icon).find(|icon| {
        let picture = icon.bounds;
        caption.kind.is_text()
            && picture.height() > 1.7 * line.height()
            && line.width() < 3.2 * picture.width()
            && (picture.centre().x - line.centre().x).abs() < 0.35 * picture.width()
            && (-0.3..1.2).contains(&((line.top - picture.bottom) / line.height()))
    })
}

/// Whether it stands above a browser's toolbar, among the titles and buttons of its window and its tabs.
pub fn is_in_the_title_bar(screen: &Screen, element: &Element) -> bool {
    let (whole, y) = (screen.bounds, element.bounds.centre().y);
    y < whole.top + TOP_BARS * whole.height() && address_bar(screen).is_some_and(|bar| y < bar.bounds.top)
}

pub fn is_at_the_foot(screen: &Screen, element: &Element) -> bool {
    element.bounds.centre().y > screen.bounds.bottom - FOOT * screen.bounds.height()
}
