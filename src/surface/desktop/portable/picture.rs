//! The monitors, their pixels and the windows, through xcap.

use std::fmt::Display;

use image::imageops::{self, FilterType};
use image::{DynamicImage, RgbImage};
use xcap::XCapResult;

use super::super::layout::{Layout, Monitor};
use crate::domain::{Error, Program, Rect, Result, Role, Window, WindowId};

const ALLOW_CAPTURE: &str = if cfg!(target_os = "macos") {
    "Allow your terminal under System Settings > Privacy & Security > Screen Recording, and start it again"
} else if cfg!(windows) {
    "Run it in a session whose screen is unlocked"
} else {
    "Install your desktop's xdg-desktop-portal and allow screenshots when it asks, or pass --virtual"
};
/// A caret is no wider, in pixels.
const CARET_WIDTH: u32 = 4;

/// Without it, macOS gives a picture of an empty desktop and no error.
pub fn check_permission() -> Result<()> {
    #[cfg(target_os = "macos")]
    if !objc2_core_graphics::CGPreflightScreenCaptureAccess() {
        return Err(no_capture("the permission is missing"));
    }
    Ok(())
}

pub fn layout() -> Result<Layout> {
    Layout::new(monitors().map_err(no_capture)?.into_iter().map(|(monitor, _)| monitor).collect())
}

fn monitors() -> XCapResult<Vec<(Monitor, xcap::Monitor)>> {
    let described = |monitor: xcap::Monitor| {
        let scale = monitor.scale_factor()?.max(1.0);
        let place = place(monitor.x()?, monitor.y()?, monitor.width()?, monitor.height()?);
        // On Linux xcap gives the monitors in logical pixels, though windows and input are in real ones.
        let place = if cfg!(target_os = "linux") { place.scaled(scale) } else { place };
        let density = if cfg!(target_os = "macos") { scale } else { 1.0 };
        Ok((Monitor { place, density, scale }, monitor))
    };
    xcap::Monitor::all()?.into_iter().map(described).collect()
}

pub fn photograph(layout: &Layout) -> Result<RgbImage> {
    let (width, height) = layout.size();
    let mut picture = RgbImage::new(width, height);
    for (monitor, source) in monitors().map_err(no_capture)? {
        let [left, top, right, bottom] = layout.to_image(monitor.place).rounded();
        let (columns, rows) = (right.abs_diff(left), bottom.abs_diff(top));
        let mut part = DynamicImage::from(source.capture_image().map_err(no_capture)?).into_rgb8();
        if part.width().abs_diff(columns) > 2 || part.height().abs_diff(rows) > 2 {
            part = imageops::resize(&part, columns, rows, FilterType::Triangle);
        }
        imageops::replace(&mut picture, &part, left.into(), top.into());
    }
    Ok(picture)
}

/// Pictures are slow to take here, so two in a row may well differ by a caret's blink.
pub fn alike(one: &RgbImage, other: &RgbImage) -> bool {
    if one == other || one.dimensions() != other.dimensions() {
        return one == other;
    }
    let changed = one.enumerate_pixels().zip(other.pixels()).filter(|((.., old), new)| old != new);
    let mut columns = changed.map(|((x, ..), _)| x);
    columns.next().is_none_or(|first| columns.all(|x| x.abs_diff(first) < CARET_WIDTH))
}

/// xcap lists the top window first. On macOS all windows of the active program count as focused.
pub fn focused() -> Result<Option<WindowId>> {
    let all = xcap::Window::all().map_err(no_capture)?;
    Ok(all
        .iter()
        .find(|window| window.is_focused().unwrap_or(false))
        .and_then(|top| top.id().ok())
        .map(WindowId))
}

pub fn windows() -> Result<Vec<Window>> {
    let (all, focused) = (xcap::Window::all().map_err(no_capture)?, focused()?);
    let shown = all.iter().rev().filter(|window| !window.is_minimized().unwrap_or(true));
    // One that cannot be described has just closed.
    Ok(shown.filter_map(|window| describe(window, focused).ok()).collect())
}

fn describe(window: &xcap::Window, focused: Option<WindowId>) -> XCapResult<Window> {
    let (id, bounds) =
        (WindowId(window.id()?), place(window.x()?, window.y()?, window.width()?, window.height()?));
    Ok(Window {
        id,
        title: window.title().unwrap_or_default(),
        program: Program {
            name: window.app_name().unwrap_or_default(),
            process: window.pid().ok(),
            has_tk_keys: false,
        },
        bounds,
        client: bounds,
        active: focused == Some(id),
        role: Role::Ordinary,
    })
}

fn place(x: i32, y: i32, width: u32, height: u32) -> Rect {
    Rect::new(x as f32, y as f32, x as f32 + width as f32, y as f32 + height as f32)
}

fn no_capture(why: impl Display) -> Error {
    Error::new(format!("The screen cannot be captured: {why}"), ALLOW_CAPTURE)
}
