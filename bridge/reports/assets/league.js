// The strategies on a case base's page: their results, and the league in which `train` found them.

function showResults() {
  const counts = { matches: "Matches", won: "Won", lost: "Lost", undecided: "Undecided" };
  const columns = [
    { title: "Strategy", key: "strategy" },
    { title: "Share won", key: "rate", show: (_, row) => rateCell(row) },
    ...Object.entries(counts).map(([key, title]) => ({ title, key, number: true, show: whole })),
    { title: "Mean final fitness", key: "final_fitness", number: true, show: (fitness) => signed(fitness) },
  ];
  const rows = data.results.toSorted((a, b) => b.rate - a.rate || b.final_fitness - a.final_fitness);
  showTable("results", sortableTable(columns, rows), "strategy", "strategies");
}

function payoffCell(player, against) {
  const pair = data.payoffs.find((each) => each.player === player && each.against === against);
  if (!pair) return html("td");
  const cell = shadedCell(pair.payoff, signed(pair.payoff, 2));
  cell.classList.toggle("unmet", !pair.matches);
  const basis = pair.matches ? `from ${counted(pair.matches, "match", "matches")}` : "estimated: they have not met";
  return withTooltip(cell, `${player} against ${against}\n${signed(pair.payoff, 2)}, ${basis}`);
}

function showPayoffs() {
  showTable("payoffs", crossTable(grouped(data.payoffs, "player").map(([name]) => name), payoffCell), "player");
}

function showMixture() {
  const columns = [
    { title: "Strategy", key: "strategy", show: (name, row) => [name, row.best_single ? html("small", {}, " best alone") : ""] },
    { title: "Share", key: "share", number: true, show: percent },
    { title: "", key: "share", show: (share) => bar(share, 0, 1) },
  ];
  showTable("mixture", table(columns, data.mixture.toSorted((a, b) => b.share - a.share)), "strategy", "strategies");
}

function showStrength() {
  const lines = grouped(data.strength, "against").map(([name, rows]) => [`against ${name}`, rows]);
  if (!lines.length) return byId("strength").append(html("p", {}, "The training stopped before its search had found a strategy."));
  const layout = { title: "Strength over training", along: "matches", value: "payoff", xTitle: "matches played", xFormat: whole };
  lineChart(byId("strength"), lines, { ...layout, yRange: [-1, 1], yFormat: (payoff) => signed(payoff, 2), counts: true });
}

function showLeague() {
  byId("no-league").hidden = data.payoffs.length > 0;
  for (const section of document.querySelectorAll(".league")) section.hidden = !data.payoffs.length;
  if (data.payoffs.length) for (const show of [showPayoffs, showMixture, showStrength]) show();
}
