"""The form for homework sheets, and the questions and lessons that the builder takes."""

import openpyxl
import pytest

from svmviz.homework.assignment import Assignment
from svmviz.homework.folder import read_assignment
from svmviz.lessons import course
from svmviz.scene.layers import shows
from svmviz.ui.features.lessons.builder import Builder
from svmviz.ui.features.lessons.marking_form import MarkingForm
from svmviz.ui.features.lessons.sheets_form import SheetsForm
from svmviz.ui.features.lessons.step_form import CHOICES, TYPED
from svmviz.ui.progress_dialog import ProgressDialog
from svmviz.ui.sheets import write_sheets
from tests.ui.driver import wait_until
from tests.ui.features.test_lessons import Student
from tests.ui.file_dialogs import answer, choose, idle, open_file


def test_sheets_are_made_from_the_menu_and_cancelling_leaves_the_old_ones(app, tmp_path):
    app.command("make_sheets")
    form = app.window.findChild(SheetsForm)
    form.ids.setPlainText("Ada\nAda")
    app.widget("sheets_make").click()
    assert "again on line 2" in form.message.text()
    form.ids.setPlainText("Ada\nGrace")
    form.title.setText("Week 1")
    form.problems[5].setChecked(False)
    app.widget("sheets_make").click()
    choose(app, tmp_path)
    table, made = (tmp_path / "answers.csv").read_text("utf-8"), read_assignment(tmp_path)
    assert table.count("Grace,") == 4 and (tmp_path / "key.pdf").read_bytes().startswith(b"%PDF")
    assert made.title == "Week 1" and made.seed.bit_length() > 64
    app.command("make_sheets")
    form.seed.setText("1")
    app.widget("sheets_make").click()
    choose(app, tmp_path)
    assert "another seed" in form.message.text() and form.isVisible()
    form.seed.clear()
    form.ids.clear()
    form.count.setValue(2000)
    app.widget("sheets_make").click()
    choose(app, tmp_path)
    next(each for each in app.widget("replace_sheets").buttons() if each.text() == "Make it again").click()
    wait_until(lambda: app.window.findChild(ProgressDialog), 20)
    app.window.findChild(ProgressDialog).reject()
    assert not form.job.busy
    app.document.jobs.close()  # which waits for the work to stop
    assert (tmp_path / "answers.csv").read_text("utf-8") == table


def test_responses_are_marked_from_the_menu(app, tmp_path):
    write_sheets(Assignment(0, ("1", "2"), (1,)), tmp_path, lambda _: None)
    header, first, _ = (tmp_path / "responses-key.csv").read_text().splitlines()
    (tmp_path / "in.csv").write_text(f"{header}\n{first}\n<b>3</b>{first[1:]}")
    app.command("mark_homework")
    form = app.window.findChild(MarkingForm)
    app.widget("mark_responses_choose").click()
    choose(app, tmp_path / "in.csv")
    app.widget("mark_run").click()
    choose(app, tmp_path / "marks.csv")
    assert "1 student answered. Out of 12: mean 12" in form.headline.text()
    assert [form.summary.topLevelItem(0).text(column) for column in (0, 1)] == ["1a_support", "1 (100%)"]
    assert "2: No row has this id.\nStudent <b>3</b>: Row 3: no sheet" in form.to_check.toPlainText()
    assert (tmp_path / "marks.csv").read_text().splitlines()[1].startswith("1,12,12,2,")


def test_the_sheet_of_a_workbook_is_asked_for(app, tmp_path):
    write_sheets(Assignment(0, ("1",), (1,)), tmp_path, lambda _: None)
    book = openpyxl.Workbook()
    for sheet, b in ((book.active, 1), (book.create_sheet("Late"), -1)):
        sheet.append(["student", "1b_b"])
        sheet.append([1, b])
    book.save(tmp_path / "in.xlsx")
    app.command("mark_homework")
    app.widget("mark_responses_choose").click()
    choose(app, tmp_path / "in.xlsx")
    app.widget("mark_run").click()
    question = choose(app, tmp_path / "marks.csv")["ambiguity"]
    question.setTextValue("Late")
    question.accept()
    idle(app)
    assert "the sign is flipped" in (tmp_path / "marks.csv").read_text()


def test_a_students_scene_opens_unsolved_until_the_solution_is_asked_for(app, tmp_path):
    write_sheets(Assignment(0, ("1",), (1,)), tmp_path, lambda _: None)
    open_file(app, tmp_path / "students" / "scenes" / "001-problem1.svmviz")
    document = app.document
    wait_until(lambda: document.solved)
    assert document.disclosed(document.outcome).fit is None and not shows(document.scene, "boundary")
    assert app.window.banner.button.text() == "Show the solution"
    app.window.banner.button.click()
    wait_until(lambda: document.solved)
    assert document.disclosed(document.outcome).fit.b == pytest.approx(1) and shows(
        document.scene, "boundary"
    )


def previewed(app, builder):
    app.widget("builder_preview").click()
    wait_until(lambda: not builder.job.busy)
    assert builder.problem.text() == "" and builder.isVisible()
    return Student(app)


def test_the_builder_makes_options_and_typed_answers_and_previews_them(app):
    app.command("build_lesson")
    builder = app.window.findChild(Builder)
    app.widget("builder_take").click()
    app.widget("builder_question").setPlainText("Which?")
    app.widget("builder_answering").setCurrentIndex(CHOICES)
    for name, text in (("say_1", "This"), ("why_1", "Look again."), ("say_2", "That")):
        app.widget(f"builder_{name}").setPlainText(text)
    app.widget("builder_if_2").setCurrentText("Right")
    student = previewed(app, builder)
    assert student.check(0).sentence == "No. Look again." and student.check(1).right
    app.widget("builder_answering").setCurrentIndex(TYPED)
    app.widget("builder_number").setText("3/4")
    previewed(app, builder).type_wrongly_then_rightly(0.75)


def test_the_builder_opens_a_lesson_after_asking_about_the_draft(app):
    app.command("build_lesson")
    builder = app.window.findChild(Builder)
    app.widget("builder_take").click()
    builder.open_lesson(course.files()[3])
    answer(app, "unsaved_draft", "Discard")
    wait_until(lambda: not builder.job.busy)
    builder.steps.setCurrentRow(1)
    assert builder.title.text() == course.titles()[3] and not app.window.unsaved.works.get(".svmviz-draft")
    assert previewed(app, builder).player.step.title == builder.steps.item(1).text()
