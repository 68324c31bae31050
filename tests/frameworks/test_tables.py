"""Tables are reached through entities, repositories, sessions, mappers and SQL in strings."""

import pytest

from kg_action.extract.builder import Builder
from tests.answers.shop import view_in
from tests.frameworks.asking import application, java, member, question, rows

JPA = (
    *("jakarta.persistence.*", "jakarta.persistence.criteria.*", "org.springframework.data.jpa.repository.*"),
    *("org.springframework.jdbc.core.*", "org.springframework.web.bind.annotation.*", "java.util.*"),
    *("org.junit.jupiter.api.Test", "org.slf4j.Logger"),
)
BERTHS = """
    interface Names { String BERTH = "quay_" + "berth"; }
    @Entity(name = "Place") @Table(name = Names.BERTH, schema = "port") @SecondaryTable(name = "berth_depth")
    @NamedQuery(name = "Place.idle", query = "select s from ShipCall s")
    class Berth {
        @ElementCollection @CollectionTable(name = "berth_tags") Set<String> tags;
        @ManyToMany @JoinTable(name = "berth_ship") Set<ShipCall> calls;
    }
    @Entity class ShipCall {}
    interface Berths extends JpaRepository<Berth, Long> {
        List<Berth> findByDepth(int depth);
        List<Berth> idle();
        @Query("select b from Place b join b.calls c") List<Berth> busy();
        @Modifying @Query(value = "update tide_log set seen = 1", nativeQuery = true) void markSeen();
        @Modifying @Query("delete from #{#entityName} b") void wipe();
    }"""


def users(view, table, *kinds):
    answer = question(view, "callers", f"table:{table}")
    assert answer["status"] == "found", answer
    return {member(row["id"]) for row in rows(answer, *kinds) if row["provenance"] != "AMBIGUOUS"}


def touched(view, member_id):
    return {(each.table, each.use) for each in view.wiring.tables_touched_by(view.store.node(f"app.{member_id}"))}


def test_an_entity_and_its_repository(tmp_path):
    body = f"""{BERTHS}
        @RestController class Desk {{ Berths berths;
            @DeleteMapping("/berths") void close() {{ free(); }}
            void free() {{ berths.deleteById(1L); }}
            void deep() {{ berths.findByDepth(3); }}
            void busy() {{ berths.busy(); }}
            void idle() {{ berths.idle(); }}
            @GetMapping("/seen") void seen() {{ berths.markSeen(); }}
            void wipe() {{ berths.wipe(); }} }}"""
    test = java("class DeskTest { @Test void closes() { new Desk().close(); } @Test void rests() {} }", *JPA)
    view = application(tmp_path, body, *JPA, files={"src/test/java/app/DeskTest.java": test})
    assert view.wiring.tables_of(view.store.node("app.Berth")) == [
        "quay_berth",
        "berth_depth",
        "berth_tags",
        "berth_ship",
    ]
    assert users(view, "quay_berth", "entities") == {"Berth"}
    assert users(view, 'PORT."Quay_Berth"', "writes") == {"Desk.free", "Desk.wipe"}
    assert users(view, "quay_berth", "reads") == {"Desk.deep", "Desk.busy"}
    assert users(view, "tide_log", "writes") == {"Desk.seen"}
    assert users(view, "ship_call", "reads") == users(view, "shipcall", "reads") == {"Desk.busy", "Desk.idle"}
    assert users(view, "berth_ship", "reads", "associations") == {"Desk.busy", "Berth.calls"}
    assert touched(view, "Desk#free()") == {("quay_berth", "writes"), ("berth_depth", "writes")}
    assert touched(view, "Desk#close()") == set()
    assert [row["trigger"] for row in rows(question(view, "impact", "quay_berth"), "entry_points")] == [
        "DELETE /berths"
    ]
    assert question(view, "tests", "table:quay_berth")["classes"] == ["app.DeskTest"]


@pytest.mark.parametrize(
    ("strategy", "tables"), [("SINGLE_TABLE", ["vessel"]), ("JOINED", ["tug", "vessel"]), ("TABLE_PER_CLASS", ["tug"])]
)
def test_inheritance(tmp_path, strategy, tables):
    body = f"""@Entity @Inheritance(strategy = InheritanceType.{strategy}) class Vessel {{}}
        @Entity class Tug extends Vessel {{}}"""
    view = application(tmp_path, body, *JPA)
    assert view.wiring.tables_of(view.store.node("app.Tug")) == tables


def test_entity_managers_and_generic_daos(tmp_path):
    body = f"""{BERTHS}
        interface Dao<E> {{ void store(E one); E load(long id); }}
        abstract class JpaDao<E> implements Dao<E> {{ EntityManager manager;
            abstract JpaRepository<E, Long> repository();
            public void store(E one) {{ write(one); }}
            private void write(E one) {{ manager.persist(one); }}
            public E load(long id) {{ return repository().getById(id); }} }}
        class BerthDao extends JpaDao<Berth> {{ JpaRepository<Berth, Long> repository() {{ return null; }} }}
        class CallDao extends JpaDao<ShipCall> {{ JpaRepository<ShipCall, Long> repository() {{ return null; }} }}
        class Desk {{ EntityManager manager; Dao<ShipCall> calls; BerthDao berths;
            void find() {{ manager.find(ShipCall.class, 1); }}
            void remove(ShipCall call) {{ manager.remove(call); }}
            void query() {{ manager.createQuery("from ShipCall").getResultList(); }}
            void named() {{ run("Place.idle"); }}
            void run(String name) {{ manager.createNamedQuery(name); }}
            void criteria() {{ manager.getCriteriaBuilder().createQuery().from(ShipCall.class); }}
            void store() {{ calls.store(null); }}
            void load() {{ calls.load(1); }}
            void other() {{ berths.load(1); }} }}"""
    view = application(tmp_path, body, *JPA)
    assert users(view, "ship_call", "writes") == {"Desk.remove", "Desk.store"}
    assert users(view, "ship_call", "reads") == {
        f"Desk.{each}" for each in ("find", "query", "named", "criteria", "load")
    }


SQL = {
    'db.update("UPDATE `Port`.`Tide` SET a = ?")': "tide writes",
    'db.query("select name from tide")': "tide reads",
    'db.query("select * from " + TABLE + " t, quay q join ship s on 1 = 1")': "quay reads ship reads tide reads",
    "db.update(DELETE)": "tide writes",
    'db.update("""\n insert into tide (a)\n select a from "Quay" -- from ship\n""")': "quay reads tide writes",
    'db.query(String.format("select %s from %s", "a", TABLE))': "tide reads",
    'db.query("select " + columns() + " where t.id = ?")': "quay reads tide reads",
    'String s = "select * from tide t"; if (on) s += " join quay q on 1 = 1"; db.query(s)': "quay reads tide reads",
    'db.query("select * from " + (on ? "tide" : "quay"))': "quay reads tide reads",
    'db.query("with r as (select extract(day from at) from tide) select * from r for update")': "tide reads",
    "db.update(\"insert into tide values ('from quay') on duplicate key update a = 1\")": "tide writes",
    'db.query("select * from (select 1 from tide) x, quay, unnest(a)")': "quay reads tide reads",
    'db.query("select * from tide_" + on)': "",
    'db.query("with step" + on + " as (select 1 from tide) select * from step" + on)': "tide reads",
    'tell("could not update user")': "",
    'tell("select a value from the list")': "",
    'tell("Select file from disk")': "",
    'tell("Update user set to inactive")': "",
    'tell("delete from cache failed: " + on)': "",
    'tell("insert into queue failed")': "",
    'log.debug("select * from tide")': "",
}


def test_sql_in_strings_is_told_from_prose(tmp_path):
    methods = "\n".join(f"void m{number}() {{ {code}; }}" for number, code in enumerate(SQL))
    body = f"""class Dao {{ JdbcTemplate db; Logger log; boolean on;
        static final String TABLE = "tide", DELETE = "delete from " + TABLE;
        String columns() {{ StringBuilder b = new StringBuilder("t.a ");
            b.append("from ").append(TABLE).append(" t");
            b.append(" join quay q on q.id = t.id"); return b.toString(); }}
        void tell(String text) {{}}
        {methods} }}"""
    view = application(tmp_path, body, *JPA)
    found = {code: " ".join(map(" ".join, sorted(touched(view, f"Dao#m{n}()")))) for n, code in enumerate(SQL)}
    assert found == SQL
    assert view.wiring.tables.names == {"tide", "quay", "ship"}
    assert users(view, "quay", "sql") == {"Dao.columns"}


def test_mybatis(tmp_path):
    mapper = """<mapper namespace="app.Tides">
        <sql id="source">from ${name} t</sql>
        <select id="all">select * <include refid="source"><property name="name" value="tide"/></include></select>
        <update id="mark">update tide <set><if test="a">a = #{a}</if></set></update>
        <sql id="loop"><include refid="loop"/><include refid="loop"/></sql>
        <select id="endless">select * from quay <include refid="loop"/></select>
        </mapper>"""
    body = """
        interface Tides { void all(); void mark(); @Delete({"delete from", "tide where id = #{id}"}) void drop(); }
        interface Built { @SelectProvider(type = Texts.class, method = "some") void some(); }
        class Texts { String some() { return new org.apache.ibatis.jdbc.SQL() {{ FROM("tide t"); }}.toString(); } }
        @TableName("tide") class Tide {}
        interface Plus extends BaseMapper<Tide> {}
        class Desk { Tides tides; Plus plus; Built built;
            void some() { built.some(); }
            void list() { tides.all(); } void mark() { tides.mark(); } void drop() { tides.drop(); }
            void one() { plus.selectById(1); } void add() { plus.insert(new Tide()); } }"""
    plus = ("com.baomidou.mybatisplus.annotation.TableName", "com.baomidou.mybatisplus.core.mapper.BaseMapper")
    view = application(tmp_path, body, "org.apache.ibatis.annotations.*", *plus, files={"Tides.xml": mapper})
    assert users(view, "tide", "reads") == {"Desk.list", "Desk.one", "Desk.some"}
    assert users(view, "tide", "writes") == {"Desk.mark", "Desk.drop", "Desk.add"}
    assert users(view, "quay", "sql") == {"endless"}


def test_a_miss_suggests_tables_and_java_keeps_its_names(tmp_path):
    view = application(tmp_path, BERTHS + "class Desk { int tide_log; }", *JPA)
    for asked in ("table:quay_berht", "quay_berht", "table:Berth"):
        answer = question(view, "callers", asked)
        assert (answer["status"], rows(answer, "suggestions")[0]["id"]) == ("not_found", "table:quay_berth")
    assert question(view, "callers", "tide_log")["symbol"]["kind"] == "field"


def test_sql_that_an_edit_adds_to_an_unrelated_file_is_found(tmp_path):
    builder, path = Builder(tmp_path / "cache", workers=1), "src/app/Dao.java"
    source = java('class Dao { JdbcTemplate db; void run() { db.update("x"); } }', *JPA)
    view = view_in(tmp_path / "project", {path: source}, builder)
    assert question(view, "callers", "table:tide")["status"] == "not_found"
    view = view_in(tmp_path / "project", {path: source.replace('"x"', '"delete from tide"')}, builder)
    assert users(view, "tide", "writes") == {"Dao.run"}


def test_a_plain_interface_has_the_table_of_the_one_repository_that_extends_it(tmp_path):
    source = """@Entity class Pilot {} @Entity class Tug {}
        interface Roster { Object findByName(String name); }
        interface Counted { long countByName(String name); }
        interface Pilots extends JpaRepository<Pilot, Long>, Roster, Counted {}
        interface Tugs extends JpaRepository<Tug, Long>, Counted {}
        class Office { void look(Roster roster) { roster.findByName(""); }
            void tally(Counted counted) { counted.countByName(""); } }"""
    found = rows(question(application(tmp_path, source, *JPA), "callers", "table:pilot"), "reads")
    assert [member(row["id"]) for row in found] == ["Office.look"]
