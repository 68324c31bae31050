"""Stamp each package with the commit that it is built from, which `kg-action init` then pins."""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class OriginStamp(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        sys.path.insert(0, self.root)
        from kg_action.adopt.origin import STAMP, origin_of_checkout

        # An editable install asks git as it runs, and an unpacked source package already holds its stamp.
        origin = None if version == "editable" else origin_of_checkout(Path(self.root))
        if origin:
            self._scratch = tempfile.TemporaryDirectory()
            file = Path(self._scratch.name, "origin.json")
            file.write_text(json.dumps(origin._asdict()), encoding="utf-8")
            build_data["force_include"][str(file)] = STAMP
