// The plots of a table's column, and of a convergence check.

function samplesOf(plot) {
  return plot.points.map((point) => {
    const [row, x, standard, actual, error, limit, offends] = point.map(Number);
    const place = plot.abscissa === undefined ? row : x;
    return { row, x: place, standard, actual, error, limit, offends };
  });
}

function sampleTitle(plot, { row, standard, actual, error, limit }) {
  return `${plot.rowWord} ${row}: standard ${standard}, actual ${actual}, ` +
    `error ${rounded(error)}${Number.isNaN(limit) ? "" : `, limit ${rounded(limit)}`}`;
}

function whyUnplaced({ standard, actual }) {
  if ([standard, actual].some(Number.isNaN)) return "NaN";
  return [standard, actual].every(Number.isFinite) ? "huge" : "infinity";
}

const isPlaced = ({ error }) => isPlottable(error);

// The check of an area sets no limit for single values.
const isOfArea = (samples) => samples.every(({ limit }) => Number.isNaN(limit));

function plotCaption(plot, samples, worst) {
  const hasLimit = samples.some((sample) => sample.limit > 0);
  return element("figcaption", { class: "quiet" },
    isOfArea(samples) ? "The check limits the area between the curves, and not single values" : [
      `${whole(plot.offences)} of ${counted(plot.count, "value")} `,
      hasLimit ? "out of tolerance" : "changed, and the limit is 0",
    ],
    `; the worst, at ${plot.rowWord} ${worst.row}, is `,
    isPlaced(worst) ? "ringed." : `${worst.standard} → ${worst.actual}.`,
    samples.length < plot.count &&
      ` Thinned to ${samples.length}, keeping the worst and the extremes.`,
    !samples.every(({ standard, actual }) => isPlottable(standard) && isPlottable(actual)) &&
      " What is huge or not finite has no place on the curves.");
}

function columnPlot(plot) {
  const samples = samplesOf(plot);
  const worst = samples.find((sample) => sample.row === plot.worstRow);
  const placed = samples.filter((sample) => isPlaced(sample) && (sample.error || sample.offends));
  const unplaced = samples.filter((sample) => !isPlaced(sample) && sample.offends);
  const kindOf = ({ offends }) => (isOfArea(samples) ? "actual" : offends ? "offends" : "within");
  const has = (kind) => placed.some((sample) => kindOf(sample) === kind);
  const all = (...keys) => samples.flatMap((sample) => keys.map((key) => sample[key]));
  const course = (key) => samples.map((sample) => [sample.x, sample[key]]);
  const xName = plot.abscissa ?? plot.rowWord;
  const xScale = linearScale(all("x"), plot.abscissa === undefined ? 1 : 0);
  const values = new Chart(`The standard and actual ${plot.name}`, xName, xScale,
    linearScale(all("standard", "actual")));
  const errors = new Chart(`The error of ${plot.name}, and its limit`, xName, xScale,
    logScale(all("error", "limit")));

  values.line("standard", course("standard"));
  values.line("actual", course("actual"));
  errors.line("limit", course("limit"));
  for (const sample of placed) {
    errors.dot(kindOf(sample), sample.x, sample.error, samples.length > 100 ? 1.8 : 2.8,
      sampleTitle(plot, sample));
  }
  for (const sample of unplaced) {
    for (const chart of [values, errors]) chart.cross(sample.x, sampleTitle(plot, sample));
  }
  if (isPlaced(worst)) {
    values.dot("worst", worst.x, worst.actual, 5, sampleTitle(plot, worst));
    errors.dot("worst", worst.x, worst.error, 5.5, sampleTitle(plot, worst));
  }
  return element("figure", { class: "column" },
    values.panel(plot.name, { standard: "standard", actual: "actual" }),
    errors.panel("error", {
      offends: has("offends") && "too large",
      within: has("within") && "within",
      unplaced: [...new Set(unplaced.map(whyUnplaced))].join(" or "),
      limit: samples.some(({ limit }) => limit > 0) && "limit",
    }),
    plotCaption(plot, samples, worst));
}

function columnPlots({ plots, unplotted, columnsSeen }) {
  return [
    plots.map(columnPlot),
    unplotted > 0 && remark(`Not plotted: ${counted(unplotted, "more column")}.`),
    columnsSeen && remark(`Only the first ${whole(columnsSeen)} columns were looked at.`),
  ];
}

// A line from the first point that falls at the order asked for, whichever way the sizes go.
function slopeAskedFor(points, order) {
  const [x0, y0] = points[0];
  return points.map(([x]) => [x, y0 * Math.exp(-order * Math.abs(Math.log(x / x0)))]);
}

function convergencePlot({ xName, yName, order, points: given }) {
  const points = given.map((point) => point.map(Number))
    .filter((point) => point.every((value) => value > 0 && isPlottable(value)));
  const leftOut = given.length - points.length;
  const note = leftOut > 0 && `Log axes have no place for ${counted(leftOut, "point")}.`;
  if (points.length === 0) return remark(note);

  const slope = order > 0 ? slopeAskedFor(points, order) : [];
  const sizes = points.map(([x]) => x);
  const chart = new Chart(`${yName} against ${xName}, on log axes`, xName,
    logScale(sizes, sizes.length <= 8 ? sizes : undefined),
    logScale([...points, ...slope].map(([, y]) => y)));
  chart.line("limit", slope);
  chart.line("actual", points);
  for (const [x, y] of points) chart.dot("actual", x, y, 3.2, `${xName} ${x}: ${y}`);
  return element("figure", { class: "convergence" },
    chart.panel(yName, { actual: "measured", limit: order > 0 && `order ${order}` }),
    note && element("figcaption", { class: "quiet" }, note));
}
