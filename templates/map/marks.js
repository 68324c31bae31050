// Mark cycles, violations and additions. Each has a sign as well as a colour, and words for a screen reader.

const SIGNS = { violation: "!", cycle: "↻", added: "+" };

function mark(kind, text, words) {
  return { kind, text: SIGNS[kind] + (text && ` ${text}`), words };
}

function chips(marks) {
  return marks.map(({ kind, text, words }) =>
    html("span", { class: `chip ${kind}`, title: words, role: "img", "aria-label": words }, text),
  );
}

function marksOfPart(part) {
  const broken = violations.filter((each) => holdsFile(part, each.file)).length;
  const added = sum(linksFrom(part), (each) => each.added);
  const inside = part.cyclesInside;
  return [
    broken && mark("violation", number(broken), count(broken, "violation")),
    part.cycle && mark("cycle", "", "on a cycle"),
    inside && { kind: "inside", text: `${SIGNS.cycle} ${inside}`, words: `${count(inside, "cycle")} inside` },
    part.isNew ? mark("added", "new", "new") : added && mark("added", number(added), count(added, "added use")),
  ].filter(Boolean);
}

function marksOfDependency({ forbidden, isOnCycle, pointsBack, isNew, added }) {
  return [
    forbidden && mark("violation", number(forbidden), `${count(forbidden, "use")} against a rule`),
    pointsBack ? mark("cycle", "back", "points back up a cycle") : isOnCycle && mark("cycle", "", "on a cycle"),
    isNew ? mark("added", "new", "new") : added && mark("added", number(added), count(added, "added use")),
  ].filter(Boolean);
}

// These are the marks of an arrow or a cell, the most urgent first.
function kindsOf({ forbidden, pointsBack, isNew, added }) {
  return [forbidden && "violation", pointsBack && "cycle", (isNew || added) && "added"].filter(Boolean);
}

function classesOfDependency(dependency) {
  return [...kindsOf(dependency), classes({ new: dependency.isNew })].join(" ");
}

function describePart(part) {
  const words = marksOfPart(part).map((each) => each.words);
  return [
    `${kindOf(part)} ${part.name}`,
    `layer ${part.layer + 1}`,
    count(part.end - part.start, "file"),
    ...words,
  ].join(", ");
}

function describeDependency(dependency) {
  const { source, target, weight } = dependency;
  const words = marksOfDependency(dependency).map((each) => each.words);
  return [`${source.label} uses ${target.label}`, count(weight, "use"), ...words].join(", ");
}

function showLegend(explanation) {
  const entry = (kind, words) => html("span", {}, html("span", { class: `chip ${kind}` }, SIGNS[kind]), ` ${words}`);
  refill(
    byId("legend"),
    html("span", {}, explanation),
    project.cyclesInside > 0 && entry("cycle", "on a cycle; dashed: points back up"),
    project.cyclesInside > 0 && html("span", {}, html("span", { class: "chip inside" }, "↻ 2"), " cycles inside"),
    violations.length > 0 && entry("violation", "breaks a rule"),
    hasBase && entry("added", "added by the change; dotted: a new dependency"),
  );
}
