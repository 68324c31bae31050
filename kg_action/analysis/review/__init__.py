"""Find what a reviewer cannot see in a diff: what it breaks, and what it changes of that on which others depend.

A contract is anything on which code outside the change depends: a route, a public member, a topic, a key or a table.

successors     pairs what was removed with what took its place
rebinding      leaves out what only seems to bind differently
declarations   describes each changed declaration once, with what differs in its head
insides        adds what differs inside it, and `arguments` what differs in its annotations
touched_tests  does the same for the tests, and `scenarios` for their feature files
broken_code    finds what the compiler would now refuse
broken_names   finds the types and fields that are gone or out of reach
broken_xml     finds the statements and beans that lost their other end
broken_links   finds the listeners and requests that lost theirs
starts         chooses where the chains end, and `idle_lambdas` says which parts of those did not change
near_tests     says which tests can be trusted to come near a change, and `uses` how sure a step of a chain is
contracts      lists the contracts that changed, from `api`, `routes`, `messages`, `schemas`, `keys`, `tables`, `builds`
"""
