"""How the numerical code runs: compiling, its cache, slices of work and threads."""
