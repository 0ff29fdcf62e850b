"""What is published, and what `svmviz site` does when it cannot build. `test_in_chromium` builds a site."""

import subprocess
import urllib.error
import urllib.request

import pytest

from svmviz import cli
from svmviz.errors import InputError
from svmviz.files import data, scene_format
from svmviz.web.site import publishing, runtime
from tests.web.browser import serving
from tests.web.test_site_page import TABLE

LESSON = """# a private remark
svmviz_lesson = 3
title = "Mine <b>"
[[step]]
title = "Look"
scene = "scenes/people.svmviz"
text = "The margin is $1/\\\\|w\\\\|$."
"""


@pytest.fixture
def own_files(tmp_path):
    (tmp_path / "scenes").mkdir()
    scene = data.prepared_scene(data.read_text(TABLE, "people"), data.Choices(), {"kernel": "linear"})[0]
    scene_format.save(scene, tmp_path / "scenes" / "people.svmviz")
    assert b"x.org" in scene_format.dumps(scene)
    (tmp_path / "Week 1.toml").write_text(LESSON)
    return [tmp_path / "scenes" / "people.svmviz", tmp_path / "Week 1.toml"]


def test_own_files_play_and_hold_nothing_that_is_not_shown(own_files, tmp_path, open_page):
    (folder := tmp_path / "published").mkdir()
    index = publishing.collect(own_files, folder, print)
    assert (index.scenes, index.lessons) == ({"people": "people"}, {"week-1": "Mine <b>"})
    contents = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    assert b"x.org" not in contents and b"private" not in contents
    page = open_page("scene=people&v=1", published=folder)
    assert page.numbers["margin"] == "1.5" and page.state["address"] == "scene=people&v=1"
    page.choose("lesson_week-1")
    assert r"1/\|w\|" in page.texts("lesson") and page.state["address"] == "lesson=week-1&step=1&v=1"


def test_two_files_of_one_name_are_refused(own_files, tmp_path):
    (tmp_path / "People.csv").write_text(TABLE)
    with pytest.raises(InputError, match="would both be “people”"):
        publishing.collect([own_files[0], tmp_path / "People.csv"], tmp_path / "scenes", print)


def test_a_folder_of_other_files_is_left_alone(tmp_path, capsys):
    (tmp_path / "index.html").write_text("mine")
    assert cli.main(["site", "-o", str(tmp_path)]) == 2
    assert "holds other files" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(("status", "cause"), [(1, "needs the network"), (0, "does not have the right hash")])
def test_without_a_sound_download_it_says_so_and_writes_nothing(tmp_path, monkeypatch, capsys, status, cause):
    def client(arguments, **_):
        if "--dest" in arguments:
            for name in runtime.SHA256:
                (tmp_path / arguments[arguments.index("--dest") + 1] / name).write_text("something else")
        return subprocess.CompletedProcess(arguments, status, "", "ERROR: no connection")

    monkeypatch.setattr(runtime, "folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(runtime, "_nodejs", lambda: type("Node", (), {"npm": staticmethod(client)}))
    monkeypatch.setattr(runtime.subprocess, "run", client)
    assert cli.main(["site", "-o", str(tmp_path / "site")]) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "site").exists() and not list((tmp_path / "cache").iterdir())


def test_the_preview_is_for_this_computer_alone(tmp_path):
    (tmp_path / "index.html").write_text("front")
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with serving(tmp_path) as address:
        assert address.startswith("http://127.0.0.1:") and opener.open(address).read() == b"front"
        with pytest.raises(urllib.error.HTTPError, match="403"):
            opener.open(urllib.request.Request(address, headers={"Host": "example.org:80"}))
