"""Each step that is reported for a change to a migration or a schema file is true."""

import json

import pytest
import yaml

from kg_action.frameworks.data.migrations.comparing import Migration, compare_migration, may_be_migration
from tests.extract.test_growth import lines_run

FLYWAY = "db/migration/V2_1__orders.sql"
REWRITTEN = Migration([], rewrites_history=True, is_unreadable=False)


def compare(path: str, before: str | None, after: str | None) -> Migration | None:
    return compare_migration(path, *(None if each is None else each.encode() for each in (before, after)))


def told(path: str, before: str | None, after: str | None) -> list[str]:
    """Word each step on a line, which ends in `!` if the step breaks old code."""
    migration = compare(path, before, after)
    return [
        " ".join(filter(None, (step.action.value, step.table, step.name, step.detail, "!" * step.breaks)))
        for step in (migration.steps if migration else [])
    ]


def changelog(*bodies: str, attributes: str = "") -> str:
    sets = (f'<changeSet id="{n}" author="a" {attributes}>{body}</changeSet>\n' for n, body in enumerate(bodies))
    return f"<databaseChangeLog>\n{''.join(sets)}</databaseChangeLog>"


STATEMENTS = {
    'CREATE TABLE IF NOT EXISTS s."Order" (id int, key varchar(9), PRIMARY KEY (id))': "create_table Order id, key",
    "create table `t` (`a` int, KEY `i` (`a`(9)), UNIQUE KEY u (a)) ENGINE=InnoDB": "create_table t a",
    "drop table if exists a, [dbo].[b] cascade": "drop_table a !; drop_table b !",
    "rename table a to b": "rename_table a b !",
    "alter table only t rename to u": "rename_table t u !",
    "alter table t add column if not exists a VARCHAR(50) NOT NULL, drop b": (
        "add_column t a varchar(50) not null !; drop_column t b !"
    ),
    "alter table t add a numeric(9, 2) not null default 7": "add_column t a numeric(9,2) not null",
    "alter table t add a enum('secret') default 'secret'": "add_column t a enum",
    "alter table t add a int check (a is not null)": "add_column t a int",
    "alter table t add a int, b text[]": "add_column t a int; add_column t b text[]",
    "alter table t add a int, algorithm=inplace, lock none": "add_column t a int",
    "alter table t add (a number(3), b date)": "add_column t a number(3); add_column t b date",
    "alter table t drop column a, b": "drop_column t a !; drop_column t b !",
    "alter table t rename column a to b": "rename_column t a b !",
    "alter table t change a b int": "rename_column t a b !",
    "exec sp_rename N'dbo.t.a', N'b', 'COLUMN'": "rename_column t a b !",
    "alter table t change a a bigint": "alter_column t a bigint",
    "alter table t alter column a set not null": "alter_column t a not null !",
    "alter table t modify (a not null)": "alter_column t a not null !",
    "alter table t modify a char(2) not null": "alter_column t a char(2) not null",
    "alter table t alter a type timestamp with time zone using a": "alter_column t a timestamp with time zone",
    "alter table t alter a set default 'secret'": "alter_column t a set default",
    "alter table t with check add constraint f foreign key (a) references u (id) on update set null": (
        "add_constraint t f foreign key (a)"
    ),
    "alter table t drop foreign key f, drop index i": "drop_constraint t f; drop_index t i",
    "alter table t add index i (a, b)": "add_index t i a, b",
    "create unique index concurrently if not exists i on t using btree (a desc)": "add_index t i a",
    "drop index i": "drop_index i",
    "insert into t values ('a;drop table u'); insert into T values (2)": "insert_rows t",
    r"insert into `t` values ('it\'s; drop table u')": "insert_rows t",
    r"insert into t values ('C:\'); delete from u": "insert_rows t; delete_rows u",
    "insert into t values (1) on conflict (a) do update set a = 2": "insert_rows t",
    "update a x join b y on x.id = y.id set y.n = 1": "update_rows b",
    "update x set n = 1 from t x": "update_rows t",
    "with old as (select 1) delete from t": "delete_rows t",
    "truncate table t": "delete_rows t",
    "copy t (a) from stdin;\nit's\ndrop table u;\n\\.\ndelete from v": "insert_rows t; delete_rows v",
    "create or replace view v as select 1; drop sequence s": "define_routine v view; drop_routine s sequence",
    "do $$ begin if not exists (select 1) then alter table t add a int; end if; end $$": "add_column t a int",
    "create function f() returns void as $x$ begin delete from t; end $x$; drop table u": (
        "define_routine f function; drop_table u !"
    ),
    "delimiter $$\ncreate procedure p() begin delete from a; delete from b; end$$\ndelimiter ;\ndrop table u": (
        "define_routine p procedure; drop_table u !"
    ),
    "create procedure p() begin if x then delete from a; end if; delete from b; end; drop table u": (
        "define_routine p procedure; drop_table u !"
    ),
    "create procedure p is n number; begin delete from a; end;\n/\ndrop table u": (
        "define_routine p procedure; drop_table u !"
    ),
    "create proc p as delete from a; delete from b\nGO\nalter table t add a int\nalter table u add b int": (
        "define_routine p procedure; add_column t a int; add_column u b int"
    ),
    "create trigger g after update on t for each row execute function f(); drop table u": (
        "define_routine g trigger; drop_table u !"
    ),
    "create table t (a int); alter table t add b int not null": "create_table t a; add_column t b int not null",
    "create temp table t (a int); insert into t values (1); drop table t": "",
    "-- drop table a;\n/* /* */ drop table b; */ select 'drop table c'": "",
    "grant create table to x; alter publication p drop table t; alter table t drop partition p": "",
    "alter table ${schema}.t add a ${text}": "add_column t a ${text}",
}


@pytest.mark.parametrize("sql", STATEMENTS)
def test_statement(sql):
    assert "; ".join(told(FLYWAY, None, sql + ";")) == STATEMENTS[sql]


def test_truncated_statements_do_not_raise():
    for sql in STATEMENTS:
        for end in range(len(sql)):
            compare("schema.sql", sql, sql[:end])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("path", "text"),
    [
        (FLYWAY, "do $$ begin\n\ndrop table café; end $$;"),
        ("a.sql", "--liquibase formatted sql\n--changeset a:1\ndrop table café;\n--rollback drop table u;"),
        ("a.xml", '<?xml version="1.0" encoding="UTF-16"?>\n' + changelog('<dropTable tableName="café"/>')),
        ("a.yml", "databaseChangeLog:\n- changeSet:\n    changes: [dropTable: {tableName: café}]"),
    ],
)
def test_encodings_and_lines(path, text, encoding, line_end):
    [step] = compare_migration(path, None, text.replace("\n", line_end).encode(encoding)).steps
    assert (step.table, step.line) == ("café", 3)


def test_flyway_checksum():
    sql = "drop table t;\n"
    assert compare(FLYWAY, sql, "\ufeffdrop table t;\r\n\r\n") is None
    assert compare(FLYWAY, sql, "-- Why.\n" + sql) == REWRITTEN
    assert compare(FLYWAY, sql, None) == REWRITTEN
    assert not compare(FLYWAY, None, sql).rewrites_history
    assert not compare("R__views.sql", sql, "drop table u;").rewrites_history
    assert told("V3__scale_down.sql", None, sql) == ["drop_table t !"]
    assert compare("U2__orders.sql", None, sql) is None


SCHEMA = "create table t (a int, b int, c int, d int); create table u (a int); create index i on u (a);"


def test_schema_file_is_compared_by_what_it_declares():
    assert told("schema.sql", SCHEMA, "CREATE TABLE t (A INT, b bigint, c int not null, e text);") == [
        "alter_column t b bigint",
        "alter_column t c int not null !",
        "add_column t e text",
        "drop_column t d !",
        "drop_table u !",
    ]


@pytest.mark.parametrize("after", [SCHEMA.upper().replace(" ", " /* x */\n"), "select ';" + SCHEMA, "", None])
def test_schema_file_that_drops_nothing(after):
    assert compare("schema.sql", SCHEMA, after) is None


def test_dump_by_another_tool_alters_nothing():
    before = "create table t (a char(1) default null comment 'x', b int default '0', unique key u (a));"
    after = (
        "create table `t` (`a` char(1) character set utf8 collate utf8_general_ci null default null,"
        " `b` int null default 0, unique index `u` (`a`) using btree);"
    )
    assert compare("schema.sql", before, after) is None
    assert told("schema.sql", before, before.replace("'0'", "'1'")) == ["alter_column t b int"]


def test_dump_does_not_drop_the_table_that_it_creates():
    dump = "drop table if exists t; create table t (a int); insert into t values (1);"
    after = dump.replace("(1)", "(2)") + "drop table if exists u; create table u (b int);"
    assert told("shop.sql", dump, after) == ["insert_rows t", "create_table u b"]


@pytest.mark.parametrize("path", [FLYWAY, "upgrade/basic/schema.sql", "schema_update.sql", "add_orders.sql"])
def test_statements_removed_from_an_upgrade_undo_nothing(path):
    assert told(path, SCHEMA, "create table t (a int);") == []


def test_liquibase_xml():
    after = changelog(
        '<createTable tableName="n"><column name="a"/><column name="b"/></createTable>',
        '<addColumn tableName="t"><column name="a" type="VARCHAR(5)"><constraints nullable="false"/></column>'
        '<column name="b" type="INT" defaultValue="secret"><constraints nullable="false"/></column></addColumn>',
        '<dropColumn tableName="t"><column name="c"/></dropColumn><rollback><dropTable tableName="x"/></rollback>',
        '<renameColumn tableName="t" oldColumnName="d" newColumnName="e"/>',
        '<addForeignKeyConstraint baseTableName="t" baseColumnNames="a" constraintName="f"/>',
        '<insert tableName="t"><column name="a" value="secret"/></insert><insert tableName="t"/>',
        '<sql><comment>drop table x</comment>update u set a = 1</sql><createView viewName="v">select 1</createView>',
    )
    assert told("a.xml", None, after) == [
        "create_table n a, b",
        "add_column t a varchar(5) not null !",
        "add_column t b int not null",
        "drop_column t c !",
        "rename_column t d e !",
        "add_constraint t f foreign key (a)",
        "insert_rows t",
        "update_rows u",
        "define_routine v view",
    ]


@pytest.mark.parametrize(("path", "dump"), [("a.yaml", yaml.dump), ("a.json", lambda it: json.dumps(it, indent="\t"))])
def test_liquibase_yaml_and_json(path, dump):
    column = {"name": "a", "type": "int", "remarks": "😀", "constraints": {"nullable": False}}
    changes = [{"addColumn": {"tableName": "t", "columns": [{"column": column}]}}, {"sql": {"sql": "delete from u"}}]
    first = {"id": 1, "author": "a", "changes": changes}
    before = dump({"databaseChangeLog": [{"changeSet": first}]})
    after = dump({"databaseChangeLog": [{"changeSet": first | {"rollback": [{"dropTable": {"tableName": "x"}}]}}]})
    assert told(path, None, after) == ["add_column t a int not null !", "delete_rows u"]
    assert compare(path, before, after) is None
    assert compare(path, before, before.replace("from u", "from v")).rewrites_history


DELETE = "<sql>delete from t</sql>"


@pytest.mark.parametrize(
    "after",
    [
        changelog("<comment>Why.</comment><preConditions/><sql> delete\nfrom t</sql><rollback>x</rollback>"),
        changelog(DELETE, attributes='context="test" labels="x"'),
        changelog(DELETE).replace("\n", '<include file="b.xml"/>'),
        changelog(),
        None,
    ],
)
def test_changelog_that_does_nothing_new(after):
    assert compare("a.xml", changelog(DELETE), after) is None


@pytest.mark.parametrize(
    ("attributes", "extra", "rewrites"),
    [
        ("", "", True),
        ('runOnChange="true"', "", False),
        ('runAlways="true"', "", False),
        ("", "<validCheckSum>ANY</validCheckSum>", False),
    ],
)
def test_edited_change_set(attributes, extra, rewrites):
    after = changelog(f'{extra}{DELETE}<dropTable tableName="u"/>', attributes=attributes)
    assert told("a.xml", changelog(DELETE), after) == ["drop_table u !"]
    assert compare("a.xml", changelog(DELETE), after).rewrites_history == rewrites


def test_new_change_set_may_repeat_an_old_one():
    assert told("a.xml", changelog(DELETE), changelog(DELETE, DELETE)) == ["delete_rows t"]


def test_formatted_sql():
    before = "--liquibase formatted sql\n--changeset a:1\ndelete from t;\n"
    assert compare(FLYWAY, before, before + "--comment: Why.\n/* liquibase rollback\ndrop table x;\n*/") is None
    assert compare(FLYWAY, before, before + "-- Liquibase sums this.") == REWRITTEN
    assert not compare(FLYWAY, before, before + "--changeset a:2\ndrop table u;").rewrites_history
    assert not compare(FLYWAY, before, before.replace("a:1", "a:1 runOnChange:true") + "drop table u;").rewrites_history


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.xml", "<databaseChangeLog><a>"),
        ("a.yml", "databaseChangeLog: [}"),
        ("a.yml", "databaseChangeLog: " + "[" * 999),
    ],
)
def test_malformed_changelog(path, text):
    assert compare(path, None, text).is_unreadable


@pytest.mark.parametrize(("path", "text"), [("pom.xml", "<project"), ("a.yml", "a: [}"), ("query.sql", "select 1")])
def test_other_files(path, text):
    assert may_be_migration(path)
    assert compare(path, None, text) is None


@pytest.mark.parametrize("piece", ["create table t# (a int);", "insert into t values (#);", "(", "do $a#$ "])
def test_work_grows_with_the_size(piece):
    def work(count: int) -> int:
        text = "".join(piece.replace("#", str(n)) for n in range(count))
        return lines_run(lambda: compare("schema.sql", text, text + ";"))

    work(1)
    assert work(200) < 2.2 * work(100)
