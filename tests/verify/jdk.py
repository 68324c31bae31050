import os

import pytest

from kg_action.verify.jdk import NoJdk, find_jdk


def require_jdk():
    try:
        return find_jdk(os.environ)
    except NoJdk as error:
        pytest.skip(error.message)
