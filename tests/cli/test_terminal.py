import io
import sys

from svmviz.cli import terminal


def test_a_stream_that_captures_the_output_can_still_be_read(monkeypatch):
    stream = io.TextIOWrapper(io.BytesIO(), "ascii")
    monkeypatch.setattr(sys, "stdout", stream)
    terminal.prepare()
    print("α ≥ 0", end=" ", flush=True)
    stream.buffer.write(b"\xeb")
    stream.seek(0)
    assert stream.read() == "alpha >= 0 \ufffd"
