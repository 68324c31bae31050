"""Say which tests start a container, and what a container or a test library creates without a call."""

from collections.abc import Iterator

from kg_action.frameworks.container.beans import COMPONENTS
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.web.jax_rs import in_jakarta
from kg_action.graph import ids
from kg_action.graph.model import Node
from kg_action.graph.paths import is_test_path, module_of
from kg_action.graph.references import USES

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
_MANAGED = (
    *COMPONENTS,
    *in_jakarta("inject.Singleton", "ejb.Stateless", "ejb.Singleton", "ws.rs.Path", "ws.rs.ext.Provider"),
    *in_jakarta(*(f"enterprise.context.{scope}" for scope in ("ApplicationScoped", "RequestScoped", "Dependent"))),
    f"{_BOOT}.context.properties.ConfigurationProperties",
    "org.mapstruct.Mapper",
)
_MAIN_CLASS = (f"{_BOOT}.autoconfigure.SpringBootApplication",)
_CREATING = ("InjectMocks", "Spy", "TestSubject", "Tested")


def container_starters(code: Code) -> Iterator[tuple[str, int]]:
    """Yield the declarations that start a container, each with its line. For an annotation, that is the class."""
    index = code.index
    waiting = [node.id for name in (*_STARTING_ANNOTATIONS, *_LAUNCHERS) for node in _classes_named(code, name)]
    for named in waiting:
        is_launcher = ids.type_name(named) in _LAUNCHERS
        for _, places in index.references_to(named, USES):
            for source, line in places:
                node = index.node(source)
                if node.kind == "annotation":
                    waiting += [] if source in waiting else [source]
                elif is_launcher or is_test_path(node.file):
                    yield source, line


class Applications:
    """A repository may hold several applications, each a module with its own main class. One starts only its beans."""

    def __init__(self, code: Code) -> None:
        self._index = code.index
        mains = code.annotations.bearers(_MAIN_CLASS, describe=False)
        self.modules = {module_of(node.file) for node in mains if not is_test_path(node.file)}
        self._users: dict[str, set[str]] = {}

    def may_start(self, path: str, module: str) -> bool:
        """Say whether the code in that file may start the beans of an application's module."""
        return module_of(path) not in self.modules or module_of(path) in self._using(module)

    def _using(self, module: str) -> set[str]:
        if module not in self._users:
            index = self._index
            files = index.files.indexed(path for path in index.files if module_of(path) == module)
            types = (node.id for file in files for node in file.graph.nodes if "#" not in node.id)
            self._users[module] = {
                module,
                *(module_of(path) for each in types for path in index.files_referring_to(each)),
            }
        return self._users[module]


def is_managed(code: Code, cls: Node) -> bool:
    return code.annotations.may_bear(cls, _MANAGED)


def is_created_for(code: Code, field: Node) -> bool:
    """Say whether a test library makes a real object for the field."""
    return any(ids.type_name(each) in _CREATING for each in code.index.annotations_of(field))


def _classes_named(code: Code, name: str) -> list[Node]:
    known = (*code.index.outside_named(name), *code.index.named(name))
    return [node for node in known if not ids.is_member(node.id)]
