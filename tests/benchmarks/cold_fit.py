"""A cold fit at tol = 1e-3 against LIBSVM, over sizes, kernels and C."""

from functools import partial
from itertools import product

from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve
from tests.benchmarks import peer


def run():
    print("data       n  kernel       C   ours ms  our gap   peer ms  peer gap    ratio")
    cells = []
    for name, count in product(peer.DATA, (200, 1000, 5000, 20_000)):
        examples = peer.examples_of(name, count)
        for kernel, C in product(("linear", "poly", "rbf"), (0.1, 1.0, 100.0, 1e4)):
            settings = Settings(kernel=kernel, C=C, tol=1e-3)
            ours, fit = peer.timed(partial(solve, examples, settings))
            assert fit.status == "optimal"
            theirs, model = peer.libsvm(examples, settings)
            cells.append((count, C, theirs / ours))
            print(
                f"{name} {count:6}  {kernel:6} {C:7g} {1e3 * ours:9.2f} {abs(fit.gap):8.0e} "
                f"{1e3 * theirs:9.1f} {peer.gap_of(model, fit):9.0e} {theirs / ours:8.1f}"
                f"{' (capped)' * model.fit_status_}",
                flush=True,
            )
    moderate = [ratio for _, C, ratio in cells if C < 1e4]
    print(f"Geometric mean: {peer.geometric_mean([ratio for _, _, ratio in cells]):.1f} (target 10)")
    print(f"Without C = 1e4: {peer.geometric_mean(moderate):.1f}")
    print(f"Lowest with n ≥ 1,000: {min(ratio for count, _, ratio in cells if count >= 1000):.1f} (target 1)")
