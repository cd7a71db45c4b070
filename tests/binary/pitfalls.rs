//! Faults that other agents are known for, each on a page made to bring it out.

use crate::rig::{Ended, Home, Site, dressed};
use crate::stand_in::{Model, claim, pictures};

const STYLE: &str = "<style>button { padding: 6px 14px }</style>";
/// Each key turns a sheet, of a hundred.
const SHEETS: &str = "<h1 id=shown>Sheet 0</h1><script>let n = 0; onkeydown = () => (shown.innerText = `Sheet ${++n % 100}`)</script>";

fn run(site: &Site, steps: &str, more: &[&str]) -> Ended {
    let home = Home::new();
    home.run(&home.file("task.yaml", format!("do: [{steps}]")), site, more)
}

#[test]
fn every_gesture_of_a_mouse_can_be_asked_for() {
    let page = "<p><button>Alpha</button><p><button>Bravo</button><p><button>Charlie</button><p id=told></p><script>
        const tell = (words) => { told.innerText = words; fetch('/', { method: 'POST', body: words }) };
        oncontextmenu = (event) => (tell(`right ${event.target.innerText}`), false);
        ondblclick = (event) => tell(`double ${event.target.innerText}`);
        onclick = (event) => event.ctrlKey && event.shiftKey && tell(`held ${event.target.innerText}`)</script>";
    let site = Site::new(&format!("{STYLE}{page}"), "");
    let steps = "right_click: Alpha, double_click: Bravo, click: { name: Charlie, holding: Ctrl+Shift }";
    run(&site, steps, &[]).is("done", "");
    assert_eq!(site.posts(), ["right Alpha", "double Bravo", "held Charlie"]);
}

#[test]
fn a_box_is_clicked_only_if_its_state_differs() {
    let boxes =
        [("Post", "checked"), ("Phone", ""), ("Email", "checked"), ("Visits", "")].map(|(name, state)| {
            format!(
                "<p><label><input type=checkbox {state} onclick='clicks.value += `{name}`'> {name}</label>"
            )
        });
    let page = format!(
        "{STYLE}<form method=post>{}<input type=hidden id=clicks name=clicks><p><button>Save</button></form>",
        boxes.concat()
    );
    let site = Site::new(&page, "Your choices were saved.");
    run(&site, "tick: [Post, Phone], untick: [Email, Visits], click: Save", &[]).is("done", "saved");
    assert_eq!(site.posts(), ["clicks=PhoneEmail"]);
}

#[test]
fn a_form_is_filled_in_at_every_scale() {
    let page = format!(
        "{STYLE}<form method=post style='margin: 200px 0 0 300px'><p><label>Town <input name=town></label>\
        <p><label><input type=checkbox name=late> Late arrival</label><p><button>Save</button></form>"
    );
    let site = Site::new(&page, "Your address was saved.");
    let home = Home::new();
    let task = home.file("task.yaml", "do: [fill: { Town: Leeds }, tick: Late arrival, click: Save]");
    for scale in [1.0, 1.5, 2.0] {
        let flags = [
            "--no-memory",
            "--viewport",
            "640x400",
            "--browser-arg",
            &format!("--force-device-scale-factor={scale}"),
        ];
        let ended = home.run(&task, &site, &flags);
        assert_eq!(ended.is("done", "saved").trajectory().steps[0].size[0], (640.0 * scale) as u32);
    }
    assert_eq!(site.posts(), ["town=Leeds&late=on"; 3]);
}

/// The message goes within a second, and a request that waits for its going keeps the page from resting before that.
fn form_with_a_passing_message(message: &str, afterwards: &str) -> Site {
    let page = format!(
        "{STYLE}<h1>Address</h1><p><label>Town <input id=town></label><p><button onclick='save()'>Save</button>
        <p id=toast hidden style='position: fixed; bottom: 40px; padding: 14px; background: #ddd'>{message}</p>
        <script>async function save() {{
            await fetch('/', {{ method: 'POST' }});
            toast.hidden = false;
            setTimeout(() => (toast.hidden = true), 950);
            await fetch('/list');
            {afterwards}
        }}</script>"
    );
    Site::answering(move |path, _| {
        if path == "/list" {
            tokio::task::block_in_place(|| std::thread::sleep(std::time::Duration::from_millis(1500)));
        }
        dressed(&page)
    })
}

#[test]
fn a_message_that_is_gone_before_the_page_rests_is_still_heeded() {
    let steps = "fill: { Town: Leeds }, click: Save";
    run(&form_with_a_passing_message("Your address was saved", ""), steps, &[])
        .is("done", "address was saved");
    let refusing = form_with_a_passing_message(
        "Sorry, that town is not allowed",
        "town.value = ''; document.body.append('Draft')",
    );
    run(&refusing, steps, &[]).is("failed", "that town is not allowed");
    run(&form_with_a_passing_message("Working on it", ""), steps, &[]).is("unverified", "nothing changed");
}

#[cfg(target_os = "linux")]
#[test]
fn two_hundred_steps_leave_memory_level_and_the_report_small() {
    let (home, site) = (Home::new(), Site::new(SHEETS, ""));
    let task = home.file("task.yaml", format!("do: [{}wait: {{ seconds: 600 }}]", "press: n, ".repeat(200)));
    let flags = ["--viewport", "640x400", "--max-steps", "300", "--timeout", "3000"];
    let mut running =
        crate::rig::Running::start(home.command(&[&["run", &task, "--url", &site.url][..], &flags].concat()));
    let [early, late] = [" 50. press", "201. wait"].map(|step| {
        running.until(step);
        let status = std::fs::read_to_string(format!("/proc/{}/status", running.id())).unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        peak.trim_end_matches("kB").trim().parse::<u64>().unwrap() << 10
    });
    running.signal("-INT");
    let run_dir = running.end().is("failed", "interrupted").run_dir();
    // The pictures of the steps between would take 115 MB.
    assert!(late < early + (40 << 20), "from {early} to {late} bytes");

    home.json(&["report", run_dir.to_str().unwrap()]);
    let size = |path: std::path::PathBuf| path.metadata().unwrap().len();
    let pictures: Vec<u64> =
        run_dir.join("images").read_dir().unwrap().map(|it| size(it.unwrap().path())).collect();
    let (report, stored) = (size(run_dir.join("report.html")), pictures.iter().sum::<u64>());
    assert!(pictures.len() == 100 && stored < 2 << 20 && report < 512 << 10, "{pictures:?} {report}");
}

#[test]
fn a_model_is_shown_no_more_after_sixty_steps_than_after_thirty() {
    let (home, site) = (Home::new(), Site::new(SHEETS, ""));
    let [early, late] = [30, 60].map(|steps| {
        let model = Model::saying(&[claim(&format!("Sheet {steps}"), None)]);
        let task = home
            .file("task.yaml", format!("do: [press: [{}], goal: The last sheet shows]", "n, ".repeat(steps)));
        model.run(&home, &task, &site, &["--no-memory", "--samples", "1", "--viewport", "640x400"]);
        let request = model.0.posts().remove(0);
        assert!(request.contains(&format!("{steps}. press")), "the latest step is not told");
        (request.matches(". press").count(), pictures(&request).len())
    });
    assert_eq!(early, late);
}
