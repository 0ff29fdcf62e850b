"""Second-order steps on a working set: the active-set method of Scheinberg (2006), with flat directions.

The members of the basis are kept on their margins together. In each group of variables one more, the anchor,
keeps the group's Σβ fixed. `factor` is the Cholesky factor of the Gram matrix of the members' differences
from their anchors. A step moves one more variable, and the basis with it, until that one reaches its margin
and joins, or some variable meets a bound.
"""

import math
from typing import NamedTuple

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.kernels.loops import add_rows
from svmviz.engine.runtime.jit import jit
from svmviz.engine.solvers.loop_helpers import (
    PAUSED,
    SOLVED,
    UNBOUNDED,
    moved_within,
    substitute,
)

_NEAR_OVERFLOW = 1e280
_DIVERGED = -4  # one more outcome, beside those of pair steps


@jit(is_internal=True)
def _project(
    gram: Floats,
    factor: Floats,
    basis: Ints,
    size: int,
    anchor_of: Ints,
    j: int,
    forward: Floats,
    direction: Floats,
) -> tuple[float, float]:
    """The move of the basis that offsets a fall in variable j; the Schur complement, and its rounding."""
    anchor = anchor_of[j]
    row, base = gram[j], gram[anchor]
    for a in range(size):
        k, other = basis[a], anchor_of[basis[a]]
        forward[a] = (row[k] - row[other]) - (base[k] - base[other])
    curvature = (
        (row[j] - row[anchor]) - (base[j] - base[anchor]) - substitute(factor, size, forward, direction)
    )
    rounding = abs(row[j]) + abs(base[anchor]) + 2 * abs(row[anchor])
    for a in range(size):
        k, other = basis[a], anchor_of[basis[a]]
        terms = abs(gram[k, k]) + abs(gram[other, other]) + 2 * abs(gram[other, k])
        rounding += direction[a] * direction[a] * terms
    return curvature, 4e-16 * rounding


@jit(fastmath={"contract"}, is_internal=True)
def _remove_from_factor(
    factor: Floats, basis: Ints, size: int, place: int, cosines: Floats, sines: Floats
) -> None:
    """Take a row out of the factor, and restore the triangle by Givens rotations."""
    for a in range(place, size - 1):
        basis[a] = basis[a + 1]
        old, new = factor[a + 1], factor[a]
        for k in range(place):
            new[k] = old[k]
        carried = old[place]
        for k in range(place, a):
            new[k] = cosines[k] * carried + sines[k] * old[k + 1]
            carried = cosines[k] * old[k + 1] - sines[k] * carried
        new[a] = math.sqrt(carried * carried + old[a + 1] * old[a + 1])
        cosines[a], sines[a] = carried / new[a], old[a + 1] / new[a]


@jit(is_internal=True)
def _apply_pending(gram: Floats, residual: Floats, pending: Floats, moved: Ints, changes: Floats) -> int:
    """Bring the residuals up to date with the pending changes; return how many there were."""
    count = 0
    for k in range(len(pending)):
        moved[count], changes[count] = k, -pending[k]
        count += pending[k] != 0
        pending[k] = 0.0
    add_rows(gram, moved[:count], changes[:count], residual)
    return count


@jit(is_internal=True)
def _replace_anchor(anchor_of: Ints, old: int, new: int) -> None:
    for k in range(len(anchor_of)):
        anchor_of[k] = new if anchor_of[k] == old else anchor_of[k]


class Basis(NamedTuple):
    """What the steps keep from one call to the next, for m variables."""

    factor: Floats  # (m, m)
    members: Ints  # (m + 2,)
    edges: Ints  # group g is the variables from edges[g] up to edges[g + 1]
    anchor_of: Ints  # (m,)
    counts: Ints  # the members, the next variable to try as one, the entering one or −1, and Newton steps due
    pending: Floats  # (m,) changes that the residuals lack; where the dual is unbounded, the ray of that


@jit()
def new_basis(table: Floats, count: int, split: int) -> Basis:
    """For the first `count` variables of a table. A group's anchor is the one farthest from its bounds."""
    edges = np.zeros(3 if 0 < split < count else 2, np.int64)
    edges[1] = split
    edges[-1] = count
    anchor_of, counts = np.empty(count, np.int64), np.zeros(4, np.int64)
    for g in range(len(edges) - 1):
        anchor, farthest = edges[g], -1.0
        for k in range(edges[g], edges[g + 1]):
            distance = min(table[1, k] - table[2, k], table[3, k] - table[1, k])
            if distance > farthest:
                anchor, farthest = k, distance
        for k in range(edges[g], edges[g + 1]):
            anchor_of[k] = anchor
    counts[2], counts[3] = -1, 1
    members = np.empty(count + 2, np.int64)
    return Basis(np.empty((count, count)), members, edges, anchor_of, counts, np.zeros(count))


@jit()
def active_steps(
    gram: Floats, table: Floats, kept: Basis, tolerance: float, budget: float
) -> tuple[int, int]:
    """Work for about `budget` multiplications on a table of `pair_steps`. Return the steps and outcome."""
    factor, basis, edges, anchor_of, state, pending = kept
    count, groups = len(pending), len(edges) - 1
    residual, beta, lower, upper = table[0][:count], table[1], table[2], table[3]
    size, tried, entering, newton_due = state[0], state[1], state[2], state[3]
    forward, direction, moved = np.empty(count + 2), np.empty(count + 2), np.empty(count + 1, np.int64)
    changes = np.empty(count + 1)
    taken, outcome, slope, curvature, rounding = 0, PAUSED, 0.0, 0.0, 0.0
    stale = True  # whether the slope must be read from fresh residuals
    while budget > 0:
        budget -= 3.0 * size * size + 200.0
        if tried < count:
            if tried != anchor_of[tried] and lower[tried] < beta[tried] < upper[tried]:
                curvature, rounding = _project(
                    gram, factor, basis, size, anchor_of, tried, forward, direction
                )
                if curvature > 100 * rounding:
                    forward[size], basis[size] = math.sqrt(curvature), tried
                    for a in range(size + 1):
                        factor[size, a] = forward[a]
                    size += 1
            else:
                budget += 3.0 * size * size
            tried += 1
            continue
        if stale or entering < 0:
            budget -= count * (4.0 + _apply_pending(gram, residual, pending, moved, changes))
            stale = False
            if entering < 0 and not newton_due:
                worst = tolerance
                for k in range(count):
                    excess = residual[k] - residual[anchor_of[k]]
                    if abs(excess) > worst and (beta[k] < upper[k] if excess > 0 else beta[k] > lower[k]):
                        entering, worst = k, abs(excess)
                if entering < 0:
                    outcome = SOLVED
                    break
                for a in range(size):
                    if basis[a] == entering:  # rounding has carried the basis off its margins
                        entering, newton_due = -1, 1
            if entering >= 0:
                slope = residual[entering] - residual[anchor_of[entering]]

        # The variables that move are the basis, the anchors and the entering one, in that order.
        if entering < 0:
            for a in range(size):
                forward[a] = residual[basis[a]] - residual[anchor_of[basis[a]]]
            substitute(factor, size, forward, direction)
            step, sign, n_moving = 1.0, 0.0, size + groups
        else:
            curvature, rounding = _project(gram, factor, basis, size, anchor_of, entering, forward, direction)
            sign, n_moving = (1.0 if slope > 0 else -1.0), size + groups + 1
            step = math.inf if curvature <= -rounding else abs(slope) / max(curvature, rounding)
            for a in range(size):
                direction[a] *= -sign
        longest = abs(sign)
        for g in range(groups):
            anchor = anchor_of[edges[g]]
            total = sign if anchor_of[entering] == anchor else 0.0
            for a in range(size):
                total += direction[a] if anchor_of[basis[a]] == anchor else 0.0
                longest = max(longest, abs(direction[a]))
            basis[size + g], direction[size + g] = anchor, -total
        basis[size + groups], direction[size + groups] = entering, sign
        blocker, unbounded = -1, entering >= 0 and curvature <= rounding
        for a in range(n_moving):
            k = basis[a]
            if direction[a] != 0:
                ratio = ((upper[k] if direction[a] > 0 else lower[k]) - beta[k]) / direction[a]
                if ratio < math.inf and abs(direction[a]) > 1e-11 * longest:
                    unbounded = False
                if ratio <= step and ratio < math.inf:
                    step, blocker = ratio, a
        if unbounded or not step < math.inf:
            _apply_pending(gram, residual, pending, moved, changes)
            for a in range(n_moving):
                pending[basis[a]] = direction[a] if abs(direction[a]) > 1e-11 * longest else 0.0
            outcome = UNBOUNDED
            break
        if step * longest > _NEAR_OVERFLOW:  # β is kept finite, so that the caller can try it as a ray
            outcome = _DIVERGED
            break
        for a in range(n_moving):
            k = basis[a]
            pending[k] += step * direction[a]
            beta[k] = moved_within(beta[k], step * direction[a], lower[k], upper[k])
        taken += 1

        if blocker >= 0:
            k = basis[blocker]
            beta[k] = upper[k] if direction[blocker] > 0 else lower[k]
        if blocker < 0 and entering < 0:
            newton_due -= 1
        elif blocker < 0:
            forward[size], basis[size] = math.sqrt(max(curvature, rounding)), entering
            for a in range(size + 1):
                factor[size, a] = forward[a]
            size, entering = size + 1, -1
        elif blocker == size + groups:
            entering = -1
        else:
            if blocker >= size:  # an anchor leaves, and the first member of its group takes its place
                anchor, blocker = basis[blocker], 0
                while blocker < size and anchor_of[basis[blocker]] != anchor:
                    blocker += 1
                if blocker == size:  # there is none, so the entering variable does
                    _replace_anchor(anchor_of, anchor, entering)
                    entering = -1
                    continue
                for a in range(blocker + 1, size):
                    if anchor_of[basis[a]] == anchor:
                        for k in range(blocker + 1):
                            factor[a, k] -= factor[blocker, k]
                _replace_anchor(anchor_of, anchor, basis[blocker])
            _remove_from_factor(factor, basis, size, blocker, forward, direction)
            size -= 1
            slope -= sign * step * curvature
    if outcome == PAUSED:
        _apply_pending(gram, residual, pending, moved, changes)
    state[0], state[1], state[2], state[3] = size, tried, entering, newton_due
    return taken, outcome
