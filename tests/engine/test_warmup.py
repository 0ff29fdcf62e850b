"""Whatever the warm-up misses would be compiled in the window's own process, and stall it."""

import itertools
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np


def signatures():
    from svmviz.engine.runtime.jit import JitFunction

    modules = [module for name, module in list(sys.modules.items()) if name.startswith("svmviz")]
    compiled = {each for module in modules for each in vars(module).values() if isinstance(each, JitFunction)}
    return {f"{each.__name__}{signature}" for each in compiled for signature in each.signatures}


def print_what_is_compiled_late():
    from svmviz.engine import warmup
    from svmviz.engine.training.parameters import SOLVERS, conflict
    from svmviz.engine.training.solve import start
    from svmviz.scene import edits
    from svmviz.scene.generators import generated
    from svmviz.scene.scene import Recipe, Scene
    from svmviz.scene.training import training_split

    warmup.load()
    before = signatures()
    recipes = (Recipe("moons", 900, 0.3, 0), Recipe("wave", 400, 0.3, 0), Recipe("slope", 40, 0.3, 0))
    kernels = ("linear", "poly", "rbf", "laplacian", "sigmoid", "rbf + linear")
    for recipe, kernel, solver, stepwise in itertools.product(recipes, kernels, SOLVERS, (False, True)):
        scene = edits.configure(generated(Scene(), recipe), kernel=kernel, epochs=2)
        settings = replace(scene.settings, solver=solver)
        if not conflict(settings):
            run = start(training_split(scene).examples, settings, stepwise=stepwise)
            for _ in range(6):
                run.work()
            if recipe.name != "wave":
                run.fit().function.grid(np.linspace(0, 1, 80), np.linspace(0, 1, 80))
    print(*sorted(signatures() - before), sep="\n")


def test_nothing_is_compiled_after_the_warm_up():
    program = "from tests.engine.test_warmup import print_what_is_compiled_late as main; main()"
    root = Path(__file__).parents[2]
    report = subprocess.run([sys.executable, "-c", program], cwd=root, capture_output=True, text=True)
    assert (report.returncode, report.stdout.strip()) == (0, ""), report.stderr
