"""Name the module of a file, as answers show it."""

from kg_action.project.lookup import Modules


def module_name(modules: Modules, path: str) -> str:
    """Where no build file says, a top folder outside the sources is taken for a module."""
    is_in_sources = modules.source_set_of(path) or path.startswith("src/") or "/" not in path
    return modules.module_of(path).folder or ("" if is_in_sources else path.partition("/")[0]) or "."
