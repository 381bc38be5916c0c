// An evaluation's totals by opponent, and by round of a series.

function showOpponents() {
  const total = (row, index) => {
    const tie = row.tie_minutes === null ? "" : `, held ${row.tie_minutes.toFixed(1)} min`;
    return [rateCell(row, index ? "neutral" : "own"), html("small", {}, `${row.achieved} of ${row.games}${tie}`)];
  };
  const filterBy = (name) => {
    const button = html("button", { type: "button", class: "link", title: "List these matches" }, name);
    button.addEventListener("click", () => {
      byId("against").value = name;
      byId("against").dispatchEvent(new Event("input", { bubbles: true }));
      byId("matches").closest("section").scrollIntoView();
    });
    return button;
  };
  const columns = [
    { title: "Opponent", key: "opponent", show: filterBy },
    ...data.policies.map(({ policy }, index) => ({ title: policy, key: index, show: (_, { totals }) => total(totals[index], index) })),
  ];
  const rows = grouped(data.opponents, "opponent").map(([opponent, all]) => {
    const totals = data.policies.map(({ policy }) => all.find((row) => row.policy === policy));
    return { opponent, totals, ...totals.map((row) => row?.rate ?? null) };
  });
  byId("opponents").append(sortableTable(columns, rows));
}

const hasSeries = data.rounds.some(({ round }) => round > 1);

function showRounds() {
  byId("rounds").closest("section").hidden = !hasSeries;
  if (!hasSeries) return;
  const layout = { title: "Rate by round", along: "round", value: "rate", xTitle: "round of the series", xFormat: whole, xStart: 1 };
  lineChart(byId("rounds"), grouped(data.rounds, "policy"), { ...layout, yRange: [0, 1], yFormat: percent, counts: true });
}
