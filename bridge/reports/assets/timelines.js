// The charts of a match over game time. They share one time axis, and dragging on them seeks.

const { series } = data;
const AXIS_WIDTH = 56;
const NAMES_WIDTH = largest([AXIS_WIDTH, ...data.opponent.map(({ name, isStyle }) => textWidth(name, isStyle ? "strong" : "") + 20)]);
// On a narrow page, the opponent model's names stand above its strips and not beside them.
const hasRoomForNames = (width) => width - NAMES_WIDTH > LEAST_PLOT_WIDTH;
const NAME_HEIGHT = 15;
const stepAt = (frame) => Math.max(lastAtMost(series.frame, frame), 0);
const overTime = (values, x, y) => values.map((value, step) => [x(series.frame[step] / FRAMES_PER_MINUTE), y(value)]);

/** `draw` returns what to do at each frame. So does this. */
function timeline(holder, player, layout, draw) {
  let update, time;
  const xRange = [0, Math.max(player.end, 1) / FRAMES_PER_MINUTE];
  const margins = (width) => ({ left: hasRoomForNames(width) ? NAMES_WIDTH : AXIS_WIDTH, right: 42, top: 20, bottom: 22, ...layout.margins });
  const root = chart(holder, { ...layout, xRange, margins }, (plot) => {
    const { x, y, add } = plot;
    const follow = draw(plot);
    const cursor = segment(0, y.from, 0, y.to, "cursor");
    add(cursor);
    time = x;
    update = (frame) => {
      cursor.setAttribute("transform", `translate(${x(frame / FRAMES_PER_MINUTE)})`);
      follow(frame);
    };
    update(player.frame);
  });
  const seek = (event) =>
    player.seek(time.invert(event.clientX - root.getBoundingClientRect().left) * FRAMES_PER_MINUTE);
  root.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || event.target.matches(".marker")) return;
    root.setPointerCapture(event.pointerId);
    seek(event);
  });
  root.addEventListener("pointermove", (event) => root.hasPointerCapture(event.pointerId) && seek(event));
  return (frame) => update(frame);
}

function drawPhases({ x, y, add }) {
  const starts = series.phase.flatMap((phase, step) => (phase === series.phase[step - 1] ? [] : [step]));
  const place = (step) => (step === undefined ? x.to : x(series.frame[step] / FRAMES_PER_MINUTE));
  starts.forEach((step, index) => {
    const [from, to, name] = [place(step), place(starts[index + 1]), data.phases[series.phase[step]]];
    add(box(from, y.from, to, y.to - 18, index % 2 ? "shade" : "hover"));
    if (index) add(segment(from, y.from, from, y.to - 18, "grid"));
    if (textWidth(name) < to - from) add(label((from + to) / 2, y.to - 9, name, "middle", "phase"));
    add(withTooltip(box(from, y.to, to, y.to - 18, "hover"), `${name}, from ${clock(series.frame[step])}`));
  });
}

/** Fitness; or, where no case base knows the game, the lead in what the units cost. */
function curveView(holder, player) {
  const values = data.judged ? series.fitness : series.own_value.map((own, step) => own - series.enemy_value[step]);
  const target = data.match.goal === "tie" ? data.match.target : 0;
  const band = data.judged ? [target - data.tieBand, target + data.tieBand] : [-1, 1];
  const [low, high] = [smallest([...values, ...band, 0]), largest([...values, ...band, 0])];
  const yRange = [low - 0.08 * (high - low), high + 0.08 * (high - low)];
  const title = data.judged ? "Fitness" : "Lead in unit value";
  byId("curve-title").textContent = title;

  return timeline(holder, player, { title: `${title} over game time`, height: 196, yRange }, (plot) => {
    const { x, y, add } = plot;
    const points = overTime(values, x, y);
    drawPhases(plot);
    yAxis(plot, (value) => signed(value));
    xAxis(plot, "", (minute) => clock(Math.round(minute * FRAMES_PER_MINUTE)));
    if (data.judged) {
      const end = Math.min(x((data.held?.until ?? Infinity) / FRAMES_PER_MINUTE), x.to);
      add(band.map((edge) => segment(x.from, y(edge), end, y(edge), "axis dashed")));
      if (end < x.to) add(segment(end, y.from, end, y.to, "axis dashed play-out"));
      add(label(x.to + 6, y(target), data.held ? "aim" : "tie", "start"));
    }
    add(label(x.from + 4, y.to + 8, "ahead", "start"), label(x.from + 4, y.from - 8, "behind", "start"));
    for (const [bound, side] of [[Math.min, "own"], [Math.max, "enemy"]]) {
      const edge = points.map(([across, down]) => [across, bound(down, y(0))]);
      add(path([[points[0][0], y(0)], ...edge, [points.at(-1)[0], y(0)]], `area ${side}`));
    }
    add(path(points, "line own"));
    const moments = data.players.length ? data.fallen.map((wreck) => [wreck.frame, wreckText(wreck)]) : [];
    for (const [frame, text] of data.branch ? [[data.branch.frame, "The branch begins"]] : moments) {
      const across = x(frame / FRAMES_PER_MINUTE);
      add(segment(across, y.from, across, y.to, "axis moment"), withTooltip(box(across - 4, y.from, across + 4, y.to, "hover"), `${clock(frame)} ${text}`));
    }

    const markers = data.decisions.map((decision, index) => {
      const place = `translate(${x(decision.frame / FRAMES_PER_MINUTE)} ${y(values[stepAt(decision.frame)])})`;
      const marker = svg("path", { d: "M0 -5.5L5.5 0L0 5.5L-5.5 0Z", transform: place, class: "marker" });
      marker.addEventListener("click", () => player.choose(index));
      return withTooltip(marker, `${clock(decision.frame)} ${decisionText(decision)}`);
    });
    add(markers);
    let current;
    return (frame) => {
      current?.classList.remove("current");
      current = markers[player.decision];
      current?.classList.add("current");
      const step = stepAt(frame);
      const chance = data.judged ? ` · ${percent(series.win_chance[step])} to win, by the fitness alone` : "";
      byId("reading").textContent = `${signed(values[step], data.judged ? 1 : 0)}${chance} · ${data.phases[series.phase[step]]}`;
    };
  });
}

/** A strip for each play style and strategy, filled to its membership. */
function opponentView(holder, player) {
  const rows = data.opponent;
  if (!rows.length) {
    const cause = data.judged ? "The case base has too few games to tell kinds of opponent apart" : "The case base cannot judge this match";
    holder.append(html("p", {}, `${cause}, so there is no model to show.`));
    return () => {};
  }
  const margins = { top: 2, bottom: 2 };
  const above = (width) => (hasRoomForNames(width) ? 0 : NAME_HEIGHT);
  const height = (width) => (16 + above(width)) * rows.length + 4;
  const layout = { title: "Memberships over game time", height, yRange: [rows.length, 0], margins };
  return timeline(holder, player, layout, ({ x, y, add }) => {
    const readings = rows.map(({ name, isStyle, values }, index) => {
      const level = scale([0, 1], [y(index + 1) - 1, y(index) + 1 + above(holder.clientWidth)]);
      const [points, middle, weight] = [overTime(values, x, level), level(0.5), isStyle ? "strong" : ""];
      const reading = label(x.to + 40, middle, "", "end", weight);
      add(box(x.from, level.from, x.to, level.to, "shade"), reading);
      add(path([[points[0][0], level.from], ...points, [points.at(-1)[0], level.from]], `enemy ${isStyle ? "solid" : "soft"}`));
      add(nameLabel(isStyle ? 0 : 10, y(index) + 8, name, x.to - 10, weight));
      return reading;
    });
    return (frame) => {
      const step = stepAt(frame);
      rows.forEach((row, index) => (readings[index].textContent = percent(row.values[step])));
      const best = rows.filter((row) => !row.isStyle).reduce((a, b) => (b.values[step] > a.values[step] ? b : a));
      byId("belief").textContent = best.values[step] > 0.5 ? `looks like ${best.name}` : "undecided";
    };
  });
}
