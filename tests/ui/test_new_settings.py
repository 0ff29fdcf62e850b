"""A setting is a field and one entry in the table, and has a control once it is given a group."""

from dataclasses import dataclass, replace

from svmviz.cli.arguments import parse
from svmviz.engine.ranges import Boolean, Options, Real
from svmviz.engine.settings import Settings
from svmviz.engine.training.parameters import DEFAULTS, PARAMETERS, Parameter
from svmviz.scene.setting_controls import CONTROL_GROUPS


@dataclass(frozen=True)
class MoreSettings(Settings):
    switch: bool = False
    method: str | None = None
    share: float | None = None


ENTRIES = {
    "switch": Parameter("Switch", "On or off.", Boolean()),
    "method": Parameter("Method", "One of two.", Options({"a": "", "b": ""}), none_word="none"),
    "share": Parameter("Share", "Up to 1.", Real(above=0, at_most=1), none_word="none"),
}


def test_each_kind_of_entry_gives_a_control_a_check_and_a_flag(app, monkeypatch):
    app.document.edit(replace(app.scene, settings=MoreSettings()), "opening", replaces_data=True)
    app.settle()
    for name, entry in ENTRIES.items():
        monkeypatch.setitem(PARAMETERS, name, entry)
        monkeypatch.setitem(CONTROL_GROUPS, name, "solver")
        monkeypatch.setitem(DEFAULTS, name, getattr(MoreSettings, name))
    monkeypatch.setattr("svmviz.scene.setting_controls.settings_in_effect", lambda _: set(ENTRIES))
    app.document.configure(C=2.0)
    app.widget("switch").click()
    app.choose("method", "b")
    app.type("share", "0.5")
    app.type("share", "2")
    assert "share must be 1 or less" in app.window.banner.label.text()
    assert app.scene.settings == MoreSettings(C=2.0, switch=True, method="b", share=0.5)
    app.choose("method", "none")
    assert app.scene.settings.method is None
    app.settle()
    flags = parse(["fit", "data.csv", "--switch", "--method", "a", "--share", "0.5"])
    assert (flags.switch, flags.method, flags.share) == (True, "a", 0.5)
