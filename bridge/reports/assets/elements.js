// Elements, tooltips and number formats. Strings only ever become text nodes, never markup.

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
  const point = ({ clientX, clientY, offsetX, offsetY }) => {
    pointedAt = { node, describe, place: { clientX, clientY, offsetX, offsetY } };
    updateTooltip();
  };
  node.addEventListener("pointermove", point);
  node.addEventListener("pointerdown", point);
  // A finger leaves as soon as it is lifted, so its tooltip stays until the next touch.
  node.addEventListener("pointerleave", ({ pointerType }) => pointerType === "touch" || hideTooltip());
  return node;
}

function hideTooltip() {
  pointedAt = null;
  updateTooltip();
}

addEventListener("pointerdown", hideTooltip, { capture: true });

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
