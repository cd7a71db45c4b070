//! A download is saved once, whole and under its own name, and is the evidence for its click.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use axum::body::Body;
use axum::response::{IntoResponse, Response};
use futures::{StreamExt, stream};

use crate::rig::{Ended, Home, Running, Site, dressed, wait_for};

/// Longer than the agent watches a page that shows no sign of work.
const DELAY: Duration = Duration::from_secs(3);

const PAGE: &str = "<style>button { padding: 6px 14px }</style><h1>Reports</h1>
    <p><a href=/march>March statement</a>
    <p><a href=/april target=_blank>April statement</a>
    <p><a href=/slow download=ledger.csv>Ledger</a>
    <p><a href=/halves>Archive</a>
    <p><a href=/escape>Minutes</a>
    <p><a href=/broken>Photographs</a>
    <p><a href=/absent download=gone.csv>Inventory</a>
    <p><a href=/endless>Recording</a>
    <p><button onclick='save(); save()'>Export notes</button>
    <p><button onclick='told.innerText = `Preparing the file`; setTimeout(save, 4000)'>Download notes</button>
    <p><button onclick='told.innerText = `Preparing the file`'>Download plans</button>
    <form method=post action=/report><label>Town <input name=town></label> <button>Create report</button></form>
    <p id=told><script>const save = () => Object.assign(document.createElement('a'),
        { href: URL.createObjectURL(new Blob(['notes'])), download: 'notes.txt' }).click()</script>";

fn attachment(name: &str, body: impl Into<Body>) -> Response {
    let disposition = format!("attachment; filename=\"{name}\"");
    ([("content-disposition", &*disposition), ("content-type", "application/octet-stream")], body.into())
        .into_response()
}

/// A first half that is long enough for the browser to begin with, and then the rest.
fn in_halves(rest: impl Future<Output = std::io::Result<String>> + Send + 'static) -> Body {
    Body::from_stream(stream::iter([Ok("a".repeat(4096))]).chain(stream::once(rest)))
}

/// Also counts the requests for the March statement.
fn reports() -> (Site, Arc<AtomicUsize>) {
    let requests = Arc::new(AtomicUsize::new(0));
    let counted = requests.clone();
    let late = |rest| async {
        tokio::time::sleep(DELAY).await;
        rest
    };
    let site = Site::answering(move |path, posted| match path {
        "/march" => {
            counted.fetch_add(1, Ordering::SeqCst);
            attachment("march.csv", "march")
        }
        "/april" => attachment("april.csv", "april"),
        "/slow" => {
            tokio::task::block_in_place(|| std::thread::sleep(DELAY));
            attachment("ledger.csv", "ledger")
        }
        "/halves" => attachment("archive.zip", in_halves(late(Ok("z".into())))),
        "/broken" => attachment("photos.zip", in_halves(late(Err(std::io::Error::other("cut"))))),
        "/endless" => attachment("talk.mp4", in_halves(std::future::pending())),
        "/escape" => attachment("../../minutes.txt", "minutes"),
        "/absent" => axum::http::StatusCode::NOT_FOUND.into_response(),
        "/report" => attachment("report.csv", posted.unwrap_or_default().to_owned()),
        _ => dressed(PAGE),
    });
    (site, requests)
}

fn run(home: &Home, site: &Site, steps: &str, more: &[&str]) -> Ended {
    home.run(&home.file("task.yaml", format!("do: [{steps}]")), site, more)
}

/// The name and content of each file that the result lists. The folder must hold no others.
#[track_caller]
fn saved(ended: &Ended, folder: &Path, others: usize) -> Vec<(String, String)> {
    let listed = ended.json["downloads"].as_array().unwrap();
    assert_eq!(folder.read_dir().into_iter().flatten().count(), listed.len() + others, "{}", ended.json);
    let file = |path: &Path| {
        let name = path.strip_prefix(folder).unwrap().to_str().unwrap().to_owned();
        (name, std::fs::read_to_string(path).unwrap())
    };
    listed.iter().map(|path| file(Path::new(path.as_str().unwrap()))).collect()
}

fn files<const N: usize>(files: [(&str, &str); N]) -> [(String, String); N] {
    files.map(|(name, content)| (name.to_owned(), content.to_owned()))
}

#[test]
fn a_link_s_file_is_fetched_once_and_replaces_nothing() {
    let (home, (site, requests), folder) = (Home::new(), reports(), tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("march.csv"), "mine").unwrap();
    let ended =
        run(&home, &site, "click: March statement", &["--downloads", folder.path().to_str().unwrap()]);
    ended.is("done", "\"march (2).csv\" was downloaded");
    assert_eq!(saved(&ended, folder.path(), 1), files([("march (2).csv", "march")]));
    assert_eq!(std::fs::read_to_string(folder.path().join("march.csv")).unwrap(), "mine");
    assert_eq!(requests.load(Ordering::SeqCst), 1);

    let again = run(&home, &site, "click: March statement", &[]);
    assert_eq!(again.is("done", "\"march.csv\" was downloaded").json["recalled_steps"], 1);
}

#[test]
fn files_come_whole_from_new_tabs_slow_servers_scripts_and_forms() {
    let steps = "click: [April statement, Ledger, Archive, Export notes, Minutes], fill: { Town: Leeds }, click: Create report";
    let (home, (site, _)) = (Home::new(), reports());
    let ended = run(&home, &site, steps, &[]);
    let folder = ended.is("done", "\"report.csv\" was downloaded").run_dir().join("downloads");
    let expected = files([
        ("april.csv", "april"),
        ("ledger.csv", "ledger"),
        ("archive.zip", &("a".repeat(4096) + "z")),
        ("notes.txt", "notes"),
        ("_.._minutes.txt", "minutes"),
        ("report.csv", "town=Leeds"),
    ]);
    assert_eq!(saved(&ended, &folder, 0), expected);
    let steps = ended.trajectory().steps;
    let with_files: Vec<bool> = steps.iter().map(|step| step.aftermath.downloaded).collect();
    assert_eq!(with_files, [true, true, true, true, true, false, true]);
}

#[test]
fn a_download_that_breaks_off_or_is_not_found_fails() {
    let (home, (site, _)) = (Home::new(), reports());
    for link in ["Photographs", "Inventory"] {
        let ended = run(&home, &site, &format!("click: {link}"), &[]);
        let folder = ended.is("failed", "failed or was cancelled").run_dir().join("downloads");
        assert_eq!(saved(&ended, &folder, 0), []);
    }
}

#[test]
fn a_download_that_is_asked_for_by_name_is_waited_for_and_missed() {
    let (home, (site, _)) = (Home::new(), reports());
    run(&home, &site, "click: Download notes", &[]).is("done", "\"notes.txt\" was downloaded");
    run(&home, &site, "click: Download plans", &[]).is("unverified", "no download began");
}

#[cfg(unix)]
#[test]
fn an_interrupted_download_leaves_no_part_behind() {
    let (home, (site, _), folder) = (Home::new(), reports(), tempfile::tempdir().unwrap());
    let (task, path) = (home.file("task.yaml", "do: [click: Recording]"), folder.path().to_str().unwrap());
    let running = Running::start(home.command(&["run", &task, "--url", &site.url, "--downloads", path]));
    wait_for("the first part", || folder.path().read_dir().unwrap().flatten().next());
    running.signal("-INT");
    assert_eq!(saved(running.end().is("failed", "interrupted"), folder.path(), 0), []);
}

#[test]
fn a_folder_that_cannot_be_made_is_an_error() {
    let (home, (site, _)) = (Home::new(), reports());
    let file = home.file("taken", "");
    run(&home, &site, "click: Ledger", &["--downloads", &file]).is("error", "Give --downloads a folder");
}
