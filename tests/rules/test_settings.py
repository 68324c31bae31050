"""Rules that are malformed, that match nothing, or that a change loosens."""

import pytest

from tests.rules.yard import CORE_AVOIDS_WEB, PAGE

CLASSES = {"yard.web.Page": PAGE, "yard.core.A": "class A { org.lib.Json json; }", "yard.core.deep.B": "class B {}"}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('[[rules]]\nforbids = ["a"]', "`forbid`"),
        ('[[rules]]\nno-cycles = "a"', "`no_cycles`"),
        ('[[rules]]\nform = "a"\nforbid = "b"', "`from`"),
        ('[[rule]]\nforbid = "a"', "`rules`"),
        ('[rules]\nforbid = "a"', "[[rules]]"),
        ('forbid = "a"', "[[rules]]"),
        ('[[rules]]\nfrom = "a"', "forbid"),
        ('[[rules]]\nforbid = "a"\nstable = "b"', "[[rules]]"),
        ('[[rules]]\nfrom = "a"\nno_cycles = "b"', "`forbid`"),
        ('[[rules]]\nfrom = "a"\nforbid = "a"', '"a.*"'),
        ("[[rules]]\nforbid = []", "empty"),
        ("[[rules]]\nno_cycles = true", 'no_cycles = "'),
        ('[[rules]]\nforbid = "a"\ntests = "yes"', "tests = true"),
        ('[[rules]]\nforbid = "a"\nexclude = ["b"]', "`except`"),
        ('[[rules]]\nforbid = "..web.."', "`**.web`"),
        ('[[rules]]\nforbid = "Page::show"', "`Page#show`"),
        ('[[rules]]\nforbid = "new Date()"', "`Date#<init>()`"),
        ('[[rules]]\nforbid = "@Autowired"', "`Autowired`"),
        ('[[rules]]\nforbid = "Page#draw(int"', "`Page#draw(int)`"),
        ('[[rules]]\nforbid = "a.b, c.d"', "list"),
        (f"[[rules]]\nforbid = {[f'a.b{number}' for number in range(1001)]}", "1,000"),
    ],
)
def test_a_malformed_rule_is_refused_with_the_right_spelling(yard, text, said):
    yard.repo.write({".kg-action.toml": text})
    result = yard.run("rules")
    assert (result.code, said in result.stderr) == (2, True), result


@pytest.mark.parametrize(
    ("rule", "name", "nearest"),
    [
        ('from = "yard.cor"\nforbid = "yard.web"', "yard.cor", "yard.core"),
        ('forbid = ["yard.web", "yard.wbe"]', "yard.wbe", "yard.web"),
        ('forbid = "web"', "web", "yard.web"),
        ('forbid = "Pagee#show"', "Pagee#show", "Page#show"),
        ('forbid = "Page#shwo()"', "Page#shwo()", "Page#show()"),
        ('forbid = "Page#draw(long)"', "Page#draw(long)", "Page#draw(int)"),
        ('forbid = "org.libb"', "org.libb", "org.lib"),
        ('forbid = "System#exitt"', "System#exitt", None),
        ('forbid = "yard.web"\nexcept = "yard.cores"', "yard.cores", "yard.core"),
        ('no_cycles = "yard.core"', "yard.core", None),
        ('forbid = "yard.*"', "yard.*", None),
        ('no_cycles = "yrad"', "yrad", "yard"),
        ('no_unused = "yard.wb"', "yard.wb", "yard.web"),
        ('stable = "yard.api"', "yard.api", None),
    ],
)
def test_a_name_that_matches_nothing_is_never_silent(yard, rule, name, nearest):
    yard.start(rule, CLASSES)
    for judge in (yard.all, yard.new):
        judge()
        assert [(each["name"], each["nearest"]) for each in yard.found["unmatched"]] == [(name, nearest)]
    assert name in yard.run("rules").stderr


@pytest.mark.parametrize(
    "name", ["org.lib", "Json#any", "java.sql", "java.util.Date", "System#exit", "**.deep", "yard.web.*"]
)
def test_these_match(yard, name):
    yard.start(f'forbid = "{name}"', CLASSES)
    yard.all()
    assert yard.found["unmatched"] == []


BOTH = 'from = "yard.core"\nforbid = ["yard.web", "org.lib"]'


@pytest.mark.parametrize(
    ("rules", "above", "expected"),
    [
        ([], "", [("removes", [])]),
        (['no_cycles = "yard"'], "", [("removes", [])]),
        ([CORE_AVOIDS_WEB], "", [("loosens", ["org.lib"])]),
        ([BOTH.replace("yard.web", "yard.web.Page")], "", [("loosens", ["yard.web"])]),
        ([BOTH.replace("yard.core", "yard.core.deep")], "", [("loosens", ["yard.core"])]),
        (['forbid = ["yard", "org.lib"]'], "", [("loosens", ["yard.core"])]),
        ([BOTH + '\nexcept = "A"'], "", [("loosens", ["A"])]),
        ([BOTH], 'exclude = ["A.java"]', [("loosens", ["src/main/java/yard/core/A.java"])]),
        ([BOTH], 'exclude = ["generated/**"]', []),
        ([f'name = "Named"\n{BOTH}\ntests = true'], "", []),
        ([CORE_AVOIDS_WEB, 'forbid = "org"'], "", []),
    ],
)
def test_a_change_that_makes_the_rules_weaker_is_told(yard, rules, above, expected):
    yard.start(BOTH, CLASSES)
    yard.rules(*rules, above=above)
    yard.new()
    assert [(each["change"], each["dropped"]) for each in yard.found["loosened"]] == expected


@pytest.mark.parametrize(
    ("before", "after", "is_weaker"),
    [("**.web", "*.web", True), ("*.web", "**.web", False), ("yard.web", "yard", True), ("org.lib", "org", False)],
)
def test_one_name_in_place_of_another(yard, before, after, is_weaker):
    yard.start(f'forbid = "{before}"', CLASSES)
    yard.rules(f'forbid = "{after}"')
    yard.new()
    assert bool(yard.found["loosened"]) == is_weaker
