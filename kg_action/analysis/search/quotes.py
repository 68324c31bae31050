"""Pick the route of an entry, and the few words of its comments and strings, that show why it fits a question."""

from kg_action.analysis.search.entries import Entry
from kg_action.analysis.search.question import Question
from kg_action.analysis.search.words import runs_in, terms_of

_LONGEST_QUOTE = 48  # In bytes, as tokens are counted.
_LEAD = 16


def route_of(entry: Entry, question: Question) -> str:
    typed = _terms_in(question.text) if len(entry.routes) > 1 else set()
    return min(entry.routes, key=lambda route: (-len(typed & _terms_in(route)), len(route)), default="")


def quote_from(entry: Entry, question: Question) -> str:
    """Return nothing unless a text has a typed word that the row does not show anyway."""
    if not entry.texts:
        return ""
    shown = _terms_in(" ".join([entry.id.partition("(")[0].rpartition(".")[2], *entry.routes]))
    unseen = {term for each in question.concepts if shown.isdisjoint(each) for term in each} & entry.levels.keys()
    # A stem's last letter may differ from the word's. This test is much quicker than splitting every text.
    starts = [term[:-1] or term for term in unseen]
    likely = (text for text in entry.texts if not text.isascii() or any(map(text.lower().__contains__, starts)))
    terms = {text: found for text in likely if not unseen.isdisjoint(found := _terms_in(text))}

    def fit(text: str) -> float:
        return sum(max(map(each.__getitem__, each.keys() & terms[text]), default=0) for each in question.concepts)

    return f'"{_shortened(max(terms, key=fit), unseen)}"' if terms else ""


def _shortened(text: str, terms: set[str]) -> str:
    """Keep the start of the text, unless the first of the terms comes too late for that."""
    first = next(run for run in runs_in(text) if not terms.isdisjoint(terms_of(run)))
    offset = max(0, text.find(first))
    if offset > _LEAD and len(text[: offset + len(first)].encode()) > _LONGEST_QUOTE:
        text = "…" + text[text.find(" ", offset - _LEAD, offset) + 1 or offset :]
    if len(content := text.encode()) <= _LONGEST_QUOTE:
        return text
    cut = content[: _LONGEST_QUOTE + 1].decode(errors="ignore")
    words = cut.rpartition(" ")[0]
    return (words if len(words) > len(cut) // 2 else cut) + "…"


def _terms_in(text: str) -> set[str]:
    return {term for run in runs_in(text) for term in terms_of(run)}
