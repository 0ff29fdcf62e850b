"""Everything that svmviz shows, with no toolkit: the plane, and the views that open beside it."""
