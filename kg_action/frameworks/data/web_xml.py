"""Find the servlets and filters that `web.xml` and `web-fragment.xml` map to URLs."""

from collections.abc import Callable, Iterator, Mapping

from kg_action.frameworks.findings import Finding, Gap
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.web.servlets import WEB_SERVLET, filter_entries, servlet_routes
from kg_action.project.xml_files import Element, find, texts
from kg_action.settings import HTTP
from kg_action.store.files import grouped
from kg_action.wording import listed

_FRAGMENT = "web-fragment"
DESCRIPTORS = ("web-app", _FRAGMENT)
_WHOLE_APPLICATION = ("/", "/*")


def find_in_descriptors(
    code: Code, roots: Mapping[str, Element], classes_named: Callable[[str, str], list[str]]
) -> Iterator[Finding]:
    """`classes_named` takes a class's binary name and the file that names it."""
    if not roots:
        return
    # An application may map what a fragment or an annotation declares.
    shared = _declared([root for root in roots.values() if root.name == _FRAGMENT])
    for servlet in code.annotations.bearers(WEB_SERVLET):
        names = (name for use in code.annotations.on(servlet.id, WEB_SERVLET) for name in code.texts(use.first("name")))
        shared |= {("servlet", name): [servlet.id] for name in (servlet.id, *names)}
    foreign = []
    for path, root in roots.items():
        own, note = _declared([root]), f"in {path}"
        mapped = {kind: _mapped(root, kind) for kind in ("servlet", "filter")}
        for kind, name, mappings in ((kind, *each) for kind, by_name in mapped.items() for each in by_name.items()):
            written = own.get((kind, name)) or shared.get((kind, name), [])
            classes = [cls for each in written for cls in classes_named(each, path)]
            if kind == "filter":
                mappings += [
                    each for name in texts(mappings, "servlet-name") for each in mapped["servlet"].get(name, ())
                ]
            patterns = texts(mappings, "url-pattern")
            for cls in classes:
                if kind == "filter":
                    yield from filter_entries(code, cls, "<filter>", patterns, note)
                else:
                    yield from servlet_routes(code, cls, patterns, note)
            if kind == "servlet" and not classes and not code.is_test(path):
                foreign += [f"{each} in {path}" for each in patterns if each not in _WHOLE_APPLICATION]
    if foreign:
        yield Gap(
            HTTP, f"Servlets without sources serve more, perhaps as a prefix of listed routes: {listed(foreign)}."
        )


def _declared(roots: list[Element]) -> dict[tuple[str, str], list[str]]:
    """Map the kind and the name of each servlet and filter to its class."""
    return {
        (kind, name): texts([element], f"{kind}-class")
        for kind in ("servlet", "filter")
        for element in find(roots, kind)
        for name in texts([element], f"{kind}-name")
    }


def _mapped(root: Element, kind: str) -> dict[str, list[Element]]:
    return grouped((name, each) for each in find([root], f"{kind}-mapping") for name in texts([each], f"{kind}-name"))
