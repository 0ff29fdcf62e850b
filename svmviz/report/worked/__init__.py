"""A small classification problem, solved on paper: `solution.work_out(fit)`. It imports no numba."""
