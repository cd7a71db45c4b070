use super::*;

#[tokio::test]
async fn settling_waits_for_what_an_action_set_off_and_reports_it() {
    let mut rig = Rig::start().await;
    late_effects(&mut rig).await;
    endless_things(&mut rig).await;
    failures(&mut rig).await;
    invalid_forms(&mut rig).await;
    unfinished_work(&mut rig).await;
    rig.browser.close().await;
}

async fn late_effects(rig: &mut Rig) {
    for effect in [
        "fetch('/slow').then(finish)",
        "setTimeout(() => fetch('/slow', { method: 'POST' }).then(finish), 400)",
        "go.animate({ opacity: [0, 1] }, 600).onfinish = finish",
        "let x = 0; (function slide() { go.style.marginLeft = ++x + 'px'; x < 12 ? requestAnimationFrame(slide) : finish() })()",
    ] {
        rig.show(&format!(
            "<button id=go>Go</button><script>done = false; finish = () => done = true; go.onclick = () => {{ {effect} }}</script>"
        ))
        .await;
        let activity = rig.click("go").await;
        assert_eq!(rig.read("done").await, true, "{effect}");
        assert_eq!(activity, Activity { sent: effect.contains("POST"), ..Activity::default() });
    }
    rig.show("<form method=post action=/slow><button id=go>Go</button></form>").await;
    assert_eq!(rig.click("go").await, Activity { navigated: true, sent: true, ..Activity::default() });
    assert_eq!(rig.read("late.textContent").await, "Late");
}

/// `act` fails if any of these holds a settling to its limit.
async fn endless_things(rig: &mut Rig) {
    rig.show(
        "<input id=field><p id=clock></p><script>
        fetch('/never', { method: 'POST' }); new EventSource('/never?events');
        new Worker(URL.createObjectURL(new Blob(['postMessage(1)']))).onmessage = () => worked = true;
        clock.animate({ opacity: [0, 1] }, { duration: 300, iterations: Infinity });
        (function tick() { clock.textContent = Date.now(); setTimeout(tick, 10) })();
        </script>",
    )
    .await;
    assert_eq!(rig.click("field").await, Activity::default());
    assert_eq!(rig.read("worked").await, true);
}

async fn failures(rig: &mut Rig) {
    rig.show("<button id=save onclick=\"fetch('/broken?key=1', { method: 'PUT' })\">Save</button><a id=link href=/broken>Link</a>")
        .await;
    assert_eq!(rig.click("save").await.failure.as_deref(), Some("PUT /broken answered 500"));
    assert_eq!(rig.click("link").await.failure.as_deref(), Some("GET /broken answered 500"));
}

async fn invalid_forms(rig: &mut Rig) {
    rig.show(
        "<form oninput='checkValidity()'><input id=other><label>Email: <input required></label>
        <button id=send>Send</button></form>",
    )
    .await;
    rig.click("other").await;
    assert_eq!(rig.write("x").await.invalid_form, None);
    assert_eq!(rig.click("send").await.invalid_form.as_deref(), Some("Email: Please fill out this field."));
}

async fn unfinished_work(rig: &mut Rig) {
    for page in [
        "<button id=go onclick=\"fetch('/never?save', { method: 'POST' })\">Go</button>",
        "<form method=post action=/never><button id=go>Go</button></form>",
    ] {
        rig.show(page).await;
        rig.perform(Action::click(rig.centre("go").await)).await;
        for _ in 0..2 {
            assert!(rig.browser.settle(Duration::from_secs(1)).await.unwrap().pending, "{page}");
            assert!(rig.location().await.ends_with("/page"));
        }
    }
}
