//! Pages that tell where their elements are on the screen, so that xdotool can work in a headed browser.

use std::sync::{Arc, Mutex};

use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::desk::Desk;
use crate::rig::{Site, dressed, wait_for};

/// Only a pointer's event says where the page lies on the screen.
const TELL_PLACES: &str = "<script>let told; addEventListener('pointermove', (event) => {
    const middle = (element, box = element.getBoundingClientRect()) => [element.id, [
        event.screenX - event.clientX + box.x + box.width / 2, event.screenY - event.clientY + box.y + box.height / 2,
    ].map(Math.round).join(' ')];
    const shown = [...document.querySelectorAll('[id]')].filter((element) => element.checkVisibility());
    const places = JSON.stringify(Object.fromEntries(shown.map((element) => middle(element))));
    if (told !== places) fetch('/places/' + encodeURIComponent(told = places), { cache: 'no-store' });
})</script>";

pub struct Stage {
    pub site: Site,
    places: Arc<Mutex<Value>>,
}

impl Stage {
    /// `page` gets the path, and the body of a POST.
    pub fn new(page: impl Fn(&str, Option<&str>) -> String + Send + Sync + 'static) -> Self {
        let places = Arc::new(Mutex::new(Value::Null));
        let told = places.clone();
        let site = Site::answering(move |path, posted| match path.strip_prefix("/places/") {
            Some(json) => {
                *told.lock().unwrap() =
                    serde_json::from_str(&percent_decode_str(json).decode_utf8_lossy()).unwrap();
                dressed("")
            }
            None => dressed(&(page(path, posted) + TELL_PLACES)),
        });
        Self { site, places }
    }

    /// The middle of the element with this id, as `X Y`. The pointer stirs where it is until the page has told.
    pub fn place_of(&self, desk: &Desk, id: &str) -> String {
        let mut steps = [1, -1].into_iter().cycle();
        wait_for(id, || {
            let known = self.places.lock().unwrap()[id].as_str().map(str::to_owned);
            known.or_else(|| {
                desk.xdotool(&format!("mousemove_relative -- {} 0", steps.next().unwrap()));
                None
            })
        })
    }

    pub fn click(&self, desk: &Desk, id: &str) {
        desk.xdotool(&format!("mousemove {} click 1", self.place_of(desk, id)));
    }
}
