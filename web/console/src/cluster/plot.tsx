import { useLayoutEffect, useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import { number, timeOfDay, type Measurement } from "../format.js";
import { Card, Swatch } from "../widgets.js";
import type { Activity, History } from "./history.js";

const MIN_SPAN_S = 60;

export interface Line {
  name: string;
  /** Six hexadecimal digits, if it is to be shaded. */
  colour: string;
  read: (activity: Activity) => Measurement;
}

interface Props {
  title: string;
  unit: string;
  history: History;
  lines: Line[];
  /** Said in place of the legend when there is no line. */
  otherwise?: string;
}

/** Lines over the kept time. The legend has the newest values, or those under the pointer. */
export function Plot({ title, unit, history: { samples }, lines, otherwise }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot | undefined>(undefined);
  const [pointedAt, setPointedAt] = useState<number>();
  const names = lines.map((line) => line.name).join();

  useLayoutEffect(() => {
    const element = frame.current;
    if (!element) return undefined;
    const size = () => ({ width: element.clientWidth, height: element.clientHeight });
    const made = (plot.current = new uPlot({ ...size(), ...optionsFor(lines, setPointedAt) }, undefined, element));
    const watcher = new ResizeObserver(() => made.setSize(size()));
    watcher.observe(element);
    return () => {
      watcher.disconnect();
      made.destroy();
    };
  }, [names]);

  useLayoutEffect(() => {
    const values = lines.map((line) => samples.map(({ activity }) => (activity && line.read(activity)) ?? null));
    // Without any line there would be no axis.
    plot.current?.setData([
      samples.map(({ atMs }) => atMs / 1000),
      ...(values.length ? values : [samples.map(() => 0)]),
    ]);
  }, [names, samples]);

  const activity = samples.at(pointedAt ?? -1)?.activity;
  return (
    <Card title={title} class="plot" tools={<span class="faint">{unit}</span>}>
      <ul class="legend">
        {lines.length === 0 && <li>{otherwise}</li>}
        {lines.map((line) => (
          <li key={line.name}>
            <Swatch colour={line.colour} />
            {line.name} <b>{number(activity && line.read(activity))}</b>
          </li>
        ))}
      </ul>
      <div class="frame" ref={frame} />
    </Card>
  );
}

function optionsFor(
  lines: Line[],
  point: (index: number | undefined) => void,
): Omit<uPlot.Options, "width" | "height"> {
  const axis: uPlot.Axis = {
    stroke: "#8794a8",
    font: "11px Inter, system-ui, sans-serif",
    ticks: { show: false },
    grid: { stroke: "#1f2836", width: 1 },
  };
  const series = lines.map(({ colour }): uPlot.Series => {
    return {
      stroke: colour,
      width: 1.5,
      fill: colour.startsWith("#") ? `${colour}18` : undefined,
      points: { show: false },
    };
  });
  return {
    legend: { show: false },
    // Half of a time's label fits to the right of the last tick.
    padding: [8, 24, 0, 0],
    cursor: { y: false, drag: { x: false, y: false }, sync: { key: "cluster" } },
    hooks: { setCursor: [(plot) => point(plot.cursor.idx ?? undefined)] },
    scales: {
      x: {
        range: ({ data: [times] }) => {
          const newest = times[times.length - 1] ?? Date.now() / 1000;
          return [Math.min(times[0] ?? newest, newest - MIN_SPAN_S), newest];
        },
      },
      y: { range: (_plot, _min, max) => [0, Math.max(1, max * 1.15)] },
    },
    axes: [
      { ...axis, size: 22, gap: 4, space: 90, values: (_plot, ticks) => ticks.map((tick) => timeOfDay(tick * 1000)) },
      { ...axis, size: 42, space: 20, values: (_plot, ticks) => ticks.map((tick) => tick.toLocaleString("en")) },
    ],
    series: [{}, ...(series.length ? series : [{ points: { show: false } }])],
  };
}
