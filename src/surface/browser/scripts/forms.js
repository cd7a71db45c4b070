// The focus, password boxes, native lists, tooltips, and forms that the browser would not send.

function focusedElement() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

handeye.focus = () => {
  if (window !== top && !document.hasFocus()) return null;
  // A blank or generated document acts for the origin that made it.
  const address = ["about:", "blob:", "data:"].includes(location.protocol) ? origin : location.href;
  const known = address !== "null" && !focusedElement()?.matches(FRAMES);
  return { depth: location.ancestorOrigins.length, address: known ? address : null };
};

handeye.listOpen = () => {
  const element = focusedElement();
  if (!element || !CSS.supports("selector(:open)")) return false;
  return element.matches("select:open, input:open:not([list])") && styleOf(element).appearance !== "base-select";
};

// A box stays a password box when the page is asked to show what it holds.
const passwords = new WeakSet();

function isPassword(input) {
  if (input.type === "password" || (styleOf(input).webkitTextSecurity ?? "none") !== "none") passwords.add(input);
  return passwords.has(input);
}

function passwordBoxes(view, root, boxes = []) {
  const walker = view.document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  for (let element; (element = walker.nextNode()); ) {
    const name = element.localName;
    if (element.shadowRoot) passwordBoxes(view, element.shadowRoot, boxes);
    if (name === "input" && isPassword(element)) {
      const box = view.boxOf(element);
      if (hasArea(box) && touches(box, view.bounds)) boxes.push(box);
    } else if (name === "iframe" || name === "frame") {
      const inner = view.inside(element);
      if (inner) passwordBoxes(inner, inner.document, boxes);
    }
  }
  return boxes;
}

function tooltip() {
  const hovered = [...document.querySelectorAll(":hover")].reverse();
  const own = (element) => element.getAttribute("title") ?? element.querySelector(":scope > title")?.textContent;
  return hovered.map(own).find((title) => title?.trim())?.slice(0, 200).toWellFormed() ?? null;
}

handeye.survey = () => ({
  width: innerWidth,
  pixelRatio: devicePixelRatio,
  listOpen: handeye.listOpen(),
  tooltip: tooltip(),
  epoch: epoch(),
  passwords: passwordBoxes(new View(document), document),
});

// Pages also check validity as one types, which refuses nothing. A refusal follows an attempt to send.
let attempt = null;

function noteAttempt(event) {
  const path = event.composedPath();
  const submits = (node) => node.form && ["submit", "image"].includes(node.type);
  if (event.type === "keypress" && event.key !== "Enter") return;
  attempt = { path, certain: event.type !== "click" || path.some(submits) };
  setTimeout(() => (attempt = null));
  // The event does not leave a shadow tree.
  for (const node of path) if (node instanceof ShadowRoot) node.addEventListener("invalid", noteInvalid, true);
}

function nameOf(field) {
  const label = field.labels?.[0]?.cloneNode(true);
  label?.querySelectorAll("select, textarea").forEach((control) => control.remove());
  const name = label?.textContent.trim() || field.ariaLabel || field.placeholder || field.name || "";
  return name.replace(/\s+/g, " ").replace(/[\s:*]+$/, "");
}

function noteInvalid({ target: field, isTrusted }) {
  if (!attempt || !isTrusted) return;
  const { certain, path } = attempt;
  const words = [nameOf(field), field.validationMessage].filter(Boolean).join(": ");
  const report = () => reportInvalidForm(words.slice(0, 500).toWellFormed());
  if (certain) report();
  // reportValidity, which a plain button may call, moves the focus to the field.
  else setTimeout(() => focusedElement() === field && !path.includes(field) && report());
}

for (const type of ["click", "keypress", "submit"]) addEventListener(type, noteAttempt, true);
addEventListener("invalid", noteInvalid, true);
