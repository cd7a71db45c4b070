//! The one mapping between the picture's pixels and the system's units.

use crate::domain::{Error, Point, Rect, Result};

/// A position in the system's units: pixels on X11 and Windows, points on macOS.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Spot {
    pub x: i32,
    pub y: i32,
}

impl Spot {
    pub fn point(self) -> Point {
        Point::new(self.x as f32, self.y as f32)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Monitor {
    /// In the system's units.
    pub place: Rect,
    /// Its pixels for each unit.
    pub density: f32,
    /// Its pixels for each logical pixel.
    pub scale: f32,
}

/// The picture is the box around all monitors, at the density of the densest.
#[derive(Debug, Clone, PartialEq)]
pub struct Layout {
    monitors: Vec<Monitor>,
    whole: Rect,
    density: f32,
}

impl Layout {
    pub fn new(mut monitors: Vec<Monitor>) -> Result<Self> {
        monitors.retain(|monitor| monitor.place.area() >= 1.0);
        let whole = monitors.iter().map(|monitor| monitor.place).reduce(Rect::union).ok_or_else(|| {
            Error::new("The desktop has no monitor that is switched on", "Switch one on, or pass --virtual")
        })?;
        let density = monitors.iter().map(|monitor| monitor.density).fold(1.0, f32::max);
        Ok(Self { monitors, whole, density })
    }

    pub fn monitors(&self) -> &[Monitor] {
        &self.monitors
    }

    pub fn size(&self) -> (u32, u32) {
        let [_, _, width, height] = self.to_image(self.whole).rounded();
        (width as u32, height as u32)
    }

    /// The picture's pixels for each logical pixel, on the monitor that shows `place`.
    pub fn scale_at(&self, place: Option<Rect>) -> f32 {
        let monitor = place.map_or(&self.monitors[0], |place| self.nearest(place.centre()));
        monitor.scale / monitor.density * self.density
    }

    pub fn to_image(&self, place: Rect) -> Rect {
        let Rect { left, top, .. } = self.whole;
        Rect::new(place.left - left, place.top - top, place.right - left, place.bottom - top)
            .scaled(self.density)
    }

    /// The pointer cannot leave the monitors, so a point between or beyond them goes to the nearest.
    pub fn to_system(&self, pixel: Point) -> Spot {
        let at =
            Point::new(self.whole.left + pixel.x / self.density, self.whole.top + pixel.y / self.density);
        let Rect { left, top, right, bottom } = self.nearest(at).place;
        Spot {
            x: at.x.floor().min(right - 1.0).max(left) as i32,
            y: at.y.floor().min(bottom - 1.0).max(top) as i32,
        }
    }

    fn nearest(&self, at: Point) -> &Monitor {
        // The middle of the unit, so that a point on a shared edge belongs to one monitor.
        let (x, y) = (at.x.floor() + 0.5, at.y.floor() + 0.5);
        let gap = |monitor: &Monitor| monitor.place.gap(Rect::new(x, y, x, y));
        self.monitors.iter().min_by(|one, other| gap(one).total_cmp(&gap(other))).expect("there is a monitor")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Monitors side by side, at any heights, which may begin left of and above the origin.
    fn layout() -> impl Strategy<Value = Layout> {
        let monitor =
            (400..4000, 300..2200, -1500..1500, prop::sample::select(vec![1.0, 1.25, 1.5, 2.0, 3.0]));
        (-5000..1, prop::collection::vec(monitor, 1..4)).prop_map(|(mut left, sizes): (i32, _)| {
            let placed = |(width, height, top, density): (i32, i32, i32, f32)| {
                left += width;
                let place = Rect::new((left - width) as f32, top as f32, left as f32, (top + height) as f32);
                Monitor { place, density, scale: density }
            };
            Layout::new(sizes.into_iter().map(placed).collect()).unwrap()
        })
    }

    #[test]
    fn a_plain_monitor_left_of_a_dense_one_is_enlarged_to_match() {
        let dense = Monitor { place: Rect::new(0.0, 0.0, 1440.0, 900.0), density: 2.0, scale: 2.0 };
        let plain = Monitor { place: Rect::new(-1920.0, -180.0, 0.0, 900.0), density: 1.0, scale: 1.0 };
        let layout = Layout::new(vec![dense, plain]).unwrap();
        assert_eq!(layout.size(), (6720, 2160));
        assert_eq!(layout.to_system(Point::new(3840.0, 360.0)), Spot { x: 0, y: 0 });
        assert_eq!(layout.to_system(Point::new(6000.0, 0.0)), Spot { x: 1080, y: 0 });
        assert_eq!(layout.scale_at(Some(plain.place)), 2.0);
        assert!(Layout::new(Vec::new()).is_err());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_click_on_a_unit_s_picture_lands_on_it(
            layout in layout(), which in any::<prop::sample::Index>(), across in 0f32..=1.0, down in 0f32..=1.0,
        ) {
            let place = which.get(layout.monitors()).place;
            let x = (place.left + across * (place.width() - 1.0)).round();
            let y = (place.top + down * (place.height() - 1.0)).round();
            let shown = layout.to_image(Rect::new(x, y, x + 1.0, y + 1.0)).centre();
            let (width, height) = layout.size();
            prop_assert!(Rect::new(0.0, 0.0, width as f32, height as f32).contains(shown));
            prop_assert_eq!(layout.to_system(shown), Spot { x: x as i32, y: y as i32 });
        }

        #[test]
        fn any_point_lands_on_a_monitor(layout in layout(), x in any::<f32>(), y in -9000f32..9000.0) {
            let Point { x, y } = layout.to_system(Point::new(x, y)).point();
            let unit = Point::new(x + 0.5, y + 0.5);
            prop_assert!(layout.monitors().iter().any(|monitor| monitor.place.contains(unit)));
        }
    }
}
