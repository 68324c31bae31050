"""Find what frameworks run, and the links that no call shows. docs/frameworks.md lists the conventions.

Rules see annotations, values and references, and never syntax. Most modules open with the table that they work from.

wiring          answers questions, and works out each family of conventions when it is first needed
findings        defines what a family finds
code            gives the rules their view of the project, through annotations, values, classes and sites
routes          finds HTTP handlers and clients, in spring_web and jax_rs; patterns matches URLs
events          links a published event to its listeners
messages        links a sender to the listeners of its destination; rabbit follows exchanges
jobs            finds schedules, lifecycle methods and a team's own entry points
advice          links methods to the advice around them; pointcuts reads the expressions
named_methods   links an annotation to the method that it names
xml_wiring      reads Spring beans and MyBatis mappers, through xml_files
suites          finds tests as their runners do
requests        links a test's URL to its handler
containers      says which tests start a container, and what that creates
mocks           tells stubbing and verifying from real calls
"""
