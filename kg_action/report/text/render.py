"""Render a report with the built-in template or the user's, in Jinja's sandbox and within a size limit."""

import codecs
import re
import traceback
from pathlib import Path
from typing import Any

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment

from kg_action.errors import UserError
from kg_action.report.model import Report
from kg_action.report.text.context import template_context
from kg_action.report.text.figures import FILTERS
from kg_action.resources import resource_folder

BUILT_IN = "kg-action"
# GitHub takes 65,536 characters. Bytes are the safe way to count them, and the marker needs room too.
COMMENT_BYTES = 62_000
_LIST_LENGTHS = (25, 15, 10, 5, 3, 1, 0)
_LARGEST_TEMPLATE = 1_000_000
_USERS = "<your template>"
_CUT = "\n\n_The rest was cut to fit GitHub's size limit._\n"
_HINT = "docs/comment.md lists the blocks, variables and filters"


class Renderer:
    """Made before the slow work, so that a template's syntax is refused at once."""

    def __init__(self, template: Path | None, shown_as: str = "") -> None:
        self._name = shown_as or str(template)
        # With no loader for files, a template can include nothing from the runner.
        sources = {BUILT_IN: (resource_folder("templates") / "comment.md.j2").read_text(encoding="utf-8")}
        environment = ImmutableSandboxedEnvironment(
            loader=jinja2.DictLoader(sources), undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
        )
        environment.filters.update(FILTERS)
        if template is None:
            self._template = environment.get_template(BUILT_IN)
            return
        try:
            compiled = environment.compile(self._read(template), name=_USERS, filename=_USERS)
        except jinja2.TemplateSyntaxError as error:
            raise UserError(f"template {self._name}, line {error.lineno}: {error.message}", _HINT) from error
        self._template = jinja2.Template.from_code(environment, compiled, environment.make_globals(None))

    def render(self, report: Report, repository_url: str | None, most_bytes: int = COMMENT_BYTES) -> str:
        for length in _LIST_LENGTHS:
            context = template_context(report, repository_url, length) | {"shortened": length != _LIST_LENGTHS[0]}
            content = self._fill(context, most_bytes)
            if len(content) <= most_bytes:
                return content.decode()
        # Only whole lines are kept: the first half of a code span would be live Markdown.
        kept = content[: most_bytes - len(_CUT) - len("\n```")].rpartition(b"\n")[0].decode()
        return kept + ("\n```" if len(re.findall("^```", kept, re.MULTILINE)) % 2 else "") + _CUT

    def _fill(self, context: dict[str, Any], most_bytes: int) -> bytes:
        content = bytearray()
        try:
            for piece in self._template.generate(context):
                content += piece.encode(errors="backslashreplace")
                if len(content) > 2 * most_bytes:
                    break
        except Exception as error:  # A template can raise whatever a Python expression can.
            lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == _USERS]
            if not lines:
                raise
            cause = f'only "{BUILT_IN}" can be loaded' if isinstance(error, jinja2.TemplateNotFound) else error
            raise UserError(f"template {self._name}, line {lines[-1]}: {cause}", _HINT) from error
        return re.sub(rb"\n{3,}", b"\n\n", content).strip() + b"\n"

    def _read(self, template: Path) -> str:
        try:
            with template.open("rb") as stream:
                content = stream.read(_LARGEST_TEMPLATE + 1)
            if len(content) > _LARGEST_TEMPLATE:
                raise UserError(f"template {self._name} is over 1 MB", "check that the path names the template")
            utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            return content.decode("utf-16" if utf16 else "utf-8-sig")
        except OSError as error:
            raise UserError(f"cannot read template {self._name}: {error.strerror}", "check the path") from error
        except UnicodeDecodeError as error:
            raise UserError(f"template {self._name} is not UTF-8 text", "save it as UTF-8") from error
