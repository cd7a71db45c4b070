// Says what control an element of any page is: `{kind, box, on}`, where `on` is the element that is drawn for it.
({ css, boxOf, size, area, drawn, painted, pseudo }) => {
  const SELECTS = `.select2-selection--single,.select2-choice,.ts-wrapper.single .ts-control,.selectize-control.single .selectize-input,
    .ui.selection.dropdown`;
  const FIELDS = `.select2-selection--multiple,.select2-choices,.ts-wrapper.multi .ts-control,.selectize-control.multi .selectize-input,
    .tagsinput,.CodeMirror,.cm-editor,[contenteditable=true]`;
  const TABS = "[role=tab],.nav-tabs>li>a,.nav-tabs .nav-link,.tabular.menu .item,.pointing.menu .item,a.tab,a.tab_pressed";
  const BUTTONS = "button,[role=button],.btn,.button,.page-link,.pagination a,.paginate_button";
  const DOUBTFUL = `iframe,video,object,embed,[type=file],[type=color],[type=image],[type=datetime-local],[type=month],[type=week],
    .irs,.noUi-target,.slider,.bootstrap-switch,.monaco-editor`;
  const doubt = (on) => ({ kind: "doubtful", on, box: boxOf(on) });
  const as = (kind, on, more) => ({ kind, on, box: boxOf(on), ...more });
  const hidden = (element) => !drawn(element) || area(boxOf(element)) < 30 || boxOf(element)[2] < 0 || css(element).clip !== "auto";

  // A hidden box is stood in for by the largest small shape near it.
  function toggle(input) {
    const state = { checked: input.checked }, labels = [...input.labels];
    const near = [input.parentElement, input.nextElementSibling, ...labels, ...labels.flatMap((label) => [...label.querySelectorAll("*")])];
    if (!hidden(input)) return as(input.type, input, state);
    const shapes = near.filter((on) => on && on !== input && drawn(on) && area(boxOf(on))).flatMap((on) => {
      const own = !on.textContent.trim() && (painted(on) || css(on).backgroundImage !== "none"), before = pseudo(on, "::before");
      return [own && { on, box: boxOf(on) }, before?.inked && { on, box: before.box, loose: true }];
    });
    const fits = ([width, height]) => height >= 10 && height <= 34 && width > 0.8 * height && width < 2.8 * height;
    const [shape] = shapes.filter((each) => each && fits(size(each.box))).sort((a, b) => area(b.box) - area(a.box));
    if (shape && !/color|image/.test(input.className)) return { kind: input.type, ...shape, ...state };
    return labels[0] && !labels[0].matches(BUTTONS) ? doubt(labels[0]) : null;
  }

  // A bare input often lies in a box that is drawn for it, with icons beside it.
  function field(input) {
    const [width, height] = size(boxOf(input));
    for (let on = input, depth = 0; on && depth < 3; on = on.parentElement, depth++) {
      if (size(boxOf(on))[1] > height + 26 || size(boxOf(on))[0] > width + 130) break;
      if (painted(on, on === input ? 1 : 3)) return as("field", on);
    }
    return input.placeholder ? as("field", input) : doubt(input);
  }

  return (element) => {
    if (element.matches("input[type=checkbox],input[type=radio]")) return toggle(element);
    if (hidden(element)) return null;
    if (element.matches(DOUBTFUL)) return { ...doubt(element), opaque: true };
    if (element.parentElement?.closest(`${SELECTS},${FIELDS}`)) return null;
    if (element.matches(SELECTS)) return as("select", element);
    if (element.matches(FIELDS)) return painted(element, 1) || painted(element.parentElement) ? as("field", element) : doubt(element);
    if (element.matches("select")) return as(element.multiple || element.size > 1 ? "list" : "select", element);
    if (element.matches("[type=range]")) return as("slider", element);
    if (element.matches("input[type=submit],input[type=button],input[type=reset]")) return painted(element) ? as("button", element) : null;
    if (element.matches("input,textarea")) return field(element);
    const [width, height] = size(boxOf(element));
    if (height > 70) return null;
    if (element.matches(TABS)) {
      const checked = element.matches(".active,.active>*,[aria-selected=true],.tab_pressed");
      return element.closest(".nav-pills,.flex-column,.list-group") ? null : as("tab", element, { checked });
    }
    if (!element.matches(`${BUTTONS},a[href],summary`) || !painted(element)) return null;
    // The lit entry of a menu or a list is text.
    if (element.matches(".dropdown-item,.list-group-item,.nav-link")) return null;
    if (element.matches(BUTTONS)) return as("button", element);
    return width < 160 ? doubt(element) : null;
  };
}
