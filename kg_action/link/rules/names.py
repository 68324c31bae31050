"""Find what may be the names of classes, packages and members in a text of any language."""

import re
from collections.abc import Iterator

_DOTTED = re.compile(r"(?<![\w$.])[a-z]\w*+(?:[.$][^\W\d]\w*+)++")
_CLASS_PART = re.compile(r"(?:[a-z]\w*+\.)++[A-Z]\w*+")
# An expression, a template or an attribute names a member in one of these ways.
_MEMBER = re.compile(r"(?:[.#](?<=[\w)\]].)|::|\{[#^]?+ ?+|[Mm]ethod\W{1,6}+|unction\W{1,6}+)([a-z]\w*+)")
_CALL = re.compile(r"(?<![\w-])([a-z][\w-]*+)\(")
# A class goes by its simple name where that is a whole value, a tag, or the start of an expression.
_SIMPLE_NAME = re.compile(
    r"""(?m)(?:["'>]|[:=] ?+|^)([A-Z]\w*+)(?:["'<]|\r?$)|<([A-Z]\w*+)"""
    r"""|\b([A-Z]\w*+)(?:[.#][a-z]|\()"""
)
_JOINT = re.compile(r"[-_]([a-z])")
_DEEPEST = 5  # No member class is looked for below this.


def dotted_names(text: str) -> Iterator[str]:
    """Yield the packages and classes. What follows a class may be a member class, or a member."""
    for found in dict.fromkeys(_DOTTED.findall(text)):
        name = found.replace("$", ".")
        if not (cls := _CLASS_PART.match(name)):
            yield name
            continue
        so_far = cls[0]
        if not found.startswith("$", cls.end()):
            yield so_far
        for part in name[cls.end() + 1 :].split(".", _DEEPEST)[:_DEEPEST]:
            if part[:1].isupper():
                yield (so_far := f"{so_far}.{part}")


def is_class_name(dotted: str) -> bool:
    return _CLASS_PART.match(dotted) is not None


def words_in(text: str) -> list[str]:
    """Return the simple names. Other languages write `bay-label` or `bay_label` for `bayLabel`."""
    calls = _CALL.findall(text) if "(" in text else []
    found = (*_MEMBER.findall(text), *calls, *map("".join, _SIMPLE_NAME.findall(text)))
    words = dict.fromkeys(found)
    joined = [_JOINT.sub(lambda joint: joint[1].upper(), each) for each in words if "-" in each or "_" in each]
    return list(words | dict.fromkeys(joined))
