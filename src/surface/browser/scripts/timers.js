// Notes the short timers that input sets off, as a debounced search does. They show only in the page's own
// world, so this runs there. It adds no global, and answers rest.js by cancelling an event.
(() => {
  const QUESTION = "handeye-timers";
  const PRESENCE = "handeye-present";
  // An earlier run may have attached to this page.
  if (!dispatchEvent(new Event(PRESENCE, { cancelable: true }))) return;
  addEventListener(PRESENCE, (question) => question.preventDefault());

  const now = performance.now.bind(performance);
  const afterwards = queueMicrotask.bind(window);
  const awaited = new Map();
  // A cause adopts the timers that are set by `until`, and that would fire by `horizon`.
  let latest = null;
  // While a timer's callback runs: the cause that it hands on, or null.
  let inherited;

  const begin = (longest, span) => {
    latest = { longest, until: now() + 60, horizon: now() + span, generation: 0 };
  };
  for (const type of ["pointermove", "pointerdown", "pointerup", "wheel", "drop"]) {
    addEventListener(type, () => begin(600, 900), { capture: true, passive: true });
  }
  // A field may wait longer, for the typing to end.
  for (const type of ["keydown", "keyup"]) {
    addEventListener(type, () => begin(900, 1200), { capture: true, passive: true });
  }
  for (const type of ["DOMContentLoaded", "load"]) addEventListener(type, () => begin(150, 300));

  function causeOf(delay) {
    const cause = inherited === undefined && now() <= latest?.until ? latest : inherited;
    const adopts = cause && cause.generation < 3 && delay <= cause.longest && now() + delay <= cause.horizon;
    return adopts ? { ...cause, generation: cause.generation + 1 } : null;
  }

  window.setTimeout = new Proxy(setTimeout, {
    apply(set, self, [callback, ...rest]) {
      if (typeof callback !== "function") return Reflect.apply(set, self, [callback, ...rest]);
      const cause = causeOf(Number(rest[0]) || 0);
      function fire(...values) {
        awaited.delete(id);
        inherited = cause;
        try {
          return Reflect.apply(callback, this, values);
        } finally {
          // Late enough to cover code that awaited this timer.
          afterwards(() => (inherited = undefined));
        }
      }
      const id = Reflect.apply(set, self, [fire, ...rest]);
      if (cause) awaited.set(id, cause.horizon);
      return id;
    },
  });
  window.clearTimeout = new Proxy(clearTimeout, {
    apply(clear, self, values) {
      awaited.delete(values[0]);
      return Reflect.apply(clear, self, values);
    },
  });

  addEventListener(QUESTION, (question) => {
    // A timer can also be ended through clearInterval.
    for (const [id, horizon] of awaited) if (now() > horizon + 500) awaited.delete(id);
    if (awaited.size) question.preventDefault();
  });
})();
