"""100,000 points: the time, the longest wait between chances to cancel, and the memory."""

import time
import tracemalloc
from itertools import product

from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve, start
from tests.benchmarks import peer


def streamed(examples, settings):
    """The CPU seconds of the whole solve and of its longest call."""
    marks = [time.process_time()]
    run = start(examples, settings)
    marks.append(time.process_time())
    while not run.done:
        run.work()
        marks.append(time.process_time())
    assert run.fit().status == "optimal"
    return marks[-1] - marks[0], max(map(float.__sub__, marks[1:], marks))


def peak_megabytes(examples, settings):
    tracemalloc.start()
    solve(examples, settings)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def run():
    half, whole = peer.examples_of("moons", 50_000), peer.examples_of("moons", 100_000)
    for solver, kernel, C in product(("smo", "interior-point"), ("linear", "rbf"), (1.0, 1e4)):
        settings = Settings(kernel=kernel, C=C, solver=solver)
        total, longest = streamed(whole, settings)
        print(
            f"{solver:14} {kernel:6} C = {C:5g}  {total:5.2f} s  longest call {1e3 * longest:4.1f} ms  "
            f"peak {peak_megabytes(whole, settings):3.0f} MB "
            f"({peak_megabytes(half, settings):.0f} at half the size)",
            flush=True,
        )
