"""Say whether the host in a URL may be the one that serves a route of the project."""

import ipaddress

from kg_action.frameworks.findings import Route
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.web.client_urls import ORIGIN
from kg_action.graph import ids

# A host that ends so, or with a country's two letters, is on the internet. Any other is a service nearby.
_PUBLIC_DOMAINS = frozenset(
    ("com", "org", "net", "edu", "gov", "mil", "int", "info", "biz", "dev", "app", "cloud", "tech", "xyz", "aws")
)
_CODE_HOSTS = ("github", "gitlab", "gitee", "bitbucket", "sourceforge", "googlecode")  # Packages are named for these.
_ON_ANY_DOMAIN = ("api", "app", "auth", "www", "web", "rest", "login", "accounts")


def host_of(url: str) -> str:
    origin = ORIGIN.match(url)
    return (origin["host"] or "").rpartition("@")[2].partition(":")[0] if origin else ""


def may_host(code: Code, host: str, route: Route) -> bool:
    """A host on the internet is the project's only if it is named like the handler's package or module."""
    *names, last = host.lower().split(".")
    if last.isdigit():
        return not _is_public_address(host)
    if not names or not _is_public_domain(last) or names[-1] == "example":
        return True
    owners = {each for each in ids.package_of(route.member).split(".")[:2] if not _is_public_domain(each)}
    is_service = len(names) > 1 and names[0] == module_name(code, route) and names[0] not in _ON_ANY_DOMAIN
    return is_service or not owners.difference(_CODE_HOSTS).isdisjoint(names[-2:])


def module_name(code: Code, route: Route) -> str | None:
    return code.module_of(code.store.node(route.member).file).rpartition("/")[2] or None


def _is_public_domain(name: str) -> bool:
    return name in _PUBLIC_DOMAINS or len(name) == len("uk")


def _is_public_address(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_global
    except ValueError:
        return False
