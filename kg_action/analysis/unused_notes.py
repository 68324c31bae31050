"""Keep what was found out about each declaration, until an edit changes something that was read for its file.

Whether a chain of users ends in anything that is needed is not kept. It is quick to follow the noted users again.
"""

from array import array
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple
from zlib import crc32

from kg_action.analysis.unkeyed import Wired, WiringAnswers, key_of_text, key_of_wired, keys_of_words
from kg_action.analysis.view import View
from kg_action.extract import cache as tables
from kg_action.extract.identity import code_fingerprint
from kg_action.extract.packing import compressed, pack, unpack_compressed
from kg_action.graph.model import Node
from kg_action.store.reads import Reads
from kg_action.store.saved import Edits

_NAME = "unused"
_FEW_FILES = 500

Standing = tuple[str, str]  # This is a kind of verdict with its doubt, as far as the direct users decide them.


class _Kept(NamedTuple):
    standings: dict[str, Standing]
    supports: dict[str, list[str | None]]  # There are as many as were asked for. None marks the end of all.
    files: dict[str, tuple[bytes, list[str]]]  # Each has the keys that were read, and the ids that have notes.
    doubts: dict[tuple[str, bool], tuple[str, bytes]]  # These cost most, so each also has keys of its own.
    wired: dict[str, Wired]
    texts: dict[str, int]  # Each file that is searched for words has a checksum.


class Notes:
    def __init__(self, view: View, wired: WiringAnswers, *, are_kept: bool) -> None:
        """Loading and checking the notes of a whole project takes longer than judging a small part of it."""
        self.are_kept = are_kept
        self._store = view.store
        self._kept = _Kept({}, {}, {}, {}, wired.given, {})
        self._fresh: dict[str, tuple[Reads, set[str]]] = {}
        self._may_wait = False  # A server does not write its notes again after a small edit.
        if are_kept:
            self._given = f"{code_fingerprint('analysis')} {view.wiring.surroundings}"
            self._take_over(view, wired)

    def standing(self, node: Node, find: Callable[[Node], Standing]) -> Standing:
        standings = self._kept.standings
        if node.id not in standings:
            standings[node.id] = self._store.reads.into(self._reads_for(node), partial(find, node))
        return standings[node.id]

    def doubt(self, node: Node, only_production: bool, find: Callable[[Node, bool], str]) -> str:
        reads, doubts, question = self._store.reads, self._kept.doubts, (node.id, only_production)
        if question not in doubts:
            sentence, keys = reads.during(partial(find, node), only_production)
            doubts[question] = sentence, array("I", (*keys, key_of_text(node.file))).tobytes()
        sentence, packed = doubts[question]
        reads.keys.update(array("I", packed))
        return sentence

    def supports(self, node_id: str, find: Callable[[str], Iterator[str]]) -> Iterator[str]:
        """Most searches stop at the first, so no more are worked out than are asked for."""
        noted = self._kept.supports.get(node_id, [])
        for each in noted:
            if each is None:
                return
            yield each
        if not self._store.declares(node_id):
            yield from find(node_id)
            return
        reads, seen = self._reads_for(self._store.node(node_id)), set(noted)
        self._kept.supports[node_id] = noted
        take = partial(next, (each for each in find(node_id) if each not in seen), None)
        while True:
            noted.append(each := self._store.reads.into(reads, take))
            if each is None:
                return
            seen.add(each)
            yield each

    @contextmanager
    def taking(self) -> Iterator[None]:
        """Keep the notes of a question for the next build and the next run. A cancelled one's stay in memory."""
        try:
            yield
        finally:
            fresh, self._fresh = self._fresh, {}
            if self.are_kept:
                self._hold(fresh)
        if self.are_kept and len(fresh) > (_FEW_FILES if self._may_wait else 0):
            self._store.saved.save(_NAME, compressed(pack(tuple(self._kept))), self._given, kept=1)
        self._may_wait = True

    def _hold(self, fresh: dict[str, tuple[Reads, set[str]]]) -> None:
        files = self._kept.files
        for path, (reads, node_ids) in fresh.items():
            keys, noted = files.get(path, (b"", []))
            every = reads.keys.union(array("I", keys), *reads.shared)
            files[path] = array("I", every).tobytes(), list(node_ids.union(noted))
        self._store.saved.hold(_NAME, self._kept, self._given)

    def _reads_for(self, node: Node) -> Reads:
        if node.file not in self._fresh:
            self._fresh[node.file] = Reads(), set()
            self._fresh[node.file][0].keys.add(key_of_text(node.file))
        reads, node_ids = self._fresh[node.file]
        node_ids.add(node.id)
        return reads

    def _take_over(self, view: View, wired: WiringAnswers) -> None:
        sources, kept = view.require_sources(), self._kept
        searches = (sources.in_resources_and_scripts, sources.in_other_code, view.in_damaged_files)
        texts = {path: text for search in searches for path, text in search.contents.items()}
        kept.texts.update((path, crc32(text)) for path, text in texts.items())
        piece = next(self._store.saved.find(_NAME, self._given, lambda each: _Kept(*unpack_compressed(each))), None)
        if not piece:
            return
        old = piece.value
        changed = self._changed_keys(old, piece.edits, texts, wired)
        self._may_wait = not piece.is_worth_saving_again

        def holds(keys: bytes) -> bool:
            return not changed or changed.isdisjoint(array("I", keys))

        kept.doubts.update({question: found for question, found in old.doubts.items() if holds(found[1])})
        for path, (keys, node_ids) in old.files.items():
            if holds(keys):
                kept.files[path] = keys, node_ids
                kept.standings.update({each: old.standings[each] for each in node_ids if each in old.standings})
                kept.supports.update({each: old.supports[each][:] for each in node_ids if each in old.supports})

    def _changed_keys(self, old: _Kept, edits: Edits, texts: dict[str, bytes], wired: WiringAnswers) -> set[int]:
        store = self._store
        rewritten = {path for path, _ in old.texts.items() ^ self._kept.texts.items()}
        strings = store.records.values(tables.STRINGS, [path for path in edits.mentions if path in store.paths])
        words = keys_of_words([*strings, *(texts[path] for path in rewritten if path in texts)])
        same = {each for each in filter(store.declares, old.wired) if wired.about(store.node(each)) == old.wired[each]}
        return edits.keys.union(words, map(key_of_text, rewritten), map(key_of_wired, old.wired.keys() - same))
