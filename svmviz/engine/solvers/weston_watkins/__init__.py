"""The multiclass SVM of Weston and Watkins (1999), which trains the f of every class together.

`problem` states it and proves a solution, and `run` chooses among the three methods beside them.
"""
