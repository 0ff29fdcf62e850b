"""A damaged cache, or a compiling process that cannot start, costs only time."""

import sys
import threading

import pytest

from svmviz.engine import code_cache, jit, warmup
from svmviz.live import jit_warmup


def double(x):
    return 2 * x


def is_loaded_from_disk():
    compiled = jit.jit()(double)
    assert compiled(21) == 42
    return bool(compiled.stats.cache_hits)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for module in (jit, code_cache):
        monkeypatch.setattr(module, "folder", lambda: tmp_path)
    return tmp_path


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("share", [0, 0.5])
def test_a_truncated_file_is_noticed_and_compiled_again(folder, suffix, share):
    assert not is_loaded_from_disk()
    assert not code_cache.is_complete()
    code_cache.mark_complete()
    assert code_cache.is_complete()
    (path,) = folder.rglob(f"*.{suffix}")
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    assert not code_cache.is_complete()
    assert not is_loaded_from_disk()
    assert is_loaded_from_disk()


def test_a_file_that_cannot_be_written_is_done_without(folder):
    is_loaded_from_disk()
    (path,) = folder.rglob("*.nbi")
    path.unlink()
    path.mkdir()
    assert not is_loaded_from_disk()


@pytest.mark.parametrize("executable", ["absent", None])
def test_it_compiles_here_when_no_process_can_start(folder, monkeypatch, executable):
    events = []
    monkeypatch.setattr(sys, "executable", executable and str(folder / executable))
    monkeypatch.setattr(jit_warmup, "_ready", threading.Event())
    monkeypatch.setattr(warmup, "load", lambda: events.append("loaded"))
    jit_warmup.prepare(lambda: False, lambda: events.append("announced"))
    assert events == ["announced", "loaded"]
    assert jit_warmup.is_ready()
