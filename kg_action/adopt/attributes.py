"""Tell git and search tools how to treat the graph's files."""

from kg_action.adopt.plan import Plan
from kg_action.gate.attributes import ATTRIBUTES_FILE, MERGED, attribute_pattern, lifting_line, literal_pattern
from kg_action.snapshot.conversions import LFS, Conversion

_SEARCH_IGNORE = ".ignore"
_GENERATED = "linguist-generated=true text=auto eol=lf"
_REPLACED = {
    "linguist-generated=true text eol=lf": _GENERATED,  # Git would change line ends even in a filter's ciphertext.
    f"-diff {MERGED}": MERGED,  # `git apply` refuses a patch that has such a file.
}


def plan_attributes(plan: Plan, path: str, conversion: Conversion) -> None:
    """`path` is the graph's, or that of its parts' folder with a slash at the end."""
    file, pattern = plan.top / ATTRIBUTES_FILE, attribute_pattern(path)
    for old, new in _REPLACED.items():
        if text := plan.read(file):
            plan.write(file, text.replace(f"{pattern} {old}", f"{pattern} {new}"))

    def own_lines() -> list[str]:
        return [line for line in (plan.read(file) or "").splitlines() if line.startswith((f"{pattern} ", f"{path} "))]

    # GitHub then folds the graph's diff away, and every checkout has the bytes that we write.
    if not any("linguist-generated" in line for line in own_lines()):
        plan.append(file, f"{pattern} {_GENERATED}\n")
    # Any other filter stays: it may be what keeps the graph secret.
    unwanted = conversion._replace(filter=LFS if conversion.filter == LFS else None)
    if any(unwanted):
        line = lifting_line(path, unwanted)
        cause = "Git LFS" if unwanted.filter else "its working-tree-encoding"
        if line in own_lines():
            plan.notes.append(f"a later attribute overrides `{line}`: take {path} out of {cause}, or commits will fail")
        else:
            plan.append(file, line + "\n")
            plan.notes.append(f"{path} is kept out of {cause}, through which the gate cannot read it")
    # A team that has since edited the line keeps its choice.
    choices = [word for line in own_lines() for word in line.split() if word.lstrip("-!").startswith("merge")]
    if choices[-1:] in ([], ["!merge"]):
        plan.append(file, f"{pattern} {MERGED}\n")


def plan_search_ignore(plan: Plan, path: str) -> None:
    """Ripgrep, fd and the agents built on them obey this file, and git does not."""
    file, pattern = plan.top / _SEARCH_IGNORE, literal_pattern(path)
    if not {pattern, path, f"!{pattern}"} & set((plan.read(file) or "").splitlines()):
        plan.append(file, pattern + "\n")


def remove_attributes(plan: Plan, path: str) -> None:
    pattern = attribute_pattern(path)
    lines = [f"{pattern} {attributes}" for attributes in (_GENERATED, MERGED, *_REPLACED)]
    lines += [lifting_line(path, Conversion(*each)) for each in ((LFS, None), (None, "any"), (LFS, "any"))]
    for line in lines:
        plan.take_back(plan.top / ATTRIBUTES_FILE, line + "\n")
    plan.take_back(plan.top / _SEARCH_IGNORE, literal_pattern(path) + "\n")
