"""Find the sources that the name of a package or a folder stands for."""

from kg_action.analysis.view import View
from kg_action.files import from_root


def files_meant(view: View, symbol: str) -> tuple[str, list[str]]:
    """Return "package" or "folder", and the sources in it or below it. There are none if it names neither."""
    files = view.store.paths
    path = from_root(symbol, view.sources.snapshot.project.root) if view.sources else symbol
    folder = path.replace("\\", "/").removeprefix("./").strip("/")
    if folder in ("", "."):
        return "folder", list(files)
    if at_top := [each for each in files if each.startswith(folder + "/")]:
        return "folder", at_top
    if in_package := view.store.files_in_package(symbol.removesuffix(".*")):
        return "package", in_package
    return "folder", [each for each in files if f"/{folder}/" in each or f"/{folder.replace('.', '/')}/" in each]
