// Uses a page a little, as the draws from 0 to 1 decide: scrolls, fills, ticks, opens a menu or a dialog, and focuses.
async ({ draws, values, scroll }) => {
  const OPENERS = `[data-toggle=dropdown],[data-bs-toggle=dropdown],[data-toggle=modal],[data-bs-toggle=modal],[data-toggle=tab],
    [data-bs-toggle=tab],.treeview>a,.side-menu>li>a,.ui.dropdown,.show-modal,legend>a[href^='#'],summary`;
  const TYPED = "textarea,input:is(:not([type]),[type=text],[type=search],[type=email],[type=password],[type=url])";
  let used = 0;
  const draw = () => draws[used++ % draws.length], pick = (things) => things[Math.floor(draw() * things.length)];
  const all = (selector) => [...document.querySelectorAll(selector)].filter((element) => element.getBoundingClientRect().width > 0);
  const inView = (selector) => all(selector).filter((element) => element.getBoundingClientRect().top > 0 && element.getBoundingClientRect().top < innerHeight - 20);
  const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

  if (scroll) {
    const controls = all("input,select,textarea");
    pick(controls.length > 4 ? controls : all("input,button,a,h2,h3"))?.scrollIntoView({ block: "center", behavior: "instant" });
  }
  const share = pick([0, 0.3, 0.7]);
  for (const field of inView(TYPED)) {
    if (draw() < share) field.value = field.matches("textarea") ? [pick(values), pick(values)].join("\n") : pick(values);
    else if (draw() < 0.2) field.value = "";
  }
  for (const box of inView("input[type=checkbox],input[type=radio]")) {
    // Where a script draws the box, its look would not follow.
    if (draw() < 0.4 && !box.closest("[class*=icheckbox],[class*=iradio]")) box.checked = !box.checked;
  }
  if (scroll && draw() < 0.5) {
    pick(inView(OPENERS))?.click();
    await pause(500);
  }
  if (draw() < 0.7) pick(inView(draw() < 0.8 ? TYPED : "select,button,input"))?.focus({ preventScroll: true });
  await document.fonts.ready;
  await pause(60);
}
