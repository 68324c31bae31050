"""The truth of a repository that `synth` wrote, which needs no JDK."""

from collections.abc import Iterator
from typing import NamedTuple

from kg_action.errors import UserError
from kg_action.graph import ids
from kg_action.snapshot.base import Snapshot
from kg_action.synth.known_truth import KNOWN_TRUTH_FILE, KnownTruth, checksum, load_known_truth
from kg_action.verify.oracle import decoded_sources
from kg_action.verify.scoring import Score
from kg_action.verify.truth import Row, Truth


class HubCount(NamedTuple):
    id: str
    expected: int
    found: int


def find_known_truth(snapshot: Snapshot) -> KnownTruth | None:
    content = snapshot.read(KNOWN_TRUTH_FILE)
    known = load_known_truth(content) if content else None
    if known is None:
        return None
    actual = {path: checksum(text) for path, text in decoded_sources(snapshot)}
    expected = {path: file.checksum for path, file in known.files.items()}
    if differing := actual.items() ^ expected.items():
        raise UserError(
            f"{KNOWN_TRUTH_FILE} no longer describes the sources: {min(differing)[0]} was edited, added or left out",
            'undo the change, or compare with javac instead by giving --classpath ""',
        )
    return known


def seeded_truth(known: KnownTruth) -> Truth:
    return Truth(_rows(known))


def count_hub_callers(known: KnownTruth, truth: Truth, score: Score) -> HubCount:
    hub = truth.target(*_places(known)[known.hub], ids.member_name(known.hub))
    return HubCount(known.hub, known.hub_callers, found=sum(target == hub for _, target in score.claimed))


def _places(known: KnownTruth) -> dict[str, tuple[str, int]]:
    return {
        declaration.id: (path, declaration.first_line)
        for path, file in known.files.items()
        for declaration in file.declarations
    }


def _rows(known: KnownTruth) -> Iterator[Row]:
    """What the oracle would print, less the calls into the JDK."""
    places = _places(known)
    for path, file in known.files.items():
        for node_id, first, last, calls in file.declarations:
            if not ids.is_member(node_id):
                yield "decl", path, str(first), str(last), ids.type_name(node_id), str(first)
                continue
            yield "decl", path, str(first), str(last), ids.member_name(node_id), str(places[ids.owner_of(node_id)][1])
            yield "member", path, str(first), str(last)
            for line, target in calls:
                target_file, target_line = places[target]
                yield "call", path, str(line), ids.member_name(target), "call", target_file, str(target_line)
