"""Put numbers and lists into sentences."""

from collections.abc import Sequence

_NAMED = 3


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 'es' if noun.endswith('s') else 's'}"


def listed(items: Sequence[str], separator: str = ", ", most: int = _NAMED) -> str:
    """Name the first few, and count the rest."""
    items = list(dict.fromkeys(items))
    return separator.join(items[:most]) + (f" and {len(items) - most:,} more" if items[most:] else "")
