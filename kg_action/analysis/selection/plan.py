"""Say which test classes to run, and spell that as arguments for Maven and Gradle."""

import re
import shlex
from collections.abc import Callable, Iterable
from typing import NamedTuple

# Linux refuses a longer argument at 128 KiB, and a selection of that size saves little.
_LONGEST_COMMAND = 100_000
_FOR_FAILSAFE = re.compile(r"IT.*|.*IT|.*ITCase")
_NO_TEST = "NoTestIsSelected"  # A blank list would run every test.
_MAY_MATCH_NOTHING = (
    "-DfailIfNoTests=false",
    *(f"-D{plugin}.failIfNoSpecifiedTests=false" for plugin in ("surefire", "failsafe", "it")),
)


class SelectedClass(NamedTuple):
    name: str  # This is the binary name. For a file that is not read, it is the file's name without a package.
    gradle_task: str
    has_nested: bool = False
    is_launched: bool = True  # A @Nested class runs through the class around it, and a suite only repeats its members.
    is_read: bool = True


class RunPlan(NamedTuple):
    classes: list[SelectedClass]
    is_complete: bool
    tasks: list[str]  # These are the Gradle tasks that run every test.
    more_names: Callable[[], Iterable[str]]  # What a list of classes must add: the unread tests, or else every test.

    def arguments(self, spell: Callable[[list[SelectedClass]], list[str]], everything: Iterable[str]) -> str:
        chosen = shlex.join(spell([each for each in self.classes if each.is_launched]))
        return chosen if self.is_complete and len(chosen) <= _LONGEST_COMMAND else shlex.join(everything)


def as_classes(plan: RunPlan) -> str:
    return "\n".join(sorted({*(each.name for each in plan.classes if each.is_read), *plan.more_names()}))


def for_maven(plan: RunPlan) -> str:
    """The arguments are never empty, because some versions of xargs then run nothing."""
    return plan.arguments(_maven_arguments, _MAY_MATCH_NOTHING[:1])


def for_gradle(plan: RunPlan) -> str:
    return plan.arguments(_gradle_arguments, plan.tasks)


FORMATS = {"classes": as_classes, "maven": for_maven, "gradle": for_gradle}


def _maven_arguments(classes: list[SelectedClass]) -> list[str]:
    patterns: dict[str, set[str]] = {"test": set(), "it.test": set()}
    for each in classes:
        is_for_failsafe = _FOR_FAILSAFE.fullmatch(each.name.rpartition(".")[2].partition("$")[0])
        # Surefire skips the @Nested classes of one that is named, unless they are named too.
        patterns["it.test" if is_for_failsafe else "test"].update([each.name, *[f"{each.name}$*"] * each.has_nested])
    lists = [f"-D{option}={','.join(sorted(names)) or _NO_TEST}" for option, names in patterns.items()]
    return [*lists, *_MAY_MATCH_NOTHING]


def _gradle_arguments(classes: list[SelectedClass]) -> list[str]:
    """A task fails if its filter matches nothing, so each module gets its own. With no test, they are only compiled."""
    filters: dict[str, set[str]] = {}
    for each in classes:
        filters.setdefault(each.gradle_task, set()).add(each.name if each.is_read else f"*{each.name}")
    arguments = []
    for task, names in sorted(filters.items()):
        arguments += [task, *(part for name in sorted(names) for part in ("--tests", name))]
    return arguments or ["testClasses"]
