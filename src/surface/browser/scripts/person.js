// A person at the page: their stop key and, only while a demonstration is recorded, all their input.

const listen = (type, hear) =>
  addEventListener(type, (event) => event.isTrusted && hear(event), { capture: true, passive: true });

let stopKey = "up";
listen("keydown", ({ code }) => (stopKey = code === "ShiftRight" ? "down" : "up"));
listen("mousedown", () => (stopKey = "up"));
listen("keyup", ({ code }) => code === "ShiftRight" && stopKey === "down" && (stopKey = "tapped"));

handeye.stopKeyWasTapped = () => stopKey === "tapped" && Boolean((stopKey = "up"));

const INPUTS = "input, textarea, select, [contenteditable]";
const SECRET_USES = /password|one-time-code|cc-number|cc-csc/;
// These take the arrow keys for themselves, where a text box may be passing them on to its suggestions.
const STEPPED = "select, textarea, [contenteditable], input:is([type=number], [type=range], [type^=date], [type=time])";
const OF_THE_BROWSER = /^(Alt\+Arrow(Left|Right)|(Control|Meta)\+(Shift\+)?([lnrtw+=0-]|Tab|Page\w+)|F(5|6|11|12))$/;
const EDITING = /^((Shift\+)?.|Dead|Process|(\w+\+)*(Backspace|Delete|Home|End|Arrow(Left|Right))|(Control|Meta)\+(Shift\+)?[acvxyz])$/u;

function valuesIn(view, root, values = []) {
  for (const element of root.querySelectorAll("*")) {
    if (element.shadowRoot) valuesIn(view, element.shadowRoot, values);
    const inner = view.inside(element);
    if (inner) valuesIn(inner, inner.document, values);
    const value = element.matches(INPUTS) ? valueOf(element) : null;
    if (typeof value !== "string") continue;
    const box = view.boxOf(element);
    if (touches(box, view.bounds) && view.shows(element, centreOf(box))) values.push([box, value.toWellFormed()]);
  }
  return values;
}

handeye.transcript = () => {
  if (handeye.listOpen() || !document.documentElement) return { words: [], values: [] };
  const view = new View(document);
  return { words: handeye.witness([view.bounds])[0].words, values: valuesIn(view, document) };
};

const heldIn = (event) => ["Control", "Alt", "Meta", "Shift"].filter((key) => event.getModifierState(key));
const takesText = (element) => element.matches?.(INPUTS) && typeof valueOf(element) === "string";

// Null for a key that only edits an input, since its value is reported instead.
function chordOf(event) {
  const [target] = event.composedPath();
  const held = event.getModifierState("AltGraph") ? [] : heldIn(event);
  const commands = held.some((key) => key !== "Shift");
  const key = commands && event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const chord = [...held, key].join("+");
  const steps = /Arrow|Page/.test(key) && target.matches?.(STEPPED);
  const breaksLine = key === "Enter" && !commands && target.matches?.("textarea, select");
  const edits = takesText(target) && (EDITING.test(chord) || steps || breaksLine);
  // No key that could be a part of a password is reported, whatever is held with it.
  const hides = target.localName === "input" && isPassword(target) && [...key].length === 1;
  return edits || hides || OF_THE_BROWSER.test(chord) ? null : { key, held };
}

handeye.overhear = () => {
  // An attached browser's page may still have the listeners of an earlier recording.
  if (globalThis.overhearing) return;
  globalThis.overhearing = true;
  const ids = new WeakMap();
  // Where this frame's corner is on the screen. An embedded frame has no other way to tell where it lies in the page.
  let corner = null;
  const tell = (input) => reportInput(JSON.stringify({ ...input, corner, top: window === top }));
  const pointing = (kind, more = () => ({})) => (event) => {
    corner = [event.screenX - event.clientX, event.screenY - event.clientY];
    tell({ kind, at: [event.clientX, event.clientY], ...more(event) });
  };
  const press = (event) => ({ button: event.button, held: heldIn(event), millis: Date.now() });
  listen("pointermove", pointing("move"));
  listen("pointerdown", pointing("down", press));
  for (const type of ["pointerup", "drop"]) listen(type, (event) => event.button === 0 && pointing("up")(event));
  listen("wheel", pointing("wheel", ({ deltaX, deltaY }) => ({ by: [deltaX, deltaY] })));
  listen("keydown", (event) => {
    const chord = event.key ? chordOf(event) : null;
    if (chord) tell({ kind: "key", ...chord });
  });
  listen("input", (event) => {
    const [input] = event.composedPath();
    const file = input.files?.[0]?.name;
    if (!file && !takesText(input)) return;
    const secret = input.localName === "input" && (isPassword(input) || SECRET_USES.test(input.autocomplete));
    if (!ids.has(input)) ids.set(input, String(Math.random()));
    const { left, top, right, bottom } = input.getBoundingClientRect();
    const [holds, value] = file ? ["file", file] : secret ? ["secret", input.value] : ["text", valueOf(input)];
    tell({ kind: "edit", id: ids.get(input), bounds: [left, top, right, bottom], holds, value: value.toWellFormed() });
  });
};
