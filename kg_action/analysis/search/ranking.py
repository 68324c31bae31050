"""Find the entries that fit a question best.

The strongest lists of the index give candidates, and those are then scored by all their terms.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, pairwise
from math import fsum, log, sqrt
from typing import NamedTuple

from kg_action.analysis.search.database import FILE_BITS, Database
from kg_action.analysis.search.entries import Entry
from kg_action.analysis.search.exactness import WHOLLY, exactness, fewest_neighbours
from kg_action.analysis.search.question import Question
from kg_action.analysis.search.words import terms_of

_LISTED_PER_WORD = 1000  # Once this many entries have been read for each typed word, the weaker lists are left out.
_CANDIDATES = 54
_QUOTING = 24  # This many more candidates may come by their strings.
_FOR_NAME = 0.6  # A name that has only typed words adds this share to a score, divided by the number of those words.
_REPEATED = 0.95  # Each better row with the same name leaves this much of a score.
_WEAKEST = 0.25  # A row needs this share of the best score.


class Match(NamedTuple):
    entry: Entry
    path: str


class _Scored(NamedTuple):
    exactness: float
    score: float
    number: int
    entry: Entry


def best_matches(
    database: Database, question: Question, in_tests: Sequence[bool], shows: Callable[[str], bool] | None, most: int
) -> list[Match]:
    """`in_tests` says where to search, in the order of the rows. Only a wholly exact match may break that order."""
    files = None if shows is None else {number for number, path in database.paths().items() if shows(path)}
    first, *others = (_Search(database, question, is_test, files) for is_test in in_tests)
    ranked = first.ranked()
    for search in others:
        is_settled = bool(ranked and ranked[0].exactness)
        if len(ranked) < most or (not is_settled and search.has_exact()):
            found = search.ranked()
            ahead = 0 if is_settled else sum(each.exactness >= WHOLLY for each in found)
            ranked = found[:ahead] + ranked + found[ahead:]
    floor = _WEAKEST * ranked[0].score if ranked else 0
    best = [each for each in ranked if each.exactness or each.score >= floor][:most]
    paths = database.paths({each.number >> FILE_BITS for each in best})
    return [Match(each.entry, paths[each.number >> FILE_BITS]) for each in best]


class _Search:
    """Search either production code or tests, in the files with these numbers."""

    def __init__(self, database: Database, question: Question, is_test: bool, files: set[int] | None) -> None:
        self._database = database
        self._question = question
        self._is_test = is_test
        self._files = files
        self._weights: dict[str, list[tuple[int, float]]] = {}  # Each term has its concepts, and what a level adds.

    def has_exact(self) -> bool:
        entries = self._database.entries(self._maybe_exact())
        return any(exactness(entry, self._question) >= WHOLLY for entry in entries.values())

    def ranked(self) -> list[_Scored]:
        entries = self._database.entries({*self._maybe_exact(), *self._strongest()})
        scored = _in_order(self._scored(number, entry) for number, entry in entries.items())
        return _varied(self._with_implementations([each for each in scored if each.exactness or each.score]))

    def _maybe_exact(self) -> list[int]:
        question, database, is_test = self._question, self._database, self._is_test
        named = database.named(question.name[-1], is_test) if question.name else []
        lists = (self._shown(database.with_neighbours(words, is_test)) for words in set(pairwise(question.words)))
        counts, fewest = Counter(chain.from_iterable(lists)), fewest_neighbours(question)
        quoting = {number: count for number, count in counts.items() if count >= fewest}
        return self._shown(named) + _highest(quoting, _QUOTING)

    def _strongest(self) -> list[int]:
        scores: dict[int, float] = {}
        known, room = scores.get, _LISTED_PER_WORD * max(3, len(self._question.concepts))
        for weight, term, band, count in sorted(self._weighed_lists(), reverse=True):
            numbers = self._shown(self._database.with_term(term, band, self._is_test, count))
            for number in numbers:
                scores[number] = known(number, 0) + weight
            if (room := room - len(numbers)) < 0:
                break
        return _highest(scores, _CANDIDATES)

    def _weighed_lists(self) -> list[tuple[float, str, int, int]]:
        """Weigh the terms, and say what each of their lists adds to a score. A rarer term adds more."""
        concepts, size = [*self._question.concepts, *self._question.pairs], self._database.size()
        counts = self._database.counts(chain.from_iterable(concepts), self._is_test)
        totals = {term: sum(bands.values()) for term, bands in counts.items()}
        for position, concept in enumerate(concepts):
            # A rare synonym says no more than the word that was typed.
            whole = max(concept.values())
            typed = max(totals[term] for term, share in concept.items() if share == whole)
            for term in filter(totals.get, concept):
                rarity = sqrt(log(1 + size / max(typed, totals[term])))
                self._weights.setdefault(term, []).append((position, concept[term] * rarity))
        summed = {term: sum(weight for _, weight in weights) for term, weights in self._weights.items()}
        return [(summed[term] * band, term, band, count) for term in summed for band, count in counts[term].items()]

    def _scored(self, number: int, entry: Entry) -> _Scored:
        weights, levels, typed = self._weights, entry.levels, len(self._question.concepts)
        best: dict[int, float] = {}
        for term in weights.keys() & levels.keys():
            for position, weight in weights[term]:
                if (value := weight * levels[term]) > best.get(position, 0):
                    best[position] = value
        found = len([position for position in best if position < typed])
        name = terms_of(entry.name)
        named = len(weights.keys() & name) / max(1, len(name) * typed)
        score = fsum(best.values()) * sqrt(found) * (1 + _FOR_NAME * named)
        return _Scored(exactness(entry, self._question), score, number, entry)

    def _with_implementations(self, scored: list[_Scored]) -> list[_Scored]:
        """An abstract method and its sole implementation are one row, which has the words of both."""
        rows: dict[int, _Scored] = {}
        for each in scored[: _CANDIDATES * 2 // 3]:
            row = each
            if pair := self._pair_of(each.entry):
                upper, number, lower = pair
                levels = {term: max(upper.levels.get(term, 0), lower.levels.get(term, 0)) for term in self._weights}
                both = lower._replace(
                    levels={term: level for term, level in levels.items() if level},
                    routes=[*lower.routes, *upper.routes],
                    texts=[*upper.texts, *lower.texts],
                )
                row = self._scored(number, both)._replace(exactness=each.exactness)
            rows.setdefault(row.number, row)
        return _in_order(rows.values())

    def _pair_of(self, entry: Entry) -> tuple[Entry, int, Entry] | None:
        database, upper_id = self._database, entry.id if entry.is_abstract else entry.overridden
        lower = database.overriding(upper_id, self._is_test) if upper_id else []
        if len(lower) != 1 or not self._shown(lower) or not (upper := database.abstract(upper_id, self._is_test)):
            return None
        found = database.entries([upper[0], lower[0]])
        above, below = found[upper[0]], found[lower[0]]
        return (above, lower[0], below) if above.id == below.overridden == upper_id and not below.is_abstract else None

    def _shown(self, numbers: list[int]) -> list[int]:
        files = self._files
        return numbers if files is None else [number for number in numbers if number >> FILE_BITS in files]


def _highest(scores: dict[int, float] | dict[int, int], most: int) -> list[int]:
    return sorted(scores, key=scores.__getitem__, reverse=True)[:most]


def _in_order(scored: Iterable[_Scored]) -> list[_Scored]:
    return sorted(scored, key=lambda each: (-each.exactness, -each.score, each.entry.id))


def _varied(scored: list[_Scored]) -> list[_Scored]:
    seen: Counter[str] = Counter()
    varied = []
    for each in scored:
        varied.append(each._replace(score=each.score * _REPEATED ** seen[each.entry.name]))
        seen[each.entry.name] += 1
    return _in_order(varied)
