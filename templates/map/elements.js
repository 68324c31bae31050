// Make elements. A string among the children becomes a text node, so no name can become markup.

const PAGE_SIZE = 100;
const LONGEST_UNBROKEN = 32;

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const count = (value, noun, plural = `${noun}s`) => `${number(value)} ${value === 1 ? noun : plural}`;
const sum = (items, valueOf) => items.reduce((total, item) => total + valueOf(item), 0);
const classes = (flags) =>
  Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");

function html(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    // The page's policy forbids the attribute `style`, but not the property.
    if (name === "style") Object.assign(element.style, value);
    else if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== null) element.setAttribute(name, value);
  }
  return refill(element, children);
}

// Leave out the children that are empty or false, so that callers can write `condition && child`.
function refill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

// A list may have thousands of items, so a button brings each further page.
function pagedList(items, rowOf, firstPage = PAGE_SIZE) {
  const list = html("ul", { class: "rows" });
  const addPage = (start, size) => {
    const rows = items.slice(start, start + size).map((item) => html("li", { tabindex: -1 }, rowOf(item)));
    const left = items.length - start - size;
    const showMore = (event) => {
      event.target.parentNode.remove();
      addPage(start + size, PAGE_SIZE)[0].focus();
    };
    list.append(...rows);
    if (left > 0)
      list.append(html("li", {}, html("button", { onclick: showMore }, `Show more (${number(left)} left)`)));
    return rows;
  };
  addPage(0, firstPage);
  return list;
}

// Give a long name places to wrap other than the middle of a word.
function wrappable(name) {
  return name
    .split(/(?<=[./#,])/)
    .flatMap((piece) => (piece.length > LONGEST_UNBROKEN ? piece.split(/(?=[A-Z(])/) : piece))
    .flatMap((piece) => [piece, html("wbr", {})]);
}

// The end of a qualified name says the most, so the start goes first. The styles cut what is still too long.
function shortened(name, most) {
  const pieces = name.split(/(?<=[./])/);
  while (pieces.length > 1 && pieces.join("").length > most) pieces.shift();
  return (pieces.join("") === name ? "" : "…") + pieces.join("");
}

// Of many items, only one is a stop for Tab. The arrow keys reach the others.
function makeTabStop(container, element) {
  container.querySelector("[tabindex='0']")?.setAttribute("tabindex", -1);
  element?.setAttribute("tabindex", 0);
}
