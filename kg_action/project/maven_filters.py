"""Read which classes Surefire and Failsafe take. Each execution and each profile may take others."""

from collections.abc import Callable, Iterator, Sequence

from kg_action.project.filters import ANY_CLASS, FAILSAFE, SUITE_FILES, SUREFIRE, as_glob
from kg_action.project.layout import Filter
from kg_action.project.xml_files import Element, find, own_text, texts

_Expand = Callable[[str], str | None]
_BUILDS = ("build", "build/pluginManagement")


class Configurations:
    """This is what one POM says to a plugin: for every run, and for some executions or profiles only."""

    def __init__(self, root: Element, name: str) -> None:
        always = [each for build in _BUILDS for each in plugins([root], build, name)]
        at_times = [each for build in _BUILDS for each in plugins(find([root], "profiles/profile"), build, name)]
        self.shared = find(always, "configuration")
        self.variants = find(at_times, "configuration") + find(always + at_times, "executions/execution/configuration")


def plugins(elements: list[Element], path: str, name: str) -> list[Element]:
    return [plugin for plugin in find(elements, f"{path}/plugins/plugin") if name in texts([plugin], "artifactId")]


def read_filters(lineage: Sequence[dict[str, Configurations]], expand: _Expand, *, is_whole: bool) -> Iterator[Filter]:
    """The nearest POM comes first. If the lineage is not whole, a parent that we lack may configure the plugins."""
    for plugin in (SUREFIRE, FAILSAFE):
        shared = [each for pom in lineage for each in pom[plugin].shared]
        variants = [[each, *shared] for pom in lineage for each in pom[plugin].variants]
        for layers in (shared, *variants):
            includes, excludes = (_patterns(layers, kind, expand) for kind in ("include", "exclude"))
            is_open = None in includes or find(layers, "includesFile") or (not includes and not is_whole)
            if is_open and (includes or plugin == SUREFIRE or is_whole):
                includes = [ANY_CLASS]
            if includes or excludes or variants:
                yield Filter(plugin, tuple(filter(None, includes)), tuple(filter(None, excludes)))
            is_skipped = "true" in map(expand, texts(layers, "skipTests")[:1] + texts(layers, "skip")[:1])
            if find(layers, f"{SUITE_FILES}/suiteXmlFile") and not is_skipped:
                yield Filter(SUITE_FILES)


def _patterns(layers: list[Element], kind: str, expand: _Expand) -> list[str | None]:
    """The nearest list replaces the others, unless it says to add to them."""
    found: list[str | None] = []
    for listing in find(layers, f"{kind}s"):
        given = [own_text(each) for each in listing.children or [listing]]
        # A command line may set a property otherwise, so what one excludes is not known to stay out.
        written = [None if kind == "exclude" and "${" in each else expand(each) for each in given]
        found += [
            as_glob(part.strip()) for text in written for part in ("!" if text is None else text).split(",") if part
        ]
        if listing.attributes.get("combine.children") != "append":
            break
    return found
