"""A damaged cache costs only time."""

import shutil
from pathlib import Path

import pytest

from svmviz.engine.runtime import background_compiler, code_cache, jit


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


def test_a_new_date_on_the_source_keeps_the_code(folder, monkeypatch):
    """numba before 0.68 stamps a file by its date, which an installation changes."""
    assert not is_loaded_from_disk()
    monkeypatch.setattr("numba.core.caching._SourceFileBackedLocatorMixin.get_source_stamp", lambda _: (1, 2))
    assert is_loaded_from_disk()


def test_each_kind_of_processor_has_its_own_code(tmp_path, monkeypatch):
    monkeypatch.setattr(code_cache, "_version_folder", lambda: tmp_path)
    monkeypatch.setattr(code_cache, "folder", code_cache.folder.__wrapped__)
    assert not code_cache.was_ever_complete()
    code_cache.mark_complete()
    assert code_cache.is_complete()
    with monkeypatch.context() as patch:
        patch.setenv("NUMBA_CPU_NAME", "generic")
        assert not code_cache.is_complete()
    monkeypatch.setattr("llvmlite.binding.get_host_cpu_name", lambda: "another")
    assert not code_cache.is_complete() and code_cache.was_ever_complete()


def test_a_module_beside_the_package_hides_none_of_the_standard_library(tmp_path, monkeypatch):
    engine = tmp_path / "svmviz" / "engine"
    engine.mkdir(parents=True)
    shutil.copy(Path(background_compiler.__file__).parents[2] / "__init__.py", engine.parent)
    (engine / "warmup.py").write_text("import fractions\nfractions.Fraction")
    (tmp_path / "fractions.py").write_text("raise SystemExit(3)")
    monkeypatch.setattr(background_compiler, "__file__", str(engine / "runtime" / "background_compiler.py"))
    assert background_compiler._spawn().wait() == 0
