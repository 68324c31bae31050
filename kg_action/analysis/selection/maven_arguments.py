"""Spell a plan for Maven. `-Dtest` overrides the POM's includes and excludes, so those are applied here."""

import shlex

from kg_action.analysis.selection.plan import LONGEST_COMMAND, RunPlan
from kg_action.project.filters import FAILSAFE, SUITE_FILES, SUREFIRE, filters_for, is_excluded, takes
from kg_action.project.layout import Filter, Module

_NO_TEST = "NoTestIsSelected"  # A blank list would run every test.
_MAY_MATCH_NOTHING = (
    "-DfailIfNoTests=false",
    *(f"-D{plugin}.failIfNoSpecifiedTests=false" for plugin in ("surefire", "failsafe", "it")),
)
_OPTIONS = {SUREFIRE: "test", FAILSAFE: "it.test"}
_BY_DEFAULT = {SUREFIRE: ("Test*", "*Test", "*Tests", "*TestCase"), FAILSAFE: ("IT*", "*IT", "*ITCase")}


def for_maven(plan: RunPlan) -> str:
    """The arguments are never empty, because some versions of xargs then run nothing."""
    everything, patterns = _MAY_MATCH_NOTHING[0], {plugin: set[str]() for plugin in _OPTIONS}
    if not plan.is_complete:
        return everything
    for each in plan.classes():
        module = plan.modules.module_of(each.path)
        # A list of classes turns off TestNG's suite files, with their listeners, and the engines that read text files.
        if not each.is_nameable or filters_for(module, SUITE_FILES):
            return everything
        for plugin in _plugins_for(each.name, module) if each.is_launched else ():
            # Surefire skips the @Nested classes of one that is named, unless they are named too.
            patterns[plugin].update([each.name, *[f"{each.name}$*"] * each.has_nested])
    lists = (f"-D{_OPTIONS[plugin]}={','.join(sorted(names)) or _NO_TEST}" for plugin, names in patterns.items())
    chosen = shlex.join([*lists, *_MAY_MATCH_NOTHING])
    return chosen if len(chosen) <= LONGEST_COMMAND else everything


def _plugins_for(name: str, module: Module) -> list[str]:
    filters = {plugin: filters_for(module, plugin) or [Filter(plugin)] for plugin in _OPTIONS}
    taking = [
        plugin
        for plugin, own in filters.items()
        if any(takes(each._replace(includes=each.includes or _BY_DEFAULT[plugin]), name) for each in own)
    ]
    # A class that only the default patterns leave out may be meant for a profile or a command that we do not see.
    is_left_out = all(each.includes or is_excluded(each, name) for each in filters[SUREFIRE])
    return taking or [SUREFIRE] * (not is_left_out)
