// Find modules, packages, types and routes by any words of their names.

const MOST_MATCHES = 50;
const KIND_ORDER = ["module", "package", "type", "route"];
const searchField = byId("search");
let searchable = null;
let matches = [];
let activeMatch = 0;

function listSearchable() {
  // A package that holds others is there twice: as their parent, and as its own "(top)".
  const named = parts.filter((part) => part.parent && part.name !== part.parent.name);
  return [
    ...named.map((part) => ({
      kind: kindOf(part),
      title: part.level ? part.name : simpleName(part),
      own: (part.kind === "module" ? part.name : simpleName(part)).toLowerCase(),
      text: part.name.toLowerCase(),
      where: () => whereIs(part),
      place: () => placeOfPart(part),
    })),
    ...routes.map((route) => ({
      kind: "route",
      title: route.trigger,
      own: route.trigger.slice(route.trigger.indexOf(" ") + 1).toLowerCase(),
      text: route.trigger.toLowerCase(),
      where: () => route.handler,
      place: () => placeOfRoute(route),
    })),
  ];
}

function findMatches(query) {
  const words = query.toLowerCase().split(/\s+/);
  const last = words.at(-1);
  const rank = ({ own }) => [own === last, own.startsWith(last), own.includes(last), true].indexOf(true);
  return (searchable ??= listSearchable())
    .filter(({ text }) => words.every((word) => text.includes(word)))
    .sort(
      (a, b) =>
        rank(a) - rank(b) || KIND_ORDER.indexOf(a.kind) - KIND_ORDER.indexOf(b.kind) || a.own.length - b.own.length,
    );
}

function showMatches(query) {
  const all = query ? findMatches(query) : [];
  matches = all.slice(0, MOST_MATCHES);
  const options = matches.map((match, at) =>
    html(
      "li",
      { id: `match-${at}`, role: "option", onclick: () => takeMatch(match) },
      html("span", { class: "kind" }, match.kind),
      html("span", {}, wrappable(match.title), html("span", { class: "note" }, match.where())),
    ),
  );
  refill(byId("results"), options);
  const shown = all.length > matches.length ? `; these are the first ${MOST_MATCHES}` : "";
  refill(byId("match-count"), count(all.length, "match", "matches") + shown);
  byId("found").hidden = !query;
  searchField.setAttribute("aria-expanded", Boolean(query));
  activateMatch(0);
}

function activateMatch(at) {
  const options = [...byId("results").children];
  activeMatch = (at + options.length) % options.length;
  options.forEach((option, each) => option.setAttribute("aria-selected", each === activeMatch));
  options[activeMatch]?.scrollIntoView({ block: "nearest" });
  searchField.setAttribute("aria-activedescendant", options[activeMatch]?.id ?? "");
}

function takeMatch(match) {
  searchField.value = "";
  searchField.blur();
  go(match.place());
}

searchField.addEventListener("input", () => showMatches(searchField.value.trim()));
searchField.addEventListener("focus", () => showMatches(searchField.value.trim()));
searchField.addEventListener("blur", () => showMatches(""));
// A click on a match must not take the focus first, which would close the list.
byId("found").addEventListener("mousedown", (event) => event.preventDefault());
searchField.addEventListener("keydown", (event) => {
  event.stopPropagation();
  if (event.isComposing) return;
  if (event.key === "ArrowDown") activateMatch(activeMatch + 1);
  else if (event.key === "ArrowUp") activateMatch(activeMatch - 1);
  else if (event.key === "Enter" && matches.length) takeMatch(matches[activeMatch]);
  else if (event.key === "Escape") {
    searchField.value = "";
    focusQuietly(stageStop());
  } else return;
  event.preventDefault();
});
