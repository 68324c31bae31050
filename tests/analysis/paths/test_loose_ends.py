"""A chain that starts nowhere says so if a call that was not resolved may lead to it."""

import pytest

from tests.analysis.paths.asking import app
from tests.frameworks.asking import question

OVERLOADS = " ".join(f"void take(gen.Message{number} each) {{}}" for number in range(9))


@pytest.mark.parametrize(("argument", "is_named"), [("parcel.first()", True), ("new gen.Message1()", False)])
def test_an_unresolved_call_of_a_member_on_the_way_is_named(tmp_path, argument, is_named):
    body = f"""class Desk {{
        {OVERLOADS} void take(gen.Payment each) {{ Ledger.charge(); }}
        void sort(gen.Parcel parcel) {{ take({argument}); }}
    }}"""
    answer = question(app(tmp_path, body), "impact", "Ledger.charge")
    assert any("Desk.take" in each and "Desk.sort" in each for each in answer["notes"]) == is_named
