"""Plays lessons with no front end, through the page's controls and drawing."""

import numpy as np

from svmviz.draw.box import Box
from svmviz.draw.painter import TextRecorder
from svmviz.draw.surface import Surface
from svmviz.engine.runtime.slices import finish
from svmviz.lessons.page import LessonPage
from svmviz.lessons.player import Player

PAGE = Box(0, 0, 340, 2000)


class Student:
    def __init__(self, app):
        self.app, self.player = app, Player(app.workspace)
        self.page = LessonPage(self.player)
        self.surface = Surface(self.page.drawing)

    def rest(self):
        self.app.document.end_gesture()
        self.app.wait_until(lambda: not (self.page.busy or self.app.workspace.busy))

    def open(self, lesson, step=1):
        self.player.open(str(lesson), step - 1)
        self.rest()

    def text(self, box=PAGE):
        self.rest()
        self.surface.paint(recorder := TextRecorder(self.app.document.style), box)
        return " ".join(recorder.texts)

    def control(self, name):
        return next(
            (each for each in self.page.navigation() + self.page.controls() if each.name == name), None
        )

    def press(self, *names):
        for name in names:
            self.control(f"lesson_{name}_button").run()
            self.rest()

    def check(self, choice=None):
        self.text()
        if choice is not None:
            pixel = np.array(self.surface.find(f"lesson_option_{choice + 1}").box.centre)
            self.surface.press(pixel)
            self.surface.release(pixel)
        self.press("check")
        return self.player.verdict

    def holds(self, condition):
        return finish(self.player.evaluator().holds(condition))

    def type_wrongly_then_rightly(self, right):
        for value in (2 * abs(right) + 1, right):
            self.control("lesson_answer").set(f"{value:.5g}")
            assert self.check().right == self.player.revealed == (value == right)

    def answer_wrongly_then_rightly(self):
        player, step = self.player, self.player.step
        right = [index for index, option in enumerate(step.options) if self.holds(option.right)]
        assert len(right) == bool(step.options)
        if step.answer:
            self.type_wrongly_then_rightly(finish(player.evaluator().value(step.answer)))
            return
        for choice in [index for index in range(len(step.options)) if index not in right] or [None]:
            verdict = self.check(choice)
            assert not verdict.right and not player.revealed
            assert len(verdict.sentence) > 15 and f"✗ {verdict.sentence[:3]}" in self.text()
        if step.judged_by_tool or (step.goal and player.tool):
            player.tool.set_attempt(**player.tool.answer())
        elif step.goal:
            self.app.document.edit(finish(player.evaluator().value(step.change)), "answer")
        assert self.check(*right).right and player.revealed
