// Fill the panel with the lines behind a dependency, file by file.

const USES_UNFOLDED = 40;

function dependencyPanel(dependency) {
  const { source, target, weight } = dependency;
  const end = (part) => link(placeOfPart(part), {}, wrappable(part.name));
  const urgency = (own) => [
    sum(own, (each) => each.forbidden),
    sum(own, (each) => each.added),
    sum(own, (each) => each.weight),
  ];
  const byFile = [...grouped(dependency.links, (each) => each.from).values()].map((own) => ({
    own,
    ranks: urgency(own),
  }));
  byFile.sort((a, b) => b.ranks.map((rank, at) => rank - a.ranks[at]).find(Boolean) ?? 0);
  const broken = violations.filter((each) => holdsFile(source, each.file) && holdsFile(target, each.target));
  const opposite = between(target, source);
  return [
    html("p", { class: "kind" }, `dependency · ${count(weight, "use")} `, chips(marksOfDependency(dependency))),
    html("h2", {}, end(source), html("span", { class: "verb" }, " uses "), end(target)),
    section("Violations", broken, violationRow, 3),
    section("The other way", opposite.weight ? [opposite] : [], pairRow),
    section("Files", byFile, ({ own }) => fileRow(own, weight <= USES_UNFOLDED || byFile.length === 1), PAGE_SIZE),
  ];
}

function fileRow(own, isUnfolded) {
  const path = files[own[0].from];
  const total = (field) => sum(own, (each) => each[field]);
  const marks = marksOfDependency({ forbidden: total("forbidden"), added: total("added") });
  const summary = html(
    "summary",
    {},
    html("span", { class: "name" }, fileName(path)),
    chips(marks),
    html("span", { class: "weight" }, number(total("weight"))),
  );
  const row = html("details", {}, summary);
  const fill = () => {
    if (row.children.length > 1) return;
    const uses = own.flatMap(usesBehind).sort((a, b) => a.line - b.line);
    row.append(link(placeOfPart(typeIn[own[0].from]), { class: "path" }, wrappable(path)), pagedList(uses, useRow));
  };
  summary.addEventListener("click", fill);
  row.open = isUnfolded;
  if (isUnfolded) fill();
  return row;
}

function useRow({ link: { from, to }, line, member, target, isForbidden, isAdded }) {
  const marks = [isForbidden && mark("violation", "", "against a rule"), isAdded && mark("added", "", "added")];
  const own = simpleName(typeIn[from]);
  return html(
    "div",
    { class: "use", title: `${files[from]}:${line}` },
    html("span", { class: "line" }, `:${line}`),
    html(
      "span",
      {},
      html(
        "span",
        { class: "member" },
        wrappable(member.startsWith(`${own}#`) ? member.slice(own.length + 1) : member),
      ),
      " → ",
      link(placeOfPart(typeIn[to]), {}, wrappable(target)),
      " ",
      chips(marks.filter(Boolean)),
    ),
  );
}
