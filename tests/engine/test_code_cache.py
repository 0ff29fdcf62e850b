"""A damaged cache costs only time."""

import pytest

from svmviz.engine.runtime import code_cache, jit


def double(x):
    return 2 * x


def is_loaded_from_disk():
    compiled = jit.jit()(double)
    assert compiled(21) == 42
    return bool(compiled.stats.cache_hits)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(code_cache, "folder", lambda: tmp_path)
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
