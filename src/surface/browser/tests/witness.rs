use super::*;

const SCREEN: Rect = Rect { left: 0.0, top: 0.0, right: 1280.0, bottom: 800.0 };

#[tokio::test]
async fn the_witness_tells_what_shows_and_nothing_else() {
    let mut rig = Rig::start().await;
    words(&mut rig).await;
    hidden_words(&mut rig).await;
    values(&mut rig).await;
    a_closed_shadow_root(&mut rig).await;
    a_long_page(&mut rig).await;
    rig.browser.close().await;
}

async fn said(rig: &mut Rig, bounds: Rect) -> String {
    let testimony = rig.browser.witness(&[bounds]).await.unwrap().remove(0);
    testimony.words.into_iter().map(|word| word.text).collect::<Vec<_>>().join(" ")
}

async fn words(rig: &mut Rig) {
    rig.show(
        "<p>Before <span id=part><b>Ash</b>grove Zoë</span> after
        <p style='text-transform: uppercase'>loud <i style='text-transform: capitalize'>o'neil's inn</i>
        <div><template shadowrootmode=open>Shadow <slot></slot></template>slotted</div>
        <p><input type=submit value='Save all'><p><select size=2><option>One<option>Two<option>Three<option>Four</select>
        <p><iframe srcdoc='Framed' style='border: 20px solid'></iframe>
        <p style='width: 1px'>well-known",
    )
    .await;
    let all =
        "Before Ashgrove Zoë after LOUD O'neil's Inn Shadow slotted Save all One Two Framed well- known";
    assert_eq!(said(rig, SCREEN).await, all);
    assert_eq!(said(rig, rig.bounds("part").await).await, "Ashgrove Zoë");
}

async fn a_closed_shadow_root(rig: &mut Rig) {
    rig.show("<p>Open</p><div id=host><template shadowrootmode=closed>書名 sealed</template></div>").await;
    assert_eq!(said(rig, rig.bounds("host").await).await, "書名 sealed");
}

async fn hidden_words(rig: &mut Rig) {
    rig.show(
        "<style>.over { position: absolute; inset: 0 } p { position: relative }</style>
        <p hidden>none<p style='visibility: hidden'>invisible<p style='opacity: 0'>faded
        <p style='color: transparent'>clear<p style='height: 0; overflow: hidden'>clipped</p>
        <details><summary>Summary</summary>folded</details>
        <p>covered<span class=over style='background: white'>Cover</span>
        <p>beneath<span class=over style='background: white; pointer-events: none'>Tooltip</span>
        <p>Dimmed<span class=over style='background: #0004'></span>
        <p style='margin-top: 2000px'>below<span style='position: fixed; inset: 390px 0'>Fixed</span>",
    )
    .await;
    assert_eq!(said(rig, SCREEN).await, "Summary Cover Tooltip Dimmed Fixed");
}

async fn values(rig: &mut Rig) {
    let cases = [
        ("<input id=it size=3 value='A value that overflows'>", Some("A value that overflows")),
        ("<input id=it placeholder=Hint>", Some("")),
        (
            "<input id=it value=Under><label style='margin-left: -120px; position: relative'>A label</label>",
            Some("Under"),
        ),
        ("<input id=it type=date value=2027-03-15>", Some("2027-03-15")),
        ("<input id=it type=range value=30>", Some("30")),
        ("<textarea id=it>Two\nlines</textarea>", Some("Two\nlines")),
        ("<select id=it><option>One<option value=2 selected>Two</select>", Some("Two")),
        ("<div id=it contenteditable>Rich <b>text</b></div>", Some("Rich text")),
        ("<span id=it><template shadowrootmode=open><input value=Deep></template></span>", Some("Deep")),
        (
            "<iframe id=it srcdoc='<input value=Framed style=\"width: 99%; height: 99px\">'></iframe>",
            Some("Framed"),
        ),
        ("<input id=it type=checkbox>", None),
        ("<input id=it type=button value=Go>", None),
        ("<input id=it type=password value=hunter2>", Some("•••••••")),
    ];
    let controls = cases.iter().enumerate().map(|(n, (html, _))| html.replace("id=it", &format!("id=it{n}")));
    let frame = rig.show(&controls.collect::<Vec<_>>().join("<br>")).await;
    let mut boxes = Vec::new();
    for n in 0..cases.len() {
        boxes.push(rig.bounds(&format!("it{n}")).await);
    }
    let testimonies = rig.browser.witness(&boxes).await.unwrap();
    let values: Vec<_> = testimonies.iter().map(|testimony| testimony.value.as_deref()).collect();
    assert_eq!(values, cases.map(|(_, value)| value));

    let password = &boxes[cases.len() - 1..];
    assert_eq!(frame.password_boxes, password);
    rig.read("document.querySelector('[type=password]').type = 'text'").await;
    assert_eq!(rig.look().await.password_boxes, password);
    assert_eq!(rig.browser.witness(password).await.unwrap()[0].value.as_deref(), Some("•••••••"));
}

async fn a_long_page(rig: &mut Rig) {
    let rows = (0..3000).map(|n| format!("<tr id=row{n}><td>Row {n}<td>of a<td><a href=#>long</a> table"));
    rig.show(&format!("<table>{}</table>", rows.collect::<String>())).await;
    rig.read("row2000.scrollIntoView()").await;
    assert_eq!(said(rig, rig.bounds("row2010").await).await, "Row 2010 of a long table");
}
