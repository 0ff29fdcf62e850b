"""The optimisation problems: what a type of model declares, and the dual that it builds."""
