// The page of an evaluation, or of the branches of a match. The first policy is the one under test.

const CONTROLS = ["none", "random", "fixed"];
const [setup] = data.setup;
const [tested] = data.policies;
const isBranched = "frame" in setup;

function policyRow({ policy }, note, value, low, high) {
  const isTested = policy === tested.policy;
  const isControl = !isTested && CONTROLS.includes(policy);
  return { name: policy, note: isControl ? `${note} · control` : note, value, low, high, isControl, isTested };
}

function differenceChart(holder, measure, factor, digits) {
  const rows = data.differences
    .filter((row) => row.measure === measure)
    .map((row) => ({
      name: `${row.policy === tested.policy ? "" : `${row.policy} `}against ${row.against}`,
      note: data.matches.some((match) => match.series) ? counted(row.pairs, "series", "series") : counted(row.pairs, "pair"),
      value: factor * row.difference,
      low: factor * row.low,
      high: factor * row.high,
    }));
  const reach = 1.1 * largest([1, ...rows.flatMap((row) => [row.value, row.low, row.high]).map(Math.abs)]);
  const format = (value) => signed(value, digits);
  intervalChart(holder, rows, { title: "Paired differences", xRange: [-reach, reach], reference: 0, format });
}

function showRates() {
  const rows = data.policies.map((row) => policyRow(row, `${row.achieved} of ${row.games}`, row.rate, row.low, row.high));
  intervalChart(byId("rates"), rows, { title: "Rates", xRange: [0, 1], reference: tested.rate, format: percent, tick: percent });
  differenceChart(byId("rate-differences"), "rate", 100, 0);
}

/** `time` is "level" or "tie". An earlier release stored only the second. */
function showMinutes(time, title) {
  const rows = data.policies
    .filter((row) => row[`${time}_minutes`] !== null)
    .map((row) => policyRow(row, counted(row.games, "match", "matches"), row[`${time}_minutes`], row[`${time}_low`], row[`${time}_high`]));
  const ends = [0, 1, ...rows.flatMap((row) => [row.value, row.low, row.high])];
  const xRange = [smallest(ends), 1.05 * largest(ends)];
  intervalChart(byId(`${time}s`), rows, { title, xRange, reference: rows[0]?.value, format: (value) => value.toFixed(1) });
  differenceChart(byId(`${time}-differences`), `${time}_minutes`, 1, 1);
}

function showTies() {
  showMinutes("level", "Level time");
  showMinutes("tie", "Tie time");
}

function showTables() {
  const oneDecimal = (value) => value.toFixed(1);
  const yesOrNo = (value) => (value ? "yes" : "no");
  const outcomeText = (outcome, row) => (outcome === "policy_failed" ? "policy failed" : outcome + (row.policy_error ? ", policy failed" : ""));
  const isResult = (row) => !row.policy_error && !["crash", "not_started"].includes(row.outcome);
  const counts = {
    games: "Started",
    achieved: "Achieved",
    win: "Wins",
    loss: "Losses",
    draw: "Draws",
    timeout: "Timeouts",
    crash: "Crashes",
    not_started: "Failed to start",
    policy_failed: "Policy failed",
  };
  const outcomeColumns = [
    { title: "Policy", key: "policy" },
    ...Object.entries(counts).map(([key, title]) => ({ title, key, number: true })),
    { title: "Units a minute", key: "units_per_minute", number: true, show: oneDecimal },
  ];
  showTable("outcomes", table(outcomeColumns, data.policies), "policy", "policies");
  const matchColumns = [
    ...replayColumn(data.matches),
    { title: "Policy", key: "policy" },
    { title: "Opponent", key: "opponent" },
    ...(hasMaps ? [{ title: "Map", key: "map" }] : []),
    { title: "Outcome", key: "outcome", show: outcomeText },
    { title: "Achieved", key: "achieved", show: yesOrNo },
    ...(hasSeries ? [{ title: "Series", key: "series", number: true }, { title: "Round", key: "round", number: true }] : []),
    { title: "Seed", key: "seed", number: true },
    { title: "Team", key: "team", number: true },
    { title: "Length", key: "frames", number: true, show: clock },
    ...Object.entries({ level_minutes: "Level minutes", tie_minutes: "Tie minutes" })
      .filter(([key]) => tested[key] !== null)
      .map(([key, title]) => ({ title, key, number: true, show: (time, row) => (isResult(row) ? oneDecimal(time) : "–") })),
    { title: "Units built", key: "units_built", number: true },
  ];
  const against = byId("against");
  against.append(...grouped(data.opponents, "opponent").map(([name]) => html("option", { value: name }, name)));
  const keeps = (row) => ["", row.opponent].includes(against.value);
  showList("matches", matchColumns, data.matches, ["match", "matches"], keeps);
}

const facts = {
  Goal: goalText(setup),
  Allies: setup.allies ? `${setup.allies}${setup.team_play ? "" : ", without team play"}` : null,
  Opponent: setup.opponent,
  Map: setup.map,
  Game: setup.game,
  Limit: `${setup.max_minutes} min`,
  ...(isBranched ? { "The match itself": setup.outcome, Branches: data.title } : { Evaluation: data.title }),
};
const headline = `${isBranched ? `From ${clock(setup.frame)}, ` : ""}${tested.policy} met its goal in ${tested.achieved} of ${counted(tested.games, "match", "matches")}`;
await showPage(headline, facts, () => {
  if (data.policies.length < 2) addNotice("No control played these seeds, so there is nothing to compare with.");
  if (setup.stopped_early) {
    addNotice("The evaluation stopped as soon as the difference was clear, which tends to overstate its size.");
  }
  for (const show of [showFan, showRates, showTies, showRounds, showTotals, showTables]) show();
});
