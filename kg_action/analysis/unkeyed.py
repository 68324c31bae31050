"""Read what the store has no keys for, and note keys all the same: words in texts, and what frameworks do.

Work that is kept across edits can then tell whether any of those has changed.
"""

from collections.abc import Iterable
from zlib import crc32

from kg_action.analysis.view import View
from kg_action.extract.mentions import WHOLE, key_of
from kg_action.graph.model import Node
from kg_action.store.store import Store
from kg_action.store.text_search import TextSearch, stem_of, stems_in

_WORD, _WIRED = b"w", "f"  # No mention's key starts with a small letter.

# This says whether a framework calls a declaration, and gives the frameworks' doubts about that.
Wired = tuple[bool, list[str]]


def files_with(store: Store, search: TextSearch, word: str) -> list[str]:
    """The files that are found count as read. Any other matters only once it gains the word."""
    paths = search.with_text(word)
    store.reads.keys.update([crc32(_WORD + stem_of(word)), *map(key_of_text, paths)])
    return paths


def key_of_text(path: str) -> int:
    return key_of(WHOLE + path)


def keys_of_words(texts: Iterable[bytes]) -> set[int]:
    """Return the keys of all searches that may find one of the texts. A name may have no ASCII in it."""
    words = {word for text in texts for word in (b"", *stems_in(text))}
    return {crc32(_WORD + word) for word in words}


def key_of_wired(node_id: str) -> int:
    return key_of(_WIRED + node_id)


class WiringAnswers:
    """Remember all that was asked, so that it can be asked again after an edit."""

    def __init__(self, view: View) -> None:
        self._wiring = view.wiring
        self._reads = view.store.reads
        self.given: dict[str, Wired] = {}

    def about(self, node: Node) -> Wired:
        self._reads.keys.add(key_of_wired(node.id))
        if node.id not in self.given:
            is_called = bool(self._wiring.entry_points_of(node) or self._wiring.links_to(node))
            self.given[node.id] = is_called, self._wiring.doubts(node, outward=False)
        return self.given[node.id]
