"""Put numbers and lists into sentences."""

from collections.abc import Sequence

_NAMED = 3


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 'es' if noun.endswith('s') else 's'}"


def listed(items: Sequence[str], separator: str = ", ") -> str:
    """Name the first few, and count the rest."""
    items = list(dict.fromkeys(items))
    return separator.join(items[:_NAMED]) + (f" and {len(items) - _NAMED:,} more" if items[_NAMED:] else "")
