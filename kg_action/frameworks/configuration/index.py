"""Look up a key's readers and settings. The code and the files are each read when first needed, and saved apart."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from kg_action.cancellation import stop_if_cancelled
from kg_action.extract.packing import compressed, pack, unpack_compressed
from kg_action.frameworks.configuration.files import Malformed, settings_in
from kg_action.frameworks.configuration.keys import (
    ALL_BELOW,
    ANY_PART,
    Parts,
    covers,
    is_variable,
    keys_named_in,
    parts_of,
    without_indexes,
)
from kg_action.frameworks.configuration.readers import SETS
from kg_action.frameworks.findings import Findings, KeyUse, Unreadable
from kg_action.java.syntax.decoding import decode_source
from kg_action.snapshot.inputs import is_wiring, may_set_keys
from kg_action.snapshot.limits import Unread
from kg_action.store.files import grouped
from kg_action.store.resources import Resources
from kg_action.store.saved import SavedIndex

_PIECE = "settings of keys"
_IN_XML = "keys in XML"
_SOURCE = re.compile(r'\bsource="([\w.-]+)"')
_BY_CONVENTION = re.compile(r"(?:\A|/)(?:application|bootstrap|microprofile-config)[^/]*\Z")
_OF_FRAMEWORKS = ("spring", "quarkus", "micronaut")


class Place(NamedTuple):
    """A file sets the key on that line."""

    key: str
    file: str
    line: int
    refers_to: list[str]


class Asked(NamedTuple):
    parts: Parts
    is_prefix: bool


class Keys:
    def __init__(self, find_uses: Callable[[], Findings], resources: Resources, saved: SavedIndex) -> None:
        self._find_uses = find_uses
        self._resources = resources
        self._saved = saved

    def named(self, written: str, *, in_any_file: bool = True) -> str | None:
        """Return the project's spelling of a key. That of a prefix ends with `.*`."""
        parts = parts_of(written.removesuffix("*"))
        spellings = self.spellings if in_any_file else self.configuring
        if not written.endswith("*"):
            flat = (each for each in spellings if is_variable(written) and "".join(each) == "".join(parts))
            if known := spellings.get(parts) or spellings.get(next(flat, ())):
                return known
        if parts and _has_below(spellings, parts):
            return f"{written.rstrip('.*')}.{ANY_PART}"
        return written if parts and self.uses_of(Asked(parts, written.endswith("*"))) else None

    def has_keys_below(self, name: str) -> bool:
        return _has_below(self.spellings, parts_of(name))

    def asked(self, name: str) -> Asked:
        return Asked(parts_of(name.removesuffix(ANY_PART)), name.endswith(ANY_PART))

    def uses_of(self, asked: Asked) -> list[KeyUse]:
        candidates = self._uses.get(asked.parts[0], ()) if asked.parts else ()
        return [use for parts, use in candidates if covers(parts, asked.parts, is_prefix=asked.is_prefix)]

    def places_of(self, asked: Asked) -> list[Place]:
        return [each for parts, places in self._places.items() if _is_asked(parts, asked) for each in places]

    def referring_to(self, asked: Asked) -> list[Place]:
        """Return the settings whose values hold the key, directly or through each other."""
        waiting = [parts for parts in self._referring if _is_asked(parts, asked)] if asked.is_prefix else [asked.parts]
        seen, found = set(waiting), []
        for parts in waiting:
            for place in self._referring.get(parts, ()):
                found += [] if _is_asked(own := parts_of(place.key), asked) else [place]
                waiting += [] if own in seen else [own]
                seen.add(own)
        return found

    def is_configuration(self, path: str, keys: Iterable[str]) -> bool:
        """Tell a file that configures the application from one with messages, an API's description or a test's data."""
        return bool(_BY_CONVENTION.search(path)) or any(
            parts[0] in _OF_FRAMEWORKS or any(each.way != SETS for each in self.uses_of(Asked(parts, False)))
            for parts in filter(None, map(parts_of, keys))
        )

    @cached_property
    def spellings(self) -> dict[Parts, str]:
        return self._spellings(self._files[0])

    @cached_property
    def configuring(self) -> dict[Parts, str]:
        """Leave out the keys that only files of other kinds have."""
        by_file = grouped((each.file, each) for each in self._files[0])
        kept = (places for path, places in by_file.items() if self.is_configuration(path, (e.key for e in places)))
        return self._spellings([each for places in kept for each in places])

    def named_in_xml(self, name: str) -> list[tuple[str, int]]:
        """Return the places of its placeholders in Spring's XML, and of Logback's uses of it."""
        asked = self.asked(name)
        return sorted({(path, line) for key, path, line in self._in_xml if _is_asked(parts_of(key), asked)})

    def unreadable(self, name: str) -> list[Unreadable]:
        """Return the files that were left out, and that may hold the key."""
        files, word = self._files[1], "".join(parts_of(name.removesuffix(ANY_PART))[-1:]).encode("utf-8", "replace")
        contents = self._resources.read([each.file for each in files])
        return [
            each
            for each in files
            if isinstance(found := contents[each.file], Unread) or word in found.lower().translate(None, b"-_\0")
        ]

    def _spellings(self, places: list[Place]) -> dict[Parts, str]:
        read = (use.key.removesuffix(f".{ALL_BELOW}") for uses in self._uses.values() for _, use in uses)
        named = (*(each for place in places for each in place.refers_to), *read, *(each.key for each in places))
        return {parts_of(key): without_indexes(key) for key in named if ANY_PART not in key}

    @cached_property
    def uses(self) -> list[KeyUse]:
        return self._find_uses().of_kind(KeyUse)

    @cached_property
    def _uses(self) -> dict[str, list[tuple[Parts, KeyUse]]]:
        uses = ((parts_of(each.key), each) for each in self.uses)
        return grouped((parts[0], (parts, each)) for parts, each in uses if parts)

    @cached_property
    def _places(self) -> dict[Parts, list[Place]]:
        return grouped((parts_of(each.key), each) for each in self._files[0])

    @cached_property
    def _referring(self) -> dict[Parts, list[Place]]:
        return grouped((parts_of(key), each) for each in self._files[0] for key in each.refers_to)

    @cached_property
    def _files(self) -> tuple[list[Place], list[Unreadable]]:
        given = self._resources.digest_of(may_set_keys)
        if (content := self._saved.find_unchanging(_PIECE, given)) is None:
            found = list(self._read_files())
            rows = [[tuple(each) for each in found if isinstance(each, kind)] for kind in (Place, Unreadable)]
            self._saved.save(_PIECE, content := compressed(pack(rows)), given)
        places, unreadable = unpack_compressed(content)
        return list(map(Place._make, places)), list(map(Unreadable._make, unreadable))

    @cached_property
    def _in_xml(self) -> list[tuple[str, str, int]]:
        given = self._resources.digest_of(is_wiring)
        if (content := self._saved.find_unchanging(_IN_XML, given)) is None:
            contents = self._resources.read(list(filter(is_wiring, self._resources.stamps)))
            found = [
                (key, path, number)
                for path, text in contents.items()
                if isinstance(text, bytes) and (b"<beans" in text or b"<springProperty" in text)
                for number, line in enumerate(decode_source(text, None).text.split("\n"), 1)
                for key in (*keys_named_in(line), *_SOURCE.findall(line))
            ]
            self._saved.save(_IN_XML, content := compressed(pack(found)), given)
        return list(unpack_compressed(content))

    def _read_files(self) -> Iterator[Place | Unreadable]:
        for path, content in self._resources.read(list(filter(may_set_keys, self._resources.stamps))).items():
            stop_if_cancelled()
            try:
                if isinstance(content, Unread):
                    yield Unreadable(path, content.cause)
                elif content:
                    yield from (Place(each.key, path, each.line, each.refers_to) for each in settings_in(path, content))
            except Malformed as error:
                yield Unreadable(path, str(error))


def _has_below(keys: Iterable[Parts], prefix: Parts) -> bool:
    return any(each[: len(prefix)] == prefix and each != prefix for each in keys)


def _is_asked(parts: Parts, asked: Asked) -> bool:
    return parts[: len(asked.parts) if asked.is_prefix else None] == asked.parts
