"""Find the tables that a text of SQL or JPQL names, and tell such a text from prose. Parts of it may be unknown."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kg_action.frameworks.values.texts import UNKNOWN

# A text is SQL with one of these degrees of certainty.
PROSE = 0
PLAUSIBLE = 1  # It is well formed, but so is "select file from disk".
SURE = 2

_PART = r"""(?:"[^"\n]*"|`[^`\n]*`|\[[\w ]+\]|\0?\w[\w$]*(?:(?<=_)\0[\w$]*|\0_[\w$]*)*|\0)"""
_TOKEN = re.compile(rf"--[^\n]*|/\*.*?(?:\*/|\Z)|'[^']*'|:\w+|{_PART}(?:\.{_PART})*|\S", re.DOTALL)
_PLACEHOLDER = re.compile(r"[$#]\{[^{}]*\}|\{\w*\}|%(?:\d+\$)?[sd]")
_NAME = re.compile(r"[^\W\d][\w$ ]*")
_QUOTES = '"`[]'


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_VERBS = _words("select with insert replace upsert merge update delete truncate create alter drop")
_JOINING = _words("join straight_join left right inner outer full cross natural")
_CLAUSES = _words(
    "where group order having limit offset fetch union except intersect minus set values returning select"
)
_FOLLOWING = _CLAUSES | _JOINING | _words("on using for with use force partition window value default when allow")
_MODIFIERS = _words("only lateral ignore low_priority table if not exists fetch")
_NO_TABLES = (_FOLLOWING | _words("dual from as and or")) - {"group", "order"}
# A written table follows these words: the first in a statement with such a verb, the second right after such a token.
_WRITING_AFTER = {"into": ("insert", "replace", "upsert", "merge"), "table": ("create", "alter", "drop")}
_WRITING_FIRST = {"update": ("", ";", ")", "(", UNKNOWN), "truncate": ("", ";")}
_WITH_OWN_FROM = _words("extract substring trim overlay position")
_ENGLISH = _words("the please your you could cannot failed unable been was were should must which")
_DETERMINERS = _words("a an this that these those my our its their any each")
_CATALOGS = _words("information_schema pg_catalog")


class Named(NamedTuple):
    parts: tuple[str, ...]  # The name is split at its dots, and has no quotes.
    is_written: bool
    alias: str


class Statement(NamedTuple):
    names: list[Named]
    certainty: int


def read_sql(text: str) -> Statement:
    """The text may also be a piece of a statement, such as a join."""
    found = _TOKEN.findall(_PLACEHOLDER.sub(UNKNOWN, text.replace("{h-schema}", "")))
    tokens = [each.lstrip(UNKNOWN) if each[1:2].isalpha() else each for each in found if each[:2] not in ("--", "/*")]
    words = [each.lower() for each in tokens]
    own = {word for place, word in enumerate(words) if _is_defined_at(words, place)}
    names, is_well_formed = [], _ENGLISH.isdisjoint(words)
    for place, keyword, is_written in _places_of_tables(words):
        parts = tuple(each.strip(_QUOTES) for each in tokens[place].split("."))
        after = place + 1 + (_at(words, place + 1) == "as")
        is_alias = _NAME.fullmatch(_at(words, after)) and words[after] not in _FOLLOWING
        is_function = _at(words, place + 1) == "(" and keyword not in ("into", "table")
        is_other = is_function or words[place] in own or words[place] in _NO_TABLES or words[place][0] == ":"
        if _NAME.fullmatch(parts[-1]) and parts[-1][-1] != "_" and not is_other and parts[0].lower() not in _CATALOGS:
            names.append(Named(parts, is_written, tokens[after] if is_alias else ""))
            is_well_formed &= words[place] not in _DETERMINERS and _may_follow(keyword, words, after + bool(is_alias))
    return Statement(names, _certainty(tokens, words, names) if names and is_well_formed else PROSE)


def _at(words: list[str], place: int) -> str:
    return words[place] if 0 <= place < len(words) else ""


def _is_defined_at(words: list[str], place: int) -> bool:
    """Say whether a `with` clause gives a query the name that stands there."""
    if _at(words, place - 1) not in ("with", "recursive", ",", UNKNOWN):
        return False
    after = place + 1 + (_at(words, place + 1) == UNKNOWN)
    if _at(words, after) == "(":
        after += 1
        while _at(words, after + 1) == ",":
            after += 2
        after += 2
    return _at(words, after) == "as" and _at(words, after + 1) in ("(", "materialized", "not")


def _places_of_tables(words: list[str]) -> Iterator[tuple[int, str, bool]]:
    """Yield each place where a table is due, with the keyword that asks for it and whether it is written."""
    openers, in_list = [""], [False]  # Each level of brackets has the word before it, and whether commas part tables.
    verb = ""
    for place, word in enumerate(words):
        before, due = _at(words, place - 1), None
        if word == "(":
            openers.append(before)
            in_list.append(False)
        elif word == ")" and len(openers) > 1:
            del openers[-1], in_list[-1]
        elif word == "from" and openers[-1] not in _WITH_OWN_FROM and before != "distinct":
            due, in_list[-1], verb = verb == "delete", True, ""
        elif word in ("join", "straight_join") or (word == "," and in_list[-1]) or _is_using_table(words, place):
            due = False
        elif verb in _WRITING_AFTER.get(word, ()) or before in _WRITING_FIRST.get(word, ()):
            due = True
        elif word in _CLAUSES or word in (";", "update", "conflict"):
            in_list[-1] = False
        verb = word if word in _VERBS else verb
        if due is not None:
            at = place + 1
            while _at(words, at) in _MODIFIERS:
                at += 1
            if at < len(words):
                yield at, word, due


def _is_using_table(words: list[str], place: int) -> bool:
    return words[place] == "using" and words[0] != "create" and _at(words, place + 1) not in ("(", "ttl", "timestamp")


def _may_follow(keyword: str, words: list[str], place: int) -> bool:
    """Say whether SQL goes on like this after a table and its alias."""
    word = _at(words, place)
    if keyword == "update":
        is_assignment = word == "set" and not {"=", UNKNOWN, ""}.isdisjoint(
            map(_at, [words] * 2, (place + 1, place + 2))
        )
        return is_assignment or word in _JOINING or word in (",", UNKNOWN)
    if keyword == "into":
        return word in ("(", "values", "value", "select", "set", "using", "with", "default", UNKNOWN)
    return keyword == "table" or word in _FOLLOWING or word in ("", ",", ")", ";", UNKNOWN)


def _certainty(tokens: list[str], words: list[str], names: list[Named]) -> int:
    first = next(place for place, word in enumerate(words) if word not in ("(", UNKNOWN))
    present = set(words)
    if words[first] not in _VERBS:
        has_columns = any("." in word[1:-1] for word in words) and not present.isdisjoint(("=", "as", "on"))
        is_query = words[first] == "from" or "select" in present
        return SURE if has_columns or (is_query and "=" in present) else PLAUSIBLE if words[first] == "from" else PROSE
    has_signs = not present.isdisjoint(("*", "=", "?", "values", "count", "<", ">")) or {"order", "by"} <= present
    is_coded = any("_" in each.parts[-1] for each in names) or any(word[0] in ":`" and word[1:] for word in words)
    is_shouted = tokens[first].isupper() and not all(each.isupper() for each in tokens if each.isalpha())
    return SURE if has_signs or is_coded or is_shouted else PLAUSIBLE
