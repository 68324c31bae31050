"""The text of an answer, a page at a time. A page that is cut says by how much, and how to get the rest."""

import itertools
import re
import zlib
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator
from math import inf
from typing import NamedTuple

from kg_action.analysis.module_names import module_name
from kg_action.answers.answer import FOUND, FULL_SIZE, UNPRINTED, Answer, Brief, LateRows, Row, Section
from kg_action.answers.text.folders import Abbreviations
from kg_action.answers.text.rows import RowWriter, source_lines
from kg_action.errors import UserError, printable
from kg_action.project.lookup import Modules
from kg_action.store.files import grouped
from kg_action.wording import count

BYTES_PER_TOKEN = 4
PAGE_TOKENS = 6000
SHORT_PAGE_TOKENS = 1000
_WHOLE_TOKENS = 350  # An answer of this size is not worth a second question.
_CLOSING_BYTES = 800  # Kept free for the summary and the cursor.
_BRIEF_CLOSING_BYTES = 160
_SUMMARY_BYTES = 550
_FROM_THE_START = "0"
_Rows = list[tuple[Section, Row]]


class Page(NamedTuple):
    text: str
    next_cursor: str | None


class _Draft(NamedTuple):
    rows: _Rows
    text: str  # It has no abbreviations yet.
    paths: list[str]


def all_pages(answer: Answer) -> Iterator[str]:
    page = render_page(answer)
    yield page.text
    while page.next_cursor:
        page = render_page(answer, page.next_cursor)
        yield page.text


def render_page(answer: Answer, cursor: str | None = None, *, unlimited: bool = False) -> Page:
    if not answer.parts:
        return _page(answer, cursor, unlimited)
    # The cursor of an overload's answer starts with the number of that overload.
    parts = {f"{number}.": part for number, part in enumerate(answer.parts, 1)}
    if cursor:
        if cursor[:2] not in parts:
            raise _misfit(cursor)
        return _page(parts[cursor[:2]], cursor[2:], unlimited, cursor[:2])
    pages = [_page(part, None, unlimited, prefix, len(parts)) for prefix, part in parts.items()]
    text = "\n".join([printable(answer.headline), *(page.text for page in pages)])
    return Page(text, next(filter(None, (page.next_cursor for page in pages)), None))


def _page(answer: Answer, cursor: str | None, unlimited: bool, prefix: str = "", sharers: int = 1) -> Page:
    answer = answer._replace(sections=[each for each in answer.sections if each.layout != UNPRINTED])
    total = sum(len(section.rows) for section in answer.sections)
    start = _position_of(cursor, answer, total) if cursor and cursor != _FROM_THE_START else 0
    opening = _opening(answer) if start == 0 else [f"{answer.headline} Continued from {start + 1:,} of {total:,}."]
    if cursor and answer.brief and not start:  # The first page had the notes and the source.
        opening = [answer.headline]
    if answer.brief and not (cursor or unlimited):
        return _brief_page(answer, answer.brief, opening, prefix, sharers)
    # A list of declarations is only the way to an answer, and most who ask for a second page need little more.
    is_short = answer.status != FOUND or (answer.brief and start <= answer.brief.rows)
    budget = (SHORT_PAGE_TOKENS if is_short else PAGE_TOKENS // sharers) * BYTES_PER_TOKEN
    rows = itertools.islice(
        _rows_from(answer, start), (answer.unfinished.settled if answer.unfinished else total) - start
    )
    draft = _drafted(answer, rows, inf if unlimited else budget - _CLOSING_BYTES - _size(opening))
    text, position = _abbreviated(answer, opening, draft), start + len(draft.rows)
    if answer.is_partial:
        return _ended_early(text, prefix)
    if position == total and not answer.unfinished:
        return Page(text, None)
    next_cursor = prefix + _cursor_at(position, answer)
    return Page(text + _closing(answer, position, total, next_cursor, summarise=not cursor), next_cursor)


def _brief_page(answer: Answer, brief: Brief, opening: list[str], prefix: str, sharers: int) -> Page:
    extras = _rows_of(brief.extras)
    total = sum(len(section.rows) for section in answer.sections)
    room = _WHOLE_TOKENS * BYTES_PER_TOKEN - _size(opening)
    if not answer.unfinished and len(whole := _fitting(answer, _rows_from(answer, 0), room)) == total:
        spare = (SHORT_PAGE_TOKENS - _WHOLE_TOKENS) * BYTES_PER_TOKEN
        first = _largest_fitting(answer, brief, spare) or whole[: brief.rows]
        text = _text(answer, opening, [*first, *extras, *whole[brief.rows :]])
        return _ended_early(text, prefix) if answer.is_partial else Page(text, None)
    room = SHORT_PAGE_TOKENS * BYTES_PER_TOKEN // min(sharers, 2) - _size([*opening, *brief.summary])
    room -= _BRIEF_CLOSING_BYTES
    extras = _fitting(answer, extras, room // 2)
    room -= _size([_text(answer, [], extras)])
    proper = list(itertools.islice(_rows_from(answer, 0), brief.rows if brief.instead else brief.most or brief.rows))
    if shown := _largest_fitting(answer, brief, room):
        named = {(row.node, row.trigger) for _, row in shown}
        position = len(list(itertools.takewhile(lambda each: (each[1].node, each[1].trigger) in named, proper)))
        missing = sum((row.node, row.trigger) not in named for _, row in proper if row.trigger)
    else:
        shown = _fitting(answer, proper[: brief.most or None], room)
        position, missing = len(shown), brief.rows - len(shown)
    text = "\n".join([_text(answer, opening, shown + extras), *map(printable, brief.summary)])
    if answer.is_partial:
        return _ended_early(text, prefix)
    if position == total and not answer.unfinished:
        return Page(text, None)
    cursor = prefix + (_cursor_at(position, answer) if position else _FROM_THE_START)
    left = [f"{missing:,} more of these"] * (missing > 0)
    rest = " and ".join(left + [brief.rest] * (brief.rows < total or bool(answer.unfinished)))
    return Page(f"{text}\nAsk again with cursor {cursor}, if you need {rest}.", cursor)


def _largest_fitting(answer: Answer, brief: Brief, room: int) -> _Rows:
    """Return nothing unless the first page has sections of its own, and they fit at some size."""
    if not (sections_of := brief.instead):
        return []

    def is_too_long(size: int) -> bool:
        return _size([_text(answer, [], _rows_of(sections_of(size)))]) > room

    size = bisect(range(1, FULL_SIZE), False, key=is_too_long) if is_too_long(FULL_SIZE) else FULL_SIZE
    return _rows_of(sections_of(size)) if size else []


def _rows_of(sections: Iterable[Section]) -> _Rows:
    return [(section, row) for section in sections for row in section.rows]


def _ended_early(text: str, prefix: str) -> Page:
    cursor = prefix + _FROM_THE_START
    closing = "Only the nearest callbacks and dispatches were followed. The whole answer takes longer, and starts anew"
    return Page(f"{text}\n{closing}: ask again with cursor {cursor}.", cursor)


def _opening(answer: Answer) -> list[str]:
    return [*filter(None, [answer.headline]), *answer.notes, *(source_lines(answer.source) if answer.source else ())]


def _size(lines: Iterable[str]) -> int:
    return sum(len(printable(line).encode()) + 1 for line in lines)


def _fitting(answer: Answer, rows: Iterable[tuple[Section, Row]], room: int) -> _Rows:
    return _drafted(answer, rows, room).rows


def _text(answer: Answer, opening: list[str], rows: _Rows) -> str:
    return _abbreviated(answer, opening, _drafted(answer, rows))


def _drafted(answer: Answer, rows: Iterable[tuple[Section, Row]], room: float = inf) -> _Draft:
    """Take as many rows as fit, and at least one. Abbreviations can only make their text shorter."""
    writer, shown, texts, folders = RowWriter(answer.subject, Abbreviations()), _Rows(), [], 0
    for section, row in rows:
        room -= len((text := writer.text(section, row)).encode())
        if room < 0 and shown:
            break
        shown.append((section, row))
        texts.append(text)
        folders = len(writer.paths)
    return _Draft(shown, "".join(texts), writer.paths[:folders])


def _abbreviated(answer: Answer, opening: list[str], draft: _Draft) -> str:
    text = draft.text
    if legend := (abbreviations := Abbreviations(draft.paths)).legend():
        text = "".join(itertools.starmap(RowWriter(answer.subject, abbreviations).text, draft.rows))
    return "\n".join(map(printable, [*opening, *legend])) + text


def _rows_from(answer: Answer, start: int) -> Iterator[tuple[Section, Row]]:
    for section in answer.sections:
        for position in range(start, len(section.rows)):
            yield section, section.rows[position]
        start = max(0, start - len(section.rows))


def _closing(answer: Answer, position: int, total: int, cursor: str, *, summarise: bool) -> str:
    text = f"\nCut to fit the token budget: {total - position:,} of {total:,} entries are not shown yet"
    files = Counter(answer.unfinished.class_files if answer.unfinished else ())
    more_classes = f", with those of {count(files.total(), 'more class')}" if files else ""
    text += f", nor are any further tests{more_classes}." if answer.unfinished else "."
    for section in answer.sections if summarise else ():
        rows = section.rows
        files.update(
            rows.files_from(position) if isinstance(rows, LateRows) else (row.node.file for row in rows[position:])
        )
        position = max(0, position - len(rows))
    if summarise and files:
        text += f"\nThey are in: {printable(_by_module(files, answer.modules))}."
    return f"{text}\nFor the rest, ask again with cursor {cursor}, or narrow with path or tests."


def _by_module(files: Counter[str], known: Modules) -> str:
    """Count by module, or by folder where all are in one module."""
    modules: Counter[str] = Counter()
    folders: Counter[str] = Counter()
    for folder, paths in grouped((path.rpartition("/")[0], path) for path in files).items():
        rows = folders[folder or "."] = sum(map(files.__getitem__, paths))
        modules[module_name(known, paths[0])] += rows
    ranked = sorted((modules if len(modules) > 1 else folders).items(), key=lambda item: (-item[1], item[0]))
    entries = [f"{name} {rows:,}" for name, rows in ranked]
    sizes = itertools.accumulate(len(entry.encode()) + 2 for entry in entries)
    shown = sum(size <= _SUMMARY_BYTES for size in sizes)
    others = [f"{sum(rows for _, rows in ranked[shown:]):,} elsewhere"] if ranked[shown:] else []
    return ", ".join(entries[:shown] + others)


def _cursor_at(position: int, answer: Answer) -> str:
    """The check digits catch an answer that changed between pages, which would skip or repeat rows."""
    _, row = next(_rows_from(answer, position - 1))
    gist = answer.gist or (answer.headline, [len(section.rows) for section in answer.sections])
    check = zlib.crc32(ascii((gist, row.node.id)).encode())
    return f"{position}-{check:08x}"


def _position_of(cursor: str, answer: Answer, total: int) -> int:
    match = re.fullmatch(r"([0-9]{1,9})-[0-9a-f]{8}", cursor)
    if match and 0 < int(match[1]) <= total and _cursor_at(int(match[1]), answer) == cursor:
        return int(match[1])
    raise _misfit(cursor)


def _misfit(cursor: str) -> UserError:
    return UserError(
        f"cursor {cursor!r} does not fit this answer: the question or the sources have changed",
        "ask again without a cursor",
    )
