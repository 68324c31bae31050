"""Find the servlets and filters that annotations or Spring Boot's registration beans map to URLs."""

from collections.abc import Iterable, Iterator

from kg_action.frameworks.findings import ANY_VERB, EntryPoint, Family, Finding, Gap, Route
from kg_action.frameworks.values.classes import in_jakarta
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.evaluation import Site, Term
from kg_action.frameworks.values.texts import UNKNOWN, shown
from kg_action.frameworks.web.spring_web import join
from kg_action.frameworks.web.url_patterns import VERBS, has_literal
from kg_action.graph import ids
from kg_action.graph.references import PROJECT, Binding
from kg_action.settings import CALLBACK, HTTP
from kg_action.store.hierarchy import split_type
from kg_action.wording import listed

WEB_SERVLET = in_jakarta("servlet.annotation.WebServlet")
_WEB_FILTER = in_jakarta("servlet.annotation.WebFilter")
SERVLET_METHODS = {"service": ANY_VERB} | {f"do{verb.capitalize()}": verb for verb in VERBS}
_FILTER_METHODS = ("doFilter", "doFilterInternal")
_SERVLET_BEAN, _FILTER_BEAN = "ServletRegistrationBean", "FilterRegistrationBean"
_SETTING_OBJECT = ("setServlet", "setFilter")
_SETTING_PATTERNS = ("addUrlMappings", "setUrlMappings", "addUrlPatterns", "setUrlPatterns")
_LISTING = ("of", "asList", "singleton", "singletonList")
# A servlet that extends one of these hands requests on to the handlers behind it.
_DISPATCHERS = (
    "DispatcherServlet",
    "ServletContainer",
    "HttpServletDispatcher",
    "CXFServlet",
    "CXFNonSpringJaxrsServlet",
)
_OF_OTHER_HANDLERS = ("Controller", "RestController", "RouterFunction")
_RESOURCES = in_jakarta("ws.rs.Path")


def servlet_routes(code: Code, class_id: str, patterns: Iterable[str], note: str = "") -> Iterator[Route | EntryPoint]:
    """A servlet must not hide the other handlers, since a test may reach those with no servlet container."""
    if not (methods := code.hierarchy.methods(class_id, SERVLET_METHODS)):
        return
    store = code.store
    has_rivals = any(map(store.files_naming_outside, _OF_OTHER_HANDLERS)) or bool(code.annotations.bearers(_RESOURCES))
    is_dispatcher = not set(map(ids.type_name, code.hierarchy.ancestors_of(class_id))).isdisjoint(_DISPATCHERS)
    for path in map(_path_of, patterns):
        is_matched = not is_dispatcher and (path == "/" or has_literal(path) or (path == "/**" and not has_rivals))
        for method in methods:
            route = Route(method.id, SERVLET_METHODS[method.name], path, note, has_other_conditions=has_rivals)
            route = route._replace(served_by=class_id) if class_id != method.owner else route
            yield route if is_matched else route.entry_point


def filter_entries(code: Code, class_id: str, label: str, patterns: Iterable[str], note: str = "") -> list[EntryPoint]:
    trigger = shown(" ".join((label, *dict.fromkeys(patterns))))
    return [EntryPoint(each.id, CALLBACK, trigger, note) for each in code.hierarchy.methods(class_id, _FILTER_METHODS)]


def _path_of(pattern: str) -> str:
    """Spell a pattern of the Servlet specification (section 12.2) as a route. `/` is the default servlet's."""
    if pattern.startswith("*"):
        return shown(f"/**/{pattern}")
    return "/**" if pattern == "/" else shown(join(pattern.replace("/*", "/**")))


def _find(code: Code) -> Iterator[Finding]:
    for servlet in code.annotations.bearers(WEB_SERVLET):
        for use in code.annotations.on(servlet.id, WEB_SERVLET):
            yield from servlet_routes(code, servlet.id, code.texts(use.first("value", "urlPatterns")))
    for cls in code.annotations.bearers(_WEB_FILTER):
        for use in code.annotations.on(cls.id, _WEB_FILTER):
            patterns = [*code.texts(use.first("value", "urlPatterns")), *code.texts(use.first("servletNames"))]
            yield from filter_entries(code, cls.id, use.label, patterns)
    unread = {site.path for site in code.sites("addServlet", _is_outside, lambda path: not code.is_test(path))}
    for bean in (_SERVLET_BEAN, _FILTER_BEAN):
        for site in code.sites(bean, _is_outside):
            found = list(_registered(code, site, bean))
            unread.update([site.path] if bean == _SERVLET_BEAN and not found and not code.is_test(site.path) else [])
            yield from found
    if unread:
        yield Gap(HTTP, f"Code registers servlets whose routes are not listed: {listed(sorted(unread))}.")


def _registered(code: Code, made: Site, bean: str) -> Iterator[Finding]:
    objects = [made.argument(0), *(each.argument(0) for each in code.calls_on_result_of(made, _SETTING_OBJECT))]
    given = [term for term in made.arguments[1:] if term.type != "boolean" and bean == _SERVLET_BEAN]
    given += [term for site in code.calls_on_result_of(made, _SETTING_PATTERNS) for term in site.arguments]
    patterns = [text for term in given for text in _patterns(code, term)] or ["/*"]
    for cls in dict.fromkeys(cls for term in objects for cls in _classes_of(code, term)):
        if bean == _SERVLET_BEAN:
            yield from servlet_routes(code, cls, patterns)
        else:
            yield from filter_entries(code, cls, bean, patterns)


def _patterns(code: Code, term: Term) -> Iterator[str]:
    for leaf in code.leaves(term):
        site = code.evaluation().site_of(leaf)
        for each in site.arguments if site and site.call.name in _LISTING else [leaf]:
            yield from code.texts(each) or [UNKNOWN]


def _classes_of(code: Code, term: Term) -> list[str]:
    sites = filter(None, map(code.evaluation().site_of, code.leaves(term)))
    created = [site.call.receiver for site in sites if site.call.name == ids.CONSTRUCTOR_NAME]
    return [cls for each in created or [term.type] if code.store.declares(cls := split_type(each)[0])]


def _is_outside(binding: Binding) -> bool:
    return binding.origin != PROJECT


SERVLETS = Family(
    "servlets", _find, (*WEB_SERVLET, *_WEB_FILTER), (*SERVLET_METHODS, *_FILTER_METHODS), has_routes=True
)
