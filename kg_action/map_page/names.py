"""Keep each name once, so that the many lines and steps that repeat it hold only its number."""


class Names:
    def __init__(self) -> None:
        self._numbers: dict[str, int] = {"": 0}

    def number_of(self, name: str) -> int:
        return self._numbers.setdefault(name, len(self._numbers))

    def in_order(self) -> list[str]:
        return [visible(name) for name in self._numbers]


def visible(text: str) -> str:
    """Spell out what a browser would hide or obey: control characters, and the bytes of a name that is not UTF-8."""
    return text if text.isprintable() else "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
