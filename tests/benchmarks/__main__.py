"""`python -m tests.benchmarks [--quick] [name ...]` runs the modules that have a `run()`, or those named."""

import ast
import os
import sys
from importlib import import_module
from pathlib import Path

for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"):
    os.environ[variable] = "1"  # before numpy is imported


def discover():
    """Each benchmark's name and summary, found without importing it: some import Qt."""
    found = {}
    for path in sorted(Path(__file__).parent.glob("*.py")):
        module = ast.parse(path.read_text(encoding="utf-8"))
        if any(isinstance(node, ast.FunctionDef) and node.name == "run" for node in module.body):
            found[path.stem] = (ast.get_docstring(module) or "").partition("\n")[0]
    return found


def main(arguments):
    found, names = discover(), [name for name in arguments if name != "--quick"]
    if unknown := [name for name in names if name not in found]:
        sys.exit(f"There is no benchmark named {unknown[0]}. Choose from: {', '.join(found)}.")
    from svmviz.engine import warmup
    from tests.benchmarks import peer

    peer.quick = "--quick" in arguments
    warmup.load()
    for name in names or found:
        print(f"\n{name}: {found[name]}", flush=True)
        import_module(f"tests.benchmarks.{name}").run()


if __name__ == "__main__":
    main(sys.argv[1:])
