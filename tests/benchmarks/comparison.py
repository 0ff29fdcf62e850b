"""Time the cells, and print scikit-learn's processor time over ours."""

import cProfile
import json
import pstats
import subprocess
import sys
import time
import warnings
from collections import defaultdict
from statistics import geometric_mean

from tests.benchmarks.cells import all_cells

_ENOUGH_SECONDS = 0.05  # for each side of a cell, after which it is not run again
_MOST_TURNS = 25
_LONG_SECONDS = 0.5  # a run this long is not repeated, even though it was the first


def chosen_cells(words, full):
    """A word is a group or a part of a title. A slow cell needs `full`, or its whole title."""
    cells = all_cells()
    groups = {cell.group for cell in cells}

    def matches(cell, word):
        if cell.slow and not full:
            return word == cell.title
        return word == cell.group if word in groups else word in cell.title

    return [cell for cell in cells if any(matches(cell, word) for word in words or [""])]


def best_times(works, once=False):
    """The least processor time of each. They take turns, so that all meet the same load on the machine."""
    times = [[] for _ in works]
    for turn in range(1 if once else _MOST_TURNS):
        for work, own in zip(works, times, strict=True):
            if sum(own[1:]) < _ENOUGH_SECONDS and (turn == 0 or own[-1] < _LONG_SECONDS):
                start = time.process_time()
                work()
                own.append(time.process_time() - start)
    return [min(own) for own in times]


def measured(cell, sides=2):
    """Our seconds, then theirs; or the message of a failure, as where a release lacks the feature."""
    warnings.simplefilter("ignore")
    try:
        return best_times(cell.prepare(*cell.data())[:sides], cell.once)
    except Exception as error:
        return f"{type(error).__name__}: {error}".strip()


def profile(cells):
    for cell in cells:
        ours, _ = cell.prepare(*cell.data())
        (seconds,) = best_times([ours])
        with cProfile.Profile() as profiler:
            for _ in range(runs := max(1, min(100, int(0.2 / seconds)))):
                ours()
        print(f"{cell.title}: {1e3 * seconds:.3f} ms, profiled over {runs} runs")
        pstats.Stats(profiler).strip_dirs().sort_stats("cumulative").print_stats(60)


def serve():
    """For `--beside`: read a cell's title from each line, and print our time."""
    cells = {cell.title: cell for cell in all_cells()}
    for line in sys.stdin:
        print(json.dumps(measured(cells[line.strip()], sides=1)), flush=True)


def _rows(cells, beside):
    """Each cell with its times: ours, theirs and, given `beside`, those of the svmviz in that folder."""
    if beside is None:
        yield from ((cell, measured(cell), None) for cell in cells)
        return
    command = [sys.executable, "-m", "tests.benchmarks", "--serve", str(beside)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as other:
        for cell in cells:
            print(cell.title, file=other.stdin, flush=True)
            earlier = json.loads(other.stdout.readline())
            yield cell, measured(cell), None if isinstance(earlier, str) else earlier[0]


def _summary(name, ratios):
    now = {title: ratio for title, (ratio, _) in ratios.items()}
    earlier = [ratio for _, ratio in ratios.values() if ratio]
    worst, before = min(now, key=now.get), f"{geometric_mean(earlier):8.2f}" if earlier else ""
    return (
        f"{name:12}{len(now):6}{geometric_mean(now.values()):8.2f}{before}   lowest {now[worst]:.2f} {worst}"
    )


def compare(cells, beside=None):
    """Returns whether every cell ran."""
    print(f"{'':40}{'ours ms':>10}{'theirs ms':>11}{'ratio':>8}{'beside' * bool(beside):>8}")
    groups = defaultdict(dict)
    for cell, times, earlier in _rows(cells, beside):
        if isinstance(times, str):
            print(f"{cell.title:40}failed: {times}", flush=True)
            continue
        ours, theirs = times
        groups[cell.group][cell.title] = ratio, before = theirs / ours, earlier and theirs / earlier
        line = f"{cell.title:40}{1e3 * ours:10.3f}{1e3 * theirs:11.3f}{ratio:8.2f}"
        print(line + (f"{before:8.2f}" if before else "") + "  loss" * (ratio < 1), flush=True)
    every = {title: ratios for group in groups.values() for title, ratios in group.items()}
    if len(every) > 1:
        print("\nGeometric means")
        print("\n".join(_summary(name, ratios) for name, ratios in {**groups, "all": every}.items()))
    return len(every) == len(cells)
