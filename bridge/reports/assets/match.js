// A match's page: the clock that every view follows, and its controls.

class Player {
  frame = 0;
  decision = -1; // the index of the one in force
  views = [];
  #decisionFrames = data.decisions.map((decision) => decision.frame);
  #animation = null;

  constructor(end) {
    this.end = end;
    this.stops = [...new Set([...series.frame, end])];
  }

  /** Two decisions can share a frame, so one may be named. */
  seek(frame, decision) {
    this.frame = clamp(frame, 0, this.end);
    this.decision = decision ?? this.decisionAt(this.frame);
    for (const view of this.views) view(this.frame);
    updateTooltip();
  }

  decisionAt(frame) {
    return lastAtMost(this.#decisionFrames, frame);
  }

  choose(decision) {
    if (!data.decisions[decision]) return;
    this.pause();
    this.seek(this.#decisionFrames[decision], decision);
  }

  /** Goes to the start of the decision in force, or from there to the one before. */
  back() {
    this.choose(this.decision - (this.frame > this.#decisionFrames[this.decision] ? 0 : 1));
  }

  step(observations) {
    this.pause();
    const last = lastAtMost(this.stops, this.frame);
    // From between two observations, the earlier one is already a step back.
    const from = observations < 0 && this.frame > this.stops[last] ? last + 1 : last;
    this.seek(this.stops[clamp(from + observations, 0, this.stops.length - 1)]);
  }

  toggle() {
    if (this.#animation !== null) return this.pause();
    if (this.frame >= this.end) this.seek(0);
    byId("play").textContent = "Pause";
    let before = null;
    const advance = (now) => {
      // A hidden tab gets no frames, and must not leap ahead when it is shown again.
      const seconds = Math.min((now - (before ?? now)) / 1000, 0.25);
      before = now;
      this.seek(this.frame + seconds * FRAMES_PER_SECOND * Number(byId("speed").value));
      if (this.frame >= this.end) this.pause();
      else this.#animation = requestAnimationFrame(advance);
    };
    this.#animation = requestAnimationFrame(advance);
  }

  pause() {
    cancelAnimationFrame(this.#animation);
    this.#animation = null;
    byId("play").textContent = "Play";
  }
}

function controlsView(player) {
  const scrubber = byId("scrubber");
  scrubber.max = player.end;
  scrubber.disabled = byId("play").disabled = player.end === 0;
  scrubber.addEventListener("input", () => player.seek(Number(scrubber.value)));
  byId("play").addEventListener("click", () => player.toggle());
  const keys = {
    " ": () => player.toggle(),
    ArrowLeft: () => player.step(-1),
    ArrowRight: () => player.step(1),
    "[": () => player.back(),
    "]": () => player.choose(player.decision + 1),
    v: () => byId("own-sight").click(),
    V: () => byId("own-sight").click(),
  };
  // They work wherever the focus is. A button still has Enter, and the menu has the up and down arrows.
  for (const type of ["keydown", "keyup"]) {
    addEventListener(type, (event) => {
      if (event.altKey || event.ctrlKey || event.metaKey || !keys[event.key] || byId("game").open) return;
      event.preventDefault();
      if (type === "keydown") keys[event.key]();
    });
  }
  return (frame) => {
    scrubber.value = frame;
    scrubber.setAttribute("aria-valuetext", clock(frame));
    byId("clock").textContent = `${clock(frame)} / ${clock(player.end)}`;
  };
}

function standingView(holder, player) {
  const columns = [
    { title: "Finished units", key: "units", show: whole },
    { title: "Combat", key: "combat_units", show: whole },
    { title: "Value", key: "value", show: whole },
    { title: "Metal/s", key: "metal_income", show: (income) => income.toFixed(1) },
    { title: "Commander", key: "commander_health", show: (health) => `${health}%` },
  ]
    .filter(({ key }) => key !== "commander_health" || !data.players.length)
    .map((column) => ({ ...column, number: true }));
  const named = (owner) => [ownerIcon(owner), ` ${ownerOf(owner).name}`];
  const playerColumns = [
    { title: "Player", key: "player", show: named },
    { title: "Commander", key: "health", number: true, show: (health) => (health ? `${health}%` : "destroyed") },
  ];
  let shown = null;
  return (frame) => {
    const isOver = data.last && frame >= player.end;
    const step = isOver ? Infinity : stepAt(frame);
    if (step === shown) return;
    shown = step;
    const rows = ["own", "enemy"].map((prefix, side) => ({
      side,
      ...Object.fromEntries(columns.map(({ key }) => [key, isOver ? data.last[`${prefix}_${key}`] : series[`${prefix}_${key}`][step]])),
    }));
    holder.replaceChildren(table([{ title: "", key: "side", show: (side) => named({ side }) }, ...columns], rows));
    const hasFallen = ({ team }) => data.fallen.some((wreck) => wreck.team === team && wreck.frame <= frame);
    const players = data.players.map((player) => ({ player, health: hasFallen(player) ? 0 : player.commander[stepAt(frame)] }));
    if (players.length) holder.append(table(playerColumns, players));
  };
}

/** Says on the map how the match ended, in the half where no commander fell. */
function endingView(banner, player, headline) {
  const last = ["win", "loss", "draw"].includes(match.outcome) ? data.fallen.filter(({ frame }) => frame === data.fallen.at(-1).frame) : [];
  banner.textContent = last.length > 1 ? `${last.length > 2 ? last.length : "Both"} commanders were destroyed` : (last.map(wreckText)[0] ?? headline);
  banner.classList.toggle("low", last.some((wreck) => wreck.z < data.replay.height / 2));
  return (frame) => (banner.hidden = player.end === 0 || frame < player.end);
}

function deathText(wreck) {
  const { killer, frame, x, z } = wreck;
  const third = (value, extent, names) => names[clamp(Math.floor((3 * value) / extent), 0, 2)];
  const region = [third(z, data.replay.height, ["north", "", "south"]), third(x, data.replay.width, ["west", "", "east"])];
  const role = killer ? ` (${killer.role.replaceAll("_", "-")})` : "";
  const place = `in the ${region.filter(Boolean).join("-") || "middle"} of the map (x ${x}, z ${z})`;
  const unknown = data.tellsKillers ? " The engine named no killer." : " This recording does not say what destroyed it.";
  return `${wreckText(wreck)}${role} at ${clock(frame)}, ${place}.${killer ? "" : unknown}`;
}

function difficultyText({ level, rating, within }) {
  const aim = rating === null ? "with that much of its skill" : `as a player rated ${signed(rating)}, where plain AAI is 0`;
  return [
    level === "auto" ? "At difficulty auto, the bot took its level from its earlier results. Its first decision names the level and its rating." : `At difficulty ${level}, the bot's aim was to play ${aim}.`,
    within === null ? "" : `Its army kept to that level's budget for ${percent(within)} of the time, and needed 90%.`,
  ].join(" ");
}

function heldText({ until, within, endedEarly }) {
  return [
    `The bot was to hold a fitness of ${signed(match.target, 1)} until ${clock(until)}, and then to play the match out.`,
    within === null ? "There is no fitness to judge that by." : `It was within ${data.tieBand} of that aim for ${percent(within)} of that time, and needed 50%.`,
    endedEarly ? `The match was decided too early, at ${clock(match.frames)}.` : "",
  ].join(" ");
}

function verdictText() {
  if (difficulty) return difficulty.kept === null ? "" : `Difficulty ${difficulty.kept ? "held" : "not held"}`;
  if (data.held) return data.held.kept === null ? "" : `Aim ${data.held.kept ? "held" : "not held"}`;
  const { met, level, held } = data.verdict;
  if (met === null) return match.goal === "tie" && !data.judged && ["timeout", "draw"].includes(match.outcome) ? "No case base to judge the tie" : "";
  const times = [level === null ? "" : `level for ${clock(level)} in all`, held && !met ? `last level at ${clock(held)}` : ""];
  return [`Goal ${met ? "met" : "not met"}`, times.filter(Boolean).join(", ")].filter(Boolean).join(": ");
}

/** An address that ends in #12:30 opens the match at that time, and one that ends in #12:30+7 seven frames later. */
function frameInAddress(end, hash = location.hash) {
  const [, minutes = 0, seconds = 0, frames] = hash.match(/^#(\d+):(\d\d)(?:\+(\d+))?$/) ?? [];
  const start = minutes * FRAMES_PER_MINUTE + seconds * FRAMES_PER_SECOND;
  if (frames) return start + Number(frames);
  // A time is shown without its fraction, so it stands for the end, the decision or the observation within that second.
  const moments = [end, ...data.decisions.map(({ frame }) => frame), ...series.frame];
  return moments.find((frame) => start <= frame && frame < start + FRAMES_PER_SECOND) ?? start;
}

/** Keeps the address at the player's time, so that it can be copied. Browsers allow only a few changes a second. */
function addressView(player) {
  let timer = null;
  const write = () => {
    timer = null;
    const second = `#${clock(player.frame)}`;
    const isEnough = player.decisionAt(frameInAddress(player.end, second)) === player.decisionAt(player.frame);
    const hash = isEnough ? second : `${second}+${Math.floor(player.frame % FRAMES_PER_SECOND)}`;
    if (player.frame > 0 || location.hash) history.replaceState(null, "", hash);
  };
  return () => (timer ??= setTimeout(write, 350));
}

const { match, difficulty } = data;
const ENDINGS = { win: "Won", loss: "Lost", draw: "Drawn", timeout: "Timed out", crash: "Crashed", truncated: "Cut off", policy_failed: "A policy failed. The match ended" };
const headline = ENDINGS[match.outcome] ? `${ENDINGS[match.outcome]} after ${clock(match.frames)}` : "Not started";
const facts = {
  Difficulty: difficulty?.level ?? null,
  Goal: goalText(match),
  Policy: match.policy,
  Allies: data.allies.join(" and ") || null,
  Opponent: data.enemies.length > 1 ? data.enemies.join(" and ") : opponentText(match.opponent, data.style),
  Map: match.map,
  Game: match.game,
  Seed: match.seed,
  Branch: data.branch && `from ${clock(data.branch.frame)}, ${data.branch.seed ? `with the seed ${data.branch.seed}` : "with the match's own random numbers"}`,
  Recording: data.title,
};

await showPage(headline, facts, async () => {
  const player = new Player(series.frame.length ? Math.max(series.frame.at(-1), match.frames) : 0);
  byId("shapes").append(...shapeLegend(data));
  byId("sketch").hidden = !data.ground.isSketch;
  if (verdictText()) byId("lead").append(html("span", { id: "verdict", class: ((difficulty ?? data.held)?.kept ?? data.verdict.met) ? "met" : "" }, verdictText()));
  if (data.branch) {
    const text = `Until ${clock(data.branch.frame)} this is the recorded match. From there ${match.policy} plays it on.`;
    byId("summary").append(html("p", {}, text, " ", linkButton("Show", "Go to this moment", () => player.seek(data.branch.frame))));
  }
  if (difficulty) byId("summary").append(html("p", {}, difficultyText(difficulty)));
  if (data.held) byId("summary").append(html("p", {}, heldText(data.held)));
  for (const wreck of data.fallen) {
    byId("summary").append(html("p", {}, deathText(wreck), " ", linkButton("Show", "Go to this moment", () => player.seek(wreck.frame))));
  }
  // The list put its filters into our address.
  if (data.evaluation) byId("lead").prepend(html("a", { id: "back", href: data.evaluation + location.search.replace("?", "#") }, "← All matches"));
  player.views.push(
    controlsView(player),
    addressView(player),
    decisionsView(byId("decisions"), byId("decision"), player),
    endingView(byId("ending"), player, headline),
    await mapView(byId("map"), byId("own-sight"), data),
  );
  if (series.frame.length) {
    player.views.push(standingView(byId("standing"), player), curveView(byId("curve"), player), opponentView(byId("opponent"), player));
  } else {
    for (const id of ["curve", "opponent"]) byId(id).closest("section").hidden = true;
  }
  addEventListener("hashchange", () => player.seek(frameInAddress(player.end)));
  player.seek(frameInAddress(player.end));
});
