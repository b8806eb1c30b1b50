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

function findingTexts(finding) {
  const { message, name, place, reason, advice, detail } = finding;
  return [
    message, name, place, reason, advice, detail, finding.notes, finding.summary,
    finding.values?.map((value) => [value.where, value.standard, value.actual]),
    finding.rows?.filter(Array.isArray).map((row) => row.slice(2).map(lineText)),
  ];
}

function searchedText(test) {
  test.searched ??= [test.id, test.summary, detailsOf(test).findings.map(findingTexts)]
    .flat(Infinity).join("\n").toLowerCase();
  return test.searched;
}

// `words` are in lower case, and it must hold them all.
const testHolds = (test, words) => words.every((word) => searchedText(test).includes(word));
