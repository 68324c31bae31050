"""Print once the folders that many paths of a page have in their middle, such as `src/main/java/org/acme/shop`."""

from collections import Counter
from collections.abc import Iterable

_MARKS = ("~", "~~")
_LEAST_SAVING = 80  # A mark costs its reader some thought, so it must save this many bytes.


class Abbreviations:
    def __init__(self, paths: Iterable[str] = ()) -> None:
        """Each path is given as often as the page prints its folder."""
        self._middles: dict[str, str] = {}
        left = list(paths)
        for mark in () if any("~" in path for path in left) else _MARKS:
            uses = Counter(middle for path in left for middle in _middles_of(path))
            saving, middle = max((((number - 1) * len(each), each) for each, number in uses.items()), default=(0, ""))
            if saving >= _LEAST_SAVING:
                self._middles[mark] = middle
                left = [path for path in left if f"/{middle}/" not in f"/{path}"]

    def legend(self) -> list[str]:
        meanings = (f"{mark} is {middle}" for mark, middle in self._middles.items())
        return [f"In paths, {', and '.join(meanings)}"] if self._middles else []

    def shorten(self, path: str) -> str:
        for mark, middle in self._middles.items():
            before, found, after = f"/{path}".partition(f"/{middle}/")
            if found:  # A path that began with the mark would read as one in the home folder.
                return f"{before[1:] or '.'}/{mark}/{after}"
        return path


def _middles_of(path: str) -> list[str]:
    folders = path.split("/")[:-1]
    start = folders.index("src") if "src" in folders else 0
    return ["/".join(folders[start:end]) for end in range(start + 2, len(folders) + 1)]
