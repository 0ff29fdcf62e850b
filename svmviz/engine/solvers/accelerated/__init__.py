"""The methods that make the dual solvers fast. `choice` has the table that says when each applies."""
