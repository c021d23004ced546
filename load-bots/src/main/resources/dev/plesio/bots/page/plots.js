// Draws each figure's JSON, as Plot.java writes it, with uPlot.
"use strict";

const ONE_TWO_FIVE = [0.001, 0.01, 0.1, 1, 10, 100, 1000].flatMap((power) => [power, 2 * power, 5 * power]);

const theme = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
const number = (value) => (value == null ? "–" : value.toLocaleString("en", { maximumFractionDigits: 3 }));
const toNines = (percentile) => -Math.log10(1 - percentile / 100);
const percentile = (nines) => (nines == null ? "–" : "p" + +(100 - 100 * 10 ** -nines).toFixed(2));

function axis(label) {
  const rule = { stroke: () => theme("--rule"), width: 1 };
  const font = "12px system-ui, sans-serif";
  const values = (_, splits) => splits.map((split) => (split == null ? "" : number(split)));
  return { label, font, labelFont: font, labelSize: 20, stroke: () => theme("--faint"), grid: rule, ticks: rule, values };
}

function styles(plot) {
  let coloured = 0;
  return plot.series.map((series) => {
    const index = series.stroke === "reference" ? -1 : coloured++;
    const colour = () => {
      const colours = theme("--colours").split(" ");
      return index >= 0 ? colours[index % colours.length] : theme("--reference");
    };
    return {
      label: series.name,
      stroke: colour,
      width: series.stroke === "reference" ? (plot.kind === "paths" ? 5 : 2.5) : 1.6,
      value: (_, value) => number(value),
      points: { show: plot.kind === "log_log" || series.x.length <= 15, size: 5, fill: colour },
    };
  });
}

function lines(plot, options) {
  const spread = plot.kind === "percentiles" ? toNines : (x) => x;
  options.scales.y = { range: (_, min, max) => [0, max > 0 ? max * 1.08 : 1] };
  if (plot.kind === "percentiles") {
    options.axes[0].splits = () => [0, 50, 90, 99, 99.9].map(toNines);
    options.axes[0].values = (_, splits) => splits.map(percentile);
    options.series[0].value = (_, nines) => percentile(nines);
    options.cursor = { drag: { x: false } };
  }
  if (plot.kind === "log_log") {
    const margins = (_, min, max) => [min / 1.15, max * 1.15];
    options.scales = { x: { time: false, distr: 3, range: margins }, y: { distr: 3, range: margins } };
    options.axes.forEach((one) => (one.filter = (_, splits) => splits));
    options.axes[0].splits = () => plot.series[0].x;
    options.axes[1].splits = (_, __, min, max) => ONE_TWO_FIVE.filter((split) => split >= min && split <= max);
  }
  return uPlot.join(plot.series.map((series) => [series.x.map(spread), series.y]));
}

// uPlot's own lines need a rising x, so it is given the axes and the strokes, and the paths are traced here.
function paths(plot, options) {
  const extent = (key) => {
    const values = plot.series.flatMap((series) => series[key]);
    return [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
  };
  const [xs, ys] = [extent("x"), extent("y")];
  // With the axes' sizes fixed, the area that is left for the paths is known before it is laid out.
  options.height = Math.round(Math.min(420, 0.9 * options.width));
  options.padding = [8, 8, 0, 0];
  options.axes[0].size = 30;
  options.axes[1].size = 50;
  const [width, height] = [options.width - 78, options.height - 58];
  const metresPerPixel = 1.1 * Math.max((xs[1] - xs[0]) / width, (ys[1] - ys[0]) / height, 0.001);
  const range = ([min, max], pixels) => [-1, 1].map((side) => (min + max + side * pixels * metresPerPixel) / 2);
  options.scales = { x: { time: false, range: () => range(xs, width) }, y: { range: () => range(ys, height) } };
  options.cursor = { x: false, y: false, drag: { x: false }, points: { show: false } };
  options.legend.live = false;
  plot.series.forEach((series, i) => {
    options.series[i + 1].points = { show: false };
    options.series[i + 1].fill = options.series[i + 1].stroke;
    options.series[i + 1].paths = (u) => {
      const path = new Path2D();
      const radius = (new Set(series.x).size > 20 ? 1 : 2.5) * devicePixelRatio;
      series.x.forEach((x, j) => {
        const [left, top] = [u.valToPos(x, "x", true), u.valToPos(series.y[j], "y", true)];
        if (series.stroke === "dots") {
          path.moveTo(left + radius, top);
          path.arc(left, top, radius, 0, 2 * Math.PI);
        } else {
          path.lineTo(left, top);
        }
      });
      return { stroke: path, fill: series.stroke === "dots" ? path : null };
    };
  });
  return [xs, ...plot.series.map(() => ys)];
}

function draw(source) {
  const plot = JSON.parse(source.textContent);
  const figure = source.parentElement;
  const options = {
    width: figure.querySelector("figcaption").clientWidth,
    height: 270,
    padding: [12, 20, 0, 0],
    scales: { x: { time: false } },
    axes: [{ ...axis(plot.x), size: 32 }, { ...axis(plot.y), size: 56 }],
    legend: { markers: { width: 0, fill: (u, i) => u.series[i].stroke(u, i) } },
    series: [{ label: plot.x, value: (_, value) => number(value) }, ...styles(plot)],
  };
  const data = (plot.kind === "paths" ? paths : lines)(plot, options);
  return new uPlot(options, data, figure);
}

const main = document.querySelector("main");
let drawn = [];
let drawnWidth = 0;

function drawAll() {
  drawn.forEach((plot) => plot.destroy());
  drawnWidth = main.clientWidth;
  drawn = [...document.querySelectorAll("figure > script")].map(draw);
}

drawAll();
addEventListener("resize", () => main.clientWidth !== drawnWidth && drawAll());
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawAll);
