// Draw a level as a matrix in layer order. A row uses a column, so what points back up lies below the diagonal.
//
// Only the cells that have a dependency are elements, so a level of thousands of types stays affordable.

const CELL = { narrow: 26, wide: 32 };

// Return a function that shows the selection, and returns its element.
function drawMatrix(stage, outer) {
  showLegend("A number counts the row's uses of the column. Stronger lines divide the layers.");
  const all = dependenciesIn(outer);
  const inOrder = outer.level.parts;
  const columnOf = new Map(inOrder.map((part, at) => [part, at]));
  const heaviest = heaviestOf(all);
  const width = heaviest > 999 || inOrder.length < 20 ? CELL.wide : CELL.narrow;
  const bySource = grouped(all, (each) => each.source);
  const rows = inOrder.map((part, at) => {
    const own = (bySource.get(part) ?? []).toSorted((a, b) => columnOf.get(a.target) - columnOf.get(b.target));
    const cells = own.map((each) => ({ column: columnOf.get(each.target), element: cellFor(each, heaviest) }));
    for (const { column, element } of cells) {
      element.style.setProperty("--column", column);
      element.setAttribute("aria-colindex", column + 2);
    }
    const startsLayer = inOrder[at - 1]?.layer !== part.layer;
    const header = { column: -1, element: rowHeaderFor(part, startsLayer) };
    const stops = [header, ...cells];
    const element = html(
      "div",
      { role: "row", class: classes({ row: true, "starts-layer": startsLayer }) },
      stops.map((each) => each.element),
    );
    element.style.setProperty("--row", at);
    return { part, stops, element };
  });
  const headers = inOrder.map((part) =>
    html(
      "div",
      { role: "columnheader", title: part.name, onclick: () => select({ part }) },
      html("span", {}, shortened(part.label, 27)),
    ),
  );
  const corner = html("div", { role: "columnheader", class: "corner" }, "A row uses a column");
  const crosshair = html("div", { class: "crosshair" });
  const matrix = html(
    "div",
    { class: "matrix", role: "grid", "aria-label": "Dependencies", "aria-colcount": inOrder.length + 1 },
    html("div", { role: "row", class: "columns" }, corner, headers),
    crosshair,
    rows.map((row) => row.element),
  );
  const longest = inOrder.reduce((most, part) => Math.max(most, part.label.length), 0);
  const sizes = {
    cell: `${width}px`,
    count: inOrder.length,
    names: `${Math.min(340, Math.max(220, 80 + 7 * longest))}px`,
  };
  for (const [name, value] of Object.entries(sizes)) stage.style.setProperty(`--${name}`, value);
  matrix.addEventListener("keydown", (event) => moveAmongCells(event, rows));
  refill(stage, matrix);

  return () => {
    const { isLit, litParts } = emphasis(all);
    const [from, to] = place.from ? selectedPair() : [place.part, place.part];
    rows.forEach(({ part, element }, at) => {
      for (const each of [element, headers[at]]) each.classList.toggle("dim", Boolean(isLit) && !litParts.has(part));
      element.classList.toggle("current", part === from);
      headers[at].classList.toggle("current", part === to);
    });
    crosshair.hidden = !to;
    crosshair.style.setProperty("--column", columnOf.get(to) ?? 0);
    const stops = rows[columnOf.get(from)]?.stops;
    const current = stops && (stops.find((each) => each.column === columnOf.get(to)) ?? stops[0]).element;
    matrix.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
    current?.setAttribute("aria-selected", true);
    makeTabStop(matrix, current ?? rows[0].stops[0].element);
    return current;
  };
}

function rowHeaderFor(part, startsLayer) {
  return html(
    "div",
    { role: "rowheader", "aria-colindex": 1, ...partControl(part) },
    html("span", { class: "layer" }, startsLayer && String(part.layer + 1)),
    html("span", { class: "name" }, shortened(part.label, 36)),
    chips(marksOfPart(part)),
  );
}

function cellFor(dependency, heaviest) {
  const { source: from, target: to, weight } = dependency;
  const words = describeDependency(dependency);
  const cell = html(
    "div",
    {
      role: "gridcell",
      class: classesOfDependency(dependency),
      tabindex: -1,
      title: words,
      "aria-label": words,
      "data-sign": SIGNS[kindsOf(dependency)[0]] ?? null,
      onclick: () => select({ from, to }),
      onkeydown: (event) => {
        if (event.key !== "Enter") return;
        select({ from, to });
        byId("panel").focus();
      },
    },
    weight > 9999 ? `${Math.round(weight / 1000)}k` : String(weight),
  );
  cell.style.setProperty("--heat", `${8 + (42 * Math.log(weight)) / Math.log(heaviest)}%`);
  return cell;
}

// The arrow keys skip the empty cells.
function moveAmongCells(event, rows) {
  const row = rows.findIndex((each) => each.element.contains(event.target));
  const { stops } = rows[row];
  const at = stops.findIndex((each) => each.element === event.target);
  const inColumn = (others) =>
    others.flatMap((other) => other.stops.filter((each) => each.column === stops[at].column));
  const moves = {
    ArrowLeft: stops[at - 1],
    ArrowRight: stops[at + 1],
    ArrowUp: inColumn(rows.slice(0, row)).at(-1),
    ArrowDown: inColumn(rows.slice(row + 1))[0],
    Home: stops[0],
    End: stops.at(-1),
  };
  followMove(event, moves[event.key]?.element, event.key in moves);
}
