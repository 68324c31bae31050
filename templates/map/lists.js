// List the violations, the cycles, the additions and the routes of the whole map. Each row leads to its place.

const opened = parts.filter((part) => part.level);
const cycles = opened.flatMap((part) => part.level.cycles);
const newParts = parts.filter((part) => part.isNew && !part.parent.isNew);
const newPairs = opened.filter((part) => !part.isNew).flatMap((part) => part.level.added);
const grownPairs = hasBase ? findGrownPairs() : [];

const LISTS = {
  violations: {
    title: "Violations",
    kind: "violation",
    size: violations.length,
    content: () => pagedList(violations, violationRow),
  },
  cycles: {
    title: "Cycles",
    kind: "cycle",
    size: cycles.length,
    content: () =>
      [
        ["module", "modules"],
        ["package", "packages"],
        ["class", "types"],
      ].map(([kind, plural]) => {
        const own = cycles.filter((cycle) => cycle.parts[0].kind === kind);
        return section(
          `Among ${plural}`,
          own.sort((a, b) => b.parts.length - a.parts.length),
          cycleRow,
        );
      }),
  },
  added: {
    title: "Added",
    kind: "added",
    size: newParts.length + newPairs.length + grownPairs.length,
    isAlwaysOffered: hasBase,
    content: () => [
      !LISTS.added.size && html("p", {}, "The change adds no part, dependency or use."),
      section("New dependencies", newPairs, (pair) => pairRow(between(...pair))),
      section("New parts", newParts, partRow),
      section("More uses of what was used before", grownPairs, (pair) => pairRow(between(...pair))),
    ],
  },
  routes: { title: "Routes", size: routes.length, content: () => pagedList(routes, routeRow) },
};

// Each link is part of one dependency between two parts of the same level.
function findGrownPairs() {
  const pairs = links
    .filter((each) => each.added)
    .map(({ from, to }) => [beside(typeIn[to], from), beside(typeIn[from], to)]);
  const distinct = [...grouped(pairs, ([source, target]) => `${source.key} ${target.key}`).values()].map(
    (own) => own[0],
  );
  return distinct.filter((pair) => !isNewPair(...pair));
}

function listLinks() {
  return Object.entries(LISTS).map(
    ([list, { title, kind, size, isAlwaysOffered }]) =>
      (size > 0 || isAlwaysOffered) &&
      link(
        placeAt(place.at, { list }),
        { id: `list-${list}`, "aria-current": list === place.list },
        title,
        html("span", { class: `chip ${kind ?? ""}` }, `${kind ? `${SIGNS[kind]} ` : ""}${number(size)}`),
      ),
  );
}

const whereIs = (part) =>
  ancestry(part.parent)
    .slice(1)
    .map((each) => each.label)
    .join(" › ");

function partRow(part) {
  return link(
    placeOfPart(part),
    { class: "entry" },
    html("span", { class: "name" }, wrappable(part.name)),
    kindOf(part),
  );
}

function violationRow(violation) {
  const [from, to] = [typeIn[violation.file], typeIn[violation.target]];
  const marks = [mark("violation", violation.isCertain ? "" : "maybe", violation.isCertain ? "violation" : "warning")];
  if (violation.isNew) marks.push(mark("added", "new", "new"));
  const isListed = from && to && from !== to && between(from, to).weight > 0;
  const words = wrappable(violation.sentence);
  return html(
    "div",
    { class: "card violation" },
    html("strong", {}, chips(marks), " ", violation.rule),
    html("p", {}, from ? link(isListed ? placeOfDependency(from, to) : placeOfPart(from), {}, words) : words),
    html("p", { class: "path" }, wrappable(`${violation.path}:${violation.line}`), !from && " (not on this map)"),
    violation.further.map((line) => html("p", { class: "path" }, wrappable(line))),
    html("p", { class: "note" }, `To fix it, ${violation.remedy}.`),
  );
}

function cycleRow({ parts: members, breaks }) {
  const outer = members[0].parent;
  const names = members
    .slice(0, 6)
    .map((part) => part.label)
    .join(", ");
  const more = members.length > 6 ? ` and ${number(members.length - 6)} more` : "";
  const rowOf = ([from, to]) => dependencyRow(between(from, to), wrappable(from.label), " → ", wrappable(to.label));
  return html(
    "div",
    { class: "card cycle" },
    outer === place.at ? html("strong", {}, names + more) : link({ at: outer }, {}, html("strong", {}, names + more)),
    outer !== place.at && html("p", { class: "path" }, whereIs(members[0])),
    html("p", { class: "note" }, `To break it, remove ${count(breaks.length, "dependency", "dependencies")}:`),
    pagedList(breaks, rowOf, 3),
  );
}
