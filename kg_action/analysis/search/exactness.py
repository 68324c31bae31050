"""Say whether what was typed is an entry's very name, route or message. Such entries come before all others."""

import re

from kg_action.analysis.search.entries import Entry
from kg_action.analysis.search.question import Question
from kg_action.graph import ids
from kg_action.graph.model import CONSTRUCTOR, FIELD

WHOLLY = 1.0  # At this exactness or above, the entry has all that was typed.
# A message has values in it, so it is enough that the strings hold this many of its words, or this share and a few.
_MANY_WORDS, _SHARE, _FEW_WORDS = 7, 0.6, 4
_ENDING = re.compile(r"(?:[{%].*|[.!:])\Z")
_PLAIN_WORDS = re.compile(r"[a-z ]*|\w+ ?")


def exactness(entry: Entry, question: Question) -> float:
    if question.name and _is_named(entry, question.name):
        return 4 * WHOLLY + entry.worth + (question.name[-1] == entry.name)
    if not entry.phrases or len(question.words) < 2:
        return 0
    if question.phrase in entry.phrases and (len(question.words) > 2 or _is_spelt_alike(entry, question.text)):
        return 3 * WHOLLY
    quoted = {word for phrase in entry.phrases if phrase in question.phrase for word in phrase.split()}
    share = len(quoted) / len(set(question.words))
    if len(quoted) >= _MANY_WORDS or (len(quoted) >= _FEW_WORDS and share >= _SHARE):
        return 2 * WHOLLY if share == 1 else share
    if share >= _SHARE and _is_spelt_alike(entry, question.text):
        return share
    return WHOLLY * (len(question.words) > _FEW_WORDS and any(question.phrase in each for each in entry.phrases))


def fewest_neighbours(question: Question) -> int:
    """Say how many of the typed pairs of words the phrases of an exact entry have at least."""
    return 1 if len(question.words) < _FEW_WORDS else 2


def _is_spelt_alike(entry: Entry, typed: str) -> bool:
    """A few plain words may be some string by chance. It takes the same capitals or punctuation to tell a message."""
    starts = (_ENDING.sub("", text) for text in (*entry.routes, *entry.texts) if text[:2] == typed[:2])
    return any(typed.startswith(start) and not _PLAIN_WORDS.fullmatch(start) for start in starts)


def _is_named(entry: Entry, parts: list[str]) -> bool:
    if parts[-1].casefold() != entry.name.casefold():
        return False
    if len(parts) == 1:
        # Whoever types "holiday" does not want every field that holds one.
        return entry.kind != CONSTRUCTOR and not (entry.kind == FIELD and entry.name.islower())
    around = ids.qualified_name(entry.id).casefold().split(".")
    return all(part.casefold() in around for part in parts[:-1])
