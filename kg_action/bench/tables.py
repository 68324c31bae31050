"""The benchmark for people: the same tables for a terminal and in Markdown."""

import math
import re
import textwrap
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import NamedTuple

from kg_action.bench.evidence import HIT_KINDS
from kg_action.bench.results import CORRECT, CallersRow, DefinitionRow, Results, Saving, Spread
from kg_action.errors import printable
from kg_action.wording import count

SMALL_REPOSITORY_FILES = 500
SMALL_REPOSITORY = f"Under about {SMALL_REPOSITORY_FILES} files, a graph may not pay for itself."
PER_QUESTION_CAVEAT = "These are per-question figures: whole agent runs save far less."
BIASED = "BIASED SELECTION: the questions were chosen for grep's cost, which inflates the result. Do not quote it."
_SELECTED = {"callers": "most called", "symbols": "as named", "grep-cost": "BIASED choice"}
_WIDTH = 118
_WIDEST_SYMBOL = 36


class _Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]


def as_text(results: Results) -> str:
    def shortened(symbol: str) -> str:
        member = symbol.rpartition("#")[2]
        forms = (symbol, symbol.partition("(")[0], member, member.partition("(")[0])
        return next((form for form in forms if len(form) <= _WIDEST_SYMBOL), member[: _WIDEST_SYMBOL - 3] + "...")

    def label(symbol: str) -> str:
        alike = [row for row in results.callers.rows if shortened(row.question.symbol) == shortened(symbol)]
        return printable(symbol if len(alike) > 1 else shortened(symbol))

    blocks = [_aligned(table) for table in _tables(results, label)]
    notes = [*_problems(results, printable), *caveats(results)]
    blocks.append("\n".join(textwrap.fill(note, _WIDTH, subsequent_indent="  ") for note in notes))
    return "\n\n".join([_heading(results), *blocks]) + "\n"


def as_markdown(results: Results) -> str:
    blocks = []
    for table in _tables(results, lambda symbol: _code(symbol).replace("|", "\\|")):
        rule = ["---", *["---:"] * (len(table.header) - 1)]
        lines = [f"| {' | '.join(cells)} |" for cells in (table.header, rule, *table.rows)]
        blocks += [f"**{table.title}**", "\n".join(lines)]
    blocks.append("\n".join(f"- {note}" for note in [*_problems(results, _code), *caveats(results, _code)]))
    return "\n\n".join([_heading(results), *blocks]) + "\n"


def caveats(results: Results, quote: Callable[[str], str] = printable) -> list[str]:
    notes = [BIASED] if results.selection == "grep-cost" else []
    if not results.callers.rows:
        notes.append("No method is called by another, so there is nothing to ask.")
    for name, baseline in (
        ("whole files", attrgetter("whole_file_tokens")),
        ("grep lines", attrgetter("grep_line_tokens")),
    ):
        if dominant := results.callers.dominant(baseline):
            symbol = quote(dominant[0].question.symbol)
            notes.append(f"One question, {symbol}, is {dominant[1]:.0%} of the sum for {name}: go by the median.")
    notes.append(
        f"The tool descriptions and instructions cost {results.standing_tokens:,} tokens in every context."
        " Break-even is the number of median questions that repays them."
    )
    if results.files < SMALL_REPOSITORY_FILES:
        notes.append(SMALL_REPOSITORY)
    return [*notes, PER_QUESTION_CAVEAT]


def multiple_text(multiple: float | None) -> str:
    """Rounded down, so that a loss never shows as 1.0x."""
    if multiple is None:
        return "-"
    if multiple < 1:
        return f"{math.floor(multiple * 100) / 100:.2f}x"
    return f"{math.floor(multiple * 10) / 10:,.1f}x"


def saving_text(saving: Saving) -> str:
    if saving.reduction is None:
        return "-"
    if saving.reduction < 0:
        return f"loss {multiple_text(saving.multiple)}"
    return f"{math.floor(saving.reduction * 1000) / 10:.1f}% {multiple_text(saving.multiple)}"


def _heading(results: Results) -> str:
    heading = f"{count(results.files, 'Java file')}. Tokens are bytes / 4. Savings are a reduction and a multiple."
    return f"{BIASED}\n\n{heading}" if results.selection == "grep-cost" else heading


def _tables(results: Results, label: Callable[[str], str]) -> list[_Table]:
    if not results.callers.rows:
        return []

    def question(row: CallersRow | DefinitionRow) -> str:
        return label(row.question.symbol) + ("" if row.status == CORRECT else f" [{row.status}]")

    selected = _SELECTED[results.selection]
    callers, definitions = results.callers, results.definitions
    callers_rows = [_callers_cells(question(row), [row], row.vs_whole_files, row.vs_grep_lines) for row in callers.rows]
    total = _callers_cells("Aggregate", callers.rows, callers.vs_whole_files.total, callers.vs_grep_lines.total)
    median = [
        "Median",
        *[""] * 5,
        *(marked_multiple(each.median) for each in (callers.vs_whole_files, callers.vs_grep_lines)),
    ]
    header = [selected, "callers", "files", "whole files", "grep lines", "graph", "vs whole files", "vs grep lines"]
    definition_rows = [_definition_cells(question(row), row.saving) for row in definitions.rows]
    definition_rows.append(_definition_cells("Aggregate", definitions.saving.total))
    hit_rows = [[question(row), *(f"{row.hits[kind]:,}" for kind in HIT_KINDS)] for row in callers.rows]
    return [
        _Table("Who calls X", header, [*callers_rows, total, median]),
        _Table("What grep's lines are", [selected, *(kind.replace("_", " ") for kind in HIT_KINDS)], hit_rows),
        _Table("Where is X defined", [selected, "matches + file", "graph + 40 lines", "saving"], definition_rows),
        _summary(results),
    ]


def _callers_cells(label: str, rows: Sequence[CallersRow], whole_files: Saving, grep_lines: Saving) -> list[str]:
    callers, files = sum(row.callers for row in rows), sum(row.files_matched for row in rows)
    numbers = (callers, files, whole_files.baseline, grep_lines.baseline, whole_files.graph)
    return [label, *(f"{number:,}" for number in numbers), saving_text(whole_files), saving_text(grep_lines)]


def _definition_cells(label: str, saving: Saving) -> list[str]:
    return [label, f"{saving.baseline:,}", f"{saving.graph:,}", saving_text(saving)]


def _summary(results: Results) -> _Table:
    def cells(label: str, spread: Spread, every_declaration: Saving | None = None) -> list[str]:
        repaid = spread.questions_to_repay(results.standing_tokens)
        return [
            label,
            marked_multiple(spread.total.multiple),
            marked_multiple(spread.median),
            f"{multiple_text(spread.lowest)} to {multiple_text(spread.highest)}",
            marked_multiple(every_declaration.multiple) if every_declaration else "-",
            count(repaid, "question") if repaid else "never",
        ]

    rows = []
    for group, callers, definitions in (
        (_SELECTED[results.selection], results.callers, results.definitions),
        (f"{len(results.sample_callers.rows)} ordinary", results.sample_callers, results.sample_definitions),
    ):
        if callers.rows:
            rows += [
                cells(
                    f"{group}: callers, whole files", callers.vs_whole_files, callers.every_declaration_vs_whole_files
                ),
                cells(f"{group}: callers, grep lines", callers.vs_grep_lines, callers.every_declaration_vs_grep_lines),
                cells(f"{group}: definition", definitions.saving),
            ]
    return _Table("Multiples", ["questions", "aggregate", "median", "range", "every declaration", "break-even"], rows)


def marked_multiple(multiple: float | None) -> str:
    return ("loss " if multiple is not None and multiple < 1 else "") + multiple_text(multiple)


def _problems(results: Results, quote: Callable[[str], str]) -> list[str]:
    tables = (results.callers, results.definitions, results.sample_callers, results.sample_definitions)
    problems = (
        f"{quote(row.question.symbol)} is {row.status}, and saves nothing: {quote(row.problem or '')}"
        for table in tables
        for row in table.rows
        if row.status != CORRECT
    )
    return list(dict.fromkeys(problems))


def _aligned(table: _Table) -> str:
    widths = [max(map(len, column)) for column in zip(table.header, *table.rows, strict=True)]
    lines = [table.title]
    for first, *others in (table.header, ["-" * width for width in widths], *table.rows):
        lines.append("  ".join([first.ljust(widths[0]), *map(str.rjust, others, widths[1:])]))
    return "\n".join(lines)


def _code(text: str) -> str:
    text = printable(text)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
