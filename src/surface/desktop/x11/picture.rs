//! The monitors, and their pixels.

use image::RgbImage;
use x11rb::connection::Connection;
use x11rb::protocol::randr::ConnectionExt as _;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _, ImageFormat, ImageOrder};

use super::super::layout::{Layout, Monitor};
use super::X11;
use crate::domain::{Error, Rect, Result};

const PLAIN_DPI: f32 = 96.0;

impl X11 {
    pub(super) fn monitors(&self) -> Result<Layout> {
        let (root, scale) = (self.server.get_geometry(self.root)?.reply()?, self.scale()?);
        let whole = place(0, 0, root.width, root.height);
        let listed =
            self.server.randr_get_monitors(self.root, true).ok().and_then(|asked| asked.reply().ok());
        let mut places: Vec<Rect> = (listed.iter().flat_map(|listed| &listed.monitors))
            .map(|monitor| place(monitor.x, monitor.y, monitor.width, monitor.height).intersection(whole))
            .collect();
        if places.is_empty() {
            places.push(whole);
        }
        Layout::new(places.into_iter().map(|place| Monitor { place, density: 1.0, scale }).collect())
    }

    /// X11 has one scale for all monitors, which desktops announce as the fonts' resolution.
    fn scale(&self) -> Result<f32> {
        let resources = self.text(self.root, AtomEnum::RESOURCE_MANAGER.into())?;
        let dpi =
            resources.lines().find_map(|line| line.strip_prefix("Xft.dpi:")?.trim().parse::<f32>().ok());
        Ok(dpi.map(|dpi| dpi / PLAIN_DPI).filter(|scale| (0.5..=8.0).contains(scale)).unwrap_or(1.0))
    }

    pub(super) fn picture(&self, layout: &Layout) -> Result<RgbImage> {
        let [red, green, blue] = self.channel_shifts()?;
        let (width, height) = layout.size();
        let mut picture = RgbImage::new(width, height);
        for monitor in layout.monitors() {
            let ([x, y, right, bottom], [left, top, ..]) =
                (monitor.place.rounded(), layout.to_image(monitor.place).rounded());
            let (columns, rows) = ((right - x) as u16, (bottom - y) as u16);
            let asked = self.server.get_image(
                ImageFormat::Z_PIXMAP,
                self.root,
                x as i16,
                y as i16,
                columns,
                rows,
                !0,
            )?;
            let pixels = asked.reply()?.data;
            let lines = picture.chunks_exact_mut(3 * width as usize).skip(top as usize);
            for (line, row) in lines.zip(pixels.as_chunks::<4>().0.chunks_exact(columns.into())) {
                for (to, from) in line[3 * left as usize..].as_chunks_mut::<3>().0.iter_mut().zip(row) {
                    let pixel = u32::from_le_bytes(*from);
                    *to = [(pixel >> red) as u8, (pixel >> green) as u8, (pixel >> blue) as u8];
                }
            }
        }
        Ok(picture)
    }

    /// How far to shift a pixel for the highest eight bits of its red, green and blue.
    fn channel_shifts(&self) -> Result<[u32; 3]> {
        let setup = self.server.setup();
        let screen = &setup.roots[self.screen];
        let is_a_word = setup.image_byte_order == ImageOrder::LSB_FIRST
            && setup
                .pixmap_formats
                .iter()
                .any(|format| format.depth == screen.root_depth && format.bits_per_pixel == 32);
        let mut visuals = screen.allowed_depths.iter().flat_map(|depth| &depth.visuals);
        let masks = visuals
            .find(|visual| visual.visual_id == screen.root_visual)
            .map(|visual| [visual.red_mask, visual.green_mask, visual.blue_mask])
            .filter(|masks| is_a_word && masks.iter().all(|mask| mask.count_ones() >= 8));
        masks.map(|masks| masks.map(|mask| mask.ilog2() - 7)).ok_or_else(|| {
            let problem = format!("The display's colours, {} bits deep, cannot be read", screen.root_depth);
            Error::new(problem, "Start it with a depth of 24, or pass --virtual")
        })
    }
}

pub fn place(x: i16, y: i16, width: u16, height: u16) -> Rect {
    let (x, y) = (f32::from(x), f32::from(y));
    Rect::new(x, y, x + f32::from(width), y + f32::from(height))
}
