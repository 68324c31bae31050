"""Say which of the rows that may be taken really are, by following values. Only the reading that explains asks.

choices         says which objects a call is made on, and what its member's callers must still tell
callbacks       says who runs a lambda, an anonymous class, or an object that overrides a library's method
handing         follows such a value forwards, through wrappers and fields
origins         follows a receiver backwards, to what it may be
container       says which beans a container gives to a field or a parameter
guice           reads what Guice's modules bind
keys            finds the keys by which the implementations of one interface are told apart
words           finds the constants that a value carries
library_calls   says what a library does with what it is given
recursion       remembers work that may lead back to itself
effort          bounds the work of one walk
judges          puts all these together, and is the way in
program         gives all of these their view of the application: its calls, its classes and its modules

Each answer is worked out when a walk first needs it, and is kept for as long as the view.
None is stored: working out all of Spring Framework's takes about 30 s and 1 GB, more than extracting and linking do.
"""
