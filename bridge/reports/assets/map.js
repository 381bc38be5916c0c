// Draws the map: the ground, the fog of war and the units.

const LOSS_FRAMES = 20 * FRAMES_PER_SECOND;
const [HIDDEN, ON_RADAR, IN_SIGHT] = [0, 1, 2];
const SEEN_TEXTS = ["Hidden from us", "On our radar", "In our sight"];

const OWNERS = ["our", "the enemy's", "a neutral"];

function wreckText(wreck) {
  const { side, killer } = wreck;
  const whose = ownerOf(wreck).isNamed ? `The commander of ${ownerOf(wreck).name}` : `${side ? "The enemy's" : "Our"} commander`;
  return `${whose} was destroyed${killer ? ` by ${OWNERS[killer.side]} ${killer.title}` : ""}`;
}

/** The table below the map counts only finished units, so this names both numbers. */
function sightText(units) {
  const enemies = units.filter((unit) => unit.side === 1);
  const count = (test) => whole(enemies.filter(test).length);
  const all = `${count((unit) => unit.finished)} finished and ${count((unit) => !unit.finished)} being built`;
  return `Enemy units: ${all}. Of these, ${count(({ seen }) => seen === IN_SIGHT)} in sight and ${count(({ seen }) => seen === ON_RADAR)} on radar.`;
}

/** Returns the function that shows a frame. While `ownSight` is ticked, it shows only what our side saw. */
async function mapView(canvas, ownSight, { replay: field, ground, fallen }) {
  const replay = await loadReplay(field);
  const backdrop = html("img", { src: ground.image });
  await backdrop.decode();
  const pen = canvas.getContext("2d");
  const fog = html("canvas");
  const layers = Object.keys(SHAPES);
  const types = field.types.map((type) => ({ ...type, shape: SHAPES[type.shape], layer: layers.indexOf(type.shape) }));
  const knowsSight = field.fields.includes("seen");
  const hasFog = knowsSight && types.some((type) => type.sight > 0);
  const isShown = (unit) => !ownSight.checked || unit.seen !== HIDDEN;
  const isBlip = (unit) => ownSight.checked && unit.seen === ON_RADAR;
  let [frame, units, wrecks, side, x, y, area] = [0, [], [], 0, null, null, []];

  function fit() {
    side = canvas.clientWidth;
    for (const each of [canvas, fog]) {
      each.width = each.height = Math.max(Math.round(side * devicePixelRatio), 1);
      each.getContext("2d").scale(devicePixelRatio, devicePixelRatio);
    }
    const longest = Math.max(field.width, field.height);
    const centred = (extent) => scale([0, extent], [-1, 1].map((end) => (side / 2) * (1 + (end * extent) / longest)));
    [x, y] = [centred(field.width), centred(field.height)];
    area = [x.from, y.from, x.to - x.from, y.to - y.from];
    show(frame);
  }

  function drawGround() {
    pen.clearRect(0, 0, side, side);
    pen.drawImage(backdrop, ...area);
    for (const [across, down] of ground.metal) {
      drawShape(pen, {}, METAL_COLOURS, x(across * field.width), y(down * field.height), clamp(x(50) - x(0), 2, 7));
    }
  }

  /** By our units' ranges of sight alone: a recording does not say which ground a hill hid. */
  function drawFog() {
    const mist = fog.getContext("2d");
    Object.assign(mist, { globalCompositeOperation: "copy", fillStyle: cssColour("--ink") });
    mist.fillRect(...area);
    mist.globalCompositeOperation = "destination-out";
    for (const unit of units.filter(({ side, finished }) => side === 0 && finished)) {
      mist.beginPath();
      mist.arc(x(unit.x), y(unit.z), Math.max(x(types[unit.type].sight) - x(0), 0), 0, 2 * Math.PI);
      mist.fill();
    }
    pen.globalAlpha = ownSight.checked ? 0.4 : 0.11;
    pen.drawImage(fog, 0, 0, side, side);
  }

  function drawUnit(unit) {
    const { shape } = types[unit.type];
    const [left, top, radius] = [x(unit.x), y(unit.z), shape.radius * clamp(side / 500, 0.8, 1.4)];
    pen.globalAlpha = unit.finished || isBlip(unit) ? 1 : 0.4;
    if (isBlip(unit)) return drawShape(pen, {}, BLIP_COLOURS, left, top, 2.6);
    drawShape(pen, shape, ownerOf(unit).colours, left, top, radius);
    if (unit.finished && unit.health < 75) {
      pen.fillStyle = "#fff";
      pen.fillRect(left - radius, top - radius - 4, 2 * radius, 2);
      pen.fillStyle = "#1b2430";
      pen.fillRect(left - radius, top - radius - 4, (2 * radius * unit.health) / 100, 2);
    }
  }

  function show(now) {
    frame = now;
    const all = replay.unitsAt(frame);
    units = all.filter(isShown).sort((a, b) => types[a.type].layer - types[b.type].layer);
    wrecks = fallen.filter((wreck) => wreck.frame <= frame);
    drawGround();
    if (hasFog) drawFog();
    for (const loss of replay.lossesAt(frame, LOSS_FRAMES).filter(isShown)) {
      pen.globalAlpha = 1 - loss.age;
      drawCross(pen, SIDE_COLOURS[loss.side].ink, x(loss.x), y(loss.z));
    }
    units.forEach(drawUnit);
    pen.globalAlpha = 1;
    for (const wreck of wrecks) drawWreck(pen, ownerOf(wreck).colours, x(wreck.x), y(wreck.z));
    byId("seen").textContent = knowsSight ? sightText(all) : "This recording does not say what was seen.";
  }

  withTooltip(canvas, ({ offsetX, offsetY }) => {
    const distance = (mark) => Math.hypot(x(mark.x) - offsetX, y(mark.z) - offsetY);
    const wreck = wrecks.find((each) => distance(each) <= 12);
    if (wreck) return `${wreckText(wreck)} at ${clock(wreck.frame)}`;
    const distances = units.map(distance);
    const nearest = smallest(distances);
    if (nearest > 12) return "";
    const unit = units[distances.lastIndexOf(nearest)];
    if (isBlip(unit)) return "An enemy on our radar";
    const state = unit.finished ? `${unit.health}% health` : "being built";
    const seen = knowsSight && unit.side === 1 ? `\n${SEEN_TEXTS[unit.seen]}` : "";
    return `${types[unit.type].title}\n${ownerOf(unit).name}, ${state}${seen}`;
  });
  ownSight.disabled = !knowsSight;
  ownSight.addEventListener("change", () => {
    show(frame);
    updateTooltip();
  });
  fit();
  new ResizeObserver(fit).observe(canvas);
  return show;
}
