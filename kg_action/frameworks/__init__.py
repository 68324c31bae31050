"""Find what frameworks run, and the links that no call shows. docs/frameworks.md lists the conventions.

Rules see annotations, values and references, and never syntax. Most modules open with the table that they work from.

wiring       answers questions, and works out each family of conventions when it is first needed
findings     defines what a family finds
saving       keeps a family's findings until an edit changes what it read
declared     finds the entry points that the settings name
values/      gives the rules their view of the project, in `code`: annotations, classes, values and call sites
web/         finds HTTP, gRPC and GraphQL handlers, and links the URLs of clients and tests to theirs
messaging/   links events, and the messages of brokers and channels, to their listeners
container/   finds beans, schedules, batch jobs and lifecycle methods, links advice and the methods that annotations
             imply, and follows values through injection and builders
data/        reads Spring beans and MyBatis mappers from XML, links Spring Data repositories to their fragments, and
             finds what touches each table, in `tables`
configuration/  finds who reads each configuration key, and which files set it, in `index`
data_nodes   makes the nodes of tables and keys
outside_calls  tells the calls by which work leaves the application
testing/     finds tests as their runners do, the containers that they start, and the calls that only stub a mock

To add an annotation of a known shape, add a row to the table at the top of its module: `container/jobs.py` for a
schedule or a lifecycle method, `messaging/events.py` for a bus, `messaging/messages.py` for a broker,
`messaging/channels.py` for a channel, `web/graphql.py` for a field, `web/clients.py` for a client, and
`container/named_methods.py` for a method that is named.

For a new shape, write a function from `Code` to findings, make a `Family` of it, and list that in `wiring.py`.
`container/builders.py` retraces a builder's calls, and `container/handlers.py` says what a value runs. Match senders
with receivers through an index of their keys, and add the shape to `tests/frameworks/test_growth.py`.
"""
