"""Find the configuration keys that a branch edited, added or removed. Comments, quotes and order do not count."""

from collections.abc import Iterator

from kg_action.analysis.view import View
from kg_action.frameworks.configuration.files import Malformed, Setting, settings_in
from kg_action.frameworks.configuration.keys import Parts, parts_of, without_indexes
from kg_action.frameworks.data_nodes import PROPERTY, data_node
from kg_action.graph.model import Node
from kg_action.snapshot.limits import Unread
from kg_action.store.files import grouped

_Settings = dict[Parts, list[tuple[str, Setting]]]  # Each has its file.


def changed_keys(paths: list[str], *, base: View, head: View) -> Iterator[tuple[Node | None, Node | None]]:
    """Yield each key as the base and the head set it. Files that differ only in their format stand for each other."""
    for alike in grouped((path.rpartition(".")[0], path) for path in paths).values():
        try:
            old, new = _settings(base, alike), _settings(head, alike)
        except Malformed:
            continue  # The selection of tests names the file as changed.
        keys = [each.key for found in (*old.values(), *new.values()) for _, each in found]
        changed = [parts for parts in {**old, **new} if _values(old, parts) != _values(new, parts)]
        if changed and head.wiring.keys.is_configuration(alike[0], keys):
            yield from ((_node(old, new, parts), _node(new, old, parts)) for parts in changed)


def _settings(view: View, paths: list[str]) -> _Settings:
    resources, found = view.wiring.resources, list[tuple[str, Setting]]()
    for path, content in resources.read([each for each in paths if each in resources.stamps]).items():
        if isinstance(content, Unread):
            raise Malformed(content.cause)
        found += [(path, each) for each in settings_in(path, content or b"")]
    return grouped((parts_of(each.key), (path, each)) for path, each in found)


def _slot(setting: Setting) -> tuple[str, Parts]:
    """The elements of a list differ by their indexes."""
    return setting.profile, parts_of(setting.key.replace("[", ".").replace("]", ""))


def _values(settings: _Settings, parts: Parts) -> dict[tuple[str, Parts], str]:
    """Of two settings for one profile, the later wins."""
    return {_slot(each): each.digest for _, each in settings.get(parts, ())}


def _node(settings: _Settings, others: _Settings, parts: Parts) -> Node | None:
    """Point to a setting that the other side lacks, if there is one."""
    if parts not in settings:
        return None
    known = _values(others, parts)
    path, setting = min(reversed(settings[parts]), key=lambda each: known.get(_slot(each[1])) == each[1].digest)
    return data_node(PROPERTY, without_indexes(setting.key), path, setting.line)
