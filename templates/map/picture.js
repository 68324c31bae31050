// Draw a level as boxes in layers, with an arrow for each dependency.

const MOST_BOXES = { readable: 40, possible: 300 };
const MOST_ARROWS = { readable: 64, possible: 3000 };

function canDraw(outer) {
  return outer.level.parts.length <= MOST_BOXES.possible && dependenciesIn(outer).length <= MOST_ARROWS.possible;
}

// An arrow that points back up runs against the others, so it counts twice.
function isReadableAsPicture(outer) {
  if (outer.level.parts.length > MOST_BOXES.readable) return false;
  return sum(essentialDependencies(outer), (each) => 1 + each.pointsBack) <= MOST_ARROWS.readable;
}

// Return a function that shows the selection, and returns its element.
function drawPicture(stage, outer, hasAllArrows) {
  const all = dependenciesIn(outer);
  const essential = essentialDependencies(outer);
  const shown = hasAllArrows ? all : essential;
  const hidden = all.length - shown.length;
  const omission = hidden ? ` Shortcuts (${number(hidden)}) show when you select a box.` : "";
  showLegend(`Arrows point to what is used; wider is more.${omission}`);
  const boxes = new Map(outer.level.parts.map((part) => [part, { part, element: boxFor(part) }]));
  const picture = html("div", { class: "picture", role: "group", "aria-label": "Layers" });
  refill(
    stage,
    refill(
      picture,
      [...boxes.values()].map((box) => box.element),
    ),
  );
  for (const box of boxes.values()) box.width = box.element.offsetWidth;
  const layout = layOut(outer.level, boxes, essential, { width: stage.clientWidth, height: stage.clientHeight });
  for (const { element, x, y, width } of boxes.values())
    Object.assign(element.style, { left: `${x - width / 2}px`, top: `${y}px` });
  const drawing = svg("svg", { width: layout.width, height: layout.height, "aria-hidden": true });
  Object.assign(picture.style, { width: `${layout.width}px`, height: `${layout.height}px` });
  picture.prepend(...layout.bands.map((band, at) => bandFor(band, at, layout.gap)), drawing);
  picture.addEventListener("keydown", (event) => moveAmongBoxes(event, layout.rows));
  picture.addEventListener("click", (event) => event.target === drawing && select({}));

  const arrowsOf = (dependencies) => drawArrows(byUrgency(dependencies), boxes, layout, heaviestOf(all));
  const [standing, lit] = [svg("g", {}, arrowsOf(shown)), svg("g", { class: "lit" })];
  refill(drawing, standing, lit);

  // A selection's arrows are drawn anew, since some may have been left out.
  return () => {
    const { isLit, litParts } = emphasis(all);
    standing.classList.toggle("dim", Boolean(isLit));
    refill(lit, isLit && arrowsOf(all.filter(isLit)));
    for (const { part, element } of boxes.values()) {
      element.classList.toggle("dim", Boolean(isLit) && !litParts.has(part));
      element.setAttribute("aria-pressed", part === place.part);
    }
    const current = boxes.get(place.part ?? selectedPair()[0]);
    makeTabStop(picture, (current ?? layout.rows[0][0]).element);
    return current?.element;
  };
}

// What is drawn last lies on top.
const byUrgency = (dependencies) => dependencies.toSorted((a, b) => kindsOf(a).length - kindsOf(b).length);

// Say which dependencies and parts belong to what the panel shows. The rest is dimmed.
function emphasis(dependencies) {
  const [from, to] = selectedPair();
  if (from && to) return { isLit: (each) => each.source === from && each.target === to, litParts: new Set([from, to]) };
  if (place.route) {
    const holderOf = (step) => step?.type && childHolding(place.at, step.type);
    const hops = stepsOf(place.route).map((step) => [holderOf(step.before), holderOf(step)]);
    const isLit = (each) => hops.some(([source, target]) => source === each.source && target === each.target);
    return { isLit, litParts: new Set(hops.flat()) };
  }
  if (!place.part) return {};
  const isLit = (each) => each.source === place.part || each.target === place.part;
  return {
    isLit,
    litParts: new Set([place.part, ...dependencies.filter(isLit).flatMap((each) => [each.source, each.target])]),
  };
}

function boxFor(part) {
  const marks = marksOfPart(part);
  const isBroken = marks.some((each) => each.kind === "violation");
  return html(
    "button",
    { class: classes({ box: true, cycle: part.cycle, violation: isBroken, new: part.isNew }), ...partControl(part) },
    html("span", { class: "name" }, shortened(part.label, 38)),
    (part.level || marks.length > 0) &&
      html("span", { class: "facts" }, part.level && count(part.end - part.start, "file"), chips(marks)),
  );
}

// A box and a row's header behave alike. Tab only passes through while the panel holds something else.
function partControl(part) {
  return {
    tabindex: -1,
    title: part.name,
    "aria-label": describePart(part),
    onfocus: () => !(isMovingFocus || place.list || place.from) && select({ part }),
    onclick: () => select({ part }),
    ondblclick: () => openPart(part),
    onkeydown: (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      if (!part.level) select({ part });
      openPart(part);
    },
  };
}

function bandFor(rows, layerNumber, gap) {
  const style = { top: `${rows[0][0].y - gap / 2}px`, height: `${rows.length * (BOX_HEIGHT + gap)}px` };
  return html("div", { class: "band", style, "aria-hidden": true }, String(layerNumber + 1));
}

function moveAmongBoxes(event, rows) {
  const inOrder = rows.flat();
  const at = inOrder.findIndex((box) => box.element === event.target);
  const { row, x } = inOrder[at];
  const nearestIn = (other) => other?.reduce((best, box) => (Math.abs(box.x - x) < Math.abs(best.x - x) ? box : best));
  const moves = {
    ArrowLeft: inOrder[at - 1],
    ArrowRight: inOrder[at + 1],
    ArrowUp: nearestIn(rows[row - 1]),
    ArrowDown: nearestIn(rows[row + 1]),
    Home: inOrder[0],
    End: inOrder.at(-1),
  };
  followMove(event, moves[event.key]?.element, event.key in moves);
}

// With Alt, an arrow key is the browser's Back or Forward.
function followMove(event, element, isMove) {
  if (!isMove || event.altKey || event.metaKey) return;
  event.preventDefault();
  element?.focus();
  element?.click();
}
