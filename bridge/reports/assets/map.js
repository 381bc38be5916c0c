// Draws the map. A unit's shape tells its kind. Ours are dark with a light edge, the enemy's the reverse.

const LOSS_FRAMES = 20 * FRAMES_PER_SECOND;
const SIDE_NAMES = ["Ours", "Enemy"];

const cssColour = (name) => getComputedStyle(document.documentElement).getPropertyValue(name);
const SIDE_COLOURS = [
  { fill: cssColour("--own"), edge: cssColour("--own-edge"), ink: cssColour("--own") },
  { fill: cssColour("--enemy"), edge: cssColour("--enemy-edge"), ink: cssColour("--enemy-ink") },
];
const METAL_COLOURS = { fill: "#dcded8", edge: "#c3c6be" };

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

function drawCross(pen, colour, x, y) {
  pen.beginPath();
  for (const slope of [-3, 3]) {
    pen.moveTo(x - 3, y - slope);
    pen.lineTo(x + 3, y + slope);
  }
  Object.assign(pen, { strokeStyle: colour, lineWidth: 1.5 });
  pen.stroke();
}

function icon(draw) {
  const canvas = html("canvas", { width: 42, height: 42, "aria-hidden": true });
  const pen = canvas.getContext("2d");
  pen.scale(3, 3);
  draw(pen, 7, 7);
  return canvas;
}

const sideIcon = (side) => icon((pen, x, y) => drawShape(pen, SHAPES.fighter, SIDE_COLOURS[side], x, y, 5));

function shapeLegend({ ground }) {
  const grey = { fill: cssColour("--muted"), edge: "transparent" };
  const entry = (name, draw) => html("span", {}, icon(draw), name);
  const shapes = Object.values(SHAPES).map((shape) =>
    entry(shape.name, (pen, x, y) => drawShape(pen, shape, grey, x, y, Math.min(shape.radius, 7))),
  );
  const metal = ground ? [entry("Metal spot", (pen, x, y) => drawShape(pen, {}, METAL_COLOURS, x, y, 5))] : [];
  return [...shapes.reverse(), entry("Just lost", (pen, x, y) => drawCross(pen, grey.fill, x, y)), ...metal];
}

async function groundImage(ground) {
  const pixels = new Uint8ClampedArray((await inflate(ground.pixels)).buffer);
  const canvas = html("canvas", { width: ground.size, height: ground.size });
  canvas.getContext("2d").putImageData(new ImageData(pixels, ground.size), 0, 0);
  return canvas;
}

/** Returns the function that shows a frame. */
async function mapView(canvas, field) {
  const replay = await loadReplay(field);
  const ground = field.ground && (await groundImage(field.ground));
  const plain = cssColour("--ground");
  const pen = canvas.getContext("2d");
  const layers = Object.keys(SHAPES);
  const types = field.types.map(({ title, shape }) => ({ title, shape: SHAPES[shape], layer: layers.indexOf(shape) }));
  let [frame, units, side, x, y] = [0, [], 0, null, null];

  function fit() {
    side = canvas.clientWidth;
    canvas.width = canvas.height = Math.round(side * devicePixelRatio);
    pen.scale(devicePixelRatio, devicePixelRatio);
    const longest = Math.max(field.width, field.height);
    const centred = (extent) => scale([0, extent], [-1, 1].map((end) => (side / 2) * (1 + (end * extent) / longest)));
    [x, y] = [centred(field.width), centred(field.height)];
    show(frame);
  }

  function drawGround() {
    const area = [x.from, y.from, x.to - x.from, y.to - y.from];
    pen.clearRect(0, 0, side, side);
    pen.fillStyle = plain;
    pen.fillRect(...area);
    if (!ground) return;
    pen.drawImage(ground, ...area);
    for (const [across, down] of field.ground.metal) {
      drawShape(pen, {}, METAL_COLOURS, across * side, down * side, side / 85);
    }
  }

  function drawUnit(unit) {
    const { shape } = types[unit.type];
    const [left, top, radius] = [x(unit.x), y(unit.z), shape.radius * clamp(side / 500, 0.8, 1.4)];
    pen.globalAlpha = unit.finished ? 1 : 0.4;
    drawShape(pen, shape, SIDE_COLOURS[unit.side], left, top, radius);
    if (unit.finished && unit.health < 75) {
      pen.fillStyle = "#fff";
      pen.fillRect(left - radius, top - radius - 4, 2 * radius, 2);
      pen.fillStyle = "#1b2430";
      pen.fillRect(left - radius, top - radius - 4, (2 * radius * unit.health) / 100, 2);
    }
  }

  function show(now) {
    frame = now;
    units = replay.unitsAt(frame).sort((a, b) => types[a.type].layer - types[b.type].layer);
    drawGround();
    for (const loss of replay.lossesAt(frame, LOSS_FRAMES)) {
      pen.globalAlpha = 1 - loss.age;
      drawCross(pen, SIDE_COLOURS[loss.side].ink, x(loss.x), y(loss.z));
    }
    units.forEach(drawUnit);
    pen.globalAlpha = 1;
  }

  withTooltip(canvas, ({ offsetX, offsetY }) => {
    const distances = units.map((unit) => Math.hypot(x(unit.x) - offsetX, y(unit.z) - offsetY));
    const nearest = smallest(distances);
    if (nearest > 12) return "";
    const unit = units[distances.lastIndexOf(nearest)];
    const state = unit.finished ? `${unit.health}% health` : "being built";
    return `${types[unit.type].title}\n${SIDE_NAMES[unit.side]}, ${state}`;
  });
  fit();
  new ResizeObserver(fit).observe(canvas);
  return show;
}
