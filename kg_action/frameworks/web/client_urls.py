"""Work out the URL that a client's builders put together."""

import itertools
import re

from kg_action.frameworks.container.builders import Builders, Chain, name_of
from kg_action.frameworks.values.evaluation import Evaluation, Site, Term
from kg_action.frameworks.values.texts import UNKNOWN, with_defaults
from kg_action.graph.description import FunctionParameter, FunctionValue
from kg_action.store.hierarchy import simple_name

# These methods and constructors start a URL anew from their first argument.
_STARTING = frozenset(
    (
        *(
            "create",
            "baseUrl",
            "baseUri",
            "rootUri",
            "target",
            "newBuilder",
            "url",
            "parse",
            "of",
            "fromUri",
            "fromPath",
        ),
        *("fromUriString", "fromHttpUrl", "URI", "URL", "StringBuilder", "StringBuffer", "URIBuilder"),
        *("DefaultUriBuilderFactory", "uriBuilderFactory", "uriTemplateHandler", "setUriTemplateHandler"),
    )
)
_ADDING_SEGMENTS = frozenset(
    (
        "path",
        "pathSegment",
        "segment",
        "addPathSegment",
        "addPathSegments",
        "setPath",
        "appendPath",
        "appendPathSegments",
    )
)
_ADDING_PARAMETER = frozenset(("queryParam", "queryParamIfPresent", "addQueryParameter", "addParameter"))
_REPLACING_PATH = frozenset(("replacePath", "resolve", "encodedPath"))
# These give the same client or target for each use, so what is chained to one use leaves the others alone.
_IMMUTABLE = ("WebTarget", "WebClient", "RestClient", "URI", "HttpUrl", "String")
_MOST_URLS = 32
_DEEPEST = 8

# `with_defaults` leaves one slash after a scheme. An unknown start is taken for the whole origin.
ORIGIN = re.compile(rf"[a-zA-Z][\w+.-]*:/+(?P<host>[^/?]*)|{UNKNOWN}[:\d{UNKNOWN}]*")


class Urls:
    def __init__(self, builders: Builders, evaluation: Evaluation) -> None:
        self._builders = builders
        self._evaluation = evaluation
        self._depth = 0

    def of(self, term: Term) -> list[str]:
        """Return what a text, a URI, a builder or a client may stand for. A client stands for its base URL."""
        if self._depth > _DEEPEST:
            return [UNKNOWN]
        self._depth += 1
        found = [url for leaf in self._builders.injection.leaves(self._evaluation, term) for url in self._of_leaf(leaf)]
        self._depth -= 1
        return list(dict.fromkeys(found))[:_MOST_URLS]

    def after(self, chain: Chain) -> list[str]:
        urls = ["" if type(chain[0].call.on) is FunctionParameter or name_of(chain[0]) == "newInstance" else UNKNOWN]
        for site in chain:
            urls = self._after_call(urls, site)[:_MOST_URLS]
        return urls

    def _texts(self, term: Term) -> list[str]:
        return [with_defaults(each) if "${" in each else each for each in self._evaluation.texts(term)]

    def _of_leaf(self, leaf: Term) -> list[str]:
        evaluation = self._evaluation
        if type(leaf.value) is FunctionValue:  # It is given a builder that holds the client's base.
            return [url for each in self._builders.results_of(leaf) for url in self.of(each)]
        site = evaluation.site_of(leaf)
        if not site or site.call.receiver == "java.lang.String":
            return self._texts(leaf)
        last = self._builders.calls_on_variable(leaf) if name_of(site) == "RestTemplate" else []
        is_mutable = simple_name(site.call.receiver) not in _IMMUTABLE
        chains = self._builders.chains_to(evaluation, site, is_mutable=is_mutable)
        return [
            url
            for chain in chains
            for url in self.after([*chain, *(each for each in last if name_of(each) in _STARTING)])
        ]

    def _after_call(self, urls: list[str], site: Site) -> list[str]:
        name, arguments = name_of(site), site.arguments
        if not arguments:
            return [""] if name in ("StringBuilder", "StringBuffer") else urls
        if name in _STARTING or (name == "get" and simple_name(site.call.receiver) == "HttpUrl"):
            return self.of(arguments[0]) if name not in ("URI", "URL") or len(arguments) == 1 else [UNKNOWN]
        if name == "uri":
            return [against(url, each) for url in urls for each in self.of(arguments[0])]
        if name == "host":
            return [f"http://{each}{_split(url)[1]}" for url in urls for each in self._texts(arguments[0])]
        for argument in arguments if name in _ADDING_SEGMENTS else ():
            pairs = itertools.product(urls, self._texts(argument))
            urls = list(itertools.starmap(_with_segments, pairs))[:_MOST_URLS]
        if name not in (*_ADDING_PARAMETER, *_REPLACING_PATH, "append"):
            return urls
        pairs = itertools.product(urls, self._texts(arguments[0]))
        if name in _ADDING_PARAMETER:
            return [f"{url}{'&' if '?' in url else '?'}{each}={UNKNOWN}" for url, each in pairs]
        if name in _REPLACING_PATH:
            return [_split(url)[0] + each if each.startswith("/") else UNKNOWN for url, each in pairs]
        return list(dict.fromkeys(url + each for url, each in pairs))


def against(base: str, url: str) -> str:
    """A client puts its base before a URL that has no origin."""
    return url if ORIGIN.match(url) else _with_segments(base, url)


def _with_segments(url: str, segments: str) -> str:
    path, mark, query = url.partition("?")
    if not segments or segments.startswith("?"):
        return path + (segments or mark + query)
    return f"{path.rstrip('/')}/{segments.lstrip('/')}{mark}{query}"


def _split(url: str) -> tuple[str, str]:
    end = origin.end() if (origin := ORIGIN.match(url)) else 0
    return url[:end], url[end:]
