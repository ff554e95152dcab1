import pytest
from click.testing import CliRunner

from exgen.cli import main


@pytest.fixture
def exgen(tmp_path, monkeypatch):
    """Runs the command in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(main, arguments, catch_exceptions=False)
