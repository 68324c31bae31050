"""An index finds all that trying every candidate finds."""

import itertools
import random

import pytest

from kg_action.frameworks.findings import Route
from kg_action.frameworks.values.scopes import Scopes
from kg_action.frameworks.values.texts import UNKNOWN, TextIndex, matches_regex, name_keys, regex_outlines, same_name
from kg_action.frameworks.web.url_patterns import HttpRequest, RouteIndex, handlers_among, handlers_of
from tests.frameworks.asking import application

PATTERNS = (
    *("a", "b", "ab", "a.b", "a", "b", "", "{x}", "*", "a*", "*b", "*a*", "a?", "{x}.b", "a{x}b{y}"),
    *("**", "{*rest}", "{x:.*}", "{x:[ab]+}", "b{x:(a)+}", "b{x:a|b}", "b{x:b)|(a}", r"b{x:\p{L}}"),
    *("<?>", "a<?>", "<?>b", "${p}", "${p:a}", "a${p}{x}"),
)
TEXTS = (
    *("a", "b", "ab", "ba", "a.b", "aaba", "a", "b", "", "%61", "a;v=1", "{id}", "${p}", "c" * 300),
    *(UNKNOWN, f"a{UNKNOWN}", f"{UNKNOWN}b", f"{UNKNOWN}a{UNKNOWN}"),
)


def joined(chance, parts, separator="", longest=4):
    return separator.join(chance.choices(parts, k=chance.randint(1, longest)))


@pytest.mark.parametrize("seed", range(3))
def test_the_route_index_finds_what_trying_every_route_finds(seed):
    chance = random.Random(seed)
    routes = [
        Route(
            f"A#on{number}()",
            chance.choice(("GET", "POST", "ANY")),
            "/" + joined(chance, PATTERNS, "/"),
            is_jax_rs=chance.random() < 0.3,
            mount=chance.choice(("", "", "/a")),
        )
        for number in range(120)
    ]
    index, matched = RouteIndex(routes), 0
    for _ in range(100):
        request = HttpRequest(chance.choice(("GET", "HEAD", "POST", "ANY")), "/" + joined(chance, TEXTS, "/"))
        # One by one, since a route that wins would hide the loss of those that it beats.
        fitting = {route for route in routes if handlers_of([route], request)}
        assert fitting <= set(index.candidates(request)), request
        assert set(handlers_among([index], request)) == set(handlers_of(routes, request)), request
        matched += len(fitting)
    assert matched > 100


def test_names_are_found_whichever_side_has_unknown_parts():
    chance = random.Random(0)
    names = {joined(chance, ("a", "b", "ab", ".", UNKNOWN, "${p}", "${p:a}", "${q:}", "#{x}")) for _ in range(200)}
    index = TextIndex((key, name) for name in names for key in name_keys(name))
    for other in names:
        assert {name for name in names if same_name(name, other)} <= set(index.find(*name_keys(other))), other


def test_what_a_regular_expression_matches_fits_its_outline():
    chance = random.Random(0)
    tokens = (*"aab.*+?|^$()", r"\.", r"\w", "[a|]", "[]a]", "{0,2}", "{", "(a|b)", "(?:b)", "(?i)", r"\x61")
    regexes = {joined(chance, tokens, longest=5) for _ in range(400)}
    index = TextIndex(((outline,), regex) for regex in regexes for outline in regex_outlines(regex))
    for text in ("".join(each) for length in range(4) for each in itertools.product("aAb.", repeat=length)):
        assert {regex for regex in regexes if matches_regex(regex, text)} <= set(index.find((text,))), text


def test_scopes_hold_what_is_visible_and_nothing_twice(tmp_path):
    folders = ("", "src/main/a/", "src/test/", "src/test/a/", "src/test/a/b/", "src/test/ab/", "m/src/test/a/", "src/")
    paths = [folder + name for folder in folders for name in ("A.java", "ATest.java")]
    code = application(tmp_path, "").wiring.code
    scopes = Scopes(code, ((path, path) for path in paths), list)
    for path in paths:
        assert sorted(itertools.chain(*scopes.seen_from(path))) == sorted(
            each for each in paths if code.is_visible_from(path, each)
        )
        assert sorted(itertools.chain(*scopes.seeing(path))) == sorted(
            each for each in paths if code.is_visible_from(each, path)
        )
