// Choose the arrows worth drawing at first, and lead each between the boxes rather than behind them.

const FEW_ARROWS = 24;
const LANE = 8;
const CLEARANCE = 7;
const COST = { sharing: 150, bend: 260 }; // An arrow goes so many pixels out of its way to avoid these.

// A shortcut is a dependency that a longer way also covers. It adds little, unless it is marked or a part's heaviest.
function essentialDependencies(outer) {
  const all = dependenciesIn(outer);
  if (all.length <= FEW_ARROWS) return all;
  const downward = grouped(
    all.filter((each) => !each.pointsBack),
    (each) => each.source,
  );
  const bits = new Map(outer.level.parts.map((part, at) => [part, 1n << BigInt(at)]));
  const below = new Map();
  const implied = new Set();
  for (const part of outer.level.parts.toReversed()) {
    const own = downward.get(part) ?? [];
    const further = own.reduce((found, each) => found | below.get(each.target), 0n);
    below.set(
      part,
      own.reduce((found, each) => found | bits.get(each.target), further),
    );
    const heaviest = Math.max(...own.map((each) => each.weight));
    for (const each of own) if (further & bits.get(each.target) && each.weight < heaviest) implied.add(each);
  }
  return all.filter((each) => !implied.has(each) || kindsOf(each).length);
}

// Return an SVG group for each dependency. Widths are relative to the weight `heaviest`.
function drawArrows(dependencies, boxes, layout, heaviest) {
  const loads = layout.rows.map((row) => emptyLanes(row, layout.width));
  const arrows = dependencies.map((dependency) => {
    const [from, to] = [boxes.get(dependency.source), boxes.get(dependency.target)];
    return { dependency, from, to, lanes: lanesBetween(from, to, layout, loads) };
  });
  const ends = arrows.flatMap((arrow) => {
    const { from, to, lanes } = arrow;
    arrow.start = { box: from, isAtBottom: to.row >= from.row, toward: (lanes[0] ?? to).x };
    arrow.end = { box: to, isAtBottom: to.row <= from.row, toward: (lanes.at(-1) ?? from).x };
    return [arrow.start, arrow.end];
  });
  for (const side of grouped(ends, (end) => `${end.box.row} ${end.box.x} ${end.isAtBottom}`).values()) placeEnds(side);
  return arrows.map((arrow) => drawArrow(arrow, 1 + 4.5 * Math.sqrt(arrow.dependency.weight / heaviest)));
}

// An arrow keeps its lane for as long as no box is in the way, since every bend makes it harder to follow.
function lanesBetween(from, to, layout, loads) {
  const step = Math.sign(to.row - from.row);
  const passed = Array.from({ length: Math.abs(to.row - from.row) - 1 }, (_, at) => from.row + step * (at + 1));
  const lanes = [];
  while (lanes.length < passed.length) {
    const ahead = passed.slice(lanes.length);
    const { lane, length } = bestLane(
      (lanes.at(-1) ?? from).x,
      to.x,
      ahead.map((row) => loads[row]),
    );
    for (const row of ahead.slice(0, length)) {
      loads[row][lane]++;
      lanes.push({ x: lane * LANE, y: layout.rows[row][0].y });
    }
  }
  return lanes;
}

function bestLane(fromX, toX, loadsAhead) {
  let best = { cost: Infinity };
  loadsAhead[0].forEach((_, lane) => {
    let [length, sharers] = [0, 0];
    for (; loadsAhead[length]?.[lane] < Infinity; length++) sharers = Math.max(sharers, loadsAhead[length][lane]);
    const detour = Math.abs(lane * LANE - fromX) + Math.abs(toX - lane * LANE);
    const cost = detour + COST.sharing * sharers + (COST.bend * (loadsAhead.length - length)) / loadsAhead.length;
    if (length && cost < best.cost) best = { cost, lane, length };
  });
  return best;
}

// Count the arrows in each lane of a row. A box closes the lanes behind it, and the margin always leaves some open.
function emptyLanes(row, width) {
  const isClosed = (x) => x < LANE * 3 || row.some((box) => Math.abs(x - box.x) < box.width / 2 + CLEARANCE);
  return Array.from({ length: Math.floor(width / LANE) }, (_, lane) => (isClosed(lane * LANE) ? Infinity : 0));
}

function placeEnds(side) {
  const { box, isAtBottom } = side[0];
  const spacing = Math.min(18, (box.width - 16) / side.length);
  side.sort((a, b) => a.toward - b.toward);
  side.forEach((end, at) => {
    end.x = box.x + (at - (side.length - 1) / 2) * spacing;
    end.y = box.y + (isAtBottom ? BOX_HEIGHT : 0);
  });
}

function drawArrow({ dependency, start, end, lanes }, width) {
  const [leaving, arriving] = [start.isAtBottom ? 1 : -1, end.isAtBottom ? -1 : 1];
  const head = 6 + width;
  const neck = { x: end.x, y: end.y - arriving * head };
  const [entry, exit] = leaving > 0 ? [0, BOX_HEIGHT] : [BOX_HEIGHT, 0];
  const points = [
    start,
    ...lanes.flatMap(({ x, y }) => [
      { x, y: y + entry },
      { x, y: y + exit },
    ]),
    neck,
  ];
  const curves = points.slice(1).map((point, at) => {
    const before = points[at];
    const bend = leaving === arriving ? Math.abs(point.y - before.y) * 0.55 : 22;
    return `C${before.x},${before.y + leaving * bend} ${point.x},${point.y - arriving * bend} ${point.x},${point.y}`;
  });
  const d = `M${start.x},${start.y}${curves.join("")}`;
  const signs = kindsOf(dependency).map((kind, at) => {
    const [x, y] = [(start.x + points[1].x) / 2 + 15 * at, (start.y + points[1].y) / 2];
    return svg(
      "g",
      { class: `sign ${kind}` },
      svg("circle", { cx: x, cy: y, r: 7.5 }),
      svg("text", { x, y }, SIGNS[kind]),
    );
  });
  const onclick = () => go(placeOfDependency(dependency.source, dependency.target));
  return svg(
    "g",
    { class: `arrow ${classesOfDependency(dependency)}`, onclick },
    svg("title", {}, describeDependency(dependency)),
    svg("path", { class: "target", d }),
    svg("path", {
      class: "line",
      d,
      "stroke-width": dependency.forbidden || dependency.isNew ? Math.max(width, 2.5) : width,
    }),
    svg("path", { class: "head", d: `M${end.x},${end.y}L${neck.x - head / 2},${neck.y}h${head}z` }),
    signs,
  );
}
