import base64
import math
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from svmviz import cli
from svmviz.errors import InputError
from svmviz.files import links, scene_format
from svmviz.files.links import Link
from svmviz.scene.generators import opening
from svmviz.scene.points import Points

SAMPLE = Path(__file__).with_name("link_v1.txt").read_text().strip()


def test_a_link_of_version_1_opens_whole():
    link = links.parse(SAMPLE)
    scene = link.scene
    assert scene.points.items.tolist() == [[0, 0], [0, 2], [3, 0], [0.1 + 0.2, 1 / 3]]
    assert (scene.class_names, scene.settings.kernel, scene.settings.C) == (
        ("<b>cat", "dög"),
        "rbf",
        math.inf,
    )
    assert (scene.open_views, link.controls) == (("dual",), ("kernel", "C"))
    assert links.parse("https://a.org/#lesson=8&step=2&v=1") == Link(lesson="8", step=2)
    assert links.parse("https://a.org/#scene=week-1&controls=&v=1") == Link(name="week-1", controls=())


def test_a_link_that_mail_has_wrapped_or_escaped_opens():
    wrapped = f" {SAMPLE[:70]}\r\n{SAMPLE[70:].replace(',', '%2C')}\n"
    assert links.is_link(wrapped) and links.parse(wrapped) == links.parse(SAMPLE)


def test_every_cut_and_every_changed_letter_is_noticed():
    fragment = SAMPLE.partition("#")[2]
    letters = range(len("data="), fragment.index("&") - 1)
    changed = [fragment[:at] + "AB"[fragment[at] == "A"] + fragment[at + 1 :] for at in letters]
    for damaged in [*(fragment[:length] for length in range(1, len(fragment))), *changed]:
        with pytest.raises(InputError, match="damaged"):
            links.from_fragment(damaged)


def test_oversized_and_newer_links_are_refused():
    bomb = base64.urlsafe_b64encode(zlib.compress(b" " * 20_000_000)).decode()
    for fragment, cause in (("x" * 64_001, "too long"), (f"data={bomb}&v=1", "too large"), ("v=2", "newer")):
        with pytest.raises(InputError, match=cause):
            links.from_fragment(fragment)
    wide = Points.of(np.random.default_rng(0).random((1000, 20)))
    with pytest.raises(InputError, match="too large for a link"):
        links.to_fragment(Link(replace(opening(), points=wide)))


def test_the_command_says_what_a_link_holds_of_a_data_file(tmp_path, capsys):
    rows = (
        "name,a,b,mail,class\nAnn,0,0,a@x.org,no\nBo,1,0,b@x.org,no\nCy,3,3,c@x.org,yes\nDi,4,3,d@x.org,yes"
    )
    (path := tmp_path / "people.csv").write_text(rows)
    assert cli.main(["link", str(path), "--site", "https://a.org/"]) == 0
    address, told = capsys.readouterr()
    assert "It holds the points' names. It leaves out any other rows and columns of the file." in told
    carried = scene_format.dumps(links.parse(address).scene)
    assert b"Ann" in carried and b"x.org" not in carried


def test_the_command_prints_a_scene_s_or_a_step_s_link(tmp_path, capsys):
    scene_format.save(opening(), path := tmp_path / "a.svmviz")
    assert (
        cli.main(["link", str(path), "--site", "https://a.org/x", "--view", "dual", "--controls", "C"]) == 0
    )
    address = capsys.readouterr().out
    link = links.parse(address)
    assert address.startswith("https://a.org/x/#data=")
    assert (link.scene, link.scene.open_views, link.controls) == (opening(), ("dual",), ("C",))
    assert cli.main(["link", "8", "--step", "2", "--site", "https://a.org/", "--iframe"]) == 0
    assert capsys.readouterr().out.startswith('<iframe src="https://a.org/#lesson=8&amp;step=2&amp;v=1"')


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--site", "a.org"], "starts with https://"),
        (["--site", "https://me:secret@a.org"], "password"),
        (["--site", "https://a.org", "--step", "9"], "no step 9"),
        (["--site", "https://a.org", "--controls", "c"], "no control “c”"),
    ],
)
def test_the_command_refuses_by_name(flags, cause, capsys):
    assert cli.main(["link", "8", *flags]) == 2 and cause in capsys.readouterr().err
