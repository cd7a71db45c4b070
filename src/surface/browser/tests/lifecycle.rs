use std::path::Path;
use std::process::Stdio;

use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use super::*;
use crate::surface::browser::cdp::ROOT;
use crate::surface::{browser_version, find_browser};

async fn complaint(options: BrowserOptions) -> String {
    Browser::open(&options, Arc::new(|_| true)).await.err().unwrap().to_string()
}

/// Nothing listens on this port, and nothing else can take it.
fn dead_port() -> (tokio::net::TcpSocket, u16) {
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let port = socket.local_addr().unwrap().port();
    (socket, port)
}

#[tokio::test]
async fn a_browser_that_cannot_be_had_is_explained() {
    let named = |path: &str| BrowserOptions { executable: Some(path.into()), ..Default::default() };
    assert!(complaint(named("/no/such/browser")).await.contains("There is no browser at /no/such/browser"));
    #[cfg(unix)]
    assert!(complaint(named("false")).await.contains("did not start"));
    assert!(complaint(BrowserOptions { viewport: (0, 800), ..Default::default() }).await.contains("0x800"));

    let ((_socket, port), site) = (dead_port(), Site::start("127.0.0.1").await);
    for endpoint in
        [format!("http://127.0.0.1:{port}"), format!("ws://127.0.0.1:{port}/?token=abc"), site.origin]
    {
        let said = complaint(BrowserOptions { cdp: Some(endpoint), ..Default::default() }).await;
        assert!(said.starts_with("No browser answers") && !said.contains("token"), "{said}");
    }
}

#[tokio::test]
async fn the_browser_tells_its_version() {
    let version = browser_version(&find_browser(None).unwrap()).await.unwrap();
    assert!(version.contains(|character: char| character.is_ascii_digit()), "{version}");
}

/// Gives the server and its address.
async fn serve_self_signed(folder: &Path) -> (Child, String) {
    let openssl = |arguments: &str| {
        let mut command = Command::new("openssl");
        command.args(arguments.split(' ')).current_dir(folder).stderr(Stdio::null()).kill_on_drop(true);
        command
    };
    let make = "req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout key -out cert";
    assert!(openssl(make).status().await.unwrap().success());
    let serve = "s_server -accept 127.0.0.1:0 -key key -cert cert -www";
    let mut server = openssl(serve).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(server.stdout.as_mut().unwrap()).lines();
    loop {
        if let Some(address) = lines.next_line().await.unwrap().unwrap().strip_prefix("ACCEPT ") {
            return (server, format!("https://{address}/"));
        }
    }
}

#[tokio::test]
async fn dead_pages_and_dead_browsers_are_explained() {
    let mut browser = Browser::open(&BrowserOptions::default(), Arc::new(|_| true)).await.unwrap();
    let (folder, (_socket, port)) = (tempfile::tempdir().unwrap(), dead_port());
    let (_server, self_signed) = serve_self_signed(folder.path()).await;
    for (url, words) in [
        (format!("http://127.0.0.1:{port}/"), "ERR_CONNECTION_REFUSED"),
        (self_signed, "is not trusted"),
        ("no address".to_owned(), "is not the address"),
    ] {
        let error = browser.perform(&Action::Navigate { url }, &Secrets::default()).await.unwrap_err();
        assert!(error.problem().contains(words), "{error}");
        browser.settle(LIMIT).await.unwrap();
        browser.capture().await.unwrap();
    }

    browser.page().unwrap().call("Page.crash", json!({})).await.unwrap_err();
    assert_eq!(browser.capture().await.unwrap_err().problem(), "The page crashed");
    browser.cdp.send(ROOT, "Browser.close", json!({}));
    browser.connection.join_next().await;
    assert!(browser.settle(LIMIT).await.unwrap_err().problem().starts_with("The browser was closed"));
    browser.close().await;
}

#[tokio::test]
async fn an_attached_browser_s_downloads_are_saved_and_are_no_evidence_for_a_later_action() {
    let [profile, folder] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let mut owner =
        Rig::with(&BrowserOptions { profile: Some(profile.path().into()), ..Default::default() }).await;
    owner.show("<a id=link download=a.txt href='data:text/plain,words'>File</a>").await;
    let announced = std::fs::read_to_string(profile.path().join("DevToolsActivePort")).unwrap();
    let cdp = announced.lines().next().map(|port| format!("http://127.0.0.1:{port}"));
    let mut guest =
        Rig::with(&BrowserOptions { cdp, downloads: Some(folder.path().into()), ..Default::default() }).await;
    guest.look().await;
    guest.perform(Action::click(guest.centre("link").await)).await;
    super::super::page::until(&guest.browser.state, |state| state.downloads.are_outstanding().then_some(()))
        .await
        .unwrap();
    assert!(guest.press("a").await.downloaded.is_empty());
    assert_eq!(guest.browser.end_downloads().await, [folder.path().join("a.txt")]);
    assert_eq!(std::fs::read_to_string(folder.path().join("a.txt")).unwrap(), "words");
    guest.browser.close().await;
    owner.browser.close().await;
}

#[tokio::test]
async fn an_attached_browser_is_left_as_it_was() {
    let profile = tempfile::tempdir().unwrap();
    let options =
        BrowserOptions { profile: Some(profile.path().into()), viewport: (700, 500), ..Default::default() };
    let mut owner = Rig::with(&options).await;
    let location = owner.show("<input id=field>").await.location;
    let announced = std::fs::read_to_string(profile.path().join("DevToolsActivePort")).unwrap();
    let (port, path) = announced.split_once('\n').unwrap();

    for endpoint in [format!("http://127.0.0.1:{port}"), format!("ws://127.0.0.1:{port}{path}")] {
        let mut guest = Rig::with(&BrowserOptions { cdp: Some(endpoint), ..Default::default() }).await;
        let frame = guest.look().await;
        assert_eq!((&frame.location, frame.image.dimensions()), (&location, (700, 500)));
        guest.click("field").await;
        guest.write("a").await;
        guest.browser.close().await;
    }
    assert_eq!(owner.read("[field.value, innerWidth]").await, json!(["aa", 700]));
    owner.show("The guests' origin rule has gone with them").await;
    owner.browser.close().await;
    assert!(profile.path().join("Local State").exists());
}
