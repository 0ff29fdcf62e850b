"""The solvers. Read `smo` first, then `certificate`; `accelerated` holds what makes them fast."""
