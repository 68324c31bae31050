"""Name what can happen when the code runs, and the ways in which one such fact leads to another.

The id of a declaration names the fact that it runs, or is used. The other facts are never shown.
"""

from hashlib import blake2b

from kg_action.graph.model import AMBIGUOUS, DOUBT
from kg_action.graph.references import ON_THIS, Binding
from kg_action.project.lookup import Modules

# Each of these is followed by the id of a class.
EXISTS = "exists "  # An object of the class, or of one below it, exists.
INITIALIZED = "initialized "
NAMED = "named "  # Code that runs names the class.
RUN = "run "  # A runner runs the test class.
CREATABLE = "creatable "  # Unseen code knows of the class. This may also be followed by a package, for all in it.
ASKED_FOR = "asked for "  # Unseen code is given the type itself, and may look for a class below it.
FILLED = "filled "  # Unseen code may fill the fields of the class, with objects that it creates.
EXPOSED = "exposed "  # Unseen code may look at the class, and at its objects.
HELD = "held "  # Unseen code may look at the class, as the type of a field, though it has no object.
MOCKED = "mocked "

WORD = "word "  # This is followed by a name that a string or a resource holds.
MISSING = "missing "  # This is followed by a package, of which a class is used that was not read.
LIBRARY_RUNS = "library "  # This is followed by the start of the package of a library that is not known.
PART_OF_NAME = "part "  # This is followed by a word from which code that looks methods up may make their names.
GROUP = "group "  # This is followed by a group of TestNG, on which a test depends.
SEES = "sees "  # This is followed by a scope, which is on the run's class path.
SEES_FROM = "sees from "  # This is followed by a scope, all of whose class path the run has.

CONTAINER = "a container starts"  # That is Spring's, or one like it.
DESERIALIZING = "an object is deserialized"
SCENARIOS = "scenarios run"  # Text files call their steps.
UNSEEN = "unseen code runs"  # That is reflection, or a library that is not known to be inert.
READING_DATA = "a file is read"
CONFIGURING = "unseen code may read any resource"
PERSISTING = "a persistence unit starts"
SPAWNING = "a process is started"
SPAWNING_ANY = "a test starts a process"
LOADING = "a class is loaded by its name"
LISTING = "a library lists classes"
LAUNCHING = "tests are launched"
RESTORING = "an object is deserialized that an earlier run may have written"
WALKING = "a folder is listed"
LOGGING = "something is logged"
INVOKING = "methods are called by names that may be computed"
BY_CONVENTION = "a library runs that may call methods by its conventions"
FOREIGN = "a test uses an unknown library"
NETWORK = "a request is sent that cannot be read"
FOLLOWING = "a client is used that follows redirects"
REDIRECTING = "a request is sent on to another handler"
ANY_REQUEST = "any handler may be requested"
SCANNING = "a test reads the code itself"

BY_CONTAINER = "the container"


def called(binding: Binding) -> str:
    """Name the fact that a method is called on a receiver of some type, so that an override may run."""
    return f"{'own call' if binding.dispatch == ON_THIS else 'call'} {binding.target} on {binding.receiver}"


def seen(modules: Modules, path: str) -> str:
    """Name the fact that a file is on the run's class path."""
    return f"{SEES}{modules.scope_of(path)}"


def hash_of(fact: str) -> int:
    return int.from_bytes(blake2b(fact.encode("utf-8", "surrogatepass"), digest_size=8).digest())


# What the graph knows of a fact is a set of these bits.
IS_DECLARATION = 1
IS_LABELLED = 4  # A label holds its id, since no file's outline does.
IS_METHOD = 8
IS_IMPLICIT = 16
IS_TEST = 32
HAS_ROLE = 64  # A runner uses the declaration, as a test or to set tests up.
IS_MARKED = 128  # It bears an annotation by which a framework may find it.
IS_ENTRY_POINT = 256  # It is one, or it is a type whose methods are.
IS_IN_DOUBT = 512  # More may lead to it, by links that could not be worked out.
IS_LINKED = 1024  # A framework leads to it from another declaration.
IS_EXIT = 2048  # Work leaves the application here: it makes an outside call, or a library implements it.

# A row's way is a set of these bits and one kind. The lowest two bits hold the rank of its provenance.
DOUBT_BITS = 3
SAFE = 4  # The reading that must miss nothing follows it.
EXPLAINS = 8  # The reading that must name only real chains follows it.
EXPLAINS_START = 16  # That reading follows it only where the effect is what was asked about.
REPEAT = 32  # The row only adds a line to the one before it, and is in no index.
THROUGH_CONTAINER = 1024  # The row is taken only because a container starts.
IN_FUNCTION = 2048  # The use may stand in a lambda or a method reference, which others than its member may run.
BOTH = SAFE | EXPLAINS
FOR_SAFETY = SAFE | DOUBT[AMBIGUOUS]  # Nothing shows that the row is taken, and nothing rules it out.

KIND_BITS = 15 << 6
(
    PLAIN,  # The label is empty, or else the convention that the row rests on.
    LINK,  # The label is a framework's convention.
    ENCLOSES,  # The effect is a member of a class that stands inside the cause.
    MAKES_OBJECT,  # The effect overrides a library's method, which may run on any object of its class.
    BY_READS,  # The cause is a field, which is no step of a chain itself. Its readers are.
    BY_USES,  # Likewise, but its writers are steps too.
    TEST,  # The cause is `RUN`.
    SET_UP,  # So it is here.
    # The label of each of the following is the type of the receiver.
    CALL,
    OWN_CALL,  # The receiver is the caller's own object.
    DISPATCH,  # The cause is `called`, and the effect overrides the method that is called.
    OWN_DISPATCH,
) = range(0, 12 << 6, 1 << 6)
