"""Find the configuration keys that a change sets, reads, or no longer does. No value is ever given."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from kg_action.analysis.changes import ADDED, EDITED, REMOVED, Change
from kg_action.analysis.names import plain_name
from kg_action.analysis.review.model import Area, Aspect, Contract, Detail, Shape, Verb, changed, differences, file_node
from kg_action.analysis.view import View
from kg_action.frameworks.configuration.files import Malformed, settings_in
from kg_action.frameworks.configuration.keys import ANY_PART, Parts, parts_of
from kg_action.frameworks.configuration.readers import SETS, declared_key_uses
from kg_action.frameworks.data_nodes import PROPERTY
from kg_action.frameworks.findings import KeyUse
from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, Node
from kg_action.snapshot.inputs import may_set_keys
from kg_action.snapshot.limits import Unread
from kg_action.store.files import grouped
from kg_action.wording import listed

_LIKE_A_KEY = re.compile(r'"(?:[a-z][\w-]*(?:\.[a-z][\w-]*)+|[A-Z]+(?:_[A-Z0-9]+)+)"')
_VERBS = {ADDED: Verb.ADDED, EDITED: Verb.CHANGED, REMOVED: Verb.REMOVED}


def changed_keys(
    changes: Sequence[Change], successors: Mapping[str, Node], *, base: View, head: View
) -> Iterator[Contract]:
    """Whoever has set a key that is no longer read loses that setting without a word, so this breaks them."""
    own = [each for each in changes if not head.is_test(each.node.file)]
    paths = sorted({each.node.file for each in own})
    if not own or (all(each.node.kind != PROPERTY for each in own) and _hints(base, paths) == _hints(head, paths)):
        return
    old, new = _readers(base), _readers(head)
    in_files = grouped((parts_of(each.node.name), each) for each in own if each.node.kind == PROPERTY)
    for parts in new.keys() - old.keys():
        details = [Detail(Aspect.READER, after=plain_name(new[parts][0].member))]
        was_set = parts not in in_files and parts in base.wiring.keys.spellings
        yield _of_use(head, new[parts][0], Verb.CHANGED if was_set else Verb.ADDED)._replace(details=details)
    for parts in old.keys() - new.keys():
        if not _reading(head, old[parts][0].key):
            is_set = parts in head.wiring.keys.spellings
            details = [Detail(Aspect.READER, before=plain_name(old[parts][0].member))] * is_set
            yield _of_use(base, old[parts][0], Verb.REMOVED)._replace(details=details, breaks=True)
    for parts, (first, *_) in in_files.items():
        if (parts in old) == (parts in new):
            yield _of_setting(head, first, in_files[parts])
    for parts in old.keys() & new.keys() - in_files.keys():
        known = {ids.named_type(each.member) for each in old[parts]}
        known |= {successors[each].id for each in known if each in successors}
        if use := next((each for each in new[parts] if ids.named_type(each.member) not in known), None):
            yield _of_use(head, use, Verb.CHANGED)._replace(
                details=[Detail(Aspect.READER, after=plain_name(use.member))]
            )


def _hints(view: View, paths: list[str]) -> set[str]:
    """Give what differs when the keys that are read do: those of annotations, and the literals that look like one."""
    own = [path for path in paths if path in view.store.paths]
    literals = {
        each for path in own for each in view.store.whole_file(path).string_lines if _LIKE_A_KEY.fullmatch(each)
    }
    return literals | {each.key for each in declared_key_uses(view.wiring.code, own)}


def _of_setting(head: View, first: Change, in_each_file: list[Change]) -> Contract:
    node = first.node
    if len({each.status for each in in_each_file}) > 1 or first.status == EDITED:
        node = next(each.node for each in in_each_file if each.status != REMOVED)
        return changed(Area.KEY, node.name, node, [Detail(Aspect.NEW_VALUE)] * (first.status == EDITED))
    readers = _reading(head, node.name) if first.status == REMOVED else []
    details = [Detail(Aspect.STILL_READ, after=plain_name(each.member)) for each in readers[:1]]
    return Contract(Area.KEY, _VERBS[first.status], node.name, node, details)


def _of_use(view: View, use: KeyUse, verb: Verb) -> Contract:
    return Contract(Area.KEY, verb, use.key, view.store.node(use.member)._replace(line=use.line))


def _reading(view: View, key: str) -> list[KeyUse]:
    return [each for each in view.wiring.keys.uses_of(view.wiring.keys.asked(key)) if _is_read(view, each)]


def _readers(view: View) -> dict[Parts, list[KeyUse]]:
    """A key with a part that is not known names nothing that a reviewer could look for."""
    uses = (each for each in view.wiring.keys.uses if ANY_PART not in each.key and _is_read(view, each))
    return grouped((parts_of(each.key), each) for each in uses)


def _is_read(view: View, use: KeyUse) -> bool:
    return use.way != SETS and use.provenance != AMBIGUOUS and not view.is_test(view.store.node(use.member).file)


def changed_bundles(files: Mapping[str, Verb], *, base: View, head: View) -> Iterator[Contract]:
    """Name the texts that a bundle of messages gained and lost, which are no configuration."""
    found = []
    for path in (each for each in sorted(files) if each.endswith(".properties") and may_set_keys(each)):
        with suppress(Malformed):
            old, new = _texts_in(base, path), _texts_in(head, path)
            details = tuple(differences(old, new, lambda _: False))
            if details and not head.wiring.keys.is_configuration(path, [*old.values(), *new.values()]):
                found.append(((details, files[path]), path))
    for (details, verb), paths in grouped(found).items():  # The languages of a bundle change together.
        name = listed([each.rpartition("/")[2] for each in paths], most=1)
        yield changed(Area.KEY, name, file_node(paths[0]), details, verb)


def _texts_in(view: View, path: str) -> Shape:
    [content] = view.require_sources().snapshot.read_others([path])
    if isinstance(content, Unread):
        raise Malformed(content.cause)
    return {(Aspect.TEXT, each.key): each.key for each in settings_in(path, content or b"")}
