"""Say which tests start a container, and what a container or a test library creates without a call."""

from collections.abc import Iterator
from functools import partial

from kg_action.frameworks.container.beans import COMPONENTS
from kg_action.frameworks.values.classes import in_jakarta
from kg_action.frameworks.values.code import Code
from kg_action.graph import ids
from kg_action.graph.model import FIELD, Node
from kg_action.graph.references import LIBRARY, PROJECT, USES, References
from kg_action.store.files import File
from kg_action.store.reads import Memo

_BOOT = "org.springframework.boot"
_SLICES = (
    "WebMvc",
    "WebFlux",
    "DataJpa",
    "DataJdbc",
    "DataMongo",
    "DataRedis",
    "DataR2dbc",
    "Jdbc",
    "Jooq",
    "Json",
    "RestClient",
    "GraphQl",
)
# The packages of Spring Boot's annotations change between its versions, so these go by their simple names.
_STARTING_ANNOTATIONS = (
    *("SpringBootTest", "ContextConfiguration", "ContextHierarchy", "SpringJUnitConfig", "SpringJUnitWebConfig"),
    *("SpringRunner", "SpringJUnit4ClassRunner", "SpringExtension", "MybatisTest", "ApplicationModuleTest"),
    *("QuarkusTest", "MicronautTest", "Arquillian", "ArquillianExtension"),
    *(f"{each}Test" for each in _SLICES),
)
# To name one of these in a member's body is to start the application.
_LAUNCHERS = (
    "SpringApplication",
    "SpringApplicationBuilder",
    "ApplicationContextRunner",
    "WebApplicationContextRunner",
    *(
        f"{kind}ApplicationContext"
        for kind in ("AnnotationConfig", "AnnotationConfigWeb", "ClassPathXml", "GenericXml")
    ),
)
_CONTAINERS = ("ApplicationContext", "BeanFactory")  # So it is to create a library's class whose name ends so.
_MANAGED = (
    *COMPONENTS,
    *in_jakarta("inject.Singleton", "ejb.Stateless", "ejb.Singleton", "ws.rs.Path", "ws.rs.ext.Provider"),
    *in_jakarta(*(f"enterprise.context.{scope}" for scope in ("ApplicationScoped", "RequestScoped", "Dependent"))),
    f"{_BOOT}.context.properties.ConfigurationProperties",
    "org.mapstruct.Mapper",
)
_CREATING = ("InjectMocks", "Spy", "TestSubject", "Tested")
_STARTERS = frozenset((*_STARTING_ANNOTATIONS, *_LAUNCHERS))


class ContainerStarts:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._is_composed = Memo(code.store.reads, partial(_is_composed_of_starter, code))

    def in_file(self, file: File, references: References) -> Iterator[tuple[str, int]]:
        """Yield the declarations that start a container, each with its line. For an annotation, that is the class."""
        is_test = self._code.is_test(file.path)
        borne = {each for node in file.annotated for each in node.annotations} if is_test else set()
        composed, starters = set(filter(self._is_composed.of, borne)), _STARTERS if is_test else _LAUNCHERS
        for binding, places in references.items():
            is_made = binding.origin == LIBRARY and binding.name.endswith(_CONTAINERS) and "<init>" in binding.target
            if is_made or (binding.use == USES and (binding.name in starters or binding.target in composed)):
                yield from (place for place in places if self._code.store.node(place[0]).kind != "annotation")


def sets_up_alone(code: Code, sender: str) -> bool:
    """Say whether a request goes to controllers that the test makes itself, with no application around them."""
    path = code.store.node(sender).file
    names = ("standaloneSetup", "bindToController", "bindToRouterFunction", "bindToWebHandler")
    return any(True for name in names for _ in code.store.references_of(path).calls_named(name))


def is_managed(code: Code, cls: Node) -> bool:
    return code.annotations.may_bear(cls, _MANAGED)


def created_for_fields(code: Code, file: File) -> Iterator[tuple[Node, str]]:
    """Yield the fields for which a test library makes a real object, each with a class that it may make."""
    fields = (node for node in file.annotated if node.kind == FIELD)
    wanted = {node.id: node for node in fields if any(ids.type_name(each) in _CREATING for each in node.annotations)}
    for source, _, binding in code.store.references_in(file.path) if wanted else ():
        if source in wanted and binding.use == USES and binding.origin == PROJECT:
            yield wanted[source], binding.target


def _is_composed_of_starter(code: Code, annotation: str) -> bool:
    found = [annotation]
    for node in map(code.store.node, found):
        for binding in code.store.bindings_in(node) if node.kind == "annotation" else ():
            if binding.use == USES and binding.name in _STARTERS:
                return True
            found += [binding.target] if binding.target in node.annotations and binding.target not in found else []
    return False
