"""Turn typed words into the terms to look for."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from kg_action.analysis.search.synonyms import ABBREVIATIONS, SYNONYMS
from kg_action.analysis.search.words import FILLER, is_unspaced, plain, runs_in, stem, terms_of, words_of

_MOST_WORDS = 60
# Each of these counts for such a share of a typed word.
_PAIR, _ABBREVIATION, _SYNONYM, _CHARACTER, _VAGUE = 0.1, 0.9, 0.5, 0.3, 0.4
# People ask for "the code that..." or "the method which...", and yet these may be the very words that they mean.
_VAGUE_WORDS = ("code", "method", "function", "class", "logic", "place", "happens", "returns", "one", "each")
_SHORTEST_REPEATED = len("recount")

Concept = Mapping[str, float]  # The terms that may stand for one word, each with its share. The best of them counts.


class Question(NamedTuple):
    text: str
    phrase: str  # This is the text as `plain` gives it.
    words: list[str]  # These are the phrase's.
    name: list[str]  # If one name was typed, such as `Cart.total`, these are its parts.
    concepts: list[Concept]
    pairs: list[Concept]  # Each stands for two typed words that are neighbours in a name too.


def question_of(text: str) -> Question:
    runs = runs_in(text)
    words = [word for run in runs if not is_unspaced(run) for word in words_of(run)][:_MOST_WORDS]
    meant = [word for word in words if word not in FILLER]
    concepts = {stem(word): _concept_of(word) for word in meant}
    for some, term in _joined(words):
        for word in some:
            if word not in FILLER:
                concepts[stem(word)] = _like(term) | concepts[stem(word)]
    for term in [term for run in filter(is_unspaced, runs) for term in terms_of(run)][: 2 * _MOST_WORDS]:
        concepts[term] = {term: _CHARACTER if len(term) == 1 else 1.0}
    pairs = dict.fromkeys(stem(one) + stem(other) for one, other in pairwise(meant))
    name, phrase = text.partition("(")[0], plain(text)
    return Question(
        text.strip(),
        phrase,
        phrase.split()[: 2 * _MOST_WORDS],
        runs_in(name) if len(name.split()) == 1 else [],
        list(concepts.values()),
        [{term: _PAIR} for term in pairs],
    )


def _concept_of(word: str) -> dict[str, float]:
    whole = _VAGUE if word in _VAGUE_WORDS else 1.0
    again = _like(stem(word[2:])) if word.startswith("re") and len(word) >= _SHORTEST_REPEATED else {}
    related = {term: whole * share for term, share in _related().get(stem(word), {}).items()}
    # Unstemmed, the word may be a pair of a name.
    return again | related | {word: whole, stem(word): whole}


def _joined(words: Sequence[str]) -> Iterator[tuple[Sequence[str], str]]:
    """Code writes "log in" as `login`, and may keep only the initials of three words."""
    for one, other in pairwise(words):
        if (term := stem(one + other)) != stem(one) + stem(other) or term in _related():
            yield (one, other), term
    for three in zip(words, words[1:], words[2:], strict=False):
        if FILLER.isdisjoint(three):
            yield three, stem("".join(word[0] for word in three))


def _like(term: str) -> dict[str, float]:
    return dict.fromkeys([term, *_related().get(term, ())], _SYNONYM)


@cache
def _related() -> dict[str, dict[str, float]]:
    related: dict[str, dict[str, float]] = {}
    for groups, share in ((SYNONYMS, _SYNONYM), (ABBREVIATIONS, _ABBREVIATION)):
        for line in groups.strip().split("\n"):
            typed, _, written = line.rpartition(":")
            terms = list(map(stem, written.split()))
            for term in (*map(stem, typed.split()), *terms):
                related.setdefault(term, {}).update(dict.fromkeys(terms, share))
    return related
