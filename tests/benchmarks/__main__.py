"""`python -m tests.benchmarks [WORD ...]`: svmviz against scikit-learn, or one of the other measurements."""

import argparse
import os
import sys
from importlib import import_module
from pathlib import Path

for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"):
    os.environ[variable] = "1"  # before numpy is imported

# Those with no counterpart in scikit-learn, as (module, function). They run only when named.
MEASUREMENTS = {
    "large": ("scaling", "large"),
    "doubling": ("scaling", "doubling"),
    "kernel_rows": ("scaling", "kernel_rows"),
    "all_cores": ("scaling", "all_cores"),
    "frames": ("frames", "run"),
    "many_classes": ("frames", "many_classes"),
    "comparisons": ("frames", "comparisons"),
    "views": ("frames", "views"),
    "event_loop": ("event_loop", "run"),
    "startup": ("startup", "run"),
    "site": ("site", "run"),
    "accuracy": ("accuracy", "run"),
}


def parsed_arguments():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    add = parser.add_argument
    add("words", nargs="*", help=f"a group, a part of a cell's title, or one of {', '.join(MEASUREMENTS)}")
    add("--full", action="store_true", help="also run the slow cells")
    add("--list", action="store_true", help="print the titles of the cells")
    add("--profile", action="store_true", help="print where our side of each cell spends its time")
    add("--beside", type=Path, metavar="FOLDER", help="also time the svmviz that is checked out there")
    add("--serve", type=Path, help=argparse.SUPPRESS)
    return parser.parse_args()


def main(options):
    if options.serve:
        sys.path.insert(0, str(options.serve))
    from svmviz.engine import warmup
    from tests.benchmarks import comparison

    measurements = [MEASUREMENTS[word] for word in options.words if word in MEASUREMENTS]
    words = [word for word in options.words if word not in MEASUREMENTS]
    cells = comparison.chosen_cells(words, options.full) if words or not measurements else []
    if not cells and not measurements:
        sys.exit("No cell has such a title. See --list --full.")
    if options.list:
        print("\n".join(cell.title for cell in cells))
        return
    warmup.load()
    for module, function in measurements:
        getattr(import_module(f"tests.benchmarks.{module}"), function)()
    if options.serve:
        comparison.serve()
    elif options.profile:
        comparison.profile(cells)
    elif cells and not comparison.compare(cells, options.beside):
        sys.exit(1)


if __name__ == "__main__":
    main(parsed_arguments())
