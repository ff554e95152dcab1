import pytest
from web.serving import build

from exgen.web.server import open_site


@pytest.fixture
def key(tmp_path):
    return build(tmp_path)


@pytest.fixture
def quiz_app(tmp_path, key):
    with open_site([tmp_path]) as site:
        yield site.app


@pytest.fixture(scope="module")
def bank_app():
    with open_site() as site:
        yield site.app
