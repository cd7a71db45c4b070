// The controls that the page declares, with their names. They label training data, and never aim.

const CONTROLS = `a[href], button, summary, input:not([type=hidden]), select, textarea, [role=button], [role=link],
  [role=tab], [role=menuitem], [role=option], [role=checkbox], [role=radio], [role=switch], [role=combobox]`;
const MOST_CONTROLS = 300;
const LONGEST_NAME = 80;

function roleOf(element) {
  if (element.matches("[type=checkbox], [role=checkbox], [role=switch]")) return "checkbox";
  if (element.matches("[type=radio], [role=radio]")) return "radio";
  if (element.matches("select, [role=combobox]:not(input)")) return "select";
  if (element.matches("textarea, input:not([type=submit], [type=button], [type=reset], [type=image], [type=file])")) return "field";
  return element.matches("a:not([role=button]), [role=link], [role=tab], [role=menuitem], [role=option]") ? "link" : "button";
}

function namesOf(element, role) {
  // A label may wrap its control, whose options or value are no part of the name.
  const ownWords = (label) => [...label.childNodes].filter((child) => !child.contains(element)).map((child) => child.innerText ?? child.textContent).join(" ");
  const pointedTo = (element.getAttribute("aria-labelledby") ?? "").split(" ").map((id) => element.getRootNode().getElementById(id));
  const caption = ["field", "select"].includes(role) ? "" : element.localName === "input" ? role === "button" && element.value : element.innerText;
  const tips = [...element.attributes].filter(({ name }) => /^(aria-label|title|placeholder|alt|data-.*(tooltip|tooltip-content|title))$/.test(name));
  const names = [...[...(element.labels ?? []), ...pointedTo.filter(Boolean)].map(ownWords), caption, ...tips.map(({ value }) => value)];
  const tidy = names.filter(Boolean).map((name) => name.replace(/\s+/g, " ").trim());
  return [...new Set(tidy)].filter((name) => /\p{L}/u.test(name) && name.length <= LONGEST_NAME);
}

function controlsIn(view, root, found = []) {
  for (const element of root.querySelectorAll("*")) {
    if (found.length >= MOST_CONTROLS) break;
    if (element.shadowRoot) controlsIn(view, element.shadowRoot, found);
    const inner = element.matches(FRAMES) && view.inside(element);
    if (inner) controlsIn(inner, inner.document, found);
    if (!element.matches(CONTROLS) || element.matches(":disabled")) continue;
    const box = view.boxOf(element), middle = centreOf(box);
    if (!hasArea(box) || !holds(view.bounds, middle)) continue;
    if (!element.contains(element.getRootNode().elementFromPoint(...view.local(middle)))) continue;
    const role = roleOf(element), names = namesOf(element, role);
    if (names.length > 0) found.push({ role, names, box });
  }
  return found;
}

handeye.controls = () => controlsIn(new View(document), document);
