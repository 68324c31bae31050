"""Each folder of cases/ is a small program, with what javac binds its calls to in truth.tsv."""

import pytest

from kg_action.extract.export import site_rows
from kg_action.graph.model import EXTRACTED
from kg_action.verify.scoring import score_sites
from kg_action.verify.truth import read_truth
from tests.java.graphs import CASES, build, sources_in


@pytest.mark.parametrize("case", sorted(CASES.iterdir()), ids=lambda case: case.name)
def test_every_call_binds_as_javac_binds_it(case):
    built = build(sources_in(case))
    graph = built.graph()
    score = score_sites(read_truth(case / "truth.tsv"), site_rows(graph))
    assert [f"missing {miss}" for miss in score.missing] + [f"wrong {miss}" for miss in score.wrong] == []
    assert score.exact.right > 0
    assert built.problems == {}
    assert [edge for edge in graph.edges() if edge.provenance != EXTRACTED] == []
    assert [call for file in graph.files.values() for call in file.unresolved] == []
