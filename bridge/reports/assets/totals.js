// An evaluation's totals by opponent, by map, and by round of a series.

const hasMaps = new Set(data.maps.map((row) => row.map)).size > 1;

/** A row for each opponent or map, and a column for each policy. */
function totalsTable(every, key, title, show) {
  const total = (row, index) => {
    const tie = Object.entries({ level: row.level_minutes, tie: row.tie_minutes })
      .map(([name, time]) => (time === null ? "" : `, ${name} ${time.toFixed(1)} min`))
      .join("");
    return [rateCell(row, index ? "neutral" : "own"), html("small", {}, `${row.achieved} of ${row.games}${tie}`)];
  };
  const columns = [
    { title, key: "name", show },
    ...data.policies.map(({ policy }, index) => ({ title: policy, key: index, show: (_, { totals }) => total(totals[index], index) })),
  ];
  const rows = grouped(every, key).map(([name, all]) => {
    const totals = data.policies.map(({ policy }) => all.find((row) => row.policy === policy));
    return { name, totals, ...totals.map((row) => row?.rate ?? null) };
  });
  return sortableTable(columns, rows);
}

function showTotals() {
  const filterBy = (name) => linkButton(name, "List these matches", () => listMatchesOf(name));
  showTable("opponents", totalsTable(data.opponents, "opponent", "Opponent", filterBy), "opponent");
  showTable("maps", totalsTable(data.maps, "map", "Map"), "map");
  byId("maps").closest("section").hidden = !hasMaps;
}

const hasSeries = data.rounds.some(({ round }) => round > 1);

function showRounds() {
  byId("rounds").closest("section").hidden = !hasSeries;
  if (!hasSeries) return;
  const layout = { title: "Rate by round", along: "round", value: "rate", xTitle: "round of the series", xFormat: whole, xStart: 1 };
  lineChart(byId("rounds"), grouped(data.rounds, "policy"), { ...layout, yRange: [0, 1], yFormat: percent, counts: true });
}
