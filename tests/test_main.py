"""The launcher, on a copy whose one dependency is a wheel made here, so that nothing is downloaded."""

import io
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

import main

pytestmark = pytest.mark.skipif(os.name != "posix", reason="written with POSIX paths and users")


def make_wheel(folder, version):
    with zipfile.ZipFile(folder / f"needed-{version}-py3-none-any.whl", "w") as wheel:
        wheel.writestr("needed.py", f"VERSION = {version}")
        info = f"needed-{version}.dist-info"
        wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: needed\nVersion: {version}\n")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{info}/RECORD", "")


def test_the_launcher_installs_once_and_repairs_what_it_finds(tmp_path):
    root = tmp_path / "a checkout"
    (root / "svmviz").mkdir(parents=True)
    shutil.copy(main.__file__, root)
    shutil.copy(main.ROOT / "svmviz" / "display.py", root / "svmviz")
    (root / "svmviz" / "__init__.py").touch()
    (root / "svmviz" / "cli.py").write_text("import needed\ndef main(words): print(needed.VERSION, *words)")
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path), "PIP_CONFIG_FILE": os.devnull}

    def launch(version):
        (root / "pyproject.toml").write_text(
            f'[project]\ndependencies = ["needed>={version}"]\noptional-dependencies.test = []'
        )
        command = [sys.executable, root / "main.py", "fit", "my file"]
        result = subprocess.run(
            command, cwd=tmp_path, env=os.environ | offline, capture_output=True, text=True
        )
        return result.returncode, result.stdout, "Installing" in result.stderr

    (root / ".venv" / "bin").mkdir(parents=True)  # half made
    make_wheel(tmp_path, 1)
    assert launch(1) == (0, "1 fit my file\n", True)
    assert launch(1) == (0, "1 fit my file\n", False)
    assert launch(2) == (2, "", True)
    make_wheel(tmp_path, 2)
    assert launch(2) == (0, "2 fit my file\n", True)

    for unwritten in (
        "svmviz-run",
        "lib/*/site-packages/needed.py",
        "lib/*/site-packages/needed-*/INSTALLER",
    ):
        next((root / ".venv").glob(unwritten)).unlink()  # as after a kill in mid-install
    assert launch(2) == (0, "2 fit my file\n", True)


def test_the_launcher_understands_every_requirement():
    assert all(map(main.is_satisfied, main.requirements(testing=True)))
    assert not main.is_satisfied("numpy>=999")


@pytest.mark.parametrize(
    ("user", "answer", "installs"),
    [(0, None, True), (1000, None, False), (0, "\n", False), (1000, "n\n", False), (1000, "Y\n", True)],
)
def test_system_packages_need_consent_except_in_a_container(monkeypatch, user, answer, installs):
    ran, keyboard = [], io.StringIO(answer)
    keyboard.isatty = lambda: answer is not None
    monkeypatch.setattr(sys, "stdin", keyboard)
    monkeypatch.setattr(os, "geteuid", lambda: user)
    monkeypatch.setenv("DEBIAN_FRONTEND", "noninteractive")
    monkeypatch.setattr(main, "succeeds", lambda *command: ran.append(command) is None)
    assert main.install_system("a library", [["install", "it"]]) is installs
    assert ran == [("install", "it")] * installs
