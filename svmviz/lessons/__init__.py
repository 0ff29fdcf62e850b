"""Lessons as data: their format, their conditions, and their text with the solver's numbers in it."""

DRAFT_SUFFIX = ".svmviz-draft"  # of an autosaved draft of the lesson builder
