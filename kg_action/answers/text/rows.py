"""Write the rows of one page. Each leaves out what those before it have said."""

import re
from itertools import pairwise

from kg_action.analysis.chains import Hop, hops_of
from kg_action.analysis.guards import condition_of, unmet_flag
from kg_action.analysis.names import name_in_file, plain_name
from kg_action.answers.answer import CHAINS, FLAT, NAMES, PACKED, Row, Section, Slice
from kg_action.answers.text.folders import Abbreviations
from kg_action.errors import printable
from kg_action.frameworks.configuration.keys import without_defaults
from kg_action.graph import ids
from kg_action.graph.model import EXTRACTED, Node
from kg_action.settings import CALLBACK
from kg_action.wording import count

_AS_ABOVE = "..."
_LONGEST_CHAIN = 30
_STEPS_WITH_CONDITIONS = 4
_FIRST_DELAY = re.compile(r" initialDelay\w*=.*?(?= \w+=|\Z)")
_MEDIA_TYPES = ("consumes=", "produces=")  # They say nothing about a chain.


class RowWriter:
    def __init__(self, subject: Node | None, abbreviations: Abbreviations) -> None:
        self.paths: list[str] = []  # Each folder that was printed has a file here.
        self._subject = subject
        self._shorten = abbreviations.shorten
        self._last: tuple[Section, Row] | None = None
        self._steps: set[tuple[str, str]] = set()
        self._classes: dict[str, set[str]] = {}  # Each member's name has the classes with which it was printed.

    def text(self, section: Section, row: Row) -> str:
        previous = self._last[1] if self._last and self._last[0] is section else None
        self._last = section, row
        text = "" if previous or not section.title else f"\n{printable(section.title)}:"
        if section.layout == CHAINS:
            entry = self._chain_entry(row, section.has_conditions, section.is_abridged and bool(previous))
            text += f"\n {printable(entry)}"
        elif section.layout == NAMES:
            text += ("," if previous else "" if section.title else "\n") + f" {printable(_named(row, previous))}"
        elif section.layout == FLAT:
            self.paths.append(row.node.file)
            place = ":".join([self._shorten(row.node.file), *map(str, row.lines)])
            text += f"\n {printable(' '.join(filter(None, (row.trigger, row.note, place))))}"
        else:
            text += self._under_file(section, row, previous)
        if section.omitted and row is section.rows[-1]:
            text += f"{' ' if section.layout == NAMES else chr(10)}... and {section.omitted:,} more: {section.rest}."
        return text

    def _under_file(self, section: Section, row: Row, previous: Row | None) -> str:
        text, (folder, slash, file_name) = "", row.node.file.rpartition("/")
        before = previous.node.file if previous else None
        if row.node.file and (not before or before.rpartition("/")[0] != folder):
            self.paths.append(row.node.file)
            text += f"\n{printable(self._shorten(folder + slash) or './')}"
        entry = self._entry(section, row)
        if before != row.node.file:
            text += f"\n {printable(file_name or '(outside the project)')}"
            if section.layout != PACKED and entry.startswith(own := file_name.removesuffix(".java") + ":"):
                return text + printable(entry[len(own) - 1 :])
        return text + (" " if section.layout == PACKED else "\n  ") + printable(entry)

    def _entry(self, section: Section, row: Row) -> str:
        # Where a line is cited it tells overloads apart, and in fewer bytes than their parameters.
        has_parameters = not row.lines or (section.layout != PACKED and not (row.step or row.trigger))
        entry = name_in_file(row.node, parameters=has_parameters) + _cited(row)
        if row.step and section.layout != PACKED and not row.trigger:
            entry = " > ".join([entry, *self._chain(hops_of(row.step), is_first_named=True)])
        note = f"({row.note})" if row.note and (row.trigger or row.step) else row.note
        return " ".join(filter(None, (entry, row.trigger, note)))

    def _chain_entry(self, row: Row, has_conditions: bool, is_abridged: bool) -> str:
        hops = hops_of(row.step) if row.step else []
        if row.step and has_conditions and not is_abridged:
            last = hops[-1 - _STEPS_WITH_CONDITIONS :]
            hops[-len(last) : -1] = [
                each._replace(condition=condition_of(row.step.view, each, called.node.name))
                for each, called in pairwise(last)
            ]
        # A callback may be a loop, whose handler says more than the loop does.
        if is_abridged and len(hops) > (kept := 2 if row.note == CALLBACK else 1) + 2:
            named = (plain_name(each.node.id) + f":{each.line}" * bool(each.line) for each in hops[:kept])
            chain = " > ".join([*named, f"({len(hops) - kept - 1:,} more)"])
        elif len(hops) > 1:
            chain = " > ".join(
                self._chain(hops, is_first_named=False, starts_anew=bool(row.trigger) or not self._steps)
            )
        else:
            chain = _named(row._replace(provenance=None), None)
        trigger = without_defaults(_FIRST_DELAY.sub("", row.trigger)) if row.trigger[:1] == "@" else row.trigger
        trigger += ":" * bool(trigger)
        note = "; ".join(each for each in row.note.split("; ") if not each.startswith(_MEDIA_TYPES))
        if row.trigger and note.endswith(f" {row.trigger.rpartition(' ')[2]}"):  # A job's only step bears its name.
            note = ""
        if row.step and has_conditions:
            note = "; ".join(filter(None, (note, unmet_flag(row.step.view, hops))))
        return " ".join(filter(None, (trigger, chain, _doubt(row), note and f"({note})")))

    def _chain(self, hops: list[Hop], *, is_first_named: bool, starts_anew: bool = True) -> list[str]:
        """Steps that the page has shown already are left out, and so is the symbol that was asked about."""
        steps = [(one.node.id, other.node.id) for one, other in pairwise(hops)]
        is_new = [step not in self._steps for step in steps]
        self._steps.update(steps)
        words: list[str] = []
        before = ""
        for hop, comes_anew, goes_anew in zip(hops, [starts_anew, *is_new], [*is_new, False], strict=True):
            if hop is hops[-1] and self._is_subject(hop.node):
                break
            if not (comes_anew or goes_anew):
                words += [_AS_ABOVE] * (words[-1:] != [_AS_ABOVE])
                continue
            line = f":{hop.line}" if hop.line and (goes_anew or hop is hops[0]) else ""
            through = f" (through {hop.convention})" if hop.convention and goes_anew and not is_first_named else ""
            through += f" [{hop.condition}]" if hop.condition and goes_anew else ""
            name = self._name(hop.node, before if comes_anew else "")
            words.append((plain_name(hop.node.id) if starts_anew and hop is hops[0] else name) + line + through)
            before = ids.named_type(hop.node.id)
        if words == [_AS_ABOVE] and not is_first_named:
            words.append(self._name(hops[-1].node, ""))
        if len(words) > _LONGEST_CHAIN:
            half = _LONGEST_CHAIN // 2
            words[half:-half] = [f"({len(words) - _LONGEST_CHAIN:,} more, which the JSON has)"]
        return words[is_first_named:]

    def _is_subject(self, node: Node) -> bool:
        """An abstract method stands for its implementation."""
        subject = self._subject
        return node == subject or bool(
            subject and subject.is_member and subject.is_abstract and node.name == subject.name
        )

    def _name(self, node: Node, class_before: str) -> str:
        """A member goes without its class after another of that class, or where the page has no namesake."""
        if not node.is_member or ids.is_place(node.id):
            return node.name if ids.is_place(node.id) else plain_name(node.id)
        cls, own = ids.named_type(node.id), _within_class(node)
        known = self._classes.setdefault(own, set())
        is_clear = cls == class_before or known == {cls}
        known.add(cls)
        if own == ids.CONSTRUCTOR_NAME:
            return f"new {plain_name(cls)}"
        return own if is_clear else plain_name(node.id)


def source_lines(source: Slice) -> list[str]:
    """Blank lines are left out, and a level of indentation is one space."""
    numbered = [(number, text) for number, text in enumerate(source.lines, source.first_line) if text]
    indents = {number: len(text) - len(text.lstrip(" ")) for number, text in numbered if number not in source.skipped}
    level = min((each for each in indents.values() if each > 1), default=1)
    lines, depth = list[str](), 0
    for number, text in (each for each in numbered if each[0] in indents):
        own = indents[number] // level
        depth = own if own <= depth + 2 else depth  # Arguments may be aligned far to the right.
        lines.append(f"{number} " * (source.is_numbered or not lines) + " " * min(own, depth + 2) + text.lstrip(" "))
    following = source.first_line + len(source.lines)
    rest = f"... and {count(source.omitted, 'more line')}: read the file from line {following}."
    return lines + [rest] * bool(source.omitted)


def _within_class(node: Node) -> str:
    return plain_name(node.id)[len(plain_name(ids.named_type(node.id))) + 1 :]


def _named(row: Row, previous: Row | None) -> str:
    node = row.node
    if node.kind == "external" or ids.is_place(node.id):
        return node.name + _cited(row)
    is_sibling = previous and node.is_member and ids.named_type(previous.node.id) == ids.named_type(node.id)
    return (_within_class(node) if is_sibling else plain_name(node.id)) + _cited(row)


def _cited(row: Row) -> str:
    return (":" + ",".join(map(str, row.lines)) if row.lines else "") + _doubt(row)


def _doubt(row: Row) -> str:
    return "" if row.provenance in (EXTRACTED, None) else f"[{str(row.provenance).lower()}]"
