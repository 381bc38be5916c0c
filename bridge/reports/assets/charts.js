// Scales, axes and marks for the SVG charts.

const LEAST_PLOT_WIDTH = 330; // beside a column of names

function scale([low, high], [from, to]) {
  const span = high - low || 1;
  const place = (value) => from + ((value - low) / span) * (to - from);
  return Object.assign(place, { low, high, from, to, invert: (at) => low + ((at - from) / (to - from)) * span });
}

/** About `count` round numbers from low to high. */
function ticks(low, high, count) {
  const rough = (high - low || 1) / Math.max(count, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough * 0.999);
  const first = Math.ceil(low / step - 1e-9);
  const length = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length }, (_, index) => Number(((first + index) * step).toPrecision(12)));
}

const label = (x, y, text, anchor = "middle", style = "") =>
  svg("text", { x, y, "text-anchor": anchor, "dominant-baseline": "central", class: style }, text);
const segment = (x1, y1, x2, y2, style) => svg("line", { x1, y1, x2, y2, class: style });
const box = (x1, y1, x2, y2, style) =>
  svg("rect", { x: Math.min(x1, x2), y: Math.min(y1, y2), width: Math.abs(x2 - x1), height: Math.abs(y2 - y1), class: style });
const path = (points, style) =>
  svg("path", { d: points.map(([x, y], i) => `${i ? "L" : "M"}${x.toFixed(1)} ${y.toFixed(1)}`).join(""), class: style });
const tickText = (value) => String(value).replace("-", "−");

const ruler = html("canvas").getContext("2d");

/** Of a label with these classes. The sizes are those of page.css. */
function textWidth(text, style = "") {
  ruler.font = `${style.includes("strong") ? 600 : 400} ${style.includes("label") ? 12 : 11}px ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text).width;
}

/** A name as a label that starts at `x`. One that is wider than `room` is squeezed, and shortened only if it must be. */
function nameLabel(x, y, name, room, style) {
  const excess = textWidth(name, style) / room;
  const node = label(x, y, shortened(name, Math.floor((1.4 * name.length) / excess)), "start", style);
  return withTooltip(filled(node, excess > 1 ? { textLength: Math.max(room, 0), lengthAdjust: "spacingAndGlyphs" } : {}, []), name);
}

/**
 * Draws a chart in `holder`, and again whenever its width changes. `draw` gets {x, y, add, root}: the scales,
 * and a function that adds marks. `margins` gives them for a width.
 */
function chart(holder, { title, height, xRange, yRange = [0, 1], margins = () => ({}) }, draw) {
  const root = svg("svg", { width: "100%", role: "img", "aria-label": title });
  holder.prepend(root);
  let drawnWidth = null;
  const redraw = () => {
    if (holder.clientWidth === drawnWidth) return;
    drawnWidth = holder.clientWidth;
    const drawnHeight = typeof height === "function" ? height(drawnWidth) : height;
    root.setAttribute("height", drawnHeight);
    root.replaceChildren();
    const { left = 50, right = 20, top = 10, bottom = 36 } = margins(drawnWidth);
    const x = scale(xRange, [left, Math.max(drawnWidth - right, left + 1)]);
    draw({ x, y: scale(yRange, [drawnHeight - bottom, top]), root, add: (...marks) => filled(root, {}, marks) });
  };
  redraw();
  new ResizeObserver(redraw).observe(holder);
  return root;
}

function xAxis({ x, y, add }, title, format = tickText, leastStep = 0) {
  add(segment(x.from, y.from, x.to, y.from, "axis"));
  for (const value of ticks(x.low, x.high, Math.min((x.to - x.from) / 55, (x.high - x.low || 1) / leastStep))) {
    add(segment(x(value), y.from, x(value), y.from + 4, "axis"), label(x(value), y.from + 12, format(value)));
  }
  if (title) add(label((x.from + x.to) / 2, y.from + 28, title));
}

function yAxis({ x, y, add }, format = tickText) {
  for (const value of ticks(y.low, y.high, (y.from - y.to) / 28)) {
    add(segment(x.from, y(value), x.to, y(value), value ? "grid" : "axis"));
    add(label(x.from - 9, y(value), format(value), "end"));
  }
}

/** `entries` are [name, the classes of its line]. */
function legend(entries) {
  const sample = (style) => svg("svg", { width: 22, height: 8 }, segment(0, 4, 22, 4, `line ${style}`));
  return html("div", { class: "legend" }, entries.map(([name, style]) => html("span", {}, sample(style), name)));
}

/** A bar from zero, for a table's cell. */
function bar(value, low, high) {
  const x = scale([low, high], [0, 100]);
  const frame = { class: "gauge", viewBox: "0 0 100 12", preserveAspectRatio: "none", "aria-hidden": true };
  return svg("svg", frame, box(0, 2, 100, 10, "shade"), box(x(0), 2, x(value), 10, `solid ${value < 0 ? "enemy" : "own"}`));
}

/** A share and its interval, for a table's cell. */
function rateCell({ rate, low, high }, colour = "own") {
  const x = scale([0, 1], [4, 136]);
  const marks = [segment(4, 6, 136, 6, "grid"), segment(x(low), 6, x(high), 6, `line ${colour}`), svg("circle", { cx: x(rate), cy: 6, r: 3.5, class: `solid ${colour}` })];
  const cell = html("span", { class: "rate" }, html("b", {}, percent(rate)), svg("svg", { class: "gauge", "aria-hidden": true }, marks));
  return withTooltip(cell, `95% interval: ${percent(low)} to ${percent(high)}`);
}

/** A dot and an interval for each row: {name, note, value, low, high, isControl, isTested}. */
function intervalChart(holder, rows, { title, xRange, reference, format, tick }) {
  if (!rows.length) {
    holder.closest("section").hidden = true;
    return;
  }
  // Where the texts would leave too little room between them, an interval goes below its texts.
  const left = 14 + largest(rows.flatMap(({ name, note }) => [textWidth(name, "label strong"), textWidth(note)]));
  const margins = (width) => ({ ...(width - left > LEAST_PLOT_WIDTH ? { left, right: 122 } : { left: 20 }), top: 0, bottom: 24 });
  chart(holder, { title, height: 50 * rows.length + 24, xRange, yRange: [rows.length, 0], margins }, (plot) => {
    const { x, y, add } = plot;
    const [isBelow, end] = [x.from < left, holder.clientWidth - 2];
    xAxis(plot, "", tick);
    rows.forEach(({ name, note, value, low, high, isControl, isTested }, index) => {
      const [top, colour] = [y(index) + (isBelow ? 10 : 17), isControl ? "neutral" : "own"];
      const [middle, reach] = isBelow ? [top + 29, 7] : [top + 8, 25];
      const room = end - textWidth(format(value), "label strong") - 6;
      add(segment(x.from, middle, x.to, middle, "grid"), segment(x(reference), middle - reach, x(reference), middle + reach, "axis dashed"));
      add(nameLabel(0, top, name, room, isTested ? "label strong" : "label"));
      add(label(0, top + 15, note, "start"), label(end, top, format(value), "end", "label strong"));
      if (low !== null && high !== null) {
        add(segment(x(low), middle, x(high), middle, `line ${colour} interval`));
        add([low, high].map((bound) => segment(x(bound), middle - 4, x(bound), middle + 4, `line ${colour}`)));
        add(label(end, top + 15, `${format(low)} to ${format(high)}`, "end"));
      }
      add(svg("circle", { cx: x(value), cy: middle, r: 5, class: `${isControl ? "hollow" : "solid"} ${colour}` }));
    });
  });
}

const LINE_STYLES = ["own", "enemy dashed", "neutral dotted", "green", "purple dashed", "neutral"];

/**
 * `lines` are [name, rows]. Each row has the fields `along` and `value`, and perhaps the interval `low` to `high`.
 * `counts` marks an axis whose values are whole and few, and which therefore gets a dot for each row.
 */
function lineChart(holder, lines, { title, along, value, xTitle, xFormat, xStart = 0, yRange, yFormat, counts = false }) {
  const steps = [...new Set(lines.flatMap(([, rows]) => rows.map((row) => row[along])))].sort((a, b) => a - b);
  const style = (index) => LINE_STYLES[index % LINE_STYLES.length];
  const reading = (row) => yFormat(row[value]) + ("low" in row ? ` (${yFormat(row.low)} to ${yFormat(row.high)})` : "");
  holder.append(legend(lines.map(([name], index) => [name, style(index)])));
  chart(holder, { title, height: 230, xRange: [xStart, steps.at(-1)], yRange }, (plot) => {
    const { x, y, add } = plot;
    const points = (rows, key) => rows.map((row) => [x(row[along]), y(row[key])]);
    yAxis(plot, yFormat);
    xAxis(plot, xTitle, xFormat, counts ? 1 : 0);
    lines.forEach(([, rows], index) => {
      if ("low" in rows[0]) add(path([...points(rows, "low"), ...points(rows, "high").reverse()], `area ${style(index)}`));
      add(path(points(rows, value), `line ${style(index)}`));
      if (counts) add(points(rows, value).map(([cx, cy]) => svg("circle", { cx, cy, r: 3, class: `solid ${style(index)}` })));
    });
    steps.forEach((step, index) => {
      const edges = [(step + (steps[index - 1] ?? xStart)) / 2, (step + (steps[index + 1] ?? step)) / 2].map(x);
      const readings = lines.flatMap(([name, rows]) => rows.filter((row) => row[along] === step).map((row) => `${name}: ${reading(row)}`));
      add(withTooltip(box(edges[0], y.from, edges[1], y.to, "hover"), [`${xFormat(step)} (${xTitle})`, ...readings].join("\n")));
    });
  });
}

/** [value, its rows] for each value of `key`, in the order in which they first appear. */
function grouped(rows, key) {
  return [...new Set(rows.map((row) => row[key]))].map((value) => [value, rows.filter((row) => row[key] === value)]);
}
