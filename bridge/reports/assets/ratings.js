// A tournament's page.

const [setup] = data.setup;
const names = data.players.map(({ player }) => player);
const pairKey = ({ player, opponent }) => [player, opponent].map((name) => names.indexOf(name)).join();
const FOR_THE_OTHER = { win: "loss", loss: "win" };

function showLadder() {
  const rows = data.players.map(({ player, rating, low, high, games, score }) => {
    const note = `${percent(score)} of ${counted(games, "match", "matches")}`;
    return { name: player, note, value: rating, ...(low === high ? { low: null, high: null, isControl: true } : { low, high }) };
  });
  const xRange = [smallest(data.players.map(({ low }) => low)) - 20, largest(data.players.map(({ high }) => high)) + 20];
  intervalChart(byId("ladder"), rows, { title: "Ratings", xRange, reference: 0, format: (rating) => signed(rating) });
}

function pairCell(player, opponent) {
  const pair = data.pairs.find((each) => each.player === player && each.opponent === opponent);
  if (!pair) return html("td");
  const { score, low, high, wins, losses, games, expected } = pair;
  const button = html("button", { type: "button", class: low > 0.5 || high < 0.5 ? "clear" : "" }, percent(score));
  button.addEventListener("click", () => listMatchesOf(pairKey(pair)));
  const text = [
    `${player} against ${opponent}`,
    `won ${wins} and lost ${losses} of ${games}`,
    `95% interval: ${percent(low)} to ${percent(high)}`,
    `expected from the ratings: ${percent(expected)}`,
  ];
  return withTooltip(shadedCell(2 * score - 1, button), text.join("\n"));
}

function showCircles() {
  const sentences = grouped(data.circles, "circle").map(([, links]) => {
    const chain = `${links[0].player} beats ${links.map(({ beats }) => beats).join(", which beats ")}.`;
    return html("li", {}, chain, links[0].is_clear ? " This is clear." : " This may be chance.");
  });
  byId("circles").append(sentences.length ? html("ul", {}, sentences) : "There are none.");
}

function showMatches() {
  const columns = [
    ...replayColumn(data.matches),
    { title: "Player", key: "player" },
    { title: "Opponent", key: "opponent" },
    { title: "Player's outcome", key: "outcome" },
    { title: "Map", key: "map" },
    { title: "Seed", key: "seed", number: true },
    { title: "Team", key: "team", number: true },
    { title: "Length", key: "frames", number: true, show: clock },
  ];
  byId("against").append(...data.pairs.map((pair) => html("option", { value: pairKey(pair) }, `${pair.player} against ${pair.opponent}`)));
  // A pair's matches are listed as its first player saw them, whichever seat that had.
  const turned = (row) => ({ ...row, player: row.opponent, opponent: row.player, outcome: FOR_THE_OTHER[row.outcome] ?? row.outcome, team: 1 - row.team, isTurned: true });
  const keeps = (row) => (byId("against").value ? pairKey(row) === byId("against").value : !row.isTurned);
  showList("matches", columns, data.matches.flatMap((row) => [row, turned(row)]), ["match", "matches"], keeps, data.matches.length);
}

const facts = { Matches: whole(setup.games), Map: setup.map, Game: setup.game, Limit: `${setup.max_minutes} min`, Tournament: data.title };
await showPage(`${names[0]} leads ${counted(names.length, "player")}`, facts, () => {
  showTable("pairs", crossTable(names, pairCell), "player");
  for (const show of [showLadder, showCircles, showMatches]) show();
});
