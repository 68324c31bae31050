// Fill the panel for the opened level or a selected part.

const FIRST_ROWS = 12;
const KEYS = [
  ["Tab, arrows", "move"],
  ["Enter", "open (or double-click)"],
  ["Esc", "back out"],
  ["/", "search"],
  ["m", "picture or matrix"],
];

function panelContent() {
  if (place.from) return dependencyPanel(between(place.from, place.to));
  if (place.route) return routePanel(place.route);
  if (place.list) return [html("h2", {}, LISTS[place.list].title), LISTS[place.list].content()];
  return partPanel(place.part ?? place.at);
}

function partPanel(part) {
  const isOpened = part === place.at;
  const own = routes.filter((route) => holdsFile(part, route.file));
  const broken = violations.filter((each) => part === project || holdsFile(part, each.file));
  return [
    html(
      "p",
      { class: "kind" },
      `${kindOf(part)} · ${count(part.end - part.start, "file")} `,
      part.parent && chips(marksOfPart(part)),
    ),
    html("h2", {}, part.parent ? wrappable(part.name) : "All sources"),
    !part.level && files.slice(part.start, part.end).map((path) => html("p", { class: "path" }, wrappable(path))),
    part.level && !isOpened && link({ at: part }, { class: "action" }, "Open"),
    section("Violations", broken, violationRow),
    isOpened && section("Cycles here", part.level.cycles, cycleRow),
    isOpened && section("Dependencies here", heaviestFirst(dependenciesIn(part)), pairRow, 6),
    dependencySections("Uses", usedBy(part), (each) => each.target, part),
    dependencySections("Used by", usersOf(part), (each) => each.source, part),
    section("Routes", own, routeRow, 6),
    isOpened && [
      html("h3", {}, "Keys"),
      html(
        "dl",
        {},
        KEYS.map(([key, use]) => [html("dt", {}, key), html("dd", {}, use)]),
      ),
    ],
  ];
}

function section(title, items, rowOf, firstPage = FIRST_ROWS) {
  const heading = html("h3", {}, title, " ", html("span", {}, number(items.length)));
  return items.length > 0 && html("section", { "aria-label": title }, heading, pagedList(items, rowOf, firstPage));
}

const heaviestFirst = (dependencies) => dependencies.toSorted((a, b) => b.weight - a.weight);

function dependencySections(title, dependencies, otherOf, part) {
  const isHere = (each) => otherOf(each).parent === place.at;
  const rowOf = (each) => dependencyRow(each, wrappable(isHere(each) ? otherOf(each).label : shortName(otherOf(each))));
  const outside = part === place.at ? title : `${title}, outside ${place.at.label}`;
  return [
    section(title, heaviestFirst(dependencies.filter(isHere)), rowOf),
    section(outside, heaviestFirst(dependencies.filter((each) => !isHere(each))), rowOf),
  ];
}

// This is a name that is clear away from the part's own level.
function shortName(part) {
  if (part.kind !== "package") return part.level ? part.name : simpleName(part);
  return part.name
    .split(".")
    .slice(-1 - part.label.split(".").length)
    .join(".");
}

// The picture stays where it is if it shows one of the two ends.
function dependencyRow(dependency, ...name) {
  const { source: from, target: to, weight } = dependency;
  const isInView = from === place.at || to === place.at || from.parent === place.at || to.parent === place.at;
  return link(
    isInView ? placeAt(place.at, { part: place.part, from, to }) : placeOfDependency(from, to),
    { class: "entry" },
    html("span", { class: "name" }, name),
    chips(marksOfDependency(dependency)),
    html("span", { class: "weight" }, number(weight)),
  );
}

function pairRow(dependency) {
  const nameOf = (part) => wrappable(part.parent === place.at ? part.label : shortName(part));
  return dependencyRow(dependency, nameOf(dependency.source), " → ", nameOf(dependency.target));
}
