"""Run svmviz from a checkout. What is missing is first installed into .venv.

python main.py [arguments]               the program; see --help
python main.py test [pytest arguments]   its tests
"""

import os
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PROJECT = ROOT / "pyproject.toml"
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def run(*command: object, quiet: bool = False) -> int:
    """Give the command's exit status, and copy its output to `sys.stderr`, which in IDLE is not a file.

    Standard output is kept for the program, whose JSON may be going down a pipe.
    """
    from subprocess import PIPE, STDOUT, Popen

    with Popen(list(map(str, command)), stdout=PIPE, stderr=STDOUT, errors="replace") as process:
        for line in process.stdout or ():
            if not quiet:
                say(line.rstrip("\n"))
    return process.returncode


def succeeds(*command: object, quiet: bool = False) -> bool:
    try:
        return run(*command, quiet=quiet) == 0
    except OSError:
        return False


def requirements(testing: bool) -> "list[str]":
    import tomllib

    project = tomllib.loads(PROJECT.read_text("utf-8"))["project"]
    return project["dependencies"] + project["optional-dependencies"]["test"] * testing


def is_satisfied(requirement: str) -> bool:
    """Whether an allowed version is installed, or the requirement's marker excludes this system."""
    from importlib import metadata

    try:
        from packaging.requirements import Requirement

        wanted = Requirement(requirement)
        if wanted.marker and not wanted.marker.evaluate():
            return True
        return wanted.specifier.contains(metadata.version(wanted.name), prereleases=True)
    except ImportError:  # the package is missing, or `packaging` is, which is a dependency too
        return False


def install_system(lacking: str, commands: "list[list[str]]") -> bool:
    """Only with consent, except as root with no terminal, which is a container."""
    from svmviz import display

    line, terminal = display.shell_line(commands), sys.stdin is not None and sys.stdin.isatty()
    if not commands or not (terminal or os.geteuid() == 0):
        return False
    say(f"This system lacks {lacking}.\n" + (f"Run `{line}` now? [y/N]" if terminal else f"Running: {line}"))
    if terminal and sys.stdin.readline().strip().lower() not in ("y", "yes"):
        return False
    os.environ.setdefault("DEBIAN_FRONTEND", "noninteractive")
    # The last command decides: one dead source fails an update, but seldom the install.
    return [succeeds(*command) for command in commands][-1]


def find_pip() -> "list[object]":
    from svmviz import display

    own: list[object] = [PYTHON, "-m", "pip"]
    borrowed: list[object] = [sys.executable, "-m", "pip", "--python", PYTHON]
    if succeeds(*own, "--version", quiet=True) or succeeds(PYTHON, "-m", "ensurepip", quiet=True):
        return own
    if succeeds(*borrowed, "--version", quiet=True):
        return borrowed
    # Debian and Ubuntu keep ensurepip in a package of its own.
    debian = Path("/etc/debian_version").exists()
    commands = display.apt_commands([f"python3.{sys.version_info.minor}-venv"]) if debian else []
    if install_system("Python's ensurepip", commands) and succeeds(PYTHON, "-m", "ensurepip", quiet=True):
        return own
    remedy = f"to install them, run: {display.shell_line(commands)}" if debian else "install either one."
    raise OSError(f"This Python has neither pip nor ensurepip; {remedy}")


def half_installed() -> "list[Path]":
    """pip signs a package last. One that it was killed in would otherwise pass for installed."""
    records = (*VENV.glob("lib/*/site-packages/*.dist-info"), *VENV.glob("Lib/site-packages/*.dist-info"))
    return [record for record in records if not (record / "INSTALLER").exists()]


def install(testing: bool) -> None:
    import shutil
    import venv

    say(f"Installing what svmviz needs into {VENV}. This happens once.")
    works = "import sys; sys.exit(sys.prefix == sys.base_prefix or sys.version_info < (3, 11))"
    if not succeeds(PYTHON, "-c", works, quiet=True):
        venv.create(VENV, clear=True, symlinks=os.name != "nt")
    for record in half_installed():
        shutil.rmtree(record)
    # Where a package's newest version has no wheel for this system, an older wheel needs no compiler.
    options = ("--prefer-binary", "--disable-pip-version-check")
    if not succeeds(*find_pip(), "install", *options, *requirements(testing)):
        raise OSError("pip could not install the dependencies (see above); run this again to retry.")
    for group in ("run", "test")[: 1 + testing]:
        (VENV / f"svmviz-{group}").write_bytes(PROJECT.read_bytes())


def enter_environment(testing: bool) -> None:
    """Return in a Python that has the dependencies: this one, or that of .venv in its place."""
    inside = Path(sys.prefix).resolve() == VENV.resolve()
    stamp = VENV / ("svmviz-test" if testing else "svmviz-run")
    ready = PYTHON.exists() and stamp.exists() and stamp.read_bytes() == PROJECT.read_bytes()
    if ready and inside and os.path.isdir(sysconfig.get_path("purelib")):  # gone once Python is upgraded
        return
    if inside or not ready:
        if not (inside and half_installed()) and all(map(is_satisfied, requirements(testing))):
            return
        install(testing)
    command = [str(PYTHON), str(ROOT / "main.py"), *sys.argv[1:]]
    if sys.stderr is not sys.__stderr__:  # as in IDLE, which would restart its shell after an exec
        sys.exit(run(*command))
    if os.name == "nt":  # where exec would hand the console back while the program still runs
        import signal
        import subprocess

        signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the program too, which handles it
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


def provide_for_qt(arguments: "list[str]") -> None:
    if arguments[:1] == ["fit"] or {"-h", "--help", "--version"} & set(arguments):
        return
    from svmviz import display

    platforms = ["offscreen"] if arguments[:1] in (["test"], ["render"]) else display.platforms()
    if not platforms:
        return
    missing = min(map(display.missing_libraries, platforms), key=len)
    wanted = missing + [display.FONT] * display.lacks_font()
    if wanted and not install_system(", ".join(wanted), display.install_commands(wanted)):
        if missing:
            raise OSError(display.advice(wanted))
        say(display.advice(wanted))


def test(arguments: "list[str]") -> int:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    import pytest

    if Path.cwd() != ROOT:
        arguments = [
            os.path.abspath(word) if os.path.exists(word.split("::")[0]) else word for word in arguments
        ]
        os.chdir(ROOT)
    # Starting workers pays for the whole suite only. A later -n overrides this one.
    chosen = any(
        word in ("-k", "-s", "no:xdist") or os.path.exists(word.split("::")[0]) for word in arguments
    )
    return pytest.main(arguments if chosen else ["-n", "auto", "--maxprocesses", "4", *arguments])


def main() -> int:
    arguments = sys.argv[1:]
    testing = arguments[:1] == ["test"]
    try:
        if sys.version_info < (3, 11):  # noqa: UP036 - this file is where an older Python ends up
            raise OSError(f"svmviz needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
        enter_environment(testing)
        provide_for_qt(arguments)
    except OSError as error:
        say(str(error))
        return 2
    except KeyboardInterrupt:
        say("Interrupted; run this again to carry on.")
        return 130
    if testing:
        return test(arguments[1:])
    from svmviz import cli

    return cli.main(arguments)


if __name__ == "__main__":
    sys.exit(main())
