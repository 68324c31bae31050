import json

from kg_action.live.inputs import read_questions
from kg_action.synth.repository import write_repository
from tests.support import kg, write_files

SOURCE = """
interface Priced { int price(); }
class Book implements Priced { public int price() { return 1; } }
class Toy implements Priced { public int price() { return 2; } }
class Shop {
    void open(Till till) { till.close(); }
    void viaLeft(Bank bank) { bank.settle(); }
    void viaRight(Bank bank) { bank.settle(); }
    void either(Bank bank) { viaLeft(bank); viaRight(bank); }
}
class Till { void close() { new Safe().lock(); } }
class Safe { void lock() { click(); } void click() {} }
class Bank { void settle() {} }
"""


def test_each_class_of_question_has_the_right_answer(tmp_path):
    write_files(tmp_path, {"Shop.java": SOURCE})
    result = kg("live", "questions", tmp_path, "--per-class", 20)
    assert "favour the graph" in result.stderr
    asked = {}
    for question in json.loads(result.stdout):
        assert question["prompt"].endswith("answer NO_SUCH_THING.")
        asked.setdefault(question["class"], {})[question["prompt"]] = question["expect"]

    def about(category, text):
        return [expect for prompt, expect in asked[category].items() if text in prompt]

    assert about("callers", "") == about("callers", "Bank.settle()") == [["Shop.viaLeft", "Shop.viaRight"]]
    assert about("implementations", "Priced") == [["Book", "Toy"]]
    assert about("path", "from Shop.open(Till) (in Shop.java) to Safe.click()") == [["Till.close", "Safe.lock"]]
    assert about("path", "from Shop.either") == []  # Two chains are equally short.
    assert about("trap", "Shop.open(Till)") == [["NO_SUCH_THING"]]
    assert about("trap", "Bank.settle()") == about("trap", "Book.price()") == []
    invented = [prompt for prompt in asked["trap"] if prompt.split(".")[1].partition("(")[0] + "(" not in SOURCE]
    assert len(invented) == len(asked["trap"]) - 2 > 0


def test_the_output_is_seeded_and_is_a_questions_file(tmp_path):
    write_repository(tmp_path / "synthetic", 80)
    first, again, other = (
        kg("live", "questions", tmp_path / "synthetic", "--seed", seed, env={"PYTHONHASHSEED": hash_seed}).stdout
        for seed, hash_seed in ((1, "1"), (1, "2"), (2, "1"))
    )
    assert first == again != other
    (tmp_path / "questions.json").write_text(first)
    assert [question.category for question in read_questions(tmp_path / "questions.json")].count("path") == 3


def test_a_folder_without_java_is_bad_input(tmp_path):
    result = kg("live", "questions", tmp_path)
    assert (result.code, result.stdout) == (2, "")
