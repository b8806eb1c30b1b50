// The run's data, as src/report/html writes it. A test's details are parsed when they are needed.

const VERDICTS = ["pass", "skip", "known", "fail", "broken"];

const run = JSON.parse(document.getElementById("run-data").textContent);
const tests = run.tests.map(([id, verdict, seconds, isFlaky, summary], index) => (
  { id, verdict: VERDICTS[verdict], seconds, isFlaky: Boolean(isFlaky), summary, index }));
const changes = run.changes.map((change) => ({
  ...change,
  example: tests[change.example],
  tests: [...new Set(change.tests)].sort((a, b) => a - b).map((index) => tests[index]),
}));

let detailLines;

function detailsOf(test) {
  detailLines ??= document.getElementById("details-data").textContent.split("\n");
  return JSON.parse(detailLines[test.index]);
}

const hasResult = (test, result) => (result === "flaky" ? test.isFlaky : test.verdict === result);

// The text of one side of a row of a diff; see src/report/html/rows.h.
const lineText = (line) => (Array.isArray(line) ? line.join("") : line ?? "");

function changedLines(rows) {
  return rows.filter((row) => Array.isArray(row) && typeof row[2] !== "string")
    .map((row) => row.slice(2).map(lineText));
}

// As the page shows them, and in lower case.
const searchable = (texts) => visible(texts.flat(Infinity).join("\n")).toLowerCase();

function findingTexts(finding) {
  const { message, name, place, reason, advice, detail, notes, summary, words } = finding;
  return [
    message, name, place, reason, advice, detail, notes, summary, words,
    finding.values?.map((value) => [value.where, value.standard, value.actual]),
    finding.rows?.filter(Array.isArray).map((row) => row.slice(2).map(lineText)),
  ];
}

// An id may be cut short, as for ttapprove.
function isIdOf(change, word) {
  return word.length >= 4 && change.ids.some((id) => id.startsWith(word));
}

// The forms of a change differ in their numbers, so those of its example tell nothing of the rest.
function changeHolds(change, word) {
  change.searched ??= searchable([change.gist, changedLines(change.rows ?? [])]);
  return isIdOf(change, word) ||
    ((change.forms === 1 || !/\d/.test(word)) && change.searched.includes(word));
}

// Whether a test holds every word, in itself or in one of its changes.
function searchFor(words) {
  const holders = words.map((word) => new Set(
    changes.filter((change) => changeHolds(change, word)).flatMap((change) => change.tests)));
  return (test) => words.every((word, at) => {
    test.searched ??= searchable(
      [test.id, test.summary, detailsOf(test).findings.map(findingTexts)]);
    return holders[at].has(test) || test.searched.includes(word);
  });
}
