use std::sync::{Arc, LazyLock};
use std::time::Duration;

use image::{Rgb, imageops};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::domain::{Action, Element, Secrets};
use crate::onnx::{Device, Tensor};
use crate::surface::{Browser, BrowserOptions, Surface};

/// A long form, as Chromium draws it.
static PAGE: LazyLock<RgbImage> = LazyLock::new(|| {
    let towns = ["Ghent", "Porto", "Turku", "Basel", "Leeds", "Split", "Cork"];
    let row = |at: usize| {
        let (town, checked) = (towns[at % 7], ["", "checked"][at % 2]);
        format!(
            "<p>Depot {at} is in {town} <input value='{town} {}'> <label><input type=checkbox {checked}> Staffed</label> \
             <select><option>Shift {at}</select> <button>Save</button> <a href=x>Plan of {town}</a>",
            37 * at
        )
    };
    let url =
        format!("data:text/html,<body style='font:15px sans-serif'>{}", (0..44).map(row).collect::<String>());
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let options = BrowserOptions { viewport: (1280, 1600), ..BrowserOptions::default() };
        let mut browser = Browser::open(&options, Arc::new(|_| true)).await.unwrap();
        browser.perform(&Action::Navigate { url }, &Secrets::default()).await.unwrap();
        browser.settle(Duration::from_secs(30)).await.unwrap();
        let page = browser.capture().await.unwrap().image;
        browser.close().await;
        Arc::unwrap_or_clone(page)
    })
});

fn window([width, height]: [u32; 2], top: u32) -> RgbImage {
    imageops::crop_imm(&*PAGE, 0, top, width, height).to_image()
}

fn sight() -> Sight {
    Sight::load(&Runtime::for_tests()).unwrap()
}

#[derive(Debug, Clone)]
enum Change {
    /// To this line of the page, under a bar of this height that stays.
    Scroll(u32, u32),
    /// A piece from elsewhere on the page: where from, its size, and where to.
    Patch([u32; 2], [u32; 2], [i64; 2]),
    Speck(u32, u32),
}

fn change() -> impl Strategy<Value = Change> {
    // The stages follow a scroll by multiples of their own grains.
    let line = (prop::sample::select(&[1u32, 4, 8, 16, 32, 32][..]), 0..200u32)
        .prop_map(|(grain, line)| line / grain * grain);
    prop_oneof![
        (line, prop::sample::select(&[0, 40][..])).prop_map(|(top, bar)| Change::Scroll(top, bar)),
        ([0..500u32, 0..1400], [1..200u32, 1..90], [-20..700i64, -20..520])
            .prop_map(|(from, size, to)| Change::Patch(from, size, to)),
        (0..1000u32, 0..1000u32).prop_map(|(x, y)| Change::Speck(x, y)),
    ]
}

impl Change {
    fn apply(&self, image: &mut RgbImage) {
        let (width, height) = image.dimensions();
        match *self {
            Self::Scroll(top, bar) => {
                imageops::replace(image, &window([width, height], top + bar), 0, bar.into())
            }
            Self::Patch([left, top], [width, height], [x, y]) => {
                imageops::replace(image, &*imageops::crop_imm(&*PAGE, left, top, width, height), x, y);
            }
            Self::Speck(x, y) => image.put_pixel(x % width, y % height, Rgb([200, 0, 0])),
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: RngSeed::Fixed(1), max_shrink_iters: 20, ..Default::default() })]

    #[test]
    fn a_look_at_what_changed_is_exactly_a_full_look(
        size in prop_oneof![Just([704, 512]), [8..720u32, 8..520]],
        changes in prop::collection::vec(change(), 4),
    ) {
        let (following, mut last, mut image) = (sight(), Afterimage::default(), window(size, 96));
        following.look_after(&mut last, &image, 1.0).unwrap();
        for change in changes {
            change.apply(&mut image);
            let (mut fresh, followed) = (Afterimage::default(), following.look_after(&mut last, &image, 1.0).unwrap());
            let full = sight().look_after(&mut fresh, &image, 1.0).unwrap();
            prop_assert!(last.layers == fresh.layers, "the layers differ after {change:?}");
            prop_assert_eq!(format!("{followed:?}"), format!("{full:?}"));
        }
    }
}

#[test]
fn a_wide_screen_s_tiles_leave_no_seam() {
    let (sight, [mut wide, mut narrow]) = (sight(), <[Afterimage; 2]>::default());
    let mut image = RgbImage::from_pixel(1920, 256, Rgb([255; 3]));
    imageops::replace(&mut image, &window([600, 256], 0), 1000, 0);
    sight.glimpse(&image, 1.0, &mut wide).unwrap();
    sight.glimpse(&imageops::crop_imm(&image, 640, 0, 1280, 256).to_image(), 1.0, &mut narrow).unwrap();
    let around = |x: usize| layer::Area { left: x - 300, top: 0, right: x + 300, bottom: 256 };
    assert!(wide.layers["planes"].crop(around(1280)) == narrow.layers["planes"].crop(around(640)));
}

#[test]
fn typing_and_scrolling_leave_most_of_the_work_standing() {
    let (sight, mut last, mut image) = (sight(), Afterimage::default(), window([1280, 800], 0));
    let mut effort = |image: &RgbImage| sight.glimpse(image, 1.0, &mut last).map(|_| last.effort).unwrap();
    let full = effort(&image);
    assert_eq!(effort(&image), 0);
    for (change, most_percent) in
        [(Change::Patch([8, 50], [90, 16], [160, 400]), 20), (Change::Scroll(96, 0), 75)]
    {
        change.apply(&mut image);
        let percent = 100 * effort(&image) / full;
        assert!((1..=most_percent).contains(&percent), "{change:?} took {percent}% of a full look");
    }
}

/// Four workers look at once, at screens of two sizes.
fn agrees_with_the_cpu(runtime: &Runtime) {
    let (ours, on_the_cpu) = (&Sight::load(runtime).unwrap(), &sight());
    let compare = |size: [u32; 2], top: u32| {
        let image = window(size, top);
        let [seen, wanted] = [ours, on_the_cpu].map(|sight| sight.look(&image).unwrap().elements);
        let is_seen = |it: &&Element| {
            let is_it = |other: &Element| {
                (other.kind, &other.text, other.state.checked) == (it.kind, &it.text, it.state.checked)
            };
            seen.iter().any(|other| is_it(other) && other.bounds.overlap(it.bounds) > 0.8)
        };
        let alike = wanted.iter().filter(is_seen).count();
        assert!(
            alike > 50 && 100 * alike >= 92 * seen.len().max(wanted.len()),
            "{alike} of {} and {}",
            wanted.len(),
            seen.len()
        );
    };
    std::thread::scope(|scope| {
        for (size, top) in [([800, 480], 0), ([800, 480], 370), ([800, 480], 740), ([750, 410], 1110)] {
            scope.spawn(move || compare(size, top));
        }
    });
}

fn placements(runtime: &Runtime) -> Vec<(String, String)> {
    let picture = Tensor::bytes(&[1, 160, 160, 3], vec![0; 160 * 160 * 3]);
    let ink = |planes: usize, width: usize| {
        Tensor::floats(&[2, planes, 24, width], vec![0.0; 2 * planes * 24 * width])
    };
    let models = [
        (&detector::FOR_PAGES.fp16, "image", picture.clone()),
        (&detector::FOR_WINDOWS.fp16, "image", picture.clone()),
        (&detector::FOR_SCREENS.fp16, "image", picture),
        (&reader::TWINS.fp16, "lines", ink(1, 128)),
        (&icons::WEIGHTS, "icons", ink(3, 24)),
    ];
    models.iter().flat_map(|(weights, input, tensor)| runtime.placements(weights, input, tensor)).collect()
}

#[test]
fn an_accelerators_way_of_looking_agrees_with_the_cpus() {
    let runtime = Runtime::accelerated(Device::Cpu);
    agrees_with_the_cpu(&runtime);
    let placements = placements(&runtime);
    assert!(
        !placements.is_empty() && placements.iter().all(|(provider, _)| provider == "CPUExecutionProvider")
    );
    // CUDA would leave arithmetic on shapes to the CPU.
    assert!(placements.iter().all(|(_, operator)| operator != "Shape"), "{placements:?}");
}

#[test]
fn on_the_gpu_sight_agrees_with_the_cpu() {
    let Some(runtime) = Runtime::on_the_gpu("sight on the GPU") else { return };
    agrees_with_the_cpu(&runtime);
    assert_eq!(runtime.provider(), "cuda");
}

#[test]
fn on_the_gpu_no_node_falls_back() {
    let Some(runtime) = Runtime::on_the_gpu("the placing of nodes on the GPU") else { return };
    let (placed, fallen): (Vec<_>, _) =
        placements(&runtime).into_iter().partition(|(provider, _)| provider == "CUDAExecutionProvider");
    assert!(!placed.is_empty() && fallen.is_empty(), "{fallen:?}");
}

#[test]
fn a_detector_whose_stages_do_not_fit_points_to_its_card() {
    let folder = tempfile::tempdir().unwrap();
    let file = detector::FOR_PAGES.int8.built_in;
    for (sound, unsound) in [
        (r#""grain": 8,"#, r#""grain": 0,"#),
        (r#"["by8"]"#, r#"["by9"]"#),
        (r#""channels": 32"#, r#""channels": 31"#),
    ] {
        let at = file.windows(sound.len()).position(|text| text == sound.as_bytes()).unwrap();
        let changed = [&file[..at], unsound.as_bytes(), &file[at + sound.len()..]].concat();
        std::fs::write(folder.path().join("detector-int8.onnx"), changed).unwrap();
        let sight = Sight::load(&Runtime::for_tests().with_models(folder.path()));
        let error = sight.and_then(|sight| sight.look(&RgbImage::new(64, 64))).expect_err(unsound);
        assert!(error.mend().contains("models/detector.md"), "{error}");
    }
}
