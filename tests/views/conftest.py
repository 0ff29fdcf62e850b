import sys

import pytest

from svmviz.scene.generators import opening
from tests.views.driver import Driver


@pytest.fixture
def open_scene(monkeypatch):
    """Opens a workspace with no Qt on a scene, by default the opening example."""
    drivers, errors = [], []
    monkeypatch.setattr(sys, "excepthook", lambda _, error, __: errors.append(error))

    def start(scene=None):
        drivers.append(Driver(scene or opening()))
        return drivers[-1]

    yield start
    for driver in drivers:
        driver.close()
    if errors:
        raise errors[0]


@pytest.fixture
def app(open_scene):
    return open_scene()
