"""Name the test classes that are not read, and that no search can therefore find."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from kg_action.analysis.view import View

_PACKAGE = re.compile(r"(?m)^[ \t]*+package\s+([\w.`]+)")
_TOP_LEVEL_CLASS = re.compile(r"(?m)^(?:@[\w.]+(?:\([^\n]*\))?\s+|[a-z]+\s+){0,9}?(?:class|object)\s+([\w]+)")
_SOURCE_ROOT = re.compile(r"\A.*?(?:^|/)(?:java|kotlin|groovy|scala)/")


def unread_tests(view: View) -> list[str]:
    """List the files of the tests' sources that are not read. Nothing says which of them a runner takes."""
    paths = (*view.require_sources().other_code, *sorted(view.store.unread_files))
    return [path for path in paths if view.is_test(path) and not view.store.modules.is_resource(path)]


def classes_in_unread(view: View, paths: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield each file with the qualified names of its classes. If it shows none, as when encrypted, its path does."""
    for path in paths:
        names = _TOP_LEVEL_CLASS.findall(_text_of(view, path)) or [posixpath.basename(path).rpartition(".")[0]]
        yield from ((path, f"{package_of_unread(view, path)}.{name}".lstrip(".")) for name in dict.fromkeys(names))


def package_of_unread(view: View, path: str) -> str:
    if declared := _PACKAGE.search(_text_of(view, path)):
        return declared[1].replace("`", "")
    return posixpath.dirname(_SOURCE_ROOT.sub("", path)).replace("/", ".")


def declares_package(view: View, path: str) -> bool:
    return _PACKAGE.search(_text_of(view, path)) is not None


def _text_of(view: View, path: str) -> str:
    return "" if path in view.store.paths else view.require_sources().in_other_code.text_of(path).lstrip("\ufeff\ufffd")
