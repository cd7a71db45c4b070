// Reads the truth off a generated page: its text lines, its marked elements, and the regions that are neither.
() => {
  const pen = document.createElement("canvas").getContext("2d");
  const cover = document.querySelector("[data-cover]");
  const edges = (rect) => [rect.left, rect.top, rect.right, rect.bottom];
  const meet = (a, b) => [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
  const area = (box) => Math.max(0, box[2] - box[0]) * Math.max(0, box[3] - box[1]);
  const clips = new Map([[document.body, [0, 0, innerWidth, innerHeight]]]);
  const lines = [], marked = [], ignored = [];

  function clipOf(element) {
    if (!clips.has(element)) {
      const outer = clipOf(element.parentElement), clipping = getComputedStyle(element).overflow !== "visible";
      clips.set(element, clipping ? meet(outer, edges(element.getBoundingClientRect())) : outer);
    }
    return clips.get(element);
  }

  // The part of a box that shows, or null. A scrap is ignored: neither a target nor background.
  function shown(box, element, clip = clipOf(element)) {
    const part = meet(box, clip);
    if (area(part) < 4) return null;
    const covered = cover && !cover.contains(element) ? area(meet(part, edges(cover.getBoundingClientRect()))) : 0;
    if (covered > 0.95 * area(part)) return null;
    if (covered > 0.1 * area(part) || part[3] - part[1] < Math.min(20, 0.7 * (box[3] - box[1])) || part[2] - part[0] < 0.3 * (box[2] - box[0])) {
      ignored.push(part);
      return null;
    }
    return { box: part, whole: !covered && area(part) > 0.93 * area(box) && part[2] > box[2] - 1 };
  }

  function typeface(element) {
    const style = getComputedStyle(element);
    pen.font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    pen.letterSpacing = style.letterSpacing === "normal" ? "0px" : style.letterSpacing;
    const { fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = pen.measureText("x");
    const cased = (text) => (style.textTransform === "uppercase" ? text.toUpperCase() : text);
    return { style, size: parseFloat(style.fontSize), ascent, descent, cased };
  }

  // Boxes hang on the baseline and not on the font's own margins, which no picture shows.
  function addWord(text, left, right, baseline, face, element, more = {}) {
    const seen = shown([left, baseline - 0.9 * face.size, right, baseline + 0.25 * face.size], element, more.clip);
    if (!seen) return;
    const owner = element.closest("button,input,select,textarea,td,th,.xtab,[data-cover],[id]");
    const word = { text, box: seen.box, link: !!element.closest("a") };
    const last = lines.at(-1), gap = last ? left - last.box[2] : 0;
    if (last?.owner === owner && Math.abs(last.baseline - baseline) < 0.3 * face.size && gap > -2 && gap < 0.7 * face.size) {
      last.text += (gap > 0.12 * face.size ? " " : "") + text;
      last.box = [last.box[0], Math.min(last.box[1], seen.box[1]), seen.box[2], Math.max(last.box[3], seen.box[3])];
      last.whole &&= seen.whole;
      last.words.push(word);
    } else {
      const heading = !!element.closest("[data-heading]");
      lines.push({ owner, baseline, text, box: seen.box, whole: seen.whole && !more.vague, hint: !!more.hint, heading, words: [word] });
    }
  }

  function addTextNode(node) {
    const face = typeface(node.parentElement), range = document.createRange();
    for (const word of node.data.matchAll(/\S+/g)) {
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      const rects = range.getClientRects();
      for (const rect of rects) {
        addWord(face.cased(word[0]), rect.left, rect.right, rect.top + face.ascent, face, node.parentElement, { vague: rects.length > 1 });
        if (rects.length > 1 && lines.length) lines.at(-1).whole = false;
      }
    }
  }

  function dateText(input) {
    if (input.type === "date") return input.value ? input.value.replace(/(\d+)-(\d+)-(\d+)/, "$2/$3/$1") : "mm/dd/yyyy";
    const [hour, minute] = input.value.split(":");
    return input.value ? `${String(hour % 12 || 12).padStart(2, "0")}:${minute} ${hour < 12 ? "AM" : "PM"}` : "--:-- --";
  }

  // The text inside a form control has no range, so it is measured and placed.
  function addInnerText(control) {
    const face = typeface(control), { style } = face, rect = control.getBoundingClientRect();
    const inset = (side) => parseFloat(style[`padding${side}`]) + parseFloat(style[`border${side}Width`]);
    const inner = [rect.left + inset("Left"), rect.top + inset("Top"), rect.right - inset("Right"), rect.bottom - inset("Bottom")];
    const clip = meet(clipOf(control), [rect.left, rect.top + 1, inner[2], rect.bottom - 1]);
    const add = (text, left, middle, more = {}) => {
      if (!text.trim()) return;
      const width = pen.measureText(text.trim()).width + (more.wider ?? 0), baseline = middle + (face.ascent - face.descent) / 2;
      addWord(text.trim(), left, left + width, baseline, face, control, { clip, ...more });
    };
    const middle = (inner[1] + inner[3]) / 2;
    if (control.matches("textarea")) {
      control.value.split("\n").forEach((line, row) => add(line, inner[0], inner[1] + (row + 0.5) * parseFloat(style.lineHeight)));
    } else if (control.matches("select[multiple]")) {
      for (const option of control.options) {
        const box = option.getBoundingClientRect();
        add(option.text, box.left + parseFloat(getComputedStyle(option).paddingLeft), (box.top + box.bottom - 1) / 2);
      }
    } else if (control.matches("select")) {
      add(face.cased(control.value), inner[0] + (style.appearance === "none" ? 0 : 4), middle);
    } else if (control.matches("[type=date],[type=time]")) {
      add(dateText(control), inner[0] + 1, middle, { wider: 5, hint: !control.value });
    } else if (control.matches("[type=text],[type=password]")) {
      const value = control.type === "password" ? "•".repeat(control.value.length) : control.value;
      add(value || control.placeholder, inner[0], middle, { hint: !value });
    }
  }

  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  for (let node; (node = walker.nextNode()); ) {
    if (node.nodeType === Node.TEXT_NODE) {
      if (node.data.trim() && !node.parentElement.closest("style,select,textarea,svg")) addTextNode(node);
    } else if (node.dataset?.truth) {
      const rects = node.getClientRects(), seen = rects.length && shown(edges(rects[0]), node, clipOf(node.parentElement));
      if (seen) marked.push({ ...JSON.parse(node.dataset.truth), ...seen, whole: seen.whole && rects.length === 1 });
      if (node.matches("input,select,textarea")) addInnerText(node);
    }
  }
  return JSON.stringify({ lines: lines.map(({ owner, baseline, ...line }) => line), marked, ignored });
}
