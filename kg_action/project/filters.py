"""Say whether a plugin or a task takes a test class, by its includes and excludes."""

import re
from fnmatch import fnmatchcase

from kg_action.project.layout import Filter, Module

SUREFIRE, FAILSAFE = "maven-surefire-plugin", "maven-failsafe-plugin"
SUITE_FILES = "suiteXmlFiles"  # A filter for this runner says that files list the module's tests.
ANY_CLASS = "*"
_EXTENSION = re.compile(r"\.(?:java|class|groovy|kt|\*)\Z")
_PLAIN = re.compile(r"[\w*?/.$-]+")


def filters_for(module: Module, runner: str) -> list[Filter]:
    return [each for each in module.filters if each.runner == runner]


def takes(wanted: Filter, binary_name: str) -> bool:
    """A nested class is included by its own name, or by that of the class around it."""
    names = {binary_name, binary_name.partition("$")[0]}
    is_included = not wanted.includes or any(_matches(glob, name) for glob in wanted.includes for name in names)
    return is_included and not is_excluded(wanted, binary_name)


def is_excluded(wanted: Filter, binary_name: str) -> bool:
    return any(_matches(glob, binary_name) for glob in wanted.excludes)


def as_glob(pattern: str | None) -> str | None:
    """Spell a pattern for the path of a class, without an extension. Return None if it is more than a glob."""
    if not pattern or not _PLAIN.fullmatch(pattern):
        return None
    is_package = pattern.endswith(".*") and "/" not in pattern and pattern[0].islower()
    glob = (pattern if is_package else _EXTENSION.sub("", pattern)).replace(".", "/")
    return f"{glob}**" if glob.endswith("/") else glob


def _matches(glob: str, binary_name: str) -> bool:
    """A glob may start in any package, and `**` stands for any number of them."""
    parts, places = binary_name.split("."), {0}
    for wanted in ("**", *glob.split("/")):
        if wanted == "**":
            places = set(range(min(places), len(parts) + 1)) if places else places
        else:
            places = {place + 1 for place in places if place < len(parts) and fnmatchcase(parts[place], wanted)}
    return len(parts) in places
