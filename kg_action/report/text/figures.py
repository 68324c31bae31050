"""The template's filters. They only spell figures: a loss shows as a loss, and no saving is rounded up to 100%."""

_NOTHING = "\N{EN DASH}"
_MINUS = "\N{MINUS SIGN}"
_TIMES = "\N{MULTIPLICATION SIGN}"


def number(value: int) -> str:
    return f"{value:,}"


def count(value: int, noun: str, plural: str | None = None) -> str:
    return f"{value:,} {noun if value == 1 else plural or noun + 's'}"


def percent(value: float | None, digits: int = 1) -> str:
    if value is None:
        return _NOTHING
    text = f"{value:,.{digits}f}"
    if value < 100 and text == f"{100:.{digits}f}":
        return f">{100 - 10**-digits:.{digits}f}%"
    return text.replace("-", _MINUS) + "%"


def multiple(value: float | None) -> str:
    if value is None:
        return _NOTHING
    digits = 0 if value >= 100 else 1 if value >= 2 else 2
    return f"{value:,.{digits}f}{_TIMES}"


def change(head: float | None, base: float | None, digits: int = 0) -> str:
    """Empty where one is missing, or the difference is too small for `digits`."""
    if head is None or base is None or not round(head - base, digits):
        return ""
    return f"{head - base:+,.{digits}f}".replace("-", _MINUS)


FILTERS = {spell.__name__: spell for spell in (number, count, percent, multiple, change)}
