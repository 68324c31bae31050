"""Keep what a family of conventions found, until an edit changes something that it read."""

from array import array
from zlib import crc32

from kg_action.cancellation import stop_if_cancelled
from kg_action.extract.packing import compressed, pack, unpack_compressed
from kg_action.frameworks.findings import Family, Findings, Link, Outside, packed_findings, subject_of
from kg_action.frameworks.values.code import Code
from kg_action.store.files import grouped


def findings_of(code: Code, family: Family, given: str) -> Findings:
    """`given` must name all that the family depends on, other than what it reads from the store."""
    saved = code.store.saved
    for piece in saved.find(family.name, given, _unpacked):
        if not piece.edits.keys or piece.edits.keys.isdisjoint(piece.value[0]):
            saved.renew(family.name, piece, given)
            return saved.hold(family.name, piece.value, given)[1]
    stop_if_cancelled()
    found, keys = code.store.reads.during(lambda each: _find(code, each), family)
    reads = array("I", keys)
    saved.save(family.name, compressed(pack((reads.tobytes(), found))), given)
    return saved.hold(family.name, (reads, Findings(*found)), given)[1]


def _unpacked(content: bytes) -> tuple["array[int]", Findings]:
    reads, found = unpack_compressed(content)
    return array("I", reads), Findings(*found)


def _find(code: Code, family: Family) -> tuple[list[bytes], dict[str, int]]:
    store, found = code.store, list(family.find(code))
    outside = {each.id: each.file for each in found if isinstance(each, Outside)}
    # A link cites a line of its source, and the lines of a file are no part of its outline.
    for source in {each.source for each in found if isinstance(each, Link)} - outside.keys():
        store.whole_file(store.node(source).file)
    about = ((subject, each) for each in found if (subject := subject_of(each)))
    by_file = grouped((outside.get(subject) or store.node(subject).file, each) for subject, each in about)
    return packed_findings(found), {path: crc32(b"".join(packed_findings(each))) for path, each in by_file.items()}
