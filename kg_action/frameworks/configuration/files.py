"""Read the keys that a `.properties` or YAML file sets. No message quotes the file, since any text may be a secret."""

import hashlib
import re
from collections.abc import Iterator
from typing import NamedTuple

from kg_action.frameworks.configuration.keys import keys_named_in, parts_of
from kg_action.java.syntax.decoding import decode_source

_ENTRY = re.compile(r"((?:\\.|[^\s=:\\])*)[ \t\f]*[=:]?[ \t\f]*(.*)", re.DOTALL)
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPED = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}
_PROFILE = re.compile(r"%[\w,-]+\.")  # MicroProfile writes it before the key.
_ACTIVATING = (("spring", "config", "activate", "onprofile"), ("spring", "config", "activate", "oncloudplatform"))
_PROFILES = ("spring", "profiles")


class Malformed(Exception):
    """The message completes "the file is ..."."""


class Entry(NamedTuple):
    key: str
    line: int
    value: str


class Setting(NamedTuple):
    key: str
    line: int
    refers_to: list[str]
    digest: str  # This changes with the value.
    profile: str  # This is a digest too, since the name of a profile is the value of a key.


def settings_in(path: str, content: bytes) -> list[Setting]:
    text = decode_source(content, None).text
    if path.endswith(".properties"):
        documents = _properties(text)
    else:
        from kg_action.frameworks.configuration.yaml_entries import yaml_documents

        documents = yaml_documents(text)
    return [setting for entries in documents for setting in _settings(entries)]


def _settings(entries: list[Entry]) -> Iterator[Setting]:
    activating = sorted(each.value for each in entries if parts_of(each.key) in (*_ACTIVATING, _PROFILES))
    for key, line, value in entries:
        own = found[0] if (found := _PROFILE.match(key)) else ""
        if key := key.removeprefix(own):
            yield Setting(key, line, keys_named_in(value), _digest(value), _digest((activating, own)))


def _properties(text: str) -> list[list[Entry]]:
    """Follow `java.util.Properties`, and Spring's separator of documents."""
    documents: list[list[Entry]] = [[]]
    lines = enumerate(text.split("\n"), 1)
    for number, line in lines:
        if line.rstrip() in ("#---", "!---"):
            documents.append([])
        pieces = [line.lstrip()]
        if not pieces[0] or pieces[0][0] in "#!":
            continue
        while (len(pieces[-1]) - len(pieces[-1].rstrip("\\"))) % 2:
            pieces[-1:] = pieces[-1][:-1], next(lines, (0, ""))[1].lstrip()
        # A line with nothing after its first word is more likely the rest of a value than a key.
        if (entry := _ENTRY.fullmatch(whole := "".join(pieces))) and entry[1] != whole.rstrip():
            documents[-1].append(Entry(_unescaped(entry[1]), number, _unescaped(entry[2])))
    return documents


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(
        lambda found: chr(int(found[1][1:], 16)) if found[1][1:] else _ESCAPED.get(found[1], found[1]), text
    )


def _digest(value: object) -> str:
    return hashlib.sha1(ascii(value).encode()).hexdigest()
