import os
from pathlib import Path
from types import SimpleNamespace

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("needs the public cohorts in ../shared/data")
    return SHARED_DATA


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test sees the real data folder, or another test's."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("MBDESK_HOME", str(folder))
    return folder


@pytest.fixture
def cli(capfd):
    """Runs a command in this process and gives its status, out and err."""
    from mbdesk.cli.main import run

    def invoke(*arguments):
        status = run([str(argument) for argument in arguments])
        out, err = capfd.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return invoke
