"""A small application of three modules, in which every kind of row occurs. Most lines can be deleted on their own."""

from tests.frameworks.asking import PACKAGES

MAIN, WEB, TESTS = "core/src/main/java/port/", "web/src/main/java/port/", "web/src/test/java/port/"
_IMPORTS = (*PACKAGES, "org.junit.jupiter.api", "org.mockito", "java.util")
_HEAD = "package port; " + " ".join(f"import {each}.*;" for each in _IMPORTS)
_HEAD += " import org.springframework.boot.autoconfigure.SpringBootApplication;"
_HEAD += " import org.springframework.boot.test.context.SpringBootTest; import static org.mockito.Mockito.*;"
_HEAD += " import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;\n"

_JAVA = {
    MAIN + "Tariff.java": """public class Tariff {
        public static final int BASE = 3;
        static int surcharge = round(2);
        static { round(1); }
        public static int rate() { return BASE; }
        static int round(int value) { return value; }
    }""",
    MAIN + "Topics.java": """interface Topics {
        String ROOT = "/berths";
        String DOCKED = "docked";
    }""",
    MAIN + "Machine.java": """public interface Machine<T> {
        int lift(T load);
        default int twice(T load) { return lift(load) + lift(load); }
    }""",
    MAIN + "Crane.java": """public class Crane extends Rig implements Machine<String> {
        public Crane() { check(); }
        @Override public int lift(String load) { return Tariff.rate(); }
        @Override void step() { lift(""); }
        @Override public String toString() { return "" + Tariff.surcharge; }
    }""",
    MAIN + "Rig.java": """public abstract class Rig {
        abstract void step();
        public void run() { step(); }
        void check() { Ledger.book(); }
    }""",
    MAIN + "Winch.java": """public class Winch extends Rig implements Machine<Integer> {
        public int lift(Integer load) { super.run(); return 0; }
        void step() { new Runnable() { public void run() { Ledger.book(); } }.run(); }
    }""",
    MAIN + "Ledger.java": """public class Ledger {
        public static void book() {}
        public Machine<String> lazy() { return load -> Tariff.rate(); }
        public void open() { book(); }
    }""",
    MAIN + "Berth.java": """public class Berth implements java.io.Serializable {
        int depth = Tariff.rate();
        public int getDepth() { return depth; }
    }""",
    MAIN + "BerthMapper.java": """public interface BerthMapper extends lib.Repository<Berth> {
        Berth find();
    }""",
    MAIN + "Events.java": """class Docked {}
        class Towed extends Docked {}
    """,
    MAIN + "Served.java": """@RestController
        @interface Served {}
    """,
    WEB + "Berths.java": """@Served @RequestMapping(Topics.ROOT) class Berths {
        ApplicationEventPublisher events; BerthMapper mapper; Machine<String> machine; KafkaTemplate kafka;
        @GetMapping("/{id}") Berth one() { return mapper.find(); }
        @GetMapping("/all") void all() { events.publishEvent(new Towed()); mapper.save(null); }
        @Nightly void sweep() { machine.twice(""); kafka.send(Topics.DOCKED, ""); }
    }""",
    WEB + "Billing.java": """@Component class Billing {
        @EventListener void bill(Docked event) { Ledger.book(); }
        @KafkaListener(topics = "docked") void hear(String text) { Tariff.rate(); }
        @Scheduled(cron = "0") void close() { new Crane().run(); }
    }
    @interface Nightly {}""",
    WEB + "Timing.java": """@Aspect @Component class Timing {
        @Around("execution(* port.Billing.*(..))") void time() { Ledger.book(); }
    }""",
    WEB + "Web.java": "@SpringBootApplication class Web {\n}",
    "jobs/src/main/java/port/Jobs.java": """@SpringBootApplication class Jobs {
        @Bean Crane crane() { return new Crane(); }
    }""",
    TESTS
    + "Started.java": "@SpringBootTest\nabstract class Started {\n@BeforeEach void open() { new Ledger().open(); }\n}",
    TESTS + "BerthsTest.java": """class BerthsTest extends Started {
        @Test void one() { get("/berths/7"); }
        @Test void all() { get("/berths/all"); }
    }""",
    TESTS + "CraneTest.java": """class CraneTest {
        Rig rig = new Crane();
        @Test void runs() { rig.run(); }
        @Test void guesses() { unknown().lift(""); }
        @Nested class Inner { @Test void lifts(Machine<String> machine) { machine.lift(""); } }
    }""",
    TESTS + "WinchTest.java": """class WinchTest {
        @InjectMocks Winch winch; Crane crane = mock(Crane.class);
        @Test void runs() { winch.run(); }
        @Test void stubs() { when(crane.lift("")).thenReturn(1); }
        void helper() { Tariff.rate(); }
    }""",
    TESTS + "PluginsTest.java": """class PluginsTest {
        @Test void loads() { new some.lib.Loader().load(Rig.class, "plugins.properties"); }
        @Test void names() { Class.forName("port.Winch").getMethod("run"); }
        @Test void shows() { new com.google.gson.Gson().toJson(new Berth()); }
    }""",
    "web/checks/port/LedgerCheck.java": """class LedgerCheck {
        @Test void books() { Ledger.book(); }
        void idle() { Tariff.rate(); }
    }""",
}


def pom(name, *dependencies, build=""):
    needed = "".join(
        f"<dependency><groupId>g</groupId><artifactId>{each}</artifactId></dependency>" for each in dependencies
    )
    coordinates = f"<groupId>g</groupId><artifactId>{name}</artifactId>"
    return f"<project>{coordinates}<dependencies>{needed}</dependencies><build>{build}</build></project>"


_MAPPER = '<mapper namespace="port.BerthMapper"><select id="find" resultType="port.Berth">select 1</select></mapper>'
_BEANS = '<beans>\n<bean class="port.Ledger" init-method="open"/></beans>'
_ALTERNATIVES = {
    "core/pom.xml": [pom("core"), "<project"],
    "web/pom.xml": [
        pom("web", "core"),
        pom("web", "core", "jobs"),
        pom("web", "core", build="<testSourceDirectory>checks</testSourceDirectory>"),
    ],
    "jobs/pom.xml": [pom("jobs", "core"), pom("jobs")],
    "core/src/main/resources/mapper.xml": [_MAPPER, _MAPPER.replace("find", "lose"), "\n" + _MAPPER],
    "core/src/main/resources/beans.xml": [_BEANS, _BEANS.replace("open", "lazy"), "<beans", ""],
    "core/src/main/resources/plugins.properties": ["a=port.Crane", "a=port.Ledger\nb=${ledger.open()}", ""],
    "core/src/main/resources/META-INF/services/port.Rig": ["port.Winch", "port.Crane"],
    ".kg-action.toml": ["", '[entry_points]\nschedule = ["Nightly"]', 'exclude = ["beans.xml", "Winch.java"]'],
}
FILES = {path: _HEAD + text for path, text in _JAVA.items()} | {path: each[0] for path, each in _ALTERNATIVES.items()}
VARIANTS = _ALTERNATIVES | {
    path: [FILES[path].replace(old, new)]
    for path, old, new in [
        (MAIN + "Topics.java", "/berths", "/quays"),
        (MAIN + "Served.java", "@RestController", "@Component"),
        (MAIN + "Crane.java", "<String>", "<Object>"),
        (WEB + "Timing.java", "Billing", "Berths"),
        (WEB + "Berths.java", "Machine<String>", "Machine<Integer>"),
    ]
}
