"""Find the routes that code builds with Spring's router functions, by acting that code out on stand-ins for values.

things.py       the stand-ins, and the frames in which code runs
interpreter.py  what values and lambdas give
calls.py        what a call runs, in the project or in a library
loops.py        which calls a loop repeats
branches.py     which branches of a conditional or a switch can be taken
objects.py      the project's objects, their fields and their methods; the beans that a container injects
strings.py      the methods of strings
containers.py   the methods of collections, maps, streams and optionals
routers.py      Spring's builders, router functions and request predicates
listing.py      the routes of a router
family.py       where to start, and what is served
"""
