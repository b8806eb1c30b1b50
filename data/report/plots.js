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
    `error ${rounded(error)}, limit ${rounded(limit)}`;
}

function columnPlot(plot) {
  const samples = samplesOf(plot);
  const worst = samples.find((sample) => sample.row === plot.worstRow);
  const all = (...keys) => samples.flatMap((sample) => keys.map((key) => sample[key]));
  const course = (key) => samples.map((sample) => [sample.x, sample[key]]);
  const xName = plot.abscissa ?? plot.rowWord;
  const xScale = linearScale(all("x"), plot.abscissa === undefined ? 1 : 0);

  const values = new Chart(`The standard and actual ${plot.name}`, xName, xScale,
    linearScale(all("standard", "actual")));
  values.line("standard", course("standard"));
  values.line("actual", course("actual"));
  values.dot("worst", worst.x, worst.actual, 5, sampleTitle(plot, worst));

  const errors = new Chart(`The error of ${plot.name}, and its limit`, xName, xScale,
    logScale(all("error", "limit")));
  errors.line("limit", course("limit"));
  for (const sample of samples.filter(({ error, offends }) => error !== 0 || offends)) {
    errors.dot(sample.offends ? "offends" : "within", sample.x, sample.error,
      samples.length > 100 ? 1.8 : 2.8, sampleTitle(plot, sample));
  }
  errors.dot("worst", worst.x, worst.error, 5.5, sampleTitle(plot, worst));

  const hasLimit = samples.some((sample) => sample.limit > 0);
  const caption = [
    `${whole(plot.offences)} of ${counted(plot.count, "value")} `,
    hasLimit ? "out of tolerance" : "changed, and the limit is 0",
    `; the worst, at ${plot.rowWord} ${worst.row}, is ringed.`,
    samples.length < plot.count &&
      ` Thinned to ${samples.length}, keeping the worst and the extremes.`,
    !all("standard", "actual").every(isPlottable) &&
      " What is huge or not finite has no place on the curves.",
  ];
  return element("figure", { class: "column" },
    values.panel(plot.name, { standard: "standard", actual: "actual" }),
    errors.panel("error", {
      offends: "too large",
      within: samples.some(({ error, offends }) => error > 0 && !offends) && "within",
      limit: hasLimit && "limit",
    }),
    element("figcaption", { class: "quiet" }, caption));
}

function columnPlots({ plots, unplotted, columnsSeen, plotsAreRough }) {
  return [
    plotsAreRough && remark(
      "The plots take every row and column, under the check's plain tolerance. " +
      "The check may choose among them: what failed it is listed above."),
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
