"""The benchmark as versioned JSON. It holds no times and no absolute paths: the same input gives the same bytes."""

from typing import Any

from kg_action.answers.text.pages import BYTES_PER_TOKEN
from kg_action.bench.evidence import HIT_KINDS
from kg_action.bench.results import (
    CORRECT,
    CallersRow,
    CallersTable,
    DefinitionRow,
    DefinitionsTable,
    Results,
    Saving,
    Spread,
)
from kg_action.bench.tables import caveats

FORMAT = 1


def as_json(results: Results) -> dict[str, Any]:
    standing = results.standing_tokens
    return {
        "format": FORMAT,
        "files": results.files,
        "selection": results.selection,
        "biased": results.selection == "grep-cost",
        "bytes_per_token": BYTES_PER_TOKEN,
        "standing_tokens": standing,
        "callers": _callers(results.callers, standing),
        "definitions": _definitions(results.definitions, standing),
        "sample": {
            "callers": _callers(results.sample_callers, standing),
            "definitions": _definitions(results.sample_definitions, standing),
        },
        "notes": caveats(results),
    }


def _callers(table: CallersTable, standing: int) -> dict[str, Any]:
    rows = table.rows
    return {
        "rows": [_callers_row(row) for row in rows],
        "aggregate": {
            "questions": len(rows),
            "correct": sum(row.status == CORRECT for row in rows),
            "files_matched": sum(row.files_matched for row in rows),
            "files_opened": sum(row.files_opened for row in rows),
            "whole_file_tokens": table.vs_whole_files.total.baseline,
            "grep_line_tokens": table.vs_grep_lines.total.baseline,
            "graph_tokens": table.vs_whole_files.total.graph,
            "vs_whole_files": {
                **_spread(table.vs_whole_files, standing),
                "every_declaration": _saving(table.every_declaration_vs_whole_files),
            },
            "vs_grep_lines": {
                **_spread(table.vs_grep_lines, standing),
                "every_declaration": _saving(table.every_declaration_vs_grep_lines),
            },
            "hits": {kind: sum(row.hits[kind] for row in rows) for kind in HIT_KINDS},
        },
    }


def _callers_row(row: CallersRow) -> dict[str, Any]:
    return {
        **_question(row),
        "callers": row.callers,
        "direct_callers": row.direct_callers,
        "declarations": row.declarations,
        "files_matched": row.files_matched,
        "files_opened": row.files_opened,
        "whole_file_tokens": row.whole_file_tokens,
        "grep_line_tokens": row.grep_line_tokens,
        "graph_tokens": row.vs_whole_files.graph,
        "pages": row.pages,
        "answer_bytes": row.answer_bytes,
        "answer_tokens": row.answer_tokens,
        "unresolved_tokens": row.unresolved_tokens,
        "every_declaration_tokens": row.every_declaration_tokens,
        "vs_whole_files": _saving(row.vs_whole_files),
        "vs_grep_lines": _saving(row.vs_grep_lines),
        "hits": row.hits,
    }


def _definitions(table: DefinitionsTable, standing: int) -> dict[str, Any]:
    rows = [
        {
            **_question(row),
            "grep_line_tokens": row.grep_line_tokens,
            "defining_file_tokens": row.defining_file_tokens,
            "answer_tokens": row.answer_tokens,
            "slice_tokens": row.slice_tokens,
            **_saving(row.saving),
        }
        for row in table.rows
    ]
    correct = sum(row.status == CORRECT for row in table.rows)
    return {"rows": rows, "aggregate": {"questions": len(rows), "correct": correct, **_spread(table.saving, standing)}}


def _question(row: CallersRow | DefinitionRow) -> dict[str, Any]:
    question = row.question
    return {
        "symbol": question.symbol,
        "id": question.id,
        "name": question.name,
        "status": row.status,
        "problem": row.problem,
    }


def _saving(saving: Saving) -> dict[str, Any]:
    return {
        "baseline_tokens": saving.baseline,
        "graph_tokens": saving.graph,
        "reduction": _rounded(saving.reduction),
        "multiple": _rounded(saving.multiple),
    }


def _spread(spread: Spread, standing: int) -> dict[str, Any]:
    return {
        **_saving(spread.total),
        "median": _rounded(spread.median),
        "lowest": _rounded(spread.lowest),
        "highest": _rounded(spread.highest),
        "break_even_questions": spread.questions_to_repay(standing),
    }


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4)
