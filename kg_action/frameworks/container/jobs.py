"""Find the entry points to which nothing in the project leads: schedules, lifecycle methods, and a team's own."""

from collections.abc import Iterator
from typing import NamedTuple

from kg_action.frameworks.container.beans import BEAN, Beans
from kg_action.frameworks.findings import ANY_VERB, EntryPoint, Family, Finding, Gap, Route
from kg_action.frameworks.values.annotations import Use
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.texts import shown
from kg_action.frameworks.web.jax_rs import in_jakarta
from kg_action.frameworks.web.spring_web import join
from kg_action.frameworks.web.url_patterns import VERBS
from kg_action.graph import ids
from kg_action.graph.flags import PRIVATE, PUBLIC, STATIC
from kg_action.graph.model import METHOD, Node
from kg_action.settings import HTTP, LIFECYCLE, MESSAGE, SCHEDULE, SETTINGS_FILE

_KIND_OF_ANNOTATION = {
    "org.springframework.scheduling.annotation.Scheduled": SCHEDULE,
    "io.quarkus.scheduler.Scheduled": SCHEDULE,
    "io.micronaut.scheduling.annotation.Scheduled": SCHEDULE,
    "com.xxl.job.core.handler.annotation.XxlJob": SCHEDULE,
    **dict.fromkeys(in_jakarta("ejb.Schedule", "ejb.Timeout"), SCHEDULE),
    **dict.fromkeys((*BEAN, *in_jakarta("annotation.PostConstruct", "annotation.PreDestroy")), LIFECYCLE),
}


class _Callback(NamedTuple):
    kind: str
    types: tuple[str, ...]
    methods: dict[str, int]  # Each name has its number of parameters.


_CALLBACKS = (
    _Callback(LIFECYCLE, ("org.springframework.beans.factory.InitializingBean",), {"afterPropertiesSet": 0}),
    _Callback(LIFECYCLE, ("org.springframework.beans.factory.DisposableBean",), {"destroy": 0}),
    _Callback(
        LIFECYCLE, ("org.springframework.beans.factory.SmartInitializingSingleton",), {"afterSingletonsInstantiated": 0}
    ),
    _Callback(LIFECYCLE, ("org.springframework.boot.CommandLineRunner",), {"run": 1}),
    _Callback(LIFECYCLE, ("org.springframework.boot.ApplicationRunner",), {"run": 1}),
    _Callback(
        LIFECYCLE,
        ("org.springframework.context.Lifecycle", "org.springframework.context.SmartLifecycle"),
        {"start": 0, "stop": 0},
    ),
    _Callback(
        LIFECYCLE, in_jakarta("servlet.ServletContextListener"), {"contextInitialized": 1, "contextDestroyed": 1}
    ),
    _Callback(SCHEDULE, ("org.quartz.Job",), {"execute": 1}),
    _Callback(SCHEDULE, ("org.springframework.scheduling.quartz.QuartzJobBean",), {"executeInternal": 1}),
    _Callback(
        MESSAGE, (*in_jakarta("jms.MessageListener"), "org.springframework.amqp.core.MessageListener"), {"onMessage": 1}
    ),
    _Callback(MESSAGE, ("org.apache.rocketmq.spring.core.RocketMQListener",), {"onMessage": 1}),
)
_MAINS = ("main()", "main(String[])", "main(String...)")


def _find(code: Code) -> Iterator[Finding]:
    annotations, beans = tuple(_KIND_OF_ANNOTATION), Beans(code)
    for method in code.annotated_methods(annotations):
        for use in code.annotations.nearest(code.declarations_of(method), annotations):
            yield beans.entry_point(method, _KIND_OF_ANNOTATION[use.name], _trigger(code, use), use.name)
    for kind, types, methods in _CALLBACKS:
        for method in (each for name, arity in methods.items() for each in code.overrides(types, name, arity)):
            yield EntryPoint(method.id, kind, f"{ids.type_name(types[0])}.{method.name}")
    for method in code.store.named("main"):
        has_its_head = method.kind == METHOD and ids.member_key(method.id) in _MAINS and not method.flags & PRIVATE
        if has_its_head and code.store.described(method.id).type == "void":
            yield EntryPoint(method.id, LIFECYCLE, "main")


def _find_declared(code: Code) -> Iterator[Finding]:
    for written, kind in code.settings.entry_points:
        known = (*code.store.named(ids.type_name(written)), *code.store.outside_named(ids.type_name(written)))
        names = (
            written,
            *sorted(ids.qualified_name(node.id) for node in known if "." not in written and not ids.is_member(node.id)),
        )
        found = [
            entry for method, use in _declared_methods(code, names) for entry in _declared(code, method, use, kind)
        ]
        yield from found or [Gap(kind, f"No method bears @{written}, which {SETTINGS_FILE} names.")]


def _declared_methods(code: Code, names: tuple[str, ...]) -> Iterator[tuple[Node, Use]]:
    """On a class whose methods do not bear it, the annotation means all the public ones."""
    for method in code.annotated_methods(names):
        yield from ((method, use) for use in code.annotations.nearest(code.declarations_of(method), names))
    for cls in (node for node in code.annotations.bearers(names) if node.kind == "class"):
        methods = [each for each in code.store.members(cls.id) if each.kind == METHOD and not each.implicit]
        if not any(code.annotations.on(method.id, names) for method in methods):
            public = (each for each in methods if each.flags & (PUBLIC | STATIC) == PUBLIC)
            yield from ((method, use) for method in public for use in code.annotations.on(cls.id, names))


def _declared(code: Code, method: Node, use: Use, kind: str) -> list[Finding]:
    paths = code.texts(use.first("path", "value")) if kind == HTTP else []
    if not paths:
        return [EntryPoint(method.id, kind, _trigger(code, use))]
    of_class = [each for each in code.annotations.on(ids.owner_of(method.id), (use.name,)) if each.line != use.line]
    prefixes = [text for each in of_class for text in code.texts(each.first("path", "value"))] or [""]
    verbs = [
        each for each in (*code.spelt(use.first("method")).upper().split(","), use.label[1:].upper()) if each in VERBS
    ]
    return [
        Route(method.id, verb, shown(join(prefix, path)))
        for verb in verbs or [ANY_VERB]
        for prefix in prefixes
        for path in paths
    ]


def _trigger(code: Code, use: Use) -> str:
    arguments = (
        code.spelt(term) if name == "value" else f"{name}={code.spelt(term)}" for name, term in use.elements.items()
    )
    return " ".join((use.label, *arguments))


JOBS = Family(
    "jobs", _find, tuple(_KIND_OF_ANNOTATION), ("main", *(name for each in _CALLBACKS for name in each.methods))
)
DECLARED = Family("declared", _find_declared, has_routes=True)
