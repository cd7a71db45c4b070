// The exact characters inside boxes that were seen in a screenshot, and nothing from outside them.

const WITHOUT_VALUE = [...BUTTON_TYPES, "image", "checkbox", "radio", "file"];

// Undefined for an element that is no control, so that the search goes on under it.
function valueOf(element) {
  switch (element.localName) {
    case "input":
      if (WITHOUT_VALUE.includes(element.type)) return null;
      return isPassword(element) ? "•".repeat([...element.value].length) : element.value;
    case "textarea":
      return element.value;
    case "select":
      return element.multiple || element.size > 1 ? null : (element.selectedOptions[0]?.label ?? "");
    case "button":
      return null;
  }
  if (!element.isContentEditable) return undefined;
  while (element.parentElement?.isContentEditable) element = element.parentElement;
  return element.innerText.replace(/\n$/, "").replaceAll("\u00a0", " ").replaceAll("\ufeff", "");
}

function valueAt(point, view, root = view.document) {
  for (const element of view.exposedAt(point, root)) {
    if (element.getRootNode() !== root || !element.checkVisibility({ opacityProperty: true })) continue;
    const inner = view.inside(element);
    if (inner) return valueAt(point, inner);
    const inShadow = element.shadowRoot ? valueAt(point, view, element.shadowRoot) : undefined;
    const value = inShadow === undefined ? valueOf(element) : inShadow;
    if (value !== undefined) return value;
  }
  return undefined;
}

function inReadingOrder(words) {
  const lines = [];
  for (const word of words.sort((a, b) => centreOf(a.box)[1] - centreOf(b.box)[1])) {
    if (lines.length && areLevel(lines.at(-1)[0].box, word.box)) lines.at(-1).push(word);
    else lines.push([word]);
  }
  return lines.flatMap((line) => line.sort((a, b) => (a.box[0] - b.box[0]) * (line[0].backwards ? -1 : 1)));
}

// A hit test is the dearest step, so none is made where the layout already gives the answer.
function testify(boxes, view, { words, untouchable, holders }) {
  // Hit tests tell what covers what, but pass through tooltips and floating labels. An animation makes
  // those solid for the length of this call, and changes nothing in the DOM.
  const solid = { pointerEvents: ["auto", "auto"] };
  const animations = untouchable.map((element) => element.animate(solid, { fill: "both" }));
  try {
    const centres = words.map((word) => centreOf(word.box));
    const shows = (word) => (word.shows ??= hasArea(word.box) && word.view.shows(word.element, word.point));
    return boxes.map((box) => {
      const seen = words.filter((word, index) => holds(box, centres[index]) && word.text && shows(word));
      const mayHaveValue = holders.some((holder) => holds(holder, centreOf(box)));
      return {
        words: inReadingOrder(seen).map((word) => [word.text.toWellFormed(), word.box]),
        value: (mayHaveValue ? valueAt(centreOf(box), view)?.toWellFormed() : null) ?? null,
      };
    });
  } finally {
    animations.forEach((animation) => animation.cancel());
  }
}

handeye.witness = (boxes) => {
  if (handeye.listOpen() || !document.documentElement) return boxes.map(() => ({ words: [], value: null }));
  const view = new View(document);
  for (let finder = new WordFinder(view); ; ) {
    const statements = testify(boxes, view, finder);
    const isExplained = ([x, y], { words, value }) =>
      value !== null || words.some(([, box]) => touches(box, [x - 8, y, x + 8, y]));
    const overlooked = finder.overlookedAt(boxes.map(centreOf).filter((centre, at) => !isExplained(centre, statements[at])));
    if (!overlooked) return statements;
    finder = new WordFinder(view, overlooked);
  }
};
