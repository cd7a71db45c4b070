use std::time::Instant;

use super::*;

/// As though no time had passed since the last picture, so that only the page's word decides.
async fn look_at_once(rig: &mut Rig) -> Frame {
    rig.browser.picture.sameness.iter_mut().for_each(|(_, when)| *when = Instant::now() + LIMIT);
    rig.look().await
}

#[tokio::test]
async fn a_picture_is_kept_only_while_the_page_cannot_have_changed() {
    let mut rig = Rig::start().await;
    let first = rig.show("<p>Still").await;
    assert!(Arc::ptr_eq(&first.image, &look_at_once(&mut rig).await.image));
    let shadow = "<p id=it></p><script>it.attachShadow({ mode: 'open' }).innerHTML = 'One'</script>";
    for (page, change) in [
        ("<p id=it>One", "it.textContent = 'Two'"),
        ("<input id=it value=One>", "it.value = 'Two'"),
        ("<input id=it type=checkbox>", "it.checked = true"),
        ("<p style='height: 3000px'>One", "scrollBy(0, 10)"),
        ("<canvas id=it></canvas>", "it.getContext('2d').fillRect(0, 0, 50, 50)"),
        ("<iframe id=it srcdoc=One></iframe>", "it.contentDocument.body.append('Two')"),
        (shadow, "it.shadowRoot.innerHTML = 'Two'"),
    ] {
        let before = rig.show(page).await;
        rig.read(change).await;
        assert!(before.image != look_at_once(&mut rig).await.image, "{change}");
    }
    rig.browser.close().await;
}

#[tokio::test]
async fn a_brief_transition_is_skipped_and_one_that_waits_is_left_alone() {
    let mut rig = Rig::start().await;
    rig.show("<p id=brief style='transition: opacity .6s'>One<p id=waiting style='transition: opacity .1s 60s'>Two").await;
    // At this rate, neither would end by itself.
    rig.read("brief.style.opacity = waiting.style.opacity = 0; document.getAnimations().forEach(it => it.playbackRate = 1e-4)").await;
    rig.browser.settle(LIMIT).await.unwrap();
    assert_eq!(rig.read("[brief, waiting].map(it => getComputedStyle(it).opacity).join()").await, "0,1");
    rig.browser.close().await;
}
