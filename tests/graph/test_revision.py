import json

from kg_action.java import EXTRACTOR_REVISION
from tests.graph.revision import ADVICE, RECORD, changed_without_a_new_revision, observe


def test_extraction_changes_only_with_the_revision():
    recorded, observed = json.loads(RECORD.read_text()), observe()
    assert changed_without_a_new_revision(recorded, observed) == [], ADVICE
    assert recorded == {"revision": EXTRACTOR_REVISION, "graphs": observed}, "run `python -m tests.graph.revision`"
