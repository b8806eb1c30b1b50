// The entries of the two lists: a test with its findings, and a change with its tests.

const badge = (result) => element("span", { class: `badge ${result}` }, result);

function commandBox(kind, label, command) {
  // It must work when it is selected by hand, so only what would reorder it is spelled out.
  const text = element("code", {}, new Text(command.replace(/\p{Bidi_Control}/gu, spelled)));
  const copy = button({ class: "copy", "aria-live": "polite" }, "Copy", async () => {
    getSelection().selectAllChildren(text);
    try {
      await navigator.clipboard.writeText(command);
      copy.textContent = "Copied";
    } catch {
      copy.textContent = "Selected";
    }
  });
  copy.addEventListener("blur", () => { copy.textContent = "Copy"; });
  return element("div", { class: `command ${kind}` },
    element("span", { class: "label" }, label), text, copy);
}

function adviceBox({ advice }, label) {
  return advice && element("div", { class: "advice" },
    element("span", { class: "label" }, label), element("pre", {}, advice.trimEnd()));
}

const noteLines = (notes) => notes?.map((note) => element("p", {}, `Note: ${note}`));

// All that a finding has to show, but for its heading.
function evidence(finding) {
  const { trouble, notes, summary, values, rows, detail, plots, pictures, series } = finding;
  const valueCount = finding.total_values;
  return [
    trouble && remark(`It could not be compared again for this report: ${trouble}`),
    finding.isCut && remark("The page has no room for more details. Run this test alone for them."),
    noteLines(notes),
    whatMoved(summary),
    values?.length > 0 && valueTable(values, valueCount),
    rows && diffTable(rows),
    detail && detailText(detail),
    plots && columnPlots(finding),
    pictures && arrayPictures(finding),
    series && convergencePlot(series),
  ];
}

function findingBlock(finding) {
  const { name, message, place, reason } = finding;
  return element("div", { class: `finding ${VERDICTS[finding.verdict]}` },
    element("h3", {}, element("span", {}, name && `${name}: `, message),
      place && element("span", { class: "place" }, place)),
    reason && remark(`Reason: ${reason}`),
    adviceBox(finding, "Advice"),
    evidence(finding));
}

function testFacts({ attempts, assertions, toleranceUsed, sandbox }) {
  return [
    attempts && counted(attempts, "attempt"),
    assertions && `assertions: ${assertions[0]} passed, ${assertions[1]} failed`,
    toleranceUsed && `uses ${rounded(100 * toleranceUsed)}% of its tolerance`,
    sandbox && `files in ${sandbox}`,
  ].filter(Boolean).join(" · ");
}

function testBody(test) {
  const details = detailsOf(test);
  const { commands, findings, findingsLeftOut, measured, operand, refusal, typedId } = details;
  const facts = testFacts(details);
  const body = [
    findings.map(findingBlock),
    findingsLeftOut && remark(`Left out: ${counted(findingsLeftOut, "more finding")}.`),
    measured?.length > 0 &&
      plainTable(["Measured", "Value"], measured.map((pair) => pair.map(String))),
    commands?.map((command) => element("p", {}, "It ran ", element("code", {}, command))),
    run.approve && operand && commandBox("approve", "Approve this test", `${run.approve} ${operand}`),
    run.rerun && typedId && commandBox("rerun", "Run it again", `${run.rerun} --id ${typedId}`),
    refusal && remark(`Its output cannot be approved, since ${refusal}.`),
    facts && remark(facts),
  ].flat().filter(Boolean);
  return body.length ? body : remark(test.summary ?? "Everything was checked and agreed.");
}

function testEntry(test, isOpen = false) {
  return addressed("test", test.id, disclosure({ class: "test" }, [
    badge(test.verdict), test.isFlaky && badge("flaky"),
    element("span", { class: "title" }, test.id),
    element("span", { class: "gist" }, test.summary),
    element("span", { class: "aside" }, duration(test.seconds)),
  ], () => testBody(test), isOpen));
}

// The worst plot that has something wrong among these rows of a diff.
function worstPlotAmong(plots, rows) {
  const [first, last] = extent(rows.filter((row) => Array.isArray(row?.[2])).map(([line]) => line));
  return plots.find((plot) => samplesOf(plot).some(
    ({ row, offends }) => offends && row >= first && row <= last));
}

function hunkEvidence({ summary, rows }, finding) {
  const plot = summary.length > 0 && worstPlotAmong(finding.plots ?? [], rows);
  return [
    whatMoved(summary),
    diffTable(rows),
    noteLines(finding.notes),
    plot && columnPlot(plot),
  ];
}

function changeBody(change) {
  const { example, forms, places, rows } = change;
  const finding = detailsOf(example).findings[change.finding] ?? {};
  const among = counted(change.tests.length, "test") +
    (places > change.tests.length ? `, in ${whole(places)} places` : "");
  return [
    remark("As seen in ", element("code", {}, example.id),
      forms > 1 && `, the worst of ${whole(forms)} forms that ` +
        (change.isNoise ? "are all noise" : "differ only in their numbers"), "."),
    adviceBox(finding, "Advice on that test's whole file"),
    rows ? hunkEvidence(change, finding) : evidence(finding),
    run.approve && (change.approvable ?
      commandBox("approve", `Approve in ${among}`, `${run.approve} --change ${change.id}`) :
      remark("It cannot be approved: there is no standard that could be written.")),
    pagedList(change.tests, (test) => testEntry(test), 5),
  ];
}

function changeEntry(change, isOpen) {
  return addressed("change", change.id, disclosure({ class: "change" }, [
    element("span", { class: "badge fail" }, counted(change.tests.length, "test")),
    element("span", { class: "title" }, change.name),
    element("span", { class: "gist" }, change.gist),
    element("code", { class: "aside" }, change.id),
  ], () => changeBody(change), isOpen));
}
