"""Say what an annotation may make a framework do with the declaration that bears it, or with its members."""

from collections.abc import Iterable

from kg_action.frameworks.libraries import Conduct, conduct_of, is_passive
from kg_action.frameworks.values.annotations import active_annotations
from kg_action.graph import ids
from kg_action.graph.model import METHOD, Node
from kg_action.store.store import Store


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# A container makes an object of such a class, to do work rather than to hold data.
_WORKERS = _names("Service Repository Controller RestController ControllerAdvice RestControllerAdvice Aspect")
_CONFIGURATIONS = _names("Configuration AutoConfiguration SpringBootApplication")
_BEANS = _WORKERS | _CONFIGURATIONS | {"Component"}
# With one of these, a library or generated code may call any method of the class that bears it, or that it names.
_CALLING_ANY_METHOD = _names("""
    MapperConfig DecoratedWith JsonPOJOBuilder RepositoryRestResource ManagedResource MXBean WebService Stateless
    Stateful SelectProvider InsertProvider UpdateProvider DeleteProvider
""")
# These say how a method runs once something calls it. A wildcard import leaves only the simple name to go by.
_AROUND_A_CALL = _names("""
    Transactional Cacheable CacheEvict CachePut Caching Async Retryable PreAuthorize PostAuthorize Secured Valid
    Validated NotNull NotBlank NotEmpty Size Min Max Positive Query Modifying Param Lock QueryHints EntityGraph Select
    Insert Update Delete Options Results ResultMap SneakyThrows Synchronized JsonIgnore
""")
# A framework is sure to call, fill or read a member that bears one of these.
_USING = _names("""
    PrePersist PostPersist PreUpdate PostUpdate PreRemove PostRemove PostLoad Id EmbeddedId Version Column JoinColumn
    OneToOne OneToMany ManyToOne ManyToMany Embedded ElementCollection Autowired Inject Resource Value Bean
    JsonProperty JsonCreator JsonValue JsonGetter JsonSetter JsonAnyGetter JsonAnySetter SerializedName XmlElement
    XmlAttribute Schema ApiModelProperty
""")
_OF_LOMBOK = _names("""
    Data Getter Setter Builder SuperBuilder ToString EqualsAndHashCode NoArgsConstructor AllArgsConstructor Slf4j
    RequiredArgsConstructor UtilityClass Accessors
""")
_OF_RUNNERS = ("org.junit.", "org.testng.", "net.jqwik.", "org.junitpioneer.")
LISTING_METHODS = ("java.lang.Class#getMethods(?)", "java.lang.Class#getDeclaredMethods(?)")


class AnnotationRoles:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.composed = store.reads.cache(self._composed)
        self.calls_any_method = store.reads.cache(self._calls_any_method)

    def finding(self, nodes: Iterable[Node]) -> list[str]:
        """Name the annotations by which a framework may find some declarations."""
        marked = (node._replace(annotations=self._active(node)) for node in nodes if node.annotations)
        return active_annotations(marked)

    def is_used_by_framework(self, member: Node) -> bool:
        return not _USING.isdisjoint(self._simple_names(member))

    def is_bean(self, cls: Node) -> bool:
        return not _BEANS.isdisjoint(self._simple_names(cls))

    def is_configuration(self, cls: Node) -> bool:
        return not _CONFIGURATIONS.isdisjoint(self._simple_names(cls))

    def is_worker(self, cls: Node) -> bool:
        """Nothing serializes a service or a controller, and only properties that it asks for are bound to one."""
        names = self._simple_names(cls)
        return not _WORKERS.isdisjoint(names) and "ConfigurationProperties" not in names

    def serving(self, cls: Node) -> list[str]:
        """Name the annotations of a class for which a framework may call methods that bear none."""
        found = tuple(each for each in cls.annotations if self.calls_any_method(each, cls.file))
        return active_annotations([cls._replace(annotations=found)])

    def is_mapstruct(self, annotation: str, path: str) -> bool:
        """MyBatis has a @Mapper too, which calls nothing."""
        return "org.mapstruct.Mapper" in self._full_names(annotation, path)

    def _active(self, node: Node) -> tuple[str, ...]:
        written = (each for each in node.annotations if each not in _OF_LOMBOK and not each.startswith("java.lang."))
        return tuple(each for each in written if node.kind != METHOD or not self._waits_for_a_call(each))

    def _waits_for_a_call(self, annotation: str) -> bool:
        if self._store.declares(annotation):
            return False
        is_known = "." in annotation and is_passive(annotation) and not annotation.startswith(_OF_RUNNERS)
        return is_known or (ids.type_name(annotation) in _AROUND_A_CALL and conduct_of(annotation) != Conduct.UNKNOWN)

    def _simple_names(self, node: Node) -> set[str]:
        return {ids.type_name(each) for written in node.annotations for each in self.composed(written)}

    def _composed(self, annotation: str) -> list[str]:
        """Return an annotation with all those that it is composed of."""
        found = [annotation]
        for current in found:
            found += [each for each in self._store.node(current).annotations if each not in found]
        return found

    def _calls_any_method(self, annotation: str, path: str) -> bool:
        store = self._store
        for each in self.composed(annotation):
            if store.declares(each):
                # The project's own annotation does so only if code that looks for it also lists methods.
                readers = set(store.files_referring_to(each))
                if any(readers.intersection(store.files_referring_to(listing)) for listing in LISTING_METHODS):
                    return True
            elif self._is_calling(each, path if each == annotation else store.node(annotation).file):
                return True
        return False

    def _is_calling(self, annotation: str, path: str) -> bool:
        name = ids.type_name(annotation)
        if name in _CALLING_ANY_METHOD or self.is_mapstruct(annotation, path):
            return True
        if name in _BEANS or is_passive(annotation):
            return False
        return any(conduct_of(each) in (None, Conduct.UNKNOWN) for each in self._full_names(annotation, path))

    def _full_names(self, annotation: str, path: str) -> list[str]:
        """Return what the name of a library's annotation may stand for."""
        if ids.package_of(annotation):
            return [annotation]
        packages = self._store.wildcards_from_outside(self._store.whole_file(path))
        return [f"{package}.{annotation}" for package in packages] or [annotation]
