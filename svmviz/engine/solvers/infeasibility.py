"""Farkas certificates that there is no hard margin: a ray d with Σ dφ = 0 and Σ dt > 0."""

from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.data.items import Items
from svmviz.engine.problems.dual import Dual
from svmviz.engine.runtime.slices import Sliced, spans
from svmviz.engine.solvers.explicit_features import ExplicitOperator
from svmviz.engine.solvers.operators import EPS, KernelOperator


def _duplicate_groups(items: Items) -> Sliced[Ints]:
    """For each item, a number that it shares with the items equal to it."""
    if items.dtype == object:
        seen: dict[object, int] = {}
        return np.array([seen.setdefault(item, len(seen)) for item in items])
    groups = np.unique(items[:, 0], return_inverse=True)[1]
    for column in items.T[1:]:
        yield
        if groups.max() + 1 < len(items):
            ranks = np.unique(column, return_inverse=True)[1]
            yield
            groups = np.unique(groups * len(items) + ranks, return_inverse=True)[1]
    return groups


def _cycle(better: Ints, worse: Ints) -> Sliced[list[int]]:
    """The pairs of one cycle, or none."""
    pairs: dict[tuple[int, int], int] = {}
    graph: TopologicalSorter[int] = TopologicalSorter()
    for some in spans(len(better), 2000.0):
        for index, pair in enumerate(
            zip(better[some].tolist(), worse[some].tolist(), strict=True), some.start
        ):
            pairs[pair] = index
            graph.add(pair[1], pair[0])
        yield
    try:
        graph.prepare()
    except CycleError as error:
        return [pairs[pair] for pair in pairwise(error.args[1])]
    return []


def contradiction(dual: Dual, items: Items) -> Sliced[Floats | None]:
    """A proof that holds for any kernel: equal items that must score differently, or a cycle of pairs."""
    groups = yield from _duplicate_groups(items)
    ray = np.zeros(len(dual))
    if dual.pair_loser_index is not None:
        ray[(yield from _cycle(groups[dual.item], groups[dual.pair_loser_index]))] = 1.0
        return ray if ray.any() else None
    group = groups[dual.item]
    floors, ceilings = (
        np.where(dual.upper > 0, dual.targets, -np.inf),
        np.where(dual.lower < 0, dual.targets, np.inf),
    )
    ceiling = np.full(len(items), np.inf)
    np.minimum.at(ceiling, group, ceilings)
    high = (floors - ceiling[group]).argmax()
    if not floors[high] - ceiling[group[high]] > 8 * EPS * abs(floors[high]):
        return None
    ray[high], ray[np.where(group == group[high], ceilings, np.inf).argmin()] = 1.0, -1.0
    return ray


def _check_on_features(dual: Dual, operator: ExplicitOperator, used: Ints, ray: Floats) -> Floats | None:
    """Refine the ray on the features, each at its own scale, and see that every one cancels."""
    features = operator.features[:, dual.item[used]]
    sizes = np.abs(features + operator.centre[:, None]).max(axis=1)
    features = features - (
        features[:, :1]
        if dual.pair_loser_index is None
        else operator.features[:, dual.pair_loser_index[used]]
    )
    spans = np.abs(features).max(axis=1)
    varied = spans > 0
    system = features[varied] / spans[varied, None]
    # The coordinates themselves are rounded, at their own size.
    rounding = EPS * (16 + 2 * sizes[varied] / spans[varied])
    if dual.has_equality:
        system, rounding = np.vstack([system, np.ones(len(used))]), np.append(rounding, 16 * EPS)
    if len(system):
        others = np.arange(len(used)) != np.abs(ray).argmax()
        # Where rounding has erased the higher powers, the rest may cancel although the whole does not.
        worst = rounding.max()
        imprecise = worst > 1e-12 or (np.linalg.svdvals(system[:, others]) < 1e5 * worst).any()
        if operator.mapped is not None and imprecise:
            return None
        ray = ray.copy()
        for _ in range(2):
            ray[others] -= np.linalg.lstsq(system[:, others], system @ ray)[0]
        ray[np.abs(ray) < 16 * EPS * np.abs(ray).max()] = 0.0
    return ray if (np.abs(system @ ray) <= rounding * np.abs(ray).sum()).all() else None


def _check_on_gram(dual: Dual, operator: KernelOperator, used: Ints, ray: Floats) -> Floats | None:
    """With only a Gram matrix, a ray counts if it is flat to rounding and nothing else is nearly so."""
    gram = dual.gram(operator.block, used, used)
    size = np.abs(operator.diagonal()[dual.item[used]]).max()
    if abs(ray @ gram @ ray) > 16 * EPS * size * np.abs(ray).sum() ** 2:
        return None
    if dual.has_equality:
        gram = gram[1:, 1:] - gram[:1, 1:] - gram[1:, :1] + gram[0, 0]
    return ray if (np.linalg.eigvalsh(gram)[1:2] > 1e-8 * size).all() else None


def verified_ray(dual: Dual, operator: KernelOperator, ray: Floats, tol: float) -> Floats | None:
    """The ray that a solver met, if it is a proof and not an effect of rounding."""
    if operator.kernel.separates:
        return None
    used = np.flatnonzero(ray)
    if isinstance(operator, ExplicitOperator):
        shares = _check_on_features(dual, operator.unrotated or operator, used, ray[used])
    else:
        shares = _check_on_gram(dual, operator, used, ray[used])
    if shares is None:
        return None
    part = dual.part(used)
    allowed = ((shares <= 0) | (part.upper > 0)) & ((shares >= 0) | (part.lower < 0))
    if not allowed.all() or part.targets @ shares <= 64 * EPS * (np.abs(part.targets) @ np.abs(shares)):
        return None
    if dual.has_tube and part.targets @ shares <= tol * dual.f_scale / 4 * np.abs(shares).sum():
        return None  # it does not rule out a curve that misses the tube by less than tol
    return np.bincount(used, shares, len(dual)).astype(float)


def shares_of(dual: Dual, ray: Floats, examples: int) -> Floats:
    """Shares that sum to 1 on each side: over each class, each edge of the tube, or all the pairs."""
    shares = np.bincount(dual.example, np.abs(ray), examples)
    return shares * ((2 if dual.has_equality else 1) / shares.sum())
