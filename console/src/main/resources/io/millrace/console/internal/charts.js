// The last half hour as charts. Where nothing was known, there is a gap.
import { html, useEffect, useRef } from "./preact.js";
import uPlot from "./uplot.js";
import { clock, number } from "./words.js";

/** Told apart with any kind of colour vision, on light and dark. */
const COLOURS = ["#1f7fd4", "#e07b00"];
const HEIGHT = 160;
const LONGEST_STEP_MS = 8000;
const SHORTEST_SPAN_MS = 60_000;

const compact = new Intl.NumberFormat("en", { notation: "compact" });

/** A server that was stopped has left no points at all, so an empty one stands for that time. */
function withGaps(history) {
  return history.flatMap((point, i) =>
    i > 0 && point.time - history[i - 1].time > LONGEST_STEP_MS ? [{ time: point.time - 1 }, point] : [point]);
}

function options(lines, stepped, width) {
  const axis = { stroke: "#888", grid: { stroke: "#8882", width: 1 }, ticks: { show: false } };
  const wholeSteps = [...Array(12).keys()].flatMap((power) => [1, 2, 5].map((step) => step * 10 ** power));
  return {
    width,
    height: HEIGHT,
    ms: 1,
    padding: [8, 24, 0, 0],
    cursor: { drag: { x: false }, y: false },
    scales: {
      x: { range: (plot, from, to) => [Math.min(from, to - SHORTEST_SPAN_MS), to] },
      y: { range: (plot, least, most) => [0, Math.max(1, most ?? 0) * 1.05] },
    },
    axes: [
      { ...axis, size: 28, space: 80, values: (plot, times) => times.map(clock) },
      { ...axis, size: 44, incrs: wholeSteps, values: (plot, values) => values.map(compact.format) },
    ],
    series: [
      { class: "time" },
      ...lines.map((label, i) => ({
        label,
        stroke: COLOURS[i],
        width: 2,
        points: { show: false },
        value: (plot, value, series, index) => number(index == null ? plot.data[series].at(-1) : value),
        ...(stepped && { paths: uPlot.paths.stepped({ align: 1 }) }),
      })),
    ],
  };
}

function Chart({ title, points, lines, stepped }) {
  const box = useRef();
  const plot = useRef();
  useEffect(() => {
    plot.current = new uPlot(options(lines, stepped, box.current.clientWidth), [[], ...lines.map(() => [])], box.current);
    new ResizeObserver(() => plot.current.setSize({ width: box.current.clientWidth, height: HEIGHT })).observe(box.current);
  }, []);
  useEffect(() => plot.current.setData(["time", ...lines].map((line) => points.map((point) => point[line] ?? null))));
  const gaps = points.filter((point, i) => point[lines[0]] == null && points[i - 1]?.[lines[0]] != null).length;
  return html`
    <figure class="card" aria-label=${title}>
      <figcaption>${title} <span class="quiet">${gaps > 0 ? "(a gap is a time without figures)" : ""}</span></figcaption>
      <div ref=${box}></div>
    </figure>`;
}

export function Charts({ history }) {
  const points = withGaps(history);
  return html`
    <div class="charts">
      <${Chart} title="Backlog" points=${points} lines=${["backlog"]} />
      <${Chart} title="Events a second" points=${points} lines=${["arriving", "handling"]} />
      <${Chart} title="Instances" points=${points} lines=${["running", "wanted"]} stepped />
    </div>`;
}
