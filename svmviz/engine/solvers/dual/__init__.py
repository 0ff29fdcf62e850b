"""The solvers of the SVM dual, and the parts that they share."""
