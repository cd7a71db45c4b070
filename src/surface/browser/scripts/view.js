// Geometry across frames and shadow roots. A box is [left, top, right, bottom] in the top frame's CSS pixels.

const FRAMES = "iframe, frame, object, embed";
const styleOf = (element) => element.ownerDocument.defaultView.getComputedStyle(element);
const centreOf = ([left, top, right, bottom]) => [(left + right) / 2, (top + bottom) / 2];
const holds = (box, [x, y]) => x >= box[0] && x <= box[2] && y >= box[1] && y <= box[3];
const hasArea = (box) => box[2] > box[0] && box[3] > box[1];
const touches = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
const areLevel = (a, b) => Math.min(a[3], b[3]) - Math.max(a[1], b[1]) > Math.min(a[3] - a[1], b[3] - b[1]) / 2;
const unite = (a, b) => [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])];

function alphaOf(colour) {
  const written = /^rgba\(.*,\s*([\d.]+)\)$|\/\s*([\d.]+)\)$/.exec(colour);
  return written ? Number(written[1] ?? written[2]) : 1;
}

// Whether an element hides what lies under it. A dimming backdrop or a clear overlay does not.
function isOpaque(element) {
  if (!element.checkVisibility({ opacityProperty: true })) return false;
  const style = styleOf(element);
  const filled = element.matches(`${FRAMES}, img, video, canvas`) || style.backgroundImage !== "none";
  const inner = element.shadowRoot !== null; // What its shadow tree paints is not looked into.
  return (filled || inner ? 1 : alphaOf(style.backgroundColor)) * Number(style.opacity) > 0.85;
}

// A document, and where it shows in the top frame.
class View {
  constructor(document, outer = null, frame = null) {
    Object.assign(this, { document, outer, frame, x: 0, y: 0, zoom: 1 });
    if (outer) {
      const [left, top, right] = outer.boxOf(frame);
      const style = styleOf(frame);
      this.zoom = (right - left) / frame.offsetWidth || 1;
      this.x = left + (frame.clientLeft + parseFloat(style.paddingLeft)) * this.zoom;
      this.y = top + (frame.clientTop + parseFloat(style.paddingTop)) * this.zoom;
    }
    const { innerWidth, innerHeight } = document.defaultView;
    this.bounds = this.place({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });
  }

  // Null unless the element is a frame of the same origin.
  inside(element) {
    return element.contentDocument?.documentElement ? new View(element.contentDocument, this, element) : null;
  }

  place({ left, top, right, bottom }) {
    const { x, y, zoom } = this;
    return [x + left * zoom, y + top * zoom, x + right * zoom, y + bottom * zoom];
  }

  boxOf(elementOrRange) {
    return this.place(elementOrRange.getBoundingClientRect());
  }

  local([x, y]) {
    return [(x - this.x) / this.zoom, (y - this.y) / this.zoom];
  }

  // The elements at a point, from the top one down to the first that hides the rest.
  *exposedAt(point, root = this.document) {
    const top = root.elementFromPoint(...this.local(point));
    if (!top) return;
    yield top; // Most questions end here, and the whole stack costs far more.
    if (isOpaque(top)) return;
    for (const element of root.elementsFromPoint(...this.local(point))) {
      if (element === top) continue;
      yield element;
      if (isOpaque(element)) return;
    }
  }

  // Whether an element shows at a point, neither clipped nor covered.
  shows(element, point) {
    for (const exposed of this.exposedAt(point, element.getRootNode())) {
      if (exposed === element) return !this.outer || this.outer.shows(this.frame, point);
    }
    return false;
  }
}
