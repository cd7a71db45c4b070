//! Getting in: saved state, a kept profile, HTTP authentication, a proxy and one-time codes.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::rig::{Ended, Home, Site, dressed};

const PASSWORD: &str = "tide:and-time";
const ENTER: &str = "do: [click: Enter]\ncheck: [see: cookie kept and token kept]";
const IS_IN: &str = "check: [see: cookie kept and token kept]";

fn header<'a>(request: &'a Parts, name: &str) -> &'a str {
    request.headers.get(name).map_or("", |value| value.to_str().unwrap())
}

fn run(home: &Home, task: &str, url: &str, more: &[&str], secret: &str) -> Ended {
    let task = home.file("task.yaml", task);
    let mut command = home.command(&[&["run", &task, "--url", url], more].concat());
    Ended::from(command.env("SECRET", secret).output().unwrap())
}

/// Entering sets a session cookie and a token in local storage. Also gives the paths that were asked for.
fn club() -> (Site, Arc<Mutex<Vec<String>>>) {
    let paths = Arc::new(Mutex::new(Vec::new()));
    let asked = paths.clone();
    let site = Site::reading(move |request, _| {
        asked.lock().unwrap().push(request.uri.path().to_owned());
        if request.uri.path() == "/enter" {
            let page = dressed("<script>localStorage.token = 'é\"'; location = '/hall'</script>");
            return ([("set-cookie", "session=abc; HttpOnly; SameSite=Strict")], page).into_response();
        }
        let cookie = if header(request, "cookie").contains("session=abc") { "kept" } else { "missing" };
        dressed(&format!(
            "<p><a href=/enter>Enter</a><p>cookie {cookie} and token \
            <script>document.write(localStorage.token == 'é\"' ? 'kept' : 'missing')</script>"
        ))
    });
    (site, paths)
}

#[test]
fn a_saved_login_is_in_playwright_s_format_and_lets_a_later_run_in() {
    let (home, (site, paths)) = (Home::new(), club());
    let (state, hall) = (home.file("state.json", "old"), format!("{}hall", site.url));
    let failed = run(&home, IS_IN, &hall, &["--save-state", &state], "");
    assert!(
        failed.is("failed", "not on the screen").json["warnings"].to_string().contains("was not written")
    );
    assert_eq!(std::fs::read_to_string(&state).unwrap(), "old");

    run(&home, ENTER, &hall, &["--save-state", &state], "").is("done", "");
    let read = || serde_json::from_slice::<Value>(&std::fs::read(&state).unwrap()).unwrap();
    let expected = json!({
        "cookies": [{
            "name": "session", "value": "abc", "domain": "127.0.0.1", "path": "/", "expires": -1.0,
            "httpOnly": true, "secure": false, "sameSite": "Strict",
        }],
        "origins": [{
            "origin": site.url.trim_end_matches('/'), "localStorage": [{ "name": "token", "value": "é\"" }],
        }],
    });
    assert_eq!(read(), expected);
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&std::fs::metadata(&state).unwrap()) & 0o777, 0o600);

    // What a run never visits is carried over, and its server hears nothing.
    let (mut wider, (other, other_s_paths)) = (expected, club());
    let store =
        json!({ "origin": other.url.trim_end_matches('/'), "localStorage": [{ "name": "a", "value": "b" }] });
    wider["origins"].as_array_mut().unwrap().push(store);
    wider["origins"].as_array_mut().unwrap().sort_by_key(|store| store["origin"].to_string());
    wider["cookies"][0]["expires"] = json!(jiff::Timestamp::now().as_second() as f64 + 86_400.0);
    home.file("state.json", format!("\u{feff}{wider}"));
    run(&home, IS_IN, &hall, &["--storage-state", &state, "--save-state", &state], "").is("done", "");
    assert_eq!(read(), wider);
    assert!(other_s_paths.lock().unwrap().is_empty() && !paths.lock().unwrap().contains(&"/".into()));
}

#[test]
fn a_profile_keeps_a_login_that_rests_on_a_session_cookie() {
    let (home, (site, _), profile) = (Home::new(), club(), tempfile::tempdir().unwrap());
    for task in [ENTER, IS_IN] {
        run(&home, task, &site.url, &["--profile", profile.path().to_str().unwrap()], "").is("done", "");
    }
}

#[test]
fn bad_settings_are_errors_that_repeat_no_secret() {
    let (home, (site, paths)) = (Home::new(), club());
    let misshapen =
        home.file("a.json", r#"{ "cookies": [{ "name": "a", "value": "b", "secure": "hunter2" }] }"#);
    let homeless = home.file("b.json", r#"{ "cookies": [{ "name": "a", "value": "hunter2" }] }"#);
    for (flags, told) in [
        (&["--storage-state", &misshapen][..], "line 1"),
        (&["--storage-state", &homeless], "has no domain"),
        (&["--storage-state", &format!("{homeless}.absent")], "Cannot read the storage state"),
        (&["--save-state", &format!("{homeless}/below")], "Give --save-state a file"),
        (&["--save-state", &homeless, "--cdp", &site.url], "Leave out --cdp"),
        (&["--http-auth", "SECRET"], "USER:PASSWORD"),
        (&["--http-auth", "ada:hunter2"], "unset or empty"),
        (&["--proxy", &site.url.replace("//", "//ada:hunter2@")], "--proxy-auth"),
        (&["--proxy", &site.url.replace("http", "ftp")], "not a proxy's address"),
        (&["--proxy-auth", "SECRET"], "needs an HTTP or HTTPS proxy"),
        (&["--totp", "code=SECRET"], "not base32"),
    ] {
        let ended = run(&home, IS_IN, &site.url, flags, "hunter2");
        assert!(!format!("{:?}", ended.is("error", told)).contains("hunter2"), "{ended:?}");
    }
    assert!(paths.lock().unwrap().is_empty());
}

type Heard = Arc<Mutex<Vec<String>>>;

/// Challenges each request that `passes` does not let through, and keeps the credentials that it was sent.
fn guarded(
    (status, challenge, answer): (StatusCode, [&'static str; 2], &'static str),
    passes: fn(&Parts, &str) -> bool,
    page: String,
) -> (Site, Heard) {
    let heard = Heard::default();
    let kept = heard.clone();
    let site = Site::reading(move |request, _| -> Response {
        let given = header(request, answer);
        kept.lock().unwrap().extend((!given.is_empty()).then(|| given.to_owned()));
        match passes(request, given) {
            true => dressed(&page),
            false => (status, [<(&str, &str)>::from(challenge)], "Who are you?").into_response(),
        }
    });
    (site, heard)
}

fn server(challenge: &'static str) -> (StatusCode, [&'static str; 2], &'static str) {
    (StatusCode::UNAUTHORIZED, ["www-authenticate", challenge], "authorization")
}

fn is_basic(_: &Parts, given: &str) -> bool {
    given == format!("Basic {}", STANDARD.encode(format!("ada:{PASSWORD}")))
}

fn is_digest(request: &Parts, given: &str) -> bool {
    let pairs = given.trim_start_matches("Digest ").split(", ").filter_map(|pair| pair.split_once('='));
    let given: HashMap<&str, &str> = pairs.map(|(key, value)| (key, value.trim_matches('"'))).collect();
    let hash =
        |text: String| Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    let (who, what) = (hash(format!("ada:club:{PASSWORD}")), hash(format!("GET:{}", request.uri)));
    given.get("response").is_some_and(|response| {
        *response == hash(format!("{who}:n0nce:{}:{}:auth:{what}", given["nc"], given["cnonce"]))
    })
}

#[test]
fn http_credentials_go_to_the_task_s_origin_alone_and_are_never_shown() {
    let (home, right) = (Home::new(), format!("ada:{PASSWORD}"));
    let (stranger, overheard) = guarded(server("Basic realm=club"), is_basic, String::new());
    let page =
        format!("<p>Members only: {PASSWORD}<p><img src={0}logo><iframe src={0}></iframe>", stranger.url);
    let digest = "Digest realm=\"club\", nonce=\"n0nce\", qop=\"auth\", algorithm=SHA-256";
    for (site, _) in [
        guarded(server("Basic realm=club"), is_basic, page.clone()),
        guarded(server(digest), is_digest, page),
    ] {
        let flags = ["--http-auth", "SECRET", "--allow", &stranger.url];
        run(&home, "do: [wait: { see: Members only }]", &site.url, &flags, &right).is("done", "");
    }
    assert_eq!(*overheard.lock().unwrap(), [""; 0]);
    home.holds_nowhere(PASSWORD);
}

#[test]
fn a_script_s_request_is_given_the_credentials_too() {
    let page =
        "<script>fetch('/api').then((answer) => document.body.append(`Answered ${answer.status}`))</script>";
    let passes = |request: &Parts, given: &str| request.uri.path() != "/api" || is_basic(request, given);
    let (site, _) = guarded(server("Basic realm=club"), passes, page.into());
    let (task, right) = ("do: [wait: { see: Answered 200 }]", format!("ada:{PASSWORD}"));
    run(&Home::new(), task, &site.url, &["--http-auth", "SECRET"], &right).is("done", "");
}

#[test]
fn wrong_or_missing_http_credentials_end_the_run_after_one_try() {
    let (home, (site, heard)) = (Home::new(), guarded(server("Basic realm=club"), is_basic, String::new()));
    run(&home, IS_IN, &site.url, &[], "").is("error", "pass its name to --http-auth");
    run(&home, IS_IN, &site.url, &["--http-auth", "SECRET"], "ada:guess")
        .is("error", "refused the name and password");
    assert_eq!(heard.lock().unwrap().len(), 1);
}

#[test]
fn pages_come_through_the_proxy_with_its_own_credentials() {
    let challenge = ["proxy-authenticate", "Basic realm=proxy"];
    let asking = (StatusCode::PROXY_AUTHENTICATION_REQUIRED, challenge, "proxy-authorization");
    let (home, (site, paths), (proxy, _)) =
        (Home::new(), club(), guarded(asking, is_basic, "By proxy".into()));
    let (task, flags) = ("check: [see: By proxy]", ["--proxy", &proxy.url, "--proxy-auth", "SECRET"]);
    run(&home, task, &site.url, &flags, &format!("ada:{PASSWORD}")).is("done", "");
    run(&home, task, &site.url, &flags, "ada:guess").is("error", "The proxy refused the name and password");
    let for_the_site = ["--proxy", &proxy.url, "--http-auth", "SECRET"];
    run(&home, task, &site.url, &for_the_site, &format!("ada:{PASSWORD}")).is("error", "The proxy asks for");
    assert!(paths.lock().unwrap().is_empty());
    home.holds_nowhere(PASSWORD);
}

const SEED: &str = "JBSWY3DPEHPK3PXP";

/// Takes the current code or its neighbours, as servers do, and echoes it.
fn second_factor(inputs: &str) -> Site {
    let form = format!(
        "<h1>Two-step login</h1><form method=post>{inputs}<p><button style='padding: 6px 14px'>Verify</button></form>"
    );
    Site::answering(move |_, posted| {
        let Some(code) = posted.map(|posted| posted.replace(['c', '=', '&'], "")) else {
            return dressed(&form);
        };
        let totp = totp_rs::Builder::new().with_secret(totp_rs::Secret::try_from_base32(SEED).unwrap());
        dressed(&match totp.with_skew(1).build_noncompliant().check_current(&code) {
            Some(_) => format!("<p>Thank you, {code} was accepted"),
            None => "<p>That code is invalid".into(),
        })
    })
}

#[test]
fn a_one_time_code_is_typed_read_back_and_never_shown() {
    let site = second_factor("<label>Verification code <input name=c></label>");
    let steps = "do: [fill: { Verification code: '{code}' }, click: Verify]";
    let address = format!("otpauth://totp/Club:ada?secret={SEED}&issuer=Club");
    for (task, flags, seed) in [
        (format!("totp: {{ code: SECRET }}\n{steps}"), &[][..], "jbsw y3dp ehpk 3pxp"),
        (steps.to_owned(), &["--totp", "code=SECRET"], &address),
    ] {
        let home = Home::new();
        let ended = run(&home, &task, &site.url, flags, seed);
        let typing = &ended.is("done", "{code} was accepted").trajectory().steps[0];
        assert!(format!("{:?}", typing.effect).contains("it reads back as entered"));
        for secret in [&site.posts().pop().unwrap()[2..], seed, SEED] {
            assert!(!format!("{ended:?}").contains(secret));
            home.holds_nowhere(secret);
        }
    }
}

#[test]
fn a_resumed_run_types_a_code_and_not_its_seed() {
    let (home, site) = (Home::new(), second_factor("<label>Verification code <input name=c></label>"));
    let task = "totp: { code: SECRET }\ndo: [fill: { Verification code: '{code}' }, click: Verify]";
    let run_dir = run(&home, task, &site.url, &["--max-steps", "1"], SEED).is("limit", "").run_dir();
    let mut resuming = home.command(&["resume", run_dir.to_str().unwrap()]);
    Ended::from(resuming.env("SECRET", SEED).output().unwrap()).is("done", "{code} was accepted");
}

#[test]
fn a_code_in_six_boxes_is_hidden_in_all_of_them() {
    let one = "<input name=c maxlength=1 style='width: 36px; height: 40px; margin-right: 8px; font-size: 20px; text-align: center' \
        oninput='this.nextElementSibling?.focus()'>";
    let (home, site) = (Home::new(), second_factor(&format!("<p>Verification code<p>{}", one.repeat(6))));
    let task = "totp: { code: SECRET }\ndo: [fill: { Verification code: '{code}' }, click: Verify]";
    let steps = run(&home, task, &site.url, &[], SEED).is("done", "{code} was accepted").trajectory().steps;
    let texts = steps.iter().flat_map(|step| &step.elements).map(|element| &element.text);
    assert_eq!(texts.filter(|text| text.contains(|mark: char| mark.is_ascii_digit())).count(), 0);
}
