// Reads the truth off any page, in the form that pages/measure.js gives. What is doubtful goes into `ignored`.
(lineReader, viewer, controlFinder, namer) => {
  const ICON_SIDE = 44, ICON_GLYPH = /^[\uE000-\uF8FF\u2190-\u2BFF]$/, CLICKABLE = "a,button,[role=button],summary";
  const reachable = new CSSStyleSheet();
  reachable.replaceSync("*{pointer-events:auto!important}");
  document.adoptedStyleSheets = [reachable];
  const marked = [], ignored = [], view = viewer(ignored), controlOf = controlFinder(view), { wordsOf, nameOf, rowOf } = namer(view);
  const { css, boxOf, meet, size, area, px, screen, drawn, shown, pseudo } = view;
  const { lines, addTextNode, addInnerText } = lineReader({
    shown, clipOf: () => screen, meet, ignored, owners: "button,input,select,textarea,td,th,li,.btn,.badge,.label", headings: "h1,h2,h3,h4,legend",
  });
  const ignore = (box, element) => ignored.push(...[shown(box, element)?.box].filter(Boolean));
  const inToggle = ([left, top, right, bottom]) =>
    marked.some(({ kind, box }) => /checkbox|radio/.test(kind) && area(meet(box, [left, top, right, bottom])) > 10);

  function addControl(element, { kind, on, box, loose, opaque, ...state }) {
    if (kind === "doubtful") return ignore(box, on);
    const seen = shown(box, on), { record, column } = rowOf(element);
    if (!seen) return;
    if (/button|field/.test(kind)) state.disabled = element.matches(":disabled,.disabled,.disabled>*");
    const name = (kind === "button" || !record ? nameOf(element, kind) : "") || (kind === "button" ? "" : (column ?? ""));
    marked.push({ kind, name, record, type: element.type, ...state, ...seen });
  }

  function addIcon(box, element) {
    const [width, height] = size(box), side = Math.max(width, height);
    if (side < 5 || Math.min(width, height) < 3 || inToggle(box)) return;
    if (side > ICON_SIDE || side > 2.6 * Math.min(width, height) || /avatar|circle|user-image/.test(element.matches("img,span") ? element.className : "")) {
      return ignore(box, element);
    }
    const holder = element.closest(CLICKABLE), seen = shown(box, element), target = !!holder && !holder.innerText?.trim();
    if (seen) marked.push({ kind: "icon", name: "", classes: element.getAttribute("class") ?? "", target, record: rowOf(element).record, ...seen });
  }

  function addPictures(element) {
    const style = css(element), box = boxOf(element), empty = !element.textContent.trim() && !element.children.length;
    const small = Math.max(...size(box)) <= ICON_SIDE, pictured = /url/.test(style.backgroundImage + style.maskImage);
    if (element.matches("svg,img,canvas") || /material.icons/i.test(style.fontFamily)) return addIcon(box, element);
    if (element.matches("input,select,textarea")) return;
    if (empty && (element.matches(".caret,.select2-selection__arrow b") || (pictured && small))) return addIcon(box, element);
    if (pictured && style.backgroundRepeat === "no-repeat" && (empty || size(box)[1] < 2 * ICON_SIDE) && !inToggle(box)) {
      ignore(empty || px(style.paddingLeft) < 12 ? box : [box[0], box[1], box[0] + px(style.paddingLeft), box[3]], element);
    }
    for (const part of [pseudo(element, "::before"), pseudo(element, "::after")]) {
      if (!part || Math.max(...size(part.box)) > 2 * ICON_SIDE) continue;
      const arrow = !part.glyph && part.style.borderTopWidth !== part.style.borderBottomWidth && Math.max(...size(part.box)) < 14;
      if (ICON_GLYPH.test(part.glyph) || arrow || /url/.test(part.style.backgroundImage + part.glyph)) addIcon(part.box, element);
      else if (part.glyph && !inToggle(part.box)) ignored.push(meet(part.box, screen));
    }
  }

  function addWords(element) {
    const kind = element.matches("a[href],button") ? "link" : element.matches("h1,h2,h3,h4,th,legend") ? "text" : element.matches("td") && "cell";
    const rects = element.getClientRects(), name = kind && rects.length === 1 && wordsOf(element);
    if (!name || (kind !== "link" && element.querySelector("a,input,button"))) return;
    const { record, column } = rowOf(element), seen = (kind !== "cell" || column) && shown(boxOf(element), element);
    if (seen) marked.push({ kind, name: kind === "cell" ? column : name, record, ...seen });
  }

  function visit(element) {
    if (css(element).display === "none" && !element.matches("input") || element.matches("script,style,noscript")) return;
    const near = area(meet(boxOf(element), screen)) > 0, control = (near || element.matches("input")) && controlOf(element);
    if (control) addControl(element, control);
    if (control?.opaque) return;
    if (near && drawn(element)) {
      addPictures(element);
      if (!control) addWords(element);
      if (element.matches("input,select,textarea")) addInnerText(element);
    }
    if (element.matches("svg,select,textarea") || /material.icons/i.test(css(element).fontFamily)) return;
    for (const child of element.matches("details:not([open])") ? element.querySelectorAll(":scope>summary") : element.childNodes) {
      if (child.nodeType === Node.ELEMENT_NODE) visit(child);
      else if (child.nodeType === Node.TEXT_NODE && near && child.data.trim()) addTextNode(child);
    }
  }

  visit(document.body);
  document.adoptedStyleSheets = [];
  return JSON.stringify({ lines: lines.map(({ owner, baseline, ...line }) => line), marked, ignored: ignored.filter(area) });
}
