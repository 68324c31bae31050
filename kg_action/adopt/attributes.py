"""Tell git and search tools how to treat the graph's files."""

from kg_action.adopt.git_hooks import PROGRAM_SETTING
from kg_action.adopt.plan import Plan
from kg_action.gate.attributes import attribute_pattern, lifting_line, literal_pattern
from kg_action.snapshot.conversions import LFS, Conversion

_DRIVER = "kg-action"
# Where the program is missing, too old or declines, git's own merge takes over.
DRIVER_SETTINGS = {
    f"merge.{_DRIVER}.name": "merge call graphs fact by fact",
    f"merge.{_DRIVER}.driver": f'"$(git config --path {PROGRAM_SETTING} || echo kg-action)" merge-driver %O %A %B'
    " || git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B",
}


def plan_attributes(plan: Plan, path: str, conversion: Conversion) -> None:
    """`path` is the graph's, or that of its parts' folder with a slash at the end."""
    file, pattern = plan.top / ".gitattributes", attribute_pattern(path)

    def own_lines() -> list[str]:
        return [line for line in (plan.read(file) or "").splitlines() if line.startswith((f"{pattern} ", f"{path} "))]

    # GitHub then folds the graph's diff away, and every checkout has the bytes that we write.
    if not any("linguist-generated" in line for line in own_lines()):
        plan.append(file, f"{pattern} linguist-generated=true text eol=lf\n")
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
    # Unlike `binary`, `-diff` leaves text merges working. A team that has since edited the line keeps its choice.
    choices = [word for line in own_lines() for word in line.split() if word.lstrip("-!").startswith("merge")]
    if choices[-1:] in ([], ["!merge"]):
        plan.append(file, f"{pattern} -diff merge={_DRIVER}\n")


def plan_search_ignore(plan: Plan, path: str) -> None:
    """Ripgrep, fd and the agents built on them obey this file, and git does not."""
    file, pattern = plan.top / ".ignore", literal_pattern(path)
    if not {pattern, path, f"!{pattern}"} & set((plan.read(file) or "").splitlines()):
        plan.append(file, pattern + "\n")
