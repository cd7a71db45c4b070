// Tells whether the document is at rest.

// A node that has changed for this long without a pause is a ticker, and is not waited for.
const TICKER_MS = 1000;
const PAUSE_MS = 150;
// A longer animation is a countdown or a passing message, which must be seen before it ends.
const LONGEST_ANIMATION_MS = 1500;
const MERE_TRIM = /^(box-shadow|outline|border-.*color|text-decoration|caret)/;

const streaks = new WeakMap();
const shadowRoots = new Set();
let changed = false;

function noteChange({ target }) {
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
  const moving =
    hasChanged ||
    document.readyState === "loading" ||
    !dispatchEvent(new Event("handeye-timers", { cancelable: true })) ||
    [document, ...shadowRoots].some((root) => root.getAnimations().some(willEndSoon));
  return moving ? "moving" : "calm";
};

handeye.pulseAfterFrame = async () => {
  await new Promise((resolve) => {
    requestAnimationFrame(resolve);
    setTimeout(resolve, 250); // A window that is minimised draws no frames.
  });
  return handeye.pulse();
};
