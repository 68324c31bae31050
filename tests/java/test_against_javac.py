"""A real module of the JDK, scored against that JDK's own compiler."""

import zipfile
from pathlib import Path

import pytest

from kg_action.indexer.export import site_rows
from kg_action.verify.oracle import truth_of_folder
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

    graph = build(sources_in(tmp_path / MODULE)).graph()
    score = score_sites(truth_of_folder(tmp_path / MODULE, jdk), site_rows(graph))

    assert score.exact.true > 3000
    assert score.exact.precision >= 0.995, score.wrong[:20]
    assert score.exact.recall >= 0.99, score.missing[:20]
    assert score.ambiguous_share < 0.01
