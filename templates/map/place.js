// Keep where the reader is in the URL's fragment, so that Back works and a link can be passed on.
//
// `at` is the opened part. The panel shows the first that is set of: the dependency `from` and `to`, `route`, `list`,
// and the selected `part`. Keys are names, so a link still works in a later map.

for (const [trigger, own] of grouped(routes, (route) => route.trigger)) {
  own.forEach((route, rank) => (route.key = encodeURIComponent(trigger) + (rank ? `/${rank + 1}` : "")));
}
const partByKey = new Map(parts.map((part) => [part.key, part]));
const routeByKey = new Map(routes.map((route) => [route.key, route]));

let place = { at: project };

function fragmentOf(wanted) {
  const fields = Object.entries(wanted).map(([name, value]) => [name, value?.key ?? value]);
  return `#${fields.flatMap(([name, key]) => (key ? [`${name}=${key}`] : [])).join("&")}`;
}

function placeIn(fragment) {
  const keys = new Map(
    fragment
      .slice(1)
      .split("&")
      .map((field) => field.split("=")),
  );
  const [at, part, from, to] = ["at", "part", "from", "to"].map((name) => partByKey.get(keys.get(name) || null));
  const opened = at?.level ? at : project;
  return {
    at: opened,
    view: ["picture", "all", "matrix"].find((view) => view === keys.get("view")),
    part: part?.parent === opened ? part : undefined,
    ...(from && to && { from, to }),
    route: routeByKey.get(keys.get("route")),
    list: Object.keys(LISTS).find((name) => name === keys.get("list")),
  };
}

// The choice of picture or matrix holds only for the level at which it was made.
const placeAt = (at, rest) => ({ at, view: at === place.at ? place.view : undefined, ...rest });
const placeOfPart = (part, route) => placeAt(part.parent, { part, route });

function placeOfDependency(from, to) {
  return placeAt(
    ancestry(from).findLast((each) => each !== from && holdsFile(each, to.start)),
    { from, to },
  );
}

function link(wanted, attributes, ...children) {
  return html("a", { href: fragmentOf(wanted), ...attributes }, children);
}

function go(wanted) {
  if (fragmentOf(wanted) !== fragmentOf(place)) history.pushState(null, "", fragmentOf(wanted));
  show(wanted);
}

// Moving the selection is no step of its own, or Back would retrace every arrow key.
function select(fields) {
  const wanted = placeAt(place.at, { route: place.route, ...fields });
  if (fragmentOf(wanted) === fragmentOf(place)) return;
  history.replaceState(null, "", fragmentOf(wanted));
  show(wanted);
}

function openPart(part) {
  if (part.level) go({ at: part, route: place.route });
  else byId("panel").focus();
}

// Return the parts of the opened level that hold the two ends of the dependency in the panel.
function selectedPair() {
  return place.from ? [place.from, place.to].map((part) => childHolding(place.at, part)) : [];
}
