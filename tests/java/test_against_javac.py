"""A real module of the JDK, scored against that JDK's own compiler."""

import zipfile
from pathlib import Path

import pytest

from kg_action.extract.export import site_rows
from kg_action.snapshot.project import find_project
from kg_action.snapshot.worktree import WorkTree
from kg_action.verify.oracle import run_reference_oracle, truth_of_folder
from kg_action.verify.references import claimed_uses, score_references
from kg_action.verify.scoring import score_sites
from tests.java.graphs import build, sources_in
from tests.verify.jdk import require_jdk

MODULE = "java.net.http"


def test_a_jdk_module_meets_the_accuracy_target(tmp_path):
    jdk = require_jdk()
    archive = Path(jdk.java).resolve().parent.parent / "lib" / "src.zip"
    if not archive.exists():
        pytest.skip(f"the JDK's sources are not installed at {archive}")
    with zipfile.ZipFile(archive) as sources:
        sources.extractall(tmp_path, [name for name in sources.namelist() if name.startswith(f"{MODULE}/")])

    built = build(sources_in(tmp_path / MODULE))
    score = score_sites(truth_of_folder(tmp_path / MODULE, jdk), site_rows(built.graph()))

    assert score.exact.true > 3000
    assert score.exact.precision >= 0.995, score.wrong[:20]
    assert score.exact.recall >= 0.99, score.missing[:20]
    assert score.ambiguous_share < 0.01

    references = score_references(
        run_reference_oracle(WorkTree(find_project(tmp_path / MODULE)), jdk), claimed_uses(built)
    )
    for kind, figures in references.by_kind.items():
        assert figures.true > 500, kind
        assert figures.precision >= 0.999, references.wrong[:20]
        assert figures.recall >= 0.995, references.missing[:20]
