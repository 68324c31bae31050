// Choose the arrows worth drawing at first, and lead each between the boxes rather than behind them.

const FEW_ARROWS = 20;
const LANE = 7;
const CLEARANCE = 10;

// A dependency that a longer way also covers adds little to the picture, unless it is marked.
function essentialDependencies(outer) {
  const all = dependenciesIn(outer);
  if (all.length <= FEW_ARROWS) return all;
  const downward = grouped(all.filter((each) => !each.pointsBack), (each) => each.source);
  const bits = new Map(outer.level.parts.map((part, at) => [part, 1n << BigInt(at)]));
  const below = new Map();
  const implied = new Set();
  for (const part of outer.level.parts.toReversed()) {
    const own = downward.get(part) ?? [];
    const further = own.reduce((found, each) => found | below.get(each.target), 0n);
    below.set(part, own.reduce((found, each) => found | bits.get(each.target), further));
    const heaviest = Math.max(...own.map((each) => each.weight));
    for (const each of own) if (further & bits.get(each.target) && each.weight < heaviest) implied.add(each);
  }
  return all.filter((each) => !implied.has(each) || kindsOf(each).length);
}

// Return an SVG group for each dependency. The first ones get the lanes nearest to their straight line.
function drawArrows(dependencies, boxes, layout) {
  const taken = layout.rows.map(() => new Set());
  const arrows = dependencies.map((dependency) => {
    const [from, to] = [boxes.get(dependency.source), boxes.get(dependency.target)];
    return { dependency, from, to, lanes: lanesBetween(from, to, layout, taken) };
  });
  const ends = arrows.flatMap((arrow) => {
    const { from, to, lanes } = arrow;
    arrow.start = { box: from, isAtBottom: to.row >= from.row, toward: (lanes[0] ?? to).x };
    arrow.end = { box: to, isAtBottom: to.row <= from.row, toward: (lanes.at(-1) ?? from).x };
    return [arrow.start, arrow.end];
  });
  for (const side of grouped(ends, (end) => `${end.box.row} ${end.box.x} ${end.isAtBottom}`).values()) placeEnds(side);
  const heaviest = dependencies.reduce((most, each) => Math.max(most, each.weight), 10);
  return arrows.map((arrow) => drawArrow(arrow, 1 + 4.5 * Math.sqrt(arrow.dependency.weight / heaviest)));
}

function lanesBetween(from, to, layout, taken) {
  const lanes = [];
  const step = Math.sign(to.row - from.row);
  for (let row = from.row + step, x = from.x; row !== to.row; row += step) {
    x = freeLane(x + (to.x - x) / (Math.abs(to.row - row) + 1), layout.rows[row], taken[row], layout.width);
    lanes.push({ x, y: layout.rows[row][0].y });
  }
  return lanes;
}

// Where a row has no free lane nearby, arrows share one.
function freeLane(wanted, row, taken, width) {
  const isClear = (x) => x > 24 && x < width - LANE && row.every((box) => Math.abs(x - box.x) > box.width / 2 + CLEARANCE);
  const first = Math.round(wanted / LANE) * LANE;
  const clear = [];
  for (let distance = 0; distance < width && clear.length < 12; distance += LANE) {
    for (const x of [first + distance, first - distance].filter(isClear)) {
      if (!taken.has(x)) {
        taken.add(x);
        return x;
      }
      clear.push(x);
    }
  }
  return clear[0];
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
  const points = [start, ...lanes.flatMap(({ x, y }) => [{ x, y: y + entry }, { x, y: y + exit }]), neck];
  const curves = points.slice(1).map((point, at) => {
    const before = points[at];
    const bend = leaving === arriving ? Math.abs(point.y - before.y) * 0.55 : 22;
    return `C${before.x},${before.y + leaving * bend} ${point.x},${point.y - arriving * bend} ${point.x},${point.y}`;
  });
  const d = `M${start.x},${start.y}${curves.join("")}`;
  const signs = kindsOf(dependency).map((kind, at) => {
    const [x, y] = [(start.x + points[1].x) / 2 + 15 * at, (start.y + points[1].y) / 2];
    return svg("g", { class: `sign ${kind}` }, svg("circle", { cx: x, cy: y, r: 7.5 }), svg("text", { x, y }, SIGNS[kind]));
  });
  const onclick = () => go(placeOfDependency(dependency.source, dependency.target));
  return svg(
    "g",
    { class: `arrow ${classesOfDependency(dependency)}`, onclick },
    svg("title", {}, describeDependency(dependency)),
    svg("path", { class: "target", d }),
    svg("path", { class: "line", d, "stroke-width": dependency.forbidden || dependency.isNew ? Math.max(width, 2.5) : width }),
    svg("path", { class: "head", d: `M${end.x},${end.y}L${neck.x - head / 2},${neck.y}h${head}z` }),
    signs,
  );
}
