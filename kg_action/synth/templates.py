"""The Java that `synth` writes, in the notation of `rendering`.

A template uses only those above it, so the repository compiles wherever it is cut off.
Every constructor is written out, because javac's record of an implicit one has no line to compare.
"""

HUB = "$AuditLog#append(String)"

CORE = {
    "AuditLog": """
public final class $AuditLog {  //: $AuditLog
    private static final $List<String> EVENTS = new $ArrayList<>();

    public static void append(String event) {  //: append(String)
        EVENTS.add(event);
    }

    public static void append(Object subject) {  //: append(Object)
        append(String.valueOf(subject));  //> $AuditLog#append(String)
    }

    public static void append(String event, long amount) {  //: append(String,long)
        append(event + "=" + amount);  //> $AuditLog#append(String)
    }
}
""",
    "Identified": """
public interface $Identified {  //: $Identified
    String id();  //: id()

    default boolean sameAs($Identified other) {  //: sameAs(Identified)
        return id().equals(other.id());  //> $Identified#id()
    }
}
""",
    "Store": """
public interface $Store<T extends $Identified> {  //: $Store
    $Optional<T> find(String id);  //: find(String)

    $List<T> all();  //: all()
}
""",
    "BaseService": """
public abstract class $BaseService {  //: $BaseService
    private final String name;

    protected $BaseService(String name) {  //: <init>(String)
        this.name = name;
    }

    protected void require(boolean condition, String message) {  //: require(boolean,String)
        if (!condition) {
            $AuditLog.append(name + ": " + message);  //> $AuditLog#append(String)
            throw new IllegalArgumentException(message);
        }
    }

    public abstract long process(String id);  //: process(String)
}
""",
}

FEATURE = {
    "Entity": """
public class $Entity implements $Identified {  //: $Entity
    private final String id;
    private long amount;

    public $Entity(String id) {  //: <init>(String)
        this(id, 0);  //> $Entity#<init>(String,long)
    }

    public $Entity(String id, long amount) {  //: <init>(String,long)
        this.id = id;
        this.amount = amount;
    }

    @Override public String id() {  //: id()
        return id;
    }

    public long amount() {  //: amount()
        return amount;
    }

    public $Entity add(long more) {  //: add(long)
        amount += more;
        return this;
    }

    public $Entity add(Integer more) {  //: add(Integer)
        return add(more.longValue());  //> $Entity#add(long)
    }
}
""",
    "Repository": """
public interface $Repository extends $Store<$Entity> {  //: $Repository
    void save(String id, long amount);  //: save(String,long)
}
""",
    # Every package has a class of this name, with a method named like the hub.
    "Journal": """
class $Journal {  //: $Journal
    private final StringBuilder text = new StringBuilder();

    $Journal(String title) {  //: <init>(String)
        append(title);  //> $Journal#append(String)
    }

    $Journal append(String entry) {  //: append(String)
        text.append(entry).append(';');
        return this;
    }

    int length() {  //: length()
        return text.length();
    }
}
""",
    "Service": """
public class $Service extends $BaseService {  //: $Service
    private final $Repository repository;
    private final $Journal journal;
    private $BaseService fallback;
@fields

    public $Service($Repository repository) {  //: <init>(@repository)
        super("$Entity");  //> $BaseService#<init>(String)
        this.repository = repository;
        this.journal = new $Journal("$Entity");  //> $Journal#<init>(String)
    }

    @Override public long process(String id) {  //: process(String)
        long total = 0;
@steps
        return total;
    }
@methods
}
""",
    "MemoryRepository": """
public class $MemoryRepository implements $Repository {  //: $MemoryRepository
    private final $Map<String, $Entity> rows;

    public $MemoryRepository() {  //: <init>()
        rows = new $LinkedHashMap<>();
    }

    @Override public $Optional<$Entity> find(String id) {  //: find(String)
        return $Optional.ofNullable(rows.get(id));
    }

    @Override public $List<$Entity> all() {  //: all()
        return new $ArrayList<>(rows.values());
    }

    @Override public void save(String id, long amount) {  //: save(String,long)
        rows.computeIfAbsent(id, $Entity::new).add(amount);  //> $Entity#<init>(String) $Entity#add(long)
    }
}
""",
    "Controller": """
public class $Controller {  //: $Controller
    private final $Service service;

    public $Controller($Service service) {  //: <init>(@service)
        this.service = service;
    }

    public String handle(String id) {  //: handle(String)
        return new StringBuilder(id).append(service.process(id)).toString();  //> $Service#process(String)
    }

    public void handle($List<String> ids) {  //: handle(List)
        ids.forEach(this::handle);  //> $Controller#handle(String)
    }
}
""",
    "Test": """
public class $Test {  //: $Test
    public void testEmptyIdsAreHandled() {  //: testEmptyIdsAreHandled()
        $Repository repository = new $MemoryRepository();  //> $MemoryRepository#<init>()
        $Service service = new $Service(repository);  //> $Service#<init>(@repository)
        new $Controller(service)  //> $Controller#<init>(@service)
                .handle(new $ArrayList<>());  //> $Controller#handle(List)
        assert repository.all().isEmpty();  //> $Store#all()
    }

    public void testSavingAddsUp() {  //: testSavingAddsUp()
        $MemoryRepository repository = new $MemoryRepository();  //> $MemoryRepository#<init>()
        repository.save("a", 2);  //> $MemoryRepository#save(String,long)
        assert repository.find("a").get().amount() == 2;  //> $MemoryRepository#find(String) $Entity#amount()
    }
}
""",
}

# A service's methods are drawn from these statements.
STEPS = (
    "$AuditLog.append(id);  //> $AuditLog#append(String)",
    "$AuditLog.append(id, total);  //> $AuditLog#append(String,long)",
    "$AuditLog.append(repository);  //> $AuditLog#append(Object)",
    "total += journal.append(id).length();  //> $Journal#append(String) $Journal#length()",
    "total += new StringBuilder().append(id).length();",
    'require(!id.isEmpty(), "no id");  //> $BaseService#require(boolean,String)',
    "repository.save(id, total);  //> $Repository#save(String,long)",
    "total += repository.find(id).map($Entity::amount).orElse(0L);  //> $Store#find(String) $Entity#amount()",
    "total += repository.all().stream().filter(row -> row.id().equals(id)).count();  //> $Store#all() $Entity#id()",
    "repository.all().forEach(row -> row.add(1));  //> $Store#all() $Entity#add(long)",
    "repository.find(id).ifPresent(row -> row.add(Integer.valueOf(1)));  //> $Store#find(String) $Entity#add(Integer)",
    "total += fallback == null ? 0 : fallback.process(id);  //> $BaseService#process(String)",
)

SERVICE_METHOD = """
    public long @name(String id) {  //: @name(String)
        long total = 0;
@steps
        return total;
    }"""
