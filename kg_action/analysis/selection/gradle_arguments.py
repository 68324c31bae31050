"""Spell a plan for Gradle. A task fails if no filter matches, and skips one in silence if another does."""

import shlex

from kg_action.analysis.selection.plan import LONGEST_COMMAND, RunPlan, SelectedClass
from kg_action.project.filters import filters_for, takes
from kg_action.project.layout import Filter
from kg_action.project.lookup import Modules

_WITHOUT_FILTERS = (":check", ":connectedAndroidTest")


def for_gradle(plan: RunPlan) -> str:
    """With no test, the tests are only compiled."""
    modules, everything = plan.modules, shlex.join(plan.modules.every_gradle_task())
    if not plan.is_complete:
        return everything
    whole = {
        task
        for module, source_set in modules.sets()
        if source_set.tasks and plan.is_whole(modules.viewpoint_of_set(module, source_set))
        for task in modules.gradle_tasks_of_set(module, source_set)
    }
    names: dict[str, set[str]] = {task: set() for task in whole}
    sure = set[str]()
    for each in plan.classes():
        module = modules.module_of(each.path)
        if "settings." in module.gradle_build and not module.gradle_path and not module.is_detached:
            return everything  # The settings compute its project's name.
        for task in modules.gradle_tasks_of(each.path) if each.is_launched else ():
            if not each.is_nameable or f":{task}".endswith(_WITHOUT_FILTERS):
                whole.add(task)
            if (is_sure := _is_run_by(task, each, modules, is_known=task in sure)) is not None:
                names.setdefault(task, set()).add(each.name)
                sure.update([task] * is_sure)
    arguments = []
    for task, listed in sorted(names.items()):
        filters = sorted(listed) if task in sure and task not in whole else []
        arguments += [task, *(part for name in filters for part in ("--tests", name))]
    chosen = shlex.join(arguments or ["testClasses"])
    return chosen if len(chosen) <= LONGEST_COMMAND else everything


def _is_run_by(task: str, cls: SelectedClass, modules: Modules, *, is_known: bool) -> bool | None:
    """Return None if the task leaves the class out, and else whether it is sure to find a test in it."""
    filters = filters_for(modules.module_of(cls.path), task.rpartition(":")[2])
    includes = tuple(glob for each in filters for glob in each.includes) * (not any(each.is_open for each in filters))
    if not takes(Filter(task, includes, tuple(glob for each in filters for glob in each.excludes)), cls.name):
        return None
    if is_known:
        return True
    is_open = any(each.is_open for each in filters) or (any(each.excludes_tags for each in filters) and cls.is_tagged())
    return cls.is_certain and not is_open
