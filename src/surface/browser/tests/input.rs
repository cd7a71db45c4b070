use std::time::Instant;

use super::*;
use crate::domain::{Button, Modifier};
use crate::surface::browser::page::until;
use crate::surface::{Dialog, DialogKind};

#[tokio::test]
async fn input_reaches_the_page_as_a_persons_would() {
    let mut rig = Rig::start().await;
    clicks(&mut rig).await;
    drags(&mut rig).await;
    text(&mut rig).await;
    native_controls(&mut rig).await;
    dialogs(&mut rig).await;
    an_abandoned_drag(&mut rig).await;
    a_frame_from_another_site(&mut rig).await;
    rig.browser.close().await;
}

async fn clicks(rig: &mut Rig) {
    rig.show(
        "<button id=pad>Pad</button><script>seen = [];
        for (const type of ['mouseover', 'click', 'dblclick', 'contextmenu'])
          pad.addEventListener(type, (e) => seen.push(type + (e.shiftKey ? '+shift' : '')));
        </script>",
    )
    .await;
    let at = rig.centre("pad").await;
    rig.act(Action::Hover { at }).await;
    assert_eq!(rig.read("pad.matches(':hover') && matchMedia('(hover: hover)').matches").await, true);
    rig.act(Action::Click { at, button: Button::Left, count: 2, holding: vec![] }).await;
    rig.act(Action::Click { at, button: Button::Right, count: 1, holding: vec![] }).await;
    rig.act(Action::Click { at, button: Button::Left, count: 1, holding: vec![Modifier::Shift] }).await;
    assert_eq!(rig.read("seen.join(' ')").await, "mouseover click click dblclick contextmenu click+shift");
}

async fn drags(rig: &mut Rig) {
    rig.show(
        "<input id=slider type=range style='width: 400px'>
        <p id=card draggable=true ondragstart=\"event.dataTransfer.setData('text', 'Moved')\">Card</p>
        <p id=bin style='margin-top: 200px' ondragover='event.preventDefault()'
          ondrop=\"event.preventDefault(); bin.textContent = event.dataTransfer.getData('text')\">Bin</p>",
    )
    .await;
    let from = rig.centre("slider").await;
    rig.act(Action::Drag { from, to: Point::new(from.x + 300.0, from.y) }).await;
    rig.act(Action::Drag { from: rig.centre("card").await, to: rig.centre("bin").await }).await;
    assert_eq!(rig.read("[slider.value, bin.textContent]").await, json!(["100", "Moved"]));
}

async fn text(rig: &mut Rig) {
    rig.show("<textarea id=note onkeydown='keys++'>old</textarea><script>keys = 0</script>").await;
    rig.click("note").await;
    let text: String = (' '..='~').chain("\nZoë ß 你好 🙂".chars()).collect();
    rig.act(Action::select_all()).await;
    rig.read("keys = 0").await;
    rig.write(&text).await;
    assert_eq!(rig.read("[note.value, keys]").await, json!([text, text.chars().count()]));

    rig.press("Cmd+A").await;
    let mut secrets = Secrets::default();
    secrets.insert("pin", "4711");
    rig.browser.perform(&Action::Type { text: Text::secret("pin") }, &secrets).await.unwrap();
    rig.press("Backspace").await;
    assert_eq!(rig.read("note.value").await, "471");
}

async fn native_controls(rig: &mut Rig) {
    rig.show(
        "<select id=city><option>Oslo<option>New Delhi<option>New York</select><input id=day type=date>",
    )
    .await;
    let city = [rig.bounds("city").await];
    rig.click("city").await;
    assert!(rig.look().await.native_list_open);
    assert_eq!(rig.browser.witness(&city).await.unwrap()[0].value, None);
    rig.write("New Y\n").await;
    assert!(!rig.look().await.native_list_open);
    rig.press("Tab").await;
    rig.write("03152027").await;
    assert_eq!(rig.read("[city.value, day.value]").await, json!(["New York", "2027-03-15"]));
}

async fn dialogs(rig: &mut Rig) {
    rig.show("<button id=ask onclick=\"said = [confirm('Sure?'), prompt('Name?')]\">Ask</button>").await;
    rig.click("ask").await;
    assert_eq!(rig.look().await.dialog, Some(Dialog { kind: DialogKind::Confirm, message: "Sure?".into() }));
    assert!(rig.browser.perform(&Action::Back, &Secrets::default()).await.is_err());
    rig.act(Action::AnswerDialog { accept: false, text: None }).await;
    assert_eq!(rig.look().await.dialog.unwrap().kind, DialogKind::Prompt);
    rig.act(Action::AnswerDialog { accept: true, text: Some(Text::plain("Ada")) }).await;
    assert_eq!(rig.read("said").await, json!([false, "Ada"]));

    rig.read("onbeforeunload = (event) => event.preventDefault()").await;
    let url = rig.site.add("/next", "<script>alert('Hello')</script>");
    for accept in [false, true] {
        rig.act(Action::Navigate { url: url.clone() }).await;
        assert_eq!(rig.look().await.dialog.unwrap().kind, DialogKind::Leave);
        assert_eq!(rig.act(Action::AnswerDialog { accept, text: None }).await.navigated, accept);
    }
    assert_eq!(rig.look().await.dialog.unwrap().message, "Hello");
    rig.act(Action::AnswerDialog { accept: true, text: None }).await;
}

async fn an_abandoned_drag(rig: &mut Rig) {
    rig.show("<script>onmousedown = () => fetch('/pressed'); onmouseup = () => released = true</script>")
        .await;
    let drag = Action::Drag { from: Point::new(10.0, 10.0), to: Point::new(500.0, 10.0) };
    let (state, secrets) = (rig.browser.state.clone(), Secrets::default());
    let pressed = until(&state, |state| state.traffic.is_busy(&state.front, Instant::now()).then_some(()));
    tokio::select! {
        _ = rig.browser.perform(&drag, &secrets) => {}
        _ = pressed => {}
    }
    rig.browser.settle(LIMIT).await.unwrap();
    assert_eq!(rig.read("released").await, true);
}

async fn a_frame_from_another_site(rig: &mut Rig) {
    let other = Site::start("localhost").await;
    let inner = other.add(
        "/inner",
        "<input style='width: 100%; height: 140px' oninput=\"parent.postMessage(value, '*')\">",
    );
    let page = format!(
        "<input id=own><iframe id=embedded src={inner}></iframe><script>onmessage = (e) => heard = e.data</script>"
    );
    let outer = rig.show(&page).await.location;
    assert_eq!(rig.browser.keyboard_location().await.unwrap(), outer);
    rig.click("embedded").await;
    assert_eq!(rig.browser.keyboard_location().await.unwrap(), Some(inner));
    rig.write("hi").await;
    assert_eq!(rig.read("heard").await, "hi");
    rig.click("own").await;
    assert_eq!(rig.browser.keyboard_location().await.unwrap(), outer);

    rig.show("<iframe id=nobodys sandbox=allow-scripts srcdoc='<input>'></iframe>").await;
    rig.click("nobodys").await;
    assert!(rig.browser.keyboard_location().await.is_err());
}

#[tokio::test]
async fn what_is_seen_is_hit_at_every_scale() {
    for scale in [1.0, 1.5, 2.0] {
        let args = vec![format!("--force-device-scale-factor={scale}")];
        let mut rig = Rig::with(&BrowserOptions { args, viewport: (640, 400), ..Default::default() }).await;
        let frame = rig
            .show(
                "<div style='position: absolute; left: 500px; top: 300px; width: 4px; height: 4px; background: red'
                  onclick='hit = true'></div>
                <div id=pane style='width: 200px; height: 200px; overflow: auto'>
                <p style='width: 900px; height: 900px'>Word</div>",
            )
            .await;
        assert_eq!(frame.scale, scale);
        assert_eq!(frame.image.dimensions(), ((640.0 * scale) as u32, (400.0 * scale) as u32));
        let (x, y, _) = frame.image.enumerate_pixels().find(|(.., pixel)| pixel.0 == [255, 0, 0]).unwrap();
        rig.act(Action::click(Point::new(x as f32 + 2.0, y as f32 + 2.0))).await;

        let pane = rig.bounds("pane").await;
        let word = rig.browser.witness(&[pane]).await.unwrap()[0].words[0].bounds;
        assert_eq!(word.left, 8.0 * scale);
        rig.act(Action::Scroll { at: pane.centre(), right: 60.0 * scale, down: 120.0 * scale }).await;
        assert_eq!(rig.read("[hit, pane.scrollLeft, pane.scrollTop]").await, json!([true, 60, 120]));
        rig.browser.close().await;
    }
}
