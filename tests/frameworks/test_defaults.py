"""Methods that a library finds by their types or by a default name."""

from tests.analysis.asking import JUPITER, project, selected
from tests.frameworks.asking import application, linked, triggers

SURE, UNSURE = "INFERRED", "AMBIGUOUS"
DATA = ("org.springframework.data.jpa.repository.*", "org.springframework.data.jpa.repository.config.*")


def test_recovery_goes_by_the_result_and_the_arguments(tmp_path):
    view = application(
        tmp_path,
        """class Till {
            @Retryable int total(String cart) {}
            @Retryable int count(long id) {}
            @Retryable(recover = "named") int chosen(String cart) {}
            @Retryable String label() {}
            int plain(String cart) {}
            @Recover int forCart(RuntimeException cause, String cart) {}
            @Recover int forId(RuntimeException cause, long id) {}
            @Recover Object late(TimeoutException cause) {}
            @Recover String broken(IllegalStateException cause) {}
        }
        @Retryable class Whole { public void work() {} @Recover void rest(Exception cause) {} }""",
        "org.springframework.retry.annotation.*",
    )
    assert linked(view, "forCart") == {"Till.total": SURE}
    assert linked(view, "forId") == {"Till.count": SURE}
    assert linked(view, "late") == linked(view, "broken") == {"Till.label": UNSURE}
    assert linked(view, "rest") == {"Whole.work": SURE}


def test_inferred_destroy_methods(tmp_path):
    view = application(
        tmp_path,
        """class Pool { public void close() {} public void shutdown() {} } class Timer { public void shutdown() {} }
        class Kept { public void close() {} } class Hidden { void close() {} }
        class Own implements DisposableBean { public void close() {} }
        @Component class Line implements java.io.Closeable { public void close() {} }
        @Component class Door { public void close() {} }
        class Beans {
            @Bean Pool a() { return new Pool(); } @Bean Object b() { return new Timer(); }
            @Bean(destroyMethod = "") Kept c() {} @Bean Hidden d() {} @Bean Own e() {}
        }""",
    )
    closed = [name for name, _ in triggers(view, "lifecycle") if not name.startswith("Beans.")]
    assert closed == ["Line.close", "Pool.close", "Timer.shutdown"]
    assert linked(view, "Timer.shutdown") == {"Beans.b": SURE}


def test_providers_and_fallback_handlers(tmp_path):
    view = application(
        tmp_path,
        """class Plain { public String provideSql() {} public String find() {} }
        class ByName implements ProviderMethodResolver { public String count() {} }
        class Spare implements FallbackHandler<String> { public String handle(Object context) {} }
        interface Rows {
            @SelectProvider(Plain.class) Object find();
            @SelectProvider(type = ByName.class) int count();
            @Fallback(Spare.class) String risky();
        }""",
        *("org.apache.ibatis.annotations.*", "org.apache.ibatis.builder.annotation.*"),
        "org.eclipse.microprofile.faulttolerance.*",
    )
    found = [set(linked(view, each)) for each in ("provideSql", "Plain.find", "ByName.count", "handle")]
    assert found == [{"Rows.find"}, set(), {"Rows.count"}, {"Rows.risky"}]


def test_the_implementations_of_a_repository(tmp_path):
    view = project(
        tmp_path,
        """@EnableJpaRepositories(repositoryImplementationPostfix = "Jpa", repositoryBaseClass = Base.class)
        class App {}
        interface Search { int moored(); } interface Refreshing<T> extends JpaRepository<T, Long> { void refresh(); }
        interface Ships extends Refreshing<String>, Search { int sunk(int year); int derived(); }
        class SearchJpa implements Search { public int moored() { return 1; } }
        class SearchByHand implements Search { public int moored() { return 2; } }
        class ShipsJpa { public int sunk(int year) { return 0; } public int sunk() { return 0; } }
        class Base<T> implements Refreshing<T> { public void refresh() {} }
        class Office {
            Ships ships;
            void count() { ships.moored(); } void mourn() { ships.sunk(1912); } void renew() { ships.refresh(); }
        }""",
        """@DataJpaTest class CountTest { @Autowired Ships ships; @Test void runs() { ships.moored(); } }
        @DataJpaTest class SunkTest { @Autowired Ships ships; @Test void runs() { ships.sunk(1); } }
        class Far { @Test void no() {} }""",
        (
            *JUPITER,
            "org.springframework.boot.test.autoconfigure.orm.jpa.*",
            "org.springframework.beans.factory.annotation.*",
        ),
        DATA,
    )
    assert linked(view, "SearchJpa.moored") == {"Office.count": SURE, "CountTest.runs": SURE}
    assert linked(view, "SearchByHand.moored") == linked(view, "ShipsJpa.sunk()") == {}
    assert set(linked(view, "ShipsJpa.sunk(int)")) == {"Office.mourn", "SunkTest.runs"}
    assert set(linked(view, "Base.refresh")) == {"Office.renew"}
    assert selected(view, "SearchJpa.moored") == {"CountTest"}
    assert selected(view, "ShipsJpa.sunk(int)") - {"CountTest"} == {"SunkTest"}
