"""Say what lies behind a move in the token table, and judge it against a budget. More tokens is always a cost."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from kg_action.bench.results import CallersRow, CallersTable
from kg_action.errors import UserError
from kg_action.report.model import Budget, Dominance, Listing, Measure, Move, Share, Symbol

_TOKENS: dict[Measure, Callable[[CallersRow], int]] = {
    Measure.GRAPH: attrgetter("graph_tokens"),
    Measure.GREP_LINES: attrgetter("grep_line_tokens"),
    Measure.WHOLE_FILES: attrgetter("whole_file_tokens"),
}
# A move is notable at this share of the base's sum, or at this many tokens.
_NOTABLE_SHARE = 0.01
_NOTABLE_TOKENS = 1000
_LARGEST_BUDGET = 1_000_000


class Pair(NamedTuple):
    """This is one question, as both sides answered it."""

    symbol: Symbol
    base: CallersRow
    head: CallersRow


def find_moves(pairs: Sequence[Pair], by_file: Callable[[], Iterable[Share]]) -> Iterator[Move]:
    for measure, tokens in _TOKENS.items():
        shares = [Share(pair.symbol, tokens(pair.head) - tokens(pair.base)) for pair in pairs]
        moved = sum(share.tokens for share in shares)
        if moved and abs(moved) >= min(_NOTABLE_TOKENS, _NOTABLE_SHARE * sum(tokens(pair.base) for pair in pairs)):
            causes = by_file() if measure is Measure.WHOLE_FILES else shares
            yield Move(measure, moved, _largest_first(share for share in causes if share.tokens * moved > 0))


def find_dominance(symbols: Sequence[Symbol], table: CallersTable) -> Dominance | None:
    found = [
        Dominance(measure, symbols[table.rows.index(dominant[0])], 100 * dominant[1])
        for measure in (Measure.WHOLE_FILES, Measure.GREP_LINES)
        if (dominant := table.dominant(_TOKENS[measure]))
    ]
    return max(found, key=lambda each: each.percent, default=None)


def judge_budget(percent: float, pairs: Sequence[Pair], unmeasured: Sequence[Symbol]) -> Budget:
    """An answer that differs only in its line numbers has not grown, or a comment could break a budget of 0."""
    changed = [pair for pair in pairs if pair.head.gist != pair.base.gist]
    shares = [Share(pair.symbol, pair.head.graph_tokens - pair.base.graph_tokens) for pair in changed]
    allowed, moved = sum(pair.base.graph_tokens for pair in pairs), sum(share.tokens for share in shares)
    growth = 100 * moved / allowed if allowed else None
    grown = _largest_first(share for share in shares if share.tokens > 0)
    return Budget(percent, growth, None if growth is None else growth <= percent, grown, Listing.of(unmeasured))


def read_budget(text: str, name: str) -> float | None:
    if not text:
        return None
    try:
        percent = float(text.removesuffix("%"))
    except ValueError:
        percent = -1
    if not 0 <= percent <= _LARGEST_BUDGET:
        raise UserError(f"{name} is {text[:40]!r}", f"use a percentage from 0 to {_LARGEST_BUDGET}, such as 5 or 2.5")
    return percent


def _largest_first(shares: Iterable[Share]) -> Listing[Share]:
    return Listing.of(sorted(shares, key=lambda share: -abs(share.tokens)))
