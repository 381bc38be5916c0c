// The cases that a decision cites, and the stored game behind each.

/** Opens the game as the case's side saw it, with this match's fitness beside it. */
function showGame({ stored, side, frame, outcome }) {
  const game = data.games[stored];
  const lines = [["the cited game", "own", game.points.map(([minute, fitness]) => [minute, side ? -fitness : fitness])]];
  if (data.judged) lines.push(["this match", "neutral dotted", series.fitness.map((fitness, step) => [series.frame[step] / FRAMES_PER_MINUTE, fitness])]);
  const points = lines.flatMap(([, , line]) => line);
  const reach = 1.05 * largest([1, ...points.map(([, fitness]) => Math.abs(fitness))]);
  const length = clock(game.points.at(-1)[0] * FRAMES_PER_MINUTE);
  const holder = html("div", { class: "chart" }, legend(lines));
  byId("game-name").textContent = game.name;
  byId("game-detail").replaceChildren(
    html("p", {}, `Played on ${game.map} for about ${length}${game.seed === null ? "" : `, with seed ${game.seed}`}. Side 1 was ${game.opponent}.`),
    html("p", {}, `The case is that of side ${side ?? 0} at the dashed line. That side's outcome: ${outcome ?? "unknown"}.`),
    holder,
    html("p", {}, "A case base keeps a game's fitness but not its units. For a replay, run ", html("code", {}, "spring-cbr report"), " on the recording of this name."),
  );
  byId("game").showModal();
  chart(holder, { title: "Fitness over game time", height: 220, xRange: [0, largest(points.map(([minute]) => minute))], yRange: [-reach, reach] }, (plot) => {
    const { x, y, add } = plot;
    yAxis(plot, (fitness) => signed(fitness));
    xAxis(plot, "fitness by game minute");
    add(lines.map(([, style, line]) => path(line.map(([minute, fitness]) => [x(minute), y(fitness)]), `line ${style}`)));
    add(segment(x(frame / FRAMES_PER_MINUTE), y.from, x(frame / FRAMES_PER_MINUTE), y.to, "axis dashed"));
  });
}

function gameCell(name, cited) {
  const text = html("code", { class: "clipped" }, name.replace(/\.cbr$/, ""));
  return cited.stored === null ? withTooltip(text, name) : linkButton(text, `Open ${name}`, () => showGame(cited));
}

const unbroken = (text) => html("span", { class: "word" }, text);

const CASE_COLUMNS = [
  { title: "Game", key: "game", show: gameCell },
  { title: "Side", key: "side", number: true },
  { title: "At", key: "frame", number: true, show: clock },
  { title: "Weight", key: "weight", number: true, show: (weight) => weight.toFixed(2) },
  { title: "Ended", key: "outcome", show: unbroken },
];

/** Each pair of rows is one match that went on in two ways. */
const BRANCH_COLUMNS = CASE_COLUMNS.map((column) => (column.key === "side" ? { title: "Branch", key: "branch", show: unbroken } : column));
