// Place the boxes of a level in rows. The layers are given; one that is too wide takes several rows.

const BOX_HEIGHT = 42;
const BOX_GAP = { least: 30, most: 110 };
const MARGIN = { left: 48, right: 24 };
const ROW_GAP = { least: 26, most: 100 };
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
  for (const row of rows) spread(row, () => width / 2, width);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const row of sweep % 2 ? rows.toReversed() : rows) moveToBarycentres(row, neighbours, width);
  }
  const shift = MARGIN.left + offsetToMiddle(rows.flat(), width);
  const fitting = room.height / rows.length - BOX_HEIGHT - 1;
  const gap = Math.floor(Math.min(ROW_GAP.most, Math.max(ROW_GAP.least, fitting)));
  rows.forEach((row, rowNumber) => {
    const y = gap / 2 + rowNumber * (BOX_HEIGHT + gap);
    for (const box of row) Object.assign(box, { row: rowNumber, x: box.x + shift, y });
  });
  return { rows, bands, gap, width: width + MARGIN.left + MARGIN.right, height: rows.length * (BOX_HEIGHT + gap) };
}

// What has no arrow goes last, so that no arrow has to pass it.
function rowsOf(layer, neighbours, width) {
  const rows = [[]];
  let used = -BOX_GAP.least;
  for (const box of layer.toSorted((a, b) => !neighbours.get(a).length - !neighbours.get(b).length)) {
    used += BOX_GAP.least + box.width;
    if (used > width) {
      rows.push([]);
      used = box.width;
    }
    rows.at(-1).push(box);
  }
  return rows;
}

// What has no arrow stands at the two sides, out of the way.
function moveToBarycentres(row, neighbours, width) {
  const loose = row.filter((box) => !neighbours.get(box).length);
  if (loose.length === row.length) return;
  const centreOf = (others) => sum(others, (other) => other.x) / others.length;
  const sideOf = (box) => (loose.indexOf(box) < loose.length / 2 ? 0 : width);
  const wishes = new Map(row.map((box) => [box, loose.includes(box) ? sideOf(box) : centreOf(neighbours.get(box))]));
  row.sort((a, b) => wishes.get(a) - wishes.get(b));
  spread(row, (box) => wishes.get(box), width);
}

// Put each box as near its wish as the others allow. Boxes that would overlap move as one block.
function spread(row, wishOf, width) {
  const blocks = [];
  const free = (width - sum(row, (box) => box.width)) / row.length;
  const gap = Math.max(BOX_GAP.least, Math.min(BOX_GAP.most, free));
  const leftOf = (block) => Math.max(0, Math.min(width + gap - block.width, block.wishes / block.boxes.length));
  for (const box of row) {
    let block = { boxes: [box], width: box.width + gap, wishes: wishOf(box) - box.width / 2 };
    while (blocks.length && leftOf(blocks.at(-1)) + blocks.at(-1).width > leftOf(block)) {
      const before = blocks.pop();
      block = {
        boxes: [...before.boxes, ...block.boxes],
        width: before.width + block.width,
        wishes: before.wishes + block.wishes - block.boxes.length * before.width,
      };
    }
    blocks.push(block);
  }
  for (const block of blocks) {
    let left = leftOf(block);
    for (const box of block.boxes) {
      box.x = left + box.width / 2;
      left += box.width + gap;
    }
  }
}

function offsetToMiddle(boxes, width) {
  const left = Math.min(...boxes.map((box) => box.x - box.width / 2));
  const right = Math.max(...boxes.map((box) => box.x + box.width / 2));
  return (width - left - right) / 2;
}
