"""One set of rules holds at every size, and a larger change costs no more than its share."""

import json

import pytest

import kg_action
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


def untested_classes(size):
    files = {f"src/main/java/K{n}.java": f"class K{n} {{ int size() {{ return 1; }} }}" for n in range(size)}
    return files | {"src/test/java/K0Test.java": "class K0Test { @org.junit.Test void t() { new K0().size(); } }"}


def one_class_with_a_test_for_each_method(size):
    methods = "\n".join(f"int m{n}() {{ return 1; }}" for n in range(size))
    tests = {
        f"src/test/java/K{n}Test.java": f"class K{n}Test {{ @org.junit.Test void t() {{ new K().m{n}(); }} }}"
        for n in range(size)
    }
    return tests | {"src/main/java/K.java": f"class K {{ {methods} }}"}


@pytest.mark.parametrize("shape", [untested_classes, one_class_with_a_test_for_each_method])
@pytest.mark.parametrize("command", ["report", "impact", "tests"])
def test_a_further_change_costs_no_more_than_the_one_before(tmp_path, monkeypatch, capfd, command, shape):
    monkeypatch.setenv("KG_ACTION_WORKERS", "1")
    monkeypatch.setattr("gc.freeze", lambda: None)

    def lines_for(size):
        repo, files = Repo(tmp_path / str(size)), shape(size)
        repo.write(files)
        repo.commit()
        repo.write({path: text.replace("return 1", "return 2") for path, text in files.items()})
        monkeypatch.chdir(repo.root)
        # How often the standard library polls git is chance, so only our own lines count.
        lines = lines_run(lambda: main([command, "--base", "main"]), kg_action.__path__[0])
        assert "K0Test" in capfd.readouterr().out
        return lines

    lines_for(3)  # The first run also imports modules.
    low, middle, high = map(lines_for, (120, 170, 220))
    assert high - middle < 1.03 * (middle - low)
