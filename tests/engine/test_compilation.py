"""With an empty cache one other process compiles, and only a large problem waits for it."""

import subprocess
import sys
import threading

import pytest

from svmviz.engine import warmup
from svmviz.engine.runtime import background_compiler, code_cache, compilation
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve
from svmviz.live import jit_warmup
from svmviz.scene.scene import Scene
from tests.engine.solvers.problems import assert_certified, problem


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(code_cache, "folder", lambda: tmp_path)
    monkeypatch.setattr(code_cache, "was_ever_complete", code_cache.is_complete)
    monkeypatch.setattr(jit_warmup, "_is_loaded", False)
    monkeypatch.setattr(background_compiler, "COMPILER", background_compiler.BackgroundCompiler())
    monkeypatch.setattr(compilation, "_compiler", None)
    monkeypatch.setattr(compilation, "_plain_seconds_left", 60.0)
    yield tmp_path
    compilation.use_compiled_code()


@pytest.fixture
def compilers(empty_cache, monkeypatch):
    """The processes that were started. Each stands in for the compiler until its input is closed."""
    started = []

    def spawn():
        started.append(
            subprocess.Popen([sys.executable, "-S", "-c", "open(0).read()"], stdin=subprocess.PIPE)
        )
        return started[-1]

    monkeypatch.setattr(background_compiler, "_spawn", spawn)
    yield started
    for process in started:
        process.stdin.close()


def test_small_problems_do_not_wait_and_start_one_compiler(compilers, caplog):
    for C in (0.1, 1, 10):
        assert_certified(solve(problem(0, 20), Settings(C=C)))
    assert len(compilers) == 1 and compilation.is_plain() and not caplog.text


def test_a_large_problem_waits_and_says_why(compilers, caplog):
    fits = []
    solver = threading.Thread(target=lambda: fits.append(solve(problem(0, 1001), Settings(kernel="linear"))))
    solver.start()
    while solver.is_alive() and not caplog.text:
        solver.join(0.01)
    assert "Waiting for the solver to be compiled" in caplog.text and not fits
    compilers[0].stdin.close()
    solver.join()
    assert fits[0].status == "optimal" and not compilation.is_plain()


def test_no_second_compiler_starts_beside_that_of_another_program(compilers):
    with code_cache.lock():
        assert compilation.request_compiled_code() and not compilers
    compilation.use_compiled_code()
    assert not compilation.is_plain()


def test_a_full_cache_needs_no_process(compilers):
    code_cache.mark_complete()
    assert not compilation.request_compiled_code() and not compilers


def test_compiled_code_takes_over_once_plain_python_has_taken_long(compilers):
    code_cache.mark_complete()
    compilation.count_plain_time(59.0)
    assert compilation.is_plain()
    compilation.count_plain_time(2.0)
    assert not compilation.is_plain() and not compilers


def test_the_window_solves_small_problems_while_a_full_cache_loads(compilers, monkeypatch):
    go = threading.Event()
    code_cache.mark_complete()
    monkeypatch.setattr(warmup, "load", lambda: go.wait(60))
    jit_warmup.prepare()
    assert jit_warmup.can_solve(Scene()) and not jit_warmup.is_ready() and not compilation.is_compiling()
    go.set()
    compilation.use_compiled_code()
    assert jit_warmup.is_ready() and not compilers


def test_the_window_changes_over_only_once_the_code_is_loaded(compilers, monkeypatch):
    loading, go = threading.Event(), threading.Event()
    monkeypatch.setattr(warmup, "load", lambda: (loading.set(), go.wait(60)))
    jit_warmup.prepare()
    compilers[0].stdin.close()
    assert loading.wait(60) and compilation.is_plain() and not jit_warmup.is_ready()
    go.set()
    compilation.use_compiled_code()
    assert jit_warmup.is_ready()


@pytest.mark.parametrize("executable", ["absent", None])
def test_it_compiles_here_when_no_process_can_start(empty_cache, monkeypatch, executable):
    loads = []
    monkeypatch.setattr(sys, "executable", executable and str(empty_cache / executable))
    monkeypatch.setattr(warmup, "load", lambda: loads.append(threading.current_thread()))
    jit_warmup.prepare()
    assert loads == [threading.current_thread()] and jit_warmup.is_ready()
