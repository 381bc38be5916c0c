// Unpacks the units that replay.py packed, and finds where they are at any frame.

async function inflate(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** The index of the last of the sorted `values` that is at most `value`, or -1. */
function lastAtMost(values, value) {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (values[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

function unpackColumns(bytes, fields) {
  const count = bytes.length / (2 * fields.length);
  const entries = fields.map((field, index) => {
    const column = new Uint16Array(count);
    for (let row = 0, at = 2 * index * count, value = 0; row < count; row++, at++) {
      const zigzag = bytes[at] | (bytes[at + count] << 8);
      column[row] = value = (value + ((zigzag >> 1) ^ -(zigzag & 1))) & 0xffff;
    }
    return [field, column];
  });
  return Object.fromEntries(entries);
}

async function loadReplay({ units, fields, frames, square }) {
  const { step, id, type, side, health, built, x, z, seen, team } = unpackColumns(await inflate(units), fields);
  const rowsAt = frames.map(() => []);
  step.forEach((at, row) => rowsAt[at].push(row));
  // A unit's rows are consecutive. The engine reuses ids, so the type and side must match too.
  const livesOn = (row) =>
    step[row + 1] === step[row] + 1 && id[row + 1] === id[row] && type[row + 1] === type[row] && side[row + 1] === side[row];
  const unit = (row, next, share) => ({
    type: type[row] - 1,
    side: side[row],
    health: health[row],
    finished: built[row] > 0,
    seen: seen?.[row],
    team: team?.[row],
    x: square * (x[row] + share * (x[next] - x[row])),
    z: square * (z[row] + share * (z[next] - z[row])),
  });

  return {
    /** Between two observations, a unit moves in a straight line. */
    unitsAt(frame) {
      const at = Math.max(lastAtMost(frames, frame), 0);
      const share = at + 1 < frames.length ? Math.max(frame - frames[at], 0) / (frames[at + 1] - frames[at]) : 0;
      return (rowsAt[at] ?? []).map((row) => unit(row, livesOn(row) ? row + 1 : row, share));
    },
    /** The units that vanished in the `span` frames up to `frame`, each with its `age` from 0 to 1. */
    lossesAt(frame, span) {
      const losses = [];
      for (let at = lastAtMost(frames, frame); at > 0 && frame - frames[at] < span; at--) {
        for (const row of rowsAt[at - 1]) {
          if (!livesOn(row)) losses.push({ ...unit(row, row, 0), age: (frame - frames[at]) / span });
        }
      }
      return losses;
    },
  };
}
