// A reliability diagram of the chance of a win, for each phase.

function drawReliability(plot, rows) {
  const { x, y, add } = plot;
  yAxis(plot, percent);
  xAxis(plot, "chance given", percent);
  add(segment(x(0), y(0), x(1), y(1), "axis dashed"));
  for (const { chance, games, won, rate, low, high } of rows) {
    const marks = [segment(x(chance), y(low), x(chance), y(high), "line own faint"), svg("circle", { cx: x(chance), cy: y(rate), r: 3.5, class: "solid own" })];
    const text = `Given ${percent(chance)}, won ${whole(won)} of ${counted(games, "game")}\n${percent(rate)} (${percent(low)} to ${percent(high)})`;
    add(withTooltip(svg("g", {}, marks, box(x(chance) - 7, y.from, x(chance) + 7, y.to, "hover")), text));
  }
}

function showReliability() {
  if (!data.reliability.length) byId("reliability").append(html("p", {}, "This case base is from an earlier release, which did not measure it."));
  const phases = grouped(data.reliability, "phase").map(([phase, rows]) => ({ name: data.phases[phase].phase, rows, holder: html("div") }));
  byId("reliability").append(...phases.map(({ name, holder }) => html("div", {}, html("h3", {}, name), holder)));
  for (const { name, rows, holder } of phases) {
    chart(holder, { title: `Share won by the chance given, in the phase ${name}`, height: 220, xRange: [0, 1] }, (plot) => drawReliability(plot, rows));
  }
}
