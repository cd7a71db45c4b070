// What can be seen of any page: which boxes show, which elements are painted, and where ::before and ::after lie.
(ignored) => {
  const memo = (compute, known = new Map()) => (key) => (known.has(key) || known.set(key, compute(key)), known.get(key));
  const css = memo((element) => getComputedStyle(element));
  const edges = (rect) => [rect.left, rect.top, rect.right, rect.bottom];
  const boxOf = memo((element) => edges(element.getBoundingClientRect()));
  const meet = (a, b) => [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
  const size = (box) => [box[2] - box[0], box[3] - box[1]];
  const area = (box) => Math.max(0, box[2] - box[0]) * Math.max(0, box[3] - box[1]);
  const px = (length) => parseFloat(length) || 0;
  const alpha = (colour) => +(colour.match(/^rgba\(.*, (.*)\)|\/ (.*)\)/)?.slice(1).find(Boolean) ?? 1);
  const opacity = memo((element) => (element ? css(element).opacity * opacity(element.parentElement) : 1));
  const screen = [0, 0, innerWidth, innerHeight];
  const drawn = (element) => css(element).visibility === "visible" && opacity(element) > 0.15;

  const ground = memo((element) => {
    if (!element) return [255, 255, 255];
    const colour = css(element).backgroundColor, share = alpha(colour), below = ground(element.parentElement);
    return colour.match(/[\d.]+/g).slice(0, 3).map((value, channel) => value * share + below[channel] * (1 - share));
  });
  const borders = (style) =>
    ["Top", "Right", "Bottom", "Left"].filter((side) => px(style[`border${side}Width`]) && alpha(style[`border${side}Color`]) > 0.04);

  // Whether the element's own box stands out from what lies behind it.
  function painted(element, leastBorders = 3) {
    const style = css(element), below = ground(element.parentElement);
    const tinted = ground(element).some((value, channel) => Math.abs(value - below[channel]) > 4);
    const shadow = style.boxShadow !== "none" && alpha(style.boxShadow.match(/^\w+\(.*?\)/)[0]) > 0.04;
    return tinted || shadow || borders(style).length >= leastBorders || style.backgroundImage.includes("gradient");
  }

  const hides = memo((element) => {
    const style = css(element), filled = element.matches("img,canvas,iframe") || style.backgroundImage.includes("gradient");
    return (filled ? 1 : alpha(style.backgroundColor)) * opacity(element) > 0.85;
  });

  function showsAt(element, x, y) {
    const own = (other) => element.contains(other);
    if (own(document.elementFromPoint(x, y))) return true;
    const stack = document.elementsFromPoint(x, y), depth = stack.findIndex(own);
    return depth >= 0 && !stack.slice(0, depth).some((other) => hides(other) && !other.contains(element));
  }

  // The part of a box that shows, or null. What is partly covered or cut is ignored: neither a target nor background.
  function shown(box, element, clip = screen) {
    const part = meet(box, clip), [width, height] = size(part);
    if (area(part) < 4 || !drawn(element)) return null;
    const points = [[0.5, 0.5], [0.15, 0.3], [0.85, 0.7]];
    const hits = points.filter(([x, y]) => showsAt(element, part[0] + x * width, part[1] + y * height)).length;
    if (!hits) return null;
    if (hits < points.length || height < Math.min(20, 0.7 * size(box)[1]) || width < 0.3 * size(box)[0]) {
      ignored.push(part);
      return null;
    }
    return { box: part, whole: area(part) > 0.93 * area(box) && part[2] > box[2] - 1 };
  }

  // The DOM gives no box for ::before or ::after, so it is worked out from the style and the element's content.
  function pseudo(element, which) {
    const style = getComputedStyle(element, which);
    if (/^(none|normal)$/.test(style.content) || style.display === "none" || style.visibility !== "visible" || style.opacity < 0.15) return null;
    const glyph = style.content.replace(/^"|"( \/ .*)?$/g, "").trim(), em = px(style.fontSize);
    const extent = (length, ...sides) => {
      const trim = sides.reduce((sum, side) => sum + px(style[`border${side}Width`]) + px(style[`padding${side}`]), 0);
      return length.endsWith("px") ? px(length) + (style.boxSizing === "border-box" ? 0 : trim) : glyph ? em : 0;
    };
    const width = extent(style.width, "Left", "Right"), height = extent(style.height, "Top", "Bottom"), own = boxOf(element);
    let left = (own[0] + own[2] - width) / 2, top = (own[1] + own[3] - height) / 2;
    if (style.position === "absolute") {
      const frame = css(element).position === "static" ? (element.offsetParent ?? document.body) : element;
      const shift = new DOMMatrix(style.transform);
      left = boxOf(frame)[0] + frame.clientLeft + px(style.left) + px(style.marginLeft) + shift.e;
      top = boxOf(frame)[1] + frame.clientTop + px(style.top) + px(style.marginTop) + shift.f;
    } else if (element.textContent.trim() || element.children.length) {
      const range = document.createRange(), before = which === "::before";
      range.selectNodeContents(element);
      const rect = [...range.getClientRects()].filter((each) => each.width).at(before ? 0 : -1);
      if (rect) {
        left = before ? rect.left - px(style.marginRight) - width : rect.right + px(style.marginLeft);
        top = (rect.top + rect.bottom - height) / 2;
      }
      if (style.float === "right") left = own[2] - px(css(element).paddingRight) - px(style.marginRight) - width;
    } else if (glyph && /start|left/.test(css(element).textAlign) && !/flex/.test(css(element).display)) {
      left = Math.min(left, own[0] + px(css(element).paddingLeft));
    }
    const inked = alpha(style.backgroundColor) > 0.04 || borders(style).length > 0 || style.backgroundImage !== "none";
    return { box: [left, top, left + width, top + height], glyph, inked, style };
  }

  return { css, edges, boxOf, meet, size, area, px, screen, drawn, borders, painted, shown, pseudo };
}
