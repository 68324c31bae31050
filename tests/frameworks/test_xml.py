"""Spring's XML beans and MyBatis's mappers, as people save them and as they break them."""

import json
import socket

import pytest

from kg_action.snapshot.limits import MOST_SOURCE_BYTES
from tests.frameworks.asking import application, java, linked, member, question, rows, triggers
from tests.support import Repo, write_files

CODE = """interface Crates { Crate find(int id); void wipe(); } class Crate {}
@RestController class Desk { Crates crates; @GetMapping("/crate") void show() { crates.find(1); } }
class Machine { void prime() {} }
class Pump extends Machine { Pump() {} Pump(int size) {} void setRate(int rate) {} void flush() {} }
class Works { Pump make() { return null; } }"""
MAPPER = "src/main/resources/Crates.xml"
STATEMENTS = """<?xml version="1.0" encoding="{encoding}"?>
<!DOCTYPE mapper PUBLIC "-//mybatis.org//DTD Mapper 3.0//EN" "mybatis-3-mapper.dtd">
<mapper namespace="app.Crates">
  <!-- 箱子 -->
  <select id="find" resultType="app.Crate">
    select * from crate where id = #{{id}}
  </select>
  <delete id="wipe">delete from crate</delete>
</mapper>
"""
UTF8 = STATEMENTS.format(encoding="UTF-8")
BEANS = """<b:beans xmlns:b="urn:beans" xmlns:task="urn:task">
  <b:bean id="pump" class="app.Pump" init-method="prime">
    <b:constructor-arg value="1"/>
    <b:property name="rate" value="2"/>
  </b:bean>
  <b:bean id="works" class="app.Works"/>
  <b:bean id="spare" factory-bean="works" factory-method="make"/>
  <task:scheduled-tasks><task:scheduled ref="pump" method="flush" cron="@daily"/></task:scheduled-tasks>
</b:beans>"""


def statements(view, symbol):
    return [(row["file"], row["line"]) for row in rows(question(view, "callees", symbol), "linked_callees")]


def test_beans_lead_to_the_members_that_they_name(tmp_path):
    view = application(tmp_path, CODE, files={"beans.xml": BEANS})
    expected = {"prime": ["pump"], "setRate": ["pump"], "Pump(int)": ["pump"], "Pump()": [], "make": ["spare"]}
    assert {name: list(linked(view, name)) for name in expected} == expected
    assert [row["lines"] for row in rows(question(view, "callers", "setRate"), "linked")] == [[4]]
    assert triggers(view, "lifecycle") == [("Machine.prime", "init-method")]
    assert triggers(view, "schedule") == [("Pump.flush", "<scheduled> cron=@daily")]
    assert "beans.xml" in [row["file"] for row in rows(question(view, "impact", "prime"), "members")]


@pytest.mark.parametrize(
    "content",
    [
        UTF8.encode(),
        UTF8.replace("\n", "\r\n").encode("utf-8-sig"),
        UTF8.replace("\n", "\r").encode(),
        STATEMENTS.format(encoding="UTF-16").encode("utf-16"),
        STATEMENTS.format(encoding="GBK").encode("gbk"),
    ],
    ids=["plain", "windows", "old mac", "utf-16", "gbk"],
)
def test_a_mapper_method_leads_to_its_statement_and_back(tmp_path, content):
    view = application(tmp_path, CODE, files={MAPPER: content})
    assert statements(view, "Crates.find") == [(MAPPER, 5)]
    assert [row["trigger"] for row in rows(question(view, "impact", "Crates.xml:6"), "entry_points")] == ["GET /crate"]
    assert linked(view, "Crate") == {"find": "INFERRED"}


def test_impact_of_a_branch_covers_edited_statements_and_no_others(tmp_path):
    repo = Repo(tmp_path)
    write_files(tmp_path, {"App.java": java(CODE), MAPPER: UTF8})
    repo.git("add", ".")
    repo.git("commit", "-qm", "Start")
    write_files(
        tmp_path, {MAPPER: UTF8.replace("select *", "select id").replace("<delete", "<!-- All. -->\n\n<delete")}
    )
    answer = json.loads(repo.kg("impact", "--base", "HEAD", "--json").stdout)
    assert [member(row["id"]) for row in rows(answer, "changed", "entry_points")] == ["Crates.find", "Desk.show"]


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))


@pytest.mark.parametrize(
    "content",
    [
        UTF8[:-30],
        "\0\1 not XML",
        f'<!DOCTYPE beans [<!ENTITY e0 "ha">{LAUGHS}]><beans>&e12;</beans>',
        "<beans>" * 100_000,
        "<beans>" + " " * MOST_SOURCE_BYTES + "</beans>",
    ],
    ids=["cut", "binary", "entities", "deep", "oversized"],
)
def test_a_bad_file_is_named_and_changes_nothing_else(tmp_path, content):
    repo = Repo(tmp_path)
    write_files(tmp_path, {"App.java": java(CODE), "beans.xml": BEANS})
    before = repo.kg("callers", "prime"), json.loads(repo.kg("entry-points", "--json").stdout)
    write_files(tmp_path, {"bad.xml": content})
    callers, listed = repo.kg("callers", "prime"), json.loads(repo.kg("entry-points", "--json").stdout)
    assert callers[:2] == before[0][:2] and "bad.xml" in callers.stderr
    assert listed["sections"] == before[1]["sections"] and "bad.xml" in str(listed["notes"])
    assert repo.kg("extract", "--quiet") == (0, "", "")


def test_no_outside_entity_is_loaded(tmp_path):
    (tmp_path / "secret.txt").write_text('<bean class="app.Pump" init-method="flush"/>')
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        entities = f'<!ENTITY file SYSTEM "{(tmp_path / "secret.txt").as_uri()}">'
        dtd = f'<!DOCTYPE beans SYSTEM "http://127.0.0.1:{server.getsockname()[1]}/beans.dtd" [{entities}]>'
        beans = f'{dtd}<beans>&file;<bean class="app.Pump" init-method="prime"/></beans>'
        assert triggers(application(tmp_path, CODE, files={"beans.xml": beans}), "lifecycle") == [
            ("Machine.prime", "init-method")
        ]
        with pytest.raises(BlockingIOError):
            server.accept()
