import pytest

from tests.lessons.student import Student
from tests.views.conftest import app, open_scene  # noqa: F401


@pytest.fixture
def student(app):  # noqa: F811
    return Student(app)
