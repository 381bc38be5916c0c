// The list of decisions, and for the one in force: the army that followed, its changes, its cases and its adjustments.

const decisionText = ({ reason, changes }) => reason || `${counted(changes, "parameter")} changed`;

/** A parameter's range, with a ring at the old value and a dot at the new. */
function movement({ name, before, after }) {
  if (!Object.hasOwn(data.parameters, name)) return "";
  const [low, high] = data.parameters[name];
  const x = (value) => scale([low, high], [4, 52])(clamp(value, low, high));
  const marks = [segment(4, 6, 52, 6, "grid")];
  if (before !== null) {
    marks.push(segment(x(before), 6, x(after), 6, "line own"), svg("circle", { cx: x(before), cy: 6, r: 2, class: "hollow neutral" }));
  }
  marks.push(svg("circle", { cx: x(after), cy: 6, r: 3.5, class: "solid own" }));
  return withTooltip(svg("svg", { class: "gauge", "aria-hidden": true }, marks), `From ${low} to ${high}`);
}

const CHANGE_COLUMNS = [
  { title: "Parameter", key: "name", show: (name) => withTooltip(html("code", {}, name), data.parameters[name]?.[2] ?? "") },
  { title: "From", key: "before", number: true, show: tickText },
  { title: "To", key: "after", number: true, show: tickText },
  { title: "", key: "after", show: (_, change) => movement(change) },
];

const changesOf = (decision) => (data.changes[decision] ?? []).map(([name, before, after]) => ({ name, before, after }));

const anyOf = new Intl.ListFormat("en-GB", { type: "disjunction" });

function armyText({ decision, asked, begun, carried_out: share }) {
  const wish = asked === null ? "It asked for no particular army." : `It asked for ${anyOf.format(asked.split(", "))} units.`;
  if (begun === null) return `${wish} The recording does not tell our units from an ally's.`;
  if (!begun) return `${wish} No combat unit was begun while it was in force.`;
  const units = data.armies[decision].map(([title, count, isAsked]) => `${whole(count)} ${title}${isAsked ? " ✓" : ""}`);
  const result = share === null ? "" : `, ${percent(share)} as asked`;
  return `${wish} While it was in force, the bot began ${counted(begun, "combat unit")}${result}: ${units.join(", ")}.`;
}

function decisionDetail({ decision }, player) {
  const changes = changesOf(decision);
  const cases = (data.cases[decision] ?? []).map(([game, side, frame, weight, outcome, branch, stored]) => ({ game, side, frame, weight, outcome, branch, stored }));
  const adjustments = (data.adjustments[decision] ?? []).map(([number, frame, reason]) => ({ frame, reason, changes: changesOf(number) }));
  const adjustmentColumns = [
    { title: "At", key: "frame", number: true, show: (frame) => linkButton(clock(frame), "Go to this moment", () => player.seek(frame)) },
    { title: "Set", key: "changes", show: (all) => all.map(({ name, after }) => html("div", {}, html("code", { class: "word" }, `${name} ${tickText(after)}`))) },
    { title: "Reason", key: "reason" },
  ];
  const part = (id, title, columns, rows, otherwise) => {
    const content = rows.length ? table(columns, rows) : html("p", {}, otherwise);
    return html("div", { id }, html("h3", {}, title), html("div", { class: "scroll", tabindex: 0 }, content));
  };
  const parts = [
    part("changes", `${counted(changes.length, "parameter")} changed`, CHANGE_COLUMNS, changes, "The strategy was kept."),
    part("cases", `${counted(cases.length, "case")} cited`, cases.some(({ branch }) => branch) ? BRANCH_COLUMNS : CASE_COLUMNS, cases, "The policy named no cases."),
  ];
  if (cases.some(({ stored }) => stored === null)) {
    parts[1].lastChild.append(html("p", {}, "A game without a link is not in this case base. Pass the --casebase that the match was played with."));
  }
  if (Object.keys(data.adjustments).length) {
    parts.push(part("adjustments", `${counted(adjustments.length, "later adjustment")}, with no switch of strategy`, adjustmentColumns, adjustments, ""));
  }
  return parts;
}

function decisionsView(list, detail, player) {
  const { decisions } = data;
  byId("decisions-note").hidden = !decisions.some(({ reason }) => reason.includes("%"));
  if (!decisions.length) {
    detail.append(html("p", {}, "The policy made no decisions."));
    return () => {};
  }
  const buttons = decisions.map((decision, index) => {
    const button = html(
      "button",
      { type: "button" },
      html("span", { class: "number" }, clock(decision.frame)),
      html("span", {}, data.phases[series.phase[stepAt(decision.frame)]] ?? ""),
      html("span", { class: "number", title: "The fitness that the policy saw" }, signed(decision.fitness)),
      html("span", {}, decisionText(decision)),
      html("span", { class: "number" }, decision.carried_out === null ? "" : `${percent(decision.carried_out)} carried out`),
    );
    button.addEventListener("click", () => player.choose(index));
    list.append(html("li", {}, button));
    return button;
  });
  let shown = null;
  return () => {
    if (player.decision === shown) return;
    buttons[shown]?.removeAttribute("aria-current");
    shown = player.decision;
    const button = buttons[shown];
    byId("decision-count").textContent = `◆ ${shown + 1} of ${decisions.length}`;
    byId("army").textContent = button ? armyText(decisions[shown]) : "";
    detail.replaceChildren(...(button ? decisionDetail(decisions[shown], player) : [html("p", {}, "No decision yet.")]));
    if (!button) return;
    button.setAttribute("aria-current", "true");
    // Not scrollIntoView, which would scroll the page as well.
    list.scrollTop = clamp(list.scrollTop, button.offsetTop + button.offsetHeight - list.clientHeight, button.offsetTop);
  };
}
