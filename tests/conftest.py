import logging
import os
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if os.name == "nt":  # on Windows, Qt's offscreen platform finds no fonts by itself
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.expandvars(r"%WINDIR%\Fonts"))
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
import sklearn
from hypothesis import HealthCheck, settings

from svmviz.engine.runtime import compilation

compilation.use_compiled_code()
pytest.register_assert_rewrite("tests.ui.walk")
settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=30, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def data():
    """The folder of public data files, which is not part of the project."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data files are absent")
    return folder


@pytest.fixture(autouse=True)
def state_folder(tmp_path_factory, monkeypatch):
    """No test touches the user's preferences or autosaves."""
    folder = tmp_path_factory.mktemp("state")
    monkeypatch.setenv("SVMVIZ_STATE", str(folder))
    return folder


@pytest.fixture(autouse=True)
def scikit_learn_config():
    """An exported script may turn on metadata routing, which must not reach the next test."""
    with sklearn.config_context():
        yield


@pytest.fixture(autouse=True)
def logged_errors():
    """A test fails if anything logs an error. One that causes a bug on purpose empties this list."""
    records = []
    handler = logging.Handler(logging.ERROR)
    handler.emit = records.append
    logging.getLogger().addHandler(handler)
    yield records
    logging.getLogger().removeHandler(handler)
    assert not records, "\n".join(map(logging.Formatter().format, records))
