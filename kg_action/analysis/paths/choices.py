"""Say which objects a call may be made on, and what the callers of its member must still tell."""

from collections.abc import Iterable
from functools import cache
from itertools import chain
from typing import NamedTuple

from kg_action.analysis.paths.container import element_type
from kg_action.analysis.paths.keys import Key, Table
from kg_action.analysis.paths.origins import BRANCH, LOOKUP, Origin, Origins, Pick
from kg_action.analysis.paths.program import Program, Spot
from kg_action.analysis.paths.words import ITSELF, Supply, together
from kg_action.frameworks.values.evaluation import Site, Term
from kg_action.graph.description import FieldValue, This
from kg_action.graph.references import ON_THIS, SUPER
from kg_action.store.files import grouped
from kg_action.store.hierarchy import split_type

Things = frozenset[str]  # Each is a class, or names a lambda.
# With this many rivals, an implementation is one of many.
MANY_RIVALS = 3


class Question(NamedTuple):
    """Ask which of some things a member is given at these positions. With a table, ask whose key it is given."""

    positions: frozenset[int]
    things: Things
    table: Table | None = None
    words: Key = frozenset()  # This part of the key is known already.
    needs_key: bool = False  # Without the key, none of them is taken to run, however few they are.

    def unanswered(self) -> "Choice":
        things = self.table.left_by(self.words) if self.table else self.things
        return Choice(open=things) if self.needs_key else Choice(possible=things)


class Choice(NamedTuple):
    sure: Things = frozenset()
    possible: Things = frozenset()  # It is one of these, and nothing says which.
    open: Things = frozenset()  # A key says which, and that is not known.
    questions: tuple[Question, ...] = ()
    ruled_out: Things = frozenset()
    # Each pair has some things, and the classes of the member's own object for which it is one of those.
    by_owner: tuple[tuple[Things, Things], ...] = ()

    def takes(self, things: Things) -> bool:
        """One of a few is taken to run. So are some that make up half of all."""
        if not things.isdisjoint(self.sure):
            return True
        shared = len(things & self.possible)
        return shared > 0 and (len(self.possible) - shared < MANY_RIVALS or 2 * shared >= len(self.possible))

    def is_guess(self, things: Things) -> bool:
        """Say whether nothing shows that it is one of these, while it could be another."""
        return things.isdisjoint(self.sure) and not self.possible <= things

    def leaves_open(self, things: Things) -> bool:
        return not (things.isdisjoint(self.possible) and things.isdisjoint(self.open))


ON_ITSELF = frozenset([ITSELF])


class Choices:
    def __init__(self, program: Program, origins: Origins) -> None:
        self._program = program
        self._origins = origins
        self.at = cache(self._at)

    def of_receiver(self, spot: Spot) -> Choice:
        return self.at(spot, Question(ON_ITSELF, self._program.receivers_of(spot)))

    def _at(self, spot: Spot, question: Question) -> Choice:
        """Put a question about the inputs of the method that is called."""
        site = self._program.site(spot)
        terms = [term for position in sorted(question.positions) for term in self._given(site, position)]
        if question.table:
            return self._by_key(site, question, question.table, together(map(question.table.words.of, terms)))
        origins = [each for term in terms for each in self._origins.of(term, site.call.source)]
        is_own_field = (
            len(terms) == 1 and type(field := terms[0].value) is FieldValue and isinstance(field.on, This | None)
        )
        inherited = [each for each in origins if is_own_field and each.owners and each.things and not each.pick]
        by_owner = tuple((each.things, each.owners) for each in inherited)
        origins = [each for each in origins if each not in inherited]
        # The cases of one `switch` are picked by the same selector, and compete.
        groups = grouped(
            ((pick := each.pick) and (pick.how, *((term.path, repr(term.value)) for term in pick.selector)), each)
            for each in origins
        )
        choices = (
            self._picked(site, question.things, each, pick)
            if (pick := each[0].pick)
            else self._plain(site, question.things, each)
            for each in groups.values()
        )
        return _joined([Choice(by_owner=by_owner), *choices])

    def _given(self, site: Site, position: int) -> list[Term]:
        store, call = self._program.store, site.call
        if position != ITSELF:
            return self._program.arguments_at(site, position)
        member = store.node(call.source)
        own = (each.target for each in store.bindings_in(member) if each.dispatch in (ON_THIS, SUPER))
        is_own = call.on is None and not set(call.targets).isdisjoint(own)
        return [site.receiver.part(This(member.owner)) if is_own else site.receiver]

    def _plain(self, site: Site, things: Things, origins: list[Origin]) -> Choice:
        sure = [each.things for each in origins if each.is_each]
        known = frozenset[str]().union(*(each.things for each in origins if not each.is_each))
        sure += [known] if len(known) <= MANY_RIVALS else []
        inputs = [each for each in origins if self._is_input(site, each)]
        possible = [self._things_of(each, things) for each in origins if not each.is_each and each not in inputs]
        questions = tuple(
            Question(frozenset([each.input[1]]), self._things_of(each, things)) for each in inputs if each.input
        )
        return Choice(frozenset().union(*sure), frozenset().union(*possible), questions=questions)

    def _is_input(self, site: Site, origin: Origin) -> bool:
        """In an anonymous class, `this` may be the object around it."""
        member = self._program.store.node(site.call.source)
        return bool(origin.input and (origin.input[1] != ITSELF or origin.type == member.owner))

    def _things_of(self, origin: Origin, among: Things) -> Things:
        if origin.things:
            return origin.things
        # A container of a library's, such as a page of results, holds objects of its type argument.
        classes_of, spelt = self._program.classes_of, element_type(origin.type)[0]
        typed = classes_of(spelt) or classes_of(element_type("".join(split_type(spelt)[1][-1:]))[0])
        return among & typed if typed and not typed.isdisjoint(among) else among

    def _picked(self, site: Site, among: Things, origins: list[Origin], pick: Pick) -> Choice:
        keys = self._origins.keys
        labels = frozenset(
            (thing, key) for each in origins for thing in self._things_of(each, among) for key in each.labels or [Key()]
        )
        things, is_labelled = frozenset(thing for thing, _ in labels), any(key for _, key in labels)
        if len(things) == 1 and not is_labelled:
            return Choice(possible=things)
        table = keys.of_labels(labels) if is_labelled else keys.of_classes(things, pick.how == LOOKUP)
        if not table.has_keys:
            return Choice(possible=things)
        question = Question(frozenset(), things, table, needs_key=pick.how != BRANCH or len(things) > MANY_RIVALS)
        return self._by_key(site, question, table, together(map(table.words.of, pick.selector)))

    def _by_key(self, site: Site, question: Question, table: Table, supply: Supply) -> Choice:
        found = [Choice(ruled_out=table.things)]
        for given, inputs in supply.items():
            further = question._replace(
                positions=frozenset(position for member, position in inputs if member == site.call.source),
                words=given | question.words,
            )
            if picked := table.picked_by(further.words, may_grow=bool(further.positions)):
                found.append(Choice(frozenset(picked)))
            elif ("", ITSELF) in inputs and (by_owner := self._by_own_key(site, table, further.words)):
                found.append(Choice(by_owner=by_owner))
            elif further.positions:
                found.append(Choice(questions=(further._replace(things=table.left_by(further.words)),)))
            else:
                found.append(further.unanswered())
        return _joined(found)

    def _by_own_key(self, site: Site, table: Table, words: Key) -> tuple[tuple[Things, Things], ...]:
        """Each subclass may give its superclass a key of its own."""
        classes = sorted(self._program.classes_running(site.call.source))
        own = (words.union(self._origins.keys.words_of_class(each)) for each in classes)
        picked = [table.picked_by(each, may_grow=False) for each in own] if classes[1:] else []
        return tuple(
            (frozenset(things), frozenset([cls])) for things, cls in zip(picked, classes, strict=False) if things
        )


def _joined(choices: Iterable[Choice]) -> Choice:
    sure, possible, unknown, questions, ruled_out, by_owner = zip(Choice(), *choices, strict=True)
    union, asked = frozenset[str]().union, tuple(dict.fromkeys(each for own in questions for each in own))
    return Choice(union(*sure), union(*possible), union(*unknown), asked, union(*ruled_out), tuple(chain(*by_owner)))
