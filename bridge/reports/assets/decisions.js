// The list of decisions, and for the one in force: the parameters it changed and the cases behind it.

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
const CASE_COLUMNS = [
  { title: "Game", key: "game", show: (name) => withTooltip(html("code", { class: "clipped" }, name.replace(/\.cbr$/, "")), name) },
  { title: "Side", key: "side", number: true },
  { title: "At", key: "frame", number: true, show: clock },
  { title: "Weight", key: "weight", number: true, show: (weight) => weight.toFixed(2) },
  { title: "Ended", key: "outcome", show: (outcome) => html("span", { class: "word" }, outcome) },
];

function decisionDetail({ decision }) {
  const changes = (data.changes[decision] ?? []).map(([name, before, after]) => ({ name, before, after }));
  const cases = (data.cases[decision] ?? []).map(([game, side, frame, weight, outcome]) => ({ game, side, frame, weight, outcome }));
  const part = (id, title, columns, rows, otherwise) => {
    const content = rows.length ? table(columns, rows) : html("p", {}, otherwise);
    return html("div", { id }, html("h3", {}, title), html("div", { class: "scroll", tabindex: 0 }, content));
  };
  return [
    part("changes", `${counted(changes.length, "parameter")} changed`, CHANGE_COLUMNS, changes, "The strategy was kept."),
    part("cases", `${counted(cases.length, "case")} cited`, CASE_COLUMNS, cases, "The policy named no cases."),
  ];
}

function decisionsView(list, detail, player) {
  const { decisions } = data;
  if (!decisions.length) {
    detail.append(html("p", {}, "The policy made no decisions."));
    return () => {};
  }
  const buttons = decisions.map((decision, index) => {
    const button = html(
      "button",
      { type: "button" },
      html("span", { class: "number" }, clock(decision.frame)),
      html("span", {}, data.phases[decision.phase] ?? ""),
      html("span", { class: "number", title: "The fitness that the policy saw" }, signed(decision.fitness)),
      html("span", {}, decisionText(decision)),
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
    detail.replaceChildren(...(button ? decisionDetail(decisions[shown]) : [html("p", {}, "No decision yet.")]));
    if (!button) return;
    button.setAttribute("aria-current", "true");
    // Not scrollIntoView, which would scroll the page as well.
    list.scrollTop = clamp(list.scrollTop, button.offsetTop + button.offsetHeight - list.clientHeight, button.offsetTop);
  };
}
