"""Read the files that users write: questions, and suites of repositories. All is checked before anything is spent."""

import json
import re
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from kg_action.errors import UserError

_MAX_BYTES = 10_000_000
_QUESTIONS_HINT = 'write a list of {"id": "q1", "class": "why", "prompt": "...", "expect": ["..."]}'
_SUITE_HINT = 'write a list of {"name": "shop", "repo": "../shop", "ref": "v1.2", "questions": "shop.json"}'
_REMOTE = re.compile(r"[a-z][a-z+]+://|[\w.-]+@[\w.-]+:")


class Question(NamedTuple):
    id: str
    category: str
    prompt: str
    expect: tuple[str, ...]

    def is_answered_by(self, answer: str) -> bool:
        return all(_comparable(expected) in _comparable(answer) for expected in self.expect)

    def as_json(self) -> dict[str, object]:
        return {"id": self.id, "class": self.category, "prompt": self.prompt, "expect": list(self.expect)}


class Subject(NamedTuple):
    """A repository to measure."""

    name: str
    location: Path | str  # A folder, or a URL.
    ref: str | None
    questions: list[Question]
    questions_file: Path


def read_questions(path: Path) -> list[Question]:
    questions = []
    for place, entry in _entries(path, ("id", "class", "prompt", "expect"), _QUESTIONS_HINT):
        expect = entry["expect"]
        if not isinstance(expect, list) or not expect or not all(map(_is_text, expect)):
            raise UserError(f"{place}: `expect` is not a list of one or more non-empty strings", _QUESTIONS_HINT)
        if type(entry["id"]) is int:
            entry["id"] = str(entry["id"])
        question_id, category, prompt = _texts(place, entry, ("id", "class", "prompt"), _QUESTIONS_HINT)
        questions.append(Question(question_id, category, prompt, tuple(expect)))
    _require_unique(path, "id", [question.id for question in questions])
    return questions


def read_suite(path: Path) -> list[Subject]:
    subjects = []
    fields = ("name", "repo", "ref", "questions")
    for place, entry in _entries(path, fields, _SUITE_HINT):
        name, repo, ref, questions = _texts(place, entry, fields, _SUITE_HINT)
        location = repo if _REMOTE.match(repo) else path.parent / repo
        subjects.append(Subject(name, location, ref, read_questions(path.parent / questions), path.parent / questions))
    _require_unique(path, "name", [subject.name for subject in subjects])
    return subjects


def _comparable(text: str) -> str:
    """`Cart#total` and `Cart.total` are one answer, and arms differ in which they are led to write."""
    return " ".join(text.casefold().replace("#", ".").replace("::", ".").replace("`", "").split())


def _entries(path: Path, fields: tuple[str, ...], hint: str) -> list[tuple[str, dict[str, Any]]]:
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise UserError(f"{path} is larger than {_MAX_BYTES:,} bytes", hint)
        content = path.read_bytes()
        document = json.loads(content.decode(json.detect_encoding(content)))
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}", "check the path") from error
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 text", "save it as UTF-8") from error
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} is not valid JSON: {error}", hint) from error
    if not isinstance(document, list) or not document:
        raise UserError(f"{path} is not a list with at least one entry", hint)
    entries = [(f"{path}, entry {number}", entry) for number, entry in enumerate(document, 1)]
    for place, entry in entries:
        for field in fields:
            if not isinstance(entry, dict) or field not in entry:
                raise UserError(f"{place}: `{field}` is missing", hint)
    return entries


def _texts(place: str, entry: dict[str, Any], fields: tuple[str, ...], hint: str) -> list[str]:
    for field in fields:
        if not _is_text(entry[field]):
            raise UserError(f"{place}: `{field}` is not a non-empty string", hint)
    return [entry[field].strip() for field in fields]


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(_comparable(value)) and "\0" not in value


def _require_unique(path: Path, field: str, values: list[str]) -> None:
    value, times = Counter(values).most_common(1)[0]
    if times > 1:
        raise UserError(f"{path} has the {field} {value!r} {times} times", f"give each entry its own {field}")
