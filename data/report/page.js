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
    started.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })
      .replace(UNSEEN, " "),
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

const chosenResults = () => chosen("show").split(",").filter(Boolean);

// The tests and changes that pass the search and the filters, and which of them starts open.
function selection() {
  const query = chosen("search").trim();
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const results = chosenResults();
  const found = tests.filter(searchFor(words)).filter((test) => (
    results.length === 0 || results.some((result) => hasResult(test, result))));
  const named = found.find((test) => test.id === query);
  if (named) {
    const others = found.filter((test) => !test.id.includes(query));
    return { found: [named, ...others], foundChanges: [], first: named };
  }
  const isFound = new Set(found);
  const touched = changes.filter((change) => change.tests.some((test) => isFound.has(test)));
  const byId = touched.filter((change) => words.some((word) => isIdOf(change, word)));
  // A change is shown by its example, which the search may have left out.
  const isSought = (change) => isFound.has(change.example) && (!query || found.length > 1);
  return {
    found,
    foundChanges: byId.length > 0 ? byId : touched,
    first: byId[0] ?? touched.find(isSought) ??
      found.find((test) => test.verdict !== "pass" || found.length === 1),
  };
}

// Returns whether the address names the entry that is open.
function showLists() {
  const { found, foundChanges, first } = selection();
  const named = found.find((test) => test.id === chosen("test")) ??
    foundChanges.find((change) => isIdOf(change, chosen("change")));
  const open = named ?? first;
  const list = (items, makeEntry, pageSize) => pagedList(items,
    (item) => makeEntry(item, item === open), Math.max(pageSize, items.indexOf(open) + 1));

  for (const filter of find("#filters").children) {
    filter.setAttribute("aria-pressed", chosenResults().includes(filter.value));
  }
  find("#changes").hidden = foundChanges.length === 0;
  showSection(find("#changes"), foundChanges.length, run.changeCount,
    list(foundChanges, changeEntry, 10),
    run.changeCount > changes.length &&
      remark(`These are the ${whole(changes.length)} most widespread; ttapprove lists all.`));
  showSection(find("#tests"), found.length, tests.length,
    found.length === 0 ? remark("No test matches.") : list(found, testEntry, 100));
  return Boolean(named);
}

function narrow(choices) {
  choose({ ...choices, test: "", change: "" });
  showLists();
}

function addFilters() {
  for (const result of [...WORST_FIRST, "flaky"].filter(countOf)) {
    const label = [result, " ", element("span", { class: "count" }, whole(countOf(result)))];
    find("#filters").append(button({ class: result, value: result }, label, () => {
      const results = new Set(chosenResults());
      if (!results.delete(result)) results.add(result);
      narrow({ show: [...results].join() });
    }));
  }
}

function showAll() {
  find("#search").value = "";
  find("#search").blur();
  if (chosen("search") || chosen("show")) narrow({ search: "", show: "" });
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const isDark = () => (chosen("theme") ? chosen("theme") === "dark" : prefersDark.matches);

function showTheme() {
  document.documentElement.dataset.theme = isDark() ? "dark" : "light";
  find("#theme").textContent = isDark() ? "Light theme" : "Dark theme";
}

function switchTheme() {
  choose({ theme: isDark() ? "light" : "dark" });
  showTheme();
}

function followAddress() {
  showTheme();
  find("#search").value = chosen("search");
  if (!showLists()) return;
  const summary = find("details[open] > summary");
  summary.focus();
  summary.scrollIntoView();
}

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

history.scrollRestoration = "manual";
prefersDark.addEventListener("change", showTheme);
find("#theme").addEventListener("click", switchTheme);
find("#search").addEventListener("input", ({ target }) => narrow({ search: target.value }));
document.addEventListener("keydown", onKey);
window.addEventListener("hashchange", followAddress);
showSummary();
addFilters();
find("#theme").hidden = find("main").hidden = false;
followAddress();
