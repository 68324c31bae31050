"""The text of an answer, a page at a time. A page that is cut says by how much, and how to get the rest."""

import itertools
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from kg_action.analysis.names import name_in_file, plain_name
from kg_action.answers.answer import FLAT, FOUND, PACKED, Answer, LateRows, Row, Section
from kg_action.errors import UserError, printable
from kg_action.graph.model import EXTRACTED
from kg_action.project.lookup import Modules
from kg_action.store.files import grouped
from kg_action.wording import count

BYTES_PER_TOKEN = 4
PAGE_TOKENS = 6000
_CHOICE_PAGE_TOKENS = 1000  # A list of declarations is only the way to an answer.
_CLOSING_BYTES = 800  # Kept free for the summary and the cursor.
_SUMMARY_BYTES = 550
_FROM_THE_START = "0"  # This cursor leads from a partial answer to the whole one.


class Page(NamedTuple):
    text: str
    next_cursor: str | None


def all_pages(answer: Answer) -> Iterator[str]:
    page = render_page(answer)
    yield page.text
    while page.next_cursor:
        page = render_page(answer, page.next_cursor)
        yield page.text


def render_page(answer: Answer, cursor: str | None = None, *, unlimited: bool = False) -> Page:
    total = sum(len(section.rows) for section in answer.sections)
    start = _position_of(cursor, answer, total) if cursor and cursor != _FROM_THE_START else 0
    opening = _opening(answer) if start == 0 else [f"{answer.headline} Continued from {start + 1:,} of {total:,}."]
    pieces = ["\n".join(map(printable, opening))]
    budget = PAGE_TOKENS if answer.status == FOUND else _CHOICE_PAGE_TOKENS
    room = budget * BYTES_PER_TOKEN - _CLOSING_BYTES - len(pieces[0].encode())

    position, last = start, answer.unfinished.settled if answer.unfinished else total
    previous: tuple[Section, Row] | None = None
    for section, row in itertools.islice(_rows_from(answer, start), last - start):
        piece = _row_text(section, row, previous[1] if previous and previous[0] is section else None)
        room -= len(piece.encode())
        if room < 0 and position > start and not unlimited:
            break
        pieces.append(piece)
        position, previous = position + 1, (section, row)
    if answer.is_partial:
        closing = (
            "Only the nearest callbacks and dispatches were followed. The whole answer takes longer, and starts anew"
        )
        return Page(f"{''.join(pieces)}\n{closing}: ask again with cursor {_FROM_THE_START}.", _FROM_THE_START)
    if position == total and not answer.unfinished:
        return Page("".join(pieces), None)
    next_cursor = _cursor_at(position, answer)
    return Page("".join(pieces) + _closing(answer, position, total, next_cursor, summarise=start == 0), next_cursor)


def _opening(answer: Answer) -> list[str]:
    lines = [answer.headline, *answer.notes]
    if source := answer.source:
        lines += [f"{number} {text}" for number, text in enumerate(source.lines, source.first_line)]
        if source.omitted:
            following = source.first_line + len(source.lines)
            lines.append(f"... and {count(source.omitted, 'more line')}: read the file from line {following}.")
    return lines


def _rows_from(answer: Answer, start: int) -> Iterator[tuple[Section, Row]]:
    for section in answer.sections:
        for position in range(start, len(section.rows)):
            yield section, section.rows[position]
        start = max(0, start - len(section.rows))


def _row_text(section: Section, row: Row, previous: Row | None) -> str:
    text = "" if previous or not section.title else f"\n{printable(section.title)}:"
    folder, slash, file_name = row.node.file.rpartition("/")
    if section.layout == FLAT:
        place = ":".join([row.node.file, *map(str, row.lines)])
        text += f"\n {printable(' '.join(filter(None, (row.trigger, row.note, place))))}"
    else:
        if row.node.file and (
            not previous or not previous.node.file or previous.node.file.rpartition("/")[0] != folder
        ):
            text += f"\n{printable(folder + slash or './')}"
        if not previous or previous.node.file != row.node.file:
            text += f"\n {printable(file_name or '(outside the project)')}"
        text += (" " if section.layout == PACKED else "\n  ") + printable(_entry(section, row))
    if section.omitted and row is section.rows[-1]:
        text += f"\n... and {section.omitted:,} more: {section.rest}."
    return text


def _entry(section: Section, row: Row) -> str:
    # Where a line is cited it tells overloads apart, and in fewer bytes than their parameters.
    entry = name_in_file(
        row.node, parameters=not row.lines or (section.layout != PACKED and not (row.step or row.trigger))
    )
    if row.lines:
        entry += ":" + ",".join(map(str, row.lines))
    if row.provenance not in (EXTRACTED, None):
        entry += f"[{str(row.provenance).lower()}]"
    if row.step and section.layout != PACKED and not row.trigger:
        entry += "".join(f" > {plain_name(node.id)}" for node in row.step.path()[1:])
    note = f"({row.note})" if row.note and (row.trigger or row.step) else row.note
    return " ".join(filter(None, (entry, row.trigger, note)))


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
        is_in_sources = known.source_set_of(paths[0]) or paths[0].startswith("src/")
        modules[known.module_of(paths[0]).folder or ("" if is_in_sources else folder.partition("/")[0]) or "."] += rows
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
    raise UserError(
        f"cursor {cursor!r} does not fit this answer: the question or the sources have changed",
        "ask again without a cursor",
    )
