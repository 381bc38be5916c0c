// A case base's page.

const OUTCOME_LINES = { win: "own", loss: "enemy dashed" };
const OTHER_OUTCOME_LINE = "neutral dotted";

function accuracyChart(holder, lines, { along, xTitle, format, floor }) {
  const layout = { title: `Accuracy by ${xTitle}`, along, value: "accuracy", xTitle, xFormat: format };
  lineChart(holder, lines, { ...layout, yRange: [floor, 1], yFormat: percent });
}

function showAccuracy() {
  const { accuracy, recognition } = data;
  const where = (rows, key, value) => rows.filter((row) => row[key] === value);
  const heldOut = ([{ games }]) => `in ${counted(games, "held-out game")}, with 95% intervals.`;
  byId("accuracy-note").textContent = `How often the side that leads goes on to win, ${heldOut(accuracy)}`;
  accuracyChart(
    byId("accuracy"),
    [
      ["Fitness function", where(accuracy, "predictor", "evaluation")],
      ["Control: the dearer army", where(accuracy, "predictor", "dearer_army")],
    ],
    {
      along: "percent",
      xTitle: "share of the match played",
      format: (value) => `${value}%`,
      floor: Math.min(0.4, Math.floor(10 * smallest(accuracy.map((row) => row.low))) / 10),
    },
  );
  if (!recognition.length) {
    byId("recognition-note").textContent =
      "Not measured: there are too few games to sort their opponents into kinds.";
    return;
  }
  byId("recognition-note").textContent = `How often the opponent model names the kind of opponent, ${heldOut(recognition)}`;
  accuracyChart(
    byId("recognition"),
    [
      ["Play style", where(recognition, "level", "play_style")],
      ["Kind within the style", where(recognition, "level", "strategy")],
    ],
    { along: "minute", xTitle: "game time", format: (minute) => clock(minute * FRAMES_PER_MINUTE), floor: 0 },
  );
}

function showWeights() {
  const rows = data.weights.toSorted((a, b) => b.weight - a.weight);
  const range = [Math.min(rows.at(-1).weight, 0), Math.max(rows[0].weight, 0)];
  const columns = [
    { title: "Unit", key: "title", show: (title, row) => withTooltip(html("span", {}, title), row.type) },
    { title: "Role", key: "role", show: (role) => role.replaceAll("_", " ") },
    { title: "Cost", key: "cost", number: true, show: whole },
    { title: "Weight", key: "weight", number: true, show: (weight) => signed(weight, 2) },
    { title: "", key: "weight", show: (weight) => bar(weight, ...range) },
  ];
  showTable("weights", sortableTable(columns, rows), "unit type");
  const phaseColumns = [
    { title: "Phase", key: "phase" },
    { title: "Observations", key: "observations", number: true, show: whole },
    { title: "Material's share of fitness", key: "share", number: true, show: percent },
    { title: "", key: "share", show: (share) => bar(share, 0, 1) },
  ];
  showTable("phases", table(phaseColumns, data.phases), "phase");
}

function showMatchups() {
  byId("matchups").closest("section").hidden = !data.matchups.length;
  if (!data.matchups.length) return;
  const titles = new Map(data.weights.map(({ type, title }) => [type, `${title} (${type})`]));
  const rows = data.matchups.map((row) => ({ ...row, type: titles.get(row.type), against: titles.get(row.against) }));
  const cell = (type, against) => {
    const pair = rows.find((each) => each.type === type && each.against === against);
    if (!pair) return html("td");
    const node = shadedCell(Math.log2(pair.worth) / 2, pair.worth.toFixed(1));
    node.classList.toggle("unmet", !pair.evidence);
    const basis = pair.evidence ? `from fights that destroyed a cost of ${whole(pair.evidence)}` : "estimated: they have not fought";
    return withTooltip(node, `${type} against ${against}\n${pair.worth.toFixed(2)}, ${basis}`);
  };
  showTable("matchups", crossTable(grouped(rows, "type").map(([name]) => name), cell), "unit type");
}

function showCurves() {
  const points = data.curves.flatMap((curve) => curve.points);
  const reach = largest([1, ...points.map(([, fitness]) => Math.abs(fitness))]);
  const layout = { title: "Fitness over game time", height: 266, xRange: [0, largest(points.map(([minute]) => minute))], yRange: [-reach, reach] };
  byId("curves-note").textContent = `Fitness over time in ${data.curves.length} of the ${whole(data.games.length)} games.`;
  byId("curves").append(legend([["Won", OUTCOME_LINES.win], ["Lost", OUTCOME_LINES.loss], ["Undecided", OTHER_OUTCOME_LINE]]));
  chart(byId("curves"), layout, (plot) => {
    yAxis(plot);
    xAxis(plot, "game minute");
    for (const curve of data.curves) {
      const style = `line faint ${OUTCOME_LINES[curve.outcome] ?? OTHER_OUTCOME_LINE}`;
      plot.add(path(curve.points.map(([minute, fitness]) => [plot.x(minute), plot.y(fitness)]), style));
    }
  });
}

function showClusters() {
  const { bins } = data;
  const xRange = [bins[0].start, bins.at(-1).end];
  const describe = (bin) =>
    `${counted(bin.clusters, "cluster")}, ${counted(bin.observations, "observation")}\n${whole(bin.won)} from wins, ${whole(bin.lost)} from losses`;
  const binChart = (id, title, top, format, mark) =>
    chart(byId(id), { title, height: 210, xRange, yRange: [0, top] }, (plot) => {
      const { x, y, add } = plot;
      yAxis(plot, format);
      xAxis(plot, "cluster centre");
      for (const bin of bins) {
        add(mark(bin, x, y), withTooltip(box(x(bin.start), y.from, x(bin.end), y.to, "hover"), describe(bin)));
      }
    });
  byId("clusters-note").textContent =
    "A cluster's centre is a weighted sum of the features. The grey bars include all clusters beyond them.";
  binChart("clusters", "Clusters by centre", Math.max(1.05 * largest(bins.map((bin) => bin.clusters)), 5), whole, (bin, x, y) =>
    box(x(bin.start) + 0.5, y(0), x(bin.end) - 0.5, y(bin.clusters), [bins[0], bins.at(-1)].includes(bin) ? "soft neutral" : "solid own"),
  );
  binChart("foretold", "Share won by cluster centre", 1, percent, ({ start, end, won, lost }, x, y) =>
    won + lost ? svg("circle", { cx: x((start + end) / 2), cy: y(won / (won + lost)), r: 3.5, class: "solid own" }) : [],
  );
}

function showGames() {
  const tally = new Map();
  for (const { outcome } of data.games) tally.set(outcome, (tally.get(outcome) ?? 0) + 1);
  const outcomes = [...tally].sort((a, b) => b[1] - a[1]).map(([outcome, count]) => `${whole(count)} ${outcome}`);
  byId("games-note").textContent = `As the recording side saw them: ${outcomes.join(", ")}.`;
  const columns = [
    { title: "Recording", key: "name", show: (name) => html("code", {}, name) },
    { title: "Map", key: "map" },
    { title: "Opponent", key: "opponent", show: (name, game) => opponentText(name, data.modelled.includes(game.style) ? game.style : "") },
    { title: "Outcome", key: "outcome" },
    { title: "Seed", key: "seed", number: true },
    { title: "Minutes", key: "minutes", number: true, show: (minutes) => minutes.toFixed(1) },
    { title: "Final fitness", key: "final_fitness", number: true, show: (fitness) => signed(fitness) },
  ];
  showList("games", columns, data.games, ["game"]);
}

function showRepertoire() {
  const columns = [
    { title: "Strategy", key: "strategy" },
    { title: "Plays", key: "plays", number: true, show: whole },
    { title: "Parameters that differ from the defaults", key: "settings", show: (settings) => settings.map((text) => html("code", {}, text)) },
  ];
  showTable("repertoire", sortableTable(columns, data.repertoire), "strategy", "strategies");
}

const facts = {
  Game: data.game,
  Maps: [...new Set(data.games.map((game) => game.map))].sort().join(", "),
  Observations: whole(data.observations),
  Clusters: whole(data.clusters),
  Folder: data.title,
};
await showPage(`A case base of ${counted(data.games.length, "game")}`, facts, () => {
  for (const show of [showResults, showMatchups, showLeague, showAccuracy, showReliability, showWeights, showCurves, showClusters, showRepertoire, showGames]) show();
});
