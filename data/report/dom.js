// Making elements, and wording numbers. Strings only ever become text nodes.

// A child may be a node, a string or a list of them; false, null and undefined are left out.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat(Infinity)) {
    if (child) node.append(typeof child === "string" ? visible(child) : child);
  }
  return node;
}

function element(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function shape(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function button(attributes, label, onClick) {
  const node = element("button", { type: "button", ...attributes }, label);
  node.addEventListener("click", onClick);
  return node;
}

const remark = (...text) => element("p", { class: "quiet" }, text);

// Its content is made when it is first opened.
function disclosure(attributes, summary, makeContent, isOpen = false) {
  const node = element("details", attributes, element("summary", {}, summary));
  const complete = () => {
    if (node.children.length === 1) node.append(element("div", { class: "body" }, makeContent()));
  };
  node.addEventListener("toggle", complete);
  node.firstChild.addEventListener("click", complete);
  if (isOpen) {
    complete();
    node.open = true;
  }
  return node;
}

// The first items, and a button for more. Each press shows as many again.
function pagedList(items, makeEntry, pageSize) {
  const list = element("div", { class: "entries" });
  const more = button({ class: "more" }, "", () => showMore().querySelector("summary").focus());
  let shown = 0;
  function showMore() {
    const page = items.slice(shown, shown + Math.max(shown, pageSize)).map(makeEntry);
    shown += page.length;
    for (const entry of page) more.before(entry);
    more.textContent = `Show more (${whole(items.length - shown)} left)`;
    if (shown === items.length) more.remove();
    return page[0];
  }
  list.append(more);
  showMore();
  return list;
}

const whole = (count) => count.toLocaleString("en-US");
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

function rounded(value, digits = 3) {
  const number = Number(Number(value).toPrecision(digits));
  const size = Math.abs(number);
  const isPlain = size === 0 || (size >= 1e-3 && size < 1e6);
  return isPlain ? String(number) : number.toExponential().replace("e+", "e");
}

// With as many digits as it takes to tell them apart.
function distinctLabels(a, b) {
  let digits = 3;
  while (digits < 15 && rounded(a, digits) === rounded(b, digits)) digits++;
  return [rounded(a, digits), rounded(b, digits)];
}

function duration(seconds) {
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  return `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}
