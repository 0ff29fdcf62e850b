"""The solvers: `dual` works on α, and `primal` on w."""
