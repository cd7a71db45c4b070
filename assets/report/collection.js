// Draws the plots and the list from the rollouts that the filters leave.
const OUTCOMES = ["pass", "fail", "error", "unknown"];
const ROWS_AT_ONCE = 200;
const MOST_COLUMNS = 12;
const byId = (id) => document.getElementById(id);

// Strings among the children become text, and never markup.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function stack(name, rows, most) {
  const counts = OUTCOMES.map((outcome) => [outcome, rows.filter((row) => row.outcome === outcome).length]).filter(([, count]) => count);
  const title = `${name}: ${counts.map(([outcome, count]) => `${count} ${outcome}`).join(", ") || "none"}`;
  const parts = counts.map(([outcome, count]) => make("i", { className: outcome, style: `flex-basis: ${(100 * count) / most}%` }));
  return make("div", { className: "stack", role: "img", title }, ...parts);
}

function drawBars(id, filter, rows) {
  const groups = [...Map.groupBy(rows, (row) => row[filter])];
  const most = groups.reduce((most, [, group]) => Math.max(most, group.length), 0);
  const bars = groups.flatMap(([name, group]) => [
    make("span", {}, name),
    stack(name, group, most),
    make("small", {}, `${group.filter((row) => row.outcome === "pass").length} of ${group.length}`),
  ]);
  byId(id).replaceChildren(...bars);
}

function drawHistogram(measure, rows) {
  const largest = rows.reduce((largest, row) => Math.max(largest, row[measure]), 1);
  const decade = 10 ** Math.floor(Math.log10(largest / MOST_COLUMNS));
  const round = [1, 2, 5, 10, 20].map((factor) => factor * decade).find((width) => width * MOST_COLUMNS > largest);
  const width = Math.max(round, measure === "steps" ? 1 : 0.5);
  const bins = Array.from({ length: Math.floor(largest / width) + 1 }, () => []);
  for (const row of rows) bins[Math.floor(Math.max(row[measure], 0) / width)].push(row);
  const most = Math.max(...bins.map((bin) => bin.length));
  const column = (bin, index) =>
    make("div", {}, make("small", {}, bin.length || ""), stack(`From ${index * width}`, bin, most), make("small", {}, index * width));
  byId(measure).replaceChildren(...bins.map(column));
}

function line(row) {
  const tag = (word) => make("span", { className: `tag ${word}` }, word);
  const name = row.path ? make("a", { href: `./${row.path.map(encodeURIComponent).join("/")}` }, row.key) : row.key;
  const account = row.outcome === "pass" ? "" : make("div", { className: "soft" }, row.account ?? "");
  const cells = [[name], [tag(row.outcome)], [tag(row.claim)], [row.steps], [row.seconds.toFixed(1)], [row.tokens], [row.reason, account]];
  return make("tr", {}, ...cells.map((content) => make("td", {}, ...content)));
}

addEventListener("DOMContentLoaded", () => {
  const all = JSON.parse(byId("collection").dataset.rows).map((row) => ({ ...row, claim: row.claim ?? "none" }));
  const filters = ["task", "outcome", "claim"];
  const inputs = [...filters, "words", "order"].map(byId);
  let chosen = all;

  function listMore() {
    const listed = byId("rows").children.length;
    byId("rows").append(...chosen.slice(listed, listed + ROWS_AT_ONCE).map(line));
    byId("more").hidden = listed + ROWS_AT_ONCE >= chosen.length;
  }

  function draw() {
    const [words, order] = [byId("words").value.toLowerCase(), byId("order").value];
    const wanted = filters.map((filter) => [filter, byId(filter).value]).filter(([, value]) => value);
    const mentions = (row) => `${row.key} ${row.reason} ${row.account ?? ""}`.toLowerCase().includes(words);
    chosen = all.filter((row) => wanted.every(([filter, value]) => row[filter] === value) && mentions(row));
    if (order) chosen.sort((one, other) => other[order] - one[order]);
    byId("count").value = `${chosen.length} of ${all.length} rollouts`;
    drawBars("by-task", "task", chosen);
    drawBars("by-claim", "claim", chosen);
    drawHistogram("steps", chosen);
    drawHistogram("seconds", chosen);
    byId("rows").replaceChildren();
    listMore();
    // The way back from a rollout's report finds the filters as they were.
    history.replaceState(null, "", `#${new URLSearchParams(inputs.filter((input) => input.value).map((input) => [input.id, input.value]))}`);
  }

  for (const filter of filters) {
    byId(filter).append(...[...new Set(all.map((row) => row[filter]))].sort().map((name) => new Option(name, name)));
  }
  const remembered = new URLSearchParams(location.hash.slice(1));
  for (const input of inputs) Object.assign(input, { value: remembered.get(input.id) ?? "", oninput: draw });
  byId("more").onclick = listMore;
  byId("clear").onclick = () => {
    for (const input of inputs) input.value = "";
    draw();
  };
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === byId("words")) return;
    event.preventDefault();
    byId("words").focus();
  });
  draw();
});
