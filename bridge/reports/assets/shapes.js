// The marks on the map. A unit's shape tells its kind. Ours are dark with a light edge, the enemy's the reverse.

const SIDE_NAMES = ["Ours", "Enemy"];

const cssColour = (name) => getComputedStyle(document.documentElement).getPropertyValue(name);
const SIDE_COLOURS = [
  { fill: cssColour("--own"), edge: cssColour("--own-edge"), ink: cssColour("--own") },
  { fill: cssColour("--enemy"), edge: cssColour("--enemy-edge"), ink: cssColour("--enemy-ink") },
];
// For the further players of each side, in turn.
const PARTNER_FILLS = [["#57c4e5", "#7a5bc7", "#1f9e89"], ["#d6402b", "#f2e34c", "#e887b5"]];

/** The name and the colours of whoever owns a unit. Only a match of teams has `data.players`. */
function ownerOf({ side, team }) {
  const player = data.players.find((each) => each.team === team);
  if (!player) return { name: SIDE_NAMES[side], colours: SIDE_COLOURS[side] };
  const place = data.players.filter((each) => each.side === side).indexOf(player);
  const fill = place ? PARTNER_FILLS[side][(place - 1) % PARTNER_FILLS[side].length] : SIDE_COLOURS[side].fill;
  const role = side ? "enemy" : place ? "ally" : "ours";
  return { name: `${player.name} (${role}, team ${team})`, colours: { ...SIDE_COLOURS[side], fill }, isNamed: true };
}

const METAL_COLOURS = { fill: "#dcded8", edge: "#b4b8ae" };
const BLIP_COLOURS = { fill: "#fff", edge: cssColour("--enemy-ink") };

function polygon(corners, turn = 0, inner = 1) {
  return Array.from({ length: corners }, (_, corner) => {
    const [angle, reach] = [2 * Math.PI * (corner / corners + turn), corner % 2 ? inner : 1];
    return [reach * Math.sin(angle), -reach * Math.cos(angle)];
  });
}

// In the order of drawing. A shape without corners is a circle.
const SHAPES = {
  building: { name: "Building", radius: 4.4, corners: polygon(4, 1 / 8) },
  factory: { name: "Factory", radius: 8.5, corners: polygon(4, 1 / 8) },
  tower: { name: "Tower", radius: 5.5, corners: polygon(4) },
  worker: { name: "Worker", radius: 2.6 },
  fighter: { name: "Combat", radius: 4.2 },
  transport: { name: "Transport", radius: 6, corners: polygon(3, 1 / 2) },
  aircraft: { name: "Aircraft", radius: 6, corners: polygon(3) },
  commander: { name: "Commander", radius: 11, corners: polygon(10, 0, 0.48) },
};

function drawShape(pen, { corners }, { fill, edge }, x, y, radius) {
  pen.beginPath();
  if (corners) for (const [across, down] of corners) pen.lineTo(x + radius * across, y + radius * down);
  else pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.closePath();
  Object.assign(pen, { fillStyle: fill, strokeStyle: edge, lineWidth: 1.8 });
  pen.stroke();
  pen.fill();
}

function drawCross(pen, colour, x, y, reach = 3) {
  pen.beginPath();
  for (const slope of [-reach, reach]) {
    pen.moveTo(x - reach, y - slope);
    pen.lineTo(x + reach, y + slope);
  }
  Object.assign(pen, { strokeStyle: colour, lineWidth: reach > 3 ? 2.5 : 1.5 });
  pen.stroke();
}

/** Where a commander was destroyed. */
function drawWreck(pen, { ink, ...colours }, x, y) {
  drawShape(pen, { corners: polygon(24, 0, 0.6) }, { fill: "#fff", edge: ink }, x, y, 21);
  drawShape(pen, SHAPES.commander, colours, x, y, 9);
  drawCross(pen, cssColour("--ink"), x, y, 8);
}

function icon(draw) {
  const canvas = html("canvas", { width: 42, height: 42, "aria-hidden": true });
  const pen = canvas.getContext("2d");
  pen.scale(3, 3);
  draw(pen, 7, 7);
  return canvas;
}

const ownerIcon = (owner) => icon((pen, x, y) => drawShape(pen, SHAPES.fighter, ownerOf(owner).colours, x, y, 5));

function shapeLegend({ ground, replay }) {
  const grey = { fill: cssColour("--muted"), edge: "transparent" };
  const entry = (name, draw) => html("span", {}, icon(draw), name);
  const shapes = Object.values(SHAPES).map((shape) =>
    entry(shape.name, (pen, x, y) => drawShape(pen, shape, grey, x, y, Math.min(shape.radius, 7))),
  );
  const metal = ground.metal.length ? [entry("Metal spot", (pen, x, y) => drawShape(pen, {}, METAL_COLOURS, x, y, 5))] : [];
  const sight = [
    entry("Radar blip", (pen, x, y) => drawShape(pen, {}, BLIP_COLOURS, x, y, 2.6)),
    entry("Out of our sight", (pen, x, y) => drawShape(pen, SHAPES.factory, { fill: "#c4c8c2", edge: "transparent" }, x, y, 8)),
  ];
  return [...shapes.reverse(), entry("Just lost", (pen, x, y) => drawCross(pen, grey.fill, x, y)), ...metal, ...(replay.fields.includes("seen") ? sight : [])];
}
