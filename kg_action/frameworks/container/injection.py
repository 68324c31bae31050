"""Follow a value on through the fields and parameters that Spring fills, to what a @Bean method returns."""

from kg_action.frameworks.container.beans import BEAN, COMPONENTS, Beans
from kg_action.frameworks.values.classes import in_jakarta
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.evaluation import Evaluation, Term
from kg_action.graph import ids
from kg_action.graph.description import Annotation, FieldValue, Parameter, ParameterValue
from kg_action.graph.model import CONSTRUCTOR, Node

NAMING = (
    "org.springframework.beans.factory.annotation.Qualifier",
    *in_jakarta("inject.Named", "annotation.Resource"),
)
_FILLING = (*BEAN, "org.springframework.beans.factory.annotation.Autowired", *in_jakarta("inject.Inject"))
_MOST_BEANS = 20  # A value is followed through this many.


class Injection:
    """Each family makes its own, which lasts as long as its search."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self.beans = Beans(code)

    def leaves(self, evaluation: Evaluation, term: Term) -> list[Term]:
        """Return all that a value may be. What is injected stands for itself if no @Bean method is known to make it."""
        waiting, found, followed = [term], [], set[str]()
        for current in waiting:
            for leaf in evaluation.leaves(current):
                makers = self._makers_for(evaluation, leaf) if len(followed) < _MOST_BEANS else []
                if makers := [each for each in makers if each.id not in followed]:
                    followed.update(each.id for each in makers)
                    waiting += [value for each in makers for value in returned_by(self._code, each)]
                else:
                    found.append(leaf)
        return found

    def place_of(self, evaluation: Evaluation, term: Term) -> Parameter | None:
        """Describe the field or parameter that a value is, if the container may fill it."""
        store, value = self._code.store, term.value
        if type(value) is FieldValue and store.declares(value.field):
            declared = store.described(value.field)
            return Parameter(ids.member_key(value.field), declared.type, declared.annotations)
        if type(value) is ParameterValue and self._is_filled(store.node(value.member)):
            evaluation.open_members.discard(value.member)  # Whoever else calls it, such as a test, decides nothing.
            return next(iter(store.described(value.member).parameters[value.position :]), None)
        return None

    def qualifiers(self, path: str, annotations: list[Annotation]) -> list[str]:
        uses = self._code.annotations.among(path, annotations, NAMING)
        return [text for use in uses for text in self._code.texts(use.first("value", "name"))]

    def _is_filled(self, member: Node) -> bool:
        may_bear = self._code.annotations.may_bear
        return may_bear(member, _FILLING) or (
            member.kind == CONSTRUCTOR and may_bear(self._code.store.node(member.owner), COMPONENTS)
        )

    def _makers_for(self, evaluation: Evaluation, term: Term) -> list[Node]:
        """A qualifier decides, then the name, and then a type that only one bean has."""
        if not (place := self.place_of(evaluation, term)):
            return []
        code, qualifiers = self._code, self.qualifiers(term.path, place.annotations)
        named = self.beans.makers_by_name.get((*qualifiers, place.name)[0], [])
        typed = [] if qualifiers else self.beans.makers_by_type.get(place.type, [])
        for makers in (named, typed if len(typed) == 1 else []):
            if visible := [each for each in makers if code.is_visible_from(term.path, each.file)]:
                return [each for each in visible if each.file == term.path] or visible
        return []


def returned_by(code: Code, method: Node) -> list[Term]:
    declaration = code.store.described(method.id)
    return [Term(method.file, value, type=declaration.type) for value in declaration.values]
