// Fill the panel with a route's chain. Following a step moves the picture, and the chain stays.

const MOST_INDENTS = 12;
const FEW_STEPS = 20;
const CUT = "The chain is cut after what is most particular to this route. “kg-action explore” follows it further.";

// Start at the deepest level that holds the whole chain.
function placeOfRoute(route) {
  const steps = stepsOf(route).filter((step) => step.type);
  const at = ancestry(typeIn[route.file].parent).findLast((part) => steps.every((step) => holdsFile(part, step.file)));
  return { at, route };
}

// The link has no level, since finding one would read every route's chain.
function routeRow(route) {
  const onclick = (event) => {
    event.preventDefault();
    go(placeOfRoute(route));
  };
  const handler = html("span", { class: "note" }, wrappable(route.handler));
  return link({ route }, { class: "entry stacked", onclick }, html("span", {}, wrappable(route.trigger)), handler);
}

function routePanel(route) {
  const steps = stepsOf(route);
  const ends = steps.filter((step) => step.verb);
  const onWayToEnd = new Set();
  for (const end of ends) for (let step = end; step; step = step.before) onWayToEnd.add(step);
  const others = steps.length > FEW_STEPS && ends.length ? steps.length - onWayToEnd.size : 0;
  const rows = new Map(steps.map((step) => [step, stepRow(step, route)]));
  const showOthers = (isWanted) => rows.forEach((row, step) => (row.hidden = !isWanted && !onWayToEnd.has(step)));
  const choice = html("input", { type: "checkbox", onchange: () => showOthers(choice.checked) });
  showOthers(!others);
  return [
    html("p", { class: "kind" }, "route"),
    html("h2", {}, wrappable(route.trigger)),
    [
      ...grouped(
        ends.filter((step) => step.verb !== "calls"),
        (step) => step.verb,
      ),
    ].map(([verb, own]) => html("p", { class: "tables" }, `It ${verb} `, tableButtons(own, rows))),
    !route.isWhole && html("p", { class: "cut" }, CUT),
    html("h3", {}, "Chain ", html("span", {}, "with the line in each caller")),
    others > 0 && html("label", {}, choice, ` Also show the side branches (${number(others)})`),
    html("ol", { class: "chain" }, [...rows.values()]),
  ];
}

// Each leads to the first step that uses the table.
function tableButtons(ends, rows) {
  return [...grouped(ends, (step) => step.name)].map(([table, [first]]) =>
    html("button", { onclick: () => rows.get(first).focus() }, table),
  );
}

// A step's line is in the step before it, which leads to it there. The handler's is its own.
function stepRow({ depth, file, line, name, note, verb, type, before }, route) {
  const path = files[before ? before.file : file];
  const title = type ? link(placeOfPart(type, route), {}, wrappable(name)) : wrappable(name);
  const row = html(
    "li",
    { tabindex: -1, "aria-level": depth + 1, class: classes({ end: verb }), "data-file": type ? file : null },
    html("span", { class: "line", title: path ? `${path}:${line}` : null }, `:${line}`),
    html(
      "span",
      { class: "step" },
      verb && `${verb} `,
      title,
      note && html("span", { class: "note" }, wrappable(note)),
    ),
  );
  row.style.setProperty("--depth", Math.min(depth, MOST_INDENTS));
  return row;
}

function markStepsIn(part) {
  for (const row of byId("panel").querySelectorAll("[data-file]")) {
    row.classList.toggle("current", Boolean(part) && holdsFile(part, Number(row.dataset.file)));
  }
}
