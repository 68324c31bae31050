"""One set of rules holds at every size, and a larger change costs no more than its share."""

import json

import pytest

from kg_action.cli.main import main
from tests.analysis.asking import JUPITER, unit
from tests.extract.test_growth import lines_run
from tests.support import Repo

BILL = {
    "src/main/java/app/Bill.java": unit(
        "public class Bill { public int getTotal() { return 1; } static Bill blank() { return new Bill(); } }"
    ),
    "src/test/java/app/BillTest.java": unit(
        "@SpringBootTest class BillTest { @Autowired Bill bill; @Test void shows() { System.out.println(bill); } }",
        *JUPITER,
        "org.springframework.beans.factory.annotation.Autowired",
        "org.springframework.boot.test.context.SpringBootTest",
    ),
    "src/test/java/app/OtherTest.java": unit("class OtherTest { @Test void idles() {} }", *JUPITER),
}


def test_thousands_of_unrelated_files_change_no_selection(repo):
    repo.write(BILL)
    small = json.loads(repo.kg("tests", "Bill.getTotal", "--json").stdout)
    repo.write({f"src/main/java/pad/P{number}.java": f"package pad; class P{number} {{}}" for number in range(5001)})
    large = json.loads(repo.kg("tests", "Bill.getTotal", "--json", env={"KG_ACTION_WORKERS": "2"}).stdout)
    assert (small["classes"], small["complete"]) == (["app.BillTest"], True)
    assert large == small


@pytest.mark.parametrize("command", ["report", "impact", "tests"])
def test_a_further_untested_change_costs_no_more_than_the_one_before(tmp_path, monkeypatch, capfd, command):
    monkeypatch.setenv("KG_ACTION_WORKERS", "1")
    monkeypatch.setattr("gc.freeze", lambda: None)

    def lines_for(size):
        repo = Repo(tmp_path / str(size))
        files = {f"src/main/java/K{n}.java": f"class K{n} {{ int size() {{ return 1; }} }}" for n in range(size)}
        repo.write(
            files | {"src/test/java/K0Test.java": "class K0Test { @org.junit.Test void t() { new K0().size(); } }"}
        )
        repo.commit()
        repo.write({path: text.replace("return 1", "return 2") for path, text in files.items()})
        monkeypatch.chdir(repo.root)
        lines = lines_run(lambda: main([command, "--base", "main"]))
        assert "K0Test" in capfd.readouterr().out
        return lines

    lines_for(3)  # The first run also imports modules.
    low, middle, high = map(lines_for, (120, 170, 220))
    assert high - middle < 1.03 * (middle - low)
