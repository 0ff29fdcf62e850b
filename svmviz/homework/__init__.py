"""Homework: different problems for each student, their keys in exact fractions, quizzes and marking."""

MAX_STUDENTS = 2000
PAPERS = ("a4", "letter")
PROBLEMS = {
    1: "The hard margin",
    2: "The multipliers",
    3: "Slack",
    4: "Removing a point",
    5: "A kernel by hand",
}
TITLE = "Homework"
