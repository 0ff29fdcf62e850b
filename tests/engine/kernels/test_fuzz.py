"""Whatever is typed as a kernel gives a kernel or an InputError.

For a longer run: `python -m tests.engine.kernels.test_fuzz SECONDS`.
"""

import itertools
import random
import sys
import time

import numpy as np
import pytest

from svmviz.engine.kernels.build import make_kernel, parameters
from svmviz.engine.settings import Settings
from svmviz.errors import InputError

ITEMS = np.array([[0.0, 0.0], [1.0, -2.0], [0.5, 3.0]])
KERNELS = ["linear", "poly", "rbf", "laplacian", "sigmoid", "1"]
NUMBERS = ["0", "1", "2", "0.5", "30", "1e308", "1e-320", "1e999", "9" * 400, "pi", "e"]
COORDINATES = ["x1", "x2", "norm(x)", "|x|", "x", "x0", "x3", "z1", "x" + "9" * 30]
KERNEL_FORMS = [
    *("K + K", "K - K", "K*K", "N*K", "K/N", "-K", "(K)", "(K)^N", "exp(K)", "normalize(K)", "series(K, N)"),
    *("rbf(gamma=N)", "poly(N, N, N)", "sigmoid(N, coef0=N)", "g(x)*(K)*g(z)", "x1*K*z1"),
]
FORMULA_FORMS = ["F + F", "F*F", "F/F", "F^F", "-F", "(F)", "|F|", "log(F)", "sqrt(F)", "exp(F)", "norm(F)"]
STRAY = [*"()|,=^*/+-.' \0²é‖−₁", "**", "()", "where", "g", "g(x)", "norm()", "abs(x, z)", "K=", "wl", "xᵀz"]


def grown(draw, form, depth):
    """Replace each K by a kernel, each N by a formula of numbers and each F by a formula of x."""
    pieces = []
    for letter in form:
        if letter not in "KNF":
            pieces.append(letter)
        elif depth and draw.random() < (0.8 if letter == "K" else 0.4):
            forms = KERNEL_FORMS if letter == "K" else FORMULA_FORMS
            pieces.append(grown(draw, draw.choice(forms).replace("F", letter), depth - 1))
        else:
            pieces.append(draw.choice({"K": KERNELS, "N": NUMBERS, "F": NUMBERS + COORDINATES}[letter]))
    return "".join(pieces)


def expression(seed):
    draw = random.Random(seed)
    text = grown(draw, "K", draw.randint(1, 7))
    if "g(x)" in text:
        text += grown(draw, " where g(x) = F", 4)
    for _ in range(draw.choice([0, 0, 1, 3])):
        start = draw.randrange(len(text) + 1)
        text = text[:start] + draw.choice(["", *STRAY]) + text[start + draw.randrange(3) :]
    return text


def is_usable(text):
    parameters(text)
    try:
        kernel = make_kernel(Settings(kernel=text), ITEMS)
        assert kernel.text
        with np.errstate(all="ignore"):
            assert kernel.matrix(ITEMS, ITEMS).shape == (3, 3)
            assert kernel.shifted().diagonal(ITEMS).shape == (3,)
            assert kernel.grid(ITEMS, np.ones(3), ITEMS[:, 0], ITEMS[:2, 1]).shape == (2, 3)
    except InputError as error:
        assert str(error)
        return False
    return True


@pytest.mark.parametrize("first", [0, 500])
def test_any_text_gives_a_kernel_or_a_refusal(first):
    usable = sum(is_usable(expression(seed)) for seed in range(first, first + 500))
    assert 50 < usable < 450


if __name__ == "__main__":
    end = time.monotonic() + float(sys.argv[1])
    for seed in itertools.takewhile(lambda _: time.monotonic() < end, itertools.count()):
        try:
            is_usable(expression(seed))
        except Exception as error:
            print(seed, repr(expression(seed)), repr(error), flush=True)
    print(f"Tried {seed + 1:,} expressions.")
