// Tells whether the document is at rest.

// A node that has changed for this long without a pause is a ticker, and is not waited for.
const TICKER_MS = 1000;
const PAUSE_MS = 150;
// A longer animation is a countdown or a passing message, which must be seen before it ends.
const LONGEST_ANIMATION_MS = 1500;
// A transition this short only leads to the state that is wanted, so it is skipped.
const LONGEST_SKIPPED_MS = 600;
const MERE_TRIM = /^(box-shadow|outline|border-.*color|text-decoration|caret)/;

const streaks = new WeakMap();
const shadowRoots = new Set();
let changed = false;
let changes = Math.random(); // No other document has this count.

function noteChange({ target }) {
  changes++;
  const now = performance.now();
  const streak = streaks.get(target);
  const since = streak && now - streak.last < PAUSE_MS ? streak.since : now;
  streaks.set(target, { since, last: now });
  changed ||= now - since < TICKER_MS;
}

const observer = new MutationObserver((records) => records.forEach(noteChange));
const observe = (root) =>
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
observe(document);
addEventListener("scroll", noteChange, { capture: true, passive: true });

// Shadow trees are watched once input has reached them.
for (const type of ["pointerover", "keydown"]) {
  const watchPath = (event) => {
    for (const node of event.composedPath()) {
      if (node instanceof ShadowRoot && !shadowRoots.has(node)) {
        shadowRoots.add(node);
        observe(node);
      }
    }
  };
  addEventListener(type, watchPath, { capture: true, passive: true });
}

for (const type of ["pointermove", "pointerdown", "keydown", "focusin", "focusout", "resize", "animationend"]) {
  addEventListener(type, () => changes++, { capture: true, passive: true });
}

// The same for as long as the document looks the same. Null where it has parts that change unnoticed.
function epoch() {
  const hidesChanges = (element) => element.shadowRoot || element.localName.includes("-");
  if (document.querySelector(`${FRAMES}, canvas, video, marquee, animate, animateTransform`)) return null;
  if (document.getAnimations().some((animation) => animation.playState === "running")) return null;
  if (Array.prototype.some.call(document.getElementsByTagName("*"), hidesChanges)) return null;
  // Setting these changes no node.
  let print = 0;
  for (const { value, checked } of document.querySelectorAll("input:not([type=password]), select, textarea")) {
    for (const letter of `${checked}${value}`) print = (Math.imul(print, 31) + letter.codePointAt(0)) | 0;
  }
  return [changes, print, document.fonts.status, scrollX, scrollY, document.documentElement?.scrollHeight].join();
}

function skipTransition(animation) {
  const { delay, endTime } = animation.effect?.getComputedTiming() ?? {};
  const isBrief = animation instanceof CSSTransition && delay <= 0 && endTime <= LONGEST_SKIPPED_MS;
  if (isBrief && animation.playState === "running" && animation.playbackRate) animation.finish();
}

function willEndSoon(animation) {
  return (
    animation.playState === "running" &&
    animation.effect?.getComputedTiming().endTime <= LONGEST_ANIMATION_MS &&
    !MERE_TRIM.test(animation.transitionProperty ?? "")
  );
}

// What has gone on since the last call.
handeye.pulse = () => {
  const hasChanged = changed;
  changed = false;
  if (document.readyState === "loading" && !document.body) return "working";
  for (const root of shadowRoots) if (!root.isConnected) shadowRoots.delete(root);
  const animations = [document, ...shadowRoots].flatMap((root) => root.getAnimations());
  const moving =
    hasChanged ||
    document.readyState === "loading" ||
    !dispatchEvent(new Event("handeye-timers", { cancelable: true })) ||
    animations.some(willEndSoon);
  animations.forEach(skipTransition);
  return moving ? "moving" : "calm";
};

handeye.pulseAfterFrame = async () => {
  await new Promise((resolve) => {
    requestAnimationFrame(resolve);
    setTimeout(resolve, 250); // A window that is minimised draws no frames.
  });
  return handeye.pulse();
};
