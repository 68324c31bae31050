"""The first page of `impact` gives each direct user all its entry points, though each has one shortest chain."""

import re

import pytest

from kg_action.answers.ask import ask
from kg_action.answers.questions.key_values import without_values
from kg_action.answers.request import Request
from kg_action.answers.text.pages import render_page
from tests.answers.test_short_pages import SPRING, pages
from tests.frameworks.asking import application, member, question, rows


def under_each_heading(text):
    """Map each user that has a heading to the text below it."""
    _, *parts = re.split(r"\bTo ([\w.]+):\d+.*:\n", text)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def test_an_entry_point_stands_under_each_user_that_it_leads_to(tmp_path):
    source = """@RestController class Desk {
            @PostMapping("/check") void check() { Guard.check(); }
            @PostMapping("/login") void login() { Guard.lock(); } }
        class Guard {
            static void check() { Accounts.disable(); lock(); }
            static void lock() { Accounts.disable(); } }
        class Accounts { static void disable() {} }"""
    view = application(tmp_path, source, *SPRING)
    assert len(rows(question(view, "impact", "Accounts.disable"), "entry_points")) == 2
    groups = under_each_heading(pages(view, "impact", "Accounts.disable")[0])
    assert set(re.findall(r"POST (/\w+)", groups["Guard.lock"])) == {"/check", "/login"}


def test_chains_are_abridged_before_an_entry_point_is_left_out(tmp_path):
    steps = "".join(
        f"""@GetMapping("/r{n}") void route{n}() {{ aRatherLongFirstStepOfRoute{n}(); }}
        void aRatherLongFirstStepOfRoute{n}() {{ aRatherLongSecondStepOfRoute{n}(); }}
        void aRatherLongSecondStepOfRoute{n}() {{ aRatherLongThirdStepOfRoute{n}(); }}
        void aRatherLongThirdStepOfRoute{n}() {{ aRatherLongFourthStepOfRoute{n}(); }}
        void aRatherLongFourthStepOfRoute{n}() {{ Stock.list(); }}\n"""
        for n in range(24)
    )
    source = f"""@RestController class Desk {{ {steps} }}
        class Stock {{ static void list() {{ Ledger.note(); }} }} class Ledger {{ static void note() {{}} }}"""
    first = pages(application(tmp_path, source, *SPRING), "impact", "Ledger.note")[0]
    assert sorted(map(int, re.findall(r"GET /r(\d+)", first))) == list(range(24))
    assert first.count("FourthStep") == 1


def test_a_user_with_many_entry_points_names_its_callers(tmp_path):
    routes = "".join(f'@GetMapping("/r{n}") void route{n}() {{ Stock.by{n % 2}(); }}\n' for n in range(60))
    source = f"""@RestController class Desk {{ {routes} }}
        class Stock {{ static void by0() {{ list(); }} static void by1() {{ list(); }}
            static void idle() {{ list(); }} static void list() {{ Ledger.note(); }} }}
        class Ledger {{ static void note() {{}} }}"""
    first, *others = pages(application(tmp_path, source, *SPRING), "impact", "Ledger.note")
    heading = next(line for line in first.split("\n") if "To Stock.list" in line)
    assert set(re.findall(r"Stock\.(\w+)", heading)) == {"list", "by0", "by1", "idle"}
    assert set(re.findall(r"GET /r(\d+)", "".join([first, *others]))) == set(map(str, range(60)))


HANDLERS = "".join(
    f"@Component class Step{n} implements Step {{ public void take() {{ {'Ledger.log();' * (n < 2)} }} }}"
    for n in range(12)
)
STEPS = f"""{HANDLERS} interface Step {{ void take(); }}
    class Ledger {{ static void log() {{ note(); }} static void note() {{}} }}"""


def test_what_only_starts_a_loop_of_handlers_is_set_apart(tmp_path):
    source = f"""{STEPS}
        @Component class Loop implements Runnable {{ final List<Step> steps;
            Loop(List<Step> steps) {{ this.steps = steps; }}
            @Override public void run() {{ for (Step each : steps) each.take(); }}
            void start() {{ new Thread(this).start(); }} }}
        @Component class Boot {{ Loop loop; @jakarta.annotation.PostConstruct void up() {{ loop.start(); }} }}
        @RestController class Desk {{ Loop loop; @PostMapping("/now") void now() {{ loop.run(); }} }}"""
    view = application(tmp_path, source, *SPRING)
    answer = question(view, "impact", "Ledger.note")
    assert {member(row["id"]) for row in rows(answer, "entry_points")} == {"Desk.now", "Loop.run"}
    assert [(member(row["id"]), row["provenance"]) for row in rows(answer, "starters")] == [("Boot.up", "AMBIGUOUS")]


def test_an_open_dispatch_names_what_triggers_its_place(tmp_path):
    keyed = STEPS.replace("Step { public", "Step { public String key() { return getClass().getName(); } public")
    source = f"""{keyed.replace("{ void take(); }", "{ String key(); void take(); }")}
        @Component class Bus {{ Map<String, Step> steps = new HashMap<>();
            Bus(List<Step> all) {{ for (Step each : all) steps.put(each.key(), each); }}
            void send(String key) {{ steps.get(key).take(); }} }}
        @RestController class Desk {{ Bus bus;
            @PostMapping("/any") void any(String key) {{ bus.send(key); }}
            @PostMapping("/note") void note() {{ Ledger.note(); }} }}"""
    view = application(tmp_path, source, *SPRING)
    assert [row["trigger"] for row in rows(question(view, "impact", "Ledger.note"), "entry_points")] == ["POST /note"]
    group = under_each_heading(pages(view, "impact", "Ledger.note")[0])["Ledger.log"]
    assert "POST /any" in group and set(re.findall(r"Step\d+", group)) == {"Step0", "Step1"}


def test_the_default_of_a_key_stays_out_of_its_users_entry_points(tmp_path):
    source = """@RestController class Desk {
        @org.springframework.beans.factory.annotation.Value("${shop.rate}") int rate;
        @GetMapping("/${shop.prefix:secret}/rate") int rate() { return rate; } }"""
    view = application(tmp_path, source, *SPRING)
    for symbol in ("property:shop.prefix", "Desk.rate Desk.rate property:shop.prefix"):
        about_key = render_page(without_values(ask(view, Request("impact", symbol, is_first_page=True)))).text
        about_key = about_key[about_key.index("property:shop.prefix") :]
        assert "/rate: Desk.rate" in about_key and "secret" not in about_key


@pytest.mark.parametrize(
    ("body", "barred"),
    [
        ("if (strict) {", ["/off"]),
        ("if (!strict) { // lenient", ["/on"]),
        ("if (strict && size > 1) {", ["/off"]),
        ("if (strict) {\n     if (size > 1) {\n      size++;\n     } else", ["/off"]),
        ("if (strict || size > 1) {", []),
        ("strict |= size > 1;\n    if (strict) {", []),
    ],
)
def test_a_chain_says_so_if_the_flag_that_it_passes_bars_its_next_step(tmp_path, body, barred):
    source = f"""@RestController class Desk {{
  @GetMapping("/on") void on() {{ check(1, true); }}
  @GetMapping("/off") void off() {{ boolean strict = false; check(1, strict); }}
  @GetMapping("/both") void both() {{ check(1, false); check(2, true); }}
  @GetMapping("/later") void later(int n) {{ boolean strict = false; strict |= n > 1; check(1, strict); }}
  @GetMapping("/given") void given(boolean strict) {{ check(1, strict); }}
  void check(int size, boolean strict) {{
    {body}
      Ledger.note();
    }}
  }}
}}
class Ledger {{ static void note() {{}} }}"""
    text = pages(application(tmp_path, source, *SPRING), "impact", "Ledger.note")[0]
    assert len(re.findall(r"GET /\w+", text)) == 5
    assert re.findall(r"GET (/\w+).*(?:true|false) for strict", text) == barred
