"""Turn a source file's bytes into text, the same way on every machine."""

import codecs
import re

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_HIGH_BYTE_RUN = re.compile(rb"[\x80-\xff]+")


def decode_source(content: bytes, encoding: str | None) -> str:
    """The text with LF line ends. `encoding` is for files that are neither marked nor valid UTF-8."""
    text = _decode(content, encoding)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _decode(content: bytes, encoding: str | None) -> str:
    for mark, marked in _BYTE_ORDER_MARKS:
        if content.startswith(mark):
            return content.decode(marked, "replace")
    start = content[:64]
    for zeros, unmarked in ((start[1::2], "utf-16-le"), (start[0::2], "utf-16-be")):
        if zeros.count(0) > len(zeros) // 2:
            return content.decode(unmarked, "replace")
    try:
        return content.decode("utf-8")
    except UnicodeDecodeError:
        return content.decode(encoding, "replace") if encoding else _guess(content)


def _guess(content: bytes) -> str:
    # Western text has its accented letters one or two at a time; Chinese has long runs of high bytes.
    runs = _HIGH_BYTE_RUN.findall(content)
    if sum(len(run) for run in runs if len(run) > 1) * 2 > sum(map(len, runs)):
        try:
            return content.decode("gb18030")
        except UnicodeDecodeError:
            pass
    return content.decode("latin-1")
