// The continuations of a branched match: a chart for each policy, all on the same scales.

function showFan() {
  if (!data.fan) return;
  const { isFitness, trunk, lines } = data.fan;
  const points = [trunk, ...lines.map((line) => line.points)].flat();
  const reach = 1.05 * largest([1, ...points.map(([, lead]) => Math.abs(lead))]);
  const layout = { height: 240, xRange: [0, largest(points.map(([minute]) => minute))], yRange: [-reach, reach] };
  byId("fan").closest("section").hidden = false;
  byId("fan-note").textContent = `${isFitness ? "The fitness" : "The lead in what the units cost"} in each continuation. Click one for its replay.`;
  byId("fan").before(legend([["before the branch", "neutral"], ["met the goal", "own"], ["did not", "enemy dashed"]]));
  const linesOf = (policy) => lines.filter(({ match }) => data.matches[match].policy === policy);
  const holders = data.policies.map(() => html("div"));
  data.policies.forEach(({ policy, achieved, games }, index) => {
    byId("fan").append(html("div", {}, html("h3", {}, `${policy}: ${achieved} of ${games}`), holders[index], choicesList(linesOf(policy))));
  });
  data.policies.forEach(({ policy }, index) => {
    chart(holders[index], { ...layout, title: `Continuations of ${policy}` }, (plot) => drawFan(plot, trunk, linesOf(policy)));
  });
}

const MOST_CHOICES = 4;

const choicesText = (choices) => choices.slice(0, MOST_CHOICES).join(", then ") + (choices.length > MOST_CHOICES ? ", and more" : "") || "plain AAI";

/** What a policy played from the branch on, the commonest course first. */
function choicesList(lines) {
  const courses = grouped(lines.map(({ choices }) => ({ text: choicesText(choices) })), "text").sort((a, b) => b[1].length - a[1].length);
  const items = courses.slice(0, MOST_CHOICES).map(([text, all]) => html("li", {}, `${all.length} of ${lines.length}: ${text}`));
  return html("ul", { class: "choices" }, items);
}

function drawFan(plot, trunk, lines) {
  const { x, y, add } = plot;
  const drawn = (points, style) => path(points.map(([minute, lead]) => [x(minute), y(lead)]), `line ${style}`);
  const moment = x(data.setup[0].frame / FRAMES_PER_MINUTE);
  yAxis(plot);
  xAxis(plot, "game minutes");
  add(segment(moment, y.from, moment, y.to, "axis dashed"), drawn(trunk, "neutral"));
  for (const { match, points, choices } of lines) {
    const { achieved, outcome, frames, seed, replay } = data.matches[match];
    const marks = [drawn(points, `faint ${achieved ? "own" : "enemy dashed"}`), drawn(points, "reach")];
    const text = `${outcome} at ${clock(frames)}\n${seed ? `seed ${seed}` : "with the match's own random numbers"}\n${choicesText(choices)}`;
    add(withTooltip(svg(replay ? "a" : "g", { class: "continuation", ...(replay ? { href: replay } : {}) }, marks), text));
  }
}
