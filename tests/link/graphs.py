"""Spell a linked graph out, so that two can be compared however their facts are numbered."""

from kg_action.link.facts import IS_LABELLED


def classes_in(graph, bits):
    return frozenset(name for number, name in enumerate(graph.test_classes) if bits >> number & 1)


def spelt_out(graph):
    """Map the hash of each fact that is in use to all that the graph holds of it."""
    columns, facts = graph.columns, {}

    def row_of(row):
        ends = (columns.hashes[column[row]] for column in (columns.causes, columns.effects, columns.conditions))
        return *ends, columns.ways[row], graph.labels[columns.labels[row]], tuple(graph.lines_of(row))

    for fact, flags in enumerate(columns.flags):
        into = list(map(row_of, graph.rows_into(fact)))
        out = sorted(map(row_of, columns.out[columns.out_starts[fact] : columns.out_starts[fact + 1]]))
        if flags or into or out:
            place = graph.labels[columns.places[fact]] if flags & IS_LABELLED else columns.places[fact]
            classes = classes_in(graph, graph.classes_running(fact))
            facts[columns.hashes[fact]] = flags, graph.path_of(fact), place, classes, into, out
    return facts
