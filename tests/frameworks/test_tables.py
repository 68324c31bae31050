"""Tables are reached through entities, repositories, sessions and mappers."""

from tests.frameworks.asking import application

JPA = ("jakarta.persistence.*", "org.springframework.data.jpa.repository.*", "java.util.*")


def test_a_member_lists_its_own_tables_and_an_entity_its_main_table_first(tmp_path):
    body = """
        @Entity @Table(name = "quay_berth") @SecondaryTable(name = "berth_depth")
        class Berth { @ElementCollection @CollectionTable(name = "berth_tags") Set<String> tags; }
        interface Berths extends JpaRepository<Berth, Long> {}
        class Desk { Berths berths;
            void free() { berths.deleteById(1L); }
            void close() { free(); } }"""
    view = application(tmp_path, body, *JPA)
    node = view.store.node
    assert view.wiring.tables_of(node("app.Berth")) == ["quay_berth", "berth_depth", "berth_tags"]
    touched = view.wiring.tables_touched_by(node("app.Desk#free()"))
    assert {(each.table, each.use, each.line, each.entity) for each in touched} == {
        ("quay_berth", "writes", 7, "app.Berth"),
        ("berth_depth", "writes", 7, "app.Berth"),
    }
    assert view.wiring.tables_touched_by(node("app.Desk#close()")) == []
