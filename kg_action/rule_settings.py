"""Read the `[[rules]]` of the settings. Their names are matched with the code in `analysis.rules`."""

import re
from collections.abc import Collection
from enum import Enum
from typing import NamedTuple

from kg_action.errors import UserError

MOST_NAMES = 1000
_LONGEST_NAME = 500
_NAME = re.compile(r"[\w$*/:-]+(?:\.[\w$*/:-]+)*(?:#(?:[\w$*]+|<init>))?(?:\([\w$.,<>?\[\] ]*\))?")


class RuleKind(Enum):
    """Each value is the key that makes a rule of that kind."""

    FORBID = "forbid"
    NO_CYCLES = "no_cycles"
    NO_UNUSED = "no_unused"
    STABLE = "stable"


_KINDS = [kind.value for kind in RuleKind]
RULE_KEYS = ("name", "from", *_KINDS, "except", "tests")


class Rule(NamedTuple):
    kind: RuleKind
    names: tuple[str, ...]  # These stand under the key of its kind.
    sources: tuple[str, ...] = ()  # These stand under `from`.
    exceptions: tuple[str, ...] = ()
    has_tests: bool = False
    name: str = ""

    @property
    def title(self) -> str:
        names = ", ".join(self.names)
        if self.kind is RuleKind.FORBID:
            return self.name or (
                f"{', '.join(self.sources)} must not use {names}" if self.sources else f"Nothing may use {names}"
            )
        titles = {"no_cycles": "No cycles in {}", "no_unused": "Nothing unused in {}", "stable": "{} is stable"}
        return self.name or titles[self.kind.value].format(names)


def parse_rules(value: object, file: str, other_settings: Collection[str]) -> tuple[Rule, ...]:
    if not isinstance(value, list) or not all(isinstance(each, dict) for each in value):
        raise UserError(f"`rules` in {file} is not a list of tables", "start each rule with the line [[rules]]")
    rules = (_rule(each, f"rule {number} in {file}", other_settings) for number, each in enumerate(value, 1))
    distinct = tuple(dict.fromkeys(rules))
    if sum(len(rule.names + rule.sources + rule.exceptions) for rule in distinct) > MOST_NAMES:
        raise UserError(f"the rules in {file} hold over {MOST_NAMES:,} names", "name packages, or use * in a name")
    return distinct


def _rule(table: dict[str, object], place: str, other_settings: Collection[str]) -> Rule:
    for key in (key for key in table if key not in RULE_KEYS):
        if key in other_settings:
            raise UserError(f"`{key}` stands inside {place}", "move it above the first [[rules]]; a rule has `except`")
        raise UserError(f"unknown key `{key}` in {place}", _nearest_key(key))
    kinds = [kind for kind in RuleKind if kind.value in table]
    if not kinds:
        raise UserError(f"{place} checks nothing", f"give it one of {', '.join(_KINDS)}")
    kind, name, has_tests = kinds[0], table.get("name", ""), table.get("tests", False)
    if kinds[1:]:
        raise UserError(f"{place} has both `{kind.value}` and `{kinds[1].value}`", "put a line [[rules]] between them")
    if "from" in table and kind is not RuleKind.FORBID:
        raise UserError(
            f"{place} has `from`, which only goes with `forbid`", f"`{kind.value}` names the package itself"
        )
    if not isinstance(name, str) or len(name) > _LONGEST_NAME:
        raise UserError(f"`name` in {place} is not a short text", 'write name = "The domain knows nothing of the web"')
    if not isinstance(has_tests, bool):
        raise UserError(f"`tests` in {place} is {has_tests!r}", "write tests = true, without quotes")
    names, sources, exceptions = (
        _names(table[key], key, place) if key in table else () for key in (kind.value, "from", "except")
    )
    if len(names) == 1 and names == sources and "*" not in names[0]:
        hint = f'to keep the packages below it apart, write "{names[0]}.*" under both `from` and `forbid`'
        raise UserError(f"{place} forbids {names[0]} to use itself", hint)
    return Rule(kind, names, sources, exceptions, has_tests, " ".join(name.split()))


def _names(value: object, key: str, place: str) -> tuple[str, ...]:
    listed = [value] if isinstance(value, str) else value
    if not isinstance(listed, list) or not all(isinstance(each, str) for each in listed):
        raise UserError(f"`{key}` in {place} is not a name or a list of names", f'write {key} = "shop.orders"')
    if not listed and key != "except":
        raise UserError(f"`{key}` in {place} is empty", f'write {key} = "shop.orders"')
    names = tuple(each.strip() for each in listed)
    for name in names:
        if len(name) > _LONGEST_NAME or not _NAME.fullmatch(name) or name.count("::") or name.endswith(".java"):
            raise UserError(f"`{key}` in {place} holds {name[:_LONGEST_NAME]!r}, which is no name", _nearest_name(name))
    return names


def _nearest_key(key: str) -> str:
    import difflib

    near = difflib.get_close_matches(key.lower(), RULE_KEYS, n=1, cutoff=0.5)
    return f"did you mean `{near[0]}`?" if near else f"the keys of a rule are {', '.join(RULE_KEYS)}"


def _nearest_name(name: str) -> str:
    """Other tools write `..web..` for any package of that name, and Java itself writes `A::b` and `new A()`."""
    near = re.sub(r"^new +([\w$.]+)", r"\1#<init>", name[:_LONGEST_NAME]).replace("::new", "#<init>").replace("::", "#")
    near = (
        near.removeprefix("@").removeprefix("./").removesuffix(".java").rstrip(".;").replace("..", ".**.").lstrip(".")
    )
    near += ")" * (near.count("(") > near.count(")"))
    if _NAME.fullmatch(near) and near != name[:_LONGEST_NAME]:
        return f"did you mean `{near}`?"
    if all(_NAME.fullmatch(each) for each in re.split(r"[, ]+", near)) and len(name) <= _LONGEST_NAME:
        return 'write several names as a list: ["shop.web", "shop.db"]'
    return "write a package, a module, a type or a member, such as shop.web or Prices#lookUp(String)"
