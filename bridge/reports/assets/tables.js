// Tables: their cells, counts, order and filters.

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

/** Puts a table into the element with this id, under the number of its rows. `nouns` are as `counted` takes them. */
function showTable(id, node, ...nouns) {
  byId(id).before(html("output", { id: `${id}-count`, class: "count" }, counted(node.tBodies[0].rows.length, ...nouns)));
  byId(id).append(node);
}

/** A table that sorts by a click on a heading. */
function sortableTable(columns, rows) {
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
  return node;
}

/**
 * Shows the page's list of games or matches: the rows that have every word of the filter, and that `keeps` accepts.
 * The filters and the order live in the address, and a replay hands them back, so that going back finds them again.
 */
function showList(id, columns, rows, nouns, keeps = () => true, total = rows.length) {
  const node = sortableTable(columns, rows);
  const [lines, heads] = [[...node.tBodies[0].rows], [...node.tHead.rows[0].cells]];
  const section = byId(id).closest("section");
  const controls = [...section.querySelectorAll("input, select")];
  // Numbers are shown with a minus sign, which no keyboard has.
  const plain = (text) => text.toLowerCase().replaceAll("−", "-");
  const apply = () => {
    const words = plain(byId("filter").value).split(/\s+/);
    lines.forEach((line, index) => {
      const text = plain([...line.cells].map((cell) => cell.textContent).join(" "));
      line.hidden = !(keeps(rows[index]) && words.every((word) => text.includes(word)));
    });
    const left = lines.filter((line) => !line.hidden).length;
    const filters = controls.filter(({ value }) => value).map(({ id, value }) => [id, value]);
    byId(`${id}-count`).textContent = `${filters.length ? `${whole(left)} of ` : ""}${counted(total, ...nouns)}`;
    const order = heads.flatMap((head, index) => (head.ariaSort ? [[head.ariaSort, index]] : []));
    const state = String(new URLSearchParams([...filters, ...order]));
    history.replaceState(null, "", state ? `#${state}` : location.pathname);
    for (const link of node.querySelectorAll("a")) link.search = state;
  };
  showTable(id, node, ...nouns);

  const saved = new URLSearchParams(location.hash.slice(1));
  for (const control of controls) control.value = saved.get(control.id) ?? "";
  for (const click of ["ascending", "descending", "descending"]) heads[saved.get(click)]?.querySelector("button")?.click();
  if (location.hash) section.scrollIntoView();
  section.addEventListener("input", apply);
  node.tHead.addEventListener("click", apply);
  apply();
}

/** A button that looks like a link. */
function linkButton(content, title, onClick) {
  const button = html("button", { type: "button", class: "link", title }, content);
  button.addEventListener("click", onClick);
  return button;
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
