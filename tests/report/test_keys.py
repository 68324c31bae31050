"""The comment names an edited configuration key with what it reaches, and never its value."""

import json

from tests.frameworks.asking import java
from tests.frameworks.test_keys import IMPORTS, TARIFF, YAML


def test_an_edited_key(branch):
    files = {"src/main/java/app/Tariff.java": java(TARIFF, *IMPORTS), YAML: "yard:\n  daily-rate: 4\n  cron: a\n"}
    base = branch.commit(files=files)
    branch.commit(files={YAML: "yard:\n  daily-rate: SECRET\n  cron: SECRET\n"})
    page, reach = branch.report(base=base), branch.data["reach"]
    assert [each["name"] for each in reach["edited"]["shown"]] == ["property:yard.daily-rate", "property:yard.cron"]
    assert (reach["routes"]["total"], reach["jobs"]["total"], reach["untested"]["total"]) == (1, 1, 0)
    assert "yard.daily-rate" in page.line("GET /rate")
    assert "SECRET" not in json.dumps(branch.data)
