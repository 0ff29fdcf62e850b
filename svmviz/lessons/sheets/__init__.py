"""Homework sheets: five problems for each student, with their solutions in exact fractions."""

MAX_STUDENTS = 2000
PAPERS = ("a4", "letter")
