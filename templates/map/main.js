// Show a place: draw its level if that changed, fill the panel, and keep the focus where the reader can go on.

const stage = byId("stage");
const panel = byId("panel");
let drawn = { key: null };
let panelKey = null;
let isMovingFocus = false;

const stageStop = () => stage.querySelector("[tabindex='0']") ?? stage;

function viewOf({ at, view }) {
  if (!canDraw(at)) return "matrix";
  return view ?? (isReadableAsPicture(at) ? "picture" : "matrix");
}

function show(wanted) {
  const focused = document.activeElement;
  const [wasInPanel, wasInStage] = [panel.contains(focused), stage.contains(focused)];
  const isFirst = drawn.key === null;
  place = wanted;
  showHeader();
  drawLevel();
  const current = drawn.highlight?.();
  const hasNewPanel = fillPanel();
  // A double click needs its box to stay under the pointer.
  if (current !== focused) current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  if (isFirst) return;
  const isAboutPanel = place.list || place.from || (place.route && !place.part);
  if (wasInStage) {
    if (!focused.isConnected) focusQuietly(stageStop());
  } else if (focused.id.startsWith("view-")) byId(focused.id)?.focus();
  else if (hasNewPanel || !wasInPanel) focusQuietly(isAboutPanel ? panel : stageStop());
}

// Focus selects a box, but not when the page only needs somewhere to put it.
function focusQuietly(element) {
  isMovingFocus = true;
  element.focus();
  isMovingFocus = false;
}

function showHeader() {
  const trail = ancestry(place.at);
  const crumbs = trail.map((part, at) =>
    link({ at: part, part: trail[at + 1], route: place.route }, { "aria-current": part === place.at }, part.label),
  );
  const choice = (view, title) =>
    link({ ...place, view }, { id: `view-${view}`, "aria-current": view === viewOf(place) }, title);
  const leavesSomeOut = canDraw(place.at) && essentialDependencies(place.at).length < dependenciesIn(place.at).length;
  document.title = place.at.parent ? `${place.at.name} · Map` : "Map";
  refill(byId("crumbs"), crumbs);
  refill(byId("lists"), listLinks());
  refill(
    byId("views"),
    canDraw(place.at) ? choice("picture", "Picture") : html("span", {}, "Too large to draw"),
    leavesSomeOut && choice("all", "All arrows"),
    choice("matrix", "Matrix"),
  );
}

function drawLevel() {
  const { at } = place;
  const view = viewOf(place);
  const key = [at.key, view, ...(view === "matrix" ? [] : [innerWidth, innerHeight])].join(" ");
  if (key === drawn.key) return;
  refill(byId("headline"), at.level.parts.length ? at.level.headline : "These sources declare no type.");
  stage.className = view === "matrix" ? "has-matrix" : "";
  refill(stage);
  const draw = view === "matrix" ? drawMatrix : drawPicture;
  drawn = { key, highlight: at.level.parts.length ? draw(stage, at, view === "all") : null };
}

// Say whether the content is new. A route's chain stays as it is while the reader follows it.
function fillPanel() {
  const { from, to, route, list, part, at } = place;
  const key = fragmentOf(from ? { from, to } : route ? { route } : { at, list, part });
  const isNew = key !== panelKey;
  if (isNew) refill(panel, panelContent()).scrollTo(0, 0);
  panelKey = key;
  markStepsIn(part);
  return isNew;
}

function backOut() {
  const { at, part, from, route, list } = place;
  if (panel.contains(document.activeElement) && !from && !list && part) return focusQuietly(stageStop());
  if (from) select({ part: part ?? selectedPair()[0] });
  else if (route || list) go(placeAt(at, { part }));
  else if (part) select({});
  else if (at.parent) go(placeOfPart(at));
  focusQuietly(stageStop());
}

document.addEventListener("keydown", (event) => {
  if (event.metaKey || event.ctrlKey !== event.altKey) return; // Some keyboards type "/" with AltGr, which is both.
  if (event.key === "/") searchField.focus();
  else if (event.key === "Escape") backOut();
  else if (event.key === "m") go({ ...place, view: viewOf(place) === "matrix" ? "picture" : "matrix" });
  else if (event.key.startsWith("Arrow") && [document.body, stage].includes(event.target)) stageStop().focus();
  else return;
  event.preventDefault();
});
// A link's own navigation would take the focus after the page has placed it.
document.addEventListener("click", (event) => {
  const anchor = event.target.closest("a");
  if (!anchor || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(placeIn(anchor.hash));
});
addEventListener("popstate", () => show(placeIn(location.hash)));
addEventListener("resize", () => {
  const wasInStage = stage.contains(document.activeElement);
  drawLevel();
  drawn.highlight?.();
  if (wasInStage) focusQuietly(stageStop());
});
show(placeIn(location.hash));
