// What the reader has chosen, kept in the page's address so that it can be reloaded and sent:
// "search", "show" (the filters), "theme", and the "test" or "change" that was opened last.

const chosen = (key) => new URLSearchParams(location.hash.slice(1)).get(key) ?? "";

// An empty value takes its key out.
function choose(choices) {
  const all = new URLSearchParams(location.hash.slice(1));
  for (const [key, value] of Object.entries(choices)) {
    if (value) all.set(key, value);
    else all.delete(key);
  }
  history.replaceState(null, "", `#${String(all).replace(/%2[CF]|%3A/g, decodeURIComponent)}`);
}

// The address names this entry from when the reader opens it until the reader closes it.
function addressed(kind, id, entry) {
  entry.firstChild.addEventListener("click", () => {
    if (!entry.open) choose({ test: "", change: "", [kind]: id });
    else if (chosen(kind) === id) choose({ [kind]: "" });
  });
  return entry;
}
