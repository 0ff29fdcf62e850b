"""A kernel as Python source. It is written from the kernel's parts, never from the text that was typed."""

from svmviz.engine.kernels import composite, standard
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.kernels.strings import Spectrum, Substrings
from svmviz.engine.kernels.syntax import Node, point_of
from svmviz.errors import InputError

# What a kernel's source may call, each with the source that provides it.
_PROVIDERS = {
    "pairwise.": "from sklearn.metrics import pairwise",
    "factorial(": "from math import factorial",
    "shared(": '''from collections import Counter


def pieces(text, k=None):
    """The count of each substring of length k, or of any length."""
    lengths = [k] if k else range(1, len(text) + 1)
    return Counter(text[i : i + n] for n in lengths for i in range(len(text) - n + 1))


def shared(A, B, k, combine):
    A, B = [pieces(a, k) for a in A], [pieces(b, k) for b in B]
    K = [[sum(combine(a[s], b[s]) for s in a.keys() & b.keys()) for b in B] for a in A]
    return np.array(K, float)''',
    "normalized(": """def normalized(kernel, A, B):
    a, b = (np.sqrt([kernel(X[i : i + 1], X[i : i + 1])[0, 0] for i in range(len(X))]) for X in (A, B))
    return kernel(A, B) / np.outer(np.where(a > 0, a, np.inf), np.where(b > 0, b, np.inf))""",
}


def native_arguments(kernel: Kernel) -> str | None:
    """For SVC and SVR, where they have this kernel themselves."""
    if isinstance(kernel, standard.Linear):
        return 'kernel="linear"'
    for kind, name in ((standard.Poly, "poly"), (standard.Rbf, "rbf"), (standard.Sigmoid, "sigmoid")):
        if isinstance(kernel, kind):
            own = (key for key in ("degree", "gamma", "coef0") if hasattr(kernel, key))
            return ", ".join([f'kernel="{name}"', *(f"{key}={getattr(kernel, key)!r}" for key in own)])
    return None


def _formula(node: Node) -> str:
    """g of each row of X. Its words have been checked against the few that a formula may use."""
    if node.form == "number":
        return repr(float(node.word))
    if node.form == "name":
        return f"X[:, {int(node.word[1:]) - 1}]" if point_of(node) else f"np.{node.word}"
    if node.form == "call" and node.parts[0].word in ("x", "z"):
        return "np.linalg.norm(X, axis=1)"
    parts = [_formula(part) for part in node.parts]
    if node.form == "call":
        return f"np.{'abs' if node.word == 'norm' else node.word}({parts[0]})"
    if node.form == "power":
        return f"({parts[0]} ** {parts[1]})"
    return f"({_chain(node.marks, parts)})"


def _chain(marks: tuple[str, ...], parts: list[str]) -> str:
    start = {"-": "-", "/": "1 / "}.get(marks[0], "") + parts[0]
    return start + "".join(f" {mark} {part}" for mark, part in zip(marks[1:], parts[1:], strict=True))


def _matrix(kernel: Kernel) -> str:
    """K of A with B, as an expression that can stand as a factor."""
    match kernel:
        case standard.Linear():
            return "(A @ B.T)"
        case standard.Poly():
            return f"(({kernel.gamma!r} * (A @ B.T) + {kernel.coef0!r}) ** {kernel.degree})"
        case standard.Rbf():
            return f"pairwise.rbf_kernel(A, B, gamma={kernel.gamma!r})"
        case standard.Laplacian():
            return f"pairwise.laplacian_kernel(A, B, gamma={kernel.gamma!r})"
        case standard.Sigmoid():
            return f"np.tanh({kernel.gamma!r} * (A @ B.T) + {kernel.coef0!r})"
        case Spectrum():
            return f"shared(A, B, {kernel.k}, lambda a, b: a * b)"
        case Substrings():
            return f"shared(A, B, None, {'min' if kernel.repeats else 'lambda a, b: 1'})"
    return _composed_matrix(kernel)


def _composed_matrix(kernel: Kernel) -> str:
    match kernel:
        case composite.One():
            return "np.ones((len(A), len(B)))"
        case composite.Finite():
            return _matrix(kernel.inner)
        case composite.Sum():
            terms = (f"{size!r} * " * (size != 1) + _matrix(part) for size, part in kernel.terms)
            return f"({' + '.join(terms)})"
        case composite.Product():
            return f"({' * '.join(map(_matrix, kernel.factors))})"
        case composite.Power():
            return f"({_matrix(kernel.inner)} ** {kernel.exponent})"
        case composite.Exp(degree=None):
            return f"np.exp({_matrix(kernel.inner)})"
        case composite.Exp(degree=int(degree)):
            return f"sum({_matrix(kernel.inner)} ** n / factorial(n) for n in range({degree + 1}))"
        case composite.Normalized():
            return f"normalized(lambda A, B: {_matrix(kernel.inner)}, A, B)"
        case composite.Warped():
            marks, nodes = zip(*kernel.factors, strict=True)
            g = _chain(marks, [_formula(node) for node in nodes])
            return f"({_matrix(kernel.inner)} * np.outer(*({g} for X in (A, B))))"
    raise InputError(f"The kernel {kernel.text} cannot be written as a script.")


def definition(kernel: Kernel) -> str:
    """Source that defines kernel(A, B), given numpy as np."""
    matrix = _matrix(kernel)
    needed = [source for call, source in _PROVIDERS.items() if call in matrix]
    return "\n\n\n".join([*needed, f"def kernel(A, B):\n    return {matrix}"])
