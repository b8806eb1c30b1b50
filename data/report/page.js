// The page as a whole: its summary, the search and filters, the theme and the keys.

const find = (selector) => document.querySelector(selector);
const countOf = (result) => tests.filter((test) => hasResult(test, result)).length;
const WORST_FIRST = [...VERDICTS].reverse();

function showSummary() {
  const started = new Date(1000 * run.started);
  find("#about").replaceChildren(element("span", {}, [
    counted(run.planned, "test"),
    run.shard && `shard ${run.shard[0]} of ${run.shard[1]}`,
    duration(run.seconds),
    started.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
    run.root,
  ].filter(Boolean).join(" · ")));

  const shares = WORST_FIRST.map((verdict) => [verdict, countOf(verdict)]);
  shares.push(["unfinished", run.planned - tests.length]);
  fill(find("#shares"), {}, shares.map(([name, count]) => (
    count > 0 && element("span", { class: name, style: `flex-grow: ${count}` }))));

  fill(find("#troubles"), {}, run.troubles.map((trouble) => element("li", {}, trouble)));
  find("#troubles").hidden = run.troubles.length === 0;
}

function showSection(section, shown, count, ...content) {
  section.querySelector(".count").textContent =
    shown === count ? whole(count) : `${whole(shown)} of ${whole(count)}`;
  section.querySelector(".list").replaceChildren(...content.filter(Boolean));
}

function showLists() {
  const words = find("#search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const results = [...document.querySelectorAll("#filters [aria-pressed=true]")]
    .map((filter) => filter.value);
  const found = tests.filter((test) => testHolds(test, words) &&
    (results.length === 0 || results.some((result) => hasResult(test, result))));
  const isFound = new Set(found);
  const foundChanges = changes.filter((change) => words.includes(change.id) ||
    change.tests.some((test) => isFound.has(test)));

  // The first thing that needs attention starts open.
  const first = foundChanges[0] ??
    found.find((test) => test.verdict !== "pass" || found.length === 1);
  find("#changes").hidden = foundChanges.length === 0;
  showSection(find("#changes"), foundChanges.length, run.changeCount,
    pagedList(foundChanges, (change) => changeEntry(change, change === first), 10),
    run.changeCount > changes.length &&
      remark(`These are the ${whole(changes.length)} most widespread; ttapprove lists all.`));
  showSection(find("#tests"), found.length, tests.length, found.length === 0 ?
    remark("No test matches.") : pagedList(found, (test) => testEntry(test, test === first), 100));
}

function addFilters() {
  for (const result of [...WORST_FIRST, "flaky"].filter(countOf)) {
    const label = [result, " ", element("span", { class: "count" }, whole(countOf(result)))];
    const filter = button({ class: result, value: result, "aria-pressed": false }, label, () => {
      filter.setAttribute("aria-pressed", filter.getAttribute("aria-pressed") !== "true");
      showLists();
    });
    find("#filters").append(filter);
  }
}

function showAll() {
  const filters = [...document.querySelectorAll("#filters [aria-pressed=true]")];
  if (filters.length === 0 && !find("#search").value) return;
  for (const filter of filters) filter.setAttribute("aria-pressed", false);
  find("#search").value = "";
  showLists();
}

function setTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  find("#theme").textContent = isDark ? "Light theme" : "Dark theme";
}

const switchTheme = () => setTheme(document.documentElement.dataset.theme !== "dark");

// To the next entry after what has the focus, or the one before it.
function moveFocus(isForward) {
  const side = isForward ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const stops = [...document.querySelectorAll("summary, .more")].filter((stop) => (
    document.activeElement.compareDocumentPosition(stop) & side &&
    !stop.parentElement.parentElement.closest("details:not([open])")));
  stops.at(isForward ? 0 : -1)?.focus();
}

function onKey(event) {
  const actions = event.target === find("#search") ?
    { Escape: showAll, Enter: () => moveFocus(true), ArrowDown: () => moveFocus(true) } :
    {
      Escape: showAll,
      "/": () => find("#search").focus(),
      j: () => moveFocus(true),
      k: () => moveFocus(false),
      t: switchTheme,
    };
  if (event.ctrlKey || event.metaKey || event.altKey || !actions[event.key]) return;
  event.preventDefault();
  actions[event.key]();
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
setTheme(prefersDark.matches);
prefersDark.addEventListener("change", () => setTheme(prefersDark.matches));
find("#theme").addEventListener("click", switchTheme);
find("#search").addEventListener("input", showLists);
document.addEventListener("keydown", onKey);
showSummary();
addFilters();
showLists();
find("#theme").hidden = find("main").hidden = false;
