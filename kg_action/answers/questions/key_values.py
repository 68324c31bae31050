"""Keep the values of keys out of the answers about keys. A trigger such as `${report.cron:0 0 * * * *}` holds one."""

from kg_action.answers.answer import CHAINS, LISTED, Answer, LateRows, Section
from kg_action.frameworks.configuration.keys import without_defaults
from kg_action.frameworks.data_nodes import PROPERTY


def without_values(answer: Answer) -> Answer:
    """An answer is about keys if its subject is one, or if one is among the changes of a branch."""
    if answer.parts:
        return answer._replace(parts=list(map(without_values, answer.parts)))
    changed = (row.node for section in answer.sections if section.kind == "changed" for row in section.rows)
    if not any(node and node.kind == PROPERTY for node in (answer.subject, *changed)):
        return answer
    brief = answer.brief and answer.brief._replace(extras=list(map(_without_values, answer.brief.extras)))
    if brief and (instead := brief.instead):
        brief = brief._replace(instead=lambda size: list(map(_without_values, instead(size))))
    return answer._replace(sections=list(map(_without_values, answer.sections)), brief=brief)


def _without_values(section: Section) -> Section:
    if section.layout not in (CHAINS, LISTED) or isinstance(section.rows, LateRows):
        return section
    return section._replace(rows=[row._replace(trigger=without_defaults(row.trigger)) for row in section.rows])
