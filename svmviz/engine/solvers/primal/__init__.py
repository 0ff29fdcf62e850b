"""Solvers that work on the primal: stochastic gradient descent, and exact ridge and lasso."""
