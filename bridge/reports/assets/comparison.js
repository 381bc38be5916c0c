// The page of a comparison of two games, maps or factions.

const [setup] = data.setup;
const names = data.candidates.map(({ name }) => name);

/** A column for one estimate of each row, with its interval. */
function estimateColumn(title, key) {
  const show = (mean, row) => {
    const [factor, digits] = row.is_share ? [100, 0] : [1, row.table === "per_minute" ? 2 : 1];
    const format = (value) => (key === "difference" ? signed(factor * value, digits) : (factor * value).toFixed(digits));
    const interval = row[`${key}_low`] === null ? "" : ` (${format(row[`${key}_low`])} to ${format(row[`${key}_high`])})`;
    const unit = row.is_share && key !== "difference" ? "%" : "";
    return `${format(mean)}${unit}${interval}${key === "difference" && row.differs ? " *" : ""}`;
  };
  return { title, key, show, number: true };
}

function showMeasures(id) {
  const rows = data.measures.filter((row) => row.table === id);
  const columns = [{ title: "", key: "name" }, estimateColumn(names[0], "first"), estimateColumn(names[1], "second"), estimateColumn("Difference", "difference")];
  byId(id).closest("section").hidden = !rows.length;
  showTable(id, sortableTable(columns, rows), "row");
}

function showMatches() {
  const columns = [
    ...replayColumn(data.matches),
    { title: "Played for", key: "candidate", show: (candidate) => names[candidate] },
    { title: "Strategy", key: "player" },
    { title: "Against", key: "opponent" },
    { title: "Outcome", key: "outcome" },
    { title: "Round", key: "round", number: true },
    { title: "Team", key: "team", number: true },
    { title: "Length", key: "frames", number: true, show: clock },
  ];
  byId("matches").closest("section").hidden = !data.matches.length;
  showList("matches", columns, data.matches, ["match", "matches"]);
}

const distinct = (key) => [...new Set(data.candidates.map((each) => each[key]))].join(", ");
const facts = { Matches: whole(setup.games), Game: distinct("game"), Map: distinct("map"), Limit: `${setup.max_minutes} min`, Comparison: data.title };
await showPage(`${names[0]} and ${names[1]}`, facts, () => {
  byId("summary").append(html("p", {}, setup.verdict));
  for (const id of ["strategies", "overall", "per_minute", "per_match"]) showMeasures(id);
  showMatches();
});
