//! On a desktop, only the window that has the keyboard is looked at, with its open menus.

use image::imageops;

use super::{Afterimage, Sight, pixels};
use crate::domain::{Element, Front, Kind, Rect, Result, Role, Screen};
use crate::surface::Frame;

impl Sight {
    /// Each part is seen by itself, so that no line or row runs from a menu into what lies behind it. A menu leaves its
    /// window as it was, so the `last` look at that still holds.
    pub fn look_at_the_front(
        &self,
        frame: &Frame,
        last: Option<&Screen>,
        afterimage: &mut Afterimage,
    ) -> Result<Screen> {
        let whole = pixels::bounds(&frame.image);
        let active = frame.active_window();
        let popups = frame.windows.iter().filter(|window| window.role == Role::Popup);
        let front = Front {
            id: active.map(|window| window.id.0),
            title: active.map(|window| window.title.clone()).unwrap_or_default(),
            is_dialog: active.is_some_and(|window| matches!(window.role, Role::Dialog { .. })),
            menus: popups.map(|popup| popup.bounds.intersection(whole)).collect(),
        };
        let bounds = active.map_or(whole, |window| window.client.intersection(whole));
        // In a dialog, typing may have opened the list.
        let mut elements = match last.filter(|last| last.bounds == bounds && !front.is_dialog) {
            Some(last) if !front.menus.is_empty() && last.window() == front.id => {
                let in_a_menu =
                    |it: &Element| last.menus().iter().any(|menu| menu.contains(it.bounds.centre()));
                last.elements.iter().filter(|element| !in_a_menu(element)).cloned().collect()
            }
            _ => self.look_within(frame, bounds, afterimage)?,
        };
        // A dialog can stay above the window that it belongs to.
        let above = frame.windows.iter().skip_while(|window| !window.active).skip(1);
        for cover in above.filter(|window| window.role != Role::Popup) {
            elements.retain(|element| !cover.bounds.contains(element.bounds.centre()));
        }
        for menu in &front.menus {
            elements.retain(|element| !menu.contains(element.bounds.centre()));
            let rows = elements.iter().map(|element| element.row).max().unwrap_or(0);
            let entries = self.look_within(frame, *menu, &mut Afterimage::default())?;
            // A menu of one entry looks like a field.
            let kind = |entry: &Element| match entry.kind {
                Kind::Field if entry.bounds.height() > 0.7 * menu.height() => Kind::Text,
                kind => kind,
            };
            elements.extend(entries.into_iter().map(|it| Element {
                row: rows + it.row,
                kind: kind(&it),
                ..it
            }));
        }
        elements.iter_mut().enumerate().for_each(|(id, element)| element.id = id);
        Ok(Screen { bounds, elements, front: Some(front) })
    }

    fn look_within(&self, frame: &Frame, area: Rect, last: &mut Afterimage) -> Result<Vec<Element>> {
        if area.width() < 8.0 || area.height() < 8.0 {
            return Ok(Vec::new());
        }
        let [left, top, right, bottom] = area.rounded().map(|edge| edge as u32);
        let part = imageops::crop_imm(&*frame.image, left, top, right - left, bottom - top).to_image();
        let mut elements =
            self.resolve(&part, self.glimpse_of_a_window(&part, frame.scale, last)?, &[])?.elements;
        for element in &mut elements {
            let boxes = element.words.iter_mut().map(|word| &mut word.bounds).chain([&mut element.bounds]);
            boxes.for_each(|bounds| *bounds = bounds.moved(left as f32, top as f32));
        }
        Ok(elements)
    }
}
