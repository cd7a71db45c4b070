// Closed shadow roots, once sealed.rs has handed them over. This world has prototypes of its own, so the page sees nothing.

const closedRoots = new WeakMap();
const triedAsHosts = new WeakSet();
const openRoot = Object.getOwnPropertyDescriptor(Element.prototype, "shadowRoot").get;

Object.defineProperty(Element.prototype, "shadowRoot", {
  get() {
    return openRoot.call(this) ?? closedRoots.get(this) ?? null;
  },
});

handeye.reveal = (root) => void closedRoots.set(root.host, root);

// An element that shows something in one of the boxes, though it seems to be empty. Each is given once.
handeye.possibleHost = (boxes) => {
  for (const point of boxes.map(centreOf)) {
    let element = document.elementFromPoint(...point);
    for (let inner; (inner = element?.shadowRoot?.elementFromPoint(...point)) && inner !== element; ) element = inner;
    const mayHost = element?.localName.includes("-") || (element?.matches("div, section, main") && element.offsetWidth > 100);
    if (mayHost && !element.shadowRoot && !element.children.length && !element.textContent.trim() && !triedAsHosts.has(element)) {
      triedAsHosts.add(element);
      return element;
    }
  }
};
