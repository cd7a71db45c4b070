// Reads the truth off a generated page: its text lines, its marked elements, and the regions that are neither.
(lineReader) => {
  const cover = document.querySelector("[data-cover]");
  const edges = (rect) => [rect.left, rect.top, rect.right, rect.bottom];
  const meet = (a, b) => [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
  const area = (box) => Math.max(0, box[2] - box[0]) * Math.max(0, box[3] - box[1]);
  const clips = new Map([[document.body, [0, 0, innerWidth, innerHeight]]]);
  const marked = [], ignored = [];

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

  const { lines, addTextNode, addInnerText } = lineReader({
    shown, clipOf, meet, ignored, owners: "button,input,select,textarea,td,th,.xtab,[data-cover],[id]", headings: "[data-heading]",
  });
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
