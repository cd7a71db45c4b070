// Finds the words that are laid out on the screen. Whether each one shows is left to witness.js.

const ICON_FONT = /^[^,]*(icons|material symbols|awesome)/i;
// Without spaces, and without the private characters that icon fonts draw.
const WORD = /[^\s\u200b\p{Co}]+/gu;
const BUTTON_TYPES = ["button", "submit", "reset"];
const HOLDERS = ["input", "textarea", "select", "iframe", "frame"];

function asDrawn(text, style, continuesWord) {
  text = text.replaceAll("\u00ad", "");
  if ((style.webkitTextSecurity ?? "none") !== "none") return "•".repeat([...text].length);
  if (style.textTransform === "uppercase") return text.toUpperCase();
  if (style.textTransform === "lowercase") return text.toLowerCase();
  if (style.textTransform !== "capitalize" || continuesWord) return text;
  return text.replace(/(?<![\p{L}\p{M}\p{N}'’_.])\p{L}/gu, (letter) => letter.toUpperCase());
}

function drawsLetters(style) {
  const inked = alphaOf(style.webkitTextFillColor) > 0.05 || style.backgroundClip === "text";
  return inked && style.visibility === "visible" && !ICON_FONT.test(style.fontFamily);
}

class WordFinder {
  // Each has its text and box, its view, and a point at which its element must show.
  words = [];
  // Elements that are drawn, but that hit tests would pass through.
  untouchable = [];
  // The boxes of what may have a value.
  holders = [];
  // The word that the next text may continue, as in <b>Ash</b>grove.
  #open = null;
  #pen = null;
  #skipped = new Set();
  #views = [];

  // A branch that lies off the screen is skipped, unless it is among `wanted`.
  constructor(view, wanted = new Set()) {
    this.wanted = wanted;
    this.#document(view);
  }

  // The elements at the points, with their ancestors. Null unless a branch that was skipped has placed one there.
  overlookedAt(points) {
    const branches = new Set();
    for (const view of this.#skipped.size ? this.#views : []) {
      for (const point of points) {
        let node = view.document.elementFromPoint(...view.local(point));
        node = node?.shadowRoot?.elementFromPoint(...view.local(point)) ?? node;
        for (; node && !branches.has(node); node = node.assignedSlot ?? node.parentNode ?? node.host) branches.add(node);
      }
    }
    return [...branches].some((node) => this.#skipped.has(node)) ? new Set([...branches, ...this.wanted]) : null;
  }

  #document(view) {
    this.#views.push(view);
    this.#element(view.document.documentElement, view);
  }

  #element(element, view) {
    const box = view.boxOf(element);
    if (hasArea(box) && !touches(box, view.bounds) && !this.wanted.has(element)) return void this.#skipped.add(element);
    const style = styleOf(element);
    if (style.display === "none" || Number(style.opacity) < 0.05) return;
    if (style.pointerEvents === "none") this.untouchable.push(element);
    const name = element.localName;
    if (HOLDERS.includes(name) || element.isContentEditable) this.holders.push(box);
    const breaksWord = name === "br" || !["inline", "contents"].includes(style.display);
    if (breaksWord) this.#open = null;

    if (name === "iframe" || name === "frame") {
      const inner = view.inside(element);
      if (inner) this.#document(inner);
    } else if (name === "input") {
      if (BUTTON_TYPES.includes(element.type)) this.#caption(element, element.value, view);
    } else if (name === "select") {
      for (const option of element.options) this.#caption(option, option.label, view);
    } else if (name !== "textarea") {
      const slotted = name === "slot" ? element.assignedNodes() : [];
      for (const child of slotted.length ? slotted : (element.shadowRoot ?? element).childNodes) {
        if (child.nodeType === Node.ELEMENT_NODE) this.#element(child, view);
        else if (child.nodeType === Node.TEXT_NODE) this.#text(child, style, view);
      }
    }
    if (breaksWord) this.#open = null;
  }

  #text(node, style, view) {
    const matches = [...node.data.matchAll(WORD)];
    const before = this.#open;
    this.#open = null;
    if (!matches.length || !drawsLetters(style)) return;
    const element = node.parentElement ?? node.parentNode.host;
    const range = view.document.createRange();
    const span = (start, end) => (range.setStart(node, start), range.setEnd(node, end), range);
    const endOf = (match) => match.index + match[0].length;

    const add = (text, box, start, end) => {
      const continues = start === 0 && before && areLevel(before.box, box) && Math.abs(box[0] - before.box[2]) < 1.5;
      const backwards = style.direction === "rtl";
      const word = continues ? before : { text: "", box, view, element, point: centreOf(box), backwards };
      word.text += asDrawn(text, style, continues);
      word.box = unite(word.box, box);
      if (!continues) this.words.push(word);
      if (end === node.length) this.#open = word;
    };
    // Halving finds the few lines of a long text that are on the screen.
    const visit = (first, last) => {
      const [start, end] = [matches[first].index, endOf(matches[last])];
      if (first === last) {
        for (const line of linesOf(node.data, start, end, span, view)) add(...line);
      } else if (last - first < 8 || touches(view.boxOf(span(start, end)), view.bounds)) {
        const middle = (first + last) >> 1;
        visit(first, middle);
        visit(middle + 1, last);
      }
    };
    visit(0, matches.length - 1);
  }

  // The browser gives no boxes for the text inside its own controls, so that is measured.
  #caption(element, caption, view) {
    const [left, top, right, bottom] = view.boxOf(element);
    if (right <= left || !touches([left, top, right, bottom], view.bounds)) return;
    const style = styleOf(element);
    if (!drawsLetters(style)) return;
    this.#pen ??= new OffscreenCanvas(1, 1).getContext("2d");
    this.#pen.font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    this.#pen.letterSpacing = style.letterSpacing === "normal" ? "0px" : style.letterSpacing;
    const width = (text) => this.#pen.measureText(text).width * view.zoom;
    const text = asDrawn(caption, style, false);
    const inset = (side) => (parseFloat(style[`padding${side}`]) + parseFloat(style[`border${side}Width`])) * view.zoom;
    const spare = right - inset("Right") - left - inset("Left") - width(text);
    const x = left + inset("Left") + (style.textAlign === "center" ? Math.max(spare, 0) / 2 : 0);
    const [y, half] = [(top + bottom) / 2, 0.6 * parseFloat(style.fontSize) * view.zoom];
    for (const { 0: word, index } of text.matchAll(WORD)) {
      const start = x + width(text.slice(0, index));
      const box = [start, y - half, start + width(word), y + half];
      this.words.push({ text: word, box, view, element, point: centreOf(box) });
    }
  }
}

// A word as [text, box, start, end], once for each line over which it is broken.
function linesOf(data, start, end, span, view) {
  const rects = span(start, end).getClientRects();
  if (rects.length === 0) return [];
  if (rects.length === 1) return [[data.slice(start, end), view.place(rects[0]), start, end]];
  const lines = [];
  for (const character of data.slice(start, Math.min(end, start + 5000))) {
    const box = view.boxOf(span(start, start + character.length));
    const line = lines.at(-1);
    if (line && areLevel(line[1], box)) line.splice(0, 2, line[0] + character, unite(line[1], box));
    else lines.push([character, box, start]);
    lines.at(-1)[3] = start += character.length;
  }
  return lines;
}
