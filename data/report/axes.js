// Scales, and the frame of a chart. Values that a scale cannot place are for the caller to treat.

const CHART = { width: 520, height: 190, left: 68, right: 506, top: 10, bottom: 152 };

// Not NaN, and not so large that the span of an axis would overflow.
const isPlottable = (value) => Math.abs(value) < 1e300;

function extent(values) {
  return values.length ? [Math.min(...values), Math.max(...values)] : [1, 1];
}

// Round values from `low` to `high`, about `count` of them.
function evenSteps(low, high, count, leastStep = 0) {
  const rough = (high - low) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(leastStep, power * ([1, 2, 5].find((m) => m * power >= rough) ?? 10));
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step) - first + 1;
  return Array.from({ length: Math.min(length, 2 * count) }, (_, at) => (first + at) * step);
}

// `at` gives a value's place, from 0 to 1.
function linearScale(values, leastStep = 0) {
  let [low, high] = extent(values.filter(isPlottable));
  const margin = high > low ? (high - low) / 25 : Math.abs(low) / 10 || 1;
  low -= margin;
  high += margin;
  const ticks = evenSteps(low, high, 5, leastStep);
  let digits = 3;
  while (digits < 17 && ticks.some((tick) => (
    Math.abs(rounded(tick, digits) - tick) > (high - low) / 500))) digits++;
  return {
    ticks,
    label: (tick) => rounded(tick, digits),
    holds: isPlottable,
    at: (value) => (value - low) / (high - low),
  };
}

// Its ticks are powers of ten, unless others are given.
function logScale(values, ticks) {
  const holds = (value) => value > 0 && isPlottable(value);
  let [low, high] = extent(values.filter(holds)).map(Math.log10);
  if (!ticks) [low, high] = [Math.floor(low), Math.ceil(high)];
  const margin = (high - low) / 20 || 1;
  low -= margin;
  high += margin;
  return {
    ticks: ticks ?? evenSteps(low, high, 5, 1).map((power) => 10 ** power).filter(holds),
    label: (tick) => rounded(tick, 4),
    holds,
    at: (value) => (Math.log10(value) - low) / (high - low),
  };
}

class Chart {
  constructor(description, xName, xScale, yScale) {
    const { width, height, right, top, bottom } = CHART;
    const widestLabel = Math.max(...yScale.ticks.map((tick) => yScale.label(tick).length));
    const left = Math.max(CHART.left, 8 * widestLabel + 10);
    Object.assign(this, { xScale, yScale, left });
    this.node = shape("svg",
      { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": description },
      yScale.ticks.map((tick) => [
        shape("path", { class: "grid", d: `M${left} ${this.y(tick)}H${right}` }),
        shape("text", { class: "y", x: left - 8, y: this.y(tick) + 4 }, yScale.label(tick)),
      ]),
      xScale.ticks.map((tick) => [
        shape("path", { class: "grid", d: `M${this.x(tick)} ${top}V${bottom}` }),
        shape("text", { x: this.x(tick), y: bottom + 16 }, xScale.label(tick)),
      ]),
      shape("path", { class: "axis", d: `M${left} ${top}V${bottom}H${right}` }),
      shape("text", { x: (left + right) / 2, y: height - 4 }, xName));
  }

  x(value) {
    return this.left + this.xScale.at(value) * (CHART.right - this.left);
  }

  // What is off the scale is put on its edge.
  y(value) {
    const edge = value <= 0 ? 0 : 1;
    const place = this.yScale.holds(value) ? this.yScale.at(value) : edge;
    return CHART.bottom - place * (CHART.bottom - CHART.top);
  }

  // It breaks where a point is off the scale.
  line(kind, points) {
    let path = "";
    let command = "M";
    for (const [x, y] of points) {
      const isHeld = this.xScale.holds(x) && this.yScale.holds(y);
      if (isHeld) path += `${command}${this.x(x).toFixed(1)} ${this.y(y).toFixed(1)}h0`;
      command = isHeld ? "L" : "M";
    }
    this.node.append(shape("path", { class: `curve ${kind}`, d: path }));
  }

  dot(kind, x, y, radius, title) {
    this.node.append(shape("circle", { class: kind, cx: this.x(x), cy: this.y(y), r: radius },
      shape("title", {}, title)));
  }

  // For a value that has no place on the scale: a stripe at its x, with a cross on top.
  cross(x, title) {
    const d = `M${this.x(x) - 4} 2l8 8m0-8l-8 8m4 0V${CHART.bottom}`;
    this.node.append(shape("path", { class: "unplaced", d }, shape("title", {}, title)));
  }

  // `keys` gives the legend's words for each kind of line or dot.
  panel(title, keys) {
    const legend = Object.entries(keys).map(
      ([kind, words]) => words && element("span", { class: `key ${kind}` }, words));
    return element("div", { class: "panel" },
      element("p", { class: "legend" }, element("strong", {}, title), legend), this.node);
  }
}
