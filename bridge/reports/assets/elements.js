// Elements, tables and number formats. Strings only ever become text nodes, never markup.

const FRAMES_PER_SECOND = 30;
const FRAMES_PER_MINUTE = 60 * FRAMES_PER_SECOND;
const data = JSON.parse(document.getElementById("data").textContent);

const byId = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const largest = (values) => values.reduce((a, b) => Math.max(a, b), -Infinity);
const smallest = (values) => values.reduce((a, b) => Math.min(a, b), Infinity);

const thousands = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const whole = (value) => thousands.format(value);
const percent = (share) => (Number.isFinite(share) ? `${Math.round(100 * share)}%` : "–");
const counted = (count, one, many = `${one}s`) => `${whole(count)} ${count === 1 ? one : many}`;
const shortened = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

function signed(value, digits = 0) {
  if (!Number.isFinite(value)) return "–";
  const size = Math.abs(value).toFixed(digits);
  return Number(size) === 0 ? size : (value > 0 ? "+" : "−") + size;
}

function clock(frame) {
  const seconds = Math.floor(frame / FRAMES_PER_SECOND);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) node.append(child);
  return node;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

let pointedAt = null; // {node, describe, place}

/** Call it also when what lies under a resting pointer has changed. */
function updateTooltip() {
  const tip = byId("tooltip");
  const { node, describe, place } = pointedAt ?? {};
  const text = node?.isConnected ? (typeof describe === "function" ? describe(place) : describe) : "";
  tip.hidden = !text;
  if (!text) return;
  tip.textContent = text;
  tip.style.left = `${Math.min(place.clientX + 12, innerWidth - tip.offsetWidth - 20)}px`;
  tip.style.top = `${Math.min(place.clientY + 14, innerHeight - tip.offsetHeight - 4)}px`;
}

/** `describe` is the text, or a function from the pointer's place to it. */
function withTooltip(node, describe) {
  node.addEventListener("pointermove", ({ clientX, clientY, offsetX, offsetY }) => {
    pointedAt = { node, describe, place: { clientX, clientY, offsetX, offsetY } };
    updateTooltip();
  });
  node.addEventListener("pointerleave", () => {
    pointedAt = null;
    updateTooltip();
  });
  return node;
}

/** A column is {title, key, show, number}. `show(value, row)` gives the cell; a null value is a dash. */
function table(columns, rows) {
  const style = (column) => (column.number ? { class: "number" } : {});
  const cell = (column, row) => {
    const value = row[column.key];
    return html("td", style(column), value === null ? "–" : (column.show ?? String)(value, row));
  };
  const heads = columns.map((column) => html("th", { scope: "col", ...style(column) }, column.title));
  const body = rows.map((row) => html("tr", {}, columns.map((column) => cell(column, row))));
  return html("table", {}, html("thead", {}, html("tr", {}, heads)), html("tbody", {}, body));
}

/** A table that sorts by a click on a heading, and shows the rows with every word in `filter` that `keeps` accepts. */
function sortableTable(columns, rows, filter, keeps = () => true) {
  const node = table(columns, rows);
  const lines = [...node.tBodies[0].rows].map((line, index) => ({ line, row: rows[index] }));
  const heads = [...node.tHead.rows[0].cells];
  columns.forEach(({ title, key }, index) => {
    if (!title) return;
    const button = html("button", { type: "button", title: "Sort by this column" }, title);
    heads[index].replaceChildren(button);
    button.addEventListener("click", () => {
      const sign = heads[index].ariaSort === "ascending" ? -1 : 1;
      for (const head of heads) head.removeAttribute("aria-sort");
      heads[index].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      lines.sort((a, b) => sign * ((a.row[key] > b.row[key]) - (a.row[key] < b.row[key])));
      for (const { line } of lines) node.tBodies[0].append(line);
    });
  });
  if (filter) connectFilter(filter, lines, keeps);
  return node;
}

function connectFilter(filter, lines, keeps) {
  // Numbers are shown with a minus sign, which no keyboard has.
  const plain = (text) => text.toLowerCase().replaceAll("−", "-");
  const count = html("output", { id: `${filter.id}-count`, class: "count" });
  const apply = () => {
    const words = plain(filter.value).split(/\s+/);
    for (const { line, row } of lines) {
      const text = plain([...line.cells].map((cell) => cell.textContent).join(" "));
      line.hidden = !(keeps(row) && words.every((word) => text.includes(word)));
    }
    count.textContent = `${whole(lines.filter(({ line }) => !line.hidden).length)} of ${whole(lines.length)}`;
  };
  filter.before(count);
  filter.parentNode.addEventListener("input", apply);
  apply();
}

/** Each player against each. `cell(row's name, column's name)` gives the cell. */
function crossTable(names, cell) {
  const heads = names.map((name, index) => withTooltip(html("th", { scope: "col" }, String(index + 1)), name));
  const rows = names.map((name, index) =>
    html("tr", {}, html("th", { scope: "row" }, html("span", {}, String(index + 1)), name), names.map((other) => cell(name, other))),
  );
  return html("table", {}, html("thead", {}, html("tr", {}, html("th"), heads)), html("tbody", {}, rows));
}

/** `lead` runs from -1 to 1. */
function shadedCell(lead, content) {
  const cell = html("td", { class: lead < 0 ? "enemy" : "own" }, content);
  cell.style.setProperty("--strength", percent(0.45 * Math.min(Math.abs(lead), 1)));
  return cell;
}

/** Makes this choice in the menu above the matches, and scrolls to them. */
function listMatchesOf(choice) {
  byId("against").value = choice;
  byId("against").dispatchEvent(new Event("input", { bubbles: true }));
  byId("matches").closest("section").scrollIntoView();
}

/** The column of links, if any of the matches has a page. */
function replayColumn(matches) {
  const show = (href) => html("a", { href, class: "word" }, "▶ Replay");
  return matches.some((row) => row.replay) ? [{ title: "", key: "replay", show }] : [];
}

const addNotice = (text) => byId("notices").append(html("p", { class: "notice" }, text));

/** Fills in the header, then draws the page. A failure is shown, so that half a page is not taken for all. */
async function showPage(headline, facts, draw) {
  byId("headline").textContent = headline;
  for (const [name, value] of Object.entries(facts)) {
    if (value !== null) byId("facts").append(html("div", {}, html("dt", {}, name), html("dd", {}, value)));
  }
  data.notices.forEach(addNotice);
  try {
    await draw();
  } catch (error) {
    addNotice(`This browser could not draw the whole report (${error}). Try a current one.`);
    throw error;
  } finally {
    document.body.removeAttribute("aria-busy");
  }
}

const goalText = ({ goal, target }) => (goal === "tie" && target ? `hold ${signed(target, 1)}` : goal);

/** The opponent model knows an opponent by its style, which need not be its name. */
const opponentText = (name, style) => (style && style !== name ? `${name} (${style})` : name);
