"""What `search` finds, and in which order."""

import json
import re

import pytest

from kg_action.answers.ask import ask
from kg_action.answers.request import Request
from kg_action.answers.text.pages import render_page
from tests.answers.shop import view_in
from tests.support import kg, write_files

MAIN = "src/main/java/yard/"
FILES = {
    f"{MAIN}Berths.java": """/* Licensed under the Zeppelin licence. */
package yard;

public class Berths implements Moorings {
    static final int MAX_DRAUGHT = 12; // Measured at ebb.
    static { System.setProperty("tide.source", "almanac"); }
    int fee;

    /**
     * Charges the ship for the hours by which it <b>overstayed</b>.
     * @author Quentin
     */
    void settleFees(long id) {}

    void parseHTTPHeaders() {}
    void decodeBase64() {}
    void findByUserName(String captain) {}
    void removeWreck() { String link = "http://salvage.example/*"; char quote = '"'; }
    public void tieUp() { new Runnable() { public void run() { lowerFenders(); } }; }
    void lowerFenders() {}

    void refuse(long id) {
        throw new IllegalStateException("Ship " + id + " does not fit this berth, so it must wait at anchor");
    }
    void warn(String flag) { throw new IllegalStateException("Unknown flag: " + flag); }
    void unknownFlag() {}
    void shipDoesNotFitBerthMustWaitAtAnchor() {}

    /** 取消超时订单 */
    void sweep() {}
    /** Gebühren für Kräne. */
    void bill() {}
    void bill(int times) {}
}
""",
    f"{MAIN}Moorings.java": """package yard;
public interface Moorings {
    /** Makes the hawsers fast. */
    void tieUp();
}
""",
    f"{MAIN}Signal.java": 'package yard;\nenum Signal { RED("halt"), GREEN("proceed"); Signal(String meaning) {} }\n',
    f"{MAIN}Desk.java": """package yard;
import io.swagger.v3.oas.annotations.Operation;
import org.springframework.web.bind.annotation.*;

@RestController
@RequestMapping("/pilots")
class Desk {
    @Operation(summary = "Dismiss somebody")
    @DeleteMapping("/{id}")
    void drop(long id) {}
}
""",
    f"{MAIN}Cargo.java": "package yard;\n@lombok.Data class Cargo { int tonnage; }\n",
    f"{MAIN}CargoSwagger.java": """package yard;
import io.swagger.v3.oas.annotations.media.Schema;
class CargoSwagger { @Schema(description = "tonnage") public int tonnage; }
""",
    f"{MAIN}other/Cargo.java": "package yard.other;\nclass Cargo { void weigh() {} int weigh; }\n",
    "src/test/java/yard/BerthsTest.java": "package yard;\nclass BerthsTest { void chargesShipThatOverstayed() {} }\n",
}


@pytest.fixture(scope="module")
def yard(tmp_path_factory):
    return view_in(tmp_path_factory.mktemp("yard"), FILES)


def rows(view, words, **options):
    return [row for section in ask(view, Request("search", words, **options)).sections for row in section.rows]


def found(view, words, **options):
    return [row.node.id.removeprefix("yard.") for row in rows(view, words, **options)]


@pytest.mark.parametrize(
    ("words", "best"),
    [
        ("where do we charge for overstaying", "Berths#settleFees(long)"),
        ("settling a fee with a gondola", "Berths#settleFees(long)"),
        ("http header", "Berths#parseHTTPHeaders()"),
        ("base 64", "Berths#decodeBase64()"),
        ("maximum draught", "Berths#MAX_DRAUGHT"),
        ("username", "Berths#findByUserName(String)"),
        ("captain", "Berths#findByUserName(String)"),
        ("erase", "Berths#removeWreck()"),
        ("salvage", "Berths#removeWreck()"),
        ("ebb", "Berths#MAX_DRAUGHT"),
        ("almanac", "Berths"),
        ("proceed", "Signal#GREEN"),
        ("halt", "Signal#RED"),
        ("dismissing", "Desk#drop(long)"),
        ("delete a pilot", "Desk#drop(long)"),
        ("超时", "Berths#sweep()"),
        ("订单超时怎么取消", "Berths#sweep()"),
        ("GEBUHREN", "Berths#bill()"),
        ("Kra\u0308ne", "Berths#bill()"),
        ("Ship 7 does not fit this berth, so it must wait at anchor", "Berths#refuse(long)"),
        ("so it must wait at anchor", "Berths#refuse(long)"),
        ("Unknown flag: zulu", "Berths#warn(String)"),
        ("unknown flag", "Berths#unknownFlag()"),
        ("lowerFenders", "Berths#lowerFenders()"),
        ("other.Cargo", "other.Cargo"),
        ("chargesShipThatOverstayed", "BerthsTest#chargesShipThatOverstayed()"),
        ('NEAR(wreck* "^x" OR -y:z) AND {', "Berths#removeWreck()"),
    ],
)
def test_the_best_match(yard, words, best):
    assert found(yard, words)[0] == best


@pytest.mark.parametrize("words", ["zeppelin", "quentin", "where do we", '"', "*", "_", "\udcff"])
def test_licences_authors_filler_and_punctuation_match_nothing(yard, words):
    assert ask(yard, Request("search", words)).status == "not_found"


def test_production_code_comes_first_and_filters_apply(yard):
    words, test = "charges ship that overstayed", "BerthsTest#chargesShipThatOverstayed()"
    assert found(yard, words)[0] == "Berths#settleFees(long)"
    assert found(yard, words)[-1] == test
    assert test not in found(yard, words, tests="exclude")
    assert found(yard, words, tests="only") == [test]
    assert found(yard, "cargo", path="other")[0] == "other.Cargo"
    assert {row.node.file for row in rows(yard, "cargo", path="other")} == {f"{MAIN}other/Cargo.java"}


def test_a_sole_implementation_stands_for_its_interface(yard):
    assert found(yard, "hawser") == ["Berths#tieUp()"]
    assert "Moorings#tieUp()" not in found(yard, "tie up")
    assert found(yard, "hawser", path="Moorings.java") == ["Moorings#tieUp()"]


def test_an_interface_with_two_implementations_keeps_its_row(tmp_path):
    buoys = {f"{MAIN}Buoys.java": "package yard;\nclass Buoys implements Moorings { public void tieUp() {} }\n"}
    assert found(view_in(tmp_path, FILES | buoys), "hawser") == ["Moorings#tieUp()"]


def test_generated_members_are_left_out_and_swagger_shells_come_late(yard):
    matches = found(yard, "tonnage")
    assert matches[0] == "Cargo#tonnage"
    assert not [each for each in matches if "etTonnage" in each]


def test_a_row_shows_its_place_its_route_and_what_matched(yard):
    (row,) = rows(yard, "dismiss")
    assert (row.node.file, row.lines, row.trigger) == (f"{MAIN}Desk.java", (10,), "DELETE /pilots/{id}")
    assert "Dismiss somebody" in row.note
    assert "Charges" not in rows(yard, "settle fees")[0].note


@pytest.mark.parametrize("words", ["bill", "weigh cargo", "signal", "fee", "draught"])
def test_each_row_gives_a_symbol_that_explore_takes(yard, words):
    assert rows(yard, words)
    for row in rows(yard, words):
        assert ask(yard, Request("explore", row.note.split()[0])).subject.id == row.node.id


def test_the_cursor_gives_the_rows_after_a_short_first_page(tmp_path):
    cranes = "".join(f"void liftCrate{number}() {{}}\n" for number in range(15))
    view = view_in(tmp_path, {"Crane.java": f"class Crane {{\n{cranes}}}"})
    first = render_page(ask(view, Request("search", "lift", is_first_page=True))).text
    cursor = re.search(r"cursor ([\w-]+)", first)[1]
    second = render_page(ask(view, Request("search", "lift", cursor=cursor)), cursor).text
    shown, following = (re.findall(r"liftCrate(\d+)", page) for page in (first, second))
    assert len(shown) == 8
    assert sorted(map(int, shown + following)) == list(range(15))


def test_a_graph_file_is_searched_by_names(tmp_path):
    write_files(tmp_path, FILES)
    assert kg("extract", cwd=tmp_path).code == 0
    (graph,) = tmp_path.rglob("graph.json")
    answer = json.loads(kg("search", "settling", "fees", "--graph", graph, "--json").stdout)
    assert answer["sections"][0]["rows"][0]["id"] == "yard.Berths#settleFees(long)"
    assert len(answer["notes"]) == 1
