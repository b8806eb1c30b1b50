// Where a two-dimensional array differs: the standard, the actual values and the error.

const VALUE_COLOURS = ["#1d2b6b", "#1f7f9c", "#63c08a", "#f7ee8a"];
const ERROR_COLOURS = ["#f6b26b", "#e0482f", "#8f1030"];
const WITHIN_COLOUR = "#8892a038";
const NOT_FINITE_COLOUR = "#e83ce8";

// `place` goes from 0 to 1.
function colourAt(colours, place) {
  const steps = place * (colours.length - 1);
  const at = Math.min(Math.floor(steps), colours.length - 2);
  const share = (100 * (steps - at)).toFixed(1);
  return `color-mix(in srgb, ${colours[at + 1]} ${share}%, ${colours[at]})`;
}

// A colour for each of `values`, and the legend that explains them.
function colourScale(colours, values, measure = (value) => value) {
  const placed = values.filter((value) => isPlottable(measure(value)));
  const [low, high] = extent(placed);
  const span = measure(high) - measure(low);
  const [lowLabel, highLabel] = span ? distinctLabels(low, high) : [null, rounded(high)];
  const ramp = `linear-gradient(to right, ${span ? colours : `${colours.at(-1)} 0 100%`})`;
  return {
    colourOf: (value) => (isPlottable(measure(value)) ?
      colourAt(colours, span ? (measure(value) - measure(low)) / span : 1) : NOT_FINITE_COLOUR),
    legend: () => [
      placed.length > 0 && swatch(lowLabel, ramp, highLabel),
      placed.length < values.length && swatch(null, NOT_FINITE_COLOUR, "not finite"),
    ],
  };
}

function swatch(before, background, after) {
  return element("span", { class: "swatch" },
    before, element("span", { style: `background: ${background}` }), after);
}

function pixelTitle({ block }, { y, x, standard, actual, error }) {
  const span = (at, size) => (size > 1 ? `${at * size}…${(at + 1) * size - 1}` : at);
  return `[${span(y, block[0])},${span(x, block[1])}]: ` +
    `standard ${standard}, actual ${actual}, error ${rounded(error)}`;
}

function picturePanel(picture, pixels, title, colourOf, legend) {
  const [height, width] = [picture.pixels.length, picture.pixels[0].length];
  const ratio = Math.min(Math.max(picture.size[1] / picture.size[0], 1), 4);
  const canvas = element("canvas", {
    width, height, style: `aspect-ratio: ${ratio}`, role: "img",
    "aria-label": `${picture.name}: ${title}`,
  });
  const pen = canvas.getContext("2d");
  for (const pixel of pixels) {
    pen.fillStyle = colourOf(pixel);
    pen.fillRect(pixel.x, pixel.y, 1, 1);
  }
  canvas.addEventListener("pointermove", ({ offsetX, offsetY }) => {
    const pixel = pixels.find(({ x, y }) => (
      x === Math.floor(offsetX / canvas.clientWidth * width) &&
      y === Math.floor(offsetY / canvas.clientHeight * height)));
    canvas.title = pixel ? pixelTitle(picture, pixel) : "";
  });
  return element("div", { class: "panel" },
    element("strong", {}, title), canvas, element("p", { class: "legend" }, legend));
}

function arrayPicture(picture) {
  const { name, size, block, worst, limit, count, offences } = picture;
  const pixels = picture.pixels.flatMap((row, y) => row.flatMap((pixel, x) => {
    const [standard, actual, error, offends] = pixel?.map(Number) ?? [];
    return pixel ? { y, x, standard, actual, error, offends } : [];
  }));
  const values = colourScale(VALUE_COLOURS, pixels.flatMap((at) => [at.standard, at.actual]));
  const errors = colourScale(ERROR_COLOURS,
    pixels.filter((pixel) => pixel.offends).map((pixel) => pixel.error),
    (error) => Math.log(error || Number.MIN_VALUE));
  return element("figure", { class: "picture" },
    ["standard", "actual"].map((side) => (
      picturePanel(picture, pixels, side, (at) => values.colourOf(at[side]), values.legend()))),
    picturePanel(picture, pixels, "error",
      ({ offends, error }) => (offends ? errors.colourOf(error) : WITHIN_COLOUR),
      [errors.legend(), offences < count && swatch(null, WITHIN_COLOUR, "within")]),
    element("figcaption", { class: "quiet" },
      element("strong", {}, name), `, ${size.join(" × ")}: `,
      `${whole(offences)} of ${counted(count, "value")} out of tolerance; `,
      `[${worst}] is furthest past its limit, which is ${rounded(limit)}. `,
      "[0,0] is at the top left.",
      block[0] * block[1] > 1 && ` Each pixel shows the worst of ${block.join(" × ")} values.`));
}

function arrayPictures({ pictures, unpictured }) {
  return [
    pictures.map(arrayPicture),
    unpictured > 0 && remark(`Not pictured: ${counted(unpictured, "more array")}.`),
  ];
}
