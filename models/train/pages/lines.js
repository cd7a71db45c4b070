// Gathers a page's text into lines. `shown` says what part of a box can be seen; no line runs from one of `owners` to another.
({ shown, clipOf, meet, ignored, owners, headings }) => {
  const CASES = {
    uppercase: (text) => text.toUpperCase(),
    lowercase: (text) => text.toLowerCase(),
    capitalize: (text) => text.replace(/(?<!\S)\p{L}/gu, (letter) => letter.toUpperCase()),
  };
  const ALIGNMENTS = { center: 0.5, right: 1, end: 1 }, SPINNER = 15;
  const pen = document.createElement("canvas").getContext("2d");
  const lines = [];

  function typeface(element) {
    const style = getComputedStyle(element);
    pen.font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    pen.letterSpacing = style.letterSpacing === "normal" ? "0px" : style.letterSpacing;
    const { fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = pen.measureText("x");
    const cased = CASES[style.textTransform] ?? ((text) => text);
    return { style, size: parseFloat(style.fontSize), ascent, descent, cased };
  }

  // Boxes hang on the baseline and not on the font's own margins, which no picture shows.
  function addWord(text, left, right, baseline, face, element, more = {}) {
    const seen = shown([left, baseline - 0.9 * face.size, right, baseline + 0.25 * face.size], element, more.clip);
    if (!seen) return;
    const owner = element.closest(owners);
    const word = { text, box: seen.box, link: !!element.closest("a") };
    const last = lines.at(-1), gap = last ? left - last.box[2] : 0;
    if (last?.owner === owner && Math.abs(last.baseline - baseline) < 0.3 * face.size && gap > -2 && gap < 0.7 * face.size) {
      last.text += (gap > 0.12 * face.size ? " " : "") + text;
      last.box = [last.box[0], Math.min(last.box[1], seen.box[1]), seen.box[2], Math.max(last.box[3], seen.box[3])];
      last.whole &&= seen.whole;
      last.words.push(word);
    } else {
      const heading = !!element.closest(headings);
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
      const room = inner[2] - inner[0] - (control.type === "number" ? SPINNER : 0);
      const slack = control.matches("input") ? Math.max(0, room - width) * (ALIGNMENTS[style.textAlign] ?? 0) : 0;
      addWord(text.trim(), left + slack, left + slack + width, baseline, face, control, { clip, ...more });
    };
    const middle = (inner[1] + inner[3]) / 2;
    if (control.matches("textarea")) {
      const rows = (control.value || control.placeholder).split("\n"), pitch = parseFloat(style.lineHeight) || face.ascent + face.descent;
      const wraps = style.whiteSpace !== "pre" && rows.some((line) => pen.measureText(line).width > inner[2] - inner[0] - 16);
      if (wraps || control.scrollTop) ignored.push(clip);
      else rows.forEach((line, row) => add(line, inner[0], inner[1] + (row + 0.5) * pitch, { hint: !control.value }));
    } else if (control.matches("select") && (control.multiple || control.size > 1)) {
      for (const option of control.options) {
        const box = option.getBoundingClientRect();
        add(option.text, box.left + parseFloat(getComputedStyle(option).paddingLeft), (box.top + box.bottom - 1) / 2);
      }
    } else if (control.matches("select")) {
      add(face.cased(control.selectedOptions[0]?.text ?? ""), inner[0] + (style.appearance === "none" ? 0 : 4), middle);
    } else if (control.matches("[type=date],[type=time]")) {
      add(dateText(control), inner[0] + 1, middle, { wider: 5, hint: !control.value });
    } else if (control.matches("[type=submit],[type=button],[type=reset]")) {
      add(face.cased(control.value), inner[0], middle);
    } else if (/^(text|password|search|email|url|tel|number)$/.test(control.type)) {
      const value = control.type === "password" ? "•".repeat(control.value.length) : control.value;
      add(value || control.placeholder, inner[0] + parseFloat(style.textIndent), middle, { hint: !value });
    }
  }

  return { lines, addTextNode, addInnerText };
}
