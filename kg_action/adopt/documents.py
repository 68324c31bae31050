"""Edit a YAML, TOML or JSON file that people also edit, as data, and leave the rest of its text as it is."""

import functools
import json
import operator
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import tomlkit
import yaml
from tomlkit.exceptions import TOMLKitError

from kg_action.adopt import jsonc_text, yaml_text
from kg_action.adopt.plan import Plan
from kg_action.adopt.yaml_text import Keys
from kg_action.errors import UserError

_MISFITS = (AttributeError, LookupError, TypeError, ValueError, TOMLKitError, UserError)


class Document:
    """Every method raises UserError for a file that cannot be read, or cannot take the edit."""

    def __init__(self, plan: Plan, file: Path, within: Keys = (), *, is_jsonc: bool = False) -> None:
        """`within` leads to the table that holds the settings, where they share a file with others.

        `is_jsonc` says that the file's reader allows comments and trailing commas. Its lists cannot be appended to.
        """
        self.file = file
        self.name = plan.name(file)
        self._plan = plan
        self._within = within
        self._is_jsonc = is_jsonc
        self._splices = jsonc_text if is_jsonc else yaml_text

    @property
    def text(self) -> str:
        return self._plan.read(self.file) or ""

    def get(self, *keys: str | int) -> Any:
        """Return None for what is missing."""
        data = self._load(self.text)
        try:
            return _below(data, (*self._within, *keys))
        except (LookupError, TypeError):
            return None

    def set(self, keys: Keys, value: Any) -> None:
        """Add the mappings that are missing on the way."""
        while keys[:-1] and self.get(*keys[:-1]) is None:
            keys, value = keys[:-1], {keys[-1]: value}
        if self.get(*keys) != value:
            self._edit(keys, operator.setitem, self._splices.with_value, value)

    def append(self, keys: Keys, item: Any) -> None:
        if self.get(*keys) is None:
            self.set(keys, [item])
        else:
            self._edit(keys, lambda parent, key, new: parent[key].append(new), yaml_text.with_item, item)

    def delete(self, keys: Keys) -> None:
        self._edit(keys, operator.delitem, self._splices.without)

    def prune(self, keys: Keys) -> None:
        """Delete a key together with the mappings that hold nothing else."""
        while keys[:-1] and len(self.get(*keys[:-1])) == 1:
            keys = keys[:-1]
        self.delete(keys)

    def _edit(self, keys: Keys, change: Callable[..., object], splice: Callable[..., str], *values: Any) -> None:
        old, keys = self.text, (*self._within, *keys)
        wanted = self._load(old)
        try:
            change(_below(wanted, keys[:-1]), keys[-1], *values)
            if self.file.suffix == ".toml":
                document = tomlkit.parse(old)
                change(_below(document, keys[:-1]), keys[-1], *map(_for_toml, values))
                new = document.as_string().rstrip("\n") + (old[len(old.rstrip("\n")) :] or "\n")
            elif self.file.suffix.startswith(".json") and not self._is_jsonc:
                indent = re.search(r"^[ \t]+", old, re.MULTILINE)
                new = json.dumps(wanted, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"
            else:
                new = splice(old, keys, *values)
            # An anchor, say, can make a change in one place mean more than was meant.
            if self._load(new) != wanted:
                raise ValueError(keys)
        except _MISFITS as error:
            place = ".".join(key for key in keys if isinstance(key, str))
            raise UserError(f"cannot edit `{place}` in {self.name}", "correct it, then run init again") from error
        self._plan.write(self.file, new)

    def _load(self, text: str) -> Any:
        is_toml = self.file.suffix == ".toml"
        if not is_toml and not self.file.suffix.startswith(".json"):
            return (yaml_text.parse(text, self.name) and yaml.safe_load(text)) or {}
        try:
            if self._is_jsonc:
                return jsonc_text.parse(text)
            return tomlkit.parse(text).unwrap() if is_toml else json.loads(text.strip() or "{}")
        except (ValueError, RecursionError, TOMLKitError) as error:
            raise UserError(
                f"{self.name} is not valid {'TOML' if is_toml else 'JSON'}: {error}", "correct it, then run init again"
            ) from error


def _below(data: Any, keys: Keys) -> Any:
    return functools.reduce(operator.getitem, keys, data)


def _for_toml(value: Any) -> Any:
    """Keep a script readable, on lines of its own."""
    if isinstance(value, dict):
        return {key: _for_toml(each) for key, each in value.items()}
    is_script = isinstance(value, str) and "\n" in value and "'''" not in value
    return tomlkit.string(value, literal=True, multiline=True) if is_script else value
