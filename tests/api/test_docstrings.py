"""The examples in the docstrings of the public functions."""

import doctest

import pytest

import svmviz


@pytest.mark.parametrize("name", [name for name in svmviz.__all__ if name.islower()])
def test_the_example_prints_what_it_says(name, qapp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pets.csv").write_text("height,mass,animal\n25,4.5,cat\n23,3.5,cat\n55,30,dog\n40,12,dog\n")
    text = getattr(svmviz, name).__doc__
    example = doctest.DocTestParser().get_doctest(text, {"svmviz": svmviz}, name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted and not failed
