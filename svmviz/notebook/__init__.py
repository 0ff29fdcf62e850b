"""svmviz in a notebook: `plot`, `widget` and the display of a `Solution`. Nothing here imports Qt."""
