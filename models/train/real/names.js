// The words by which a person would ask for an element of any page.
({ boxOf, area, drawn }) => {
  const MOST_WORDS = 6;

  function wordsOf(element) {
    if (!element || !drawn(element) || area(boxOf(element)) < 30 || element.querySelector("select,textarea")) return "";
    const words = (element.innerText ?? "").replace(/[\uE000-\uF8FF]/g, "").trim().replace(/[\s:*]+$/, "");
    return /\n|,/.test(words) || !/[\p{L}\d]/u.test(words) || words.split(/\s+/).length > MOST_WORDS ? "" : words.replace(/\s+/g, " ");
  }

  // Many forms tie no label to a control: it is then the words just before it, or before what holds it.
  function labelBefore(control) {
    for (let on = control, depth = 0; on && depth < 5; on = on.parentElement, depth++) {
      const before = on.previousElementSibling;
      if (before?.matches("label,th,td:first-child,dt,.form-label") && !before.querySelector("input,a")) return wordsOf(before);
      if (before?.matches("label,.form-group,.field,tr,li")) break;
    }
    return "";
  }

  function nameOf(element, kind) {
    if (/^(button|tab|link|text)$/.test(kind)) return element.matches("input") ? element.value.trim() : wordsOf(element);
    const label = [...(element.labels ?? [])].map(wordsOf).find(Boolean);
    if (!label && element.nextElementSibling?.matches("b")) return wordsOf(element.nextElementSibling);
    if (/^(checkbox|radio)$/.test(kind)) return label || wordsOf(element.parentElement);
    return label || labelBefore(element) || (element.value ? "" : (element.placeholder ?? "").replace(/[.…]+$|,/g, ""));
  }

  // A row of a table with column headings is a record, known by its first cell of words.
  function rowOf(element) {
    const cell = element.closest("tbody>tr>td"), heads = cell?.closest("table").tHead?.rows[0]?.cells;
    if (!heads || heads.length !== cell.parentElement.cells.length) return {};
    const firsts = [...cell.closest("tbody").rows].map((row) => wordsOf(row.cells[0]));
    const varies = (other) => other.cellIndex || new Set(firsts).size > 1;
    const key = [...cell.parentElement.cells].find((other) => /\p{L}{3}/u.test(wordsOf(other)) && varies(other));
    return key && key !== cell ? { record: wordsOf(key), column: wordsOf(heads[cell.cellIndex]) } : {};
  }

  return { wordsOf, nameOf, rowOf };
}
