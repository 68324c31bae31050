"""Match a request against routes, and order the matches as the framework does."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from kg_action.frameworks.findings import ANY_VERB, Route
from kg_action.frameworks.values.texts import (
    ANY_WORDS,
    MAYBE,
    NO,
    UNKNOWN,
    YES,
    TextIndex,
    Words,
    as_regexes_see,
    matches_regex,
    may_equal,
    with_defaults,
)
from kg_action.store.files import grouped

VERBS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE")

_BRACES = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_VARIABLE = re.compile(rf"(?<![$#]){_BRACES}")
_SEGMENT = re.compile(rf"/((?:{_BRACES}|[^/])*)")
_PART = re.compile(rf"({_BRACES}|[*?])")
_ORIGIN = re.compile(r"[a-zA-Z][\w+.-]*://[^/?]*")
_REQUEST = re.compile(rf"(?:(?i:({'|'.join((*VERBS, ANY_VERB))}))\s+)?((?:/|https?://).*)", re.DOTALL)
_SPANS_SEGMENTS = re.compile(r"\{\*.*\}|\*\*")
_JAX_RS_SPANS_SEGMENTS = re.compile(r"\{[^:]*:\s*\(?\.[*+].*\}")


class HttpRequest(NamedTuple):
    verb: str
    path: str
    query: str | None = None


class Match(NamedTuple):
    route: Route
    is_certain: bool


class RouteIndex:
    """Narrow many routes down to the few that `handlers_of` has to try for a request."""

    def __init__(self, routes: Iterable[Route]) -> None:
        by_verb: dict[str, list[tuple[Words, Route]]] = {}
        for route in routes:
            by_verb.setdefault(route.verb, []).extend((key, route) for key in _keys_of(route))
        self._by_verb = {verb: TextIndex(entries) for verb, entries in by_verb.items()}

    def candidates(self, request: HttpRequest) -> list[Route]:
        key = tuple(map(as_regexes_see, _requested_segments(request.path)))
        indexes = (store for verb, store in self._by_verb.items() if _takes_verb(verb, request.verb))
        return [route for store in indexes for route in store.find(key)]


def handlers_among(indexes: Iterable[RouteIndex], request: HttpRequest) -> list[Match]:
    return handlers_of([route for store in indexes for route in store.candidates(request)], request)


def parse_request(symbol: str) -> HttpRequest | None:
    """Read `POST /owners/7`, with or without the verb, a host and a query."""
    found = _REQUEST.fullmatch(symbol)
    return request_for((found[1] or ANY_VERB).upper(), found[2]) if found else None


def request_for(verb: str, url: str) -> HttpRequest:
    origin = _ORIGIN.match(url)
    url = url[origin.end() :] if origin else url
    # A variable's regular expression may hold a question mark.
    end = re.search(r"\?|#(?!\{)", re.sub(_BRACES, lambda found: "{" * len(found[0]), url))
    path, query = (url[: end.start()], url[end.start() :].partition("#")[0][1:]) if end else (url, None)
    return HttpRequest(verb, path if path.startswith("/") else f"/{path}", query)


def spelt_alike(routes: Sequence[Route], request: HttpRequest) -> list[Route]:
    """Return the routes whose very pattern the request spells, or else spells with other names for the variables."""
    fitting = [route for route in routes if _takes_verb(route.verb, request.verb)]
    for forms in ([(each, each) for each in fitting], [(each, _unmounted(each)) for each in fitting if each.mount]):
        for spell in (str, _without_names):
            wanted = spell(request.path)
            if found := [route for route, form in forms if spell(form.path) == wanted]:
                return [match.route for match in _best([Match(each, True) for each in found], request)]
    # A pattern is no URL to match, so it is compared with what follows a part that is not known.
    wanted = _without_names(request.path)
    ends = ((route, route.path.rpartition("<?>")[2]) for route in fitting if "<?>" in route.path and "{" in wanted)
    return [route for route, end in ends if has_literal(end) and wanted.endswith(_without_names(end))]


def handlers_of(routes: Sequence[Route], request: HttpRequest) -> list[Match]:
    """Return the route that wins. There are several if what decides between them is unknown."""
    fitting = [route for route in routes if _takes_verb(route.verb, request.verb)]
    winners = _winners(fitting, request)
    # Where mounts are left out, the routes rank in another order.
    mounted = grouped((_unmounted(route), route) for route in fitting if route.mount)
    bare = _winners([*mounted, *(route for route in fitting if not route.mount)], request) if mounted else []
    winners += [Match(route, is_certain) for form, is_certain in bare for route in mounted.get(form, ())]
    certain = {route for route, is_certain in winners if is_certain}
    return list(dict.fromkeys(Match(route, route in certain) for route, _ in winners))


def has_literal(path: str) -> bool:
    """Say whether a path rules out more than some numbers of segments."""
    return bool(_VARIABLE.sub("", with_defaults(path)).strip(f"/*{UNKNOWN}"))


def _winners(routes: Iterable[Route], request: HttpRequest) -> list[Match]:
    wanted = _requested_segments(request.path)
    fits = ((route, _fit_of(route, wanted)) for route in routes)
    return _best([Match(route, fit == YES) for route, fit in fits if fit], request)


@lru_cache(maxsize=10_000)
def _unmounted(route: Route) -> Route:
    return route._replace(path=route.path.removeprefix(route.mount) or "/", mount="")


def _best(matches: list[Match], request: HttpRequest) -> list[Match]:
    verbs = [request.verb] if request.verb != ANY_VERB else sorted({match.route.verb for match in matches})
    winners: list[Match] = []
    for verb in verbs:
        contenders = [each for each in matches if each.route.verb in (verb, ANY_VERB) or request.verb != ANY_VERB]
        meeting = [each for each in contenders if _meets(each.route.parameters, request.query or "")]
        # Without a query the asker may mean any of them, so the conditions only choose where they can.
        meeting = meeting or (contenders if request.query is None or UNKNOWN in request.query else [])
        winners += _first_sure(meeting, verb, is_query_known=request.query is not None)
    return list(dict.fromkeys(winners))


def _first_sure(matches: Iterable[Match], verb: str, *, is_query_known: bool) -> list[Match]:
    """Take routes in order until one is sure to be taken. Those that tie with it belong to other applications."""
    found: list[Match] = []
    last = None
    for match in sorted(matches, key=lambda match: _rank(match.route, verb)):
        if last is not None and _rank(match.route, verb) != last:
            break
        found.append(match)
        if match.is_certain and not match.route.has_other_conditions and (is_query_known or not match.route.parameters):
            last = _rank(match.route, verb)
    return found


@lru_cache(maxsize=10_000)
def _rank(route: Route, verb: str) -> tuple[int, ...]:
    """Follow Spring's PathPattern and RequestMappingInfo, or section 3.7.2 of the Jakarta REST specification."""
    path, variables = with_defaults(route.path), _VARIABLE.findall(route.path)
    literal = _VARIABLE.sub("", path)
    if route.is_jax_rs:
        with_regex = sum(":" in variable for variable in variables)
        order = (0, -len(_VARIABLE.sub("", route.class_path)), -len(literal), -len(variables), -with_regex)
    else:
        length = len(literal) + len(variables)
        is_catch_all = bool(_SPANS_SEGMENTS.fullmatch(path.rpartition("/")[2]))
        score = len(variables) + 100 * literal.replace("**", "*").count("*")
        order = (is_catch_all, -length if is_catch_all else 0, score, -length, -len(route.parameters))
    return (UNKNOWN in path, *order, not route.has_other_conditions, (route.verb != verb) + (route.verb == ANY_VERB))


def _takes_verb(served: str, requested: str) -> bool:
    return ANY_VERB in (served, requested) or served == requested or (served, requested) == ("GET", "HEAD")


def _meets(conditions: Iterable[str], query: str) -> bool:
    given = dict(reversed([unquote(each).partition("=")[::2] for each in query.split("&")]))
    for condition in conditions:
        name, equals, value = condition.partition("=")
        holds = given.get(name.strip("!")) == value if equals else name.strip("!") in given
        if holds == ("!" in name):
            return False
    return True


def _without_names(path: str) -> str:
    return _VARIABLE.sub("{}", path)


@lru_cache(maxsize=10_000)
def _segments(path: str) -> tuple[str, ...]:
    return tuple(_SEGMENT.findall(path))


@lru_cache(maxsize=1000)
def _requested_segments(path: str) -> tuple[str, ...]:
    return tuple(unquote(each.partition(";")[0]) for each in _segments(_VARIABLE.sub(UNKNOWN, with_defaults(path))))


def _keys_of(route: Route) -> Iterator[Words]:
    for path in dict.fromkeys((route.path, route.path.removeprefix(route.mount) or "/")):
        pattern = _segments(with_defaults(path))
        key = tuple(_outline(segment, route.is_jax_rs) for segment in pattern)
        yield from (key, (*key, "")) if route.is_jax_rs else (key,)


@lru_cache(maxsize=10_000)
def _outline(segment: str, is_jax_rs: bool) -> str:
    """Return what is sure about the text that a segment matches."""
    if segment == UNKNOWN or _spans_segments(segment, is_jax_rs):
        return ANY_WORDS
    # A regular expression that is never run may match in spite of the literal parts, as may one with alternatives.
    if _PART.search(segment) and (("|" in segment and ")" in segment) or _regex_fit(segment, "") == MAYBE):
        return UNKNOWN
    return _PART.sub(UNKNOWN, segment)


def _spans_segments(segment: str, is_jax_rs: bool) -> bool:
    return bool((_JAX_RS_SPANS_SEGMENTS if is_jax_rs else _SPANS_SEGMENTS).fullmatch(segment))


def _fit_of(route: Route, wanted: tuple[str, ...]) -> int:
    if route.is_jax_rs and len(wanted) > 1 and not wanted[-1]:
        wanted = wanted[:-1]  # JAX-RS ignores a trailing slash.
    return _fit(_segments(with_defaults(route.path)), wanted, route.is_jax_rs)


def _fit(pattern: Sequence[str], wanted: Sequence[str], is_jax_rs: bool) -> int:
    """Work along the pattern, keeping how well it can have matched each number of the request's segments."""
    best = {0: YES}
    for segment in pattern:
        following: dict[int, int] = {}
        spans = _spans_segments(segment, is_jax_rs)
        for used, fit in best.items():
            if spans or segment == UNKNOWN:  # A placeholder may stand for any number of segments.
                reached = dict.fromkeys(range(used, len(wanted) + 1), fit if spans else MAYBE)
            else:
                reached = {used + 1: min(fit, _segment_fit(segment, wanted[used]))} if used < len(wanted) else {}
            following |= {count: each for count, each in reached.items() if each > following.get(count, NO)}
        if not (best := following):
            return NO
    return best.get(len(wanted), NO)


@lru_cache(maxsize=2**16)
def _segment_fit(segment: str, text: str) -> int:
    parts = _PART.split(segment)
    if len(parts) == 1:
        return may_equal(segment, text)
    if UNKNOWN in text or UNKNOWN in segment:
        is_one_variable = parts[::2] == ["", ""] and ":" not in segment
        return YES if is_one_variable else may_equal(_PART.sub(UNKNOWN, segment), text)
    return _regex_fit(segment, text)


def _regex_fit(segment: str, text: str) -> int:
    parts = _PART.split(segment)
    pieces = [_regex_of(part) if position % 2 else re.escape(part) for position, part in enumerate(parts)]
    return matches_regex("".join(pieces), text)


def _regex_of(part: str) -> str:
    if part in ("*", "?"):
        return ".*" if part == "*" else "."
    regex = part[1:-1].partition(":")[2].strip()
    return f"(?:{regex})" if regex else ".+"
