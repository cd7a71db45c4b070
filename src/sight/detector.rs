//! Finds text lines, controls and icons.

use std::borrow::Cow;

use image::RgbImage;

use super::afterimage::{Afterimage, PICTURE};
use super::detections::Detections;
use super::layer::Layer;
use super::{pixels, planes};
use crate::domain::Result;
use crate::onnx::{COARSEST, Cut, Runtime, Stage, Twins, Weights};

pub const FOR_PAGES: Twins = Twins {
    fp16: Weights { file: "detector.onnx", built_in: include_bytes!("../../models/detector.onnx") },
    int8: Weights { file: "detector-int8.onnx", built_in: include_bytes!("../../models/detector-int8.onnx") },
};
pub const FOR_WINDOWS: Twins = Twins {
    fp16: Weights {
        file: "detector-desktop.onnx",
        built_in: include_bytes!("../../models/detector-desktop.onnx"),
    },
    int8: Weights {
        file: "detector-desktop-int8.onnx",
        built_in: include_bytes!("../../models/detector-desktop-int8.onnx"),
    },
};
pub const FOR_SCREENS: Twins = Twins {
    fp16: Weights {
        file: "detector-screen.onnx",
        built_in: include_bytes!("../../models/detector-screen.onnx"),
    },
    int8: Weights {
        file: "detector-screen-int8.onnx",
        built_in: include_bytes!("../../models/detector-screen-int8.onnx"),
    },
};
/// On an accelerator, windows and menus of like sizes share one shape.
const BUCKET: usize = 160;

pub struct Detector {
    stages: Vec<Stage>,
    /// Pictures are padded to multiples of this.
    step: usize,
}

impl Detector {
    pub fn load(runtime: &Runtime, twins: &Twins) -> Result<Self> {
        let whole = Cut {
            inputs: vec![PICTURE.into()],
            output: "planes".into(),
            stride: planes::STRIDE,
            channels: planes::COUNT,
            grain: COARSEST,
            reach: None,
        };
        let step = if runtime.is_accelerated() { BUCKET } else { COARSEST };
        Ok(Self { stages: runtime.load_in_stages(runtime.choose(twins), whole)?, step })
    }

    #[tracing::instrument(name = "detect", skip_all)]
    pub fn detect(&self, image: &RgbImage, scale: f32, last: &mut Afterimage) -> Result<Detections> {
        // The model has seen scales up to 1.5.
        let shrink = if scale > 1.4 { scale } else { 1.0 };
        let small =
            if shrink > 1.0 { Cow::Owned(pixels::scaled(image, 1.0 / shrink)) } else { Cow::Borrowed(image) };
        let size = [small.width(), small.height()].map(|side| (side as usize).next_multiple_of(self.step));
        Ok(planes::decode(last.follow(&self.stages, Layer::of(&small, size))?, shrink, pixels::bounds(image)))
    }
}
