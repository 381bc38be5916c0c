// Scales, axes and marks for the SVG charts.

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

/**
 * Draws a chart in `holder`, and again whenever its width changes. `draw` gets {x, y, add, root}: the scales,
 * and a function that adds marks.
 */
function chart(holder, { title, height, xRange, yRange = [0, 1], margins = {} }, draw) {
  const { left = 46, right = 14, top = 10, bottom = 36 } = margins;
  const root = svg("svg", { width: "100%", height, role: "img", "aria-label": title });
  holder.prepend(root);
  let drawnWidth = null;
  const redraw = () => {
    if (holder.clientWidth === drawnWidth) return;
    drawnWidth = holder.clientWidth;
    root.replaceChildren();
    const x = scale(xRange, [left, Math.max(drawnWidth - right, left + 1)]);
    draw({ x, y: scale(yRange, [height - bottom, top]), root, add: (...marks) => filled(root, {}, marks) });
  };
  redraw();
  new ResizeObserver(redraw).observe(holder);
  return root;
}

function xAxis({ x, y, add }, title, format = tickText) {
  add(segment(x.from, y.from, x.to, y.from, "axis"));
  for (const value of ticks(x.low, x.high, (x.to - x.from) / 55)) {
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
