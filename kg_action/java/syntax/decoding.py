"""Turn a source file's bytes into text, the same way on every machine."""

from typing import NamedTuple

_LAST_RESORT = "latin-1"


class Decoded(NamedTuple):
    text: str  # Every line end is an LF.
    is_in_doubt: bool  # No encoding that we know of fitted, so any character beyond ASCII may be wrong.


def decode_source(content: bytes, encoding: str | None) -> Decoded:
    """Follow a byte order mark, or else take the first that fits of UTF-8, the `encoding` setting and Latin-1."""
    if content.isascii():  # The import below would add a quarter to the hook's time.
        text, is_in_doubt = content.decode(), False
    else:
        from bs4.dammit import UnicodeDammit

        named = ["utf-8", encoding] if encoding else ["utf-8"]
        decoded = UnicodeDammit(content, user_encodings=[*named, _LAST_RESORT])
        text = decoded.unicode_markup or ""
        is_in_doubt = decoded.original_encoding == _LAST_RESORT and _LAST_RESORT not in named
    return Decoded(text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text, is_in_doubt)
