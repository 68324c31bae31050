// Place the boxes of a level in rows. The layers are given; one that is too wide takes several rows.

const BOX_HEIGHT = 42;
const BOX_GAP = 34;
const MARGIN = { left: 56, right: 40 };
const ROW_GAP = { least: 32, most: 84 };
const SWEEPS = 8;

// `boxes` maps each part to an object with its `width`. Each gets `x` (its middle), `y` (its top) and `row`.
function layOut(level, boxes, dependencies, room) {
  const widest = Math.max(...[...boxes.values()].map((box) => box.width));
  const width = Math.max(room.width - MARGIN.left - MARGIN.right, widest);
  const neighbours = new Map([...boxes.values()].map((box) => [box, []]));
  for (const { source, target } of dependencies) {
    neighbours.get(boxes.get(source)).push(boxes.get(target));
    neighbours.get(boxes.get(target)).push(boxes.get(source));
  }
  const layers = level.layers.map((layer) => layer.map((part) => boxes.get(part)));
  const bands = layers.map((layer) => rowsOf(layer, neighbours, width));
  const rows = bands.flat();
  for (const row of rows) spread(row, row.map(() => width / 2), width);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const row of sweep % 2 ? rows.toReversed() : rows) moveToBarycentres(row, neighbours, width);
  }
  widen(rows.flat(), width);
  const fitting = room.height / rows.length - BOX_HEIGHT - 1;
  const gap = Math.floor(Math.min(ROW_GAP.most, Math.max(ROW_GAP.least, fitting)));
  rows.forEach((row, rowNumber) => {
    for (const box of row) Object.assign(box, { row: rowNumber, y: gap / 2 + rowNumber * (BOX_HEIGHT + gap) });
  });
  return { rows, bands, gap, width: width + MARGIN.left + MARGIN.right, height: rows.length * (BOX_HEIGHT + gap) };
}

// What has no arrow goes last, so that no arrow has to pass it.
function rowsOf(layer, neighbours, width) {
  const rows = [[]];
  let used = -BOX_GAP;
  for (const box of layer.toSorted((a, b) => !neighbours.get(a).length - !neighbours.get(b).length)) {
    used += BOX_GAP + box.width;
    if (used > width) {
      rows.push([]);
      used = box.width;
    }
    rows.at(-1).push(box);
  }
  return rows;
}

// What has no arrow stands at the right, out of the way.
function moveToBarycentres(row, neighbours, width) {
  const centreOf = (others) => (others.length ? sum(others, (other) => other.x) / others.length : width);
  const hasArrows = row.some((box) => neighbours.get(box).length);
  const wanted = new Map(row.map((box) => [box, hasArrows ? centreOf(neighbours.get(box)) : width / 2]));
  row.sort((a, b) => wanted.get(a) - wanted.get(b));
  spread(row, row.map((box) => wanted.get(box)), width);
}

// Put each box as near its wish as the others allow. Boxes that would overlap move as one block.
function spread(row, wishes, width) {
  const blocks = [];
  const leftOf = (block) => Math.max(0, Math.min(width + BOX_GAP - block.width, block.wishes / block.boxes.length));
  row.forEach((box, at) => {
    let block = { boxes: [box], width: box.width + BOX_GAP, wishes: wishes[at] - box.width / 2 };
    while (blocks.length && leftOf(blocks.at(-1)) + blocks.at(-1).width > leftOf(block)) {
      const before = blocks.pop();
      block = {
        boxes: [...before.boxes, ...block.boxes],
        width: before.width + block.width,
        wishes: before.wishes + block.wishes - block.boxes.length * before.width,
      };
    }
    blocks.push(block);
  });
  for (const block of blocks) {
    let left = leftOf(block);
    for (const box of block.boxes) {
      box.x = left + box.width / 2;
      left += box.width + BOX_GAP;
    }
  }
}

// Barycentres pull everything to the middle, and arrows need the room between the boxes.
function widen(boxes, width) {
  const left = Math.min(...boxes.map((box) => box.x - box.width / 2));
  const middle = (left + Math.max(...boxes.map((box) => box.x + box.width / 2))) / 2;
  const factor = Math.min(1.8, ...boxes.map((box) => (width - box.width) / 2 / Math.max(1, Math.abs(box.x - middle))));
  for (const box of boxes) box.x = MARGIN.left + width / 2 + (box.x - middle) * Math.max(1, factor);
}
