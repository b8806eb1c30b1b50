// Differences as tables: two texts side by side, and values.

// What is long scrolls in its own box, so that the plots and the command stay in reach.
const scroller = (content) => element("div", { class: "scroller" }, content);

function diffSide(side, number, line) {
  const state = line === null ? "absent" : Array.isArray(line) ? "changed" : "same";
  const pieces = [line ?? ""].flat().map((text, at) => (at % 2 ? element("mark", {}, text) : text));
  return [
    element("td", { class: `number ${side} ${state}` }, line !== null && String(number)),
    element("td", { class: `line ${side} ${state}` }, pieces),
  ];
}

function diffRow(row) {
  if (!Array.isArray(row)) {
    const words = row ? `${counted(row, "changed line")} left out` : "⋯";
    return element("tr", { class: "gap" }, element("td", { colspan: 4 }, words));
  }
  const [standardNumber, actualNumber, standard, actual = standard] = row;
  return element("tr", {}, diffSide("standard", standardNumber, standard),
    diffSide("actual", actualNumber, actual));
}

// Why the two sides of these pairs differ, where they would look the same.
function unseenDifferences(pairs) {
  const sentences = unseenNames(pairs.flat().join(""));
  // Firefox would normalise all stray bytes to one character, so they are spelled out first.
  const composed = (text = "") => visible(text).normalize();
  if (pairs.some(([a, b]) => a && a !== b && composed(a) === composed(b))) {
    sentences.push("Some differ only in how Unicode composes their letters.");
  }
  return sentences.length > 0 && element("p", { class: "unseen" }, sentences.join(" "));
}

function diffTable(rows) {
  const lastLine = Math.max(...rows.filter(Array.isArray).flatMap((row) => row.slice(0, 2)));
  const columns = [element("col", { style: `width: ${String(lastLine).length + 4}ch` }),
    element("col")];
  const heading = (words) => element("th", { colspan: 2, scope: "colgroup" }, words);
  const leftOut = rows.filter(Number.isInteger).reduce((sum, count) => sum + count, 0);
  return [
    scroller(element("table", { class: "diff" },
      element("colgroup", {}, columns, columns.map((column) => column.cloneNode())),
      element("thead", {}, element("tr", {}, heading("Standard"), heading("Actual"))),
      element("tbody", {}, rows.map(diffRow)))),
    unseenDifferences(changedLines(rows)),
    leftOut > 0 && remark(`This diff is cut: ${counted(leftOut, "changed line")} left out.`),
  ];
}

function plainTable(headings, rows) {
  const row = (tag, cells) => element("tr", {}, cells.map((cell) => element(tag, {}, cell)));
  return scroller(element("table", { class: "values" },
    element("thead", {}, row("th", headings)),
    element("tbody", {}, rows.map((cells) => row("td", cells)))));
}

function valueTable(values, count) {
  const side = (text) => (text === undefined ? "(none)" : text || '""');
  const rows = values.map((value) => [
    value.where, side(value.standard), side(value.actual),
    ...(value.error > 0 ? distinctLabels(value.error, value.limit) : ["", ""]),
  ]);
  return [
    plainTable(["Where", "Standard", "Actual", "Error", "Limit"], rows),
    unseenDifferences(values.map(({ standard, actual }) => [standard, actual])),
    count > values.length && remark(`Listed: ${values.length} of ${whole(count)} differences.`),
  ];
}

// The lines of a summary: one for each column, block or dataset that moved.
const whatMoved = (lines) => lines?.map((line) => element("p", { class: "moved" }, line));

// Text that ttrun laid out itself. It may hold a unified diff.
function detailText(text) {
  const classes = { "-": "standard changed", "+": "actual changed" };
  return scroller(element("pre", { class: "detail" }, text.trimEnd().split("\n").map(
    (line) => element("span", { class: classes[line[0]] ?? "" }, `${line}\n`))));
}
