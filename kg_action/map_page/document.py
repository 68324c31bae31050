"""Put the data, the styles and the scripts into one HTML file, which may load nothing and run nothing else."""

import base64
import hashlib
import json
from collections.abc import Sequence
from string import Template

from kg_action.resources import resource_folder

_STYLES = ("page.css", "picture.css", "matrix.css", "panel.css")
# They become one script, in this order.
_SCRIPTS = (
    *("elements.js", "model.js", "place.js", "marks.js", "layout.js", "arrows.js", "picture.js", "matrix.js"),
    *("panel.js", "lines.js", "lists.js", "routes.js", "search.js", "main.js"),
)


def document(outline: object, details: object) -> str:
    """The page reads `outline` when it opens, and `details` only when it first shows lines or a chain."""
    style, script = _joined(_STYLES), '"use strict";\n' + _joined(_SCRIPTS)
    policy = (
        f"default-src 'none'; script-src {_hash_of(script)}; style-src {_hash_of(style)}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    return Template(_joined(["page.html"])).substitute(
        policy=policy, style=style, script=script, outline=_inert_json(outline), details=_inert_json(details)
    )


def _joined(files: Sequence[str]) -> str:
    return "\n".join((resource_folder("templates") / "map" / name).read_text("utf-8") for name in files)


def _hash_of(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _inert_json(value: object) -> str:
    """Without a `<`, no name can end the element or open a comment in it."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")
