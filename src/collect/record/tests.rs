//! Gestures over made-up screens, through the composer.

use std::sync::Arc;

use image::RgbImage;

use super::compose::Composer;
use super::reduce::Gesture;
use crate::agent::{Eye, View};
use crate::domain::{Action, Element, Kind, Rect, Screen, Secrets, Text};
use crate::onnx::Runtime;
use crate::sight::Sight;
use crate::surface::{Field, Frame, Holds};
use crate::verify::Finder;

fn place() -> Rect {
    Rect::new(100.0, 40.0, 300.0, 70.0)
}

/// Its one field shows nothing of what is typed, and its label asks for no secret.
fn view() -> View {
    let label = Some("Door word".to_owned());
    let field = Element { kind: Kind::Field, bounds: place(), label, confidence: 1.0, ..Element::default() };
    let frame = Frame {
        image: Arc::new(RgbImage::new(400, 200)),
        scale: 1.0,
        location: None,
        tabs: Vec::new(),
        windows: Vec::new(),
        dialog: None,
        native_list_open: false,
        tooltip: None,
        password_boxes: Vec::new(),
    };
    let screen = Screen { bounds: Rect::new(0.0, 0.0, 400.0, 200.0), elements: vec![field], front: None };
    View { frame, screen: Arc::new(screen) }
}

fn click() -> Gesture<View> {
    Gesture::new(Action::click(place().centre()), view())
}

fn typing(text: &str) -> Gesture<View> {
    Gesture::new(Action::Type { text: Text::plain(text) }, view())
}

fn key(chord: &str) -> Gesture<View> {
    Gesture::new(Action::Press { chord: chord.parse().unwrap() }, view())
}

/// Fails unless all that was typed is a secret by name, and the password is scrubbed whole.
#[track_caller]
fn assert_is_kept_secret(password: &str, gestures: &[Gesture<View>]) {
    let runtime = Runtime::for_tests();
    let (finder, last) = (Finder::load(&runtime).unwrap(), view());
    let mut eye = Eye::new(Arc::new(Sight::load(&runtime).unwrap()), false);
    let mut composer = Composer::new(&finder, &mut eye, gestures, &last, Secrets::default());
    composer.compose().unwrap();
    let actions = composer.deeds.iter().flat_map(|deed| &deed.actions);
    let typed: Vec<&Text> = actions.filter_map(Action::typed).collect();
    assert!(!typed.is_empty() && typed.iter().all(|text| text.has_secret()), "{typed:?}");
    let scrubbed = composer.secrets.scrub(password);
    assert!(composer.secrets.names().iter().any(|name| scrubbed == format!("{{{name}}}")), "{scrubbed}");
}

#[test]
fn a_secret_that_is_corrected_with_keys_is_scrubbed_as_it_ended() {
    let select_all = Gesture::new(Action::select_all(), view());
    assert_is_kept_secret("Tide-9", &[click(), typing("Tdie-9"), select_all, typing("Tide-9")]);
    assert_is_kept_secret("Tide-9", &[click(), typing("Tide9"), key("Left"), typing("-")]);
}

#[test]
fn a_secret_that_is_corrected_after_another_click_stays_one() {
    assert_is_kept_secret("Tide-9", &[click(), typing("Tide-8"), click(), key("Backspace"), typing("9")]);
    assert_is_kept_secret("Tide-9", &[click(), typing("Tide-99"), click(), key("Backspace")]);
}

#[test]
fn a_secret_that_is_corrected_in_no_field_is_scrubbed_whole() {
    assert_is_kept_secret("Tide-9", &[typing("Tide9"), key("Left"), typing("-")]);
}

#[test]
fn a_password_that_a_page_shows_for_correction_stays_a_secret() {
    let edit = |holds, value| {
        let field = Field { id: "word".into(), bounds: Some(place()), holds };
        Gesture { field: Some(field), ..typing(value) }
    };
    assert_is_kept_secret("Tide-9", &[edit(Holds::Secret, "Tide-8"), click(), edit(Holds::Text, "Tide-9")]);
}
