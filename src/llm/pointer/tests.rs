use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Its server is never asked.
fn pointer(dialect: &str) -> Pointer {
    Pointer::new(&format!("{dialect}:model"), Some("http://127.0.0.1:0/v1")).unwrap()
}

fn assert_points(dialect: &str, screen: Size, reply: &str, (x, y): (f32, f32)) {
    let point = pointer(dialect).point(reply, screen);
    let near = point.is_some_and(|point| (point.x - x).abs() <= 0.01 && (point.y - y).abs() <= 0.01);
    assert!(near, "{dialect}: {reply} gave {point:?}");
}

#[test]
fn the_publishers_vectors_in_resized_pixels() {
    let tool_call = concat!(
        r#"<tool_call>{"name":"computer_use","arguments":{"action":"left_click","coordinate":[1200,700]}}"#,
        "</tool_call>"
    );
    let (tars_box, tars_point) =
        ("Action: click(start_box='(197,525)')", "Action: click(point='<point>100 60</point>')");
    let (point_2d, absolute) =
        (r#"[{"point_2d":[645,365],"label":"Save"}]"#, r#"{"action":"click_absolute","x":947,"y":338}"#);
    for (dialect, screen, seen, reply, point) in [
        ("gta1", (1920, 1080), (1932, 1092), "(1204,355)", (1196.52, 351.10)),
        ("gta1", (5120, 2880), (3948, 2212), "(3000, 1500)", (3890.58, 1952.98)),
        ("ui-tars", (1920, 1080), (1932, 1092), tars_box, (195.78, 519.23)),
        ("ui-tars", (200, 120), (364, 224), tars_point, (54.95, 32.14)),
        ("qwen2.5-vl", (1302, 742), (1288, 728), tool_call, (1213.04, 713.46)),
        ("qwen2.5-vl", (1280, 720), (1288, 728), point_2d, (640.99, 360.99)),
        ("opencua", (2560, 1440), (2548, 1428), "pyautogui.click(x=960, y=324)", (964.52, 326.72)),
        ("holo1", (1920, 1080), (1316, 728), "Click(350, 342)", (510.64, 507.36)),
        ("holo1.5", (1366, 768), (1372, 756), absolute, (942.86, 343.37)),
    ] {
        assert_eq!(pointer(dialect).size_seen(screen), Some(seen), "{dialect}");
        assert_points(dialect, screen, reply, point);
    }
}

#[test]
fn the_publishers_vectors_on_a_scale() {
    for (dialect, screen, reply, point) in [
        ("qwen3-vl", (1920, 1080), r#"[{"point_2d":[512,873],"label":"Save"}]"#, (983.04, 942.84)),
        ("holo2", (1440, 900), r#"{"x":240,"y":490}"#, (345.60, 441.00)),
        ("molmo", (1280, 720), r#"<point x="61.5" y="40.4" alt="Save">Save</point>"#, (787.20, 290.88)),
        ("molmo2", (1280, 720), r#"<points coords="1 1 615 047">Save</points>"#, (787.20, 33.84)),
        ("molmoweb", (1280, 720), r#"{"action":{"name":"click","x":48.7,"y":100}}"#, (623.40, 718.00)),
    ] {
        assert_points(dialect, screen, reply, point);
    }
}

#[test]
fn each_dialects_other_forms_are_read() {
    for (dialect, reply) in [
        ("gta1", "<think>not (9,9)</think>The button (blue) is at (280.0, 140), not (1,1)"),
        ("ui-tars", "Thought: not (9,9)\nAction: click(start_box='<|box_start|>(280,140)<|box_end|>')"),
        ("ui-tars", "Action: left_double(start_box='[270, 130, 290, 150]')"),
        ("ui-tars", "<|box_start|>(280,140)<|box_end|>"),
        ("qwen2.5-vl", "```json\n[{\"bbox_2d\": [270, 130, 290, 150], \"label\": \"1, 2\"}]\n```"),
        ("opencua", "## Action: click(9, 9)\n## Code:\n```python\npyautogui.doubleClick(280, 140)\n```"),
        ("opencua", "pyautogui.click(y=140, x=280, clicks=2)"),
        ("holo1", r#"{"action":"click","x":280,"y":140}"#),
        ("molmo", r#"<points x1="20" y1="20" x2="70" y2="70" alt="Save">Save</points>"#),
        ("molmo2", r#"<points coords="1 1 200 200 2 700 700">Save</points>"#),
        ("molmoweb", r#"{"name":"click","x":20,"y":20}"#),
    ] {
        assert_points(dialect, (1400, 700), reply, (280.0, 140.0));
    }
}

#[test]
fn a_reply_without_a_place_gives_no_point() {
    for (dialect, reply) in [
        ("gta1", "(0,0)"),
        ("gta1", "(-1,-1)"),
        ("gta1", "(1500,100)"),
        ("gta1", "(NaN,inf)"),
        ("gta1", "(280,14"),
        ("gta1", "<think>perhaps (280,140)"),
        ("ui-tars", "Thought: it was at (280,140)"),
        ("ui-tars", "Action: scroll(start_box='(280,140)', direction='down')"),
        ("ui-tars", "finished(content='not at (280,140)')"),
        ("qwen3-vl", r#"{"name":"computer_use","arguments":{"action":"scroll","coordinate":[5,5]}}"#),
        ("qwen3-vl", r#"{"point_2d":[1200,5]}"#),
        ("opencua", "pyautogui.scroll(3, 5)"),
        ("molmoweb", r#"{"action":{"name":"scroll_at","x":5,"y":5}}"#),
    ] {
        assert_eq!(pointer(dialect).point(reply, (1400, 700)), None, "{dialect}: {reply}");
    }
    for (dialect, _) in dialect::NAMED {
        assert_eq!(pointer(dialect).point("I see 2 or 3 buttons, but not that one.", (1400, 700)), None);
    }
    assert_points("gta1", (1400, 700), "(1405,-2)", (1399.0, 0.0));
}

#[test]
fn a_named_server_narrows_the_bounds() {
    assert_eq!(pointer("gta1@llamacpp").size_seen((2560, 1440)), Some((2380, 1344)));
    assert_eq!(pointer("gta1@llamacpp").size_seen((560, 560)), Some((560, 560)));
    assert_eq!(pointer("gta1@ollama").size_seen((448, 448)), Some((896, 896)));
    assert_points("gta1@ollama", (448, 448), "(200,100)", (100.0, 50.0));
}

#[test]
fn a_question_holds_the_words_and_the_resized_image() {
    let image = RgbImage::new(300, 290);
    for (dialect, _) in dialect::NAMED {
        let pointer = pointer(dialect);
        let prompt = pointer.question(&image, "the Save button").unwrap();
        let [Part::Image(sent), Part::Text(text)] = &prompt.parts[..] else { panic!("{dialect}") };
        assert_eq!(Some(sent.dimensions()), pointer.size_seen((300, 290)));
        assert!(text.contains("the Save button") && prompt.greedy);
        assert_eq!(pointer.client().size_sent((5120, 2880)), (5120, 2880));
        assert!(pointer.question(&RgbImage::new(0, 0), "it").is_err());
    }
    assert!(pointer("gta1").question(&image, "it").unwrap().system.contains("height 280 and width 308"));
}

#[test]
fn a_bad_flag_says_how_to_mend_it() {
    for flag in ["gta1", "gta1: ", "gta2:model", "gta1@other:model"] {
        assert!(Pointer::new(flag, None).unwrap_err().mend().contains("qwen2.5-vl"), "{flag}");
    }
    assert!(Pointer::new("gta1:model", None).unwrap_err().mend().contains("--grounder-url"));
}

fn replies() -> impl Strategy<Value = String> {
    let forms = &[
        "(X,Y)",
        "Action: click(point='<point>X Y</point>')",
        "pyautogui.click(x=X, y=Y)",
        r#"{"point_2d":[X,Y]}"#,
        r#"{"x":X,"y":Y}"#,
        r#"<point x="X" y="Y">"#,
        r#"<points coords="1 1 X Y">"#,
    ];
    let odd =
        prop::sample::select(&["0", "100", "1000", "1e999", "NaN", "-", "é", ""]).prop_map(String::from);
    let number = prop_oneof![3 => (-5f32..120.0).prop_map(|number| number.to_string()), 1 => odd];
    let parts = (prop::sample::select(forms), number.clone(), number, 0usize..200);
    parts.prop_map(|(form, x, y, length)| {
        form.replace('X', &x).replace('Y', &y).chars().take(length).collect()
    })
}

static POINTERS: std::sync::LazyLock<[Pointer; 11]> =
    std::sync::LazyLock::new(|| dialect::NAMED.map(|(name, _)| pointer(name)));

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_point_is_always_inside_the_image(
        reply in prop_oneof![4 => replies(), 1 => "\\PC*"],
        width in prop_oneof![0u32..4, 4u32..4000],
        height in prop_oneof![0u32..4, 4u32..4000],
    ) {
        for point in POINTERS.iter().filter_map(|pointer| pointer.point(&reply, (width, height))) {
            prop_assert!((0.0..width as f32).contains(&point.x) && (0.0..height as f32).contains(&point.y));
        }
    }
}
