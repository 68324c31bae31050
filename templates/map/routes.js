// Fill the panel with a route's chain. Following a step moves the picture, and the chain stays.

const MOST_INDENTS = 12;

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
  const ends = grouped(steps.filter((step) => step.verb && step.verb !== "calls"), (step) => step.verb);
  const members = steps.filter((step) => !step.verb).length;
  return [
    html("p", { class: "kind" }, "route"),
    html("h2", {}, wrappable(route.trigger)),
    [...ends].map(([verb, own]) => html("p", {}, `It ${verb} `, html("strong", {}, [...new Set(own.map((step) => step.name))].join(", ")))),
    !route.isWhole &&
      html(
        "p",
        { class: "cut" },
        `The chain is cut: these are the ${count(members, "member")} most particular to this route, and it runs more. `,
        "kg-action explore follows it further.",
      ),
    html("h3", {}, "Chain"),
    html("ol", { class: "chain" }, steps.map((step) => stepRow(step, route))),
  ];
}

function stepRow({ depth, file, line, name, note, verb, type, before }, route) {
  const path = files[before ? before.file : file];
  const where = path ? `${fileName(path)}:${line}` : `line ${line}`;
  const title = type ? link(placeOfPart(type, route), {}, wrappable(name)) : wrappable(name);
  const row = html(
    "li",
    { "aria-level": depth + 1, class: classes({ end: verb }), "data-file": type ? file : null },
    verb ? html("strong", {}, `${verb} `, title) : title,
    html("span", { class: "note", title: path ?? null }, [before ? `from ${where}` : where, note].filter(Boolean).join(" · ")),
  );
  row.style.setProperty("--depth", Math.min(depth, MOST_INDENTS));
  return row;
}

function markStepsIn(part) {
  for (const row of byId("panel").querySelectorAll("[data-file]")) {
    row.classList.toggle("current", Boolean(part) && holdsFile(part, Number(row.dataset.file)));
  }
}
