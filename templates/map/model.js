// Read the data that kg_action/map_page wrote, and add up the links between files for any two parts.
//
// A part is a module, a package or a type, and holds the files from `start` up to `end`. One that can be opened has a
// level: the parts directly in it, in layers. A link is all that one file uses in another.

const { hasBase, parts, files, links: flatLinks, routes, violations } = JSON.parse(byId("outline").textContent);
const project = parts[0];
const typeIn = [];
const links = [];
let parsedDetails = null;

const details = () => (parsedDetails ??= JSON.parse(byId("details").textContent));
const holdsFile = (part, file) => file !== null && part.start <= file && file < part.end;
const ancestry = (part) => (part.parent ? [...ancestry(part.parent), part] : [part]);
const childHolding = (outer, part) => ancestry(part).find((each) => each.parent === outer);
const kindOf = (part) => (part.kind === "class" ? "type" : part.kind);
const fileName = (path) => path.slice(path.lastIndexOf("/") + 1);
const simpleName = (type) => type.name.slice(type.name.lastIndexOf(".") + 1);
const isNewPair = (source, target) => source.newlyUsed?.has(target) ?? false;
const linksFrom = (part) => links.slice(part.firstLink, part.endLink);

function readModel() {
  const firstLinks = flatLinks.map(readLinks).concat(links.length);
  Object.assign(project, { label: "All", key: "" });
  for (const part of parts) {
    Object.assign(part, { firstLink: firstLinks[part.start], endLink: firstLinks[part.end], cyclesInside: 0 });
    if (part.level) readLevel(part);
    else for (let file = part.start; file < part.end; file++) typeIn[file] = part;
    for (const each of ancestry(part)) each.cyclesInside += part.level?.cycles.length ?? 0;
  }
}

function readLinks(flat, from) {
  const first = links.length;
  for (let at = 0, firstUse = 0; at < flat.length; firstUse += flat[at + 1], at += 4) {
    links.push({ from, to: flat[at], weight: flat[at + 1], forbidden: flat[at + 2], added: flat[at + 3], firstUse });
  }
  return first;
}

function readLevel(outer) {
  const { level } = outer;
  const named = (numbers) => numbers.map((each) => parts[each]);
  level.layers = level.layers.map(named);
  level.parts = level.layers.flat();
  level.added = level.added.map(named);
  for (const [source, target] of level.added) (source.newlyUsed ??= new Set()).add(target);
  level.cycles = level.cycles.map((cycle) => ({ parts: named(cycle.parts), breaks: cycle.breaks.map(named) }));
  for (const cycle of level.cycles) for (const part of cycle.parts) part.cycle = cycle;
  level.layers.forEach((layer, layerNumber) => {
    for (const part of layer) {
      const isBelowRoot = level.root && part.name.startsWith(`${level.root}.`);
      const label = part.name === level.root ? "(top)" : part.name.slice(isBelowRoot ? level.root.length + 1 : 0);
      const key = (outer.key && `${outer.key}/`) + encodeURIComponent(label);
      Object.assign(part, { parent: outer, layer: layerNumber, label, key });
    }
  });
}

function dependencyOf(source, target, own) {
  const isOnCycle = Boolean(source.cycle) && source.cycle === target.cycle;
  return {
    source,
    target,
    links: own,
    weight: sum(own, (link) => link.weight),
    forbidden: sum(own, (link) => link.forbidden),
    added: sum(own, (link) => link.added),
    isOnCycle,
    pointsBack: isOnCycle && target.layer <= source.layer,
    isNew: isNewPair(source, target),
  };
}

function between(source, target) {
  return dependencyOf(
    source,
    target,
    linksFrom(source).filter((link) => holdsFile(target, link.to)),
  );
}

// Return the largest part that holds a file and lies wholly outside `part`.
function beside(part, file) {
  let other = typeIn[file];
  while (!holdsFile(other.parent, part.start)) other = other.parent;
  return other;
}

function usedBy(part) {
  const leaving = linksFrom(part).filter((link) => !holdsFile(part, link.to));
  return [...grouped(leaving, (link) => beside(part, link.to))].map(([other, own]) => dependencyOf(part, other, own));
}

function usersOf(part) {
  const entering = links.filter((link) => holdsFile(part, link.to) && !holdsFile(part, link.from));
  return [...grouped(entering, (link) => beside(part, link.from))].map(([other, own]) =>
    dependencyOf(other, part, own),
  );
}

function dependenciesIn(outer) {
  return (outer.level.dependencies ??= outer.level.parts
    .flatMap(usedBy)
    .filter((each) => each.target.parent === outer));
}

// The floor keeps a level of a few light dependencies from looking heavy.
const heaviestOf = (dependencies) => dependencies.reduce((most, each) => Math.max(most, each.weight), 20);

function usesBehind(link) {
  const { names, uses } = details();
  const nameIn = (file, name) => (name === "" || name.startsWith("#") ? simpleName(typeIn[file]) + name : name);
  return Array.from({ length: link.weight }, (_, place) => {
    const at = 4 * (link.firstUse + place);
    const [line, member, target, flags] = uses[link.from].slice(at, at + 4);
    return {
      link,
      line,
      member: nameIn(link.from, names[member]),
      target: nameIn(link.to, names[target]),
      isForbidden: Boolean(flags & 1),
      isAdded: Boolean(flags & 2),
    };
  });
}

function stepsOf(route) {
  const { names, chains } = details();
  const flat = chains[routes.indexOf(route)];
  const way = [];
  return Array.from({ length: flat.length / 6 }, (_, place) => {
    const [depth, file, line, name, note, verb] = flat.slice(6 * place, 6 * place + 6);
    const step = { depth, file, line, name: names[name], note: names[note], verb: names[verb] };
    return (way[depth] = { ...step, type: typeIn[file], before: way[depth - 1] });
  });
}

readModel();
