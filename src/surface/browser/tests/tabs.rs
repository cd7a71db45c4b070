use super::*;

#[tokio::test]
async fn tabs_are_followed_and_kept_to_their_origins() {
    let (mut rig, other) = (Rig::start().await, Site::start("localhost").await);
    history(&mut rig).await;
    new_tabs(&mut rig).await;
    refusals(&mut rig, &other).await;
    a_permitted_popup(&mut rig, &other).await;
    rig.browser.close().await;
}

#[tokio::test]
async fn storage_that_is_refused_leaves_no_tab_behind() {
    let mut rig = Rig::start().await;
    let location = rig.show("Ours").await.location;
    let stored = serde_json::from_value(json!({ "cookies": [], "origins": [{ "origin": "no address" }] }));
    let error = rig.browser.restore(&stored.unwrap()).await.unwrap_err();
    assert!(error.problem().contains("does not take the local storage"), "{error}");
    assert_eq!(rig.browser.state.borrow().tabs.len(), 1);
    assert_eq!(rig.look().await.location, location);
    rig.browser.close().await;
}

async fn history(rig: &mut Rig) {
    rig.show("<a id=link href=/slow#part>Link</a>").await;
    assert!(!rig.act(Action::Back).await.navigated);
    rig.click("link").await;
    assert!(rig.location().await.ends_with("/slow#part"));
    assert!(rig.act(Action::Back).await.navigated);
    assert!(rig.location().await.ends_with("/page"));
}

async fn new_tabs(rig: &mut Rig) {
    rig.site.add("/popup", "<button id=finish onclick='window.close()'>Finish</button>");
    rig.show("<a id=link href=/slow target=_blank>Link</a><button id=pop onclick=\"window.open('/popup')\">Pop</button>")
        .await;
    assert!(rig.click("pop").await.switched_tab);
    assert_eq!(rig.look().await.tabs, ["/page", "/popup"]);
    assert!(rig.click("finish").await.switched_tab);
    assert_eq!(rig.look().await.tabs, ["/page"]);

    assert!(rig.click("link").await.switched_tab);
    assert_eq!(rig.read("late.textContent").await, "Late");
    assert_eq!(rig.look().await.image.dimensions(), (1280, 800));
    rig.act(Action::SwitchTab { index: 0 }).await;
    assert!(rig.location().await.ends_with("/page"));
    rig.act(Action::SwitchTab { index: 1 }).await;
    rig.act(Action::CloseTab).await;
    assert_eq!(rig.look().await.tabs, ["/page"]);
    for impossible in [Action::CloseTab, Action::SwitchTab { index: 1 }] {
        assert!(rig.browser.perform(&impossible, &Secrets::default()).await.is_err());
    }
}

async fn refusals(rig: &mut Rig, other: &Site) {
    let away = other.add("/away", "");
    rig.show(&format!(
        "<a id=link href={away}>Link</a> <a id=redirect href=/redirect?{away}>Redirect</a>
        <a id=tab href={away} target=_blank>Tab</a> <button id=popup onclick=\"window.open('{away}')\">Pop</button>
        <form method=post action={away}><button id=post>Post</button></form>"
    ))
    .await;
    for id in ["link", "redirect", "tab", "popup", "post"] {
        let refusal = Activity { refused: Some(away.clone()), ..Activity::default() };
        assert_eq!(rig.click(id).await, refusal, "{id}");
        assert_eq!(rig.look().await.tabs, ["/page"], "{id}");
    }
    for url in [away, "data:text/html,Hello".to_owned()] {
        assert_eq!(rig.act(Action::Navigate { url: url.clone() }).await.refused, Some(url));
    }
    assert!(!other.was_asked_for("/away"));
}

async fn a_permitted_popup(rig: &mut Rig, other: &Site) {
    let third = Site::start("localhost").await;
    let further = third.add("/further", "");
    let second = other.add("/second", &format!("<a id=link href={further}>Further</a>"));
    let first = other.add("/first", "<a id=link href=/second>Next</a>");
    rig.show(&format!("<a id=link href=/redirect?{first} target=_blank>Sign in</a>")).await;
    rig.browser.permit_popup(true);
    assert!(rig.click("link").await.switched_tab);
    rig.click("link").await;
    assert_eq!(rig.click("link").await.refused, Some(further));
    assert_eq!(rig.location().await, second);
    rig.act(Action::CloseTab).await;
    assert_eq!(rig.click("link").await.refused, Some(first));
}
