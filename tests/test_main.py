"""The launcher, on a copy whose one dependency is a wheel made here, so that nothing is downloaded."""

import io
import os
import shutil
import subprocess
import sys
import zipfile
from importlib import metadata

import pytest
from packaging.requirements import Requirement

import main

# Runs a script as IDLE does, with streams that have no file descriptor, and then prints what they received.
AS_IN_IDLE = """
import io, runpy, sys
sys.argv.pop(0)
sys.path.insert(0, sys.argv[0].removesuffix("main.py"))
sys.stdout = sys.stderr = shell = io.StringIO()
try:
    runpy.run_path(sys.argv[0], run_name="__main__")
finally:
    print(ascii(shell.getvalue()), file=sys.__stdout__)
"""


def make_wheel(folder, version):
    with zipfile.ZipFile(folder / f"needed-{version}-py3-none-any.whl", "w") as wheel:
        wheel.writestr("needed.py", f"VERSION = {version}")
        info = f"needed-{version}.dist-info"
        wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: needed\nVersion: {version}\n")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{info}/RECORD", "")


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "a checkout"
    (root / "svmviz").mkdir(parents=True)
    shutil.copy(main.__file__, root)
    shutil.copy(main.ROOT / "svmviz" / "display.py", root / "svmviz")
    (root / "svmviz" / "__init__.py").touch()
    (root / "svmviz" / "cli.py").write_text("import needed\ndef main(words): print(needed.VERSION, *words)")
    return root


def run_launcher(root, version, *python_options):
    (root / "pyproject.toml").write_text(
        f'[project]\ndependencies = ["needed>={version}"]\noptional-dependencies.test = []'
    )
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": root.parent.as_uri(), "PIP_CONFIG_FILE": os.devnull}
    command = [sys.executable, *python_options, root / "main.py", "fit", "my file"]
    return subprocess.run(command, cwd=root.parent, env=os.environ | offline, capture_output=True, text=True)


def test_the_launcher_installs_once_and_repairs_what_it_finds(root, tmp_path):
    def launch(version):
        result = run_launcher(root, version)
        return result.returncode, result.stdout, "Installing" in result.stderr

    (root / ".venv" / "bin").mkdir(parents=True)  # half made
    make_wheel(tmp_path, 1)
    assert launch(1) == (0, "1 fit my file\n", True)
    assert launch(1) == (0, "1 fit my file\n", False)
    assert launch(2) == (2, "", True)
    make_wheel(tmp_path, 2)
    assert launch(2) == (0, "2 fit my file\n", True)

    for unwritten in ("svmviz-run", "needed.py", "needed-*/INSTALLER"):
        next((root / ".venv").rglob(unwritten)).unlink()  # as after a kill in mid-install
    assert launch(2) == (0, "2 fit my file\n", True)

    make_wheel(tmp_path, 3)
    in_idle = run_launcher(root, 3, "-c", AS_IN_IDLE)
    assert in_idle.returncode == 0
    assert "Successfully installed needed-3" in in_idle.stdout and "3 fit my file" in in_idle.stdout


def test_the_launcher_understands_every_requirement():
    assert all(map(main.is_satisfied, main.requirements(testing=True)))


@pytest.mark.parametrize(
    ("requirement", "satisfied"),
    [
        ("numpy>=999", False),
        ("numpy>=1,<2", False),
        ("not-installed", False),
        ("not-installed; sys_platform == 'another'", True),
        (f"numpy<2; sys_platform == '{sys.platform}'", False),
        (f"numpy>=2; sys_platform == '{sys.platform}'", True),
    ],
)
def test_the_launcher_reads_bounds_and_markers(requirement, satisfied):
    assert main.is_satisfied(requirement) is satisfied


@pytest.mark.parametrize(
    ("name", "version"), [("PySide6-Essentials", "6.8.0.2"), ("ziamath", "0.12"), ("scikit-learn", "1.7.2")]
)
def test_versions_known_to_fail_are_not_accepted(monkeypatch, name, version):
    installed = metadata.version
    monkeypatch.setattr(metadata, "version", lambda asked: version if asked == name else installed(asked))
    assert not all(map(main.is_satisfied, main.requirements(testing=True)))


@pytest.mark.parametrize(("machine", "allowed"), [("x86_64", False), ("arm64", True)])
def test_an_intel_mac_gets_a_numba_that_has_a_wheel_for_it(machine, allowed):
    mac = {"sys_platform": "darwin", "platform_machine": machine}
    bounds = [
        wanted.specifier
        for wanted in map(Requirement, main.requirements(testing=False))
        if wanted.name == "numba" and (not wanted.marker or wanted.marker.evaluate(mac))
    ]
    assert all("0.62.1" in bound for bound in bounds)
    assert all("0.63.0" in bound for bound in bounds) is allowed


@pytest.mark.parametrize(
    ("user", "answer", "installs"),
    [(0, None, True), (1000, None, False), (0, "\n", False), (1000, "n\n", False), (1000, "Y\n", True)],
)
def test_system_packages_need_consent_except_in_a_container(monkeypatch, user, answer, installs):
    ran, keyboard = [], io.StringIO(answer)
    keyboard.isatty = lambda: answer is not None
    monkeypatch.setattr(sys, "stdin", keyboard)
    monkeypatch.setattr(os, "geteuid", lambda: user, raising=False)
    monkeypatch.setenv("DEBIAN_FRONTEND", "noninteractive")
    monkeypatch.setattr(main, "succeeds", lambda *command: ran.append(command) is None)
    assert main.install_system("a library", [["install", "it"]]) is installs
    assert ran == [("install", "it")] * installs
