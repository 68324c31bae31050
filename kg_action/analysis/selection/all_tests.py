"""Name the test classes that no search finds: those that are not read, and the whole suite."""

import re
from collections.abc import Iterator, Mapping

from kg_action.analysis.view import View

_NAMED_AS_TEST = re.compile(r"/(\w+(?:Tests?|TestCase|Spec|IT))\.(?:kt|groovy|scala|java)\Z")
_PACKAGE = re.compile(rb"(?m)^\W*package\s+([\w.`\x80-\xff]+)")
_SOURCE_ROOT = re.compile(r"\A.*?(?:^|/)(?:java|kotlin|groovy|scala)/")


def unread_tests(view: View) -> dict[str, str]:
    """Give the file of each such test its class's simple name. Nothing is known of them, so they always run."""
    paths = (*view.require_sources().other_code, *sorted(view.store.unread_files))
    return {path: name for path in paths if (name := _name_as_test(view, path))}


def qualified_names(view: View, simple_names: Mapping[str, str]) -> Iterator[str]:
    """Where a file shows no package, as an encrypted one does not, its folder stands in."""
    contents = view.require_sources().snapshot.read_others(list(simple_names))
    for (path, name), content in zip(simple_names.items(), contents, strict=True):
        declared = _PACKAGE.search(content) if isinstance(content, bytes) else None
        folder = _SOURCE_ROOT.sub("", path).rpartition("/")[0]
        package = declared[1].decode(errors="replace").replace("`", "") if declared else folder.replace("/", ".")
        yield f"{package}.{name}".lstrip(".")


def every_test_class(view: View) -> Iterator[str]:
    """A class that is named as a test counts too, since its runner may be one that is not known."""
    suites = view.suites
    for path in view.store.paths:
        for node in view.store.file(path).outline.nodes:
            if node.is_type and (
                suites.is_test_class(node.id) or (node.name == _name_as_test(view, path) and suites.can_run(node.id))
            ):
                yield suites.binary_name(node.id)


def _name_as_test(view: View, path: str) -> str | None:
    found = _NAMED_AS_TEST.search(f"/{path}") if view.is_test(path) and "/resources/" not in path else None
    return found[1] if found else None
